//! One spelling for each model, so that two which mean the same have the same version.

use multiagent_evidence::{
    Digits, Document,
    document::{Good, Guard},
};
use multiagent_kernel::Quantity;

/// Gives one spelling to everything inside each declaration. They keep their own order.
pub(crate) fn normalize(document: &mut Document) {
    let player = &document.player;
    let imply = |of: &mut Option<String>| drop(of.take_if(|name| name == player));
    let tidy_guards = |guards: &mut Vec<Guard>| {
        guards.iter_mut().for_each(|guard| imply(&mut guard.of));
        as_set(guards);
    };
    let tidy_goods = |goods: &mut Vec<Good>| {
        goods.retain(|good| !good.amount.0.is_zero());
        goods.iter_mut().for_each(|good| imply(&mut good.of));
        goods.sort();
        goods.dedup_by(|next, first| {
            (&next.of, &next.asset) == (&first.of, &first.asset)
                && absorb(&mut first.amount, &next.amount)
        });
    };
    for account in &mut document.accounts {
        account.holds.retain(|holding| !holding.amount.0.is_zero());
        account.holds.sort();
        account.holds.dedup_by(|next, first| {
            next.asset == first.asset && absorb(&mut first.amount, &next.amount)
        });
        account.caps.sort();
        account.caps.dedup_by(|higher, lowest| higher.asset == lowest.asset);
    }
    for rate in &mut document.rates {
        rate.outcomes.retain(|outcome| !outcome.weight.0.is_zero());
        let prizes = rate.outcomes.iter_mut().map(|outcome| &mut outcome.produce);
        for goods in prizes.chain([&mut rate.consume, &mut rate.produce, &mut rate.keep]) {
            tidy_goods(goods);
        }
        rate.roles.iter_mut().for_each(|role| as_set(&mut role.accounts));
        tidy_guards(&mut rate.guards);
        as_set(&mut rate.mints);
        as_set(&mut rate.burns);
        as_set(&mut rate.offers);
    }
    document.players.iter_mut().flat_map(|player| &mut player.view).for_each(as_set);
    let sums = (document.invariants.iter_mut().map(|it| &mut it.weights))
        .chain(document.minimize.iter_mut().map(|it| &mut it.weights))
        .chain(document.players.iter_mut().map(|it| &mut it.rewards));
    for weights in sums {
        weights.iter_mut().for_each(|weight| imply(&mut weight.of));
        weights.sort();
    }
    let choices = document.policies.iter_mut().flat_map(|policy| &mut policy.choices);
    (choices.map(|it| &mut it.guards))
        .chain(document.estimates.iter_mut().map(|it| &mut it.guards))
        .chain([&mut document.goal, &mut document.ends])
        .for_each(tidy_guards);
}

fn as_set<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}

fn absorb(sum: &mut Digits<Quantity>, more: &Digits<Quantity>) -> bool {
    sum.0 += &more.0;
    true
}
