//! What a finding is about: the rules of a model, with its document and its version.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use multiagent_kernel::{AccountId, Economy, Net, NoNet, RateId, Rules, SlotId};

use crate::{
    Defect, Document,
    document::{Asset, Assumption, Rate, TIME, TIME_DECIMALS},
    lower::Lowering,
};

/// A document, its version, and the kernel's rules for it. It never changes.
///
/// The version and the rules come from the very same document, so what holds of the rules holds of
/// that version.
#[derive(Debug)]
pub struct CheckedModel {
    document: Document,
    /// Hashing takes as long as lowering, and nobody asks for the version of a mended copy.
    version: OnceLock<String>,
    rules: Arc<Rules>,
    player: AccountId,
    /// The player, and every account that makes choices.
    pub(crate) players: BTreeSet<AccountId>,
    net: OnceLock<Result<Net, NoNet>>,
}

impl CheckedModel {
    /// Lowers a document, as it is spelt. One that has no rules is given back.
    pub fn new(document: Document) -> Result<Self, (Defect, Box<Document>)> {
        let lowered = Lowering::new(&document)
            .and_then(|it| Ok((it.rules(&document.target)?, it.player, it.players())));
        match lowered {
            Ok((rules, player, players)) => {
                let (version, rules) = (OnceLock::new(), Arc::new(rules));
                Ok(Self { document, version, rules, player, players, net: OnceLock::new() })
            }
            Err(defect) => Err((defect, Box::new(document))),
        }
    }

    /// The model as plain data. An id is a position in one of its lists.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// `sha256:` and the hash of the canonical JSON.
    pub fn version(&self) -> &str {
        self.version.get_or_init(|| self.document.version())
    }

    /// The kernel's form of the model.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The solvers' form of the model.
    pub fn net(&self) -> Result<&Net, NoNet> {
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

    /// The assumptions that nobody has confirmed.
    pub fn open_assumptions(&self) -> impl Iterator<Item = &Assumption> {
        self.document.assumptions.iter().filter(|assumption| !assumption.resolved)
    }

    /// The declaration of a rate.
    pub fn rate(&self, rate: RateId) -> &Rate {
        &self.document.rates[rate.index()]
    }

    /// The name of an account.
    pub fn account_name(&self, account: AccountId) -> &str {
        &self.document.accounts[account.index()].name
    }

    /// The declaration of a slot's asset. The clock and Nature's slots have none.
    pub fn asset_of(&self, slot: SlotId) -> Option<&Asset> {
        self.document.assets.get(self.rules.slot(slot).asset.index())
    }

    /// The decimal places of a slot's major unit.
    pub fn decimals(&self, slot: SlotId) -> u32 {
        match (self.rules.time(), self.rules.sum()) {
            (Some(clock), _) if clock.time == slot => TIME_DECIMALS,
            (_, Some((sum, [(first, _), ..]))) if sum == slot => self.decimals(*first),
            _ => self.asset_of(slot).map_or(0, |asset| asset.decimals),
        }
    }

    /// The name of a slot of the clock's, other than the time. Each has two dots or more.
    fn due_name(&self, slot: SlotId) -> Option<String> {
        let clock = self.rules.time().filter(|clock| clock.has(slot))?;
        if let Some(timer) = clock.timers.iter().find(|timer| timer.next == slot) {
            return Some(format!("clock.next.{}", quote(&self.rate(timer.rate).name)));
        } else if let Ok(at) = clock.busy.binary_search_by_key(&slot, |it| it.1) {
            let worker = clock.busy[at].0.map_or("", |account| self.account_name(account));
            return Some(format!("clock.busy.{}", quote(worker)));
        }
        let at = clock.queues.binary_search_by_key(&slot, |it| it.1).ok()?;
        Some(format!("clock.coming.{}", self.slot_name(clock.queues[at].0)))
    }

    /// The slots whose names have no dot.
    fn unnamed(&self) -> impl Iterator<Item = (&'static str, SlotId)> {
        let nature = self.rules.nature().into_iter();
        let nature =
            nature.flat_map(|it| [("seed", it.seed), ("draws", it.draws), ("pending", it.pending)]);
        let others = [
            ("odds", self.rules.nature().and_then(|nature| nature.odds)),
            (TIME, self.rules.time().map(|clock| clock.time)),
            ("sum", self.rules.sum().map(|(slot, _)| slot)),
            ("turns", self.rules.clock()),
        ];
        nature.chain(others.into_iter().filter_map(|(name, slot)| Some((name, slot?))))
    }

    /// `account.asset`, `turns`, `time`, `sum`, `seed`, `draws`, `pending`, `odds`, `stage` and a number,
    /// `clock.next.RATE`, `clock.busy.ACCOUNT` or `clock.coming.SLOT`.
    /// A name with a dot or a quote in it is quoted as in JSON, so
    /// that no two slots have one name.
    pub fn slot_name(&self, slot: SlotId) -> String {
        if let Some(stage) = self.rules.nature().and_then(|nature| nature.stage_of(slot)) {
            return format!("stage {stage}");
        } else if let Some(name) = self.due_name(slot) {
            return name;
        }
        let Some(asset) = self.asset_of(slot) else {
            return self.unnamed().filter(|it| it.1 == slot).map(|it| it.0).collect();
        };
        let account = self.account_name(self.rules.slot(slot).account);
        format!("{}.{}", quote(account), quote(&asset.name))
    }
}

fn quote(name: &str) -> Cow<'_, str> {
    if name.contains(['.', '"']) { serde_json::json!(name).to_string().into() } else { name.into() }
}
