//! The objects of a net to a draft.

use std::{collections::BTreeMap, sync::Arc};

use multiagent_evidence::{
    Digits, Document,
    document::{Account, Asset, Assumption, Good, Guard, Holding, Rate},
};
use multiagent_kernel::{Comparison, Quantity};
use multiagent_model::{Draft, Place, Side, Sources, Span, Word};
use roxmltree::Node;

use super::{
    labels::{Label, attribute, kind, label, only, required, span},
    notes::noted,
    objects::{End, Objects},
    problem::{Fault, PnmlProblem},
};
use crate::{assembly::PLAYER, file::composed};

/// Labels that do no harm while every transition has the same, and what an absent one means.
const RANKS: [(&str, &str); 3] = [("priority", ""), ("timed", "false"), ("urgent", "false")];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Take,
    Give,
    Read,
    Inhibit,
}

/// The arcs of one transition, by their place. Parallel arcs are one arc here.
type Arcs = BTreeMap<(usize, Effect), (Quantity, Span)>;

pub(super) fn lower(objects: &Objects, sources: &Arc<Sources>) -> Result<Draft, Fault> {
    let mut draft = Draft::new(Document::new(PLAYER), sources.clone());
    draft.document.accounts.push(Account { name: PLAYER.into(), ..Account::default() });
    objects.places.iter().try_for_each(|&place| add_place(place, &mut draft))?;
    check_ranks(&objects.transitions)?;
    let mut arcs = vec![Arcs::new(); objects.transitions.len()];
    objects.arcs.iter().try_for_each(|&arc| add_arc(arc, objects, &mut arcs))?;
    for (&transition, arcs) in objects.transitions.iter().zip(arcs) {
        add_transition(transition, arcs, &mut draft)?;
    }
    for &note in &objects.assumptions {
        let (id, span) = required(note, "name")?;
        let text = note.attribute("text").unwrap_or_default().to_owned();
        let resolved = note.attribute("resolved") == Some("true");
        draft.declare(Place::Assumption(draft.document.assumptions.len()), span);
        draft.document.assumptions.push(Assumption { id: id.to_owned(), text, resolved });
    }
    Ok(draft)
}

fn name(node: Node) -> Result<(String, Span), Fault> {
    let (id, span) = required(node, "id")?;
    Ok((composed(noted(node, "name")?.unwrap_or(id).into()).into_owned(), span))
}

fn add_place(node: Node, draft: &mut Draft) -> Result<(), Fault> {
    only(node, &["initialMarking", "capacity"])?;
    if let Some(invariant) = label(node, &["invariant"])?.filter(|it| !it.is_untimed()) {
        return Err((PnmlProblem::Interval(invariant.text), invariant.span));
    }
    let count = |name| label(node, &[name])?.map_or(Ok(Quantity::ZERO), |it| it.count());
    let ((name, span), tokens) = (name(node)?, count("initialMarking")?);
    // Editors write a capacity of 0 for a place that has none.
    let max = Some(count("capacity")?).filter(|max| !max.is_zero());
    if max.as_ref().is_some_and(|max| tokens > *max) {
        return Err((PnmlProblem::AboveCapacity, span));
    }
    if !tokens.is_zero() {
        let holding = Holding { asset: name.clone(), amount: Digits(tokens) };
        draft.document.accounts[0].holds.push(holding);
    }
    let is_currency = noted(node, "currency")? == Some("true");
    if is_currency && draft.document.currency.replace(name.clone()).is_some() {
        return Err((PnmlProblem::Twice("currency".to_owned()), span));
    }
    let decimals = noted(node, "decimals")?.unwrap_or("0");
    let decimals = decimals.parse().map_err(|_| (PnmlProblem::Count(decimals.to_owned()), span))?;
    draft.declare(Place::Asset(draft.document.assets.len()), span);
    draft.document.assets.push(Asset { name, decimals, max: max.map(Digits) });
    Ok(())
}

fn check_ranks(transitions: &[Node]) -> Result<(), Fault> {
    for (rank, absent) in RANKS {
        let mut first = None;
        for &node in transitions {
            let label = label(node, &[rank])?.unwrap_or_else(|| Label::new((absent, span(node))));
            if *first.get_or_insert_with(|| label.text.clone()) != label.text {
                return Err((PnmlProblem::Precedence(rank), label.span));
            }
        }
    }
    Ok(())
}

fn add_arc(node: Node, objects: &Objects, arcs: &mut [Arcs]) -> Result<(), Fault> {
    let special = special_effect(node)?;
    only(node, &["inscription", "weight", "type", "arctype", "arcType", "tagged"])?;
    let ends = (objects.end(required(node, "source")?)?, objects.end(required(node, "target")?)?);
    let (place, transition, direction) = match ends {
        (End::Place(place), End::Transition(transition)) => (place, transition, Effect::Take),
        (End::Transition(transition), End::Place(place)) => (place, transition, Effect::Give),
        (End::Place(_), _) => return Err((PnmlProblem::SameKind("places"), span(node))),
        _ => return Err((PnmlProblem::SameKind("transitions"), span(node))),
    };
    let (effect, (weight, at)) = (special.unwrap_or(direction), weight(node)?);
    if effect == Effect::Inhibit && (direction == Effect::Give || weight.is_zero()) {
        return Err((PnmlProblem::Inhibitor, span(node)));
    }
    let merge = |(known, _): &mut (Quantity, Span)| match effect {
        Effect::Take | Effect::Give => *known += &weight,
        Effect::Read => *known = weight.clone().max(known.clone()),
        Effect::Inhibit => *known = weight.clone().min(known.clone()),
    };
    arcs[transition].entry((place, effect)).and_modify(merge).or_insert((weight, at));
    Ok(())
}

/// What an arc does, unless it moves tokens in the usual way.
fn special_effect(arc: Node) -> Result<Option<Effect>, Fault> {
    let Some(label) = label(arc, &["type", "arctype", "arcType"])? else { return Ok(None) };
    match &*label.text.to_lowercase() {
        // TAPAAL calls every input arc timed. Its interval is checked with its weight.
        "normal" | "regular" | "timed" => Ok(None),
        "read" | "test" => Ok(Some(Effect::Read)),
        "inhibitor" | "inhibition" | "tapninhibitor" => Ok(Some(Effect::Inhibit)),
        _ => Err((PnmlProblem::ArcType(label.text), label.span)),
    }
}

fn weight(arc: Node) -> Result<(Quantity, Span), Fault> {
    let inscription = label(arc, &["inscription"])?.filter(|it| !it.is_untimed());
    if let Some(interval) = inscription.as_ref().filter(|it| it.text.starts_with(['[', '(', ']'])) {
        return Err((PnmlProblem::Interval(interval.text.clone()), interval.span));
    }
    match (label(arc, &["weight"])?, inscription) {
        // Beside a weight, TAPAAL writes an inscription of 1 that means nothing.
        (Some(weight), Some(other)) if other.text != "1" && other.text != weight.text => {
            Err((PnmlProblem::Twice("weight".to_owned()), other.span))
        }
        (Some(label), _) | (None, Some(label)) => Ok((label.count()?, label.span)),
        (None, None) => Ok((Quantity::ONE, span(arc))),
    }
}

fn add_transition(node: Node, arcs: Arcs, draft: &mut Draft) -> Result<(), Fault> {
    only(node, &RANKS.map(|(rank, _)| rank))?;
    if let Some((_, span)) = attribute(node, "guard").filter(|it| !matches!(it.0, "" | "true")) {
        return Err((PnmlProblem::Label { label: "guard".into(), owner: kind(node).into() }, span));
    }
    let (name, span) = name(node)?;
    let mut rate =
        Rate { name, intended: noted(node, "intended")? == Some("true"), ..Rate::default() };
    for ((place, effect), (weight, span)) in arcs {
        let asset = draft.document.assets[place].name.clone();
        let guard = |op, value| Guard { of: None, asset: asset.clone(), op, value: Digits(value) };
        match effect {
            Effect::Read => rate.guards.push(guard(Comparison::AtLeast, weight)),
            Effect::Inhibit => rate.guards.push(guard(Comparison::AtMost, weight - 1u8)),
            Effect::Take => {
                draft.mark(Word::Amount(Side::Consume, None, &asset), span);
                rate.consume.push(Good { of: None, asset, amount: Digits(weight) });
            }
            Effect::Give => {
                draft.mark(Word::Amount(Side::Produce, None, &asset), span);
                rate.produce.push(Good { of: None, asset, amount: Digits(weight) });
            }
        }
    }
    draft.declare(Place::Rate(draft.document.rates.len()), span);
    draft.document.rates.push(rate);
    Ok(())
}
