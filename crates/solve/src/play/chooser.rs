//! Finds numbers that a firing may choose in one state, without trying each.
//!
//! Interval arithmetic cuts away whole ranges, and the kernel has the last word on what is left.
//! The effort is bounded, so a few valid numbers that are scattered over a huge range may be missed.

use dashu_base::BitTest;
use multiagent_kernel::{
    Dice, Direction, Economy, Exchange, Formula, Part, Quantity, Reading, Refusal, Region, Sifted,
    Stretch, Undefined,
};

use super::playbook::{Firing, Pick};

/// The regions that one search may look at, besides a few for each bit of its ranges.
const REGIONS: usize = 4_096;
/// The random choices that are tried before one near a random number is settled for.
const TRIES: usize = 512;

pub(super) struct Chooser<'a> {
    economy: &'a Economy,
    firing: &'a Firing,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(economy: &'a Economy, firing: &'a Firing) -> Self {
        Self { economy, firing }
    }

    pub(super) fn exchange(&self, chosen: Vec<Quantity>) -> Exchange {
        let bound = &self.firing.bound;
        Exchange { accounts: bound.accounts.clone(), chosen, ..Exchange::once(bound.rate) }
    }

    /// Whether the rules allow a choice. A limit that is in its way then stops the run that makes it.
    pub(super) fn accepts(&self, chosen: &[Quantity]) -> bool {
        match self.economy.assess(&self.exchange(chosen.to_vec())) {
            Err(Refusal::Undefined(_, Undefined::TooLarge)) => chosen.is_empty(),
            assessed => assessed.err().is_none_or(|refusal| refusal.is_operational()),
        }
    }

    /// Whether a pick has any numbers to give.
    pub(super) fn allows(&self, pick: &Pick) -> bool {
        match pick {
            Pick::Exactly(chosen) => self.accepts(chosen),
            _ if self.count() == 0 => self.accepts(&[]),
            _ => self.lowest().is_some(),
        }
    }

    /// The numbers of a pick that is allowed.
    pub(super) fn pick(&self, pick: &Pick, dice: &mut Dice) -> Vec<Quantity> {
        let found = match pick {
            _ if self.count() == 0 => return Vec::new(),
            Pick::Exactly(chosen) => return chosen.clone(),
            Pick::Tenths(tenths) => self.tenths(*tenths),
            Pick::Any => self.any(dice).or_else(|| self.lowest()),
        };
        found.unwrap_or_default()
    }

    /// Settles each number in turn, among those that are valid with the ones before it.
    pub(super) fn tenths(&self, tenths: u8) -> Option<Vec<Quantity>> {
        let mut region = self.region()?;
        let mut chosen = self.first(region.clone(), Direction::Rising)?;
        for at in (0..self.count()).filter(|_| tenths > 0) {
            let (reading, least) = (Reading::Chosen(at), chosen[at].clone());
            let mut best = self.first(region.clone(), Direction::Falling).unwrap_or(chosen);
            if tenths < 10 {
                let high = Some((&best[at] - &least) * tenths / 10u8 + &least);
                region.insert(reading, Stretch { low: least, high });
                let below = self.first(region.clone(), Direction::Falling);
                best = below.or_else(|| self.first(region.clone(), Direction::Rising))?;
            }
            region.insert(reading, Stretch::exactly(best[at].clone()));
            let is_last = at + 1 == self.count();
            let lowest = if is_last { None } else { self.first(region.clone(), Direction::Rising) };
            chosen = lowest.unwrap_or(best);
        }
        Some(chosen)
    }

    /// Draws from a region until a choice is valid. Each miss may cut off all that lies beyond it,
    /// which loses no valid choice, so each of those is as likely as any other.
    fn any(&self, dice: &mut Dice) -> Option<Vec<Quantity>> {
        let (mut region, mut chosen) = (self.region()?, Vec::new());
        for _ in 0..TRIES {
            let draw =
                |it: &Stretch| Some(dice.below(&(it.high.as_ref()? - &it.low + 1u8)) + &it.low);
            chosen = self.stretches(&region).map(draw).collect::<Option<_>>()?;
            if self.accepts(&chosen) {
                return Some(chosen);
            }
            for (reading, miss) in (0..).map(Reading::Chosen).zip(&chosen) {
                let Stretch { low, high } = region[&reading].clone();
                let mut is_lost = |low: &Quantity, high: &Option<Quantity>| {
                    region.insert(reading, Stretch { low: low.clone(), high: high.clone() });
                    self.rules_out(&region)
                };
                let kept = if *miss > low && is_lost(miss, &high) {
                    Stretch { low, high: Some(miss - 1u8) }
                } else if Some(miss) < high.as_ref() && is_lost(&low, &Some(miss.clone())) {
                    Stretch { low: miss + 1u8, high }
                } else {
                    Stretch { low, high }
                };
                region.insert(reading, kept);
            }
        }
        let first = region.get_mut(&Reading::Chosen(0))?;
        first.high = Some(chosen.swap_remove(0).max(first.low.clone()));
        self.first(region, Direction::Falling)
    }

    fn lowest(&self) -> Option<Vec<Quantity>> {
        self.first(self.region()?, Direction::Rising)
    }

    /// The first valid choice of a region in one direction. That is most often its very end.
    fn first(&self, region: Region, direction: Direction) -> Option<Vec<Quantity>> {
        let end = |it: &Stretch| match direction {
            Direction::Rising => Some(it.low.clone()),
            Direction::Falling => it.high.clone(),
        };
        let corner = self.stretches(&region).map(end).collect::<Option<Vec<_>>>();
        let bits = self.stretches(&region).filter_map(|it| it.high.as_ref()).map(BitTest::bit_len);
        let effort = REGIONS + 4 * bits.sum::<usize>();
        let Firing { bound, formulas, .. } = self.firing;
        let sifted = self.economy.sift((bound, formulas), region, (0, direction)).take(effort);
        let choices =
            sifted.filter_map(|it| if let Sifted::Choice(it) = it { Some(it) } else { None });
        corner.into_iter().chain(choices).find(|chosen| self.accepts(chosen))
    }

    /// A region that holds every valid choice. A number that is paid as it is, is at most what is held.
    fn region(&self) -> Option<Region> {
        let Firing { bound, formulas, .. } = self.firing;
        let mut region = self.economy.choice_region(bound, formulas)?;
        for part in &formulas.parts {
            if let (Part::Consume(slot), Formula::Variable(reading @ Reading::Chosen(_))) = part {
                let (stretch, held) = (region.get_mut(reading)?, self.economy.balance(*slot));
                let most = stretch.high.as_ref().map_or(held, |high| high.min(held));
                stretch.high = Some(Some(most).filter(|most| **most >= stretch.low)?.clone());
            }
        }
        Some(region)
    }

    fn rules_out(&self, region: &Region) -> bool {
        self.economy.rules_out(&self.firing.bound, &self.firing.formulas, region)
    }

    fn stretches<'r>(&self, region: &'r Region) -> impl Iterator<Item = &'r Stretch> + use<'r> {
        (0..self.count()).map(move |at| &region[&Reading::Chosen(at)])
    }

    fn count(&self) -> usize {
        self.firing.formulas.choose.len()
    }
}
