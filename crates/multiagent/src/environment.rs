//! A model as learners take it: numbered actions, and what a player sees as machine words.
//!
//! ```
//! use multiagent::{Limits, Model, Rate, attest, environment::{Environment, Options}, verify};
//!
//! let fish = Rate::new("fish").produce(2, "gold");
//! let model = Model::builder().currency("gold").rate(fish).turns(3).build()?;
//! let environment = Environment::new(&model, &Options::new())?;
//!
//! let mut episode = environment.start(7);
//! while episode.ending().is_none() {
//!     let action = episode.offered().next().unwrap();
//!     episode.step(action);
//! }
//! assert_eq!(episode.observe(0).collect::<Vec<_>>(), [6, 0]);
//! let evidence = attest(&model, &episode.trace(), &Limits::new())?.unwrap();
//! assert!(verify(evidence, &Limits::new())?.is_valid());
//! # Ok::<(), multiagent::Error>(())
//! ```
//!
//! A player is known by its position among [`Model::players`], and any other number panics.

use std::{fmt, sync::Arc};

use multiagent_kernel::{Quantity, SlotId};
use multiagent_solve::play::{self, Arena, Game, Playbook};

use crate::{
    Amount, Ending, Error, Exchange, Model, Name, Policy, Proposal, Refusal, Step, View,
    error::Misuse,
    jobs::{condition, game},
    name::text,
};

/// Who chooses, and what an episode waits for.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    policies: Vec<(String, String)>,
    until: Option<String>,
}

impl Options {
    /// The caller chooses for every player.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves a player to a [named policy](Policy::named).
    pub fn policy_of(mut self, player: impl Name, policy: impl Name) -> Self {
        self.policies.push((text(player), text(policy)));
        self
    }

    /// Ends an episode as soon as this holds, as in a [simulation](crate::SimulateOptions::until).
    pub fn until(self, condition: impl Into<String>) -> Self {
        Self { until: Some(condition.into()), ..self }
    }
}

self_cell::self_cell! {
    struct Seated {
        owner: Model,
        #[covariant]
        dependent: Game,
    }
}

struct Shared {
    seated: Seated,
    arena: Arena,
    /// The positions in the state of an episode that each player sees.
    sights: Vec<Vec<usize>>,
}

/// The actions and the observations of a model, which are the same in every episode.
#[derive(Clone)]
pub struct Environment(Arc<Shared>);

impl Environment {
    /// It is an error if a number of the model is 2^62 or more.
    pub fn new(model: &Model, options: &Options) -> Result<Self, Error> {
        let until = options.until.as_deref().map(|it| condition(model, it)).transpose()?;
        let seated = Seated::try_new(model.clone(), |model| game(model, until.as_ref()))?;
        let game = seated.borrow_dependent();
        let mut policies = vec![None; game.seats.len()];
        for (player, name) in &options.policies {
            let seat = model.seat(player)?;
            policies[seat] = Some(Policy::lower_named(name, model, game, seat)?);
        }
        let arena = Arena::new(game, policies).ok_or_else(|| Error::of(Misuse::PastWords))?;
        let sight = |seat: &play::Seat| {
            let slots = game.net.slot_ids().map(|slot| (slot.index(), slot));
            let arrivals = (game.net.opening.len()..).zip(queues(model).iter().map(|it| it.1));
            let mut seen: Vec<_> =
                slots.chain(arrivals).filter(|it| seat.sees[it.1.index()]).collect();
            seen.sort_by_key(|(_, slot)| *slot);
            seen.into_iter().map(|(at, _)| at).collect()
        };
        let sights = game.seats.iter().map(sight).collect();
        Ok(Self(Arc::new(Shared { seated, arena, sights })))
    }

    /// The model.
    pub fn model(&self) -> &Model {
        self.0.seated.borrow_owner()
    }

    /// Every exchange of one unit that a player could ever make. An action is a position here.
    ///
    /// A rate that chooses numbers has an action for each choice, if those are at most 128.
    /// Otherwise it has 11, which are listed with no numbers, and each has a [share](Self::shares).
    pub fn actions(&self, player: usize) -> impl ExactSizeIterator<Item = Exchange> {
        let lowered = self
            .0
            .arena
            .actions(player)
            .iter()
            .map(|&id| self.game().net[id].exchange(Quantity::ONE));
        lowered.map(|exchange| Exchange::of(self.model(), &exchange))
    }

    /// For each action whose numbers follow the state, how far it goes from the lowest that are valid
    /// to the highest, in hundredths: 0, 10 and so on to 100.
    pub fn shares(&self, player: usize) -> impl ExactSizeIterator<Item = Option<u8>> {
        self.0.arena.actions(player).iter().map(|&id| self.playbook().percent(id))
    }

    /// The name of each slot that a player sees, and the most that it may hold. The turns that
    /// are left come last.
    ///
    /// Times are in milliseconds. `clock.coming.SLOT` is how much is on its way to a slot, and
    /// `clock.due.SLOT` is how long it is until the first of that arrives.
    pub fn observed(
        &self,
        player: usize,
    ) -> impl ExactSizeIterator<Item = (String, Option<Amount>)> {
        let model = self.model().checked();
        self.0.sights[player].iter().map(|&at| {
            if let Some(list) = at.checked_sub(model.rules().slots().len()) {
                let (slot, _) = queues(self.model())[list];
                return (format!("clock.due.{}", model.slot_name(slot)), None);
            }
            let id = SlotId::new(at);
            let slot = model.rules().slot(id);
            let most =
                if self.model().is_clock(id) { Some(&slot.opening) } else { slot.cap.as_ref() };
            (model.slot_name(id), most.cloned().map(Amount::of))
        })
    }

    /// Whether a player has a reward, if only the currency.
    pub fn is_rewarded(&self, player: usize) -> bool {
        !self.game().seats[player].rewards.is_empty()
    }

    /// Plays from the opening state to the caller's first choice. The seed decides every draw,
    /// and all that the house and the policies choose.
    pub fn start(&self, seed: u128) -> Episode {
        Episode { environment: self.clone(), played: self.0.arena.start(self.game(), seed) }
    }

    #[inline]
    fn game(&self) -> &Game<'_> {
        self.0.seated.borrow_dependent()
    }

    fn playbook(&self) -> &Playbook {
        self.model().playbook().expect("the game is made of it")
    }
}

/// Each slot that goods can be on their way to, and the slot that lists them.
fn queues(model: &Model) -> &[(SlotId, SlotId)] {
    model.checked().rules().time().map_or(&[], |clock| &clock.queues)
}

impl fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Environment").field(self.model()).finish()
    }
}

/// One play of an [`Environment`]. Who moves is decided as in a [simulation](crate::simulate).
#[derive(Clone, Debug)]
pub struct Episode {
    environment: Environment,
    played: play::Episode,
}

impl Episode {
    /// The player whose choice it waits for, until it has ended.
    #[inline]
    pub fn mover(&self) -> Option<usize> {
        self.played.mover
    }

    /// The actions that the mover can make now.
    #[inline]
    pub fn offered(&self) -> impl Iterator<Item = usize> {
        self.environment.0.arena.offered(&self.played)
    }

    /// Makes an action for the mover, and plays on to the caller's next choice. If the action is
    /// not offered, nothing changes and this is false.
    #[inline]
    pub fn step(&mut self, action: usize) -> bool {
        self.environment.0.arena.step(self.environment.game(), &mut self.played, action)
    }

    /// The exchange that one of the mover's actions is now, with its numbers.
    pub fn exchange(&self, action: usize) -> Option<Exchange> {
        let environment = &self.environment;
        let id = *environment.0.arena.actions(self.mover()?).get(action)?;
        let exchange = environment.playbook().exchange(id, &self.played.balances());
        Some(Exchange::of(environment.model(), &exchange))
    }

    /// What stands in the way of one of the mover's actions, as far as the mover sees.
    pub fn refusal(&self, action: usize) -> Option<Refusal> {
        let view = View::of_sight(self.environment.model(), self.mover()?, &self.played.balances());
        view.assess(&self.exchange(action)?).err()
    }

    /// The balance of each slot that a player [sees](Environment::observed).
    #[inline]
    pub fn observe(&self, player: usize) -> impl Iterator<Item = i64> {
        self.environment.0.sights[player].iter().map(|&at| self.played.state[at])
    }

    /// The sum that a player wants to raise, in minor units. It wraps around, so take the
    /// difference of two with `wrapping_sub`.
    #[inline]
    pub fn reward(&self, player: usize) -> i128 {
        self.environment.0.arena.reward(&self.played, player)
    }

    /// Why it has ended. It is cut where the turns run out, where a balance reaches 2^62, and
    /// where others make 100,000 firings, or 100 tree searches, with no choice for the caller.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.played.ending.map(Ending::of)
    }

    /// Nature's seed.
    pub fn seed(&self) -> u128 {
        self.played.seed
    }

    /// Everyone's firings so far, and after each draw its outcome.
    pub fn exchanges(&self) -> impl Iterator<Item = Exchange> {
        let lowered = self.environment.playbook().exchanges(&self.played.record);
        lowered.map(|exchange| Exchange::of(self.environment.model(), &exchange))
    }

    /// Those with the seed, to [`attest`](crate::attest).
    pub fn trace(&self) -> Proposal {
        Proposal::trace(self.seed(), self.exchanges().map(Step::from).collect::<Vec<_>>())
    }
}
