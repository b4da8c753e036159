//! Ranks, perks and sales, which scale the prices of every file.
//!
//! Players can hand goods to each other, so each price may get the mix that suits it best. A loop
//! under any allowed mix is then a loop under these, and one more rate for each price is enough.
//! Only a modifier that [keeps a perk](perks) needs more.

mod perks;
mod varying;

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;
use multiagent_evidence::document::{Assumption, Good, Rate};
use multiagent_kernel::{Integer, Quantity, limits};
use multiagent_model::{Error, Errors, Modified, Notation, Place, Side, Span, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use self::perks::Held;
use super::{
    Assembly,
    problem::AssemblyProblem,
    sets::shortened,
    unit,
    wares::{self, Ware},
};

/// Where the money stands in a purchase, and in a sale.
const SIDES: [Side; 2] = [Side::Consume, Side::Produce];

/// The id of the assumption about rates that look like prices.
const UNMODIFIED: &str = "unmodified";

/// Factors on what the player pays and gets.
#[derive(Clone, Debug)]
pub(crate) struct Modifier {
    pub(crate) name: String,
    pub(crate) buy: Option<RBig>,
    pub(crate) sell: Option<RBig>,
    /// Only one of a group applies to a price. The default is the modifier's name.
    pub(crate) group: Option<String>,
    pub(crate) shop: Option<String>,
    pub(crate) item: Option<String>,
    /// The asset that a player must hold to get the price.
    pub(crate) keep: Option<String>,
    /// To a whole number of major units.
    pub(crate) round: Option<Rounding>,
    pub(crate) span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Down,
    Up,
    /// A half goes up.
    Nearest,
}

/// The modifiers so far.
#[derive(Default)]
pub(super) struct Modifiers {
    all: Vec<Modifier>,
    /// The positions of the rates that none changes.
    fixed: FxHashSet<usize>,
}

/// The shop and the item that a modifier is confined to.
type Reach<'a> = (Option<&'a str>, Option<&'a str>);

/// A rate that buys or sells.
struct Price<'a> {
    /// Where the money stands: a purchase consumes it.
    side: Side,
    money: Ware<'a>,
    shop: Option<&'a str>,
    item: Option<&'a str>,
}

/// A copy of a rate at a better price.
struct Repriced<'a> {
    rate: Rate,
    /// The modifiers that give it. There is at least one.
    mix: Vec<&'a Modifier>,
    /// Whether a fix can change it, by changing the plain price in proportion.
    is_in_proportion: bool,
}

impl<'a> Price<'a> {
    /// The reaches that it lies within.
    fn reaches(&self) -> [Reach<'a>; 4] {
        [(None, None), (self.shop, None), (None, self.item), (self.shop, self.item)]
    }
}

impl Modifier {
    fn reach(&self) -> Reach<'_> {
        (self.shop.as_deref(), self.item.as_deref())
    }

    fn group(&self) -> &str {
        self.group.as_ref().unwrap_or(&self.name)
    }

    fn factor(&self, side: Side) -> Option<&RBig> {
        if side == Side::Consume { self.buy.as_ref() } else { self.sell.as_ref() }
    }

    /// A price in major units, as this changes it.
    fn apply(&self, side: Side, price: &RBig) -> Option<RBig> {
        let scaled = price * self.factor(side)?;
        Some(match self.round {
            Some(Rounding::Down) => scaled.floor().into(),
            Some(Rounding::Up) => scaled.ceil().into(),
            Some(Rounding::Nearest) => scaled.round().into(),
            None => scaled,
        })
    }

    /// The decimal places that it can add to a price.
    fn places(&self, side: Side) -> u32 {
        let taken = |factor: &&RBig| self.round.is_none() && is_better(side, factor, &RBig::ONE);
        let Some(factor) = self.factor(side).filter(taken) else { return 0 };
        let fits = |places: &u32| (unit(*places) % factor.denominator()).is_zero();
        (0..limits::DECIMALS).find(fits).unwrap_or(limits::DECIMALS)
    }
}

fn is_better(side: Side, price: &RBig, than: &RBig) -> bool {
    if side == Side::Consume { price < than } else { price > than }
}

impl Modifiers {
    /// The most decimal places that any one mix can add to a price.
    fn places(&self, side: Side) -> u32 {
        let mut groups = FxHashMap::<(Reach, &str), u32>::default();
        for modifier in &self.all {
            let most = groups.entry((modifier.reach(), modifier.group())).or_default();
            *most = modifier.places(side).max(*most);
        }
        let mut reaches = FxHashMap::<Reach, u32>::default();
        for ((reach, _), places) in groups {
            *reaches.entry(reach).or_default() += places;
        }
        // A price lies within one reach of each kind.
        let mut kinds = [0; 4];
        for ((shop, item), places) in reaches {
            let most = &mut kinds[usize::from(shop.is_some()) * 2 + usize::from(item.is_some())];
            *most = places.max(*most);
        }
        kinds.iter().sum()
    }
}

/// The modifiers of each reach, each after the position of its group among the groups.
struct Index<'key, 'a>(FxHashMap<Reach<'key>, Vec<(usize, &'a Modifier)>>);

impl<'key, 'a: 'key> Index<'key, 'a> {
    fn new(all: &'a [Modifier]) -> Self {
        let (mut groups, mut index) = (FxHashMap::default(), Self(FxHashMap::default()));
        for (at, modifier) in all.iter().enumerate() {
            let group = *groups.entry(modifier.group()).or_insert(at);
            index.0.entry(modifier.reach()).or_default().push((group, modifier));
        }
        index
    }

    /// The modifiers that reach a price, group by group.
    fn groups(&self, price: &Price<'key>) -> Vec<Vec<&'a Modifier>> {
        let mut groups = BTreeMap::<usize, Vec<&Modifier>>::new();
        for reach in price.reaches() {
            for &(group, modifier) in self.0.get(&reach).into_iter().flatten() {
                groups.entry(group).or_default().push(modifier);
            }
        }
        groups.into_values().collect()
    }
}

/// The modifiers that reach one price, group by group.
type Groups<'a> = [Vec<&'a Modifier>];

/// The best that a price can become, and through which modifiers. None turns a better
/// price into a worse one, so the best of each group in turn is the best of all.
fn best<'a>(groups: &Groups<'a>, side: Side, mut amount: RBig) -> (RBig, Vec<&'a Modifier>) {
    let mut mix = Vec::new();
    for group in groups {
        let (before, mut taken) = (amount.clone(), None);
        for &modifier in group {
            let changed = modifier.apply(side, &before);
            if let Some(better) = changed.filter(|it| is_better(side, it, &amount)) {
                (amount, taken) = (better, Some(modifier));
            }
        }
        mix.extend(taken);
    }
    (amount, mix)
}

impl Assembly {
    pub(crate) fn add_modifier(&mut self, modifier: Modifier) {
        self.modifiers.all.push(modifier);
    }

    /// Exempts the rate at a position from every modifier.
    pub(crate) fn fix_price(&mut self, rate: usize) {
        self.modifiers.fixed.insert(rate);
    }

    /// Gives the currencies the decimal places that modified prices need.
    pub(super) fn widen_currencies(&mut self) {
        let more = self.modifiers.places(Side::Consume).max(self.modifiers.places(Side::Produce));
        let money = self.draft.document.currency.iter().chain(&self.draft.currencies);
        let money: FxHashSet<_> = money.filter(|name| self.may_widen(name)).cloned().collect();
        for name in money.iter().filter(|_| more > 0) {
            self.widen(name, (self.decimals(name) + more).min(limits::DECIMALS));
        }
    }

    /// Adds a rate beside each price that some mix of modifiers makes better for the player.
    pub(super) fn apply_modifiers(&mut self) -> Result<(), Error> {
        let Modifiers { mut all, fixed } = std::mem::take(&mut self.modifiers);
        // Rounding comes last, and the order in the files must not change the model.
        all.sort_by_cached_key(|it| (it.round.is_some(), it.group().to_owned(), it.name.clone()));
        self.refuse_idle(&all)?;
        self.check_perks(&all)?;
        self.question_unnamed(&all);
        let index = Index::new(&all);
        let rates = if all.is_empty() { 0 } else { self.draft.document.rates.len() };
        Errors::each((0..rates).filter(|at| !fixed.contains(at)), |plain| {
            let rate = &self.draft.document.rates[plain];
            let Some(price) = self.price(plain) else { return Ok(()) };
            let (side, asset) = (price.side, price.money.asset.to_owned());
            let money = Word::Amount(side, None, &asset);
            for Repriced { mut rate, mix, is_in_proportion } in self.copies(rate, &price, &index)? {
                let modifiers: Vec<_> = mix.iter().map(|it| it.name.clone()).collect();
                let span = mix[mix.len() - 1].span;
                rate.name = shortened(rate.name, limits::NAME_BYTES);
                rate.args.0.push(("with".to_owned(), modifiers.join(" + ")));
                let modified = Modified { rate: self.draft.document.rates.len(), plain, modifiers };
                self.cite_modified(plain, money, is_in_proportion, span);
                self.draft.modified.push(modified);
                self.add_rate(rate, self.draft.declared(Place::Rate(plain)).unwrap_or(span));
            }
            Ok(())
        })
    }

    /// A rate at its best price, for each set of perks that all help.
    fn copies<'key, 'a: 'key>(
        &self,
        rate: &Rate,
        price: &Price<'key>,
        index: &Index<'key, 'a>,
    ) -> Result<Vec<Repriced<'a>>, Error> {
        let groups = index.groups(price);
        self.refuse_unscalable(rate, price, &groups)?;
        let is_formula =
            rate.formulas.iter().any(|it| varying::is_amount(it, price.side, price.money));
        let mut copies = Vec::<Repriced>::new();
        for held in self.holdings(&groups, price.side)? {
            let open = held.unlock(&groups);
            let changed = match is_formula {
                true => self.reprice_formula(rate, price, &open)?,
                false => self.reprice(rate, price, &open)?,
            };
            // Where a perk does not help, fewer perks have given the same price.
            let Some(mut copy) = changed.filter(|it| Held::for_mix(&it.mix) == held) else {
                continue;
            };
            self.keep_perks(&mut copy.rate, &held, price.money.of);
            let names = || copy.mix.iter().map(|it| &*it.name);
            copy.rate.name = name_with(&rate.name, names());
            if copies.iter().any(|other| other.rate.name == copy.rate.name) {
                copy.rate.name = name_with(&rate.name, names().chain(held.names()));
            }
            copies.push(copy);
        }
        Ok(copies)
    }

    /// A rate at the best that a constant price can become, if that is better.
    fn reprice<'a>(
        &self,
        rate: &Rate,
        price: &Price,
        groups: &Groups<'a>,
    ) -> Result<Option<Repriced<'a>>, Error> {
        let money = wares::goods(rate, price.side).iter().find(|&it| price.money == it.into());
        let Some(money) = money else { return Ok(None) };
        let unit = unit(self.decimals(&money.asset));
        let (amount, mix) =
            best(groups, price.side, RBig::from_parts(money.amount.0.clone().into(), unit.clone()));
        let Some(last) = mix.last() else { return Ok(None) };
        let minor = amount * RBig::from(unit);
        if !minor.is_int() && !self.may_widen(&money.asset) {
            let (rate, asset) =
                (name_with(&rate.name, mix.iter().map(|it| &*it.name)), money.asset.clone());
            return Err(self.draft.error(AssemblyProblem::PriceTooFine { rate, asset }, last.span));
        }
        // An item that serves as money cannot be split, so the player gets the odd part.
        let minor: Integer = if price.side == Side::Consume { minor.floor() } else { minor.ceil() };
        let is_in_proportion = !minor.is_zero();
        Ok(Some(Repriced {
            rate: repriced(rate, money, &minor.into_parts().1),
            mix,
            is_in_proportion,
        }))
    }

    /// The new price is cited where the plain one is written, and is changed there in proportion.
    fn cite_modified(
        &mut self,
        plain: usize,
        money: Word,
        is_in_proportion: bool,
        otherwise: Span,
    ) {
        let plain = Place::Rate(plain);
        match self.draft.own_place(plain, money).filter(|_| is_in_proportion) {
            Some(digits) => self.draft.mark(money, digits),
            None => {
                let span = self.draft.marked(plain, money).or(self.draft.declared(plain));
                self.draft.mark_derived(money, span.unwrap_or(otherwise));
            }
        }
    }

    /// The price in the rate at a position, if that buys or sells.
    fn price(&self, at: usize) -> Option<Price<'_>> {
        let (document, rate) = (&self.draft.document, &self.draft.document.rates[at]);
        // A `.econ` file writes its trades by hand, as `buy` or `sell_potion`.
        let is_statement = self.draft.declared(Place::Rate(at)).is_some_and(|it| self.is_econ(it));
        let is_called = |verb: &str| match rate.name.split_at_checked(verb.len()) {
            Some((start, rest)) if is_statement => {
                start.eq_ignore_ascii_case(verb) && !rest.starts_with(char::is_lowercase)
            }
            parts => parts.is_some_and(|(start, rest)| start == verb && rest.starts_with('(')),
        };
        let (side, other_side) = match (is_called("buy"), is_called("sell")) {
            (true, _) => (Side::Consume, Side::Produce),
            (_, true) => (Side::Produce, Side::Consume),
            _ => return None,
        };
        let (paid, traded) = (wares::on(rate, side), wares::on(rate, other_side));
        let is_own = |ware: &Ware| {
            let is_role = |of: &str| rate.roles.iter().any(|role| role.name == of);
            ware.of.is_none_or(|of| of == document.player || is_role(of))
        };
        let is_money = |ware: &Ware| {
            document.currency.iter().chain(&self.draft.currencies).any(|it| it == ware.asset)
        };
        let own: Vec<_> = paid.clone().filter(is_own).collect();
        let only = own.first().filter(|_| own.len() == 1);
        let set = wares::set(rate).filter(is_own);
        let money = own.iter().copied().chain(set).find(is_money).or(only.copied())?;
        let arg = |name| rate.args.0.iter().find(|(key, _)| key == name).map(|(_, it)| &**it);
        let ware = traded.clone().filter(is_own).find(|ware| ware.asset != money.asset);
        let item = arg("item").or(ware.map(|ware| ware.asset));
        let other = || paid.chain(traded).find(|ware| !is_own(ware))?.of;
        Some(Price { side, money, shop: arg("shop").or_else(other), item })
    }

    /// Opens an assumption about the statements that trade as prices do, under other names. The
    /// model settles it by stating its own with that id.
    fn question_unnamed(&mut self, all: &[Modifier]) {
        let document = &self.draft.document;
        let is_money = |ware: &Ware| document.currency.as_deref() == Some(ware.asset);
        let is_changed = |side| all.iter().any(|it| it.shop.is_none() && it.factor(side).is_some());
        let [buys, sells] = SIDES.map(is_changed);
        let is_trade = |paid: &[Ware], got: &[Ware]| matches!((paid, got), ([paid], [got]) if is_money(paid) && !is_money(got));
        let is_unnamed = |&(at, rate): &(usize, &Rate)| {
            let [taken, given] = SIDES.map(|side| Vec::from_iter(wares::on(rate, side)));
            (buys && is_trade(&taken, &given) || sells && is_trade(&given, &taken))
                && self.draft.declared(Place::Rate(at)).is_some_and(|span| self.is_econ(span))
                && self.price(at).is_none()
        };
        let unnamed =
            document.rates.iter().enumerate().take_while(|_| buys || sells).filter(is_unnamed);
        let names: BTreeSet<_> = unnamed.filter_map(|(_, it)| it.name.split('(').next()).collect();
        if !names.is_empty() && document.assumptions.iter().all(|it| it.id != UNMODIFIED) {
            let text = format!(
                "These rates trade for money, and no modifier is taken to change them: `{}`. Start \
                 their names with `buy` or `sell`, or write `assume {UNMODIFIED}: \"why\" resolved`.",
                Vec::from_iter(names).join("`, `")
            );
            let assumption = Assumption { id: UNMODIFIED.into(), text, resolved: false };
            self.draft.document.assumptions.push(assumption);
        }
    }

    fn is_econ(&self, span: Span) -> bool {
        self.draft.sources().notation(span.file()) == Notation::Goods
    }

    /// A `modifier` statement that meets no price is most likely a slip, and would hide loops.
    fn refuse_idle(&self, all: &[Modifier]) -> Result<(), Error> {
        let mut statements = BTreeMap::<Span, Vec<_>>::new();
        for modifier in all.iter().filter(|it| self.is_econ(it.span)) {
            statements.entry(modifier.span).or_default().push(modifier);
        }
        let rates = (0..self.draft.document.rates.len()).filter(|_| !statements.is_empty());
        let prices = rates.filter_map(|at| self.price(at));
        let met: FxHashSet<_> =
            prices.flat_map(|it| it.reaches().map(|to| (it.side, to))).collect();
        let meets = |it: &&Modifier| {
            SIDES.iter().any(|&side| it.factor(side).is_some() && met.contains(&(side, it.reach())))
        };
        Errors::each(statements, |(span, modifiers)| match modifiers.iter().any(meets) {
            true => Ok(()),
            false => Err(self.draft.error(AssemblyProblem::Idle(modifiers[0].name.clone()), span)),
        })
    }
}

/// `buy(egg, with haggler)`
fn name_with<'a>(plain: &str, mix: impl Iterator<Item = &'a str>) -> String {
    let mix = Vec::from_iter(mix).join(" + ");
    match plain.strip_suffix(')') {
        Some(open) => format!("{open}, with {mix})"),
        None => format!("{plain}(with {mix})"),
    }
}

/// A rate at another price. A shop whose purse takes or pays the price does so at the new one.
fn repriced(rate: &Rate, money: &Good, amount: &Quantity) -> Rate {
    let mut rate = rate.clone();
    for good in rate.consume.iter_mut().chain(&mut rate.produce) {
        if good.asset == money.asset && good.amount == money.amount {
            good.amount.0.clone_from(amount);
        }
    }
    rate
}
