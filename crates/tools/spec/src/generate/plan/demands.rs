//! The conditions that lines put on earlier fields, whether the spec states them or not.

use super::{COUNT_DEMAND, Check, DISTINCT_DEMAND, GRAPH_DEMAND, Plan, Test};
use crate::expr::{Expr, Op, Summary};
use crate::syntax::{Domain, FieldId, Graph, Item, Length, Repeat, Syntax, own_fields};

pub struct Demand {
    condition: Expr,
    line: usize,
    text: String,
}

impl Plan {
    /// Gives each field of the items the demands of what follows it. Returns the demands of all the items.
    pub(super) fn demands_of(&mut self, syntax: &Syntax, items: &[Item]) -> Vec<Demand> {
        let mut demands = Vec::new();
        for item in items.iter().rev() {
            let line = match item {
                Item::Line(line) => line,
                Item::Repeat(repeat) => {
                    let of_repeat = self.demands_of_repeat(syntax, repeat);
                    demands.extend(of_repeat.into_iter().filter(|demand| self.may_fail(&demand.condition)));
                    continue;
                }
            };
            if let Some(it) = &line.condition {
                demands.push(Demand { condition: it.expr.clone(), line: it.line, text: it.text.clone() });
            }
            for &id in line.fields.iter().rev() {
                for condition in self.demands_of_field(syntax, id).into_iter().filter(|it| self.may_fail(it)) {
                    demands.push(Demand { condition, line: syntax[id].line, text: self.fields[id.0].demand.clone() });
                }
                if let Some(each) = &syntax[id].each {
                    let check =
                        Check { test: Test::Each(each.expr.clone()), line: each.line, demand: each.text.clone() };
                    self.fields[id.0].checks.push(check);
                    self.fields[id.0].is_counted |= each.expr.counts_in(id);
                }
                for Demand { condition, line, text } in &demands {
                    self.attach(
                        syntax,
                        id,
                        &Check { test: Test::Holds(condition.clone()), line: *line, demand: text.clone() },
                    );
                }
            }
        }
        demands
    }

    fn may_fail(&self, condition: &Expr) -> bool {
        !self.in_any_input(|estimator| estimator.must_hold(condition))
    }

    fn demands_of_field(&self, syntax: &Syntax, id: FieldId) -> Vec<Expr> {
        let field = &syntax[id];
        let choices = count_of(&field.domain);
        if field.is_single() {
            let plan = &self.fields[id.0];
            let room = plan.room_above.max(plan.room_below).max((field.relation == Some(Op::NotEqual)).into());
            return vec![choices.join(Op::Greater, Expr::Number(room))];
        }
        let length = Expr::Summary(Summary::Len, syntax.name(id));
        let mut demands = Vec::new();
        match &field.length {
            Length::Between(least, most) => demands.push(least.clone().join(Op::AtMost, most.clone())),
            length => demands.extend(length.bounds().map(|length| at_least(length, 0))),
        }
        if !field.distinct || field.varies_by_place {
            demands.push(unless_none(&length, at_least(&choices.at_first_place(), 1)));
        } else if !matches!(&field.length, Length::Exactly(count) if never_exceeds(syntax, count, &choices)) {
            demands.push(length.clone().join(Op::AtMost, choices));
        }
        if field.balanced {
            demands.push(length.join(Op::Remainder, Expr::Number(2)).join(Op::Equal, Expr::Number(0)));
        }
        demands
    }

    fn demands_of_repeat(&mut self, syntax: &Syntax, repeat: &Repeat) -> Vec<Demand> {
        let count = &repeat.count;
        let demand = |condition, text: &str| Demand { condition, line: repeat.line, text: text.to_owned() };
        let mut demands = vec![demand(at_least(count, 0), COUNT_DEMAND)];
        if let Some(graph) = repeat.graph() {
            demands.extend(demands_of_graph(graph, count).into_iter().map(|it| demand(it, GRAPH_DEMAND)));
        }
        for key in &repeat.keys {
            if let [items] = &repeat.alternatives[..]
                && items.iter().all(|item| matches!(item, Item::Line(_)))
            {
                let fields = own_fields(items).map(|id| &syntax[id]);
                let fields = fields.filter(|field| key.slots.is_empty() || key.slots.contains(&field.slot));
                let counts = fields.map(|field| field.is_single().then(|| count_of(&field.domain)));
                let product = counts.reduce(|a, b| Some(a?.join(Op::Multiply, b?))).flatten();
                // Limits that change from round to round allow more than any one round shows.
                let is_fixed = |it: &Expr| !it.uses_place() && it.fields().iter().all(|id| id.0 < repeat.fields.start);
                if let Some(product) =
                    product.filter(|product| is_fixed(product) && !never_exceeds(syntax, count, product))
                {
                    demands.push(demand(count.clone().join(Op::AtMost, product), DISTINCT_DEMAND));
                }
            }
        }

        // With alternatives, a round can usually take another. Otherwise the first round's demands must be met.
        let inner: Vec<_> = repeat.alternatives.iter().map(|items| self.demands_of(syntax, items)).collect();
        if let Ok([inner]) = <[_; 1]>::try_from(inner) {
            let of_first_round =
                |it: Demand| Demand { condition: unless_none(count, it.condition.at_first_place()), ..it };
            demands.extend(inner.into_iter().map(of_first_round));
        }
        demands
    }
}

fn demands_of_graph(graph: &Graph, edges: &Expr) -> Vec<Expr> {
    let in_tree = graph.vertices.clone().join(Op::Subtract, Expr::Number(1));
    if *edges == in_tree {
        return Vec::new();
    }
    let ordered_pairs = graph.vertices.clone().join(Op::Multiply, in_tree.clone());
    let most = match (graph.directed, graph.acyclic) {
        (true, false) => ordered_pairs,
        (false, true) => in_tree.clone().join(Op::Max, Expr::Number(0)),
        _ => ordered_pairs.join(Op::Divide, Expr::Number(2)),
    };
    let mut demands = vec![at_least(&graph.vertices, 0), edges.clone().join(Op::AtMost, most)];
    if graph.connected {
        demands.push(edges.clone().join(Op::AtLeast, in_tree));
    }
    demands
}

/// How many values the domain has, or more if its ranges overlap.
fn count_of(domain: &Domain) -> Expr {
    let counts = domain.ranges.iter().map(|(low, high)| {
        let count = match low {
            Expr::Number(1) => high.clone(),
            _ => high.clone().join(Op::Subtract, low.clone()).join(Op::Add, Expr::Number(1)),
        };
        if low == high { Expr::Number(1) } else { count.join(Op::Max, Expr::Number(0)) }
    });
    counts.reduce(|sum, count| sum.join(Op::Add, count)).unwrap_or(Expr::Number(0))
}

/// Whether the count's own limits keep it within the choices, as in `k:1..n; a[k]:1..n`. Intervals cannot show that.
fn never_exceeds(syntax: &Syntax, count: &Expr, choices: &Expr) -> bool {
    let Expr::Field(name) = count else { return false };
    let mut highs = syntax[name.field].domain.ranges.iter().map(|(_, high)| high);
    highs.all(|high| !high.uses_place() && high.clone().join(Op::Max, Expr::Number(0)) == *choices)
}

fn at_least(expr: &Expr, least: i128) -> Expr {
    expr.clone().join(Op::AtLeast, Expr::Number(least))
}

/// Holds when `count` is 0, too.
fn unless_none(count: &Expr, condition: Expr) -> Expr {
    count.clone().join(Op::AtMost, Expr::Number(0)).join(Op::Or, condition)
}
