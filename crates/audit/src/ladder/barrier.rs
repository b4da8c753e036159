//! Barriers, for a small model whose formulas multiply one balance by another.
//!
//! The weights come of a linear program: no term of any rate's loss may be negative.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Barrier, Losses, Proof, Verdict};
use multiagent_kernel::{Formula, Integer, RateId, Ratio, Reading, SlotId, Stop};
use multiagent_solve::lp::{self, Program, Solution};

use super::Ladder;
use crate::{
    effort::Task,
    scope::{Scope, passed},
};

/// A barrier is sought among no more bindings and products than these, and with no more factors.
const BINDINGS: usize = 40;
const PRODUCTS: usize = 80;
const FACTORS: usize = 24;
/// The weight of the target counts for so many digits more than a low bound does.
const PRIORITY: usize = 60;

impl Ladder<'_, '_, '_> {
    /// Looks for a barrier, unless the bound is 0 already.
    pub(super) fn barrier(&mut self) -> Result<(), Stop> {
        let Some((products, factors)) =
            template(&self.scope).filter(|_| !self.findings.bound().is_some_and(Integer::is_zero))
        else {
            return Ok(());
        };
        for factor in [None].into_iter().chain(factors.into_iter().map(Some)) {
            if let Some(barrier) = solve(&self.scope, &products, factor)? {
                passed(self.findings.add_proof(Proof::Barrier(barrier), self.scope.budget))?;
            }
            if self.findings.verdict() == Verdict::Bounded {
                break;
            }
        }
        Ok(())
    }
}

/// The products that may have a weight, and the factors to try.
type Template = (Vec<Vec<SlotId>>, Vec<(RateId, Ratio)>);

/// Each balance that changes, and each that a formula reads times any that its rate changes. A rate
/// with a formula may multiply by 1 and any share that it names.
fn template(scope: &Scope) -> Option<Template> {
    let rules = scope.model.rules();
    let bindings: Vec<_> =
        rules.rate_ids().flat_map(|rate| rules.bindings(rate)).take(BINDINGS + 1).collect();
    let (mut products, mut factors) = (BTreeSet::new(), BTreeSet::new());
    for bound in &bindings {
        let formulas = rules.formulas(bound);
        let named = || {
            bound.effects.iter().map(|effect| effect.slot).filter(|slot| rules.is_declared(*slot))
        };
        products.extend(named().filter(|slot| *slot != scope.target).map(|slot| vec![slot]));
        for node in formulas.all().flat_map(Formula::nodes) {
            match node {
                Formula::Variable(Reading::Balance(read)) => {
                    products.extend(named().map(|it| vec![it.min(*read), it.max(*read)]))
                }
                Formula::Number(share) if *share > Ratio::ZERO && !share.is_int() => {
                    factors
                        .insert((bound.rate, share + Ratio::from(u8::from(*share < Ratio::ONE))));
                }
                _ => {}
            }
        }
    }
    let is_small = bindings.len() <= BINDINGS
        && products.len() <= PRODUCTS
        && products.iter().any(|it| it.len() > 1);
    is_small.then(|| (Vec::from_iter(products), factors.into_iter().take(FACTORS).collect()))
}

fn solve(
    scope: &Scope,
    products: &[Vec<SlotId>],
    factor: Option<(RateId, Ratio)>,
) -> Result<Option<Barrier>, Stop> {
    let slices: Vec<_> = products.iter().map(Vec::as_slice).collect();
    let Some(losses) = Barrier::losses(scope.model, scope.target, &slices, factor.as_ref()) else {
        return Ok(None);
    };
    // A bound says more than a verdict of fair, so income is first held to the same as any rate.
    for exempts_income in [false, true] {
        let (mut program, mut columns) = (Program::default(), vec![Vec::new(); 1 + products.len()]);
        for Losses { is_income, each, .. } in &losses {
            let terms: BTreeSet<_> = each.iter().flat_map(|loss| loss.0.keys()).collect();
            for atoms in terms
                .into_iter()
                .filter(|atoms| !(exempts_income && *is_income && atoms.is_empty()))
            {
                let parts: Vec<_> = each
                    .iter()
                    .map(|loss| loss.0.get(atoms).cloned().unwrap_or_default())
                    .collect();
                let (row, unit) = (program.row(Integer::ZERO), lp::common_denominator(&parts));
                columns
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(uses, part)| uses.push((row, -(part * &unit).floor())));
            }
        }
        columns[0].push((program.row(Integer::ONE), Integer::ONE));
        let spare = products
            .iter()
            .map(|slots| -slots.iter().map(|it| scope.opening(*it)).product::<Integer>());
        for (gain, uses) in [Integer::from(10).pow(PRIORITY)].into_iter().chain(spare).zip(columns)
        {
            program.column(gain, uses);
        }
        if let Solution::Optimal(best) =
            program.maximize(&mut Task::Extra.effort(), scope.budget)?
        {
            let mut weights: BTreeMap<_, _> =
                lp::whole(&best.amounts).filter(|(_, it)| !it.is_zero()).collect();
            let Some(unit) = weights.remove(&0) else { continue };
            let weights = weights
                .into_iter()
                .map(|(at, weight)| (products[at - 1].clone(), weight))
                .collect();
            return Ok(Some(Barrier { unit, weights, factor }));
        }
    }
    Ok(None)
}
