//! Formulas and time in `.econ`. Each model is played on the kernel, against figures worked by hand.

mod errors;
mod meaning;
mod random;
mod recipes;
mod time;

use multiagent_formats::{File, Options, read, write};
use multiagent_kernel::{Economy, Exchange, Refusal};
use multiagent_model::{Built, Error, format_amount};

fn try_read(text: &str) -> Result<Built, Error> {
    read(&[File { name: "a.econ".into(), bytes: text.into() }], &Options::default())
}

/// A model, which must also convert to a file with the same rules.
#[track_caller]
fn built(text: &str) -> Built {
    let built = try_read(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let converted = write::econ(&built).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let rules = |built: &Built| {
        let mut document = built.model.document().clone();
        document.rates.iter_mut().for_each(|rate| rate.args.0.clear());
        document.rates.sort_by(|one, other| one.name.cmp(&other.name));
        document.assets.sort_by(|one, other| one.name.cmp(&other.name));
        document.accounts.sort_by(|one, other| one.name.cmp(&other.name));
        document
    };
    assert_eq!(rules(&try_read(&converted).unwrap()), rules(&built), "{text}\n{converted}");
    built
}

#[track_caller]
fn same(one: &str, other: &str) {
    assert_eq!(built(one).model.version(), built(other).model.version(), "{one}");
}

fn rate_names(text: &str) -> Vec<String> {
    built(text).model.document().rates.iter().map(|rate| rate.name.clone()).collect()
}

struct Game {
    built: Built,
    economy: Economy,
}

impl Game {
    #[track_caller]
    fn new(text: &str) -> Self {
        let built = built(text);
        Self { economy: built.model.open(), built }
    }

    /// Fires a step such as `sell`, `order: 200` or `pay: bank 5`, with its accounts and its numbers.
    fn fire(&mut self, step: &str) -> Result<(), Refusal> {
        let ((rate, words), names) =
            (step.split_once(": ").unwrap_or((step, "")), self.built.model.names());
        let mut exchange = Exchange::once(names.rate(rate).expect(rate));
        for word in words.split_whitespace() {
            match word.parse() {
                Ok(number) => exchange.chosen.push(number),
                Err(_) => exchange.accounts.push(names.account(word).unwrap()),
            }
        }
        self.economy.apply(&exchange).map(drop)
    }

    #[track_caller]
    fn play(&mut self, steps: &[&str]) -> &mut Self {
        steps.iter().for_each(|step| self.fire(step).expect(step));
        self
    }

    #[track_caller]
    fn refuses(&mut self, step: &str) -> &mut Self {
        assert!(self.fire(step).is_err(), "{step}");
        self
    }

    /// A balance in major units. `clock` is the time in seconds.
    fn balance(&self, name: &str) -> String {
        let model = &self.built.model;
        let slot = match name {
            "clock" => model.rules().time().map(|clock| clock.time),
            _ => model.slot_named(&format!("player.{name}")).or_else(|| model.slot_named(name)),
        };
        let slot = slot.expect(name);
        format_amount(&self.economy.balance(slot).clone().into(), model.decimals(slot))
    }

    /// Checks balances such as `5 gold, 2 shop.gem`.
    #[track_caller]
    fn has(&mut self, expected: &str) -> &mut Self {
        let names = expected.split(", ").map(|it| it.split_once(' ').unwrap().1);
        let found: Vec<_> = names.map(|name| format!("{} {name}", self.balance(name))).collect();
        assert_eq!(found.join(", "), expected);
        self
    }
}
