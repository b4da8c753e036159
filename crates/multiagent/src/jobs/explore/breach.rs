//! The states that break a condition, in the form that the engine looks for.
//!
//! The engine tests intervals of single slots, so each sum becomes one more slot of the net. It is
//! a function of the others and never holds a move back, so it changes no count and no path.

use std::{borrow::Cow, collections::BTreeMap};

use multiagent_evidence::Digits;
use multiagent_kernel::{Integer, Net, Quantity, SlotId, Term};
use multiagent_model::{Formula, Relation};
use multiagent_solve::Interval;

use crate::error::Misuse;

/// The most intervals in all the cases. Each state may be tested against every one.
const INTERVALS: usize = 100_000;

/// A state breaks the condition if it lies in every interval of any one case.
type Cases = Vec<Vec<Interval>>;
type Sum = [(SlotId, Digits<Quantity>)];

/// The net with a slot for each sum, and the cases in which the condition is false.
pub(super) fn breaches<'a>(
    net: &'a Net,
    always: &Formula,
) -> Result<(Cow<'a, Net>, Cases), Misuse> {
    let mut watched = Watched { net: Cow::Borrowed(net), sums: BTreeMap::new() };
    let cases = watched.cases(always)?;
    Ok((watched.net, cases))
}

struct Watched<'a, 'f> {
    net: Cow<'a, Net>,
    sums: BTreeMap<&'f Sum, SlotId>,
}

impl<'f> Watched<'_, 'f> {
    fn cases(&mut self, formula: &'f Formula) -> Result<Cases, Misuse> {
        let size = |cases: &Cases| cases.iter().map(Vec::len).sum::<usize>();
        let fits = |size| if size > INTERVALS { Err(Misuse::Tangled(INTERVALS)) } else { Ok(()) };
        match formula {
            Formula::All(parts) => {
                let (mut cases, mut total) = (Vec::new(), 0);
                for part in parts {
                    let more = self.cases(part)?;
                    total += size(&more);
                    fits(total)?;
                    cases.extend(more);
                }
                Ok(cases)
            }
            Formula::Any(parts) => parts.iter().try_fold(vec![Vec::new()], |cases, part| {
                let more = self.cases(part)?;
                let old = size(&cases).saturating_mul(more.len());
                fits(old.saturating_add(size(&more).saturating_mul(cases.len())))?;
                let both =
                    cases.iter().flat_map(|a| more.iter().map(move |b| [&a[..], b].concat()));
                Ok(both.collect())
            }),
            Formula::Compare { sum, op, value } => {
                let (slot, value) = (self.slot(sum), Integer::from(value.0.clone()));
                let from = |least| Interval { slot, least, most: None };
                let up_to = |most| Interval { slot, least: Integer::ZERO, most: Some(most) };
                let outside = match op {
                    Relation::Gte => vec![up_to(value - 1)],
                    Relation::Gt => vec![up_to(value)],
                    Relation::Lte => vec![from(value + 1)],
                    Relation::Lt => vec![from(value)],
                    Relation::Eq => vec![up_to(&value - 1), from(value + 1)],
                    Relation::Ne => vec![Interval { least: value.clone(), ..up_to(value) }],
                };
                let is_possible = |it: &Interval| it.most.as_ref().is_none_or(|n| it.least <= *n);
                Ok(outside.into_iter().filter(is_possible).map(|it| vec![it]).collect())
            }
        }
    }

    /// The slot that always holds a sum.
    fn slot(&mut self, sum: &'f Sum) -> SlotId {
        match sum {
            [(slot, weight)] if weight.0.is_one() => *slot,
            _ => *self.sums.entry(sum).or_insert_with(|| add_slot(self.net.to_mut(), sum)),
        }
    }
}

fn add_slot(net: &mut Net, sum: &Sum) -> SlotId {
    let mut weights = BTreeMap::<_, Quantity>::new();
    for (slot, Digits(weight)) in sum {
        *weights.entry(*slot).or_default() += weight;
    }
    let slot = SlotId::new(net.opening.len());
    let opening = weights.iter().map(|(slot, weight)| &net.opening[slot.index()] * weight).sum();
    net.opening.push(opening);
    net.caps.push(None);
    for it in &mut net.moves {
        let parts = it.terms.iter().filter_map(|term| Some(&term.delta * weights.get(&term.slot)?));
        let delta: Integer = parts.sum();
        if !delta.is_zero() {
            it.terms.push(Term { slot, least: (-&delta).max(Integer::ZERO), most: None, delta });
        }
    }
    slot
}
