//! Which dials to turn.
//!
//! Each loop that no plain amount ends gets one dial if any will do, and otherwise a few. A dial is
//! [sized](super::sizing) for every such loop that depends on it, so all the instances of a schema
//! are mended at once.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_audit::{Listed, Ratio, Report};
use multiagent_formats::{DialKind, Dials};
use multiagent_kernel::{Integer, RateId};

use super::{
    mender::{Draft, Mender, Prices},
    pass::Pass,
    path::{Path, Turn, Values},
    share::Halt,
    sizing::{Aim, Sizing},
};
use crate::Model;

/// Where a dial must keep an amount whole, as a price that is halved does, it may go by one of
/// these multiples of its last digit.
const STRIDES: [u8; 7] = [2, 4, 5, 10, 20, 25, 100];

pub(super) struct Search<'a> {
    pub(super) mender: &'a Mender<'a>,
    pub(super) dials: &'a Dials,
    /// The loops that dials are to end.
    pub(super) known: Vec<Pass>,
    /// The ids of those among them that a plain amount would end too.
    priced: BTreeSet<String>,
    /// The least step of each dial that was looked at. One that a rule depends on has none.
    grains: BTreeMap<usize, Option<Ratio>>,
    /// The payer of a loop that nothing was found for.
    unended: Option<RateId>,
}

/// What came of reading a copy.
pub(super) enum Reading {
    Read(Model),
    Unreadable,
    /// More than amounts and prizes has changed.
    OtherRules,
}

impl<'a> Search<'a> {
    pub(super) fn new(mender: &'a Mender<'a>, dials: &'a Dials, report: &Report) -> Self {
        let (known, priced, grains, unended) = Default::default();
        let mut search = Self { mender, dials, known, priced, grains, unended };
        for listed in &report.loops {
            if search.needs_dial(listed) {
                search.learn(Pass::new(mender.model, listed, dials), listed);
            }
        }
        search
    }

    pub(super) fn unended(&self) -> Option<RateId> {
        self.unended
    }

    /// Whether a plain amount ends a loop, and is not 0 afterwards.
    fn has_price(&self, listed: &Listed) -> bool {
        let mut fixes = listed.notes.fixes.iter();
        fixes.any(|fix| !fix.to.is_zero() && self.mender.model.can_set(fix.rate, fix.slot))
    }

    pub(super) fn any_has_price(&self, report: &Report) -> bool {
        report.loops.iter().any(|listed| self.has_price(listed))
    }

    /// Whether a loop has no plain fix, or is paid by a `let`, which is there to be tuned.
    pub(super) fn needs_dial(&self, listed: &Listed) -> bool {
        let is_paid_by_let = |rate: RateId| {
            let mut dials = self.dials.of_rate(rate).iter();
            self.mender.model.works_out_pay(rate, listed.target)
                && dials.any(|&dial| self.kind(dial) == DialKind::Let)
        };
        !self.has_price(listed) || listed.found.rates().into_iter().any(is_paid_by_let)
    }

    pub(super) fn learn(&mut self, pass: Pass, listed: &Listed) {
        if self.has_price(listed) {
            self.priced.insert(pass.id.clone());
        }
        self.known.push(pass);
    }

    /// Takes on every loop that is left in a copy whose plain amounts have done what they can.
    pub(super) fn learn_all(&mut self, copy: &Model) -> Result<(), Halt> {
        for listed in &self.mender.audit(copy)?.loops {
            self.priced.remove(&listed.notes.id);
            self.known.push(Pass::new(copy, listed, self.dials));
        }
        Ok(())
    }

    fn kind(&self, dial: usize) -> DialKind {
        self.dials.all()[dial].kind
    }

    fn written(&self, dial: usize) -> &'a Ratio {
        &self.dials.all()[dial].value
    }

    pub(super) fn read(&self, values: &Values, prices: &Prices) -> Result<Reading, Halt> {
        let Mender { model, for_dials, .. } = self.mender;
        self.mender.go_on()?;
        for_dials.spend_reading()?;
        let Ok(copy) = model.turned(self.dials, values) else { return Ok(Reading::Unreadable) };
        if !model.has_rules_of(&copy) {
            return Ok(Reading::OtherRules);
        } else if prices.is_empty() {
            return Ok(Reading::Read(copy));
        }
        for_dials.spend_reading()?;
        Ok(copy.with_prices(prices).map_or(Reading::Unreadable, Reading::Read))
    }

    /// The copy with some dials turned, if it is sound.
    pub(super) fn turned(&self, values: &Values) -> Result<Option<Model>, Halt> {
        Ok(if let Reading::Read(copy) = self.read(values, &Prices::new())? {
            Some(copy)
        } else {
            None
        })
    }

    /// The finest step that leaves the model readable: a minor unit of the currency, the last
    /// digit of the number, or a multiple of that.
    fn grain(&mut self, dial: usize) -> Result<Option<Ratio>, Halt> {
        if let Some(grain) = self.grains.get(&dial) {
            return Ok(grain.clone());
        }
        let number = &self.dials.all()[dial];
        let assets = &self.mender.model.checked().document().assets;
        let of_money = assets.iter().map(|asset| asset.decimals as usize).max().unwrap_or(0);
        let finest = if number.is_percent { number.places } else { of_money.max(number.places) };
        let digit = |places| Ratio::ONE / Integer::from(10).pow(places);
        let strides = STRIDES.into_iter().map(|stride| digit(number.places) * Ratio::from(stride));
        let mut found = None;
        for grain in (number.places..=finest).rev().map(digit).chain(strides) {
            match self.read(&[(dial, &number.value + &grain)].into(), &Prices::new())? {
                Reading::Read(_) => found = Some(grain),
                Reading::Unreadable => continue,
                Reading::OtherRules => {}
            }
            break;
        }
        self.grains.insert(dial, found.clone());
        Ok(found)
    }

    /// The ways that some dials can go. One that is turned already only goes on.
    fn turns(&mut self, dials: &[usize], values: &Values) -> Result<Vec<Turn>, Halt> {
        let mut turns = Vec::new();
        for &dial in dials {
            let Some(grain) = self.grain(dial)? else { continue };
            let written = self.written(dial);
            let from = values.get(&dial).unwrap_or(written);
            turns.extend((from <= written).then(|| Turn::down(dial, from, &grain)));
            turns.extend((from >= written).then(|| Turn::up(dial, from, &grain)));
        }
        turns.retain(|turn| !turn.is_empty());
        Ok(turns)
    }

    /// Turns dials until each known loop is ended, or is found to have no end.
    pub(super) fn end_loops(&mut self, mut values: Values) -> Result<Values, Halt> {
        'turned: while let Some(copy) = self.turned(&values)? {
            // Loops that have the same dials stand or fall together.
            let mut tried = BTreeSet::new();
            self.unended = None;
            for at in 0..self.known.len() {
                let pass = self.known[at].clone();
                if !pass.pays(&copy) || !tried.insert(pass.dials.clone()) {
                    continue;
                }
                if let Some(more) = self.end_loop(&pass, &values, &copy)? {
                    values = more;
                    continue 'turned;
                } else if !self.priced.contains(&pass.id) {
                    self.unended.get_or_insert(pass.payer);
                }
            }
            break;
        }
        Ok(values)
    }

    /// A `let` comes before a cell and a cell before a literal, one number before several, and
    /// anything before a 0. Where a plain amount would do, only a `let` is better.
    fn end_loop(
        &mut self,
        pass: &Pass,
        values: &Values,
        copy: &Model,
    ) -> Result<Option<Values>, Halt> {
        let is_priced = self.priced.contains(&pass.id);
        let kinds = [DialKind::Let, DialKind::Cell, DialKind::Literal];
        let (mut every, mut with_zero) = (Vec::new(), None);
        for &kind in &kinds[..if is_priced { 1 } else { kinds.len() }] {
            let dials: Vec<_> =
                pass.dials.iter().copied().filter(|&dial| self.kind(dial) == kind).collect();
            let turns = self.turns(&dials, values)?;
            match self.gentlest(&turns, pass, values, copy)? {
                Some(Single { values, has_zero: false, .. }) => return Ok(Some(values)),
                Some(Single { values, .. }) if !is_priced => _ = with_zero.get_or_insert(values),
                _ => {}
            }
            every.extend(turns);
        }
        Ok(self.together(every, pass, values, copy)?.or(with_zero))
    }

    /// The gentlest of some turns that is enough by itself.
    fn gentlest(
        &mut self,
        turns: &[Turn],
        pass: &Pass,
        values: &Values,
        copy: &Model,
    ) -> Result<Option<Single>, Halt> {
        // The known loops give the least that each must do, with no audit.
        let mut starts = Vec::new();
        for turn in turns {
            let path = Path::new(values, vec![turn.clone()]);
            let least = Sizing::new(self, &path, Aim::Own).least()?;
            starts.extend(least.map(|least| (turn.harshness(&least), least, turn, path)));
        }
        // Under one factor, a cut is the smaller part of the number.
        starts.sort_by_key(|(harshness, _, turn, _)| (harshness.clone(), turn.is_up()));
        let mut best = None::<Single>;
        for (harshness, least, turn, path) in starts {
            if best.as_ref().is_some_and(|best| !best.has_zero && best.harshness <= harshness) {
                break;
            }
            let Some(steps) = Sizing::new(self, &path, Aim::Own).settle(least)? else { continue };
            let values = path.at(&steps);
            let has_zero = values[&turn.dial].is_zero()
                || self.turned(&values)?.is_none_or(|after| pass.loses_a_good(copy, &after));
            let single = Single { has_zero, harshness: turn.harshness(&steps), values };
            if best.as_ref().is_none_or(|best| single.rank() < best.rank()) {
                best = Some(single);
            }
        }
        Ok(best)
    }

    /// The fewest of some turns that are enough together, each made in the same proportion.
    fn together(
        &mut self,
        turns: Vec<Turn>,
        pass: &Pass,
        values: &Values,
        copy: &Model,
    ) -> Result<Option<Values>, Halt> {
        let mut helpful = Vec::new();
        for turn in turns.into_iter().map(Turn::short_of_zero) {
            let path = Path::new(values, vec![turn.clone()]);
            let gain = self.turned(&path.at(&path.length()))?.map(|far| pass.gain(&far));
            helpful.extend(gain.filter(|gain| *gain < pass.gain(copy)).map(|gain| (gain, turn)));
        }
        helpful.sort_by(|one, other| one.0.cmp(&other.0));
        let mut seen = BTreeSet::new();
        let helpful = helpful.into_iter().map(|(_, turn)| turn);
        let helpful: Vec<_> = helpful.filter(|turn| seen.insert(turn.dial)).collect();

        for count in 2..=helpful.len() {
            let mut chosen = helpful[..count].to_vec();
            if !self.could_end(values, &chosen)? {
                continue;
            }
            // The last is needed, or the round before would have done.
            for at in (0..count - 1).rev() {
                let turn = chosen.remove(at);
                if !self.could_end(values, &chosen)? {
                    chosen.insert(at, turn);
                }
            }
            let path = Path::new(values, chosen);
            if let Some(position) = Sizing::new(self, &path, Aim::Own).size()? {
                return Ok(Some(path.at(&position)));
            }
        }
        Ok(None)
    }

    fn could_end(&mut self, values: &Values, turns: &[Turn]) -> Result<bool, Halt> {
        Sizing::new(self, &Path::new(values, turns.to_vec()), Aim::Own).could_end()
    }

    /// Turns each dial back as far as the proof allows, now that every other change is made.
    pub(super) fn relax(&mut self, mut draft: Draft) -> Result<Draft, Halt> {
        if !draft.proof.is_proved || draft.values.len() + draft.amounts.len() < 2 {
            return Ok(draft);
        }
        let (prices, mut values) = (draft.prices(), draft.values.clone());
        for (&dial, to) in &draft.values {
            let Some(grain) = self.grain(dial)? else { continue };
            let path = Path::new(&values, vec![Turn::to(dial, self.written(dial), &grain, to)]);
            if let Some(position) = Sizing::new(self, &path, Aim::Proof(&prices)).size()? {
                values = path.at(&position);
            }
        }
        values.retain(|&dial, value| value != self.written(dial));
        if values != draft.values {
            self.revise(&mut draft, values)?;
        }
        Ok(draft)
    }

    /// Turns each dial on by the margin, unless that would reach 0 or lose the proof.
    pub(super) fn widen(&mut self, mut draft: Draft) -> Result<Draft, Halt> {
        for (dial, even) in draft.values.clone() {
            let Some(grain) = self.grain(dial)? else { continue };
            let room = &even * &self.mender.margin;
            let to = if even < *self.written(dial) { &even - room } else { &even + room };
            let turn = Turn::to(dial, &even, &grain, &to).short_of_zero();
            if !turn.is_empty() {
                let mut values = draft.values.clone();
                values.insert(dial, turn.end());
                self.revise(&mut draft, values)?;
            }
        }
        Ok(draft)
    }

    /// Gives a draft other values, if it stays as sound as it was.
    fn revise(&self, draft: &mut Draft, values: Values) -> Result<(), Halt> {
        let Reading::Read(model) = self.read(&values, &draft.prices())? else { return Ok(()) };
        let proof = self.mender.proof(&model, &self.mender.audit(&model)?);
        if proof.is_proved || !draft.proof.is_proved {
            (draft.values, draft.model, draft.proof) = (values, model, proof);
        }
        Ok(())
    }
}

/// One dial that ends a loop.
struct Single {
    /// Whether the dial, or something that the loop's rates give, is 0 with it.
    has_zero: bool,
    harshness: Ratio,
    values: Values,
}

impl Single {
    fn rank(&self) -> (bool, &Ratio) {
        (self.has_zero, &self.harshness)
    }
}
