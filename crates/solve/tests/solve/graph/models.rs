//! Random models that strain the packing, and a short way to write small ones.

use std::sync::Arc;

use fastrand::Rng;
use multiagent_kernel::{
    AccountId, AssetId, Blueprint, Comparison, Guard, Holder, Net, Quantity, Rate, Role, Rules,
};

const OWNER: AccountId = AccountId::new(0);

/// A model in both of its forms.
pub(crate) struct Model {
    pub(crate) rules: Arc<Rules>,
    pub(crate) net: Net,
    blueprint: Blueprint,
}

impl Model {
    fn new(blueprint: Blueprint) -> Self {
        let rules = Arc::new(Rules::new(blueprint.clone()).unwrap());
        Self { net: Net::new(&rules).unwrap(), rules, blueprint }
    }

    /// The same with another clock, or with none.
    pub(crate) fn with_turns(self, turns: Option<impl Into<Quantity>>) -> Self {
        Self::new(Blueprint { turns: turns.map(Into::into), ..self.blueprint })
    }

    /// One account, whose slots are its assets in order.
    pub(crate) fn of(opening: &[u128], rates: impl IntoIterator<Item = Role>) -> Self {
        Self::new(blueprint(opening.iter().map(|&amount| amount.into()), rates))
    }

    /// A model of any of the kinds below.
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let mut blueprint = match rng.u32(..20) {
            0 => wide(rng),
            1..7 => processes(rng),
            7..11 => brimming(rng),
            _ => market(rng),
        };
        blueprint.turns = (rng.u32(..4) == 0).then(|| near(&magnitude(rng), rng) + 2u8);
        Self::new(blueprint)
    }
}

/// A rate of the one account, from amounts of assets to amounts of assets.
pub(crate) fn rate(consume: &[(usize, u128)], produce: &[(usize, u128)]) -> Role {
    let [consume, produce] = [consume, produce].map(|amounts| {
        amounts.iter().map(|&(asset, amount)| (AssetId::new(asset), amount.into())).collect()
    });
    Role { consume, produce, ..Role::new(Holder::Fixed(OWNER)) }
}

/// A rate that also needs an asset to be at exactly some balance.
pub(crate) fn holding(mut rate: Role, asset: usize, balance: u8) -> Role {
    let guard = Guard { comparison: Comparison::Exactly, value: balance.into() };
    rate.guards.push((AssetId::new(asset), guard));
    rate
}

fn blueprint(
    opening: impl Iterator<Item = Quantity>,
    rates: impl IntoIterator<Item = Role>,
) -> Blueprint {
    let opening: Vec<_> = opening.enumerate().map(|(at, n)| (OWNER, AssetId::new(at), n)).collect();
    let rates = rates.into_iter().map(|role| Rate { roles: vec![role], ..Rate::default() });
    let asset_caps = vec![None; opening.len()];
    Blueprint { accounts: 1, asset_caps, opening, rates: rates.collect(), ..Blueprint::default() }
}

/// Zero, or a size at which a field or an integer type ends.
pub(crate) fn magnitude(rng: &mut Rng) -> Quantity {
    let bits = [1, 3, 7, 8, 31, 32, 62, 63, 64, 126, 127, 128, 189, 700];
    if rng.bool() { Quantity::ZERO } else { Quantity::ONE << bits[rng.usize(..bits.len())] }
}

pub(crate) fn near(amount: &Quantity, rng: &mut Rng) -> Quantity {
    (amount + rng.u8(..7)).max(3u8.into()) - 3u8
}

fn guard(value: Quantity, rng: &mut Rng) -> Guard {
    let comparisons = [Comparison::AtLeast, Comparison::AtMost, Comparison::Exactly];
    Guard { comparison: comparisons[rng.usize(..3)], value }
}

/// A few assets of very different sizes, with caps, guards, keeps and bound roles.
fn market(rng: &mut Rng) -> Blueprint {
    let is_small = rng.bool();
    let size = |rng: &mut Rng| if is_small { Quantity::from(rng.u8(..5)) } else { magnitude(rng) };
    let sizes: Vec<_> = (0..rng.usize(1..8)).map(|_| size(rng)).collect();
    let accounts: Arc<[_]> = (0..rng.usize(1..3)).map(AccountId::new).collect();
    let mut blueprint = Blueprint { accounts: accounts.len(), ..Blueprint::default() };
    for (asset, size) in sizes.iter().enumerate() {
        blueprint.asset_caps.push((rng.u32(..3) == 0).then(|| size + rng.u8(3..9)));
        for &account in &*accounts {
            let opening = if rng.u32(..4) == 0 { Quantity::ZERO } else { near(size, rng) };
            blueprint.opening.push((account, AssetId::new(asset), opening));
        }
    }
    let rates = if rng.u32(..12) == 0 { 45 } else { rng.usize(..9) };
    for _ in 0..rates {
        let holder =
            if rng.bool() { Holder::Fixed(OWNER) } else { Holder::OneOf(accounts.clone()) };
        let mut role = Role::new(holder);
        for _ in 0..rng.usize(..5) {
            let at = rng.usize(..sizes.len());
            let (asset, large) = (AssetId::new(at), near(&sizes[at], rng));
            let amount = if rng.u32(..4) == 0 { large.clone() } else { rng.u8(1..4).into() };
            match rng.u32(..9) {
                0..3 => role.consume.add(asset, amount),
                3..7 => role.produce.add(asset, amount),
                7 => role.keep.add(asset, amount),
                _ => role.guards.push((asset, guard(large, rng))),
            }
        }
        blueprint.rates.push(Rate { roles: vec![role], ..Rate::default() });
    }
    blueprint
}

/// Processes that each pass one token around, with some moves that read, lose or forge a token.
fn processes(rng: &mut Rng) -> Blueprint {
    let (count, places) = (rng.usize(1..6), rng.usize(2..8));
    let counter = count * places;
    let mut rates = Vec::new();
    for step in 0..counter + rng.usize(..2 * counter) {
        let place_of = |process: usize, rng: &mut Rng| process * places + rng.usize(..places);
        let from = step % counter;
        let next = from / places * places + (from + 1) % places;
        let to = if step < counter { next } else { place_of(from / places, rng) };
        let mut role = rate(&[(from, 1)], &[(to, 1)]);
        let other = rng.usize(..count);
        let [here, there] = [(); 2].map(|()| AssetId::new(place_of(other, rng)));
        match rng.u32(..if step < counter { 150 } else { 30 }) {
            0..8 => {
                role.consume.add(here, Quantity::ONE);
                role.produce.add(there, Quantity::ONE);
            }
            8..11 => role.keep.add(here, Quantity::ONE),
            11..14 => role.guards.push((here, guard(rng.u8(..3).into(), rng))),
            14..17 => role.produce.add(AssetId::new(counter), Quantity::ONE),
            17..19 => role.consume.add(AssetId::new(counter), Quantity::ONE),
            19..21 => role.consume.add(here, Quantity::ONE),
            21 => role.produce.add(there, Quantity::ONE),
            _ => {}
        }
        rates.push(role);
    }
    rng.shuffle(&mut rates);
    let opening = (0..=counter).map(|place| u8::from(place % places == 0).into());
    let mut blueprint = blueprint(opening, rates);
    if rng.bool() {
        blueprint.asset_caps.fill(Some(Quantity::ONE));
    }
    blueprint
}

/// Balances that fill some words to the brim, so that soon the fields are too narrow.
fn brimming(rng: &mut Rng) -> Blueprint {
    let words: [&[usize]; 6] = [&[63], &[31, 32], &[21; 3], &[1, 2, 60], &[9; 7], &[126]];
    let sizes: Vec<_> = (0..rng.usize(1..5)).flat_map(|_| words[rng.usize(..6)]).copied().collect();
    let mut rates = Vec::new();
    for (to, bits) in sizes.iter().enumerate() {
        let from = rng.usize(..sizes.len());
        let [taken, given] = [sizes[from], *bits].map(|bits| 1 << (rng.usize(..2) * (bits - 1)));
        rates.push(rate(&[(from, taken)], &[(to, given)]));
    }
    blueprint(sizes.iter().map(|&bits| (Quantity::ONE << bits) - rng.u8(1..3)), rates)
}

/// Hundreds of slots, most of them empty, that fill one after another.
fn wide(rng: &mut Rng) -> Blueprint {
    let (slots, has_large) = (rng.usize(40..300), rng.bool());
    let mut rates = Vec::new();
    for from in 0..slots {
        let is_large = has_large && rng.u32(..40) == 0;
        let amount = if is_large { u128::MAX >> rng.u32(..70) } else { rng.u128(1..3) };
        rates.push(rate(&[(from, 1)], &[((from + 1) % slots, 1), (rng.usize(..slots), amount)]));
    }
    rng.shuffle(&mut rates);
    blueprint((0..slots).map(|slot| u8::from(slot % 50 == 0).into()), rates)
}
