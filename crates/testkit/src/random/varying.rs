//! Models with formulas, and with time, that use everything a document can say of them.

use multiagent_evidence::document::{
    Chosen, DrawOutcome, Formula, Invariant, Part, Place, Player, Role, TIME, Variable, Varying,
};
use multiagent_kernel::Operator;

use super::*;

const RIVAL: &str = "rival";
const AGENT: &str = "agent";
const ASSETS: [&str; 3] = [GOLD, "ore", "gem"];

pub(super) fn document(rng: &mut Rng) -> Document {
    let mut document = opening(rng);
    for at in 0..rng.u64(3..=5) {
        let rate = Draft::new(rng, &document, format!("rule{at}"), false).finish();
        document.rates.push(rate);
    }
    with_limits(rng, document)
}

pub(super) fn timed(rng: &mut Rng) -> Document {
    let mut document = opening(rng);
    // With nothing but `takes`, the kernel has no need of a calendar.
    let is_simple = chance(rng, 20);
    if !is_simple && chance(rng, 40) {
        let player = |name: &str| Player { account: name.to_owned(), ..Player::default() };
        document.players = [PLAYER, RIVAL].map(player).into();
    }
    for at in 0..rng.u64(2..=4) {
        let mut draft = Draft::new(rng, &document, format!("rule{at}"), false);
        draft.lengthen(is_simple);
        let mut rate = draft.finish();
        if !document.players.is_empty() {
            let by = pick(rng, &[Some(PLAYER), Some(PLAYER), Some(RIVAL), None]);
            let has_agent = rate.roles.iter().any(|it| !it.accounts.contains(&SHOP.to_owned()));
            rate.by = if has_agent { Some(AGENT) } else { by }.map(str::to_owned);
        }
        document.rates.push(rate);
    }
    // They are not in the order of their names, in which they fire.
    for name in ["toll", "dawn", "tide"].into_iter().filter(|_| !is_simple) {
        if chance(rng, 40) {
            let rate = Draft::new(rng, &document, name.to_owned(), true).finish();
            let timing = Timing::Every(Digits(pick(rng, &[1u8, 2, 2, 3, 4, 6, 9]).into()));
            document.rates.push(Rate { timing: Some(Box::new(timing)), ..rate });
        }
    }
    document.rates.push(waiting());
    if chance(rng, 15) {
        document.ends.push(guard(TIME, Comparison::AtLeast, rng.u8(3..=14)));
    }
    with_limits(rng, document)
}

fn opening(rng: &mut Rng) -> Document {
    let mut document = Document { currency: Some(GOLD.to_owned()), ..Document::new(PLAYER) };
    // A net needs a ceiling for all that is read.
    let capped = pick(rng, &[20, 60, 100]);
    for asset in ASSETS {
        let most = rng.u64(3..=8);
        declare(&mut document, asset, chance(rng, capped).then_some(most));
        for owner in [PLAYER, SHOP, RIVAL] {
            let held = rng.u64(0..=most);
            give(&mut document, owner, asset, held);
            if chance(rng, 10) {
                let amount = Digits((held + rng.u64(0..=4)).into());
                account(&mut document, owner)
                    .caps
                    .push(Holding { asset: asset.to_owned(), amount });
            }
        }
    }
    document
}

/// Now and then adds a cap on turns, an end, or an invariant.
fn with_limits(rng: &mut Rng, mut document: Document) -> Document {
    if chance(rng, 10) {
        document.turns = Some(Digits(rng.u8(2..=12).into()));
    }
    if chance(rng, 10) {
        document.ends.push(guard(GOLD, Comparison::AtLeast, rng.u8(9..=12)));
    }
    if chance(rng, 20) {
        let asset = pick(rng, &ASSETS);
        let term = |of: &str| Weight { of: Some(of.to_owned()), ..weight(asset, 1) };
        let (name, weights) = ("supply".to_owned(), [PLAYER, SHOP].map(term).into());
        for rate in document.rates.iter_mut().filter(|rate| !rate.waits()) {
            // It is an error for a rate to break an invariant whatever the state.
            let varies = rate.formulas.iter().any(|it| matches!(it.part, Part::Consume(_)));
            for declared in [&mut rate.mints, &mut rate.burns] {
                declared.extend((!varies || chance(rng, 50)).then(|| name.clone()));
            }
        }
        document.invariants.push(Invariant { name, weights });
    }
    document
}

/// A rate that is being made up.
struct Draft<'a> {
    rng: &'a mut Rng,
    rate: Rate,
    /// How often, in a hundred, an amount is a formula.
    varying: u64,
    places: Vec<Place>,
    variables: Vec<Variable>,
}

impl<'a> Draft<'a> {
    fn new(rng: &'a mut Rng, document: &Document, name: String, is_clocks: bool) -> Self {
        let mut rate = rate(name, Vec::new(), Vec::new());
        let mut parties = vec![None, None, None, Some(SHOP)];
        if !is_clocks && chance(rng, 20) {
            let accounts = [pick(rng, &[PLAYER, SHOP]), RIVAL].map(str::to_owned).into();
            rate.roles.push(Role { name: AGENT.to_owned(), accounts });
            parties = vec![Some(AGENT), Some(AGENT), Some(AGENT), pick(rng, &parties)];
        }
        let place = |_| Place {
            of: pick(rng, &parties).map(str::to_owned),
            asset: pick(rng, &ASSETS).to_owned(),
        };
        let places: Vec<_> = (0..4).map(place).collect();
        let read = |place: &Place| {
            let is_capped =
                document.assets.iter().any(|it| it.name == place.asset && it.max.is_some());
            let variable =
                if is_capped && chance(rng, 25) { Variable::Room } else { Variable::Balance };
            variable(place.clone())
        };
        let variables = places[..2].iter().map(read).collect();
        let varying = pick(rng, &[0, 30, 50, 80]);
        let mut draft = Self { rng, rate, varying, places, variables };
        if !is_clocks {
            draft.choose();
        }
        draft.trade();
        if !is_clocks && chance(draft.rng, 25) {
            (0..pick(draft.rng, &[1, 1, 2])).for_each(|at| draft.draw(at));
        }
        draft
    }

    fn place(&mut self) -> Place {
        self.places[self.rng.u64(0..4) as usize].clone()
    }

    fn formula(&mut self) -> Formula {
        let depth = self.rng.u32(0..=2);
        random_formula(self.rng, &self.variables, depth)
    }

    /// Mostly a whole number of 0 or more, and never a large one.
    fn amount(&mut self) -> Formula {
        let mut amount = Operator::Min.of([self.formula(), Formula::number(self.rng.u8(2..=6))]);
        for operator in [Operator::Abs, Operator::Floor] {
            if chance(self.rng, 70) {
                amount = operator.of([amount]);
            }
        }
        amount
    }

    /// A range may read earlier numbers, in ways that interval arithmetic cannot bound.
    fn choose(&mut self) {
        let mut earlier = None;
        for name in ["n", "m"] {
            if !chance(self.rng, self.varying / 2 + 20 * self.rate.choose.len() as u64) {
                return;
            }
            let number = |it: i8| Formula::number(it);
            let least =
                if chance(self.rng, 70) { number(self.rng.i8(-1..=1)) } else { self.amount() };
            let most = match (earlier.take(), self.rng.u8(0..4)) {
                (Some(it), 0) => Operator::Divide.of([number(4), it]),
                (Some(it), 1) => {
                    Operator::Power.of([Operator::Subtract.of([it, number(4)]), number(2)])
                }
                (_, 2) => self.amount(),
                _ => number(self.rng.i8(1..=3)),
            };
            self.rate.choose.push(Chosen { name: name.to_owned(), least, most });
            let variable = Variable::Chosen(name.to_owned());
            self.variables.extend([variable.clone(), variable.clone()]);
            earlier = Some(Formula::Variable(variable));
        }
    }

    /// Adds a constant good or a formula.
    fn add(&mut self, part: fn(Place) -> Part, goods: &mut Vec<Good>, formulas: &mut Vec<Varying>) {
        let place = self.place();
        if chance(self.rng, self.varying) {
            formulas.push(Varying { part: part(place), formula: self.amount() });
        } else {
            goods.push(Good { of: place.of, ..good(&place.asset, self.rng.u8(1..=3)) });
        }
    }

    fn trade(&mut self) {
        let mut rate = self.rate.clone();
        for _ in 0..pick(self.rng, &[0, 1, 1, 1, 2]) {
            self.add(Part::Consume, &mut rate.consume, &mut rate.formulas);
        }
        for _ in 0..pick(self.rng, &[0, 1, 1, 1, 2]) {
            self.add(Part::Produce, &mut rate.produce, &mut rate.formulas);
        }
        if chance(self.rng, 12) {
            self.add(Part::Keep, &mut rate.keep, &mut rate.formulas);
        }
        if chance(self.rng, 15) {
            let (Place { of, asset }, op) = (self.place(), comparison(self.rng));
            rate.guards.push(Guard { of, ..guard(&asset, op, self.rng.u8(0..=5)) });
        }
        if chance(self.rng, self.varying / 3) {
            rate.formulas.push(Varying { part: Part::When, formula: self.formula() });
        }
        self.rate = rate;
    }

    fn draw(&mut self, draw: usize) {
        for _ in 0..self.rng.u8(1..=3) {
            let (mut produce, mut formulas) = (Vec::new(), Vec::new());
            if chance(self.rng, 70) {
                self.add(Part::Produce, &mut produce, &mut formulas);
            }
            if chance(self.rng, self.varying) {
                formulas.push(Varying { part: Part::Weight, formula: self.formula() });
            }
            let weight = Digits(self.rng.u8(1..=3).into());
            self.rate.outcomes.push(DrawOutcome { draw, weight, produce, formulas });
        }
    }

    fn lengthen(&mut self, is_simple: bool) {
        let [takes, after] = [(Part::Takes, 45), (Part::After, if is_simple { 0 } else { 45 })]
            .map(|(part, percent)| {
                if chance(self.rng, percent * self.varying / 150) {
                    let formula = self.amount();
                    self.rate.formulas.push(Varying { part, formula });
                }
                Digits(if chance(self.rng, percent) { self.rng.u8(1..=5) } else { 0 }.into())
            });
        self.rate.timing = Some(Box::new(Timing::Work { takes, after }));
    }

    /// It may set a slot that it gives nothing to.
    fn finish(mut self) -> Rate {
        let place = self.place();
        let prizes = self.rate.outcomes.iter().flat_map(|outcome| &outcome.produce);
        let is_given =
            prizes.chain(&self.rate.produce).any(|it| it.of == place.of && it.asset == place.asset)
                || self.rate.varying().any(|it| it.part == Part::Produce(place.clone()));
        if !is_given && chance(self.rng, self.varying * 2 / 3) {
            let formula = self.amount();
            self.rate.formulas.push(Varying { part: Part::Set(place), formula });
        }
        self.rate
    }
}
