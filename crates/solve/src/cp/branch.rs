//! What Pumpkin decides when its conflicts suggest nothing, as at the start.

use pumpkin_core::{
    branching::{Brancher, BrancherEvent, SelectionContext},
    predicate,
    predicates::Predicate,
    variables::DomainId,
};

/// Takes the earliest option of any stage, and then makes the other variables as small as it can.
#[derive(Debug)]
pub(super) struct Thrifty {
    /// The choices of each flow, in order.
    flows: Vec<Vec<DomainId>>,
    rest: Vec<DomainId>,
    /// How many of the rest are known to be fixed.
    fixed: usize,
}

impl Thrifty {
    pub(super) fn new(flows: Vec<Vec<DomainId>>, rest: Vec<DomainId>) -> Self {
        Self { flows, rest, fixed: 0 }
    }
}

impl Brancher for Thrifty {
    fn next_decision(&mut self, context: &mut SelectionContext) -> Option<Predicate> {
        let is_open = |variable: &&DomainId| !context.is_integer_fixed(**variable);
        if self.fixed == 0 {
            let choices = self.flows.iter().filter_map(|choices| choices.iter().find(is_open));
            if let Some(&choice) = choices.min_by_key(|&&choice| context.lower_bound(choice)) {
                return Some(predicate![choice <= context.lower_bound(choice)]);
            }
        }
        self.fixed += self.rest[self.fixed..].iter().position(|it| is_open(&it))?;
        let variable = self.rest[self.fixed];
        let (least, most) = (context.lower_bound(variable), context.upper_bound(variable));
        Some(predicate![variable <= least + (most - least) / 2])
    }

    fn on_backtrack(&mut self) {
        self.fixed = 0;
    }

    fn subscribe_to_events(&self) -> Vec<BrancherEvent> {
        vec![BrancherEvent::Backtrack]
    }
}
