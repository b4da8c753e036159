//! Episodes that are stepped from outside, and evidence of steps from elsewhere.

use multiagent::{
    Amount, Ending, Exchange, File, Limits, Model, Proposal, ReadOptions, Step, attest,
    environment::{Environment, Options},
    verify,
};
use multiagent_formats::write;
use multiagent_testkit::{Shape, random_document, with_chance};

use crate::{json, shop, simulating::read};

fn steps(names: &str) -> Vec<Step> {
    names.split_whitespace().map(|name| Exchange::new(name).into()).collect()
}

fn claim(model: &Model, proposal: &Proposal) -> Result<serde_json::Value, String> {
    let evidence = attest(model, proposal, &Limits::new()).map_err(|it| it.to_string())?;
    Ok(json(&verify(evidence.unwrap(), &Limits::new()).unwrap())["claim"].take())
}

#[test]
fn an_episode_is_the_one_that_the_kernel_plays() {
    let mut accepted = 0;
    for seed in 0..300 {
        let shape = [Shape::small(), Shape::shop(), Shape::wild()];
        let mut document = with_chance(random_document(seed, &shape[seed as usize % 3]), seed);
        // With many actions, they are no longer kept as bits.
        for copy in 0..[0, 70][seed as usize % 2] {
            let rate = document.rates[copy % document.rates.len()].clone();
            document.rates.push(rate);
            document.rates.last_mut().unwrap().name = format!("copy{copy}");
        }
        let text = write::econ(&multiagent_model::build(document).unwrap()).unwrap();
        let model = Model::read([File::new("random.econ", text)], &ReadOptions::new()).unwrap();
        let Ok(environment) = Environment::new(&model, &Options::new()) else { continue };
        let (actions, mut rng): (Vec<_>, _) =
            (environment.actions(0).collect(), fastrand::Rng::with_seed(seed));
        let (mut episode, mut economy) =
            (environment.start(seed.into()), model.open_with_seed(seed.into()));
        for _ in 0..40 {
            let held = economy.balances().into_iter().map(|it| it.amount().clone());
            let held: Vec<_> = held.chain(economy.turns_left()).collect();
            assert_eq!(episode.observe(0).map(Amount::from).collect::<Vec<_>>(), held, "{seed}");
            if episode.ending() == Some(Ending::Cut) {
                break;
            }
            let offered: Vec<_> = episode.offered().map(|it| actions[it].clone()).collect();
            assert_eq!(offered, economy.applicable_exchanges().collect::<Vec<_>>(), "{seed}");
            if episode.ending().is_some() {
                break;
            }
            let action = rng.usize(..actions.len());
            let refusal = economy.apply(&actions[action]).err();
            assert_eq!(episode.refusal(action).is_some(), refusal.is_some(), "{seed}");
            assert_eq!(episode.step(action), refusal.is_none(), "{seed}");
            economy.pending_outcome().map(|outcome| economy.apply(&outcome).unwrap());
            accepted += u32::from(refusal.is_none());
        }
        assert_eq!(claim(&model, &episode.trace()).unwrap()["kind"], "trace");
    }
    assert!(accepted > 1_000, "{accepted}");
}

#[test]
fn only_a_loop_that_gains_and_restores_is_confirmed() {
    let pass = steps(&("buy sell ".repeat(5) + "redeem"));
    let confirm = |reward, pass: &[Step]| {
        claim(&shop(reward).build().unwrap().reviewed(), &Proposal::cycle(&[], pass, None))
    };
    assert_eq!(confirm(11, &pass).unwrap()["verdict"], "unbounded");
    assert!(confirm(10, &pass).unwrap_err().contains("gains nothing"));
    assert!(confirm(11, &pass[2..]).unwrap_err().contains("step 9 of the pass is refused"));
    let spending = Proposal::cycle(&steps("buy"), &steps("sell"), None);
    assert!(
        claim(&shop(11).build().unwrap(), &spending).unwrap_err().contains("uses something up")
    );
}

#[test]
fn only_a_plan_that_reaches_the_goal_is_confirmed() {
    let model =
        read("asset gem, spent\nrate dig: nothing -> gem + 3 spent\ngoal gem >= 2\nminimize spent");
    assert_eq!(claim(&model, &Proposal::plan(steps("dig dig"))).unwrap()["costs"][0][0], "6");
    assert!(claim(&model, &Proposal::plan(steps("dig"))).is_err());
}

#[test]
fn a_trace_holds_only_with_the_outcomes_of_its_seed() {
    let model = read("currency gold\nrate toss: nothing -> one of { 1: gold, 1: nothing }");
    let mut episode = Environment::new(&model, &Options::new()).unwrap().start(1);
    assert!((0..64).all(|_| episode.step(0)));
    let played: Vec<_> = episode.exchanges().map(Step::from).collect();
    assert_eq!(claim(&model, &Proposal::trace(1, &played[..])).unwrap()["firings"], "64");
    assert!(claim(&model, &Proposal::trace(2, &played[..])).is_err());
    assert!(claim(&model, &Proposal::trace(1, &played[..127])).is_err());
}

#[test]
fn a_stored_trace_is_valid_and_no_altered_one_is() {
    let stored = include_str!("../samples/traced.json");
    assert!(verify(stored, &Limits::new()).unwrap().is_valid());
    for field in ["seed", "firings", "closing/0/1", "steps/0/units"] {
        let mut altered: serde_json::Value = serde_json::from_str(stored).unwrap();
        *altered.pointer_mut(&format!("/claim/trace/{field}")).unwrap() = "1000".into();
        assert!(!verify(altered.to_string(), &Limits::new()).unwrap().is_valid(), "{field}");
    }
}
