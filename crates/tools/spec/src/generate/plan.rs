//! What the generator works out once for a spec: what each field is for, and what later lines demand of it.
//!
//! `graph(n,m)` demands `m<=n*(n-1)/2`, and `sum(n*m)<=1e6` that `n` leave room for `m`. Each demand is needed for a
//! valid input, but all of them together need not be enough.

mod demands;

use super::Stuck;
use super::estimate::{ANY_PLACE, Estimator, Outlook};
use crate::expr::{Expr, Op};
use crate::state::State;
use crate::syntax::{FieldId, Item, Key, Length, Repeat, Syntax, own_fields};

pub const COUNT_DEMAND: &str = "a count of lines that is 0 or more";
pub const DISTINCT_DEMAND: &str = "that many distinct lines";
pub const GRAPH_DEMAND: &str = "such a graph of that many vertices and edges";

#[derive(Debug)]
pub struct Plan {
    pub fields: Vec<FieldPlan>,
    /// For each repetition and each budget.
    pub costs: Vec<Vec<RepeatCost>>,
    /// What each field may be in any input.
    pub outlooks: Vec<Outlook>,
}

#[derive(Debug, Default)]
pub struct FieldPlan {
    pub role: Role,
    pub checks: Vec<Check>,
    /// The later fields that the checks use, directly or through limits, in order.
    pub foreseen: Vec<FieldId>,
    /// How many values must be left above and below it, as `a<b<c` needs two above `a`.
    pub room_above: i128,
    pub room_below: i128,
    /// Whether it is a list whose sum some check uses.
    pub is_summed: bool,
    /// Whether it is a list in which some check counts a value.
    pub is_counted: bool,
    /// A `distinct` of lines whose last field this is.
    pub ends_key: Option<Key>,
    /// That it has a value at all, in words.
    demand: String,
    line: usize,
}

/// From the least to the most bearing on the size of an input.
#[derive(Debug, Default, Clone, Copy, PartialEq, PartialOrd)]
pub enum Role {
    #[default]
    Value,
    /// It is read once, and has fixed limits.
    Parameter,
    /// A condition compares it with the sum of a list.
    Total,
    /// It limits other values, or a budget counts it.
    Bound,
    /// It gives a length or a count.
    Size,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub test: Test,
    pub line: usize,
    pub demand: String,
}

#[derive(Debug, Clone)]
pub enum Test {
    Holds(Expr),
    /// It holds for each element of the field.
    Each(Expr),
    /// This cost must fit into what is left of the budget.
    Fits {
        budget: usize,
        cost: Expr,
    },
}

/// What a repetition, and the lines after it in the same braces, take from a budget.
#[derive(Debug, Clone, Default)]
pub struct RepeatCost {
    pub each_round: Option<Expr>,
    pub after: Option<Expr>,
    /// They use no field from this number on.
    pub horizon: usize,
}

impl Plan {
    pub fn new(syntax: &Syntax) -> Self {
        let mut plan = Self {
            fields: syntax.field_ids().map(|id| FieldPlan::new(syntax, id)).collect(),
            costs: vec![Vec::new(); syntax.repeats().len()],
            outlooks: vec![Outlook::UNKNOWN; syntax.fields.len()],
        };
        for id in syntax.field_ids() {
            plan.outlooks[id.0] = plan.in_any_input(|estimator| estimator.outlook(syntax, id));
        }
        plan.assign_keys(syntax);
        plan.demands_of(syntax, &syntax.items);
        for budget in 0..syntax.budgets.len() {
            plan.cost_of(syntax, &syntax.items, budget);
        }
        plan.assign_roles(syntax);
        plan
    }

    /// Estimates with no field known.
    pub fn in_any_input<T>(&self, estimate: impl FnOnce(Estimator) -> T) -> T {
        let state = &State::default();
        estimate(Estimator {
            state,
            first_unknown: FieldId(0),
            outlooks: &self.outlooks,
            place: ANY_PLACE,
            started: None,
        })
    }

    pub(super) fn no_value(&self, id: FieldId) -> Stuck<'_> {
        Stuck::Unmet(self.fields[id.0].line, &self.fields[id.0].demand)
    }

    fn assign_roles(&mut self, syntax: &Syntax) {
        for id in own_fields(&syntax.items) {
            if syntax[id].is_single() && syntax[id].limits().all(|limit| limit.fields().is_empty()) {
                self.fields[id.0].role = Role::Parameter;
            }
        }
        let one_test = syntax.tests().map_or(&syntax.items, |tests| &tests.alternatives[0]);
        let once_a_test: Vec<FieldId> = own_fields(one_test).filter(|id| syntax[*id].is_single()).collect();
        for &id in &once_a_test {
            let plan = &mut self.fields[id.0];
            if plan.checks.iter().any(|check| check.expr().uses(id) && !check.expr().sums().is_empty()) {
                plan.role = Role::Total;
            }
        }
        let highs = syntax.fields.iter().flat_map(|field| field.domain.ranges.iter().map(|(_, high)| high));
        for bound in highs.chain(syntax.budgets.iter().map(|budget| &budget.term)) {
            for id in bound.numbers().into_iter().filter(|id| once_a_test.contains(id)) {
                self.fields[id.0].role = Role::Bound;
            }
        }

        let mut sizes: Vec<&Expr> = syntax.repeats().iter().map(|repeat| &repeat.count).collect();
        sizes.extend(syntax.repeats().iter().filter_map(|repeat| Some(&repeat.graph()?.vertices)));
        sizes.extend(syntax.fields.iter().flat_map(|field| field.length.bounds()));
        while let Some(size) = sizes.pop() {
            for id in size.numbers() {
                if std::mem::replace(&mut self.fields[id.0].role, Role::Size) != Role::Size {
                    sizes.extend(syntax[id].domain.ranges.iter().map(|(low, _)| low));
                }
            }
        }
    }

    fn assign_keys(&mut self, syntax: &Syntax) {
        for repeat in syntax.repeats() {
            // Of two keys that end in one field, that of the field alone is the harder to meet.
            let mut keys: Vec<&Key> = repeat.keys.iter().collect();
            keys.sort_by_key(|key| key.slots.len() == 1);
            for key in keys {
                for (items, _) in repeat.alternatives.iter().zip(&key.applies).filter(|(_, applies)| **applies) {
                    if let Some(id) = last_field(syntax, items, key).filter(|id| syntax[*id].is_single()) {
                        self.fields[id.0].ends_key = Some(key.clone());
                    }
                }
            }
        }
    }

    /// Gives each field of the items the check that their cost from it on fits the budget. Returns their whole cost.
    fn cost_of(&mut self, syntax: &Syntax, items: &[Item], budget: usize) -> Option<Expr> {
        let add = |cost: Expr, later: Option<Expr>| Some(later.into_iter().fold(cost, |a, b| a.join(Op::Add, b)));
        let limit = &syntax.budgets[budget];
        let mut cost = None;
        for item in items.iter().rev() {
            match item {
                Item::Repeat(repeat) => {
                    let each_round = self.cost_of_round(syntax, repeat, budget);
                    let horizon = each_round.iter().chain(&cost).map(horizon_of).max().unwrap_or(0);
                    let of_repeat = RepeatCost { each_round: each_round.clone(), after: cost.clone(), horizon };
                    self.costs[repeat.number].push(of_repeat);
                    if let Some(each_round) = each_round {
                        cost = add(repeat.count.clone().join(Op::Multiply, each_round), cost);
                    }
                }
                Item::Line(line) => {
                    for &id in line.fields.iter().rev() {
                        if syntax[id].budgets.contains(&budget) {
                            cost = add(limit.term.clone(), cost);
                        }
                        if let Some(cost) = &cost {
                            let test = Test::Fits { budget, cost: cost.clone() };
                            self.attach(syntax, id, &Check { test, line: limit.line, demand: limit.text.clone() });
                        }
                    }
                }
            }
        }
        cost
    }

    /// A budget counts one field, so at most one alternative costs anything, and any other may be taken instead.
    fn cost_of_round(&mut self, syntax: &Syntax, repeat: &Repeat, budget: usize) -> Option<Expr> {
        let costs: Vec<_> = repeat.alternatives.iter().map(|items| self.cost_of(syntax, items, budget)).collect();
        let cost = costs.into_iter().flatten().next()?;
        Some(if repeat.alternatives.len() == 1 { cost } else { cost.join(Op::Min, Expr::Number(0)) })
    }

    /// Adds the check to the field if it depends on it, directly or through the limits of later fields.
    fn attach(&mut self, syntax: &Syntax, id: FieldId, check: &Check) {
        let expr = check.expr();
        let mut pending = expr.fields();
        let horizon = horizon_of(expr);
        let mut is_reached = vec![false; horizon];
        while let Some(field) = pending.pop() {
            if field >= id && !std::mem::replace(&mut is_reached[field.0], true) {
                pending.extend(syntax[field].limits().flat_map(Expr::fields));
            }
        }
        if is_reached.get(id.0) == Some(&true) {
            let plan = &mut self.fields[id.0];
            plan.checks.push(check.clone());
            plan.is_summed |= expr.sums().contains(&id);
            plan.is_counted |= expr.counts_in(id);
            plan.foreseen.extend((id.0 + 1..horizon).filter(|later| is_reached[*later]).map(FieldId));
            plan.foreseen.sort_unstable();
            plan.foreseen.dedup();
        }
    }
}

/// The number after that of the last field that it uses.
fn horizon_of(expr: &Expr) -> usize {
    expr.fields().iter().max().map_or(0, |last| last.0 + 1)
}

/// The field of the items that gives the key its last value, unless it is in further braces.
fn last_field(syntax: &Syntax, items: &[Item], key: &Key) -> Option<FieldId> {
    match (key.slots.last(), items.last()?) {
        (None, Item::Line(line)) => line.fields.last().copied(),
        (None, Item::Repeat(_)) => None,
        (Some(slot), _) => {
            let last = own_fields(items).filter(|id| key.slots.contains(&syntax[*id].slot)).last();
            last.filter(|id| syntax[*id].slot == *slot)
        }
    }
}

impl Check {
    pub fn expr(&self) -> &Expr {
        let (Test::Holds(expr) | Test::Each(expr) | Test::Fits { cost: expr, .. }) = &self.test;
        expr
    }
}

impl FieldPlan {
    fn new(syntax: &Syntax, id: FieldId) -> Self {
        let room = |strict: Op, loose: Op| {
            let relations = syntax.fields[id.0 + 1..].iter().map_while(|field| field.relation);
            let run = relations.take_while(|relation| [strict, loose, Op::Equal].contains(relation));
            run.filter(|relation| *relation == strict).count() as i128
        };
        let field = &syntax[id];
        let values = match field.length {
            Length::Single => "a value",
            _ if field.distinct => "that many distinct values",
            _ if field.balanced => "an even number of brackets",
            _ => "that many values",
        };
        let prime = if field.prime { " prime" } else { "" };
        Self {
            room_above: room(Op::Less, Op::AtMost),
            room_below: room(Op::Greater, Op::AtLeast),
            line: field.line,
            demand: format!("{values} for `{}` in {}{prime}", field.name, field.domain.text),
            ..Self::default()
        }
    }
}
