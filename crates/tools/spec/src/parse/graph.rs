//! Trees, graphs and lists of parents.

use super::{Parsed, Parser};
use crate::expr::{Expr, Op};
use crate::syntax::{Domain, FieldId, Graph, Item, Length, Line, Repeat, RepeatKind};

/// How many there are, and how the spec writes that.
struct Vertices {
    count: Expr,
    text: String,
}

impl Parser<'_> {
    /// `tree(n)` or `graph(n,m)`, and the rest of its line.
    pub(super) fn edges(&mut self) -> Parsed<Repeat> {
        const HELP: &str = "write `tree(n)`, or `graph(n,m)` for n vertices and m edges";
        let is_tree = self.cursor.eat("tree(");
        if !is_tree {
            self.cursor.eat("graph(");
        }
        let vertices = self.vertices()?;
        let count = if is_tree {
            vertices.less_one()
        } else {
            self.cursor.expect(",", HELP)?;
            self.spaced_expr()?
        };
        self.cursor.expect(")", HELP)?;

        let mut graph =
            Graph { vertices: vertices.count.clone(), first: 1, connected: is_tree, directed: false, acyclic: is_tree };
        loop {
            graph.first = self.first_vertex()?.unwrap_or(graph.first);
            let word = self.cursor.word();
            match word {
                "connected" => graph.connected = true,
                "directed" => graph.directed = true,
                "acyclic" => graph.acyclic = true,
                _ => break,
            }
            if is_tree {
                return self.cursor.fail(format!("`{word}` cannot follow a tree"), "remove it, or use `graph(n,m)`");
            }
            self.cursor.eat(word);
        }

        let first_field = self.syntax.fields.len();
        let ends = ["u", "v"].map(|name| self.vertex(name, &vertices, graph.first));
        let had_place = std::mem::replace(&mut self.has_place, true);
        let line = self.line(ends.to_vec())?;
        self.has_place = had_place;
        Ok(Repeat {
            number: self.number_repeat(),
            count,
            alternatives: vec![vec![Item::Line(line)]],
            keys: Vec::new(),
            kind: RepeatKind::Edges(graph),
            fields: first_field..self.syntax.fields.len(),
            line: self.cursor.line(),
        })
    }

    /// `parents(n)`, and the rest of its line.
    pub(super) fn parents(&mut self) -> Parsed<Line> {
        self.cursor.eat("parents(");
        let vertices = self.vertices()?;
        self.cursor.expect(")", "write `parents(n)` for a tree of n vertices")?;
        let root = self.first_vertex()?.unwrap_or(1);
        let id = self.vertex("parents", &vertices, root);
        self.syntax.fields[id.0].length = Length::Exactly(vertices.less_one());
        self.syntax.fields[id.0].root = Some(root);
        self.line(vec![id])
    }

    fn vertices(&mut self) -> Parsed<Vertices> {
        let start = self.cursor.position();
        let count = self.spaced_expr()?;
        if count.uses_place() {
            return self.cursor.fail_at(start, "`i` cannot count vertices", "use a field, as in `n:1..100; tree(n)`");
        }
        Ok(Vertices { count, text: self.cursor.since(start) })
    }

    /// `from 0` or `from 1`, if it is here, and the spaces around it.
    fn first_vertex(&mut self) -> Parsed<Option<i128>> {
        self.cursor.skip_spaces();
        if !self.cursor.sees_keyword("from") {
            return Ok(None);
        }
        self.cursor.eat_spaced("from");
        let start = self.cursor.position();
        let first = (0..=1).find(|first| self.cursor.eat(&first.to_string()));
        if first.is_none() || !self.cursor.at_field_end() {
            let help = "write `from 0`; with no `from`, the first vertex is 1";
            return self.cursor.fail_at(start, "the first vertex must be 0 or 1", help);
        }
        self.cursor.skip_spaces();
        Ok(first)
    }

    /// A field that holds vertices. Messages call it `name`, but expressions cannot.
    fn vertex(&mut self, name: &str, vertices: &Vertices, first: i128) -> FieldId {
        let (last, text) = match first {
            0 => (vertices.less_one(), format!("0..{}-1", vertices.text)),
            _ => (vertices.count.clone(), format!("1..{}", vertices.text)),
        };
        let domain = Domain { ranges: vec![(Expr::Number(first), last)], text, ..Domain::default() };
        let slot = self.scope.hidden_slot();
        self.add_field(name, slot, domain)
    }
}

impl Vertices {
    fn less_one(&self) -> Expr {
        self.count.clone().join(Op::Subtract, Expr::Number(1))
    }
}
