//! What a finding is about: the rules of a model, with its document and its version.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use multiagent_kernel::{
    AccountId, AssetId, Economy, Integer, MoveId, Net, NoNet, RateId, Ratio, Rules, SlotId,
};

use crate::{
    Allowed, Defect, Document, Flaw, Piece, Premises, Shape,
    cover::Cover,
    document::{Allow, Asset, Assumption, Rate, TIME, TIME_DECIMALS},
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
    cover: OnceLock<Result<Cover, NoNet>>,
    /// Whether an audit works on the net itself: there is no formula, time or sum.
    is_plain: bool,
}

impl CheckedModel {
    /// Lowers a document, as it is spelt. One that has no rules is given back.
    pub fn new(document: Document) -> Result<Self, (Defect, Box<Document>)> {
        let lowered = Lowering::new(&document)
            .and_then(|it| Ok((it.rules(&document.target)?, it.player, it.players())));
        match lowered {
            Ok((rules, player, players)) => {
                let (version, rules) = (OnceLock::new(), Arc::new(rules));
                let varies = rules.rates().iter().any(multiagent_kernel::Rate::has_formulas);
                let is_plain = !varies && rules.time().is_none() && rules.sum().is_none();
                let (net, cover) = Default::default();
                Ok(Self { document, version, rules, player, players, net, cover, is_plain })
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

    /// The net that audits work on: the model's own, or else its cover.
    pub fn audited(&self) -> Result<&Net, NoNet> {
        self.cover()?.map_or_else(|| self.net(), |cover| Ok(&cover.net))
    }

    /// Whether that is the model's own, so that whatever it allows, the kernel does.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    fn cover(&self) -> Result<Option<&Cover>, NoNet> {
        let make = || {
            let currency = self
                .document
                .assets
                .iter()
                .position(|it| Some(&it.name) == self.document.currency.as_ref());
            let money =
                Vec::from_iter(self.held(&currency.map(AssetId::new).into_iter().collect()));
            Cover::new(&self.rules, &self.players, &money, &|rate| self.is_intended(rate))
        };
        (!self.is_plain)
            .then(|| self.cover.get_or_init(make).as_ref().map_err(|error| *error))
            .transpose()
    }

    /// What a move of the cover stands for.
    pub fn piece(&self, id: MoveId) -> Option<&Piece> {
        self.cover().ok()??.pieces.get(id.index())
    }

    /// The same in a word. Any move that has no piece is just what it seems.
    pub fn shape(&self, id: MoveId) -> Shape {
        self.piece(id).map_or(Shape::Firing, |piece| piece.shape)
    }

    /// Whether a rate is income from outside: it is marked so, the clock fires it, or it waits.
    pub fn is_intended(&self, rate: RateId) -> bool {
        let law = &self.rules.rates()[rate.index()];
        self.rate(rate).intended || law.period().is_some() || law.waits()
    }

    /// Whether a move of a net may add value under a verdict of `fair`.
    pub fn is_income(&self, net: &Net, id: MoveId) -> bool {
        match if net.loose.is_empty() { Shape::Firing } else { self.shape(id) } {
            Shape::RationedRay => true,
            Shape::Pledge => false,
            _ => self.is_intended(net[id].rate),
        }
    }

    /// Whether a slot is one that a target may be: an asset of an account, or the sum.
    pub fn is_target(&self, slot: SlotId) -> bool {
        self.rules.is_declared(slot) || self.rules.sum().is_some_and(|(sum, _)| sum == slot)
    }

    /// The slots that a target adds up, with their weights.
    pub fn terms_of(&self, target: SlotId) -> Vec<(SlotId, Integer)> {
        let sum = self.rules.sum().filter(|(sum, _)| *sum == target);
        sum.map_or_else(|| vec![(target, Integer::ONE)], |(_, terms)| terms.to_vec())
    }

    /// The account of a slot. That of a sum is the account of its first term.
    pub fn owner(&self, slot: SlotId) -> AccountId {
        let first =
            self.rules.sum().filter(|(sum, _)| *sum == slot).and_then(|(_, terms)| terms.first());
        self.rules.slot(first.map_or(slot, |(slot, _)| *slot)).account
    }

    /// Whether a slot is an asset of a player's.
    pub fn is_a_players(&self, slot: SlotId) -> bool {
        self.players.contains(&self.rules.slot(slot).account)
    }

    /// The players' slots for some assets.
    pub(crate) fn held(&self, assets: &BTreeSet<AssetId>) -> BTreeSet<SlotId> {
        let pairs =
            self.players.iter().flat_map(|&owner| assets.iter().map(move |&it| (owner, it)));
        pairs.filter_map(|(owner, asset)| self.rules.slot_of(owner, asset)).collect()
    }

    /// The slots that a start may be given more in.
    pub fn findable(&self, premises: &Premises) -> BTreeSet<SlotId> {
        let only = premises.only.filter(|slot| self.rules.is_declared(*slot));
        let all = self.held(&(&premises.currencies | &premises.items)).into_iter().chain(only);
        all.filter(|_| !premises.closed).collect()
    }

    /// The same, for a proof. There is none where the cover holds only if no more of some is found.
    pub(crate) fn found(&self, premises: &Premises) -> Result<BTreeSet<SlotId>, Flaw> {
        let unfound = self.cover()?.map(|cover| &cover.unfound).filter(|it| !it.is_empty());
        let is_found =
            |it: &AssetId| premises.currencies.contains(it) || premises.items.contains(it);
        if !premises.closed && unfound.is_some_and(|assets| assets.iter().any(is_found)) {
            return Err(Flaw::Found);
        }
        Ok(self.findable(premises))
    }

    /// Each `allow`, with nothing known of it yet.
    pub(crate) fn allowed(&self) -> impl Iterator<Item = Allowed> {
        self.document.allow.iter().filter_map(|Allow { good, per }| {
            let named =
                |name: &String| self.document.accounts.iter().position(|it| it.name == *name);
            let account =
                good.of.as_ref().map_or(Some(self.player), |it| named(it).map(AccountId::new))?;
            let asset = self.document.assets.iter().position(|asset| asset.name == good.asset)?;
            let pace = (!per.0.is_zero())
                .then(|| Ratio::from_parts(good.amount.0.clone().into(), per.0.clone()))?;
            Some(Allowed {
                target: self.rules.slot_of(account, AssetId::new(asset))?,
                pace,
                per: per.0.clone().into(),
                most: None,
                excess: None,
            })
        })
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

    /// `cash + savings - 2 debt`, with what adds first.
    fn sum_name(&self, slot: SlotId) -> Option<String> {
        let mut terms = self.rules.sum().filter(|(sum, _)| *sum == slot)?.1.to_vec();
        terms.sort_by_key(|(_, weight)| *weight < Integer::ZERO);
        let term = |(slot, weight): (SlotId, Integer)| {
            let own = self.asset_of(slot).filter(|_| self.rules.slot(slot).account == self.player);
            let name =
                own.map_or_else(|| self.slot_name(slot), |asset| quote(&asset.name).into_owned());
            let (sign, size) =
                (if weight < Integer::ZERO { '-' } else { '+' }, weight.into_parts().1);
            if size.is_one() { format!("{sign} {name}") } else { format!("{sign} {size} {name}") }
        };
        let name = terms.into_iter().map(term).collect::<Vec<_>>().join(" ");
        Some(
            name.strip_prefix("+ ")
                .filter(|rest| rest.contains(' '))
                .map_or(name.clone(), str::to_owned),
        )
    }

    /// The slots whose names have no dot.
    fn unnamed(&self) -> impl Iterator<Item = (&'static str, SlotId)> {
        let nature = self.rules.nature().into_iter();
        let nature =
            nature.flat_map(|it| [("seed", it.seed), ("draws", it.draws), ("pending", it.pending)]);
        let others = [
            ("odds", self.rules.nature().and_then(|nature| nature.odds)),
            (TIME, self.rules.time().map(|clock| clock.time)),
            ("turns", self.rules.clock()),
        ];
        nature.chain(others.into_iter().filter_map(|(name, slot)| Some((name, slot?))))
    }

    /// `account.asset`, `turns`, `time`, a sum as it is written, `seed`, `draws`, `pending`, `odds`, `stage` and a number,
    /// `clock.next.RATE`, `clock.busy.ACCOUNT` or `clock.coming.SLOT`.
    /// A name with a dot or a quote in it is quoted as in JSON, so
    /// that no two slots have one name.
    pub fn slot_name(&self, slot: SlotId) -> String {
        if let Some(stage) = self.rules.nature().and_then(|nature| nature.stage_of(slot)) {
            return format!("stage {stage}");
        } else if let Some(name) = self.due_name(slot).or_else(|| self.sum_name(slot)) {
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
