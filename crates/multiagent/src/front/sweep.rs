//! One simulation for each combination of some values of `let`s.
//!
//! All have the same seed, so a difference between two rows is less often luck.

use std::{collections::BTreeMap, iter, str::FromStr};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Misuse, Simulate, reading::setting};
use crate::{
    Amount, Conclusion, Error, File, Model, ReadOptions, SimulateOptions, Stop,
    jobs::Head,
    page::simulate::{SweepSummary, subject::Subject},
    simulate,
};

/// The most simulations in one command.
pub(super) const POINTS: usize = 1_000;

/// A `let` and its values, as in `price=10,20,50` or `odds=1%..5%`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Sweep {
    name: String,
    values: Vec<String>,
}

/// Why a text is no sweep.
#[derive(Debug, thiserror::Error)]
pub enum BadSweep {
    #[error("write a name and its values, as in price=10,20,50 or price=1..5")]
    Form,
    #[error("write a rising range with a stride above 0, as in 1..5, 1%..5% or 0..1:0.25")]
    Range,
    #[error("a sweep has at most {POINTS} values")]
    TooLong,
}

impl TryFrom<String> for Sweep {
    type Error = BadSweep;

    fn try_from(text: String) -> Result<Self, BadSweep> {
        text.parse()
    }
}

impl FromStr for Sweep {
    type Err = BadSweep;

    fn from_str(text: &str) -> Result<Self, BadSweep> {
        let (name, list) = setting(text).map_err(|_| BadSweep::Form)?;
        let mut values = Vec::new();
        for item in list.split(',').map(str::trim) {
            match item.split_once("..") {
                Some((from, rest)) => {
                    values.extend(range(from, rest).ok_or(BadSweep::Range)?.take(POINTS + 1));
                }
                None if item.is_empty() => return Err(BadSweep::Form),
                None => values.push(item.to_owned()),
            }
            if values.len() > POINTS {
                return Err(BadSweep::TooLong);
            }
        }
        Ok(Self { name, values })
    }
}

/// The values of `from..to` or `from..to:stride`, exactly, and with both ends.
fn range(from: &str, rest: &str) -> Option<impl Iterator<Item = String>> {
    let unit = if from.trim().ends_with('%') { "%" } else { "" };
    let one = format!("1{unit}");
    let (to, stride) = rest.split_once(':').unwrap_or((rest, &one));
    let [from, to, stride] = [from, to, stride].map(|it| it.trim().strip_suffix(unit));
    let texts = [from?, to?, stride?];
    let places = texts.iter().filter_map(|it| Some(it.split_once('.')?.1.len())).max();
    let places = u32::from(u8::try_from(places.unwrap_or(0)).ok()?);
    let [from, to, stride] = texts.map(|text| match text.strip_prefix('-') {
        Some(size) => Amount::from_major(size, places).ok().map(|it| -it),
        None => Amount::from_major(text, places).ok(),
    });
    let (from, to, stride) = (from?, to?, stride?);
    let rises = from <= to && stride > 0;
    let values = iter::successors(Some(from), move |it| Some(it.clone() + &stride));
    rises.then(|| values.take_while(move |it| *it <= to).map(move |it| it.to_major(places) + unit))
}

/// Each combination of values, with the last sweep changing fastest.
fn points<'a>(
    sweeps: &'a [Sweep],
    set: &'a [(String, String)],
) -> Result<Vec<Vec<&'a str>>, Misuse> {
    let mut named: Vec<_> = set.iter().map(|(name, _)| name).collect();
    let mut points = vec![Vec::new()];
    for Sweep { name, values } in sweeps {
        if named.contains(&name) {
            return Err(Misuse::SweptTwice(name.clone()));
        } else if points.len() * values.len() > POINTS {
            return Err(Misuse::TooManyPoints);
        }
        named.push(name);
        let pairs = points.iter().flat_map(|point| values.iter().map(move |it| (point, it)));
        points = pairs.map(|(point, value)| [&point[..], &[value.as_str()]].concat()).collect();
    }
    Ok(points)
}

/// What came of a sweep. It keeps the figures of each simulation, and not its model.
#[derive(Serialize)]
pub(super) struct Swept {
    /// Its stop is the last limit that any simulation reached.
    #[serde(flatten)]
    pub(super) head: Head,
    pub(super) conclusion: Conclusion,
    sweep: Vec<Value>,
    #[serde(skip)]
    pub(super) summary: SweepSummary,
}

pub(super) fn play(
    model: &Model,
    job: &Simulate,
    options: &SimulateOptions,
    is_vouched: bool,
) -> Result<Swept, Error> {
    let (files, reading) = model.files.as_deref().ok_or(Error::of(Misuse::NothingToSweep))?;
    let names: Vec<_> = job.sweep.iter().map(|sweep| sweep.name.clone()).collect();
    let (mut summary, mut sweep, mut stop) = (SweepSummary::new(names.clone()), Vec::new(), None);
    for values in points(&job.sweep, &reading.set).map_err(Error::of)? {
        let set: Vec<_> = names.iter().zip(values.iter().copied()).collect();
        let here = |cause: Error| {
            let values: Vec<_> =
                set.iter().map(|(name, value)| format!("{name}={value}")).collect();
            cause.within(&format!("with {}", values.join(", ")))
        };
        let reading = ReadOptions(reading.clone());
        let reading = set.iter().fold(reading, |all, &(name, value)| all.set(name, value));
        let mut variant = Model::read(files.iter().cloned().map(File), &reading).map_err(here)?;
        // A review in a file is of one version, and so of no other variant.
        if is_vouched || variant.version() == model.version() {
            variant.review = model.review;
        }
        let report = simulate(&variant, options).map_err(here)?;
        summary.add(&values, &Subject::new(&report, job.subject(&variant)?), &report);
        let mut json = json!(report);
        json["set"] = json!(set.into_iter().collect::<BTreeMap<_, _>>());
        sweep.push(json);
        stop = report.stop().or(stop);
        // The other limits are each simulation's own, and the next may keep within them.
        if matches!(stop, Some(Stop::Time | Stop::Interrupt)) {
            break;
        }
    }
    let conclusion = if stop.is_some() { Conclusion::Undecided } else { Conclusion::Clear };
    Ok(Swept { head: Head::new(model.version(), stop), conclusion, sweep, summary })
}
