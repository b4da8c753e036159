//! Each amount and rule that differs between two versions, by what it means and not by how it is written.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{
    Document,
    document::{DrawOutcome, Good, Guard, Holding, Rate, Timing},
};
use multiagent_formats::write::{guard, rate_statement};
use multiagent_kernel::{Quantity, RateId, Ratio};
use multiagent_model::{Notation, Place, Side, Span, format_amount, format_duration};
use serde::Serialize;

use super::versions::{Subject, Versions};
use crate::{Model, jobs::balance::tidy};

/// The words that are kept on each side of those that differ in a rule.
const CONTEXT: usize = 3;
static NOTHING: Quantity = Quantity::ZERO;

/// What kind of thing differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Part {
    /// A whole rate, which only one version has.
    Rate,
    Takes,
    Gives,
    Keeps,
    /// The odds of the outcome that is named.
    Chance,
    /// How long the work takes.
    Duration,
    /// How much later its goods come.
    Delay,
    /// How often the clock fires it.
    Every,
    /// Anything else in a rate, such as a guard or a formula.
    Rule,
    Start,
    Max,
    /// The declaration that is named, such as `allow` or `goal`.
    Declaration,
    /// The `let` or the cell that is named, which other things are worked out from.
    Number,
}

/// One thing that differs. Its values are text, with amounts in major units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Difference {
    pub(crate) part: Part,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rate: Option<String>,
    /// The asset, or whatever else the part is of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    pub(crate) before: Option<String>,
    pub(crate) after: Option<String>,
}

/// A difference, and where it is written.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) difference: Difference,
    pub(super) subject: Subject,
    /// The version that has it, which is the new one unless it is gone, and the place there.
    pub(super) span: Option<(usize, Span)>,
    /// Whether that is the place of this very amount.
    pub(super) is_own_place: bool,
}

/// Those of the rates in the order of the new version, and then the others.
pub(super) fn between(versions: &Versions) -> Vec<Found> {
    let mut finder = Finder { versions, found: Vec::new() };
    let [old, new] = &versions.documents;
    let gone = old.rates.iter().filter(|rate| versions.rates(&rate.name)[1].is_none());
    new.rates.iter().chain(gone).filter(|rate| !rate.waits()).for_each(|it| finder.rate(&it.name));
    finder.holdings();
    finder.declarations();
    finder.found
}

struct Finder<'a> {
    versions: &'a Versions<'a>,
    found: Vec<Found>,
}

impl Finder<'_> {
    fn rate(&mut self, name: &str) {
        let versions = self.versions;
        let statements = || {
            versions.models.map(|model| {
                let rate = model.checked().names().rate(name).ok()?;
                Some(rate_statement(model.checked(), model.checked().rate(rate)))
            })
        };
        let [Some(old), Some(new)] = versions.rates(name) else {
            return self.of_rate(name, Part::Rate, None, statements());
        };
        if old == new {
            return;
        }
        self.goods(name, (Part::Takes, Side::Consume), [&old.consume, &new.consume]);
        self.goods(name, (Part::Gives, Side::Produce), [&old.produce, &new.produce]);
        self.goods(name, (Part::Keeps, Side::Keep), [&old.keep, &new.keep]);
        for (at, part) in [Part::Duration, Part::Delay, Part::Every].into_iter().enumerate() {
            let lengths = [old, new].map(|rate| durations(rate)[at].map(format_duration));
            if lengths[0] != lengths[1] {
                self.of_rate(name, part, None, lengths);
            }
        }
        let [before, after] = [old, new].map(|rate| self.odds(rate));
        for prize in BTreeSet::from_iter(before.keys().chain(after.keys())) {
            let odds = [&before, &after].map(|all| all.get(prize));
            if odds[0] != odds[1] {
                let percent =
                    |share: &Ratio| format!("{}%", tidy((1e6 * share.to_f64_fast()).round() / 1e4));
                self.of_rate(
                    name,
                    Part::Chance,
                    Some(prize.1.clone()),
                    odds.map(|it| it.map(percent)),
                );
            }
        }
        if rule(old) != rule(new) {
            let [before, after] = statements().map(Option::unwrap_or_default);
            // A formula that only got finer units is spelt as it was.
            let is_widened = |side: usize| {
                let written = versions.models[side].checked();
                written
                    .names()
                    .rate(name)
                    .is_ok_and(|id| rule(written.rate(id)) != rule([old, new][side]))
            };
            if before != after || !(is_widened(0) || is_widened(1)) {
                self.of_rate(name, Part::Rule, None, excerpts(&before, &after).map(Some));
            }
        }
    }

    fn of_rate(
        &mut self,
        rate: &str,
        part: Part,
        name: Option<String>,
        values: [Option<String>; 2],
    ) {
        let (side, id) = self.side_of(rate);
        let span = self.versions.models[side].origins().declaration(Place::Rate(id.index()));
        self.add(Subject::Rate(rate.to_owned()), part, name, values, span.map(|span| (side, span)));
    }

    fn add(
        &mut self,
        subject: Subject,
        part: Part,
        name: Option<String>,
        [before, after]: [Option<String>; 2],
        span: Option<(usize, Span)>,
    ) {
        let rate = if let Subject::Rate(rate) = &subject { Some(rate.clone()) } else { None };
        let difference = Difference { part, rate, name, before, after };
        self.found.push(Found { difference, subject, span, is_own_place: false });
    }

    /// Moves the last difference to the place of its amount, if that has one in the new version.
    fn pin(&mut self, span: Option<Span>) {
        if let Some((last, span)) = self.found.last_mut().zip(span) {
            (last.span, last.is_own_place) = (Some((1, span)), true);
        }
    }

    /// The later version that has a rate, and its id there.
    fn side_of(&self, rate: &str) -> (usize, RateId) {
        let id = |side: usize| {
            Some((side, self.versions.models[side].checked().names().rate(rate).ok()?))
        };
        id(1).or_else(|| id(0)).expect("one version has it")
    }

    fn goods(&mut self, rate: &str, (part, side): (Part, Side), goods: [&[Good]; 2]) {
        let amounts = goods
            .map(|goods| goods.iter().map(|it| ((it.of.as_deref(), &*it.asset), &it.amount.0)));
        for ((of, asset), amounts) in differing(amounts) {
            let amounts = amounts.map(|it| Some(self.major(asset, it.unwrap_or(&NOTHING))));
            self.of_rate(rate, part, Some(slot(of, asset)), amounts);
            self.pin(self.versions.models[1].origins().amount_span(
                self.side_of(rate).1,
                side,
                of,
                asset,
            ));
        }
    }

    /// The chance of each prize of each draw.
    fn odds(&self, rate: &Rate) -> BTreeMap<(usize, String), Ratio> {
        let mut odds = BTreeMap::<_, Ratio>::new();
        for draw in rate.draws() {
            let total: Quantity = draw.iter().map(|it| &it.weight.0).sum();
            for DrawOutcome { draw, weight, produce, .. } in draw {
                let lot = |it: &Good| {
                    format!(
                        "{} {}",
                        self.major(&it.asset, &it.amount.0),
                        slot(it.of.as_deref(), &it.asset)
                    )
                };
                let prize = produce.iter().map(lot).reduce(|sum, lot| format!("{sum} + {lot}"));
                let share = Ratio::from_parts(weight.0.clone().into(), total.clone());
                *odds.entry((*draw, prize.unwrap_or("nothing".to_owned()))).or_default() += share;
            }
        }
        odds
    }

    /// What each account holds at the start, and the most that it may hold.
    fn holdings(&mut self) {
        fn listed(
            document: &Document,
            part: Part,
        ) -> impl Iterator<Item = ((Option<&str>, &str), &Quantity)> {
            let of_accounts = document.accounts.iter().flat_map(move |account| {
                let holdings = if part == Part::Start { &account.holds } else { &account.caps };
                holdings
                    .iter()
                    .map(|Holding { asset, amount }| ((Some(&*account.name), &**asset), &amount.0))
            });
            let capped = document.assets.iter().filter(move |_| part == Part::Max);
            of_accounts
                .chain(capped.filter_map(|it| Some(((None, &*it.name), &it.max.as_ref()?.0))))
        }
        let Versions { models: [_, new], documents } = self.versions;
        for part in [Part::Start, Part::Max] {
            for ((account, asset), amounts) in
                differing(documents.each_ref().map(|it| listed(it, part)))
            {
                let nothing = (part == Part::Start).then_some(&NOTHING);
                let values = amounts.map(|it| it.or(nothing).map(|it| self.major(asset, it)));
                let subject = match account.filter(|_| part == Part::Start) {
                    Some(account) => Subject::Start(account.to_owned(), asset.to_owned()),
                    None => Subject::Rest,
                };
                let names = new.checked().names();
                let place = match account {
                    Some(account) => {
                        names.account(account).ok().map(|id| Place::Account(id.index()))
                    }
                    None => names.asset(asset).ok().map(|id| Place::Asset(id.index())),
                };
                let amount = place
                    .filter(|_| part == Part::Start)
                    .and_then(|it| new.origins().holding_span(it, asset));
                let span = amount.or_else(|| new.origins().declaration(place?));
                let name = slot(account.filter(|it| *it != new.player()), asset);
                self.add(subject, part, Some(name), values, span.map(|span| (1, span)));
                // A statement may work the amount out from a `let`.
                self.pin(
                    amount.filter(|it| {
                        new.origins().sources().notation(it.file()) != Notation::Goods
                    }),
                );
            }
        }
    }

    fn declarations(&mut self) {
        let [old, new] = &self.versions.documents;
        let allowed = |document: &Document| {
            let each = document.allow.iter().map(|it| {
                let Good { of, asset, amount } = &it.good;
                let (amount, good) = (self.major(asset, &amount.0), slot(of.as_deref(), asset));
                format!("{amount} {good} per {}", format_duration(&it.per.0))
            });
            each.reduce(|all, one| format!("{all}, {one}"))
        };
        let guards = |list: fn(&Document) -> &[Guard], word: &str| {
            self.versions.models.map(Model::checked).map(|model| {
                let each = list(model.document()).iter().map(|it| guard(model, it));
                each.reduce(|all, one| format!("{all} {word} {one}"))
            })
        };
        let turns = |document: &Document| document.turns.as_ref().map(|it| it.0.to_string());
        let unspelt = || [None, None];
        let all = [
            (
                "currency",
                old.currency != new.currency,
                Place::Currency,
                [old, new].map(|it| it.currency.clone()),
            ),
            ("turns", old.turns != new.turns, Place::Turns, [old, new].map(|it| turns(it))),
            ("allow", old.allow != new.allow, Place::Allow(0), [old, new].map(|it| allowed(it))),
            ("goal", old.goal != new.goal, Place::Goal(0), guards(|it| &it.goal, "and")),
            ("end", old.ends != new.ends, Place::End(0), guards(|it| &it.ends, "or")),
            ("minimize", old.minimize != new.minimize, Place::Cost(0), unspelt()),
            ("target", old.target != new.target, Place::Target, unspelt()),
            ("invariant", old.invariants != new.invariants, Place::Invariant(0), unspelt()),
            (
                "player",
                (&old.player, &old.players) != (&new.player, &new.players),
                Place::Contender(0),
                unspelt(),
            ),
            ("policy", old.policies != new.policies, Place::Policy(0), unspelt()),
        ];
        for (name, _, place, values) in all.into_iter().filter(|it| it.1) {
            let span = |side: usize| {
                Some((side, self.versions.models[side].origins().declaration(place)?))
            };
            let span = span(1).or_else(|| span(0));
            self.add(Subject::Rest, Part::Declaration, Some(name.to_owned()), values, span);
        }
    }

    /// An amount as a person would write it: `5.50`, and `5` where all its decimals are zero.
    fn major(&self, asset: &str, amount: &Quantity) -> String {
        let decimals = (0..2).find_map(|side| {
            let id = self.versions.models[side].checked().names().asset(asset).ok()?;
            Some(self.versions.documents[side].assets[id.index()].decimals)
        });
        let text = format_amount(&amount.clone().into(), decimals.unwrap_or(0));
        match text.split_once('.').map(|(whole, rest)| (whole, rest.trim_end_matches('0'))) {
            Some((whole, "")) => whole.to_owned(),
            Some((whole, rest)) if decimals >= Some(2) => format!("{whole}.{rest:0<2}"),
            Some((whole, rest)) => format!("{whole}.{rest}"),
            None => text,
        }
    }
}

/// The keys under which two lists have different values.
fn differing<K: Ord, V: PartialEq>(
    lists: [impl Iterator<Item = (K, V)>; 2],
) -> impl Iterator<Item = (K, [Option<V>; 2])> {
    let mut both = BTreeMap::<K, [Option<V>; 2]>::new();
    for (side, list) in lists.into_iter().enumerate() {
        list.for_each(|(key, value)| both.entry(key).or_default()[side] = Some(value));
    }
    both.into_iter().filter(|(_, [old, new])| old != new)
}

fn slot(of: Option<&str>, asset: &str) -> String {
    of.map_or_else(|| asset.to_owned(), |of| format!("{of}.{asset}"))
}

/// How long a rate takes, how much later its goods come, and how often the clock fires it.
fn durations(rate: &Rate) -> [Option<&Quantity>; 3] {
    match rate.timing.as_deref() {
        Some(Timing::Work { takes, after }) => {
            let [takes, after] = [takes, after].map(|it| Some(&it.0).filter(|it| !it.is_zero()));
            [takes, after, None]
        }
        Some(Timing::Every(period)) => [None, None, Some(&period.0)],
        _ => [None; 3],
    }
}

/// A rate without what is compared by itself, and without what changes no play.
fn rule(rate: &Rate) -> Rate {
    let varying = rate.outcomes.iter().filter(|outcome| !outcome.formulas.is_empty());
    let (args, consume, produce, keep, clauses, supply, timing) = Default::default();
    let outcomes = varying.cloned().collect();
    Rate { args, consume, produce, keep, clauses, supply, timing, outcomes, ..rate.clone() }
}

/// Two statements without the words that they share, but for a few on each side.
fn excerpts(before: &str, after: &str) -> [String; 2] {
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split(' ')));
    let same = |pair: &(&&str, &&str)| pair.0 == pair.1;
    let head = old.iter().zip(&new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let [head, tail] =
        [head, tail].map(|it| if old == new { 0 } else { it.saturating_sub(CONTEXT) });
    [old, new].map(|words| {
        let [before, after] =
            [(head, "… "), (tail, " …")].map(|(cut, mark)| if cut > 0 { mark } else { "" });
        format!("{before}{}{after}", words[head..words.len() - tail].join(" "))
    })
}
