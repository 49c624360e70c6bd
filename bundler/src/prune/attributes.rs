//! Attributes on live code, which may be procedural macros.

use super::Marker;
use crate::edits::Edit;
use crate::error::{Error, Result};
use crate::program::{Among, MACRO, NodeId, Place, Sort};
use crate::syntax::{Id, Path, Token, Tokens, split_commas};

impl Marker<'_, '_> {
    /// `tokens` start with the attribute, and go on to what it is on.
    pub(super) fn scan_attribute(&mut self, tokens: &[Token], place: &Place) -> Result<()> {
        let attribute = tokens[1].inner();
        let (cfg, applied) = match (attribute.at(0), &list(attribute)[..]) {
            ("cfg_attr", [predicate, applied @ ..]) => (format!("#[cfg({})] ", predicate.spelled()), applied.to_vec()),
            _ => (String::new(), vec![attribute]),
        };
        let names = applied.iter().flat_map(|&one| if one.at(0) == "derive" { list(one) } else { vec![one] });
        for (path, _) in names.filter_map(|name| Path::parse(name, 0)) {
            let Some(target) = self.proc_macro(&path, place) else { continue };
            let (graph, node) = (self.program.graph, &self.program.nodes[target]);
            let (krate, name) = (&graph.crates[node.place.krate], node.name);
            let code = (applied.len() == 1).then(|| self.program.expand_attribute(krate, name, &cfg, &tokens[2..]));
            let Some(code) = code.flatten() else { return Err(self.proc_macro_refusal(target, path.last().id)) };
            self.program.edits.record(&tokens[0], Edit::TextThrough(tokens[1].id, String::new()));
            self.program.collect_all(&code, &mut Place { among: Among::Statements, ..place.clone() });
        }
        Ok(())
    }

    /// The procedural macro that `path` names. If it is std's instead, the way to it is kept.
    fn proc_macro(&mut self, path: &Path, place: &Place) -> Option<NodeId> {
        let mut resolution = self.program.resolve(path, MACRO, place, false);
        let mut targets = resolution.found.iter().filter_map(|hit| hit.node);
        let target = targets.find(|&node| matches!(self.program.nodes[node].sort, Sort::ProcMacro | Sort::Broken(_)));
        resolution.found.retain(|hit| hit.node.is_none());
        if target.is_none() && !resolution.found.is_empty() {
            self.mark_all(&resolution.found);
            self.program.relocate_path(path, &resolution, place, false);
        }
        target
    }

    pub(super) fn proc_macro_refusal(&self, node: NodeId, used_at: Id) -> Error {
        let node = &self.program.nodes[node];
        if let Sort::Broken(error) = &node.sort {
            return (**error).clone();
        }
        let from = &self.program.graph.crates[node.place.krate].package.name;
        let reason = format!("`{}` is a procedural macro, from {from}, and the judge cannot run one", node.name);
        self.program.refusal(used_at, &reason, "write what it expands to by hand; only proconio's two are built in")
    }
}

/// The entries of `name(a, b)`.
fn list(attribute: &[Token]) -> Vec<&[Token]> {
    split_commas(attribute.get(1).map_or(&[], Token::inner))
}
