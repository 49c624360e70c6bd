//! Finds and reads the files of crates, modules and `include!`.

use super::Purpose;
use crate::edits::Edit;
use crate::error::{Cause, Error, Result};
use crate::program::{Among, Folder, NodeId, Place, Program, Sort};
use crate::resolve::SOLUTION;
use crate::syntax::item::{attributes, has_attribute};
use crate::syntax::{Id, Kind, Token, Tokens, intern, is_call};
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MAX_FILE_DEPTH: usize = 64;
const FIX: &str = "fix the file, and check that `cargo build` works";

impl Program<'_> {
    pub(super) fn read_root(&mut self, place: &mut Place) -> Result<Token> {
        let krate = &self.graph.crates[place.krate];
        self.graph.build(place.krate)?;
        let mut file = self.read_file(&krate.target.src_path, None, place)?;
        self.scopes[place.scope].close = file.close().id;
        if place.krate != SOLUTION {
            // A module can have none of a crate's attributes but `cfg`.
            let mut tokens = file.inner().to_vec();
            let mut index = 0;
            while (tokens.at(index), tokens.at(index + 1), tokens.at(index + 2)) == ("#", "!", "[") {
                match tokens[index + 2].inner().at(0) {
                    "cfg" => index += 3,
                    _ => drop(tokens.drain(index..index + 3)),
                }
            }
            tokens.extend(
                crate::builtin::addition(krate).map(|code| self.sources.snippet(code, &file)).unwrap_or_default(),
            );
            file = file.with_inner(tokens);
            self.loaded(place.krate).files[0] = file.clone();
        }
        Ok(file)
    }

    /// Reads and settles a file that the token `from` asks for, and moves `place` into its folder.
    pub fn read_file(&mut self, path: &Path, from: Option<Id>, place: &mut Place) -> Result<Token> {
        let krate = &self.graph.crates[place.krate];
        let refuse = |program: &Self, at: Option<Id>, why: &str| match at.or(from) {
            Some(at) => program.refusal(at, why, FIX),
            None => Error::new(Cause::Refused, format!("cannot bundle {}: {why}", krate.package.name), FIX),
        };
        let mut open_files = place.folder.open_files.clone();
        let identity = path.canonicalize().unwrap_or_else(|_| path.into());
        if open_files.contains(&identity) {
            return Err(refuse(self, None, &format!("{} includes itself, in a cycle", path.display())));
        }
        if open_files.len() == MAX_FILE_DEPTH {
            return Err(refuse(self, None, &format!("files nest deeper than the limit of {MAX_FILE_DEPTH}")));
        }
        let mut file =
            self.sources.read(path, place.krate, krate.is_local()).map_err(|(at, why)| refuse(self, at, &why))?;
        if krate.edition == 2015 {
            file = file.with_inner(escape_later_keywords(file.inner()));
        }
        let file = file.with_inner(self.settle(place.krate, file.inner(), Purpose::Source));
        self.loaded(place.krate).files.push(file.clone());
        open_files.push(identity);
        let folder: PathBuf = path.parent().unwrap_or(path).into();
        place.folder = Rc::new(Folder { of_paths: folder.clone(), of_modules: folder, open_files });
        Ok(file)
    }

    pub(super) fn collect_module(
        &mut self,
        node: NodeId,
        name: &'static str,
        outer: &mut Place,
        pending: &mut Vec<NodeId>,
    ) -> Sort {
        let tokens = self.nodes[node].tokens.clone();
        let (header, last) = (&tokens[..tokens.len() - 1], &tokens[tokens.len() - 1]);
        self.nodes[node].tokens = header.into();
        let scope = self.add_scope(node, name, false);
        let mut place = Place { scope, among: Among::Items, ..self.inside(node) };
        let body = match self.module_body(&tokens, name, &mut place) {
            Ok(body) => body,
            Err(error) => {
                let error = Rc::new(error);
                // It may have held impls of what the solution uses.
                self.add(Sort::Broken(error.clone()), &[], outer);
                return Sort::Broken(error);
            }
        };
        if last.is(";") {
            self.edits.record(last, Edit::TokensThrough(last.id, vec![Token { before: " ", ..body.clone() }]));
        }
        self.scopes[scope].close = body.close().id;
        self.collect(body.inner(), &mut place, pending);
        let inner_attributes = body.inner().chunks(3).take_while(|chunk| chunk.at(0) == "#" && chunk.at(1) == "!");
        let mut exports_macros = has_attribute(header, "macro_use");
        for attribute in inner_attributes.filter_map(|chunk| chunk.get(2)).map(Token::inner) {
            exports_macros |= attribute.at(0) == "macro_use";
            if attribute.at(0) == "cfg" {
                self.nodes[node].cfg = intern(&format!("{}#[{}]", self.nodes[node].cfg, attribute.spelled()));
            }
        }
        if exports_macros {
            outer.macros = place.macros;
        }
        Sort::Module(scope)
    }

    fn module_body(&mut self, item: &[Token], name: &str, place: &mut Place) -> Result<Token> {
        let (last, folder) = (&item[item.len() - 1], place.folder.clone());
        let is_conditional_path = |a: &[Token]| a.at(0) == "cfg_attr" && a.spelled().contains(", path = ");
        if attributes(item).any(is_conditional_path) {
            let reason = "the module's file depends on the platform or the profile";
            return Err(self.refusal(
                last.id,
                reason,
                "declare the module twice, each with its own #[cfg] and #[path]",
            ));
        }
        let path = attributes(item).find(|attribute| attribute.at(0) == "path").and_then(|a| a.get(2)?.string());
        let path = path.map(|path| folder.of_paths.join(path));
        let own_folder = folder.of_modules.join(name);
        if last.is("{") {
            let inner = path.unwrap_or(own_folder);
            let open_files = folder.open_files.clone();
            place.folder = Rc::new(Folder { of_paths: inner.clone(), of_modules: inner, open_files });
            return Ok(last.clone());
        }
        let (beside, within) = (folder.of_modules.join(format!("{name}.rs")), own_folder.join("mod.rs"));
        if let Some(path) = path.or_else(|| (!beside.exists() && within.exists()).then_some(within)) {
            return self.read_file(&path, Some(last.id), place);
        }
        let file = self.read_file(&beside, Some(last.id), place)?;
        let open_files = place.folder.open_files.clone();
        place.folder = Rc::new(Folder { of_paths: folder.of_modules.clone(), of_modules: own_folder, open_files });
        Ok(file)
    }
}

/// Edition 2015 lets these be names, and no later edition can even parse that.
fn escape_later_keywords(tokens: &[Token]) -> Vec<Token> {
    let escape = |(index, token): (usize, &Token)| {
        let starts_type =
            |next: &Token| next.is_name() || matches!(next.text, "for" | "$") || next.kind == Kind::Lifetime;
        let is_name = match token.text {
            "async" | "await" | "try" => true,
            "dyn" => !tokens.get(index + 1).is_some_and(starts_type),
            _ => false,
        };
        match token.kind {
            Kind::Group if is_call(tokens, index) && tokens.before(index, 2) == "stringify" => token.clone(),
            Kind::Group => token.with_inner(escape_later_keywords(token.inner())),
            _ if is_name => Token { text: intern(&format!("r#{}", token.text)), ..token.clone() },
            _ => token.clone(),
        }
    };
    tokens.iter().enumerate().map(escape).collect()
}
