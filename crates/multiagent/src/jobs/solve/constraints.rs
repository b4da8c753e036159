//! The constraint solver, and the same problem for an outside solver and back.

use std::collections::HashMap;

use multiagent_kernel::{Budget, Integer, MoveId, Net, NoNet, RateId, SlotId, limits};
use multiagent_model::Problem;
use multiagent_solve::cp::{self, Fault, NoOrder, Unsuitable};
use serde::Serialize;

use super::{Answer, SolveReport, check_solvable, problem, steps};
use crate::{Amount, Error, File, Limits, Model, jobs::Head};

const NEVER_HELD: &str = "the goal asks an account for something that no rate gives it";

pub(super) fn answer(model: &Model, budget: &Budget) -> Result<Answer, Error> {
    let Some((problem, _)) = problem::of(model.checked()) else { return Ok(Answer::unreachable()) };
    let named = Named::of(model)?;
    let solved = cp::solve(named.net, &problem, budget).map_err(|why| named.refusal(why))?;
    let (cuts, lower_bound) = (Some(solved.rejected), solved.lower_bound.map(Amount));
    Ok(Answer { cuts, lower_bound, ..Answer::of(&named.net.moves, solved.proposal) })
}

/// The model's goal and first cost as an integer program in free MPS, for any outside solver.
///
/// Its columns count firings. Give that solver's answer to [`replay_solution`].
pub fn to_mps(model: &Model) -> Result<Mps, Error> {
    check_solvable(model)?;
    let (problem, _) = problem::of(model.checked()).ok_or_else(|| Error::of(Unfit::NeverHeld))?;
    let named = Named::of(model)?;
    let text = cp::mps(named.net, &problem, &|id| named.of_move(id), &|slot| model.label(slot));
    Ok(Mps { head: Head::new(model.version(), None), text })
}

/// What [`to_mps`] has written. As a report, it leaves out the text.
#[derive(Clone, Debug, Serialize)]
pub struct Mps {
    #[serde(flatten)]
    head: Head,
    #[serde(skip)]
    text: String,
}

impl Mps {
    /// The contents of the file.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Orders the counts of firings in an outside solver's solution file, and replays them.
///
/// It reads the files of HiGHS, CBC, SCIP and Gurobi, and plain lines of a name and a count. A
/// name is a column of [`to_mps`], or a rate. Counts that are no plan are
/// [`Rejected`](super::SolveOutcome::Rejected), and those that are one are never called optimal.
///
/// ```
/// use multiagent::{Condition, File, Limits, Model, Rate, SolveOutcome, replay_solution};
///
/// let model = Model::builder()
///     .assets(["egg", "spent"])
///     .rate(Rate::new("box").produce(6, "egg").produce(10, "spent"))
///     .goal(Condition::at_least(8, "egg"))
///     .minimize([(1, "spent")])
///     .build()?;
/// let replay = |text| replay_solution(&model, &File::new("eggs.sol", text), &Limits::new());
/// assert_eq!(replay("box 2")?.cost(), Some(&20.into()));
/// assert_eq!(replay("box 1")?.outcome(), SolveOutcome::Rejected);
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn replay_solution(model: &Model, file: &File, limits: &Limits) -> Result<SolveReport, Error> {
    check_solvable(model)?;
    let named = Named::of(model)?;
    let counts = named.read(file)?;
    limits.spend(|budget| {
        let rejected = |reason| Answer { rejection: Some(reason), ..Answer::default() };
        let order = |(problem, _)| cp::order(named.net, &problem, &counts, budget);
        let answer = match problem::of(model.checked()).map(order) {
            None => rejected(NEVER_HELD.to_owned()),
            Some(Ok(path)) => {
                Answer { plans: vec![steps(&named.net.moves, &path)], ..Answer::default() }
            }
            Some(Err(NoOrder::Stopped(stop))) => Answer { stop: Some(stop), ..Answer::default() },
            Some(Err(NoOrder::Unbalanced(slot, balance))) => {
                let fault = if balance < Integer::ZERO { "below 0" } else { "above its cap" };
                rejected(format!("{}, which is {fault}", named.closing(slot, balance)))
            }
            Some(Err(NoOrder::MissesGoal(slot, balance))) => {
                rejected(format!("{}, which misses the goal", named.closing(slot, balance)))
            }
            Some(Err(NoOrder::Stuck(id))) => rejected(format!(
                "the counts add up, but cannot be fired in any order: `{}` is left over",
                named.of_move(id)
            )),
        };
        SolveReport::replay(model, None, false, answer, budget)
    })
}

/// A net with the names that its model gives it.
struct Named<'a> {
    model: &'a Model,
    net: &'a Net,
    /// For each move, its place from 1 among those that are the same exchange.
    cases: Vec<usize>,
}

impl<'a> Named<'a> {
    /// The rate, its accounts and its chosen numbers, and which case it is if its formulas have several.
    fn of_move(&self, id: MoveId) -> String {
        let (checked, step) = (self.model.checked(), &self.net[id]);
        let mut name = self.model.rate_name(step.rate);
        let accounts: Vec<_> = step.accounts.iter().map(|&it| checked.account_name(it)).collect();
        if !accounts.is_empty() {
            name += &format!(" by {}", accounts.join(", "));
        }
        for (chosen, number) in checked.rate(step.rate).choose.iter().zip(&step.chosen) {
            name += &format!(" {}={number}", chosen.name);
        }
        match self.cases[id.index()] {
            1 => name,
            case => format!("{name} #{case}"),
        }
    }

    fn of(model: &'a Model) -> Result<Self, Error> {
        if let Err(NoNet::Varies(rate)) = model.checked().net() {
            return Err(placed(model, Unfit::Varies(model.rate_name(rate)), Some(rate)));
        }
        let (net, mut counts) = (model.net()?, HashMap::new());
        let cases = net.moves.iter().map(|step| {
            if model.checked().rules().is_constant(step.rate) {
                return 1;
            }
            let count = counts.entry((step.rate, &step.accounts, &step.chosen)).or_default();
            *count += 1;
            *count
        });
        Ok(Self { model, net, cases: cases.collect() })
    }

    fn closing(&self, slot: SlotId, balance: Integer) -> String {
        let balance = Amount(balance).to_major(self.model.decimals_of(slot));
        format!("the counts leave `{}` at {balance}", self.model.label(slot))
    }

    fn refusal(&self, why: Unsuitable) -> Error {
        let (unfit, id) = match why {
            Unsuitable::Unbounded(id) => (Unfit::Unbounded(self.of_move(id)), Some(id)),
            Unsuitable::ManyFirings(id) => (Unfit::ManyFirings(self.of_move(id)), Some(id)),
            Unsuitable::LargeAmounts(slot) => (Unfit::LargeAmounts(self.model.label(slot)), None),
            Unsuitable::LargeCosts => (Unfit::LargeCosts, None),
        };
        placed(self.model, unfit, id.map(|id| self.net[id].rate))
    }

    fn read(&self, file: &File) -> Result<Vec<(MoveId, u64)>, Error> {
        let text =
            encoding_rs::UTF_8.decode(file.bytes()).0.replace("\r\n", "\n").replace('\r', "\n");
        let moves: HashMap<_, _> = self.net.move_ids().map(|id| (self.of_move(id), id)).collect();
        cp::read_solution(&text, self.net, &|name| moves.get(name).copied()).map_err(|bad| {
            let mut lines = text.split('\n');
            let start = lines.by_ref().take(bad.line - 1).map(|line| line.len() + 1).sum();
            let bytes = start..start + lines.next().map_or(0, str::len);
            Error::at(Unfit::Solution(bad.fault), file.name(), &text, bytes)
        })
    }
}

/// An error, at the rate that it is about.
fn placed(model: &Model, unfit: Unfit, rate: Option<RateId>) -> Error {
    match rate.and_then(|rate| model.origins().rate(rate)) {
        Some(at) => Error::in_file(unfit, &at.file).within(&format!("line {}", at.line)),
        None => Error::of(unfit),
    }
}

#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error(
        "an integer program counts constant firings, and what `{0}` does depends on the clock, or \
         on the balances in too many ways"
    )]
    Varies(String),
    #[error("`cp` needs a bound on every rate, and finds none on how often `{0}` fires")]
    Unbounded(String),
    #[error("`{0}` may fire more than {most} times, which is more than `cp` counts", most = limits::CP_FIRINGS)]
    ManyFirings(String),
    #[error("the amounts of `{0}` are too large for `cp`")]
    LargeAmounts(String),
    #[error("the costs are too large for `cp`")]
    LargeCosts,
    #[error("{NEVER_HELD}, so there is no program to write")]
    NeverHeld,
    #[error(transparent)]
    Solution(Fault),
}

impl Problem for Unfit {
    fn code(&self) -> &'static str {
        match self {
            Self::Varies(_) => "varies",
            Self::Unbounded(_) => "unbounded-firings",
            Self::ManyFirings(_) | Self::LargeAmounts(_) | Self::LargeCosts => "too-large",
            Self::NeverHeld => "bad-goal",
            Self::Solution(_) => "bad-solution",
        }
    }

    fn help(&self) -> Option<String> {
        match self {
            Self::Varies(_) => Some("use the solver `astar`, `dijkstra` or `bfs`".into()),
            Self::Unbounded(_) | Self::ManyFirings(_) => {
                Some("declare `turns`, or cap what it makes with `max`, or use `astar`".into())
            }
            Self::LargeAmounts(_) | Self::LargeCosts => Some(format!(
                "it counts to {} times their common factor; round them, or use `astar`",
                limits::CP_AMOUNT
            )),
            Self::Solution(Fault::UnknownName(_)) => {
                Some("the solution must be for the MPS file of this very model".into())
            }
            Self::NeverHeld | Self::Solution(_) => None,
        }
    }
}
