//! A tree search for one choice, which can be written down and taken up again.

mod accounts;

use multiagent_kernel::Integer;
use multiagent_solve::play::{Question, Statistics};

use super::{game, policy::check_aim};
use crate::{Error, Exchange, Limits, Model, Stop, View};

/// Monte Carlo tree search (UCT) for the choice of one player, who wants its reward high.
///
/// Every other player is taken to want its own reward, and to act on its own view. Draws are
/// sampled by their odds. The search is given a [`View`], so it cannot read a hidden slot or
/// Nature's seed: it samples the states that could have led to what the player sees.
///
/// ```
/// use multiagent::{Limits, Mcts, Model, Rate};
///
/// let model = Model::builder()
///     .currency("gold")
///     .assets(["egg", "hen"])
///     .holds(1, "egg")
///     .rate(Rate::new("sell_egg").consume(1, "egg").produce(1, "gold"))
///     .rate(Rate::new("hatch").consume(1, "egg").produce(1, "hen"))
///     .rate(Rate::new("sell_hen").consume(1, "hen").produce(5, "gold"))
///     .build()?;
/// let mut search = Mcts::new(&model.open().view("player")?, 10, 7);
/// search.run(100, &Limits::new())?;
/// assert_eq!(search.best().unwrap().rate(), "hatch");
/// # Ok::<(), multiagent::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mcts {
    model: Model,
    seat: usize,
    sight: Vec<Integer>,
    depth: u64,
    seed: u64,
    statistics: Statistics,
}

impl Mcts {
    /// A search that has not started, and will look this many single firings ahead.
    pub fn new(view: &View<'_>, depth: u64, seed: u64) -> Self {
        let (model, seat, sight) = view.sight();
        Self { model: model.clone(), seat, sight, depth, seed, statistics: Statistics::default() }
    }

    /// Plays out so many more games. It gives the limit that stopped it, and then none of them count.
    pub fn run(&mut self, iterations: u64, limits: &Limits) -> Result<Option<Stop>, Error> {
        let game = game(&self.model, None)?;
        check_aim(&self.model, &game, self.seat)?;
        let question =
            Question { player: self.seat, sight: &self.sight, seed: self.seed, depth: self.depth };
        let grown =
            limits.spend(|budget| self.statistics.extend(&game, &question, iterations, budget));
        Ok(grown.err().map(Stop::of))
    }

    /// The exchange that it has tried most. There is none before it has run, or with no choice.
    pub fn best(&self) -> Option<Exchange> {
        let best = self.statistics.best()?;
        Some(Exchange::of(&self.model, &self.model.playbook().ok()?.exchange(best, &self.sight)))
    }
}
