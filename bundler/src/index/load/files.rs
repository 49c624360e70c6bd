//! Finds and reads the files of crates, modules and `include!`.

use super::Loader;
use crate::edit::Edit;
use crate::edition::Edition;
use crate::error::Result;
use crate::index::node::Folder;
use crate::index::settle::{Purpose, settle};
use crate::index::sources::FIX_THE_FILE;
use crate::index::{LoadedCrate, MacroCall, NodeId, NodeKind, Place, Position, ScopeId, constants};
use crate::known;
use crate::resolve::{Build, CrateId, SOLUTION};
use crate::syntax::item::{attribute_list, attributes, has_attribute, inner_attributes};
use crate::syntax::{Token, TokenId, Tokens, edition_2015, intern};
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MAX_FILE_DEPTH: usize = 64;
/// For all the macro calls of one crate.
const MAX_EXPANDED_TOKENS: usize = 8_000_000;

impl Loader<'_, '_> {
    pub fn load_crate(mut self, krate: CrateId) -> NodeId {
        let root = self.add_root(krate);
        let mut place = self.index.inside(root);
        match self.read_root(&mut place) {
            Ok(file) if self.index.graph[krate].target.is_proc_macro() => {
                self.declare_proc_macros(file.inner(), &place)
            }
            Ok(file) => self.collect(file.inner(), &mut place),
            Err(error) => self.index.nodes[root].kind = NodeKind::Broken(error),
        }
        self.expand_pending_calls();
        self.index.loaded(krate).trailing_macros = place.macros().filter_map(|node| self.index[node].name).collect();
        root
    }

    fn add_root(&mut self, krate: CrateId) -> NodeId {
        // A root stands in its own scope, which is the next to be made.
        let scope = ScopeId::from_raw((self.index.scopes.len() as u32).into());
        let place = Place {
            krate,
            scope,
            parent: None,
            position: Position::Items,
            is_on_judge: true,
            has_loose_positions: false,
            depth: 0,
            textual_scope: None,
            folder: Rc::default(),
        };
        let root = self.add(NodeKind::Module(scope), &[], &place);
        self.index.nodes[root].name = Some(intern(&self.index.graph[krate].name));
        self.add_scope(root);
        let loaded = LoadedCrate {
            root,
            scope,
            files: Vec::new(),
            attributes: Vec::new(),
            build: Build::default(),
            trailing_macros: Default::default(),
            externs: Default::default(),
            macro_uses: Vec::new(),
            late_macros: Vec::new(),
            token_budget: MAX_EXPANDED_TOKENS,
        };
        self.index.crates.insert(krate, loaded);
        root
    }

    fn read_root(&mut self, place: &mut Place) -> Result<Token> {
        let graph = self.index.graph;
        let krate = &graph[place.krate];
        if !known::rand::skips_build_script(krate) && !krate.target.is_proc_macro() {
            self.index.loaded(place.krate).build = graph.build(place.krate)?;
        }
        let mut file = self.read_file(krate.target.src_path.as_std_path(), None, place)?;
        self.index.scopes[place.scope].close = Some(file.close().id);
        let own_attributes: Vec<&[Token]> = inner_attributes(file.inner()).collect();
        self.index.loaded(place.krate).attributes = own_attributes.iter().map(|it| it[2].inner().to_vec()).collect();
        if place.krate != SOLUTION {
            // Of a crate's attributes, a module needs only these. Most of the others it cannot have.
            let is_needed = |attribute: &&[Token]| matches!(attribute[2].inner().at(0), "cfg" | "no_implicit_prelude");
            let mut tokens: Vec<Token> = own_attributes.iter().copied().filter(is_needed).flatten().cloned().collect();
            tokens.extend_from_slice(&file.inner()[3 * own_attributes.len()..]);
            file = file.with_inner(tokens);
            self.index.loaded(place.krate).files[0] = file.clone();
        }
        Ok(file)
    }

    pub fn read_included(&mut self, call: &MacroCall, place: &mut Place) -> Result<Token> {
        let path = constants::included_path(self.index, call, place.krate)?;
        self.read_file(&path, Some(call.site()), place)
    }

    /// Reads and settles a file that the token `from` asks for, and moves `place` into its folder.
    fn read_file(&mut self, path: &Path, from: Option<TokenId>, place: &mut Place) -> Result<Token> {
        let mut open_files = place.folder.open_files.clone();
        let identity = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(from) = from {
            let refuse = |reason: String| Err(self.index.sources.refusal(from, &reason, FIX_THE_FILE));
            if open_files.contains(&identity) {
                return refuse(format!("{} includes itself, in a cycle", path.display()));
            }
            if open_files.len() == MAX_FILE_DEPTH {
                return refuse(format!("files nest deeper than the limit of {MAX_FILE_DEPTH}"));
            }
        }
        let mut file = self.index.sources.read(path, place.krate, from)?;
        if self.index.graph[place.krate].edition == Edition::E2015 {
            file = file.with_inner(edition_2015::modernise(file.inner()));
        }
        let file = file.with_inner(settle(self.index, place.krate, file.inner(), Purpose::Source));
        self.index.loaded(place.krate).files.push(file.clone());
        open_files.push(identity);
        let folder: PathBuf = path.parent().unwrap_or(path).into();
        place.folder = Rc::new(Folder { of_paths: folder.clone(), of_modules: folder, open_files });
        Ok(file)
    }

    pub(super) fn collect_module(&mut self, node: NodeId, name: &str, outer: &mut Place) -> NodeKind {
        let tokens = self.index[node].tokens.clone();
        let (last, header) = tokens.split_last().expect("an item has a keyword");
        self.index.nodes[node].tokens = header.into();
        let scope = self.add_scope(node);
        let mut place = Place { scope, position: Position::Items, ..self.index.inside(node) };
        let body = match self.module_body(header, last, name, &mut place) {
            Ok(body) => body,
            Err(error) => {
                // It may have held impls of what the solution uses.
                self.add(NodeKind::Broken(error.clone()), &[], outer);
                return NodeKind::Broken(error);
            }
        };
        if last.is(";") {
            let edit = Edit::TokensThrough(last.id, vec![Token { before: " ", ..body.clone() }]);
            self.index.rewrites.push((last.clone(), edit));
        }
        let mut exports_macros = has_attribute(header, "macro_use");
        for attribute in inner_attributes(body.inner()).map(|attribute| attribute[2].inner()) {
            exports_macros |= attribute.at(0) == "macro_use";
            self.apply_cfg(node, attribute);
        }
        place.is_on_judge = self.index[node].place.is_on_judge;
        self.index.scopes[scope].close = Some(body.close().id);
        self.collect(body.inner(), &mut place);
        if exports_macros {
            outer.textual_scope = place.textual_scope;
        }
        NodeKind::Module(scope)
    }

    /// A module's `{ }`: `last` itself, or the file that it stands for.
    fn module_body(&mut self, header: &[Token], last: &Token, name: &str, place: &mut Place) -> Result<Token> {
        let sets_path = |attribute: &[Token]| attribute.at(0) == "path";
        let conditional = attributes(header).filter(|attribute| attribute.at(0) == "cfg_attr");
        if conditional.flat_map(attribute_list).any(sets_path) {
            let help = "declare the module twice, each with its own #[cfg] and #[path]";
            return Err(self.index.sources.refusal(last.id, "the module's file depends on the platform", help));
        }
        let outer = place.folder.clone();
        let literal = attributes(header).find(|attribute| sets_path(attribute)).and_then(|it| it.get(2));
        let path = literal.and_then(Token::string);
        if let Some(literal) = literal.filter(|_| path.as_ref().is_some_and(|path| Path::new(path).is_absolute())) {
            // The bundle holds the module's code, and no path of this computer.
            self.index.rewrites.push((literal.clone(), Edit::Text("\"\"".into())));
        }
        let path = path.map(|path| outer.of_paths.join(path));
        let own_folder = outer.of_modules.join(name);
        if last.is("{") {
            let inner = path.unwrap_or(own_folder);
            let open_files = outer.open_files.clone();
            place.folder = Rc::new(Folder { of_paths: inner.clone(), of_modules: inner, open_files });
            return Ok(last.clone());
        }
        if let Some(path) = path {
            return self.read_file(&path, Some(last.id), place);
        }
        let beside = outer.of_modules.join(format!("{name}.rs"));
        let within = own_folder.join("mod.rs");
        if !beside.exists() && within.exists() {
            return self.read_file(&within, Some(last.id), place);
        }
        let file = self.read_file(&beside, Some(last.id), place)?;
        let open_files = place.folder.open_files.clone();
        place.folder = Rc::new(Folder { of_paths: outer.of_modules.clone(), of_modules: own_folder, open_files });
        Ok(file)
    }
}
