//! Outputs that are left to chance: a chance, a range of counts, or a draw from a loot table.

use dashu_ratio::RBig;
use multiagent_evidence::document::Good;
use multiagent_kernel::limits::DRAWS;
use multiagent_model::{Error, Errors, Span};
use rustc_hash::FxHashMap;

use super::{amounts::Share, problem::TableProblem, recipes::LootRow, term::Term};
use crate::{
    assembly::{
        Assembly,
        draws::{self, Draw},
    },
    limits::DRAWN_GOODS,
};

/// One draw of each loot table.
#[derive(Default)]
pub(super) struct Loot<'t>(FxHashMap<&'t str, Draw>);

impl<'t> Loot<'t> {
    pub(super) fn new(rows: &'t [LootRow], assembly: &Assembly) -> Result<Self, Error> {
        let (mut loot, mut left, mut size) = (Self::default(), FxHashMap::default(), 0);
        Errors::each(rows, |LootRow { loot: name, prizes, weight, is_chance }| {
            let refuse = |problem, span| Err(assembly.draft.error(problem, span));
            let value = weight.value(assembly)?;
            if *is_chance {
                let left = left.entry(&*name.text).or_insert(RBig::ONE);
                *left -= &value;
                if *left < RBig::ZERO {
                    return refuse(TableProblem::ChancesAboveOne, weight.number.span);
                }
            }
            let is_simple =
                |it: &Term| it.chances().is_empty() && (prizes.len() == 1 || it.range().is_none());
            if let Some(term) = prizes.iter().find(|term| !is_simple(term)) {
                return refuse(TableProblem::DrawInLoot, term.written);
            }
            let entries = entries(&prizes.iter().collect::<Vec<_>>(), assembly)?;
            size += entries.len();
            if size > DRAWN_GOODS {
                return refuse(TableProblem::TooManyDraws, name.span);
            }
            let each = value / RBig::from(entries.len());
            let entries = entries.into_iter().map(|(_, goods)| (each.clone(), goods));
            loot.0.entry(&name.text).or_default().extend(entries);
            Ok(())
        })?;
        for (name, left) in left {
            loot.0.entry(name).or_default().push((left, Vec::new()));
        }
        Ok(loot)
    }

    /// A chance of 100% leaves nothing to draw.
    pub(super) fn is_drawn(&self, term: &Term, assembly: &Assembly) -> Result<bool, Error> {
        let is_chance =
            !term.chances().is_empty() && chance(term.chances(), assembly)? != RBig::ONE;
        Ok(is_chance || term.range().is_some() || self.0.contains_key(&*term.item.text))
    }

    /// The draws of some outputs. Those that one cell gives a chance come together or not at all.
    pub(super) fn draws(&self, terms: &[&Term], assembly: &Assembly) -> Result<Vec<Draw>, Error> {
        let is_fixed =
            |term: &Term| term.range().is_none() && !self.0.contains_key(&*term.item.text);
        let cells =
            |term: &Term| term.chances().iter().map(|it| it.number.span).collect::<Vec<Span>>();
        let mut all = Vec::new();
        for group in
            terms.chunk_by(|one, next| is_fixed(one) && is_fixed(next) && cells(one) == cells(next))
        {
            let first = group[0];
            let chance = chance(first.chances(), assembly)?;
            let (draw, times) = match self.0.get(&*first.item.text) {
                Some(draw) => {
                    let times = first.amount.as_ref().map_or(Ok(1), |it| it.text.parse());
                    (draw.clone(), times.ok().filter(|_| first.range().is_none()))
                }
                None => (entries(group, assembly)?, Some(1)),
            };
            let Some(times) =
                times.filter(|&times: &usize| times <= DRAWS.saturating_sub(all.len()))
            else {
                return Err(assembly.draft.error(TableProblem::NotDraws, first.written));
            };
            if draw.len() * times > DRAWN_GOODS {
                return Err(assembly.draft.error(TableProblem::TooManyDraws, first.written));
            }
            all.extend(std::iter::repeat_n(draws::by_chance(&chance, draw), times));
        }
        Ok(all)
    }
}

/// Each count of one term with a range, or else all the terms at once.
fn entries(terms: &[&Term], assembly: &Assembly) -> Result<Draw, Error> {
    if let [term] = terms
        && let Some((least, most)) = term.range()
    {
        return assembly.range(&term.item.text, least, most, term.written);
    }
    let good = |term: &&Term| {
        let (text, span) = term.amount();
        let amount = assembly.amount(text, &term.item.text, span)?;
        Ok(Good { of: None, asset: term.item.text.to_string(), amount })
    };
    Ok(vec![(RBig::ONE, terms.iter().map(good).collect::<Result<_, Error>>()?)])
}

/// How often all of some chances come off.
fn chance(chances: &[Share], assembly: &Assembly) -> Result<RBig, Error> {
    chances.iter().try_fold(RBig::ONE, |all, chance| match chance.value(assembly)? {
        value if value > RBig::ONE => {
            let problem = TableProblem::NotAChance(chance.number.text.to_string());
            Err(assembly.draft.error(problem, chance.number.span))
        }
        value => Ok(all * value),
    })
}
