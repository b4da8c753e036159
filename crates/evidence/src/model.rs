//! What a finding is about: the rules of a model, with its document and its version.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use multiagent_kernel::{AccountId, Economy, Net, RateId, Rules, SlotId, TooManyBindings};

use crate::{
    Defect, Document,
    document::{Asset, Assumption, Rate},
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
    net: OnceLock<Result<Net, TooManyBindings>>,
}

impl CheckedModel {
    /// Lowers a document, as it is spelt. One that has no rules is given back.
    pub fn new(document: Document) -> Result<Self, (Defect, Box<Document>)> {
        let lowered =
            Lowering::new(&document).and_then(|it| Ok((it.rules()?, it.player, it.players())));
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

    /// The slots that no rate can name. Every other slot's name has a dot in it.
    fn unnamed(&self) -> impl Iterator<Item = (&'static str, SlotId)> {
        let nature = self.rules.nature().into_iter();
        let nature =
            nature.flat_map(|it| [("seed", it.seed), ("draws", it.draws), ("pending", it.pending)]);
        nature.chain(self.rules.clock().map(|clock| ("turns", clock)))
    }

    /// `account.asset`, `turns`, `seed`, `draws`, `pending`, or `stage` and a number.
    /// A name with a dot or a quote in it is quoted as in JSON, so
    /// that no two slots have one name.
    pub fn slot_name(&self, slot: SlotId) -> String {
        if let Some(stage) = self.rules.nature().and_then(|nature| nature.stage_of(slot)) {
            return format!("stage {stage}");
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
