//! A checked model, with its names and its version.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use multiagent_kernel::{
    AccountId, Condition, Economy, Net, Quantity, RateId, Rules, SlotId, TooManyBindings,
};

use crate::{
    Cause, Choice, Cost, Document, Fault, Names, Place, Player,
    document::{Asset, Assumption, FORMAT, Rate},
    lower::Lowering,
    players::Players,
    policies,
};

/// A document that has passed every check, and the kernel's rules for it. It never changes.
#[derive(Debug)]
pub struct Model {
    document: Document,
    version: String,
    names: Names,
    rules: Arc<Rules>,
    player: AccountId,
    currency: Option<SlotId>,
    goal: Vec<Condition>,
    costs: Vec<Cost>,
    estimates: Vec<(Vec<Condition>, Quantity)>,
    players: Players,
    ends: Vec<Condition>,
    policies: Vec<Vec<Choice>>,
    net: OnceLock<Result<Net, TooManyBindings>>,
}

impl Model {
    /// Checks a document. This is the one way in, for files, Rust programs and evidence alike.
    pub fn new(mut document: Document) -> Result<Self, Fault> {
        if document.format != FORMAT {
            return Err(Cause::Format(document.format).at(Place::Whole));
        }
        let names = Names::new(&document)?;
        // Lowered as it was written, so that even an amount of zero must name a declared asset.
        let lowering = Lowering::new(&document, &names)?;
        let currency = document.currency.as_ref().map(|name| names.asset(name)).transpose();
        let currency = currency.map_err(|cause| cause.at(Place::Currency))?;
        let (mut rules, _) = (lowering.rules()?, lowering.goal()?);
        let amounts_changed = document.normalize();
        let lowering = Lowering::new(&document, &names)?;
        if amounts_changed {
            drop(rules);
            rules = lowering.rules()?;
        }
        let (goal, player) = (lowering.goal()?, lowering.player);
        let (costs, estimates) = (lowering.costs(&rules)?, lowering.estimates()?);
        let ends = lowering.ends()?;
        Ok(Self {
            players: Players::new(&lowering, &rules, &ends)?,
            policies: policies::lower(&lowering)?,
            ends,
            costs,
            estimates,
            version: document.version(),
            currency: currency.and_then(|asset| rules.slot_of(player, asset)),
            rules: Arc::new(rules),
            document,
            names,
            player,
            goal,
            net: OnceLock::new(),
        })
    }

    /// The model as plain data. An id is a position in one of its lists.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// `sha256:` and the hash of the canonical JSON.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The id of every name.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The kernel's form of the model.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The solvers' form of the model.
    pub fn net(&self) -> Result<&Net, TooManyBindings> {
        self.net.get_or_init(|| Net::new(&self.rules)).as_ref().map_err(|error| *error)
    }

    /// The opening state.
    pub fn open(&self) -> Economy {
        Economy::open(self.rules.clone())
    }

    /// The account that is meant where none is named. It has a slot for every asset.
    pub fn player(&self) -> AccountId {
        self.player
    }

    /// The player's slot for the currency, if the model has one.
    pub fn currency(&self) -> Option<SlotId> {
        self.currency
    }

    /// What must all hold for the goal to be reached.
    pub fn goal(&self) -> &[Condition] {
        &self.goal
    }

    /// What a plan to the goal keeps low, the most important first.
    pub fn costs(&self) -> &[Cost] {
        &self.costs
    }

    /// Where each estimate applies, and its value, in the order of the document.
    pub fn estimates(&self) -> &[(Vec<Condition>, Quantity)] {
        &self.estimates
    }

    /// Whether any rate has outcomes.
    pub fn has_chance(&self) -> bool {
        self.rules.nature().is_some()
    }

    /// Who makes choices, in the order of their declaration. There is always one.
    pub fn players(&self) -> &[Player] {
        &self.players.list
    }

    /// The position of the player who fires a rate with these accounts, unless the house does.
    pub fn mover(&self, rate: RateId, accounts: &[AccountId]) -> Option<usize> {
        self.players.mover(rate, accounts)
    }

    /// Play is over once any one of these holds. The rules already refuse every firing then.
    pub fn ends(&self) -> &[Condition] {
        &self.ends
    }

    /// The entries of the policy with this name.
    pub fn policy(&self, name: &str) -> Option<&[Choice]> {
        let at = self.document.policies.iter().position(|policy| policy.name == name)?;
        Some(&self.policies[at])
    }

    /// The assumptions that nobody has confirmed.
    pub fn open_assumptions(&self) -> impl Iterator<Item = &Assumption> {
        self.document.assumptions.iter().filter(|assumption| !assumption.resolved)
    }

    /// The declaration of a rate.
    pub fn rate(&self, rate: RateId) -> &Rate {
        self.document.rates.one(rate.index())
    }

    /// The name of an account.
    pub fn account_name(&self, account: AccountId) -> &str {
        &self.document.accounts[account.index()].name
    }

    /// The declaration of a slot's asset. The clock and Nature's slots have none.
    pub fn asset_of(&self, slot: SlotId) -> Option<&Asset> {
        self.document.assets.get(self.rules.slot(slot).asset.index())
    }

    /// The slots that no rate can name. Every other slot's name has a dot in it.
    fn unnamed(&self) -> impl Iterator<Item = (&'static str, SlotId)> {
        let nature = self.rules.nature().into_iter();
        let nature =
            nature.flat_map(|it| [("seed", it.seed), ("draws", it.draws), ("pending", it.pending)]);
        nature.chain(self.rules.clock().map(|clock| ("turns", clock)))
    }

    /// `account.asset`, `turns`, `seed`, `draws` or `pending`.
    /// A name with a dot or a quote in it is quoted as in JSON, so
    /// that no two slots have one name.
    pub fn slot_name(&self, slot: SlotId) -> String {
        let Some(asset) = self.asset_of(slot) else {
            return self.unnamed().filter(|it| it.1 == slot).map(|it| it.0).collect();
        };
        let account = self.account_name(self.rules.slot(slot).account);
        format!("{}.{}", quote(account), quote(&asset.name))
    }

    /// The slot that [`Self::slot_name`] gives this name.
    pub fn slot_named(&self, name: &str) -> Option<SlotId> {
        if let Some((_, slot)) = self.unnamed().find(|it| it.0 == name) {
            return Some(slot);
        }
        let (account, rest) = unquote(name)?;
        let (asset, _) = unquote(rest.strip_prefix('.')?)?;
        let (account, asset) = (self.names.account(&account).ok()?, self.names.asset(&asset).ok()?);
        self.rules.slot_of(account, asset).filter(|&slot| self.slot_name(slot) == name)
    }
}

fn quote(name: &str) -> Cow<'_, str> {
    if name.contains(['.', '"']) { serde_json::json!(name).to_string().into() } else { name.into() }
}

/// The name that a text starts with, and the rest of the text.
fn unquote(text: &str) -> Option<(Cow<'_, str>, &str)> {
    if !text.starts_with('"') {
        let (name, rest) = text.split_at(text.find('.').unwrap_or(text.len()));
        return Some((name.into(), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let name = strings.next()?.ok()?;
    Some((name.into(), &text[strings.byte_offset()..]))
}
