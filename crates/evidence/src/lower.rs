//! Lowers a document to the kernel's rules. This is what gives a model its meaning.
//!
//! It refuses only what has no meaning, and says little of why. The crate `multiagent-model` checks
//! a document first, and words each fault for its author.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use foldhash::fast::RandomState;
use multiagent_kernel::{
    self as kernel, AccountId, AssetId, Blueprint, Condition, Holder, InvariantId, Quantity, Rules,
    RulesError, Worker,
};

use crate::{
    Document,
    document::{
        FORMAT, Formula, Good, Guard, Holding, Part, Place, Rate, TIME, Timing, Variable, Weight,
    },
    ending::negate,
};

/// Why a document has no rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Defect {
    /// Its format is unknown, a name is not declared exactly once, or no outcome of a draw can come.
    Malformed,
    /// The end at this position holds at the start.
    EndsAtOnce(usize),
    /// A rate could step over the end at this position.
    EndSkipped(usize),
    /// The kernel refuses it.
    Rules(RulesError),
}

/// The position of each declaration of one kind.
struct Index<'a>(HashMap<&'a str, usize, RandomState>);

impl<'a> Index<'a> {
    fn new<T>(items: &'a [T], name: fn(&T) -> &str) -> Result<Self, Defect> {
        let positions: HashMap<_, _, _> = items.iter().map(name).zip(0..).collect();
        if positions.len() == items.len() { Ok(Self(positions)) } else { Err(Defect::Malformed) }
    }

    fn find(&self, name: &str) -> Result<usize, Defect> {
        self.0.get(name).copied().ok_or(Defect::Malformed)
    }
}

pub(crate) struct Lowering<'a> {
    document: &'a Document,
    assets: Index<'a>,
    accounts: Index<'a>,
    invariants: Index<'a>,
    pub(crate) player: AccountId,
}

/// Whose a good is. Bound roles come first, in the order of their declaration.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Party {
    Bound(usize),
    Fixed(AccountId),
}

/// What a party consumes, produces and keeps, and its guards.
type Share = ([Vec<(AssetId, Quantity)>; 3], Vec<(AssetId, kernel::Guard)>);

impl<'a> Lowering<'a> {
    pub(crate) fn new(document: &'a Document) -> Result<Self, Defect> {
        if document.format != FORMAT {
            return Err(Defect::Malformed);
        }
        let accounts = Index::new(&document.accounts, |account| &account.name)?;
        Ok(Self {
            document,
            player: AccountId::new(accounts.find(&document.player)?),
            accounts,
            assets: Index::new(&document.assets, |asset| &asset.name)?,
            invariants: Index::new(&document.invariants, |invariant| &invariant.name)?,
        })
    }

    /// The player, and every account that is declared to make choices.
    pub(crate) fn players(&self) -> BTreeSet<AccountId> {
        let declared = self.document.players.iter().filter_map(|it| self.account(&it.account).ok());
        declared.chain([self.player]).collect()
    }

    /// The rules, with a slot for a sum if it has any term.
    pub(crate) fn rules(&self, sum: &[Weight]) -> Result<Rules, Defect> {
        let Document { assets, accounts, rates, invariants, turns, ends, .. } = self.document;
        // The player has a slot for every asset, so that any of them can be a target.
        let empty = (0..assets.len()).map(|at| (self.player, AssetId::new(at), Quantity::ZERO));
        let mut blueprint = Blueprint {
            accounts: accounts.len(),
            opening: empty.collect(),
            asset_caps: assets.iter().map(|asset| asset.max.clone().map(|max| max.0)).collect(),
            rates: all(rates, |rate| self.rate(rate))?,
            invariants: all(invariants, |sum| self.invariant(&sum.weights))?,
            turns: turns.clone().map(|turns| turns.0),
            sum: self.invariant(sum)?.weights,
            ..Blueprint::default()
        };
        let mut clocked: Vec<_> =
            rates.iter().zip(&mut blueprint.rates).filter(|it| it.1.period().is_some()).collect();
        clocked.sort_by_key(|(rate, _)| &rate.name);
        for (position, (_, rate)) in clocked.into_iter().enumerate() {
            if let Some(kernel::Timing::Every { rank, .. }) = rate.timing.as_deref_mut() {
                *rank = position;
            }
        }
        for (at, account) in accounts.iter().enumerate() {
            let held = |it: &Holding| {
                Ok((AccountId::new(at), self.asset(&it.asset)?, it.amount.0.clone()))
            };
            blueprint.opening.extend(all(&account.holds, held)?);
            blueprint.slot_caps.extend(all(&account.caps, held)?);
        }
        for (at, end) in ends.iter().enumerate() {
            let time =
                (end.asset == TIME).then(|| AssetId::new(assets.len())).ok_or(Defect::Malformed);
            let (account, asset) = (self.owner(&end.of)?, self.asset(&end.asset).or(time)?);
            let guard = kernel::Guard { comparison: end.op, value: end.value.0.clone() };
            let goes_on = negate(at, &Condition { account, asset, guard }, &blueprint)?;
            blueprint.provided.push(goes_on);
        }
        Rules::new(blueprint).map_err(Defect::Rules)
    }

    fn asset(&self, name: &str) -> Result<AssetId, Defect> {
        self.assets.find(name).map(AssetId::new)
    }

    fn account(&self, name: &str) -> Result<AccountId, Defect> {
        self.accounts.find(name).map(AccountId::new)
    }

    fn owner(&self, of: &Option<String>) -> Result<AccountId, Defect> {
        of.as_ref().map_or(Ok(self.player), |name| self.account(name))
    }

    fn good(&self, good: &Good) -> Result<(AssetId, Quantity), Defect> {
        Ok((self.asset(&good.asset)?, good.amount.0.clone()))
    }

    fn guard(&self, guard: &Guard) -> Result<(AssetId, kernel::Guard), Defect> {
        let value = guard.value.0.clone();
        Ok((self.asset(&guard.asset)?, kernel::Guard { comparison: guard.op, value }))
    }

    fn invariant(&self, terms: &[Weight]) -> Result<kernel::Invariant, Defect> {
        let weight =
            |it: &Weight| Ok((self.owner(&it.of)?, self.asset(&it.asset)?, it.weight.0.clone()));
        Ok(kernel::Invariant { weights: all(terms, weight)? })
    }

    fn rate(&self, rate: &Rate) -> Result<kernel::Rate, Defect> {
        let holders = all(&rate.roles, |role| {
            let accounts = BTreeSet::from_iter(all(&role.accounts, |name| self.account(name))?);
            Ok(Holder::OneOf(accounts.into_iter().collect()))
        })?;
        let party = |of: &Option<String>| {
            let role = rate.roles.iter().position(|role| Some(&role.name) == of.as_ref());
            role.map_or_else(|| self.owner(of).map(Party::Fixed), |at| Ok(Party::Bound(at)))
        };
        let mut parts: BTreeMap<_, Share> =
            (0..holders.len()).map(|at| (Party::Bound(at), Share::default())).collect();
        for (side, goods) in [&rate.consume, &rate.produce, &rate.keep].into_iter().enumerate() {
            for run in goods.chunk_by(|one, next| one.of == next.of) {
                let lowered = all(run, |good| self.good(good))?;
                match &mut parts.entry(party(&run[0].of)?).or_default().0[side] {
                    basket if basket.is_empty() => *basket = lowered,
                    basket => basket.extend(lowered),
                }
            }
        }
        for guard in &rate.guards {
            parts.entry(party(&guard.of)?).or_default().1.push(self.guard(guard)?);
        }
        let read = rate.all_formulas().flat_map(Formula::variables).filter_map(|it| match it {
            Variable::Balance(place) | Variable::Room(place) => Some(place),
            Variable::Chosen(_) => None,
        });
        for place in rate.varying().filter_map(|it| it.part.place()).chain(read) {
            parts.entry(party(&place.of)?).or_default();
        }
        let mut prizes = Vec::new();
        let mut later_draws = Vec::new();
        for (position, draw) in rate.draws().enumerate() {
            let start = prizes.len();
            for outcome in draw.iter().filter(|outcome| !outcome.weight.0.is_zero()) {
                let mut given = BTreeMap::<_, Vec<_>>::new();
                for good in &outcome.produce {
                    let party = party(&good.of)?;
                    parts.entry(party).or_default();
                    given.entry(party).or_default().push(self.good(good)?);
                }
                prizes.push((outcome.weight.0.clone(), given));
            }
            if prizes.len() == start || draw[0].draw != position {
                return Err(Defect::Malformed);
            }
            later_draws.extend((position > 0).then_some(start));
        }
        let outcomes = prizes.into_iter().map(|(weight, mut given)| {
            let produce =
                parts.keys().map(|party| given.remove(party).into_iter().flatten().collect());
            kernel::Chance { weight, produce: produce.collect() }
        });
        let outcomes = outcomes.collect();
        let place = |Place { of, asset }: &Place| {
            Ok((parts.range(..party(of)?).count(), self.asset(asset)?))
        };
        let varying = lower_formulas(rate, &place)?;
        let by = match &rate.by {
            None => Worker::House,
            by => match party(by)? {
                Party::Bound(at) => Worker::Role(at),
                Party::Fixed(account) => Worker::Account(account),
            },
        };
        let mut roles = Vec::with_capacity(parts.len());
        let lowered = parts.into_iter().map(|(party, (sides, mut guards))| {
            guards.sort_by_cached_key(|(asset, it)| (*asset, it.comparison, it.value.clone()));
            guards.dedup();
            let holder = match party {
                Party::Bound(at) => holders[at].clone(),
                Party::Fixed(account) => Holder::Fixed(account),
            };
            let [consume, produce, keep] = sides.map(|goods| goods.into_iter().collect());
            kernel::Role { holder, consume, produce, keep, guards }
        });
        roles.extend(lowered);
        let invariant = |name: &String| self.invariants.find(name).map(InvariantId::new);
        let (mints, burns) = (all(&rate.mints, invariant)?, all(&rate.burns, invariant)?);
        Ok(kernel::Rate { roles, outcomes, later_draws, mints, burns, by, ..varying })
    }
}

/// A rate that has only the formulas and the timing of a document's.
fn lower_formulas(
    rate: &Rate,
    place: &impl Fn(&Place) -> Result<kernel::Place, Defect>,
) -> Result<kernel::Rate, Defect> {
    let chosen = Index::new(&rate.choose, |chosen| &chosen.name)?;
    let formula = |formula: &Formula| {
        formula.try_replace(&mut |variable| {
            Ok(kernel::Formula::Variable(match variable {
                Variable::Balance(it) => kernel::Variable::Balance(place(it)?),
                Variable::Room(it) => kernel::Variable::Room(place(it)?),
                Variable::Chosen(name) => kernel::Variable::Chosen(chosen.find(name)?),
            }))
        })
    };
    let outcomes = rate.outcomes.iter().filter(|outcome| !outcome.weight.0.is_zero()).enumerate();
    let drawn =
        outcomes.flat_map(|(at, outcome)| outcome.formulas.iter().map(move |it| (Some(at), it)));
    let formulas = rate.formulas.iter().map(|it| (None, it)).chain(drawn).map(|(outcome, it)| {
        let part = match (&it.part, outcome) {
            (Part::When, None) => kernel::Part::When,
            (Part::Consume(it), None) => kernel::Part::Consume(place(it)?),
            (Part::Produce(it), None) => kernel::Part::Produce(place(it)?),
            (Part::Keep(it), None) => kernel::Part::Keep(place(it)?),
            (Part::Set(it), None) => kernel::Part::Set(place(it)?),
            (Part::Takes, None) => kernel::Part::Takes,
            (Part::After, None) => kernel::Part::After,
            (Part::Weight, Some(outcome)) => kernel::Part::Weight(outcome),
            (Part::Produce(it), Some(outcome)) => kernel::Part::Prize(outcome, place(it)?),
            _ => return Err(Defect::Malformed),
        };
        Ok((part, formula(&it.formula)?))
    });
    let work = |takes, after| kernel::Timing::Work { takes, after };
    let timing = match rate.timing.as_deref() {
        None => rate.is_timed().then(|| work(Quantity::ZERO, Quantity::ZERO)),
        Some(Timing::Work { takes, after }) => Some(work(takes.0.clone(), after.0.clone())),
        Some(Timing::Every(period)) => {
            Some(kernel::Timing::Every { period: period.0.clone(), rank: 0 })
        }
        Some(Timing::Wait) => Some(kernel::Timing::Wait),
    };
    Ok(kernel::Rate {
        choose: all(&rate.choose, |it| Ok([formula(&it.least)?, formula(&it.most)?]))?,
        formulas: formulas.collect::<Result<_, _>>()?,
        timing: timing.map(Box::new),
        ..kernel::Rate::default()
    })
}

fn all<T, U>(items: &[T], lower: impl Fn(&T) -> Result<U, Defect>) -> Result<Vec<U>, Defect> {
    // Collecting results would grow the list step by step, and leave room to spare in it.
    let mut lowered = Vec::with_capacity(items.len());
    for item in items {
        lowered.push(lower(item)?);
    }
    Ok(lowered)
}
