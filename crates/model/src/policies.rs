//! Named lists of rates to try in order. They are no rule: they only say how to simulate.

use multiagent_kernel::{Condition, RateId, limits};

use crate::{
    Cause, Fault, Kind, Place,
    check::{Checker, each},
};

/// An entry of a policy: the first of some rates that applies, where some conditions hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// In the order of the rate book.
    pub rates: Vec<RateId>,
    /// What must all hold.
    pub when: Vec<Condition>,
}

/// The entries of each policy.
pub(crate) fn lower(checker: &Checker) -> Result<Vec<Vec<Choice>>, Fault> {
    let (rates, policies) = (&checker.document.rates, &checker.document.policies);
    let mut by_name: Vec<_> = (0..if policies.is_empty() { 0 } else { rates.len() }).collect();
    by_name.sort_unstable_by_key(|&at| &rates[at].name);
    let starting = |start: String| {
        let rest = &by_name[by_name.partition_point(|&at| rates[at].name < start)..];
        rest.iter().take_while(move |&&at| rates[at].name.starts_with(&start))
    };
    let mut listed = 0;
    each(policies, Place::Policy, |policy| {
        let choices = policy.choices.iter().map(|choice| {
            // `buy` stands for `buy(ore)`, and that for `buy(ore, 3)`.
            let name = &choice.rate;
            let start = name.strip_suffix(')').map_or(format!("{name}("), |it| format!("{it}, "));
            let instances = starting(start).map(|&at| RateId::new(at));
            let mut rates: Vec<_> = instances.chain(checker.names.rate(name)).collect();
            rates.sort_unstable();
            listed += rates.len();
            if rates.is_empty() {
                return Err(Cause::Unknown { kind: Kind::Rate, name: name.clone() });
            } else if listed > limits::MENTIONS {
                return Err(Cause::TooLarge {
                    what: "rates in its policies",
                    limit: limits::MENTIONS,
                });
            }
            Ok(Choice { rates, when: checker.conditions(&choice.guards)? })
        });
        choices.collect()
    })
}
