//! The proof that many slots grow accepts only passes that can be played for ever.

use multiagent_evidence::Growth;
use multiagent_kernel::{Exchange, Quantity, Step};
use multiagent_model::Model;

use crate::ladder::model;

const RULES: &str = "asset seed, wood, plank, key, door, coal; asset crate max 5;
    account player: seed + 3 coal;
    rate plant: seed -> 2 seed + wood; rate saw: 9 wood -> plank; rate burn: coal + wood -> gold;
    rate open: wood -> door keep key; rate box: wood -> crate; rate beg: wood -> gold when wood <= 9;
    rate bet: wood -> one of { 1: gold, 1: nothing }; intended rate wage: nothing -> gold";

fn once(model: &Model, rate: &str) -> Vec<Step> {
    let rate = model.names().rate(rate).unwrap();
    vec![Step::Exchange(Exchange {
        rate,
        accounts: Vec::new(),
        units: Quantity::ONE,
        outcome: None,
        chosen: Vec::new(),
    })]
}

#[test]
fn a_pass_may_use_up_only_what_has_grown() {
    let (model, mut growth) = (model(RULES), Growth::default());
    assert!(growth.add(&model, once(&model, "saw")).is_err());
    for rate in ["plant", "saw"] {
        growth.add(&model, once(&model, rate)).unwrap();
    }
    for rate in ["burn", "open", "box", "beg", "bet", "wage"] {
        assert!(growth.add(&model, once(&model, rate)).is_err(), "{rate}");
    }
    let mut names: Vec<_> = growth.slots().iter().map(|&slot| model.slot_name(slot)).collect();
    names.sort();
    assert_eq!(names, ["player.plank", "player.seed", "player.wood"]);
}
