//! The index's data: nodes, the places where they stand, and scopes.

use super::names::Extern;
use crate::error::Error;
use crate::resolve::CrateId;
use crate::syntax::item::has_attribute;
use crate::syntax::macro_rules::MacroRules;
use crate::syntax::{Path, Token, TokenId};
use la_arena::Idx;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::rc::Rc;

pub type NodeId = Idx<Node>;
pub type ScopeId = Idx<Scope>;

/// A piece of code that is kept or cut as one.
pub struct Node {
    pub kind: NodeKind,
    pub name: Option<&'static str>,
    pub(super) namespaces: Namespaces,
    pub(super) visibility: Visibility,
    pub place: Place,
    pub children: Vec<NodeId>,
    /// Its own code, without its children's.
    pub tokens: Rc<[Token]>,
    /// Where it is written. An item in a macro's arguments has no span.
    pub span: Option<Span>,
    /// If not, it stays whenever what holds it does.
    pub is_cuttable: bool,
    pub presence: Presence,
}

#[derive(Clone)]
pub enum NodeKind {
    Module(ScopeId),
    /// A struct or a union.
    Struct,
    /// With the scope of its variants.
    Enum(ScopeId),
    Variant,
    TypeAlias,
    Trait,
    Impl,
    Function,
    /// A function's `{ }`.
    Body,
    /// A constant or a static.
    Constant,
    ExternBlock,
    ExternCrate(Extern),
    /// One name or glob of a `use`.
    Import(Rc<Import>),
    /// Its children are its arms.
    MacroRules(Rc<MacroRules>),
    MacroArm,
    ProcMacro,
    /// Its children are what it expands to.
    MacroCall(Rc<MacroCall>),
    /// Statements, or anything else whose effects are not known.
    Code,
    /// It only holds others: a block, a `use` or a list in one, or an `include!`.
    Group,
    /// What cannot be bundled. It is an error only if the solution needs it.
    Broken(Error),
}

impl Node {
    pub fn is_in(&self, namespace: Namespace) -> bool {
        self.namespaces.0.contains(&namespace)
    }

    /// The scope of a module's items or an enum's variants.
    pub fn contents(&self) -> Option<ScopeId> {
        match self.kind {
            NodeKind::Module(scope) | NodeKind::Enum(scope) => Some(scope),
            _ => None,
        }
    }

    pub fn is_exported_macro(&self) -> bool {
        matches!(self.kind, NodeKind::MacroRules(_)) && has_attribute(&self.tokens, "macro_export")
    }

    pub fn is_rust_extern_block(&self) -> bool {
        self.tokens.last().is_some_and(|abi| abi.is("\"Rust\""))
    }

    /// Whether the linker, rather than a path, reaches it.
    pub fn is_linked(&self) -> bool {
        let attributes = ["global_allocator", "no_mangle", "export_name", "used", "link_section"];
        attributes.iter().any(|name| has_attribute(&self.tokens, name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Namespace; 3] = [Namespace::Macro, Namespace::Value, Namespace::Type];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Namespaces(&'static [Namespace]);

impl Namespaces {
    pub const NONE: Self = Self(&[]);
    pub const TYPE: Self = Self(&[Namespace::Type]);
    pub const VALUE: Self = Self(&[Namespace::Value]);
    pub const MACRO: Self = Self(&[Namespace::Macro]);
    pub const TYPE_AND_VALUE: Self = Self(&[Namespace::Type, Namespace::Value]);
    pub const ALL: Self = Self(&Namespace::ALL);
}

#[derive(Clone, Copy)]
pub enum Visibility {
    Public,
    Within(ScopeId),
}

/// Whether a node is sure to exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Always,
    /// It has these `#[cfg]` attributes, which only the final compiler can settle.
    Under(&'static str),
    /// It is a call that may mean several macros, so each part of its expansion may be missing.
    Uncertain,
}

impl Presence {
    /// The attributes that give another item the same cfgs.
    pub fn attributes(self) -> &'static str {
        match self {
            Presence::Under(attributes) => attributes,
            Presence::Always | Presence::Uncertain => "",
        }
    }
}

/// A node's first and last token.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: TokenId,
    pub last: TokenId,
    /// Whether it is in a macro's body. Then the items that each call makes from it share the span.
    pub is_template: bool,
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
}

pub struct MacroCall {
    pub path: Path,
    pub arguments: Token,
    /// Each macro that the path may name, and the arm that takes the arguments, if one does.
    pub arms: Vec<(NodeId, Option<usize>)>,
}

impl MacroCall {
    /// The outermost call that this one comes from.
    pub fn site(&self) -> TokenId {
        self.path.first().origin()
    }

    pub fn name(&self) -> &'static str {
        self.path.last().name()
    }
}

/// Where a piece of code stands.
#[derive(Clone)]
pub struct Place {
    pub krate: CrateId,
    pub scope: ScopeId,
    pub parent: Option<NodeId>,
    pub position: Position,
    /// Whether the cfgs around it may hold on the judge's platform.
    pub is_on_judge: bool,
    /// Whether `line!` and the like may give the bundle's own values here, as in a message for stderr.
    pub(super) has_loose_positions: bool,
    pub(super) depth: usize,
    pub(super) textual_scope: Option<Rc<TextualScope>>,
    pub(super) folder: Rc<Folder>,
}

impl Place {
    /// The `macro_rules!` definitions above, nearest first.
    pub(super) fn macros(&self) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.textual_scope.as_ref(), |scope| scope.earlier.as_ref()).map(|scope| scope.definition)
    }
}

/// What a piece of code stands among.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Items,
    Members,
    Statements,
}

pub struct TextualScope {
    pub definition: NodeId,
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
pub struct Scope {
    /// The node that it belongs to.
    pub owner: NodeId,
    pub parent: Option<ScopeId>,
    pub is_block: bool,
    /// A module's closing brace.
    pub close: Option<TokenId>,
    pub names: FxHashMap<&'static str, Vec<NodeId>>,
    pub globs: Vec<NodeId>,
}
