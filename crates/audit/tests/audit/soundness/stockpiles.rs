//! A stockpile is accepted only if it can be played at any scale.

use multiagent_evidence::{Flaw, Rejection, Stage, Stockpile};
use multiagent_kernel::Step;
use multiagent_testkit::{Firing, Reference, exchange_of, to_econ};

use crate::soundness::witnesses::{GOLD, Walk, below, budget, models};

#[test]
fn any_cut_of_a_walk_into_stages_is_accepted_only_if_it_scales() {
    let (mut accepted, mut unscalable) = (0, 0);
    for (mut rng, model) in models() {
        let machine = Reference::new(model.document());
        let walk = Walk::new(&machine, &[], &mut rng);
        let plan = |firings: &[Firing]| -> Vec<_> {
            firings.iter().map(|firing| Step::Exchange(exchange_of(&model, firing, 1u8))).collect()
        };
        for _ in 0..30 {
            let mut cuts = [0; 4].map(|_| below(&mut rng, walk.states.len()));
            cuts.sort_unstable();
            let stage = |start: usize, middle: usize, end: usize| Stage {
                setup: &walk.firings[start..middle],
                pass: &walk.firings[middle..end],
            };
            let stages = [stage(0, cuts[0], cuts[1]), stage(cuts[1], cuts[2], cuts[3])];
            let closing = |passes: usize| {
                let firings = stages.iter().flat_map(|stage| {
                    stage.setup.iter().chain(std::iter::repeat_n(stage.pass, passes).flatten())
                });
                let end =
                    { firings }.try_fold(machine.opening(), |state, it| machine.fire(&state, it));
                end.map(|state| state.balance(GOLD))
            };
            let proposal = stages
                .iter()
                .map(|stage| Stage { setup: plan(stage.setup), pass: plan(stage.pass) });
            match Stockpile::check(&model, model.currency().unwrap(), proposal.collect(), &budget())
            {
                Ok(Stockpile { gain, .. }) => {
                    let case = || format!("{stages:?}\n{}", to_econ(model.document()));
                    let expected = closing(1).map(|once| once + &gain * 24u8);
                    assert!(gain > 0.into() && expected.is_some(), "{}", case());
                    assert_eq!(closing(25), expected, "{}", case());
                    let mut repeated = stages.iter().flat_map(|stage| stage.pass);
                    let rate =
                        |firing: &Firing| model.rate(model.names().rate(firing.rate).unwrap());
                    assert!(repeated.all(|firing| !rate(firing).intended), "{}", case());
                    accepted += 1;
                }
                Err(Rejection::Flawed(Flaw::DoesNotScale(_))) => unscalable += 1,
                Err(_) => {}
            }
        }
    }
    assert!(accepted.min(unscalable) > 100, "{accepted} {unscalable}");
}
