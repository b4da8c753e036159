//! One simulation for each combination of some values of `let`s.
//!
//! All have the same seed, so a difference between two rows is less often luck.

use std::{collections::BTreeMap, iter};

use multiagent::{Amount, Conclusion, File, Model, SimulateOptions, SimulateReport, Stop};
use serde::{Serialize, Serializer, ser::SerializeMap};
use serde_json::{Value, json};

use super::{
    Misuse, Simulate, Subject, Table, share, slot,
    summary::{FIGURES, figures, played},
};
use crate::{
    failure::Failure,
    input, review,
    watch::Watch,
    wording::{self, count},
};

/// The most simulations in one command.
pub(super) const POINTS: usize = 1_000;

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    name: String,
    values: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum BadSweep {
    #[error("write a name and its values, as in price=10,20,50 or price=1..5")]
    Form,
    #[error("write a rising range with a stride above 0, as in 1..5, 1%..5% or 0..1:0.25")]
    Range,
    #[error("a sweep has at most {POINTS} values")]
    TooLong,
}

impl Sweep {
    pub(super) fn parse(text: &str) -> Result<Self, BadSweep> {
        let (name, list) = input::setting(text).map_err(|_| BadSweep::Form)?;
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

/// Each combination, with the last sweep changing fastest.
fn points(flags: &Simulate) -> Result<Vec<Vec<(&str, &str)>>, Misuse> {
    let mut named: Vec<_> = flags.model.inputs.set.iter().map(|it| &it.0).collect();
    let mut points = vec![Vec::new()];
    for Sweep { name, values } in &flags.sweep {
        if named.contains(&name) {
            return Err(Misuse::SweptTwice(name.clone()));
        } else if points.len() * values.len() > POINTS {
            return Err(Misuse::TooManyPoints);
        }
        named.push(name);
        let pairs = points.iter().flat_map(|point| values.iter().map(move |it| (point, it)));
        points = pairs.map(|(point, it)| [&point[..], &[(&**name, &**it)]].concat()).collect();
    }
    Ok(points)
}

/// What came of a sweep. It keeps the figures of each simulation, and not its model.
pub(crate) struct Swept {
    /// The model with no value swept.
    pub(crate) model: Model,
    pub(crate) conclusion: Conclusion,
    /// The last limit that any simulation reached.
    pub(crate) stop: Option<Stop>,
    pub(crate) headline: String,
    pub(crate) played: String,
    pub(crate) table: Table,
    reports: Vec<Value>,
}

pub(super) fn play(
    flags: &Simulate,
    files: &[File],
    options: &SimulateOptions,
    watch: &Watch,
) -> Result<Swept, Failure> {
    let (inputs, points) = (&flags.model.inputs, points(flags)?);
    let read = |reading| {
        let files = files.to_vec();
        watch.cover(move || Ok(Model::read(files, &reading)))
    };
    let (model, _) = review::look_up(read(input::options(inputs))??, &flags.model)?;
    let names: Vec<_> = flags.sweep.iter().map(|it| it.name.as_str()).collect();
    let head = names.iter().chain(&FIGURES).chain(&["runs", "unfinished"]);
    let mut swept = Swept {
        model,
        conclusion: Conclusion::Clear,
        stop: None,
        headline: String::new(),
        played: String::new(),
        table: Table { head: head.map(|&it| it.to_owned()).collect(), rows: Vec::new() },
        reports: Vec::new(),
    };
    for point in &points {
        let here = |cause| {
            let values: Vec<_> = point.iter().map(|(name, it)| format!("{name}={it}")).collect();
            Failure::InSweep(values.join(", "), cause)
        };
        let reading = point.iter().fold(input::options(inputs), |all, it| all.set(it.0, it.1));
        let model = match read(reading) {
            Err(Failure::Stopped(stop)) if !swept.reports.is_empty() => {
                (swept.stop, swept.conclusion) = (Some(stop), Conclusion::Undecided);
                break;
            }
            read => read?.map_err(here)?,
        };
        let (model, _) = review::look_up(model, &flags.model)?;
        let target = slot(&model, "--target", &flags.target)?;
        let report = multiagent::simulate(&model, options).map_err(here)?;
        let subject = Subject::new(&report, target);
        swept.add(point, &subject, &report);
        if swept.headline.is_empty() {
            let when = report.until().map_or("at the end".to_owned(), |it| format!("until {it}"));
            let (name, by) = (subject.name(&report), wording::names(&names, names.len()));
            swept.headline = format!("{name} {when}, by {by}");
            swept.played = format!("{} {}", count(points.len(), "simulation"), played(&report));
        }
        // The other limits are each simulation's own, and the next may keep within them.
        if matches!(report.stop(), Some(Stop::Time | Stop::Interrupt)) {
            break;
        }
    }
    Ok(swept)
}

impl Swept {
    fn add(&mut self, point: &[(&str, &str)], subject: &Subject, report: &SimulateReport) {
        if report.stop().is_some() {
            (self.stop, self.conclusion) = (report.stop(), report.conclusion());
        }
        let values = point.iter().map(|it| it.1.to_owned());
        let runs = [report.runs().to_string(), share(report.unfinished(), report.runs())];
        self.table.rows.push(values.chain(figures(subject.values(report))).chain(runs).collect());
        let mut report = json!(report);
        report["set"] = json!(point.iter().copied().collect::<BTreeMap<_, _>>());
        self.reports.push(report);
    }
}

impl Serialize for Swept {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (head, mut map) =
            (json!(multiagent::check(&self.model)), serializer.serialize_map(None)?);
        for field in ["schemaVersion", "engine", "version"] {
            map.serialize_entry(field, &head[field])?;
        }
        map.serialize_entry("stop", &self.stop)?;
        map.serialize_entry("conclusion", &self.conclusion)?;
        map.serialize_entry("sweep", &self.reports)?;
        map.end()
    }
}
