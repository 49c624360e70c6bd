//! The solution and its libraries, as a tree of nodes that can each be kept or cut.

use crate::edits::Edits;
use crate::error::{Cause, Error};
use crate::lookup::{Extern, Lookups};
use crate::resolve::{CrateId, Graph};
use crate::syntax::macro_rules::Macro;
use crate::syntax::{Id, Path, Sources, Token};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

pub type NodeId = usize;
pub type ScopeId = usize;

/// Namespaces, as a bit set.
pub type Spaces = u8;
pub const TYPE: Spaces = 1;
pub const VALUE: Spaces = 2;
pub const MACRO: Spaces = 4;

pub struct Program<'g> {
    pub graph: &'g Graph,
    pub sources: Sources,
    pub nodes: Vec<Node>,
    pub scopes: Vec<Scope>,
    /// A crate is loaded when a name first leads to it.
    pub crates: BTreeMap<CrateId, Loaded>,
    /// The first token of each item written in a macro's body, by its last.
    pub template_items: FxHashMap<Id, Id>,
    pub lookups: Lookups,
    pub edits: Edits,
}

#[derive(Default)]
pub struct Loaded {
    pub root: NodeId,
    pub scope: ScopeId,
    /// Each file as a `{ }` group, the root first.
    pub files: Vec<Token>,
    /// The names that `extern crate` gives at the root.
    pub externs: FxHashMap<&'static str, Extern>,
    pub macro_use: Vec<CrateId>,
    /// Macros that another crate's macro defined, too late to enter the textual scope.
    pub late_macros: Vec<NodeId>,
    /// How many more tokens its macro calls may produce.
    pub fuel: usize,
    /// The names of the macros still in textual scope at its end.
    pub trailing_macros: FxHashSet<&'static str>,
    /// The module that it becomes.
    pub module: Option<String>,
    /// The `use` items that give the module its exported macros.
    pub exports: Vec<String>,
}

pub struct Node {
    pub sort: Sort,
    pub name: &'static str,
    pub spaces: Spaces,
    /// The module within which it can be named; none if public.
    pub visible_in: Option<ScopeId>,
    pub place: Place,
    pub children: Vec<NodeId>,
    /// Its own code, without its children's.
    pub tokens: Rc<[Token]>,
    /// Its first and last token, if it can be cut. Items that one macro body made share a span.
    pub span: Option<(Id, Id)>,
    /// Its `#[cfg]` attributes that only the final compiler can settle.
    pub cfg: &'static str,
    /// `None` while nothing needs it; then the solution's token that led to it.
    pub live: Option<Id>,
}

#[derive(Clone)]
pub enum Sort {
    Module(ScopeId),
    /// A struct, a union, or an enum with the scope of its variants.
    Type(Option<ScopeId>),
    Alias,
    Trait,
    Impl,
    /// A function, constant or static.
    Value,
    /// An `extern` block.
    Foreign,
    Import(Rc<Import>),
    Macro(Rc<Macro>),
    ProcMacro,
    /// A macro call; what it makes are its children.
    Call(Rc<Call>),
    /// Statements, or anything else that must stay whenever what holds it does.
    Code,
    /// It only holds others, or is only a name: a `use` or a list in one, a variant, a macro's arm.
    Part,
    /// What cannot be bundled. It is an error only if the solution needs it.
    Broken(Rc<Error>),
}

pub struct Import {
    pub path: Path,
    pub form: ImportForm,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImportForm {
    Name,
    Renamed,
    Glob,
    ExternCrate,
}

pub struct Call {
    pub path: Path,
    pub arguments: Token,
    /// Each macro that the path may name, and the arm that takes the arguments, if one does.
    pub arms: Vec<(NodeId, Option<usize>)>,
}

impl Call {
    /// The outermost call that this one comes from.
    pub fn site(&self) -> Id {
        self.path.first().origin()
    }
}

/// Where a piece of code stands.
#[derive(Clone)]
pub struct Place {
    pub krate: CrateId,
    pub scope: ScopeId,
    pub parent: Option<NodeId>,
    pub depth: usize,
    pub among: Among,
    pub macros: Option<Rc<TextualScope>>,
    pub folder: Rc<Folder>,
    /// Whether it is part of a message for stderr, which may differ in the bundle.
    pub is_diagnostic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Items,
    Members,
    Statements,
}

/// The `macro_rules!` definitions above a place, nearest first.
pub struct TextualScope {
    pub node: NodeId,
    pub earlier: Option<Rc<TextualScope>>,
}

/// Where `mod name;` looks for its file.
#[derive(Default)]
pub struct Folder {
    /// What `#[path]` is relative to.
    pub of_paths: PathBuf,
    pub of_modules: PathBuf,
    /// The files being read, outermost first.
    pub open_files: Vec<PathBuf>,
}

/// A module, a block with items in it, or an enum.
#[derive(Default)]
pub struct Scope {
    /// The node that it belongs to.
    pub owner: NodeId,
    pub name: &'static str,
    pub parent: Option<ScopeId>,
    pub is_block: bool,
    /// A module's closing brace.
    pub close: Id,
    pub names: FxHashMap<&'static str, Vec<NodeId>>,
    pub globs: Vec<NodeId>,
}

impl<'g> Program<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        Program {
            graph,
            sources: Sources::default(),
            nodes: Vec::new(),
            scopes: Vec::new(),
            crates: BTreeMap::new(),
            template_items: FxHashMap::default(),
            lookups: Lookups::default(),
            edits: Edits::default(),
        }
    }

    pub fn loaded(&mut self, krate: CrateId) -> &mut Loaded {
        self.crates.get_mut(&krate).expect("code is only seen in loaded crates")
    }

    /// Adds a node that has no name and cannot be cut.
    pub fn add(&mut self, sort: Sort, tokens: &[Token], place: &Place) -> NodeId {
        let id = self.nodes.len();
        if let Some(parent) = place.parent {
            self.nodes[parent].children.push(id);
        }
        let (place, tokens, children) = (place.clone(), tokens.into(), Vec::new());
        let (span, visible_in, live) = (None, None, None);
        self.nodes.push(Node { sort, name: "", spaces: 0, visible_in, place, children, tokens, span, cfg: "", live });
        id
    }

    pub fn bind(&mut self, scope: ScopeId, name: &'static str, node: NodeId) {
        self.scopes[scope].names.entry(name).or_default().push(node);
    }

    pub fn add_scope(&mut self, owner: NodeId, name: &'static str, is_block: bool) -> ScopeId {
        let place = &self.nodes[owner].place;
        let parent = place.parent.map(|_| place.scope);
        self.scopes.push(Scope { owner, name, parent, is_block, ..Scope::default() });
        self.scopes.len() - 1
    }

    /// The place of a node's children.
    pub fn inside(&self, node: NodeId) -> Place {
        let place = &self.nodes[node].place;
        Place { parent: Some(node), depth: place.depth + 1, ..place.clone() }
    }

    /// A node, and those that hold it.
    pub fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].place.parent)
    }

    /// A scope, and those that hold it.
    pub fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The modules around a scope, from its own to the crate root.
    pub fn modules(&self, scope: ScopeId) -> Vec<ScopeId> {
        self.outward(scope).filter(|&scope| !self.scopes[scope].is_block).collect()
    }

    /// The functions, constants and types of a trait or impl, including those that macros make.
    pub fn members(&self, holder: NodeId) -> Vec<NodeId> {
        let expand = |&child: &NodeId| match self.nodes[child].sort {
            Sort::Call(_) => self.members(child),
            _ => vec![child],
        };
        let children = self.nodes[holder].children.iter();
        children.filter(|&&child| self.nodes[child].place.among == Among::Members).flat_map(expand).collect()
    }

    /// A file's path as the user would type it at the workspace root, or from a registry crate's folder.
    pub fn file_name(&self, id: Id) -> String {
        let file = self.sources.file(id);
        let package = &self.graph.crates[file.krate].package;
        let registry = package.dir().parent().filter(|_| package.source.is_some());
        let base = registry.unwrap_or(&self.graph.workspace_root);
        file.path.strip_prefix(base).unwrap_or(&file.path).display().to_string()
    }

    pub fn file_and_line(&self, id: Id) -> String {
        format!("{}:{}", self.file_name(id), self.sources.locate(id).line)
    }

    /// The name or path that starts at `id`.
    pub fn word(&self, id: Id) -> String {
        let location = self.sources.locate(id);
        let rest = location.line_text.chars().skip(location.column - 1);
        rest.take_while(|&c| c.is_alphanumeric() || matches!(c, '_' | ':')).collect()
    }

    pub fn word_and_place(&self, id: Id) -> String {
        format!("`{}` at {}", self.word(id), self.file_and_line(id))
    }

    /// Says that the code at `id` cannot be bundled.
    pub fn refusal(&self, id: Id, reason: &str, help: &str) -> Error {
        let package = &self.graph.crates[self.sources.file(id).krate].package;
        let message =
            format!("cannot bundle {} {}: {}: {reason}", package.name, package.version, self.file_and_line(id));
        Error::new(Cause::Refused, message, help)
    }
}
