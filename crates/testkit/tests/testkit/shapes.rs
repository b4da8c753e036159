//! The random models are valid, and varied enough for a test over them to mean something.

use multiagent_kernel::Integer;
use multiagent_model::Model;
use multiagent_testkit::{Reference, Shape, random_document, to_econ};

fn shapes() -> [(&'static str, Shape); 3] {
    [("small", Shape::small()), ("shop", Shape::shop()), ("wild", Shape::wild())]
}

fn varying_shapes() -> [(&'static str, Shape); 2] {
    [("varying", Shape::varying()), ("timed", Shape::timed())]
}

#[test]
fn every_document_is_a_model_with_a_currency() {
    for (name, shape) in shapes().into_iter().chain(varying_shapes()) {
        for seed in 0..3_000 {
            let document = random_document(seed, &shape);
            match Model::new(document.clone()) {
                Ok(model) => assert!(model.currency().is_some()),
                Err(fault) => panic!("{name} {seed}: {fault}\n{}", to_econ(&document)),
            }
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_document() {
    for (_, shape) in shapes().into_iter().chain(varying_shapes()) {
        assert_eq!(random_document(1, &shape), random_document(1, &shape));
        assert_ne!(random_document(1, &shape), random_document(2, &shape));
    }
}

#[test]
fn no_shape_is_dominated_by_dead_models_or_by_one_verdict() {
    for (name, shape) in shapes() {
        let [mut dead, mut finite, mut finite_with_gain, mut loops, mut free] = [0; 5];
        for seed in 0..200 {
            let document = random_document(seed, &shape);
            let reference = Reference::new(&document);
            let reach = reference.reach("gold", 600, &[]);
            let first_loop = reference.search("gold", 5, true).shortest(&Integer::ONE);
            dead += u32::from(reach.states == 1);
            finite += u32::from(reach.complete);
            finite_with_gain += u32::from(reach.complete && reach.highest > Integer::ZERO);
            loops += u32::from(!reach.complete && first_loop.is_some());
            free += u32::from(first_loop == Some(1));
        }
        let mix = format!(
            "{name}, of 200: {dead} dead, {finite} finite, {finite_with_gain} of them with a gain, \
             {loops} with a short loop, {free} with free money"
        );
        println!("{mix}");
        assert!(dead <= 20 && free <= 40, "{mix}");
        // Most shops have too many states, and loops too long, for brute force to tell which.
        let least = if name == "shop" { 2 } else { 15 };
        assert!(finite_with_gain >= least && loops >= least, "{mix}");
    }
}
