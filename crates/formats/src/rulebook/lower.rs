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
    VERSION,
    path::too_deep,
    problem::{RulebookProblem, Shape},
    schema::{self, fields},
};
use crate::{
    assembly::{Assembly, PLAYER},
    json::Json,
};

pub(super) fn lower(sources: &Arc<Sources>) -> Result<Built, Error> {
    let root = Json::root(sources, 0)?;
    check_version(root)?;
    if let Some(at) = too_deep(sources.text(0)) {
        return Err(Error::at(RulebookProblem::TooDeep, sources, Span::new(0, at..at + 1)));
    }
    let book: schema::Rulebook = fields(root)?;
    let mut assembly = Assembly::new(sources.clone());
    assembly.draft.document.name = Some(book.name.of(root).string()?);
    assembly.draft.document.source = Some(book.source.of(root).string()?);
    declare_assets(book.currency.of(root), book.resources.of(root), &mut assembly)?;
    if let Some(turns) = book.max_turns.of(root).nullable() {
        assembly.draft.document.turns = Some(whole(turns.text, turns, Shape::Turns)?);
    }
    let mut unsupplied = Vec::new();
    for action in book.actions.of(root).array()? {
        let (rate, id) = lower_action(action, &mut assembly.draft)?;
        if rate.supply.is_none() {
            unsupplied.push((rate.name.clone(), id));
        }
        assembly.add_rate(rate, id);
    }
    let mut draft = assembly.draft;
    for assumption in book.assumptions.of(root).array()? {
        let schema::Assumption { id, text, resolved } = fields(assumption)?;
        let (id, text, resolved) = (id.of(root), text.of(root), resolved.of(root));
        let assumption = Assumption {
            id: id.string()?,
            text: text.string()?,
            resolved: resolved.text.parse().map_err(|_| Shape::Boolean.refuse(resolved))?,
        };
        assume(assumption, id.span(), &mut draft);
    }
    assume_supplies(unsupplied, &mut draft);
    draft.closed = true;
    draft.build()
}

/// A file of another version may differ in any way, so nothing else is said of it.
fn check_version(root: Json) -> Result<(), Error> {
    let mut versions = root.members()?;
    versions.retain(|(name, ..)| name == "schemaVersion");
    if versions.is_empty() {
        return Err(root.refuse(RulebookProblem::MissingField("schemaVersion".into())));
    }
    match versions.iter().find(|(.., version)| version.text != VERSION.to_string()) {
        Some((.., version)) => Err(version.refuse(RulebookProblem::Version(version.text.into()))),
        None => Ok(()),
    }
}

fn declare_assets(currency: Json, resources: Json, assembly: &mut Assembly) -> Result<(), Error> {
    let schema::Currency { id, decimals, initial } = fields(currency)?;
    let (id, decimals, initial) = (id.of(currency), decimals.of(currency), initial.of(currency));
    let places = decimals.text.parse().ok().filter(|&places| places <= limits::DECIMALS);
    let decimals = places.ok_or_else(|| Shape::Decimals.refuse(decimals))?;
    let money = id.string()?;
    let mut opening = vec![(money.clone(), initial)];
    assembly.add_asset(Asset { name: money.clone(), decimals, max: None }, id.span());
    for resource in resources.array()? {
        let schema::Resource { id, initial, max } = fields(resource)?;
        let (id, initial, max) = (id.of(resource), initial.of(resource), max.of(resource));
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
fn lower_action(action: Json, draft: &mut Draft) -> Result<(Rate, Span), Error> {
    let schema::Action { id, effects, guards, clauses, supply } = fields(action)?;
    let (id, clauses, supply) = (id.of(action), clauses.of(action), supply.of(action));
    let mut rate = Rate { name: id.string()?, ..Rate::default() };
    for (asset, key, change) in effects.of(action).map()? {
        let text = change.string().map_err(|_| Shape::Change.refuse(change))?;
        let (side, goods, digits) = match text.strip_prefix('-').filter(|&digits| digits != "0") {
            Some(digits) => (Side::Consume, &mut rate.consume, digits),
            None => (Side::Produce, &mut rate.produce, text.as_str()),
        };
        draft.mark(Word::Name(Kind::Asset, &asset), key.span());
        draft.mark(Word::Amount(side, None, &asset), change.span());
        goods.push(Good { of: None, asset, amount: whole(digits, change, Shape::Change)? });
    }
    for guard in guards.of(action).array()? {
        let schema::Guard { on, op, value } = fields(guard)?;
        let (on, op, value) = (on.of(guard), op.of(guard), value.of(guard));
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

fn lower_supply(supply: Json, draft: &mut Draft) -> Result<Supply, Error> {
    if !supply.text.starts_with('{') {
        return Err(Shape::Supply.refuse(supply));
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
        _ => Err(Shape::Supply.refuse(supply)),
    }
}

fn quote(node: Json, draft: &mut Draft) -> Result<String, Error> {
    let quote = node.string()?;
    draft.mark(Word::Quote(&quote), node.span());
    Ok(quote)
}

fn comparison(op: Json) -> Result<Comparison, Error> {
    match op.string().as_deref() {
        Ok("gte") => Ok(Comparison::AtLeast),
        Ok("lte") => Ok(Comparison::AtMost),
        Ok("eq") => Ok(Comparison::Exactly),
        _ => Err(Shape::Op.refuse(op)),
    }
}

fn amount(node: Json) -> Result<Digits<Quantity>, Error> {
    whole(&node.string().map_err(|_| Shape::Amount.refuse(node))?, node, Shape::Amount)
}

/// A number in its one spelling: digits, with no leading zero.
fn whole(digits: &str, node: Json, shape: Shape) -> Result<Digits<Quantity>, Error> {
    match digits.as_bytes() {
        [b'0'] | [b'1'..=b'9', ..] if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            parse_amount(digits, 0).map(Digits).map_err(|problem| node.refuse(problem))
        }
        _ => Err(shape.refuse(node)),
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
