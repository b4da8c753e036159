//! Players, the end of play and policies, as they are written in Rust.

use multiagent_evidence::document;

use super::{ModelBuilder, term};
use crate::{Amount, Condition, Name, Slot, name::text};

/// An account that makes choices. It sees everything until it is told what it sees, and wants the
/// currency until it is given a reward.
#[derive(Clone, Debug)]
#[must_use]
pub struct Player(document::Player);

impl Player {
    /// The player of a declared account.
    pub fn new(account: impl Name) -> Self {
        Self(document::Player { account: text(account), ..Default::default() })
    }

    /// Lets it see one slot of an account. It always sees its rewards, and what ends play.
    pub fn sees(self, account: impl Name, asset: impl Name) -> Self {
        self.seeing(Some(text(account)), Some(text(asset)))
    }

    /// Lets it see all that an account holds.
    pub fn sees_account(self, account: impl Name) -> Self {
        self.seeing(Some(text(account)), None)
    }

    /// Lets it see how much of an asset every account holds.
    pub fn sees_asset(self, asset: impl Name) -> Self {
        self.seeing(None, Some(text(asset)))
    }

    fn seeing(mut self, account: Option<String>, asset: Option<String>) -> Self {
        self.0.view.get_or_insert_default().push(document::Seen { account, asset });
        self
    }

    /// Adds a term to the sum that it wants to raise. The weight may be negative.
    pub fn reward(mut self, weight: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.0.rewards.push(term(weight.into(), slot.into()));
        self
    }
}

impl ModelBuilder {
    /// Adds a player. Its rates may read only what it sees.
    pub fn player(mut self, player: Player) -> Self {
        self.document.players.push(player.0);
        self
    }

    /// Ends play once this holds, or any other that is given so. No rate fires after that.
    pub fn end_when(mut self, condition: Condition) -> Self {
        self.document.ends.push(self.amounts.guard(condition));
        self
    }

    /// Adds a choice at the end of a [priority list](crate::Policy::named): a rate or a schema, and
    /// what must hold for it to be chosen.
    pub fn policy(
        mut self,
        policy: impl Name,
        rate: impl Name,
        when: impl IntoIterator<Item = Condition>,
    ) -> Self {
        let (name, policies) = (text(policy), &mut self.document.policies);
        let choice = document::Choice { rate: text(rate), guards: self.amounts.guards(when) };
        match policies.iter_mut().find(|policy| policy.name == name) {
            Some(policy) => policy.choices.push(choice),
            None => policies.push(document::Policy { name, choices: vec![choice] }),
        }
        self
    }
}
