//! How a player chooses.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use multiagent_kernel::{self as kernel, Integer, MoveId};
use multiagent_model::{Choice, Kind, Problem};
use multiagent_solve::play::{self, Entry, Game};

use super::{
    SimulateOptions,
    best::{self, Effort, Unplannable},
};
use crate::{
    Error, Exchange, Model, Name, Refusal, View, error::Misuse, jobs::solve::intervals, name::text,
};

const RANDOM: &str = "random";
const MCTS: &str = "mcts";

/// A way to choose that is written in Rust. A closure of the same shape is one.
///
/// It should keep no memory and no generator of its own, so that a run depends on its number alone.
/// What a player needs to remember belongs in the model, as assets.
pub trait Agent: Send + Sync {
    /// One of the view's applicable exchanges, of which there is at least one, or `None` to give up
    /// the run. `random` is a fresh word for each choice, and tells nothing of any draw.
    fn choose(&self, view: &View<'_>, random: u64) -> Option<Exchange>;
}

impl<F: Fn(&View<'_>, u64) -> Option<Exchange> + Send + Sync> Agent for F {
    fn choose(&self, view: &View<'_>, random: u64) -> Option<Exchange> {
        self(view, random)
    }
}

/// How a player chooses in a simulation.
#[derive(Clone)]
pub struct Policy(Way);

#[derive(Clone)]
enum Way {
    Random,
    Named(String),
    Mcts(play::Mcts),
    Best(Effort),
    Agent(Arc<dyn Agent>),
}

impl Policy {
    /// The iterations for each choice of the policy `mcts`.
    pub const MCTS_ITERATIONS: u64 = 2_000;
    /// The single firings that it looks ahead.
    pub const MCTS_DEPTH: u64 = 100;

    /// Any rate that the player can fire, each as likely as any other, and then any valid numbers.
    pub fn random() -> Self {
        Self(Way::Random)
    }

    /// A priority list that the model declares, or else `random`, `mcts`, [`best`](Self::best) or
    /// `casual`. A list picks the highest numbers that are valid.
    ///
    /// `best` takes handicaps: `best:50%` has half of the time, `best:30minutes` so much of one limit,
    /// and `best:80%efficiency` wastes a fifth of every limit. `casual` is `best:25%:80%efficiency`.
    pub fn named(name: impl Name) -> Self {
        Self(Way::Named(text(name)))
    }

    /// The choice of a [tree search](crate::Mcts) from the player's view. A player with no reward
    /// tries to make the runs' [condition](crate::SimulateOptions::until) hold soon.
    pub fn mcts(iterations: u64, depth: u64) -> Self {
        Self(Way::Mcts(play::Mcts { iterations, depth }))
    }

    /// The plans of [`balance`](crate::balance), from the model's own start. The player gets the tools
    /// that pay, and what the runs' [condition](crate::SimulateOptions::until) or the model's goal asks for.
    ///
    /// ```
    /// use multiagent::{File, Model, Policy, ReadOptions, SimulateOptions, simulate};
    ///
    /// let text = "currency gold
    /// asset energy, day, house
    /// intended rate sleep: nothing -> day + 100 energy
    /// intended rate fish: 10 energy -> 7 gold
    /// rate dig: 20 energy -> 10 gold
    /// rate build: 700 gold -> house";
    /// let model = Model::read([File::new("game.econ", text)], &ReadOptions::new())?;
    /// let options = SimulateOptions::runs(1).policy(Policy::best()).until("house >= 1");
    /// assert_eq!(simulate(&model, &options)?.balance("day")?.mean(), Some(10.0));
    /// # Ok::<(), multiagent::Error>(())
    /// ```
    pub fn best() -> Self {
        Self(Way::Best(Effort::default()))
    }

    /// Whatever an agent says. An exchange that the player cannot make fails the simulation.
    pub fn agent(agent: impl Agent + 'static) -> Self {
        Self(Way::Agent(Arc::new(agent)))
    }

    fn built_in(&self, model: &Model) -> Option<Self> {
        match &self.0 {
            Way::Named(name) if model.checked().policy(name).is_some() => None,
            Way::Named(name) if name == RANDOM => Some(Self::random()),
            Way::Named(name) if name == MCTS => {
                Some(Self::mcts(Self::MCTS_ITERATIONS, Self::MCTS_DEPTH))
            }
            Way::Named(name) => Effort::named(name)?.ok().map(|effort| Self(Way::Best(effort))),
            _ => None,
        }
    }

    pub(super) fn label(&self, model: &Model, options: &SimulateOptions) -> String {
        let policy = self.built_in(model).unwrap_or_else(|| self.clone());
        let period = |name| model.period(name).ok();
        let own = period(options.per.as_deref()).filter(|own| Some(own) != period(None).as_ref());
        match (&policy.0, own.and_then(|own| model.period_name(&own))) {
            (Way::Best(effort), Some(period)) => format!("{effort} per {period}"),
            _ => format!("{policy:?}"),
        }
    }

    /// An agent's first illegal choice is left in `lapse`.
    pub(super) fn lower<'a>(
        &self,
        model: &'a Model,
        game: &'a Game,
        seat: usize,
        lapse: &'a OnceLock<Unplayable>,
        options: &SimulateOptions,
    ) -> Result<play::Policy<'a>, Error> {
        self.check_name(model)?;
        match self.built_in(model).unwrap_or_else(|| self.clone()).0 {
            Way::Best(effort) => {
                let strategy = best::strategy((model, game, seat), &effort, options)?;
                Ok(play::Policy::Follow(strategy.map(Arc::new)))
            }
            Way::Random => Ok(play::Policy::Random),
            Way::Named(name) => Self::lower_named(&name, model, game, seat),
            Way::Mcts(settings) => {
                check_aim(model, game, seat).map(|()| play::Policy::Mcts(settings))
            }
            Way::Agent(agent) => {
                let ask = move |sight: &[Integer], actions: &[MoveId], random| {
                    let view = lapse.get().is_none().then(|| View::of_sight(model, seat, sight))?;
                    let exchange = agent.choose(&view, random)?;
                    let chosen = view.lower(&exchange).ok().and_then(|lowered| {
                        let is_it = |it: &&MoveId| {
                            let firing = game.net[**it].exchange(1u8.into());
                            kernel::Exchange { chosen: lowered.chosen.clone(), ..firing } == lowered
                        };
                        let action = *actions.iter().find(is_it)?;
                        let law = &model.checked().rules().rates()[lowered.rate.index()];
                        let is_bare = law.choose.is_empty() && lowered.chosen.is_empty();
                        (is_bare || view.assess(&exchange).is_ok())
                            .then_some((action, lowered.chosen))
                    });
                    if chosen.is_none() {
                        let (player, rate) =
                            (model.seat_name(seat).to_owned(), exchange.rate().to_owned());
                        lapse.get_or_init(|| match view.assess(&exchange) {
                            Ok(_) => Unplayable::Batch { player, rate },
                            Err(refusal) => Unplayable::Refused { player, rate, refusal },
                        });
                    }
                    chosen
                };
                Ok(play::Policy::Asked(Arc::new(ask)))
            }
        }
    }

    pub(crate) fn lower_named(
        name: &str,
        model: &Model,
        game: &Game,
        seat: usize,
    ) -> Result<play::Policy<'static>, Error> {
        match Self::named(name).built_in(model).map(|it| it.0) {
            Some(Way::Mcts(settings)) => {
                check_aim(model, game, seat).map(|()| play::Policy::Mcts(settings))
            }
            Some(Way::Best(_)) => Err(Error::of(Unplannable::OutsideSimulation(name.to_owned()))),
            Some(_) => Ok(play::Policy::Random),
            None => priorities(model, name, seat).map(play::Policy::Priority),
        }
    }

    /// A misspelt name is refused even where no player comes to use it.
    pub(crate) fn check_name(&self, model: &Model) -> Result<(), Error> {
        let Way::Named(name) = &self.0 else { return Ok(()) };
        match Effort::named(name).filter(|_| model.checked().policy(name).is_none()) {
            Some(effort) => effort.map(drop),
            None if [RANDOM, MCTS].contains(&name.as_str()) => Ok(()),
            None => declared(model, name).map(drop),
        }
    }
}

/// Its name in reports.
impl fmt::Debug for Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Way::Random => formatter.write_str(RANDOM),
            Way::Named(name) => formatter.write_str(name),
            Way::Mcts(it) => write!(formatter, "{MCTS}({}, {})", it.iterations, it.depth),
            Way::Best(effort) => write!(formatter, "{effort}"),
            Way::Agent(_) => formatter.write_str("agent"),
        }
    }
}

pub(super) fn check_aim(model: &Model, game: &Game, seat: usize) -> Result<(), Error> {
    if game.seats[seat].rewards.is_empty() && game.until.is_none() {
        return Err(Error::of(Unplayable::NoAim(model.seat_name(seat).to_owned())));
    }
    Ok(())
}

fn declared<'a>(model: &'a Model, name: &str) -> Result<&'a [Choice], Error> {
    model.checked().policy(name).ok_or_else(|| {
        let built_in = [RANDOM, MCTS, Effort::BEST, Effort::CASUAL].map(str::to_owned);
        let known = model.checked().document().policies.iter().map(|policy| &policy.name);
        Error::of(Misuse::unknown(Kind::Policy, name, known.chain(&built_in)))
    })
}

fn priorities(model: &Model, name: &str, seat: usize) -> Result<Vec<Entry>, Error> {
    let (checked, choices) = (model.checked(), declared(model, name)?);
    // Everybody sees the time.
    let read = choices.iter().flat_map(|choice| &choice.when);
    let mut read = read.filter(|it| it.asset != checked.rules().unnamed_asset());
    if let Some(hidden) = read.find(|it| !checked.players()[seat].sees_in(it.account, it.asset)) {
        return Err(model.hidden(seat, hidden.account, hidden.asset));
    }
    let entry = |Choice { rates, when }: &Choice| {
        Some(Entry { rates: rates.clone(), when: intervals(checked, when)? })
    };
    Ok(choices.iter().filter_map(entry).collect())
}

/// Why a simulation cannot be played as it was asked for.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Unplayable {
    #[error("there must be one run or more, and their numbers must stay below 2^64")]
    Runs,
    #[error("a population has at most {} groups", super::SimulateOptions::MAX_GROUPS)]
    Groups,
    #[error("the model has no days: no time passes in it, and no intended rate is its period")]
    NoDays,
    #[error("`{0}` has nothing for a tree search to aim at")]
    NoAim(String),
    #[error("the agent of `{player}` chose `{rate}`, which is refused: {refusal}")]
    Refused { player: String, rate: String, refusal: Refusal },
    #[error("the agent of `{player}` chose several firings of `{rate}`, and a step is one")]
    Batch { player: String, rate: String },
}

impl Problem for Unplayable {
    fn code(&self) -> &'static str {
        match self {
            Self::Runs | Self::Groups => "bad-runs",
            Self::NoDays => "usage",
            Self::NoAim(_) => "no-reward",
            Self::Refused { .. } | Self::Batch { .. } => "bad-agent",
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::NoAim(_) => "declare a reward or a currency, or give a condition to play until",
            Self::NoDays => {
                "name the intended rate that ends a day with `--per`, or give `--steps`"
            }
            _ => return None,
        };
        Some(help.to_owned())
    }
}
