//! A rulebook's JSON to a model.

use std::sync::Arc;

use multiagent_evidence::{
    Digits,
    document::{Account, Asset, Assumption, Good, Guard, Holding, Rate, Supply},
};
use multiagent_kernel::{Comparison, Quantity, limits};
use multiagent_model::{Built, Draft, Error, Kind, Place, Side, Sources, Span, Word, parse_amount};
use rustc_hash::FxHashSet;

use super::{
    ACTION, ASSUMPTION, CURRENCY, GUARD, RESOURCE, RULEBOOK, VERSION,
    json::Node,
    path::too_deep,
    problem::{RulebookProblem, Shape},
};
use crate::assembly::{Assembly, PLAYER};

pub(super) fn lower(sources: &Arc<Sources>) -> Result<Built, Error> {
    let root = Node::root(sources)?;
    check_version(root)?;
    if let Some(at) = too_deep(sources.text(0)) {
        return Err(Error::at(RulebookProblem::TooDeep, sources, Span::new(0, at..at + 1)));
    }
    let [_, name, source, currency, resources, turns, actions, assumptions] =
        root.fields(&RULEBOOK)?;
    let mut assembly = Assembly::new(sources.clone());
    assembly.draft.document.name = Some(name.string()?);
    assembly.draft.document.source = Some(source.string()?);
    declare_assets(currency, resources, &mut assembly)?;
    if let Some(turns) = turns.nullable() {
        assembly.draft.document.turns = Some(whole(turns.text, turns, Shape::Turns)?);
    }
    let mut unsupplied = Vec::new();
    for action in actions.array()? {
        let (rate, id) = lower_action(action, &mut assembly.draft)?;
        if rate.supply.is_none() {
            unsupplied.push((rate.name.clone(), id));
        }
        assembly.add_rate(rate, id);
    }
    let mut draft = assembly.draft;
    for assumption in assumptions.array()? {
        let [id, text, resolved] = assumption.fields(&ASSUMPTION)?;
        let assumption =
            Assumption { id: id.string()?, text: text.string()?, resolved: resolved.boolean()? };
        assume(assumption, id.span(), &mut draft);
    }
    assume_supplies(unsupplied, &mut draft);
    draft.closed = true;
    draft.build()
}

/// A file of another version may differ in any way, so nothing else is said of it.
fn check_version(root: Node) -> Result<(), Error> {
    let mut versions = root.members()?;
    versions.retain(|(name, ..)| name == RULEBOOK[0]);
    if versions.is_empty() {
        return Err(root.refuse(RulebookProblem::MissingField(RULEBOOK[0])));
    }
    match versions.iter().find(|(.., version)| version.text != VERSION.to_string()) {
        Some((.., version)) => Err(version.refuse(RulebookProblem::Version(version.text.into()))),
        None => Ok(()),
    }
}

fn declare_assets(currency: Node, resources: Node, assembly: &mut Assembly) -> Result<(), Error> {
    let [id, decimals, initial] = currency.fields(&CURRENCY)?;
    let places = decimals.text.parse().ok().filter(|&places| places <= limits::DECIMALS);
    let decimals = places.ok_or_else(|| decimals.expected(Shape::Decimals))?;
    let money = id.string()?;
    let mut opening = vec![(money.clone(), initial)];
    assembly.add_asset(Asset { name: money.clone(), decimals, max: None }, id.span());
    for resource in resources.array()? {
        let [id, initial, max] = resource.fields(&RESOURCE)?;
        let name = id.string()?;
        if name == money {
            return Err(id.refuse(RulebookProblem::ResourceIsCurrency(name)));
        }
        opening.push((name.clone(), initial));
        assembly.add_asset(Asset { name, decimals: 0, max: Some(amount(max)?) }, id.span());
    }
    assembly.draft.document.currency = Some(money);
    let mut player = Account { name: PLAYER.to_owned(), ..Account::default() };
    for (asset, initial) in opening {
        assembly.draft.mark(Word::Amount(Side::Holds, None, &asset), initial.span());
        player.holds.push(Holding { asset, amount: amount(initial)? });
    }
    assembly.add_account(player, currency.span());
    Ok(())
}

/// The rate, and where its id is.
fn lower_action(action: Node, draft: &mut Draft) -> Result<(Rate, Span), Error> {
    let [id, effects, guards, clauses, supply] = action.fields(&ACTION)?;
    let mut rate = Rate { name: id.string()?, ..Rate::default() };
    for (asset, key, change) in effects.map()? {
        let text = change.string().map_err(|_| change.expected(Shape::Change))?;
        let (side, goods, digits) = match text.strip_prefix('-').filter(|&digits| digits != "0") {
            Some(digits) => (Side::Consume, &mut rate.consume, digits),
            None => (Side::Produce, &mut rate.produce, text.as_str()),
        };
        draft.mark(Word::Name(Kind::Asset, &asset), key.span());
        draft.mark(Word::Amount(side, None, &asset), change.span());
        goods.push(Good { of: None, asset, amount: whole(digits, change, Shape::Change)? });
    }
    for guard in guards.array()? {
        let [on, op, value] = guard.fields(&GUARD)?;
        let asset = on.string()?;
        draft.mark(Word::Name(Kind::Asset, &asset), on.span());
        rate.guards.push(Guard { of: None, asset, op: comparison(op)?, value: amount(value)? });
    }
    rate.clauses =
        clauses.array()?.into_iter().map(|it| quote(it, draft)).collect::<Result<_, _>>()?;
    if rate.clauses.is_empty() {
        return Err(clauses.refuse(RulebookProblem::NoClause));
    }
    rate.supply = supply.nullable().map(|supply| lower_supply(supply, draft)).transpose()?;
    Ok((rate, id.span()))
}

fn lower_supply(supply: Node, draft: &mut Draft) -> Result<Supply, Error> {
    if !supply.text.starts_with('{') {
        return Err(supply.expected(Shape::Supply));
    }
    match supply.map()?.as_slice() {
        [(kind, _, value)] if kind == "unlimited" => Ok(Supply::Unlimited(quote(*value, draft)?)),
        [(kind, _, value)] if kind == "resource" => {
            let asset = value.string()?;
            if draft.document.currency.as_ref() == Some(&asset) {
                return Err(value.refuse(RulebookProblem::SupplyIsCurrency(asset)));
            }
            draft.mark(Word::Name(Kind::Asset, &asset), value.span());
            draft.mark(Word::Supply, value.span());
            Ok(Supply::Resource(asset))
        }
        _ => Err(supply.expected(Shape::Supply)),
    }
}

fn quote(node: Node, draft: &mut Draft) -> Result<String, Error> {
    let quote = node.string()?;
    draft.mark(Word::Quote(&quote), node.span());
    Ok(quote)
}

fn comparison(op: Node) -> Result<Comparison, Error> {
    match op.string().as_deref() {
        Ok("gte") => Ok(Comparison::AtLeast),
        Ok("lte") => Ok(Comparison::AtMost),
        Ok("eq") => Ok(Comparison::Exactly),
        _ => Err(op.expected(Shape::Op)),
    }
}

fn amount(node: Node) -> Result<Digits<Quantity>, Error> {
    whole(&node.string().map_err(|_| node.expected(Shape::Amount))?, node, Shape::Amount)
}

/// A number in its one spelling: digits, with no leading zero.
fn whole(digits: &str, node: Node, shape: Shape) -> Result<Digits<Quantity>, Error> {
    match digits.as_bytes() {
        [b'0'] | [b'1'..=b'9', ..] if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            parse_amount(digits, 0).map(Digits).map_err(|problem| node.refuse(problem))
        }
        _ => Err(node.expected(shape)),
    }
}

fn assume(assumption: Assumption, span: Span, draft: &mut Draft) {
    draft.declare(Place::Assumption(draft.document.assumptions.len()), span);
    draft.document.assumptions.push(assumption);
}

/// An assumption of the rulebook's own cannot stand in for one of these by taking its id.
fn assume_supplies(actions: Vec<(String, Span)>, draft: &mut Draft) {
    let taken: FxHashSet<_> = draft.document.assumptions.iter().map(|it| it.id.clone()).collect();
    // An id that comes twice is the fault of the actions, and is reported there.
    let mut seen = FxHashSet::default();
    for (action, span) in actions.into_iter().filter(|(action, _)| seen.insert(action.clone())) {
        let mut id = format!("supply({action})");
        while taken.contains(&id) {
            id.push('\'');
        }
        let text = format!("Nothing says what limits `{action}`, so it is taken never to run out.");
        assume(Assumption { id, text, resolved: false }, span, draft);
    }
}
