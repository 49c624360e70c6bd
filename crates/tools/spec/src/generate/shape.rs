//! The kinds of full-size input that are worth trying for a spec.

pub mod random;

pub use self::random::AnySize;
use super::edges::TreeShape;
use super::plan::{Plan, Role};
use super::special::Special;
use super::style::{FieldStyle, Mix, Order, Position, Style, Values};
use crate::allowed::Span;
use crate::expr::{Expr, Op};
use crate::random::Random;
use crate::syntax::{FieldId, Length, Syntax, own_fields};

const CORE_SHAPES: usize = 20;
const MOST_VARIED_SIZES: usize = 6;

/// One kind of full-size input. Every size is at its limit unless the name says otherwise.
#[derive(Debug, Default, Clone)]
pub struct Shape {
    name: String,
    is_core: bool,
    values: Values,
    order: Order,
    /// Whether `l<=r` is as wide as it can be, whatever `values` says.
    widest_ranges: bool,
    /// Fields of this role and of higher ones are at their limits.
    at_limit: Role,
    tree: TreeShape,
    keeps_labels: bool,
    mix: Mix,
    shares_evenly: bool,
    /// The sizes that are not at their limits. Of two for one field, the later holds.
    sizes: Vec<(FieldId, Size)>,
    /// The values are the largest numbers of this kind, and there are so many different ones.
    special: Option<(Special, usize)>,
    /// If each field has a style of its own, in place of `values` and `order`.
    fields: Vec<FieldStyle>,
}

#[derive(Debug, Clone, Copy)]
enum Size {
    Least,
    SquareRoot,
    Half,
    Near(i128),
    /// Another size each time that the field is written.
    UpTo(i128),
}

/// The likeliest to find a fault come first, since a caller may have time for only a few.
pub fn shapes(syntax: &Syntax, plan: &Plan) -> Vec<Shape> {
    let fewest_tests = fewest_tests(syntax, plan);
    let base = Shape {
        name: match fewest_tests {
            None => String::new(),
            Some(1) => "one huge test".to_owned(),
            Some(_) => "the largest tests".to_owned(),
        },
        sizes: fewest_tests.map(|tests| (FieldId(0), Size::Near(tests))).into_iter().collect(),
        ..Shape::plain()
    };
    let families = [
        of_values(syntax, plan, &base),
        of_trees(syntax, &base),
        of_sizes(syntax, plan, &base),
        of_alternatives(syntax, &base),
    ];
    let longest = families.iter().map(Vec::len).max().unwrap_or(0);
    let in_turn = (0..longest).flat_map(|rank| families.iter().filter_map(move |family| family.get(rank)));
    in_turn.enumerate().map(|(index, shape)| Shape { is_core: index < CORE_SHAPES, ..shape.clone() }).collect()
}

/// How many tests of the largest size use up a budget. `None` if no budget ties the tests together.
fn fewest_tests(syntax: &Syntax, plan: &Plan) -> Option<i128> {
    let costs = plan.costs[syntax.tests()?.number].iter().zip(&syntax.budgets);
    let fitting = costs.filter_map(|(cost, budget)| {
        let each_test = cost.each_round.as_ref()?;
        let (limit, most) = plan.in_any_input(|it| (it.span(&budget.limit).high, it.span(each_test).high));
        // Alternatives hide what a test can cost.
        Some(if most > 0 { (limit / most).max(1) } else { 1 })
    });
    fitting.min()
}

fn of_values(syntax: &Syntax, plan: &Plan, base: &Shape) -> Vec<Shape> {
    let with = |name, values, order| Shape { values, order, ..base.and(name) };
    let has_letters = syntax.fields.iter().any(|field| field.is_letters());
    let mut shapes = vec![
        Shape { at_limit: Role::Parameter, ..base.and("random values") },
        with("equal values, the largest", Values::High(0), Order::AsDrawn),
        with("increasing values", Values::Rising, Order::Ascending),
        with("equal values, the least", Values::Low(0), Order::AsDrawn),
        with("decreasing values", Values::Falling, Order::Descending),
        with("the two extreme values in turn", Values::Alternating, Order::AsDrawn),
        with("values near the largest", Values::High(1000), Order::AsDrawn),
        with("the two extreme values at random", Values::Ends(0), Order::AsDrawn),
        with("two small values", Values::NearZero(1), Order::AsDrawn),
        with("values of every magnitude", Values::Magnitudes, Order::AsDrawn),
        Shape { at_limit: Role::Size, ..base.and("random values and bounds") },
    ];
    let is_large_number = |id: FieldId| {
        syntax[id].is_integer()
            && !syntax[id].is_index()
            && plan.fields[id.0].role < Role::Size
            && plan.outlooks[id.0].value.high > 999
    };
    if syntax.field_ids().any(is_large_number) {
        let of =
            |name, special, count| Shape { special: Some((special, count)), at_limit: Role::Size, ..base.and(name) };
        shapes.insert(3, of("values with many divisors", Special::ManyDivisors, 1));
        shapes.insert(6, of("large primes", Special::Prime, 100));
        shapes.push(of("powers of two", Special::PowerOf(2), 64));
        shapes.push(of("squares of primes", Special::SquareOfPrime, 3));
    }
    if has_ranges(syntax) {
        shapes.insert(2, Shape { widest_ranges: true, ..base.and("the widest ranges") });
        shapes.push(Shape {
            widest_ranges: true,
            ..with("equal values, the widest ranges", Values::High(0), Order::AsDrawn)
        });
    }
    if has_letters {
        shapes.push(with("a palindrome", Values::NearZero(1), Order::Palindrome));
        shapes.push(with("a short period", Values::Uniform, Order::Periodic(7)));
    }
    shapes
}

fn of_trees(syntax: &Syntax, base: &Shape) -> Vec<Shape> {
    let has_parents = syntax.fields.iter().any(|field| field.root.is_some() || field.points_back());
    if !has_parents && syntax.repeats().iter().all(|repeat| repeat.graph().is_none()) {
        return Vec::new();
    }
    let with = |name, tree, keeps_labels| Shape { tree, keeps_labels, ..base.and(name) };
    vec![
        with("a path from vertex 1", TreeShape::Path, true),
        with("a star around vertex 1", TreeShape::Star, true),
        with("a shuffled path", TreeShape::Path, false),
        Shape { values: Values::High(0), ..with("a path, the largest values", TreeShape::Path, true) },
        with("two long branches", TreeShape::TwoBranches, true),
        with("a caterpillar", TreeShape::Caterpillar, true),
        with("a binary tree", TreeShape::Binary, true),
        with("a shuffled star", TreeShape::Star, false),
        with("a broom", TreeShape::Broom, true),
        Shape { values: Values::Rising, ..with("a path, increasing values", TreeShape::Path, true) },
        with("many long branches", TreeShape::Spider, true),
        with("a deep random tree", TreeShape::Deep, false),
    ]
}

/// Some solutions are slow only when one size is small and the others are large. And sizes that hold each other back,
/// through a budget or a condition, cannot all be at their limits at once.
fn of_sizes(syntax: &Syntax, plan: &Plan, base: &Shape) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let anew = |name: &str| Shape { name: name.to_owned(), sizes: Vec::new(), ..base.clone() };
    if !base.sizes.is_empty() {
        shapes.push(anew("the most tests"));
        shapes.push(Shape { shares_evenly: false, ..anew("the most tests, one of them huge") });
        shapes.push(Shape { values: Values::High(0), ..anew("the most tests, the largest values") });
        shapes.push(Shape { sizes: vec![(FieldId(0), Size::SquareRoot)], ..anew("tests of middle size") });
    }
    let is_size =
        |id: FieldId| plan.fields[id.0].role >= Role::Bound || matches!(syntax[id].length, Length::Between(..));
    let holds_back_a_size = |id: FieldId| {
        let mut used = plan.fields[id.0].checks.iter().flat_map(|check| check.expr().fields());
        used.any(|later| later > id && (is_size(later) || counts(syntax, later) || plan.fields[later.0].is_summed))
    };
    let one_test = syntax.tests().map_or(&syntax.items, |tests| &tests.alternatives[0]);
    let is_parameter = |id| syntax[id].is_single() && syntax[id].is_integer() && plan.outlooks[id.0].value.high > 100;
    let is_wanted = |id: &FieldId| is_size(*id) || own_fields(one_test).any(|own| own == *id && is_parameter(own));
    let sizes: Vec<_> = syntax.field_ids().skip(usize::from(syntax.tests().is_some())).filter(is_wanted).collect();
    let resized = |id: FieldId, size| {
        let name = &syntax[id].name;
        let name = match size {
            Size::SquareRoot => format!("{name} near its square root"),
            Size::Half => format!("{name} at half its limit"),
            _ => format!("the least {name}"),
        };
        Shape { sizes: [&base.sizes[..], &[(id, size)]].concat(), at_limit: Role::Parameter, ..base.and(&name) }
    };
    let varied = sizes.iter().copied().filter(|id| sizes.len() > 1 || holds_back_a_size(*id)).take(MOST_VARIED_SIZES);
    shapes.extend(varied.clone().flat_map(|id| [resized(id, Size::Least), resized(id, Size::SquareRoot)]));
    for id in varied.filter(|id| is_size(*id) && holds_back_a_size(*id)) {
        shapes.push(resized(id, Size::Half));
        shapes.push(Shape { values: Values::High(0), ..resized(id, Size::Least).and("equal values") });
    }
    let inner = syntax.repeats().into_iter().filter(|repeat| !repeat.is_tests());
    if inner.flat_map(|repeat| &plan.costs[repeat.number]).any(|cost| cost.each_round.is_some()) {
        shapes.push(Shape { shares_evenly: false, ..base.and("a whole budget in the first lines") });
    }
    if plan.fields.iter().any(|field| field.is_summed) {
        let name = "a whole sum in the first values";
        shapes.push(Shape { shares_evenly: false, values: Values::High(0), ..base.and(name) });
    }
    shapes
}

fn of_alternatives(syntax: &Syntax, base: &Shape) -> Vec<Shape> {
    let most = syntax.repeats().iter().map(|repeat| repeat.alternatives.len()).max().unwrap_or(1);
    if most == 1 {
        return Vec::new();
    }
    let with = |name: &str, mix| Shape { mix, widest_ranges: true, ..base.and(name) };
    let mut shapes = vec![with("each kind of line in turn", Mix::InOrder)];
    shapes.extend((0..most.min(8)).map(|it| with(&format!("nearly all lines of kind {}", it + 1), Mix::Mostly(it))));
    shapes.push(with("each kind of line in turn, backwards", Mix::InReverse));
    shapes
}

/// Whether a budget counts the field.
fn counts(syntax: &Syntax, id: FieldId) -> bool {
    syntax.budgets.iter().any(|budget| budget.term.uses(id))
}

fn has_ranges(syntax: &Syntax) -> bool {
    syntax.field_ids().any(|id| follows_its_start(syntax, id))
}

/// Whether the field is the `r` of `l<=r:1..n`, or of `l:1..n r:l..n`.
fn follows_its_start(syntax: &Syntax, id: FieldId) -> bool {
    let field = &syntax[id];
    let starts_at_previous = |(low, _): &(Expr, Expr)| id.0 > 0 && low.uses(FieldId(id.0 - 1));
    matches!(field.relation, Some(Op::Less | Op::AtMost))
        || field.is_single() && field.domain.ranges.iter().any(starts_at_previous)
}

impl Shape {
    fn plain() -> Self {
        Self { at_limit: Role::Total, shares_evenly: true, ..Self::default() }
    }

    /// In plain words, such as "one huge test, a path from vertex 1".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is one of the first few, which a quick check tries.
    pub fn is_core(&self) -> bool {
        self.is_core
    }

    fn and(&self, name: &str) -> Self {
        let name = if self.name.is_empty() { name.to_owned() } else { format!("{}, {name}", self.name) };
        Self { name, ..self.clone() }
    }

    pub(super) fn is_at_limit(&self, role: Role) -> bool {
        role >= self.at_limit
    }

    pub(super) fn style(&self, syntax: &Syntax, plan: &Plan) -> Style {
        let style_of = |id| self.fields.get(id).cloned().unwrap_or_else(|| self.field_style(syntax, plan, FieldId(id)));
        let mut fields: Vec<_> = (0..syntax.fields.len()).map(style_of).collect();
        for end in syntax.field_ids().filter(|id| self.widest_ranges && follows_its_start(syntax, *id)) {
            // Not quite the whole range, which a solution may answer at once.
            fields[end.0 - 1] = FieldStyle { values: Values::Low(10), ..FieldStyle::default() };
            fields[end.0] = FieldStyle { values: Values::High(10), ..FieldStyle::default() };
        }
        let Self { tree, keeps_labels, mix, shares_evenly, .. } = *self;
        Style { fields, tree, keeps_labels, mix, shares_evenly, scale: None }.with_parents(syntax)
    }

    fn field_style(&self, syntax: &Syntax, plan: &Plan, id: FieldId) -> FieldStyle {
        let span = plan.outlooks[id.0].value;
        let pool = match self.special {
            _ if !syntax[id].is_integer() => Vec::new(),
            _ if self.sizes.iter().any(|(field, _)| *field == id) => vec![self.size(id, span, 0, &mut Random::new(0))],
            Some((special, count)) if !syntax[id].is_index() => {
                let next = |last: &i128| special.up_to(last - 1).filter(|next| next < last);
                std::iter::successors(special.up_to(span.high), next).take(count).collect()
            }
            _ => Vec::new(),
        };
        FieldStyle { values: self.values, order: self.order, pool, ..FieldStyle::default() }
    }

    pub(super) fn size(&self, id: FieldId, span: Span, retries: u32, random: &mut Random) -> i128 {
        match self.sizes.iter().rev().find(|(field, _)| *field == id).map(|(_, size)| *size) {
            _ if retries > 8 && retries % 2 == 1 => Values::Magnitudes.draw(span, Position::ALONE, random),
            None => span.high,
            Some(Size::Least) => span.nearest(span.low.max(1)),
            Some(Size::SquareRoot) => span.nearest(span.high.max(0).isqrt()),
            Some(Size::Half) => span.nearest(span.high / 2),
            Some(Size::Near(size)) => span.nearest(size),
            Some(Size::UpTo(size)) => random.inside(Span::new(span.nearest(size / 4), span.nearest(size))),
        }
    }
}
