//! The sentences that the terminal, the page and SARIF share. They are plain text, which each must still escape.

mod story;

use multiagent::{
    Amount, AuditReport, Basis, Exchange, Fix, Good, Location, Loop, Model, Step, Stop, Verdict,
    Withheld,
};

pub(crate) use self::story::{excuse, goods, label, lead, limits, story};

/// Characters in the longest number that a sentence writes out.
const LONGEST_NUMBER: usize = 200;

pub(crate) const SCOPE: &str =
    "This speaks of the model as written, not of any program that implements it.";

/// `1 loop`, `2 loops`.
pub(crate) fn count(number: impl ToString, thing: &str) -> String {
    match number.to_string().as_str() {
        "1" => format!("1 {thing}"),
        number => format!("{number} {thing}s"),
    }
}

/// `a, b and 3 more`.
pub(crate) fn names(names: &[impl AsRef<str>], most: usize) -> String {
    let named = names.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > most { format!("{named} and {} more", names.len() - most) } else { named }
}

/// An amount in major units.
pub(crate) fn number(amount: &Amount, decimals: u32) -> String {
    within(amount, decimals, LONGEST_NUMBER)
}

/// An amount in major units, or its two ends and its length where it is longer than `room`.
pub(crate) fn within(amount: &Amount, decimals: u32, room: usize) -> String {
    let text = amount.to_major(decimals);
    if text.len() <= room.max(24) {
        return text;
    }
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    format!("{}…{} ({digits} digits)", &text[..6], &text[text.len() - 4..])
}

/// `12.50 gold`.
pub(crate) fn of_target(report: &AuditReport, amount: &Amount) -> String {
    format!("{} {}", number(amount, report.decimals()), report.target())
}

/// `11 steps`.
pub(crate) fn length(steps: &[Step]) -> String {
    count(number(&Step::firings(steps), 0), "step")
}

/// `2 loops repeat forever, and 1 loop pays on average`.
pub(crate) fn repeating<'a>(loops: impl Iterator<Item = &'a Loop>) -> String {
    let (certain, expected): (Vec<&Loop>, _) =
        loops.filter(|it| it.is_endless()).partition(|it| it.basis() == Basis::Certain);
    let kinds = [(certain.len(), "repeat", "forever"), (expected.len(), "pay", "on average")];
    let kinds = kinds.into_iter().filter(|kind| kind.0 > 0).map(|(loops, verb, how)| {
        format!("{} {verb}{} {how}", count(loops, "loop"), if loops == 1 { "s" } else { "" })
    });
    kinds.collect::<Vec<_>>().join(", and ")
}

/// ` on average`, for what holds only so.
pub(crate) fn on_average(basis: impl Into<Option<Basis>>) -> &'static str {
    if basis.into() == Some(Basis::Expected) { " on average" } else { "" }
}

/// The gain and the steps of a pass, in round numbers where the exact ones are too long to read.
pub(crate) fn pass(found: &Loop) -> (&Amount, &[Step]) {
    found.rounded().map_or((found.gain(), found.steps()), |it| (it.gain(), it.steps()))
}

/// What an exchange of a plan does. A plan that names no outcome counts each draw as its average.
pub(crate) fn effects<'a>(
    model: &'a Model,
    plan: &[Step],
) -> impl Fn(&Exchange) -> Vec<Good> + use<'a> {
    fn names_outcomes(plan: &[Step]) -> bool {
        plan.iter().any(|step| match step {
            Step::Exchange(exchange) => exchange.outcome().is_some(),
            Step::Repeat { steps, .. } => names_outcomes(steps),
            _ => false,
        })
    }
    let effect = if names_outcomes(plan) { Model::effect } else { Model::mean_effect };
    move |exchange| effect(model, exchange).unwrap_or_default()
}

/// `gamble`, or `gamble draws outcome 2`.
pub(crate) fn doing(exchange: &Exchange) -> String {
    let outcome = exchange.outcome().map(|outcome| format!(" draws outcome {outcome}"));
    format!("{}{}", exchange.rate(), outcome.unwrap_or_default())
}

/// The headline of a report on one target. It leads with a loop that the verdict does not tell of.
pub(crate) fn headline(report: &AuditReport, number: impl Fn(&Amount, u32) -> String) -> String {
    let lead = lead(report.model(), report.loops().iter());
    lead.filter(|_| report.verdict() != Verdict::Unbounded)
        .unwrap_or_else(|| answer(report, number))
}

/// The verdict on one target. `number` writes an amount, abridged as suits the reader.
pub(crate) fn answer(report: &AuditReport, number: impl Fn(&Amount, u32) -> String) -> String {
    let (target, loops) = (report.target(), report.loops());
    let is_doubted = report.open_assumptions().len() > report.model().open_assumptions().len();
    let but = match loops.len() {
        _ if loops.iter().any(Loop::is_finding) => String::new(),
        0 if is_doubted || !report.warnings().is_empty() => {
            ", but a loop could be hidden".to_owned()
        }
        0 if report.is_complete() => format!(", and no loop pays{}", on_average(report.basis())),
        0 => String::new(),
        1 => ", but 1 loop pays".to_owned(),
        many => format!(", but {many} loops pay"),
    };
    match (report.verdict(), report.bound()) {
        (Verdict::Unbounded, _) => {
            let is_told =
                |it: &&Loop| it.is_endless() && it.target() == target && it.needs().is_empty();
            let others = match loops.iter().filter(|it| !is_told(it)).count() {
                0 => String::new(),
                1 => "; 1 more loop pays".to_owned(),
                others => format!("; {others} more loops pay"),
            };
            format!("Unlimited {target}: {}{others}", repeating(loops.iter().filter(is_told)))
        }
        (Verdict::Bounded, Some(bound)) if *bound == 0 => {
            format!("Bounded: {target} never rises above its start{but}")
        }
        (Verdict::Bounded, Some(bound)) => {
            format!(
                "Bounded: at most {} {target} can be gained{but}",
                number(bound, report.decimals())
            )
        }
        (Verdict::Fair, _) if report.basis() == Some(Basis::Expected) => {
            format!("Fair: {target} grows without end only by {}{but}", sources(report))
        }
        (Verdict::Fair, _) => format!("Fair: {target} comes only from intended rates{but}"),
        _ if loops.is_empty() => {
            format!("Unknown: no loop was found, and no bound on {target} was proved")
        }
        _ => format!("Unknown: no bound on {target} was proved{but}"),
    }
}

/// What adds value under a verdict of fair.
pub(crate) fn sources(report: &AuditReport) -> &'static str {
    match (report.basis(), report.income().iter().any(|it| *it.worth() > 0)) {
        (Some(Basis::Expected), true) => "intended rates and luck",
        (Some(Basis::Expected), false) => "luck",
        _ => "intended rates",
    }
}

/// How a report stands to `--max-gain`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Allowance {
    Kept,
    Passed,
    Open,
}

pub(crate) fn allowance(report: &AuditReport) -> Option<(Allowance, String)> {
    let most = report.max_gain()?;
    let above = report.best().map(|best| best.gain()).filter(|&gain| gain > most);
    let (state, text) = match above {
        _ if report.verdict() == Verdict::Unbounded => {
            (Allowance::Passed, "any amount can be gained".to_owned())
        }
        Some(gain) => (Allowance::Passed, format!("{} can be gained", of_target(report, gain))),
        None if report.bound().is_some_and(|bound| bound <= most) => {
            (Allowance::Kept, "no more can be gained".to_owned())
        }
        None => (Allowance::Open, "it is not known whether more can be gained".to_owned()),
    };
    Some((state, format!("A gain of {} is allowed, and {text}.", of_target(report, most))))
}

pub(crate) fn stopped(stop: Stop) -> String {
    let limit = match stop {
        Stop::States => " Raise the limit with --max-states.",
        Stop::Time => " Raise the limit with --max-seconds.",
        Stop::Memory => " Raise the limit with --max-memory.",
        Stop::Digits => " Raise the limit with --max-digits.",
        _ => "",
    };
    format!("The audit stopped early: {stop}. It may have missed something.{limit}")
}

/// `+5 gold every 11 steps`.
pub(crate) fn pace(found: &Loop) -> String {
    pace_with(found, number)
}

/// The same, with amounts abridged as suits the reader.
pub(crate) fn pace_with(found: &Loop, number: impl Fn(&Amount, u32) -> String) -> String {
    let (gain, steps) = pass(found);
    let length = count(number(&Step::firings(steps), 0), "step");
    let pass = if length == "1 step" { "step" } else { &length };
    let about = if found.rounded().is_some() { "about " } else { "" };
    let gain = number(gain, found.decimals());
    format!("{about}+{gain} {} every {pass}{}", found.target(), on_average(found.basis()))
}

/// Why steps may not repeat forever, whoever reviews the model and whatever is drawn.
pub(crate) fn obstacles(withheld: &[Withheld]) -> Option<String> {
    let of_loop = |it: &&Withheld| {
        !matches!(it, Withheld::Unreviewed | Withheld::OpenAssumptions | Withheld::Draw)
    };
    let reasons: Vec<_> = withheld.iter().filter(of_loop).map(|it| it.to_string()).collect();
    (!reasons.is_empty()).then(|| reasons.join(", and "))
}

/// `pay at most 7 gold, not 8`.
pub(crate) fn repricing(
    target: &str,
    decimals: u32,
    fix: &Fix,
    number: impl Fn(&Amount, u32) -> String,
) -> String {
    let (verb, from, to) = match (fix.from().clone(), fix.to().clone()) {
        (from, to) if from > 0 && to >= 0 => ("pay at most", from, to),
        (from, to) => ("cost at least", -from, -to),
    };
    let net = if fix.is_net() { ", on balance" } else { "" };
    format!("{verb} {} {target}, not {}{net}", number(&to, decimals), number(&from, decimals))
}

/// Where something stands in a user's file.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) file: &'a str,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) cell: Option<&'a str>,
}

impl<'a> Place<'a> {
    pub(crate) fn of_fix(fix: &'a Fix) -> Option<Self> {
        Some(Self { file: fix.file()?, line: fix.line(), column: fix.column(), cell: fix.cell() })
    }

    pub(crate) fn of_location(it: &'a Location) -> Self {
        Self { file: it.file(), line: Some(it.line()), column: Some(it.column()), cell: it.cell() }
    }

    /// `shop.econ:9`, or `shop.xlsx, Prices!B7`.
    pub(crate) fn text(self) -> String {
        match (self.cell.filter(|cell| cell.contains('!')), self.line) {
            (Some(cell), _) => format!("{}, {cell}", self.file),
            (None, Some(line)) => format!("{}:{line}", self.file),
            (None, None) => self.file.to_owned(),
        }
    }
}
