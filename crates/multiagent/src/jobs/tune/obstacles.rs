//! What keeps each dial from going further, where the target is not met.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{
    dials::{moved, notch},
    tuner::{Halt, Quest, Trial, Tuner, Wall},
};

/// The most dials for which one more notch is tried.
const TRIED: usize = 24;

/// One thing that is in the way.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Obstacle {
    pub(crate) kind: Hindrance,
    pub(crate) dials: Vec<String>,
    /// The value that a lone dial has stopped at.
    pub(crate) at: Option<String>,
    /// The income or the days at its next step.
    pub(crate) next: Option<f64>,
    /// The rates of the loop.
    pub(crate) rates: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Hindrance {
    /// Today's model has no best income.
    Unpaced,
    /// One more step would open a loop, or make one greater.
    Loop,
    /// One more step would break an `allow`, or leave the audit undecided.
    Audit,
    /// The dial is at its bound.
    Bound,
    /// One more step passes the target.
    Step,
    /// With one more step the files are no model.
    Invalid,
    /// The dials make no difference, or no more.
    Idle,
}

impl Obstacle {
    pub(super) fn of_model(kind: Hindrance, rates: BTreeSet<String>) -> Self {
        Self { kind, dials: Vec::new(), at: None, next: None, rates }
    }
}

impl Tuner<'_> {
    pub(super) fn obstacles(&mut self, best: &Trial, quest: Quest) -> Result<Vec<Obstacle>, Halt> {
        let tangent = if quest.is_time { Default::default() } else { self.tangent(best)? };
        let matters = if quest.is_time {
            self.played(best)
        } else {
            tangent.slopes.keys().copied().collect()
        };
        let barred = self.barriers.keys().map(|(dial, _)| *dial);
        let suspects = BTreeSet::from_iter(best.point.keys().copied().chain(barred).chain(matters));
        let (mut obstacles, mut idle) =
            (Vec::new(), Obstacle::of_model(Hindrance::Idle, BTreeSet::new()));
        let mut trials = 0..TRIED;
        for (at, dial) in self.dials.all.iter().enumerate() {
            let from = notch(&best.point, at);
            let helps =
                Some(tangent.slope(at)).filter(|slope| *slope != 0.0).map(|slope| slope > 0.0);
            let is_up = helps.or(dial.helps).map(|helps| helps == quest.needs_help(best));
            let is_up = is_up.or((from != 0).then_some(from > 0));
            let ways = [true, false]
                .into_iter()
                .filter(|way| suspects.contains(&at) && is_up.is_none_or(|it| it == *way));
            let (mut found, mut is_known) = (None, true);
            for is_up in ways {
                let is_at_end = from == self.ends[at][usize::from(is_up)];
                is_known &= is_at_end || trials.next().is_some();
                found = found.or(if is_known {
                    self.obstacle(best, (at, is_up), quest)?
                } else {
                    None
                });
            }
            match found {
                Some(found) => obstacles.push(Obstacle {
                    dials: vec![dial.name.clone()],
                    at: Some(self.dials.spell(at, &dial.grid.value(from))),
                    ..found
                }),
                None if is_known => idle.dials.push(dial.name.clone()),
                None => {}
            }
        }
        obstacles.extend(Some(idle).filter(|idle| !idle.dials.is_empty()));
        obstacles.sort_by_key(|obstacle| obstacle.kind);
        Ok(obstacles)
    }

    fn obstacle(
        &mut self,
        best: &Trial,
        (dial, is_up): (usize, bool),
        quest: Quest,
    ) -> Result<Option<Obstacle>, Halt> {
        let (from, plain) =
            (notch(&best.point, dial), |kind| Obstacle::of_model(kind, BTreeSet::new()));
        if from == self.ends[dial][usize::from(is_up)] {
            return Ok(Some(match self.barriers.get(&(dial, is_up)) {
                Some(rates) if rates.is_empty() => plain(Hindrance::Audit),
                Some(rates) => Obstacle::of_model(Hindrance::Loop, rates.clone()),
                None => plain(Hindrance::Bound),
            }));
        }
        let next = moved(&best.point, dial, from + if is_up { 1 } else { -1 });
        Ok(match self.attempt(next, quest)? {
            Ok(next) => (quest.needs_help(&next) != quest.needs_help(best))
                .then(|| Obstacle { next: Some(next.figure), ..plain(Hindrance::Step) }),
            Err(Wall::Guard(at)) => {
                Some(Obstacle::of_model(Hindrance::Loop, self.guards[at].mix.rates.clone()))
            }
            Err(Wall::Unpaced(rates)) => Some(Obstacle::of_model(Hindrance::Loop, rates)),
            Err(Wall::Senseless(_)) => Some(plain(Hindrance::Invalid)),
        })
    }
}
