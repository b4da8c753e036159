//! A checked model, and the way from its names to the kernel's ids and back.

use std::{
    collections::HashMap,
    fmt,
    sync::{Arc, OnceLock},
};

use multiagent_evidence::{self as evidence, Review};
use multiagent_formats as formats;
use multiagent_kernel::{AccountId, AssetId, Net, NoNet, RateId, SlotId};
use multiagent_model::{Built, Kind, Origins};
use multiagent_solve::play::Playbook;
use serde::Serialize;

use crate::{Condition, Error, File, Slot, Status, error::Misuse};
use multiagent_formats::Coverage;

/// The rules of an economy and its opening state. It never changes, and is cheap to clone.
///
/// Make one with [`Model::builder`] or [`Model::read`].
#[derive(Clone)]
pub struct Model {
    built: Arc<Built>,
    playbook: Arc<OnceLock<Result<Playbook, NoNet>>>,
    endless: Arc<OnceLock<Option<Self>>>,
    /// The labels that pages show in place of ids.
    pub(crate) labels: Arc<HashMap<String, String>>,
    coverage: Option<Arc<Coverage>>,
    pub(crate) review: Review,
    /// What it was read from, so that a mended copy can be read in the same way.
    pub(crate) files: Option<Arc<(Vec<formats::File>, formats::Options)>>,
}

impl Model {
    pub(crate) fn new(built: Built) -> Self {
        let labels = Arc::new(crate::labels::unique(&built));
        Self {
            built: Arc::new(built),
            playbook: Arc::default(),
            endless: Arc::default(),
            labels,
            coverage: None,
            review: Review::Unreviewed,
            files: None,
        }
    }

    /// The same rules, built anew.
    pub(crate) fn with_built(&self, built: Built) -> Self {
        let (coverage, files) = (self.coverage.clone(), self.files.clone());
        Self { coverage, files, review: self.review, ..Self::new(built) }
    }

    /// The model without its `end when`, which is what the long run is about.
    pub(crate) fn endless(&self) -> &Self {
        let has_end = !self.checked().document().ends.is_empty();
        let make = || has_end.then(|| self.built.without_end().ok()).flatten();
        self.endless.get_or_init(|| make().map(|it| self.with_built(it))).as_ref().unwrap_or(self)
    }

    pub(crate) fn covering(self, coverage: Option<Coverage>) -> Self {
        Self { coverage: coverage.map(Arc::new), ..self }
    }

    /// Vouches that the model says what the real rules say. Until someone does, every finding is
    /// [provisional](Status::Provisional).
    #[must_use]
    pub fn reviewed(self) -> Self {
        Self { review: Review::Reviewed, ..self }
    }

    /// Whether someone vouches for it.
    pub fn is_reviewed(&self) -> bool {
        self.review == Review::Reviewed
    }

    /// How far a finding about it can be relied on.
    pub fn status(&self) -> Status {
        Status::of(evidence::Status::of(self.checked(), self.review))
    }

    /// `sha256:` and a hash of its meaning. Comments, layout and the review are not in it.
    pub fn version(&self) -> &str {
        self.checked().version()
    }

    /// The account that is meant where none is named.
    pub fn player(&self) -> &str {
        &self.checked().document().player
    }

    /// The accounts that make choices. In a model that declares none, that is the player alone.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        (0..self.checked().players().len()).map(|seat| self.seat_name(seat))
    }

    /// The asset that is audited unless another is named.
    pub fn currency(&self) -> Option<&str> {
        self.checked().document().currency.as_deref()
    }

    /// The assets that prices are in: the [currency](Self::currency), or all those of its tables.
    pub fn currencies(&self) -> impl Iterator<Item = &str> {
        let listed = &self.built().currencies;
        listed.iter().map(String::as_str).chain(self.currency().filter(|_| listed.is_empty()))
    }

    /// The decimal places of the major unit of a slot's asset.
    pub fn decimals(&self, slot: impl Into<Slot>) -> Result<u32, Error> {
        let (_, asset) = self.resolve(&slot.into())?;
        Ok(self.checked().document().assets[asset.index()].decimals)
    }

    /// The name that reports give a slot, such as `player.gold`. It is an error if nothing in the
    /// model gives that account that asset.
    pub fn slot_name(&self, slot: impl Into<Slot>) -> Result<String, Error> {
        self.target(Some(&slot.into())).map(|slot| self.checked().slot_name(slot))
    }

    /// What must all hold for its goal to be reached. It is empty where there is no goal.
    pub fn goal(&self) -> Vec<Condition> {
        self.checked().document().goal.iter().map(Condition::of).collect()
    }

    /// What it takes for granted, and nobody has confirmed.
    pub fn open_assumptions(&self) -> Vec<Assumption> {
        let open = self.checked().open_assumptions();
        open.map(|it| Assumption { id: it.id.clone(), text: it.text.clone() }).collect()
    }

    /// The whole model by names, with every schema written out: the JSON that evidence holds.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self.checked().document()).expect("every key is a string")
    }

    /// The files that it was read from. There are none for a model that was built in Rust.
    pub fn files(&self) -> Vec<File> {
        self.files.iter().flat_map(|read| &read.0).cloned().map(File).collect()
    }

    /// How much of its files it holds, unless those are read whole or refused.
    pub(crate) fn coverage(&self) -> Option<&Coverage> {
        self.coverage.as_deref()
    }

    /// Whether its files were found by looking through a folder.
    pub(crate) fn is_from_folder(&self) -> bool {
        self.files.as_deref().is_some_and(|(_, options)| options.unread.is_some())
    }

    pub(crate) fn checked(&self) -> &multiagent_model::Model {
        &self.built.model
    }

    pub(crate) fn net(&self) -> Result<&Net, Error> {
        self.checked().net().map_err(|cause| Error::of(Misuse::NoNet(cause)))
    }

    pub(crate) fn playbook(&self) -> Result<&Playbook, Error> {
        let playbook = self.playbook.get_or_init(|| Playbook::new(self.checked().rules()));
        playbook.as_ref().map_err(|cause| Error::of(Misuse::NoNet(*cause)))
    }

    pub(crate) fn built(&self) -> &Built {
        &self.built
    }

    pub(crate) fn origins(&self) -> &Origins {
        &self.built().origins
    }

    pub(crate) fn resolve(&self, slot: &Slot) -> Result<(AccountId, AssetId), Error> {
        let (model, name) = (self.checked(), slot.asset.as_str());
        let (names, document) = (model.names(), model.document());
        let account = |name: &str| {
            let declared = document.accounts.iter().map(|account| &account.name);
            names.account(name).map_err(|_| Misuse::unknown(Kind::Account, name, declared))
        };
        let asset = |name: &str| {
            let declared = document.assets.iter().map(|asset| &asset.name);
            names.asset(name).map_err(|_| Misuse::unknown(Kind::Asset, name, declared))
        };
        let both = |of: &str, name: &str| Ok((account(of)?, asset(name)?));
        let resolved = match (&slot.of, name.split_once('.')) {
            (Some(of), _) => both(of, name),
            (None, Some((of, rest))) if names.asset(name).is_err() => {
                let quoted = model.slot_named(name).map(|slot| model.rules().slot(slot));
                quoted.map_or_else(|| both(of, rest), |slot| Ok((slot.account, slot.asset)))
            }
            (None, _) => both(self.player(), name),
        };
        // A member of a family may be spaced in any way: `at(3,4)` is `at(3, 4)`.
        let resolved = resolved.or_else(|misuse| {
            let spelt = name.contains('(').then(|| multiagent_formats::slot_names(name));
            let (of, asset) = spelt.flatten().ok_or(misuse)?;
            both(of.as_deref().or(slot.of.as_deref()).unwrap_or(self.player()), &asset)
        });
        resolved.map_err(|misuse: Misuse| Error::of(misuse))
    }

    /// The position of a player among the players.
    pub(crate) fn seat(&self, player: &str) -> Result<usize, Error> {
        self.players().position(|name| name == player).ok_or_else(|| {
            let declared: Vec<_> = self.players().map(str::to_owned).collect();
            Error::of(Misuse::unknown(Kind::Player, player, &declared))
        })
    }

    pub(crate) fn seat_name(&self, seat: usize) -> &str {
        self.checked().account_name(self.checked().players()[seat].account)
    }

    pub(crate) fn hidden(&self, seat: usize, account: AccountId, asset: AssetId) -> Error {
        let asset = &self.checked().document().assets[asset.index()].name;
        let slot = format!("{}.{asset}", self.checked().account_name(account));
        Error::of(Misuse::Hidden { player: self.seat_name(seat).to_owned(), slot })
    }

    /// The slot that a job is about.
    pub(crate) fn target(&self, named: Option<&Slot>) -> Result<SlotId, Error> {
        let model = self.checked();
        let Some(named) = named else {
            return model.currency().ok_or_else(|| Error::of(Misuse::NoTarget));
        };
        let (account, asset) = self.resolve(named)?;
        let name = &model.document().assets[asset.index()].name;
        if self.is_set(name) {
            return Err(Error::of(Misuse::SetAsTarget(name.clone())));
        }
        model.rules().slot_of(account, asset).ok_or_else(|| {
            let account = model.account_name(account).to_owned();
            Error::of(Misuse::NeverHeld { account, asset: name.clone() })
        })
    }

    /// The player's currency. Of several with none declared, it is the one that most rates pay in.
    pub(crate) fn chief_currency(&self) -> Option<SlotId> {
        let checked = self.checked();
        let payers = |name: &&str| {
            let rates = checked.document().rates.iter();
            rates.filter(|rate| rate.produce.iter().any(|good| good.asset == *name)).count()
        };
        let most_paid = || self.target(Some(&self.currencies().max_by_key(payers)?.into())).ok();
        checked.currency().or_else(most_paid)
    }

    /// The account and the asset of a slot. The turns that are left count as the player's.
    pub(crate) fn names_of(&self, slot: SlotId) -> (String, String) {
        let model = self.checked();
        let Some(asset) = model.asset_of(slot) else {
            return (self.player().to_owned(), model.slot_name(slot));
        };
        (model.account_name(model.rules().slot(slot).account).to_owned(), asset.name.clone())
    }

    /// What a user would type for a slot: `gold`, or `shop.gold`.
    pub(crate) fn label(&self, slot: SlotId) -> String {
        let (account, asset) = self.names_of(slot);
        if account == self.player() { asset } else { self.checked().slot_name(slot) }
    }

    pub(crate) fn decimals_of(&self, slot: SlotId) -> u32 {
        self.checked().decimals(slot)
    }

    pub(crate) fn rate_name(&self, rate: RateId) -> String {
        self.checked().rate(rate).name.clone()
    }

    pub(crate) fn is_clock(&self, slot: SlotId) -> bool {
        self.checked().rules().clock() == Some(slot)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (formatter.debug_struct("Model"))
            .field("version", &self.version())
            .field("reviewed", &self.is_reviewed())
            .finish_non_exhaustive()
    }
}

/// Something that a model takes for granted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Assumption {
    id: String,
    text: String,
}

impl Assumption {
    pub(crate) fn new(id: String, text: String) -> Self {
        Self { id, text }
    }

    /// Its name.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What is assumed.
    pub fn text(&self) -> &str {
        &self.text
    }
}
