//! A propagator for "one of these at most", whose every reason is a single literal.
//!
//! Pumpkin's linear propagator would do, but it explains each step by all the other terms.

use pumpkin_core::{
    predicate,
    predicates::PropositionalConjunction,
    proof::InferenceCode,
    propagation::{
        DomainEvents, EventsToRegister, LocalId, Priority, PropagationContext, Propagator,
        PropagatorConstructor, PropagatorConstructorContext, PropagatorSpec, ReadDomains,
        RuntimeCheckers,
    },
    state::PropagationStatusCP,
    variables::DomainId,
};

/// Distinct variables that are each 0 or 1. There are several.
#[derive(Clone, Debug)]
pub(super) struct AtMostOne {
    pub(super) flags: Vec<DomainId>,
    pub(super) code: InferenceCode,
}

impl PropagatorConstructor for AtMostOne {
    type PropagatorImpl = Self;

    fn create(self, _: PropagatorConstructorContext) -> PropagatorSpec<Self> {
        let mut events = EventsToRegister::builder();
        for (flag, at) in self.flags.iter().zip(0..) {
            events = events.add(flag, DomainEvents::LOWER_BOUND, LocalId::from(at));
        }
        let checkers = RuntimeCheckers::empty();
        PropagatorSpec { registration: events.build(), checkers, propagator: self }
    }
}

impl Propagator for AtMostOne {
    fn name(&self) -> &str {
        "AtMostOne"
    }

    fn priority(&self) -> Priority {
        Priority::High
    }

    fn propagate_from_scratch(&self, mut context: PropagationContext) -> PropagationStatusCP {
        let Some(&one) = self.flags.iter().find(|flag| context.lower_bound(*flag) > 0) else {
            return Ok(());
        };
        for &other in &self.flags {
            if other != one && context.upper_bound(&other) > 0 {
                let reason = PropositionalConjunction::from(predicate![one >= 1]);
                context.post(predicate![other <= 0], (reason, &self.code))?;
            }
        }
        Ok(())
    }
}
