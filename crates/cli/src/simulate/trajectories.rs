//! Every step of every run, as CSV or JSON Lines. A run is written before the next is played.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use multiagent::{
    Amount, Exchange, Model, SimulateOptions, SimulateReport, front::Column, trace_all,
};
use serde::{Serialize, Serializer};

use crate::{
    failure::Failure,
    output::{Destination, Output},
    terminal::printable,
};

/// The columns before the balances.
const HEAD: [&str; 5] = ["run", "step", "rate", "roles", "outcome"];

pub(super) struct Trajectories {
    destination: Destination,
    is_csv: bool,
}

/// The balances after a step. Step 0 is the opening state, and has no firing.
struct Row<'a> {
    run: u64,
    step: u64,
    firing: Option<Exchange>,
    outcomes: Vec<usize>,
    slots: &'a [Column],
    held: &'a [Amount],
}

impl Trajectories {
    /// `None` if the flag is not given.
    pub(super) fn new(flag: &Option<PathBuf>, inputs: &[PathBuf]) -> Result<Option<Self>, Failure> {
        let Some(path) = flag else { return Ok(None) };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_csv = match extension.as_str() {
            "csv" => true,
            "jsonl" | "ndjson" => false,
            _ => return Err(Failure::TrajectoryFormat(path.to_owned())),
        };
        let destination = Destination::of_flag(Output::Trajectories, flag, inputs, &[])?;
        Ok(destination.map(|destination| Self { destination, is_csv }))
    }

    /// Plays the runs, and reports on just those that it has written.
    pub(super) fn play(
        &self,
        model: &Model,
        options: &SimulateOptions,
        slots: &[Column],
    ) -> Result<SimulateReport, Failure> {
        let unwritable = |cause| self.destination.unwritable(cause);
        let each_row = |write: &mut dyn FnMut(Row) -> io::Result<()>| {
            trace_all(model, options, |run, trace| {
                let (mut exchanges, mut step) = (trace.exchanges().peekable(), 0);
                let walked = trace.walk(|held| {
                    let firing = exchanges.next_if(|_| step > 0);
                    let drawn = || exchanges.next_if(|it| it.outcome().is_some())?.outcome();
                    let outcomes = std::iter::from_fn(drawn).collect();
                    let row = Row { run, step, firing, outcomes, slots, held };
                    step += 1;
                    write(row)
                });
                walked.map_err(unwritable)
            })
        };
        self.destination.stream(|file| {
            if self.is_csv {
                let mut table = csv::Writer::from_writer(file);
                let head = HEAD.into_iter().chain(slots.iter().map(|it| it.name.as_str()));
                table.write_record(head.map(inert)).map_err(|it| unwritable(it.into()))?;
                let report = each_row(&mut |row| Ok(table.write_record(row.cells())?))?;
                table.flush().map(|()| report).map_err(unwritable)
            } else {
                let mut lines = BufWriter::new(file);
                let report = each_row(&mut |row| {
                    serde_json::to_writer(&mut lines, &row.line())?;
                    lines.write_all(b"\n")
                })?;
                lines.flush().map(|()| report).map_err(unwritable)
            }
        })
    }
}

/// A name that no spreadsheet takes for a formula.
fn inert(name: &str) -> String {
    let name = printable(name);
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name }
}

impl Row<'_> {
    fn roles(&self) -> impl Iterator<Item = (&str, &str)> {
        self.firing.iter().flat_map(Exchange::roles)
    }

    fn chosen(&self) -> impl Iterator<Item = (&str, &str)> {
        self.firing.iter().flat_map(Exchange::chosen)
    }

    fn cells(&self) -> impl Iterator<Item = String> {
        let given = self.roles().chain(self.chosen());
        let roles: Vec<_> = given.map(|(name, value)| format!("{name}={value}")).collect();
        let first = [
            self.run.to_string(),
            self.step.to_string(),
            inert(self.firing.as_ref().map_or("", Exchange::rate)),
            inert(&roles.join(" ")),
            Vec::from_iter(self.outcomes.iter().map(usize::to_string)).join(" "),
        ];
        let balances = self.held.iter().zip(self.slots).map(|(it, of)| it.to_major(of.decimals));
        first.into_iter().chain(balances)
    }

    fn line(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Line<'a> {
            run: u64,
            step: u64,
            rate: Option<&'a str>,
            roles: BTreeMap<&'a str, &'a str>,
            #[serde(skip_serializing_if = "BTreeMap::is_empty")]
            chosen: BTreeMap<&'a str, &'a str>,
            outcome: Option<usize>,
            #[serde(rename = "laterOutcomes", skip_serializing_if = "<[_]>::is_empty")]
            later: &'a [usize],
            #[serde(serialize_with = "balances")]
            balances: &'a Row<'a>,
        }
        fn balances<S: Serializer>(row: &Row, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(row.slots.iter().map(|it| &it.name).zip(row.held))
        }
        let Self { run, step, .. } = *self;
        let outcome = self.outcomes.first().copied();
        let later = self.outcomes.get(1..).unwrap_or_default();
        let (roles, chosen) = (self.roles().collect(), self.chosen().collect());
        let rate = self.firing.as_ref().map(Exchange::rate);
        Line { run, step, rate, roles, chosen, outcome, later, balances: self }
    }
}
