//! Sets, such as "any planks".
//!
//! A set is one asset, with a free rate from each member. A recipe with nine slots of ten
//! alternatives is then one rate, where crossing them would give a billion.

use dashu_ratio::RBig;
use indexmap::IndexMap;
use multiagent_evidence::{
    Digits,
    document::{Good, Holding, Rate, Timing},
};
use multiagent_kernel::limits::NAME_BYTES;
use multiagent_model::{Error, Errors, Place, Span, algebra, decimals_written};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::{
    Assembly,
    draws::ratio,
    problem::AssemblyProblem,
    wares::{self, Ware},
};

/// The longest name of a set that has none of its own.
const INLINE_NAME_BYTES: usize = 80;

/// So many of an item.
#[derive(Clone, Debug)]
pub(crate) struct Portion {
    pub(crate) item: String,
    /// A plain decimal number.
    pub(crate) count: String,
    pub(crate) span: Span,
}

/// What may be used wherever a set is taken.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// An item, or another set.
    pub(crate) takes: Portion,
    /// How many of the set that counts as.
    pub(crate) gives: String,
    /// What the player gets back, such as an empty bucket.
    pub(crate) returns: Vec<Portion>,
}

/// The sets so far.
#[derive(Default)]
pub(super) struct Sets {
    /// The positions of each set's member rates.
    rates: IndexMap<String, Vec<usize>, FxBuildHasher>,
    /// The members that have no rate yet, since their items may still get decimal places.
    waiting: Vec<(String, Member)>,
    /// The names of the member rates.
    names: FxHashSet<String>,
}

impl Portion {
    fn places(&self) -> u32 {
        decimals_written(trimmed(&self.count)).unwrap_or(0)
    }

    fn phrase(&self) -> String {
        match trimmed(&self.count) {
            "1" => self.item.clone(),
            count => format!("{count} {}", self.item),
        }
    }
}

impl From<Portion> for Member {
    fn from(takes: Portion) -> Self {
        Self { takes, gives: "1".to_owned(), returns: Vec::new() }
    }
}

impl Member {
    /// Members that differ in anything have different phrases.
    fn phrase(&self) -> String {
        let mut phrase = self.takes.phrase();
        if trimmed(&self.gives) != "1" {
            phrase = format!("{phrase} for {}", trimmed(&self.gives));
        }
        let mut returns: Vec<_> = self.returns.iter().map(Portion::phrase).collect();
        returns.sort();
        if !returns.is_empty() {
            phrase = format!("{phrase} leaving {}", returns.join(" + "));
        }
        phrase
    }
}

impl Assembly {
    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.sets.rates.contains_key(name)
    }

    /// The positions of the rates that give a set. Any other asset has none.
    pub(super) fn member_rates(&self, set: &str) -> &[usize] {
        self.sets.rates.get(set).map_or(&[], Vec::as_slice)
    }

    /// Makes a name a set, even if it gets no member.
    pub(crate) fn declare_set(&mut self, name: &str, span: Span) {
        if !self.is_set(name) {
            self.provide(name, 0, span);
            self.sets.rates.insert(name.to_owned(), Vec::new());
        }
    }

    pub(crate) fn add_member(&mut self, set: &str, member: Member) {
        self.declare_set(set, member.takes.span);
        self.sets.waiting.push((set.to_owned(), member));
    }

    /// Lets the player have a set for nothing, as what lies about is gathered.
    pub(crate) fn add_gathering(&mut self, set: &str, span: Span) {
        self.declare_set(set, span);
        let amount = Digits(super::unit(self.decimals(set)));
        let produce = vec![Good { of: None, asset: set.to_owned(), amount }];
        let name = shortened(format!("gather({set})"), NAME_BYTES);
        self.add_member_rate(set, Rate { name, produce, ..Rate::default() }, span);
    }

    /// The name of the set of these alternatives, which is the same in whatever order they come.
    pub(crate) fn any_of(&mut self, members: Vec<Member>, span: Span) -> String {
        let mut phrases: Vec<_> = members.iter().map(|it| (&it.takes.item, it.phrase())).collect();
        phrases.sort();
        phrases.dedup();
        let phrases: Vec<_> = phrases.into_iter().map(|(_, phrase)| phrase).collect();
        let name = shortened(format!("({})", phrases.join(" or ")), INLINE_NAME_BYTES);
        if !self.is_set(&name) {
            self.declare_set(&name, span);
            members.into_iter().for_each(|member| self.add_member(&name, member));
        }
        name
    }

    /// Enough of a real item to count as a holding, if that is of a set that has one.
    pub(crate) fn stand_in(&self, holding: Holding) -> Holding {
        let (mut open, mut seen) = (vec![holding.clone()], FxHashSet::default());
        while let Some(wanted) = open.pop() {
            let Some(rates) = self.sets.rates.get(&wanted.asset) else { return wanted };
            if !seen.insert(wanted.asset) {
                continue;
            }
            for rate in rates.iter().rev().map(|&at| &self.draft.document.rates[at]) {
                let ([taken], [given, ..]) = (&rate.consume[..], &rate.produce[..]) else {
                    continue;
                };
                let firings = (&wanted.amount.0 + &given.amount.0 - 1u8) / &given.amount.0;
                let amount = Digits(firings * &taken.amount.0);
                open.push(Holding { asset: taken.asset.clone(), amount });
            }
        }
        holding
    }

    /// Declares the items that only members name, and makes room for the members' counts.
    pub(super) fn provide_members(&mut self) {
        let waiting = std::mem::take(&mut self.sets.waiting);
        for (set, Member { takes, gives, returns }) in &waiting {
            self.provide(set, decimals_written(trimmed(gives)).unwrap_or(0), takes.span);
            for portion in [takes].into_iter().chain(returns) {
                self.provide(&portion.item, portion.places(), portion.span);
            }
        }
        self.sets.waiting = waiting;
    }

    /// Gives each member its rate, if it has none yet.
    pub(crate) fn define_members(&mut self) -> Result<(), Error> {
        Errors::each(std::mem::take(&mut self.sets.waiting), |(set, member)| {
            let (span, phrase) = (member.takes.span, member.phrase());
            let given = Portion { item: set.clone(), count: member.gives, span };
            if [&member.takes, &given].iter().any(|it| ratio(&it.count) == Ok(RBig::ZERO)) {
                return Err(self.draft.error(AssemblyProblem::ZeroCount(set), span));
            }
            let good = |Portion { item, count, span }| {
                let amount = self.amount(trimmed(&count), &item, span)?;
                Ok(Good { of: None, asset: item, amount })
            };
            let consume = vec![good(member.takes)?];
            let produce = [given].into_iter().chain(member.returns).map(good);
            let produce = produce.collect::<Result<_, Error>>()?;
            let name = shortened(format!("use({phrase} as {set})"), NAME_BYTES);
            self.add_member_rate(&set, Rate { name, consume, produce, ..Rate::default() }, span);
            Ok(())
        })
    }

    /// The set is the first good that the rate gives.
    fn add_member_rate(&mut self, set: &str, rate: Rate, span: Span) {
        if self.sets.names.insert(rate.name.clone()) {
            let at = self.draft.document.rates.len();
            self.sets.rates[set].push(at);
            self.draft.sets.rates.insert(at);
            self.add_rate(rate, span);
        }
    }

    /// Checks that a set comes only of its members, which is what lets reports fold it away.
    pub(super) fn finish_sets(&mut self) -> Result<(), Error> {
        self.define_members()?;
        if self.sets.rates.is_empty() {
            return Ok(());
        }
        self.draft.sets.assets = self.sets.rates.keys().cloned().collect();
        let document = &self.draft.document;
        let refuse = |problem, place| match self.draft.declared(place) {
            Some(span) => Err(self.draft.error(problem, span)),
            None => Err(Error::new(problem)),
        };
        let mut money = document.currency.iter().chain(&self.draft.currencies);
        if let Some(set) = money.find(|name| self.is_set(name)) {
            return refuse(
                AssemblyProblem::SetIsMoney(set.clone()),
                Place::Asset(self.assets[set]),
            );
        }
        if document.turns.is_some() {
            return refuse(AssemblyProblem::SetsTakeTurns, Place::Turns);
        }
        if let Some((set, rate)) = self.ring() {
            return refuse(AssemblyProblem::Ring(set.to_owned()), Place::Rate(rate));
        }
        for (at, account) in document.accounts.iter().enumerate() {
            if let Some(held) = account.holds.iter().find(|it| self.is_set(&it.asset)) {
                let (account, set) = (account.name.clone(), held.asset.clone());
                return refuse(AssemblyProblem::SetIsHeld { account, set }, Place::Account(at));
            }
        }
        Errors::each(document.rates.iter().enumerate(), |(at, rate)| {
            let own = usize::from(self.draft.sets.rates.contains(&at));
            let (mut given, mut used) = (wares::given(rate).skip(own), wares::used(rate));
            let is_foreign =
                |ware: &Ware| rate.by.is_some() || ware.of.is_some_and(|of| of != document.player);
            let read = algebra::places_read(rate).map(|place| &place.asset);
            let is_clocked = matches!(rate.timing.as_deref(), Some(Timing::Every(_)));
            let mut tested = rate.guards.iter().map(|guard| &guard.asset).chain(read);
            let problem = if let Some(ware) = given.find(|ware| self.is_set(ware.asset)) {
                AssemblyProblem::SetIsGiven { rate: rate.name.clone(), set: ware.asset.to_owned() }
            } else if let Some(ware) = used.find(|it| is_foreign(it) && self.is_set(it.asset)) {
                AssemblyProblem::SetOfAnother(ware.asset.to_owned())
            } else if let Some(ware) =
                wares::used(rate).find(|it| is_clocked && self.is_set(it.asset))
            {
                AssemblyProblem::SetOfTheClock(ware.asset.to_owned())
            } else if let Some(set) = tested.find(|asset| self.is_set(asset)) {
                AssemblyProblem::SetIsTested(set.clone())
            } else {
                return Ok(());
            };
            refuse(problem, Place::Rate(at))
        })
    }

    /// A set that is among its own members at some depth, and a member rate that closes the ring.
    fn ring(&self) -> Option<(&str, usize)> {
        let mut is_on_path = FxHashMap::default();
        for (root, rates) in &self.sets.rates {
            let mut path = vec![(root, rates.iter())];
            is_on_path.insert(root, true);
            while let Some((set, rates)) = path.last_mut() {
                let Some(&at) = rates.next() else {
                    is_on_path.insert(*set, false);
                    path.pop();
                    continue;
                };
                let taken = self.draft.document.rates[at].consume.first();
                let inner = taken.and_then(|good| self.sets.rates.get_key_value(&good.asset));
                let Some((inner, rates)) = inner else { continue };
                match is_on_path.get(inner) {
                    Some(true) => return Some((inner, at)),
                    Some(false) => {}
                    None => {
                        is_on_path.insert(inner, true);
                        path.push((inner, rates.iter()));
                    }
                }
            }
        }
        None
    }
}

/// A number without the zeros that end its decimal places.
fn trimmed(count: &str) -> &str {
    if count.contains('.') { count.trim_end_matches('0').trim_end_matches('.') } else { count }
}

/// A name in brackets, cut to a length. A hash of the whole keeps it apart from others.
pub(super) fn shortened(name: String, most: usize) -> String {
    if name.len() <= most {
        return name;
    }
    let hash: String = Sha256::digest(&name)[..6].iter().map(|it| format!("{it:02x}")).collect();
    let end = format!("… {hash})");
    let cut = name.floor_char_boundary(most - end.len());
    format!("{}{end}", &name[..cut])
}
