//! The statements of a `.econ` file, as they were written.

use std::borrow::Cow;

use multiagent_model::{Relation, Span};

/// A name, without its quotes.
#[derive(Clone)]
pub(super) struct Name<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) span: Span,
    /// A quoted name is never a variable or a `let`.
    pub(super) quoted: bool,
}

/// A number in major units. What it comes to depends on the asset, which may be declared later.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub(super) text: &'a str,
    pub(super) span: Span,
}

pub(super) enum Statement<'a> {
    Let(Let<'a>),
    Table(Table<'a>),
    Currency(Assets<'a>),
    Assets(Assets<'a>),
    Set(Set<'a>),
    Label(Label<'a>),
    Modifier(Box<Modifier<'a>>),
    Intended(Intended<'a>),
    Turns(Expression<'a>),
    Account(Account<'a>),
    Group(Group<'a>),
    Rate(Box<Rate<'a>>),
    Invariant(Invariant<'a>),
    Goal(Span, Vec<Guards<'a>>),
    Minimize(Span, Vec<Vec<Term<'a>>>),
    Estimate(Estimate<'a>),
    Target(Span, Vec<Term<'a>>),
    /// So much of a good in so much time.
    Allow(Box<Term<'a>>, Duration<'a>),
    Assumption(Assumption<'a>),
    Players(Group<'a>),
    View(Whose<'a>, Vec<Seen<'a>>),
    Reward(Whose<'a>, Vec<Term<'a>>),
    /// Each has one guard, and any of them ends play.
    End(Vec<Guards<'a>>),
    /// Rates in order, each with its conditions.
    Policy(Name<'a>, Vec<(Member<'a>, Vec<Guards<'a>>)>),
}

pub(super) struct Let<'a> {
    pub(super) name: Name<'a>,
    /// Only a function has any.
    pub(super) parameters: Vec<Name<'a>>,
    pub(super) value: Expression<'a>,
}

pub(super) struct Table<'a> {
    pub(super) name: Name<'a>,
    pub(super) columns: Vec<Name<'a>>,
    pub(super) rows: Rows<'a>,
}

pub(super) enum Rows<'a> {
    /// The cells, row after row.
    InPlace(Vec<Expression<'a>>),
    File(Name<'a>),
}

pub(super) struct Assumption<'a> {
    pub(super) name: Name<'a>,
    pub(super) text: Cow<'a, str>,
    pub(super) resolved: bool,
}

/// `decimals` and `max` come only with one name.
pub(super) struct Assets<'a> {
    pub(super) names: Vec<Member<'a>>,
    pub(super) each: Option<Each<'a>>,
    pub(super) decimals: Option<Expression<'a>>,
    pub(super) max: Option<Expression<'a>>,
}

/// `any planks: oak_planks or 2 bamboo`
pub(super) struct Set<'a> {
    pub(super) name: Member<'a>,
    pub(super) decimals: Option<Expression<'a>>,
    pub(super) each: Option<Each<'a>>,
    pub(super) members: Vec<Alternative<'a>>,
}

/// `lava_bucket as 100 leaving bucket`
pub(super) struct Alternative<'a> {
    pub(super) span: Span,
    /// `nothing` has none.
    pub(super) takes: Option<Portion<'a>>,
    pub(super) gives: Option<Expression<'a>>,
    pub(super) returns: Vec<Portion<'a>>,
}

/// So many of an asset of the player's.
pub(super) struct Portion<'a> {
    pub(super) count: Option<Expression<'a>>,
    pub(super) asset: Member<'a>,
}

/// `intended feed_*, shear`
pub(super) struct Intended<'a> {
    pub(super) rates: Vec<RateNames<'a>>,
    pub(super) each: Option<Each<'a>>,
}

pub(super) enum RateNames<'a> {
    /// A rate, or a family of them.
    One(Member<'a>),
    /// A name with a `*` in it.
    Pattern(Name<'a>),
}

pub(super) struct Label<'a> {
    pub(super) asset: Member<'a>,
    pub(super) each: Option<Each<'a>>,
    pub(super) text: Expression<'a>,
}

pub(super) struct Modifier<'a> {
    pub(super) name: Member<'a>,
    pub(super) each: Option<Each<'a>>,
    pub(super) buy: Option<Expression<'a>>,
    pub(super) sell: Option<Expression<'a>>,
    pub(super) group: Option<Member<'a>>,
    pub(super) shop: Option<Member<'a>>,
    pub(super) item: Option<Member<'a>>,
    pub(super) keep: Option<Member<'a>>,
    pub(super) round: Option<crate::assembly::Rounding>,
}

pub(super) struct Account<'a> {
    pub(super) name: Member<'a>,
    pub(super) each: Option<Each<'a>>,
    pub(super) holds: Vec<Term<'a>>,
    pub(super) caps: Vec<Term<'a>>,
}

/// A name for some accounts: a `group` statement, or a role of a rate.
pub(super) struct Group<'a> {
    pub(super) name: Name<'a>,
    pub(super) members: Vec<Member<'a>>,
    pub(super) each: Option<Each<'a>>,
}

pub(super) struct Rate<'a> {
    /// That of an `every` with no `as` is the keyword.
    pub(super) name: Member<'a>,
    pub(super) every: Option<Every<'a>>,
    pub(super) intended: bool,
    pub(super) by: Option<Member<'a>>,
    pub(super) roles: Vec<Group<'a>>,
    pub(super) each: Option<Each<'a>>,
    pub(super) consume: Vec<Term<'a>>,
    pub(super) produce: Vec<Term<'a>>,
    pub(super) draws: Vec<Draw<'a>>,
    pub(super) keep: Vec<Term<'a>>,
    pub(super) guards: Vec<Guards<'a>>,
    pub(super) mints: Vec<Member<'a>>,
    pub(super) burns: Vec<Member<'a>>,
    pub(super) offers: Vec<Member<'a>>,
    pub(super) choose: Vec<Chosen<'a>>,
    pub(super) sets: Vec<Assignment<'a>>,
    pub(super) takes: Option<Duration<'a>>,
    pub(super) after: Option<Duration<'a>>,
}

impl<'a> Rate<'a> {
    /// One that does nothing yet.
    pub(super) fn new(name: Member<'a>, intended: bool) -> Self {
        let (every, by, roles, each, consume, produce, draws, keep) = Default::default();
        let (guards, mints, burns, offers, choose, sets, takes, after) = Default::default();
        Self {
            name,
            every,
            intended,
            by,
            roles,
            each,
            consume,
            produce,
            draws,
            keep,
            guards,
            mints,
            burns,
            offers,
            choose,
            sets,
            takes,
            after,
        }
    }
}

/// How often the clock fires a rate.
pub(super) struct Every<'a> {
    pub(super) period: Duration<'a>,
    pub(super) is_named: bool,
}

/// `n in 1..gold`, after `choose`.
pub(super) struct Chosen<'a> {
    pub(super) name: Name<'a>,
    pub(super) least: Expression<'a>,
    pub(super) most: Expression<'a>,
}

/// `shop.gem to 20`, after `set`.
pub(super) struct Assignment<'a> {
    pub(super) slot: Slot<'a>,
    pub(super) value: Expression<'a>,
    pub(super) each: Option<Each<'a>>,
}

/// `12 hours`, or `day` for one.
pub(super) struct Duration<'a> {
    pub(super) span: Span,
    pub(super) count: Option<Expression<'a>>,
    pub(super) unit: Unit,
}

/// The milliseconds in a unit of time.
pub(crate) type Unit = u32;

/// `one of { … }`, with one outcome or more.
pub(super) struct Draw<'a> {
    pub(super) span: Span,
    pub(super) outcomes: Vec<OutcomeLine<'a>>,
}

pub(super) struct OutcomeLine<'a> {
    /// `else` has none.
    pub(super) weight: Option<Expression<'a>>,
    pub(super) each: Option<Each<'a>>,
    pub(super) goods: Vec<Term<'a>>,
}

/// The players that a view or a reward is for.
pub(super) struct Whose<'a> {
    pub(super) player: Member<'a>,
    pub(super) each: Option<Each<'a>>,
}

/// A part of a view. With no asset, it is every asset.
pub(super) struct Seen<'a> {
    pub(super) owner: Owner<'a>,
    pub(super) asset: Option<Member<'a>>,
}

pub(super) struct Invariant<'a> {
    pub(super) name: Member<'a>,
    pub(super) each: Option<Each<'a>>,
    pub(super) terms: Vec<Term<'a>>,
}

pub(super) struct Estimate<'a> {
    pub(super) value: Expression<'a>,
    pub(super) each: Option<Each<'a>>,
    pub(super) guards: Vec<Guards<'a>>,
}

/// `potion`, or `at(x, y + 1)`.
pub(super) struct Member<'a> {
    pub(super) name: Name<'a>,
    pub(super) args: Vec<Expression<'a>>,
    pub(super) span: Span,
}

pub(super) enum Owner<'a> {
    Implied,
    /// `*`
    Every(Span),
    Named(Member<'a>),
}

/// `potion` or `shop.potion`.
pub(super) struct Slot<'a> {
    pub(super) owner: Owner<'a>,
    pub(super) asset: Member<'a>,
}

/// A part of some goods, of an invariant or of a cost: `3 potion`, or `potion` for one.
pub(super) struct Term<'a> {
    pub(super) span: Span,
    pub(super) negative: bool,
    pub(super) extent: Extent,
    pub(super) amount: Option<Expression<'a>>,
    pub(super) slot: Slot<'a>,
    /// Those of `(egg or 2 duck_egg)`. The slot then has only their place, and an empty name.
    pub(super) alternatives: Vec<Alternative<'a>>,
    /// Whether it starts with `sum`.
    pub(super) summed: bool,
    pub(super) each: Option<Each<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    Exactly,
    UpTo,
    All,
}

/// Guards, and the `for` clause that follows the last of them.
pub(super) struct Guards<'a> {
    pub(super) guards: Vec<Guard<'a>>,
    pub(super) each: Option<Each<'a>>,
}

pub(super) enum Guard<'a> {
    Plain(Plain<'a>),
    /// Any other condition, which only a rate may have.
    Formula(Expression<'a>),
}

/// A slot and what it is compared with. The relation is never `!=`.
pub(super) struct Plain<'a> {
    pub(super) slot: Slot<'a>,
    pub(super) relation: Relation,
    pub(super) value: Expression<'a>,
    /// As in `time >= 30 days`.
    pub(super) unit: Option<Unit>,
}

impl Guard<'_> {
    pub(super) fn span(&self) -> Span {
        match self {
            Self::Plain(Plain { slot, value, .. }) => slot.asset.span.to(value.span),
            Self::Formula(condition) => condition.span,
        }
    }
}

/// A `for` clause.
pub(super) struct Each<'a> {
    pub(super) span: Span,
    pub(super) generators: Vec<Generator<'a>>,
    pub(super) filter: Option<Expression<'a>>,
    /// In a sum, the names after a `+` that were read as arithmetic, and not as further goods.
    pub(super) guessed: Vec<Name<'a>>,
}

pub(super) enum Generator<'a> {
    /// `roads(from, to, _)`
    Rows(Member<'a>),
    /// `n in 1..40`
    Range(Name<'a>, Expression<'a>, Expression<'a>),
    /// `d in north, south`
    List(Name<'a>, Vec<Expression<'a>>),
    /// `s in shops`
    Among(Name<'a>, Name<'a>),
}

pub(super) struct Expression<'a> {
    pub(super) span: Span,
    pub(super) form: Form<'a>,
}

/// A value or a condition. Which is needed is known only from where it stands.
pub(super) enum Form<'a> {
    Number(&'a str),
    Percent(&'a str),
    Name(Name<'a>),
    /// `_`
    Blank,
    /// `luck%`, or `(1 + luck)%`.
    Hundredths(Box<Expression<'a>>),
    /// `shop.gem`, or a column of a table: `levels(level).cost`.
    Balance(Box<Slot<'a>>),
    /// A condition, and the value where it holds and where it does not.
    If(Box<[Expression<'a>; 3]>),
    Sum(Box<Expression<'a>>, Option<Box<Each<'a>>>),
    /// A function, a row of a table, or a member of a family of assets.
    Call(Name<'a>, Vec<Expression<'a>>),
    /// What is rounded, and the step that it is rounded to.
    Rounded(Rounding, Box<Expression<'a>>, Option<Box<Expression<'a>>>),
    Negative(Box<Expression<'a>>),
    /// Operators of one precedence, from the left.
    Chain(Box<Expression<'a>>, Vec<(Operator, Expression<'a>)>),
    Compare(Box<Expression<'a>>, Relation, Box<Expression<'a>>),
    Not(Box<Expression<'a>>),
    All(Vec<Expression<'a>>),
    Any(Vec<Expression<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Least,
    Greatest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rounding {
    Floor,
    Ceil,
    /// Halves go away from zero.
    Round,
}

pub(super) const FUNCTIONS: [&str; 8] =
    ["floor", "ceil", "round", "min", "max", "abs", "mod", "sqrt"];

impl<'a> Expression<'a> {
    /// The name that it consists of, unless that is quoted.
    pub(super) fn word(&self) -> Option<&Name<'a>> {
        match &self.form {
            Form::Name(name) if !name.quoted => Some(name),
            _ => None,
        }
    }

    /// Visits each name in it that could be a variable or a `let`, and says whether it is called.
    pub(super) fn words<'s>(&'s self, visit: &mut impl FnMut(&'s Name<'a>, bool)) {
        self.nodes(&mut |node| match &node.form {
            Form::Name(name) if !name.quoted => visit(name, false),
            Form::Call(name, _) => visit(name, true),
            _ => {}
        });
    }

    /// Visits it, and each expression inside it.
    pub(super) fn nodes<'s>(&'s self, visit: &mut impl FnMut(&'s Self)) {
        visit(self);
        let mut inside = |part: &'s Self| part.nodes(visit);
        match &self.form {
            Form::Number(_) | Form::Percent(_) | Form::Blank | Form::Name(_) => {}
            Form::Call(_, parts) | Form::All(parts) | Form::Any(parts) => {
                parts.iter().for_each(inside);
            }
            Form::If(parts) => parts.iter().for_each(inside),
            Form::Rounded(_, inner, step) => {
                [inner].into_iter().chain(step).for_each(|part| inside(part));
            }
            Form::Negative(inner) | Form::Not(inner) | Form::Hundredths(inner) => inside(inner),
            Form::Chain(first, rest) => {
                inside(first);
                rest.iter().for_each(|(_, part)| inside(part));
            }
            Form::Compare(left, _, right) => [left, right].into_iter().for_each(|it| inside(it)),
            Form::Balance(slot) => {
                if let Owner::Named(account) = &slot.owner {
                    account.args.iter().for_each(&mut inside);
                }
                slot.asset.args.iter().for_each(inside);
            }
            Form::Sum(term, each) => {
                inside(term);
                for generator in each.iter().flat_map(|each| &each.generators) {
                    match generator {
                        Generator::Rows(Member { args: parts, .. }) | Generator::List(_, parts) => {
                            parts.iter().for_each(&mut inside);
                        }
                        Generator::Range(_, low, high) => {
                            [low, high].into_iter().for_each(&mut inside)
                        }
                        Generator::Among(..) => {}
                    }
                }
                each.iter().flat_map(|each| &each.filter).for_each(inside);
            }
        }
    }
}

impl Member<'_> {
    pub(super) fn has_blank(&self) -> bool {
        self.args.iter().any(|arg| matches!(arg.form, Form::Blank))
    }
}
