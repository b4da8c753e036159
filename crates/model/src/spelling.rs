//! One spelling for each model, so that two which mean the same have the same version.

use multiagent_evidence::{
    Digits, Document,
    document::{Formula, Good, Guard, Part, Timing, Variable, Varying},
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
    let tidy_formula = |formula: &mut Formula| {
        *formula = formula.replace(|variable| {
            let mut variable = variable.clone();
            if let Variable::Balance(place) | Variable::Room(place) = &mut variable {
                imply(&mut place.of);
            }
            Formula::Variable(variable)
        });
    };
    // Conditions come first and keep their order, since one may keep the next from dividing by zero.
    let tidy_formulas = |all: &mut Vec<Varying>| {
        for Varying { part, formula } in all.iter_mut() {
            tidy_formula(formula);
            if let Part::Consume(it) | Part::Produce(it) | Part::Keep(it) | Part::Set(it) = part {
                imply(&mut it.of);
            }
        }
        all.sort_by(|one, other| one.part.cmp(&other.part));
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
        rate.outcomes.iter_mut().for_each(|outcome| tidy_formulas(&mut outcome.formulas));
        tidy_formulas(&mut rate.formulas);
        rate.choose.iter_mut().flat_map(|it| [&mut it.least, &mut it.most]).for_each(tidy_formula);
        rate.timing.take_if(|timing| {
            matches!(&**timing, Timing::Work { takes, after } if takes.0.is_zero() && after.0.is_zero())
        });
        as_set(&mut rate.mints);
        as_set(&mut rate.burns);
        as_set(&mut rate.offers);
    }
    document.players.iter_mut().flat_map(|player| &mut player.view).for_each(as_set);
    let sums = (document.invariants.iter_mut().map(|it| &mut it.weights))
        .chain(document.minimize.iter_mut().map(|it| &mut it.weights))
        .chain(document.players.iter_mut().map(|it| &mut it.rewards))
        .chain([&mut document.target]);
    document.allow.iter_mut().for_each(|allow| imply(&mut allow.good.of));
    as_set(&mut document.allow);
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
