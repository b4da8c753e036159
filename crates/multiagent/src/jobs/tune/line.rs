//! The search along one line of points, which assumes nothing of the figure but that it is monotone.

use super::tuner::{Halt, Quest, Trial};

/// The most trials on one line.
const TRIALS: usize = 80;
/// After so many ever longer strides that change nothing, the line is taken not to matter.
const FLAT: usize = 6;
/// How many times as far as it has come one stride may go.
const LEAP: f64 = 8.0;

/// Some notches in a row, from one that has been tried.
pub(super) struct Line {
    pub(super) from: i64,
    pub(super) to: i64,
    /// How far the first trial is from the start.
    pub(super) stride: i64,
}

/// A notch, and by how much its figure is above the wanted one. A wall has no figure.
#[derive(Clone, Copy)]
struct Mark {
    notch: i64,
    excess: Option<f64>,
}

impl Line {
    /// The trial that is nearest to the wanted figure. It strides out until it passes that figure or
    /// meets a wall, and then closes in, by secants and by halves in turn.
    pub(super) fn nearest(
        &self,
        start: Trial,
        quest: Quest,
        mut attempt: impl FnMut(i64) -> Result<Option<Trial>, Halt>,
    ) -> Result<Trial, Halt> {
        let (way, mut stride) = ((self.to - self.from).signum(), self.stride as f64);
        let (mut near, mut left, mut far) = (self.from, start.figure - quest.wanted, None::<Mark>);
        let (mut best, mut flat) = (start, 0);
        for turn in 0..TRIALS {
            let room = far.map_or((self.to - near).abs(), |far| (far.notch - near).abs() - 1);
            if room == 0 || flat == FLAT || quest.is_hit(&best) {
                break;
            }
            let length = match far {
                None => stride,
                Some(Mark { excess: Some(beyond), .. }) if turn % 3 != 2 => {
                    (room + 1) as f64 * left / (left - beyond)
                }
                Some(_) => (room + 1) as f64 / 2.0,
            };
            let length = (length.round() as i64).clamp(1, room);
            let notch = near + way * length;
            let trial = attempt(notch)?;
            let excess = trial.as_ref().map(|trial| trial.figure - quest.wanted);
            best = trial
                .filter(|it| quest.miss(it) < quest.miss(&best) - quest.noise())
                .unwrap_or(best);
            let Some(excess) = excess.filter(|excess| excess * left > 0.0) else {
                far = Some(Mark { notch, excess });
                continue;
            };
            let (closer, farthest) =
                (left.abs() - excess.abs(), LEAP * (notch - self.from).abs() as f64);
            if closer > quest.noise() {
                stride = (length as f64 * excess.abs() / closer)
                    .max(length as f64 * (turn as f64 - 2.0).min(2.0))
                    .min(farthest);
            } else if closer < -quest.noise() && far.is_none_or(|far| far.excess.is_none()) {
                break;
            } else if far.is_none() {
                (stride, flat) = (farthest / 2.0, flat + 1);
            }
            (near, left) = (notch, excess);
        }
        Ok(best)
    }

    /// The trial that is farthest along, to within a stride, of those that are no worse than the start.
    pub(super) fn farthest(
        &self,
        start: Trial,
        quest: Quest,
        mut attempt: impl FnMut(i64) -> Result<Option<Trial>, Halt>,
    ) -> Result<Trial, Halt> {
        let (way, allowed) = ((self.to - self.from).signum(), quest.miss(&start) + quest.noise());
        let (mut best, mut near, mut far) = (start, self.from, self.to + way);
        // Most often the first stride is worse already, or else the whole line is level.
        let mut first = [near + way * self.stride, self.to].into_iter();
        while (far - near).abs() > self.stride {
            let notch = first.next().unwrap_or(near + (far - near) / 2);
            match attempt(notch)?.filter(|trial| quest.miss(trial) <= allowed) {
                Some(trial) => (best, near) = (trial, notch),
                None => far = notch,
            }
        }
        Ok(best)
    }
}
