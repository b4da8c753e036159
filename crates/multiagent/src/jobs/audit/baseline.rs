//! Loops that a team knows of and accepts, so that only a new one is a finding.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_audit::{Audit, BreakEven, Request, audit_after, break_evens};
use multiagent_evidence::Rejection;
use multiagent_kernel::{Budget, RateId, Step, limits};
use multiagent_model::{Problem, Sources, Span};
use serde::{Deserialize, Serialize};

use super::{Loop, weigh};
use crate::{Amount, Conclusion, Error, File, Model, reprice::Repricing};

const SCHEMA_VERSION: u32 = 1;

/// Loops that are accepted. It is made to be committed beside the model.
///
/// A loop stays accepted when its prices change, or when the audit lists another that is no more
/// profitable a way to the same payer. A more profitable way is new.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a baseline, or the JSON report of an audit")]
pub struct Baseline {
    schema_version: u32,
    loops: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    target: String,
    payer: String,
    id: String,
    rates: BTreeSet<String>,
}

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("this is not a baseline: {0}")]
    Shape(String),
    #[error("baseline schemaVersion {0} is not one that this engine reads")]
    Version(u32),
    #[error("the baseline is larger than {} MiB", limits::FILE_BYTES >> 20)]
    TooLarge,
}

impl Problem for Unreadable {
    fn code(&self) -> &'static str {
        match self {
            Self::Shape(_) => "bad-baseline",
            Self::Version(_) => "unknown-version",
            Self::TooLarge => "too-large",
        }
    }

    fn help(&self) -> Option<String> {
        Some("`audit --write-baseline FILE` writes one".to_owned())
    }
}

impl Baseline {
    /// Accepts these loops.
    pub fn of<'a>(loops: impl IntoIterator<Item = &'a Loop>) -> Self {
        let entry = |found: &Loop| Entry {
            target: found.target().to_owned(),
            payer: found.payer().to_owned(),
            id: found.id().to_owned(),
            rates: found.rates().map(str::to_owned).collect(),
        };
        let loops: BTreeSet<_> = loops.into_iter().map(entry).collect();
        Self { schema_version: SCHEMA_VERSION, loops: loops.into_iter().collect() }
    }

    /// Reads what [`Self::to_json`] wrote, or the JSON report of an audit.
    pub fn read(file: &File) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a baseline")]
        struct Head {
            schema_version: u32,
        }
        let refuse = |problem| Error(multiagent_model::Error::in_file(problem, file.name()));
        if file.bytes().len() > limits::FILE_BYTES {
            return Err(refuse(Unreadable::TooLarge));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(file.bytes());
        let misshapen = |cause| misshapen(file.name(), &text, &cause);
        match serde_json::from_str::<Head>(&text).map_err(misshapen)?.schema_version {
            SCHEMA_VERSION => serde_json::from_str(&text).map_err(misshapen),
            other => Err(refuse(Unreadable::Version(other))),
        }
    }

    /// The file, in an order that keeps its changes small.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// Sorts the loops of an audit into accepted and new, and adds the new ones that were hidden
    /// behind an accepted payer.
    pub(super) fn judge(
        &self,
        model: &Model,
        request: &Request,
        audit: &mut Audit,
        budget: &Budget,
    ) -> Result<Judgement, Error> {
        let (names, label) = (model.checked().names(), model.label(request.target));
        let entries: Vec<_> = self.loops.iter().filter(|entry| entry.target == label).collect();
        let mut known = BTreeMap::<_, BTreeSet<_>>::new();
        for entry in &entries {
            if let Ok(payer) = names.rate(&entry.payer) {
                let rates = entry.rates.iter().filter_map(|name| names.rate(name).ok());
                known.entry(payer).or_default().extend(rates.chain([payer]));
            }
        }
        let mut beyond = Beyond { conclusion: Conclusion::Undecided, payers: None };
        if !audit.notes.is_empty() && !known.is_empty() {
            beyond = look_beyond(model, request, &known, audit, budget)?;
        }

        let used: Vec<_> = audit.findings.loops().iter().map(|it| it.rates()).collect();
        let accepted = used.iter().zip(&audit.notes).map(|(rates, notes)| {
            let no_better = beyond.payers.as_ref().is_some_and(|new| !new.contains(&notes.payer));
            known.contains_key(&notes.payer) && no_better
                || rates.iter().filter_map(|rate| known.get(rate)).any(|it| rates.is_subset(it))
        });
        let accepted: Vec<_> = accepted.collect();
        let conclusion = match beyond.conclusion {
            _ if accepted.is_empty() => None,
            _ if accepted.contains(&false) => Some(Conclusion::Finding),
            Conclusion::Clear if !audit.findings.is_complete() => Some(Conclusion::Undecided),
            other => Some(other),
        };
        let used: BTreeSet<_> = used.into_iter().flatten().collect();
        let gone = |entry: &&&Entry| !names.rate(&entry.payer).is_ok_and(|it| used.contains(&it));
        let stale = entries.iter().filter(gone).filter(|_| audit.findings.is_complete());
        Ok(Judgement { accepted, conclusion, stale: stale.map(|it| it.id.clone()).collect() })
    }
}

/// What a baseline makes of an audit.
#[derive(Default)]
pub(super) struct Judgement {
    /// For each loop, whether it is accepted.
    pub(super) accepted: Vec<bool>,
    /// What the audit comes to, unless the baseline has no bearing on that.
    pub(super) conclusion: Option<Conclusion>,
    /// The ids of accepted loops that are gone.
    pub(super) stale: Vec<String>,
}

/// An audit of the model with the profit taken out of each known loop.
struct Beyond {
    conclusion: Conclusion,
    /// The payers that may still pay, where that is known for them all.
    payers: Option<BTreeSet<RateId>>,
}

fn look_beyond(
    model: &Model,
    request: &Request,
    known: &BTreeMap<RateId, BTreeSet<RateId>>,
    audit: &mut Audit,
    budget: &Budget,
) -> Result<Beyond, Error> {
    let prices = match break_evens(model.checked(), request.target, known, budget) {
        Ok(prices) => prices,
        Err(Rejection::Flawed(flaw)) => return Err(Error::of_flaw(model, &flaw)),
        Err(Rejection::Stopped(stop)) => {
            audit.stop = Some(stop);
            return Ok(Beyond { conclusion: Conclusion::Undecided, payers: None });
        }
    };
    let mut repricing = Repricing::new(model);
    for (&rate, price) in &prices {
        match price {
            BreakEven::Price(price) => repricing.set(rate, request.target, price.clone()),
            BreakEven::Ban { .. } => repricing.ban(rate),
        }
    }
    let asking = |other: &Model, max_gain| {
        let target = other.target(Some(&model.slot(request.target)))?;
        Ok::<_, Error>(Request { target, max_gain, ..request.clone() })
    };
    // What a known loop brings in may be just what a new one needs, so set-ups still get it.
    let (funded, lowered) = repricing.with_originals()?;
    let rest = audit_after(audit, funded.checked(), &asking(&funded, None)?, budget);
    let rest = rest.map_err(|flaw| Error::of_flaw(&funded, &flaw))?;
    let own = model.checked().document().rates.len();
    let restore = |rate: &mut RateId| {
        *rate = rate.index().checked_sub(own).map_or(*rate, |at| lowered[at]);
    };

    let mut listed: BTreeSet<_> = audit.notes.iter().map(|notes| notes.id.clone()).collect();
    let hiding = prices.iter().filter(|(_, it)| **it == BreakEven::Ban { hides: true });
    let mut payers: BTreeSet<_> = hiding.map(|(&rate, _)| rate).collect();
    let is_hidden = !payers.is_empty();
    for (found, mut notes) in rest.findings.loops().iter().zip(rest.notes) {
        let mut lasso = found.lasso();
        restore(&mut notes.payer);
        each_rate(&mut lasso.setup, &restore);
        each_rate(&mut lasso.steps, &restore);
        let choices = lasso.strategy.iter_mut().flat_map(|strategy| &mut strategy.choices);
        choices.for_each(|(_, exchange)| restore(&mut exchange.rate));
        payers.insert(notes.payer);
        if listed.insert(notes.id.clone()) && audit.findings.add_loop(lasso, budget).is_ok() {
            // Its fixes were worked out at prices that the model does not have.
            notes.fixes.clear();
            audit.notes.push(notes);
        }
    }
    audit.stop = audit.stop.or(rest.stop);
    let mut conclusion = weigh(&rest.findings, None);
    if let Some(most) = request.max_gain.as_ref().filter(|_| conclusion == Conclusion::Clear) {
        let neutral = repricing.in_memory()?;
        let request = asking(&neutral, Some(most.clone()))?;
        let once = multiagent_audit::audit(neutral.checked(), &request, budget);
        let once = once.map_err(|flaw| Error::of_flaw(&neutral, &flaw))?;
        audit.stop = audit.stop.or(once.stop);
        conclusion = weigh(&once.findings, Some(&Amount(most.clone())));
    }
    if is_hidden && conclusion == Conclusion::Clear {
        conclusion = Conclusion::Undecided;
    }
    Ok(Beyond { conclusion, payers: rest.findings.is_complete().then_some(payers) })
}

fn each_rate(steps: &mut [Step], change: &impl Fn(&mut RateId)) {
    for step in steps {
        match step {
            Step::Exchange(exchange) => change(&mut exchange.rate),
            Step::Repeat { steps, .. } => each_rate(steps, change),
        }
    }
}

fn misshapen(name: &str, text: &str, cause: &serde_json::Error) -> Error {
    let lines = text.split_inclusive('\n').take(cause.line().saturating_sub(1));
    let mut at =
        (lines.map(str::len).sum::<usize>() + cause.column().saturating_sub(1)).min(text.len());
    while !text.is_char_boundary(at) {
        at -= 1;
    }
    let mut sources = Sources::default();
    let span = Span::new(sources.add(name.to_owned(), text.to_owned()), at..at);
    let message = cause.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
    Error(multiagent_model::Error::at(Unreadable::Shape(message.to_owned()), &sources, span))
}
