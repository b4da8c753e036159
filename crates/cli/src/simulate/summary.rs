//! What the terminal and the page say of a simulation. It is plain text, which each must escape.

use multiagent::{Amount, Distribution, Ending, SimulateReport};

use super::{Column, label};
use crate::wording::{self, count};

/// Past this, a float no longer has its last digits.
const WHOLE_FLOATS: f64 = 1e15;

/// The number that a report leads with.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Subject {
    Steps,
    /// By the slot's full name.
    Balance(String),
    /// By the player.
    Reward(String),
}

impl Subject {
    /// The target, or else what the model and the condition suggest is asked.
    pub(super) fn new(report: &SimulateReport, target: Option<String>) -> Self {
        let model = report.model();
        let currency = model.currency().and_then(|it| model.slot_name(it).ok());
        let has_rivals = model.players().nth(1).is_some();
        let reward = report.rewards().next().filter(|_| has_rivals || currency.is_none());
        match (target, reward, currency) {
            (Some(target), ..) => Self::Balance(target),
            _ if report.until().is_some() => Self::Steps,
            (_, Some((player, _)), _) => Self::Reward(player.to_owned()),
            (.., Some(currency)) => Self::Balance(currency),
            _ => Self::Steps,
        }
    }

    pub(crate) fn name(&self, report: &SimulateReport) -> String {
        match self {
            Self::Steps => "steps".to_owned(),
            Self::Balance(slot) => label(report, slot),
            Self::Reward(player) => format!("reward of {player}"),
        }
    }

    pub(crate) fn values<'a>(&self, report: &'a SimulateReport) -> Distribution<'a> {
        let values = match self {
            Self::Steps => Some(report.steps()),
            Self::Balance(slot) => report.balances().find(|it| it.0 == *slot).map(|it| it.1),
            Self::Reward(player) => report.reward(player.as_str()).ok(),
        };
        values.expect("its name came from the model")
    }
}

/// Rows of figures, each with its name first.
pub(crate) struct Table {
    pub(crate) head: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

/// The titles of [`figures`].
pub(super) const FIGURES: [&str; 7] = ["mean", "±", "lowest", "10%", "median", "90%", "highest"];

pub(crate) struct Summary<'a> {
    pub(crate) report: &'a SimulateReport,
    pub(crate) subject: Subject,
    /// The steps, the rewards, and each balance that some run left changed.
    pub(crate) table: Table,
}

impl<'a> Summary<'a> {
    pub(super) fn new(report: &'a SimulateReport, subject: Subject, slots: &[Column]) -> Self {
        // A lone player's reward is its currency unless it is declared, and has a row already.
        let has_rivals = report.model().players().nth(1).is_some();
        let rewards = report.rewards().map(|(player, it)| (Subject::Reward(player.to_owned()), it));
        let rewards = rewards.filter(|it| has_rivals || it.0 == subject);
        let changed = report.balances().zip(slots).filter(|((_, it), slot)| slot.is_changed(it));
        let balances = changed.map(|((name, it), _)| (Subject::Balance(name), it));
        let mut rows: Vec<_> =
            [(Subject::Steps, report.steps())].into_iter().chain(rewards).chain(balances).collect();
        rows.sort_by_key(|row| row.0 != subject);
        let row =
            |(of, it): (Subject, _)| [of.name(report)].into_iter().chain(figures(it)).collect();
        let head = [""].into_iter().chain(FIGURES).map(str::to_owned).collect();
        let rows = rows.into_iter().filter(|_| report.runs() > 0).map(row).collect();
        Self { report, subject, table: Table { head, rows } }
    }

    pub(crate) fn values(&self) -> Distribution<'a> {
        self.subject.values(self.report)
    }

    pub(crate) fn headline(&self) -> String {
        let (report, name, (mean, _)) = (self.report, self.name(), mean(self.values()));
        let (runs, unfinished) = (report.runs(), report.unfinished());
        let average = match (&self.subject, report.until()) {
            _ if runs == 0 => return "Undecided: no run was played to its end".to_owned(),
            (_, Some(until)) if unfinished == runs => return format!("No run reached {until}"),
            (Subject::Steps, Some(until)) if unfinished == 0 => {
                format!("it takes {} until {until}", count(mean, "step"))
            }
            (Subject::Steps, _) => format!("a run takes {}", count(mean, "step")),
            (Subject::Balance(_), Some(until)) if unfinished == 0 => {
                format!("{name} is {mean} when {until}")
            }
            (Subject::Balance(_), _) => format!("{name} ends at {mean}"),
            (Subject::Reward(_), _) => format!("the {name} is {mean}"),
        };
        let but = match (share(unfinished, runs), report.until()) {
            _ if unfinished == 0 => String::new(),
            (share, Some(until)) => format!(", but {share} of runs did not reach {until}"),
            (share, None) => format!(", but {share} of runs did not finish"),
        };
        format!("On average, {average}{but}")
    }

    pub(crate) fn name(&self) -> String {
        self.subject.name(self.report)
    }

    /// Sentences, each under a word.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let (report, values) = (self.report, self.values());
        let mut facts = Vec::new();
        if report.runs() > 0 {
            let [mean, _, lowest, p10, median, p90, highest] = figures(values);
            let interval = values.confidence().filter(|it| it.1.is_finite() && lowest != highest);
            let interval = interval.map(|(low, high)| {
                let [low, high] = [low, high].map(|end| float(end, (high - low) / 2.0));
                format!(", and between {low} and {high} with 95% confidence")
            });
            facts.push(("Mean", format!("{mean}{}", interval.unwrap_or_default())));
            if lowest != highest {
                let spread =
                    format!("10% of runs end at or below {p10}, and 90% at or below {p90}");
                facts.push(("Median", format!("{median}; {spread}")));
            }
            facts.push(("Runs", endings(report)));
        }
        if report.unfinished() > 0 {
            let is_cut = report.endings().any(|it| it.0 == Ending::Cut);
            let advice = match report.until() {
                Some(_) if is_cut => " Allow longer runs with --steps.",
                None if is_cut => " Say when a run ends with --until or --steps.",
                _ => "",
            };
            let text = format!("Unfinished runs count in every figure, as they stood.{advice}");
            facts.push(("Caution", text));
        }
        facts.push(("Played", played(report)));
        facts
    }
}

impl Column {
    pub(super) fn is_changed(&self, closing: &Distribution) -> bool {
        [closing.min(), closing.max()].into_iter().flatten().any(|it| it != self.opening)
    }
}

fn endings(report: &SimulateReport) -> String {
    let steps = count(wording::number(&report.steps().max().unwrap_or_default(), 0), "step");
    let parts = report.endings().map(|(ending, runs)| {
        let how = match ending {
            Ending::Reached => format!("reached {}", report.until().unwrap_or_default()),
            Ending::Over => "came to the end of play".to_owned(),
            Ending::Stuck => "had no move left".to_owned(),
            Ending::Cut => format!("stopped after {steps}"),
            _ => "gave up".to_owned(),
        };
        if runs == report.runs() { format!("all {how}") } else { format!("{runs} {how}") }
    });
    format!("{}: {}", report.runs(), parts.collect::<Vec<_>>().join(", "))
}

/// `o by random, x by mcts(2000, 100), with seed 0`.
pub(super) fn played(report: &SimulateReport) -> String {
    let policies: Vec<_> = report.policies().collect();
    let policies = match &policies[..] {
        [(_, first), rest @ ..] if rest.iter().all(|it| it.1 == *first) => {
            format!("by the policy {first}")
        }
        _ => {
            let each: Vec<_> =
                policies.iter().map(|(who, how)| format!("{who} by {how}")).collect();
            wording::names(&each, 8)
        }
    };
    format!("{policies}, with seed {}", report.seed())
}

/// A figure for each of [`FIGURES`]. A percentile that is not exact has a `~`.
pub(super) fn figures(values: Distribution) -> [String; 7] {
    let amount = |it: Option<Amount>| {
        it.map(|it| wording::within(&it, values.decimals(), 0)).unwrap_or_default()
    };
    let about = if values.is_exact() { "" } else { "~" };
    let [p10, median, p90] =
        [10, 50, 90].map(|percent| format!("{about}{}", amount(values.percentile(percent))));
    let (mean, margin) = mean(values);
    [mean, margin, amount(values.min()), p10, median, p90, amount(values.max())]
}

/// The mean and half of its confidence interval, to the digits that the runs can vouch for.
fn mean(values: Distribution) -> (String, String) {
    match (values.mean().zip(values.confidence()), values.min()) {
        (Some((mean, (low, high))), least) if least != values.max() => {
            let margin = (high - low) / 2.0;
            (float(mean, margin), float(margin, margin))
        }
        (_, only) => {
            let only = only.map(|it| wording::within(&it, values.decimals(), 0));
            (only.unwrap_or_default(), String::new())
        }
    }
}

/// A number to the first digit of its margin, or to the second where the first is a 1.
fn float(number: f64, margin: f64) -> String {
    match number.abs() {
        ..WHOLE_FLOATS if margin > 0.0 => {
            format!("{number:.*}", (-(margin / 2.0).log10().floor()).max(0.0) as usize)
        }
        ..WHOLE_FLOATS => number.to_string(),
        size if size.is_finite() => format!("{number:.3e}"),
        _ => "beyond 1e308".to_owned(),
    }
}

/// A percentage that never rounds to none or all unless it is.
pub(crate) fn share(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole as f64 {
        _ if part == 0 => "0%".to_owned(),
        _ if part == whole => "100%".to_owned(),
        ..0.1 => "<0.1%".to_owned(),
        99.9.. => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}
