//! The last notches: from a point that is near the target to the nearest that the grid allows.

use super::{
    dials::{Point, moved, notch},
    line::Line,
    linear::Linear,
    tuner::{Halt, Quest, Trial, Tuner},
};

/// The most passes over the dials.
const PASSES: usize = 6;
/// The most dials that a pass turns, besides those that have changed.
const FRESH: usize = 16;
/// Once the target is met, coming nearer may cost this share more.
const EXTRA: f64 = 0.1;
/// The dials that are tried in pairs, the notches that the first of a pair may move, and the pairs
/// that are then tried in fact.
const PAIRED: usize = 10;
const NOTCHES: i64 = 12;
const PAIRS: usize = 6;
/// Play is dear, so for a time a change is taken back only to within one in so many parts.
const SHADES: i64 = 50;

impl Tuner<'_> {
    pub(super) fn settle(&mut self, mut best: Trial, quest: Quest) -> Result<Trial, Halt> {
        for pass in 0..PASSES {
            if quest.is_hit(&best) {
                break;
            }
            let (start, tangent) = (best.clone(), self.tangent(&best)?);
            let changed = Vec::from_iter(start.point.keys().copied());
            let weight =
                |dial: usize| tangent.slope(dial).abs() * self.dials.all[dial].grid.scale();
            // A dial that does nothing here may do something further on, which one pass will show.
            let is_fresh =
                |dial: &usize| !changed.contains(dial) && (pass == 0 || weight(*dial) > 0.0);
            let mut fresh = Vec::from_iter((0..self.dials.all.len()).filter(is_fresh));
            fresh.sort_by(|&one, &other| weight(other).total_cmp(&weight(one)));
            fresh.truncate(FRESH);

            let cost = self.dials.cost(&start.point);
            if quest.is_met(&start) && cost > 0.0 {
                for &dial in &changed {
                    best = self.turn_alone(
                        best,
                        (dial, tangent.slope(dial)),
                        Some(EXTRA * cost),
                        quest,
                    )?;
                }
            } else {
                // The first dial that comes nearer may shut out one that would meet the target.
                for &dial in changed.iter().chain(&fresh) {
                    let is_done = quest.is_met(&best) && best.point != start.point;
                    if !is_done {
                        let alone = self.turn_alone(
                            start.clone(),
                            (dial, tangent.slope(dial)),
                            None,
                            quest,
                        )?;
                        best = if quest.miss(&alone) < quest.miss(&best) { alone } else { best };
                    }
                }
            }
            if quest.miss(&best) > quest.tolerance / 4.0 {
                best = self.turn_pair(best, &[changed, fresh].concat(), &tangent, quest)?;
            }
            if quest.miss(&best) >= quest.miss(&start) - quest.noise() {
                break;
            }
        }
        self.trim(best, quest)
    }

    /// The nearest trial in which one dial has moved, by at most some share of its value, or one notch.
    /// A slope of 0 is one that is not known.
    pub(super) fn turn_alone(
        &mut self,
        mut best: Trial,
        (at, slope): (usize, f64),
        allowance: Option<f64>,
        quest: Quest,
    ) -> Result<Trial, Halt> {
        let (dial, start) = (&self.dials.all[at], best.clone());
        let (from, gap) = (notch(&start.point, at), quest.wanted - start.figure);
        let (is_up, stride) = match slope {
            0.0 => {
                let share = allowance.unwrap_or((gap / start.figure).abs().clamp(0.05, 0.5));
                (dial.helps.map(|helps| helps == quest.needs_help(&start)), dial.grid.stride(share))
            }
            _ => {
                (Some(gap * slope > 0.0), dial.grid.stride((gap / slope).abs() / dial.grid.scale()))
            }
        };
        for is_up in is_up.map_or(vec![true, false], |is_up| vec![is_up]) {
            let reach = allowance.map_or(i64::MAX, |share| dial.grid.stride(share));
            let to = from + (self.ends[at][usize::from(is_up)] - from).clamp(-reach, reach);
            let attempt = |notch| Ok(self.attempt(moved(&start.point, at, notch), quest)?.ok());
            let trial = Line { from, to, stride }.nearest(start.clone(), quest, attempt)?;
            if quest.miss(&trial) < quest.miss(&best) {
                best = trial;
            }
            if quest.is_met(&best) && best.point != start.point {
                break;
            }
        }
        Ok(best)
    }

    /// Where one notch of any dial is too much, some notches of two may nearly cancel.
    fn turn_pair(
        &mut self,
        best: Trial,
        dials: &[usize],
        tangent: &Linear,
        quest: Quest,
    ) -> Result<Trial, Halt> {
        let dials = Vec::from_iter(
            dials.iter().copied().filter(|&it| tangent.slope(it) != 0.0).take(PAIRED),
        );
        let figure = |point: &Point| {
            best.figure + tangent.at(self.dials, point) - tangent.at(self.dials, &best.point)
        };
        let within = |dial: usize, notch: i64| notch.clamp(self.ends[dial][0], self.ends[dial][1]);
        let most = if quest.is_met(&best) {
            (1.0 + EXTRA) * self.dials.cost(&best.point)
        } else {
            f64::INFINITY
        };
        let mut hopes = Vec::new();
        for (&one, &other) in
            dials.iter().flat_map(|one| dials.iter().map(move |other| (one, other)))
        {
            for notches in (-NOTCHES..=NOTCHES).filter(|_| one != other) {
                let point = moved(&best.point, one, within(one, notch(&best.point, one) + notches));
                let grid = &self.dials.all[other].grid;
                let change = grid.change(notch(&point, other))
                    + (quest.wanted - figure(&point)) / tangent.slope(other);
                let point = moved(&point, other, within(other, grid.notch(change).round() as i64));
                let (miss, cost) = ((figure(&point) - quest.wanted).abs(), self.dials.cost(&point));
                if miss < quest.miss(&best) - quest.noise() && cost <= most {
                    hopes.push((miss.max(quest.tolerance), cost, point));
                }
            }
        }
        hopes.sort_by(|one, other| {
            one.0
                .total_cmp(&other.0)
                .then(one.1.total_cmp(&other.1))
                .then_with(|| one.2.cmp(&other.2))
        });
        hopes.dedup_by(|one, other| one.2 == other.2);
        hopes.retain(|(.., point)| {
            self.guards.iter().all(|guard| guard.excess.at(self.dials, point) <= quest.noise())
        });
        for (.., point) in hopes.into_iter().take(PAIRS) {
            match self.attempt(point, quest)? {
                Ok(trial) if quest.miss(&trial) < quest.miss(&best) - quest.noise() => {
                    return Ok(trial);
                }
                _ => {}
            }
        }
        Ok(best)
    }

    /// Takes back as much of each change as makes no difference.
    pub(super) fn trim(&mut self, mut best: Trial, quest: Quest) -> Result<Trial, Halt> {
        for (dial, from) in best.point.clone() {
            let point = best.point.clone();
            let attempt = |notch| Ok(self.attempt(moved(&point, dial, notch), quest)?.ok());
            let stride = if quest.is_time { (from.abs() / SHADES).max(1) } else { 1 };
            best = Line { from, to: 0, stride }.farthest(best, quest, attempt)?;
        }
        Ok(best)
    }
}
