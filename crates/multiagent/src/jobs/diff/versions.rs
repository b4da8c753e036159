//! Two versions of a model in the same units, and models that have some parts of each.

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap, HashSet},
};

use multiagent_evidence::{
    Document,
    document::{Account, Formula, Good, Guard, Holding, Rate, Timing, Variable, Varying},
};
use multiagent_kernel::{Operator, Quantity};

use crate::Model;

/// A part of a model that is taken whole from one version or from the other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Subject {
    Rate(String),
    /// What an account holds of an asset at the start.
    Start(String, String),
    /// All other declarations.
    Rest,
}

/// The old version, and then the new one.
pub(super) struct Versions<'a> {
    pub(super) models: [&'a Model; 2],
    /// Each asset has the same decimals in both. A price of 5.50 gives its currency two more.
    pub(super) documents: [Cow<'a, Document>; 2],
}

impl<'a> Versions<'a> {
    pub(super) fn new(old: &'a Model, new: &'a Model) -> Self {
        Self { models: [old, new], documents: [widened(old, new), widened(new, old)] }
    }

    /// The rate of that name in each version.
    pub(super) fn rates(&self, name: &str) -> [Option<&Rate>; 2] {
        [0, 1].map(|side| {
            let id = self.models[side].checked().names().rate(name).ok()?;
            Some(&self.documents[side].rates[id.index()])
        })
    }

    /// The version at `base`, with some subjects as the other has them. Those may make no model.
    pub(super) fn mixed(&self, base: usize, subjects: &BTreeSet<Subject>) -> Option<Model> {
        let side = |subject: &Subject| if subjects.contains(subject) { 1 - base } else { base };
        let rest = side(&Subject::Rest);
        let mut mixed = self.documents[rest].as_ref().clone();
        mixed.rates.clear();
        let other = &self.documents[1 - rest];
        let names = self.models[rest].checked().names();
        mixed
            .assets
            .extend(other.assets.iter().filter(|it| names.asset(&it.name).is_err()).cloned());
        let accounts = other.accounts.iter().filter(|it| names.account(&it.name).is_err());
        mixed.accounts.extend(accounts.cloned());

        let mut holds = HashMap::<&str, Vec<Holding>>::new();
        for (at, document) in self.documents.iter().enumerate() {
            let is_taken =
                |rate: &&Rate| side(&Subject::Rate(rate.name.clone())) == at && !rate.waits();
            mixed.rates.extend(document.rates.iter().filter(is_taken).cloned());
            for Account { name, holds: held, .. } in &document.accounts {
                let is_taken =
                    |it: &&Holding| side(&Subject::Start(name.clone(), it.asset.clone())) == at;
                holds.entry(name).or_default().extend(held.iter().filter(is_taken).cloned());
            }
        }
        for account in &mut mixed.accounts {
            account.holds = holds.remove(&*account.name).unwrap_or_default();
        }
        self.model_of(mixed)
    }

    /// The new version with no rates but some, and those that fire by the clock or as a gift.
    pub(super) fn confined(&self, rates: &HashSet<String>) -> Option<Model> {
        let mut confined = self.documents[1].as_ref().clone();
        confined.rates.retain(|rate| {
            let is_the_clocks = matches!(rate.timing.as_deref(), Some(Timing::Every(_)));
            rates.contains(&*rate.name) || is_the_clocks || rate.intended && rate.consume.is_empty()
        });
        confined.rates.retain(|rate| !rate.waits());
        self.model_of(confined)
    }

    /// Leaves out what speaks of rates and changes no play.
    fn model_of(&self, mut document: Document) -> Option<Model> {
        (document.policies, document.estimates, document.source) = Default::default();
        document.rates.iter_mut().for_each(|rate| (rate.clauses, rate.supply) = Default::default());
        let mut built = multiagent_model::build(document).ok()?;
        let [old, new] = self.models.map(Model::built);
        let mut seen = HashSet::new();
        let currencies = new.currencies.iter().chain(&old.currencies);
        built.currencies = currencies.filter(|it| seen.insert(*it)).cloned().collect();
        built.sets.assets = &old.sets.assets | &new.sets.assets;
        (built.items, built.closed) = (new.items.clone(), new.closed);
        Some(Model::new(built))
    }
}

/// The document of a model, in which no asset has fewer decimals than in another model.
fn widened<'a>(model: &'a Model, other: &Model) -> Cow<'a, Document> {
    let (mut document, other) = (Cow::Borrowed(model.checked().document()), other.checked());
    let mut factors = Factors(HashMap::new());
    for (at, asset) in model.checked().document().assets.iter().enumerate() {
        let same = other.names().asset(&asset.name).map(|id| &other.document().assets[id.index()]);
        if let Some(decimals) = same.ok().map(|it| it.decimals).filter(|it| *it > asset.decimals) {
            factors.0.insert(
                &asset.name,
                Quantity::from(10u8).pow((decimals - asset.decimals) as usize),
            );
            document.to_mut().assets[at].decimals = decimals;
        }
    }
    if let Cow::Owned(document) = &mut document {
        factors.widen(document);
    }
    document
}

/// How many of its new minor units make an old one, for each asset that gets more decimals.
struct Factors<'a>(HashMap<&'a str, Quantity>);

impl Factors<'_> {
    fn widen(&self, document: &mut Document) {
        for asset in &mut document.assets {
            asset.max.iter_mut().for_each(|max| self.scale(&asset.name, &mut max.0));
        }
        for account in &mut document.accounts {
            let holdings = account.holds.iter_mut().chain(&mut account.caps);
            holdings.for_each(|it| self.scale(&it.asset, &mut it.amount.0));
        }
        self.goods(document.allow.iter_mut().map(|allow| &mut allow.good));
        self.guards(document.goal.iter_mut().chain(&mut document.ends));
        for rate in &mut document.rates {
            self.goods(rate.consume.iter_mut().chain(&mut rate.produce).chain(&mut rate.keep));
            self.guards(rate.guards.iter_mut());
            rate.formulas.iter_mut().for_each(|it| self.varying(it));
            rate.choose
                .iter_mut()
                .flat_map(|it| [&mut it.least, &mut it.most])
                .for_each(|it| self.readings(it));
            for outcome in &mut rate.outcomes {
                self.goods(outcome.produce.iter_mut());
                outcome.formulas.iter_mut().for_each(|it| self.varying(it));
            }
        }
    }

    fn scale(&self, asset: &str, amount: &mut Quantity) {
        self.0.get(asset).into_iter().for_each(|factor| *amount *= factor);
    }

    fn goods<'g>(&self, goods: impl Iterator<Item = &'g mut Good>) {
        goods.for_each(|good| self.scale(&good.asset, &mut good.amount.0));
    }

    fn guards<'g>(&self, guards: impl Iterator<Item = &'g mut Guard>) {
        guards.for_each(|guard| self.scale(&guard.asset, &mut guard.value.0));
    }

    fn varying(&self, Varying { part, formula }: &mut Varying) {
        self.readings(formula);
        if let Some(factor) = part.place().and_then(|place| self.0.get(&*place.asset)) {
            *formula = Operator::Multiply.of([formula.clone(), Formula::number(factor.clone())]);
        }
    }

    /// Has a formula read each balance in its old units.
    fn readings(&self, formula: &mut Formula) {
        *formula = formula.replace(|variable| {
            let read = Formula::Variable(variable.clone());
            let (Variable::Balance(place) | Variable::Room(place)) = variable else { return read };
            match self.0.get(&*place.asset) {
                Some(factor) => Operator::Divide.of([read, Formula::number(factor.clone())]),
                None => read,
            }
        });
    }
}
