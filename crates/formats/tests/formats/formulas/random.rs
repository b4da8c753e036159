//! Random formulas, held against the same arithmetic on `let`s, which is worked out when it is read.

use fastrand::Rng;
use multiagent_formats::write;
use multiagent_model::Model;
use multiagent_testkit::{Reference, Shape, random_document};

use super::{Game, try_read};

fn value(random: &mut Rng, depth: u8) -> String {
    if depth == 0 || random.u8(..6) == 0 {
        return ["a", "b", "c", "a", "b", "0", "1", "3", "2.5", "30%"][random.usize(..10)]
            .to_owned();
    }
    let [x, y, z] = [(); 3].map(|()| value(random, depth - 1));
    let rounding = ["floor", "ceil", "round"][random.usize(..3)];
    let step = ["", " to 0.1", " to 2"][random.usize(..3)];
    match random.u8(..12) {
        0 => format!("({x} + {y} - {z})"),
        1 => format!("({x} - {y} - {z})"),
        2 => format!("({x} * {y} / {z})"),
        3 => format!("({x} / {y} * {z})"),
        4 => format!("({x} mod {y})"),
        5 => format!("(-{x} ^ (b - 2))"),
        6 => format!("min({x}, max({y}, {z}))"),
        7 => format!("abs({x} * {y})"),
        8 => format!("{rounding}({x}{step})"),
        9 => format!("{rounding}(sqrt({x}){step})"),
        _ => format!("(if {} then {x} else {y})", condition(random, depth - 1)),
    }
}

fn condition(random: &mut Rng, depth: u8) -> String {
    if depth == 0 || random.bool() {
        let relation = ["<", "<=", "==", "!=", ">=", ">"][random.usize(..6)];
        return format!("{} {relation} {}", value(random, depth), value(random, depth));
    }
    let [x, y, z] = [(); 3].map(|()| condition(random, depth - 1));
    [format!("not ({x})"), format!("({x} and {y} or {z})"), format!("({x} and {y} and {z})")]
        [random.usize(..3)]
    .clone()
}

#[test]
fn a_formula_comes_to_what_constants_do_and_converts_to_itself() {
    let (mut random, mut compared) = (Rng::with_seed(18), 0);
    for _ in 0..1_500 {
        let (a, b, c) =
            (format!("{}.{}5", random.u8(..9), random.u8(..10)), random.u8(..5), random.u8(..30));
        let (guard, amount) = (condition(&mut random, 1), value(&mut random, 3));
        let rate = format!(
            "asset out decimals 3\nrate r: nothing -> floor(abs({amount}) to 0.001) out when {guard}"
        );
        let constant = format!("let a = {a}\nlet b = {b}\nlet c = {c}\n{rate}");
        let varying = format!(
            "asset a decimals 2\nasset b, c\naccount player: {a} a + {b} b + {c} c\n{rate}"
        );
        let outcome = |text: &str| {
            let mut game = Game::new(text);
            game.fire("r").ok().map(|()| game.balance("out"))
        };
        // A constant with no value is an error, even where the formula would not come to it.
        match (try_read(&constant), try_read(&varying)) {
            (_, Err(error)) if error.code() == "bad-value" => {}
            // A plain guard is compared only with what its balance could be.
            (_, Err(error)) => assert!(
                error.column() > rate.lines().last().unwrap().find(" when "),
                "{error}\n{varying}"
            ),
            (Err(_), Ok(_)) => drop(outcome(&varying)),
            (Ok(_), Ok(_)) => {
                assert_eq!(outcome(&varying), outcome(&constant), "{varying}");
                compared += 1;
            }
        }
    }
    assert!(compared > 800, "{compared}");
}

#[test]
fn a_converted_model_plays_as_the_original_does_or_is_refused() {
    let mut written = 0;
    for seed in 0..400 {
        let document =
            random_document(seed, &[Shape::varying(), Shape::timed()][seed as usize % 2]);
        let built = Model::new(document).unwrap().into();
        let Ok(text) = write::econ(&built) else { continue };
        let copy = try_read(&text).unwrap();
        let counts = [&built, &copy].map(|it| {
            let reference = Reference::new(it.model.document());
            let mut layer = std::collections::BTreeSet::from([reference.opening()]);
            let mut counts = Vec::new();
            while counts.len() < 4 && layer.len() < 30 {
                layer = layer
                    .iter()
                    .flat_map(|state| reference.successors(state))
                    .map(|it| it.1)
                    .collect();
                counts.push(layer.len());
            }
            counts
        });
        assert_eq!(counts[0], counts[1], "{seed}: {text}");
        written += 1;
    }
    assert!(written > 100, "{written}");
}
