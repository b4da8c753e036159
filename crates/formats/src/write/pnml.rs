//! A model as a PNML place/transition net with only ordinary arcs.
//!
//! Each slot is a place, and each move a transition. "At least" is a loop of two arcs. "At most"
//! is the same loop on a second place, which holds the room that is left below the slot's ceiling.

use std::fmt::Write;

use multiagent_kernel::{Integer, Move, Net, SlotId};
use multiagent_model::{Error, Model};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Unwritable, readable, spelling::one_line};
use crate::pnml::{NOTES_VERSION, TOOL};

const GRAMMAR: &str = "http://www.pnml.org/version-2009/grammar";

/// The text of a PNML file with the same states and the same moves between them.
pub fn pnml(model: &Model) -> Result<String, Error> {
    let document = model.document();
    let beyond = [
        ("a goal", !model.goal().is_empty()),
        ("time", model.rules().time().is_some()),
        ("a target that is a sum", !document.target.is_empty()),
        ("chance", model.has_chance()),
        ("players", !document.players.is_empty()),
        ("an end of play", !document.ends.is_empty()),
        ("a policy", !document.policies.is_empty()),
    ];
    if let Some((what, _)) = beyond.into_iter().find(|it| it.1) {
        return Err(Error::new(Unwritable::BeyondNets(what)));
    }
    let net = model.net().map_err(|cause| Error::new(Unwritable::NoNet(cause)))?;
    let ceilings = ceilings(model, net).map_err(Error::new)?;
    let mut page = Page::default();
    let mut slots: Vec<_> = net.slot_ids().collect();
    // The player's assets come first, so that they keep their names where two would be alike.
    slots.sort_by_key(|&slot| model.rules().slot(slot).account != model.player());
    let (mut places, mut rooms) = (FxHashMap::default(), FxHashMap::default());
    for &slot in &slots {
        let decimals = model.asset_of(slot).map(|it| it.decimals).filter(|&it| it > 0);
        let notes = decimals.map(|it| format!(" decimals=\"{it}\"")).unwrap_or_default()
            + if model.currency() == Some(slot) { " currency=\"true\"" } else { "" };
        places.insert(slot, page.place(&label(model, slot), &net.opening[slot.index()], &notes));
    }
    for &slot in &slots {
        if let Some(ceiling) = ceilings.get(&slot) {
            let room = ceiling - &net.opening[slot.index()];
            rooms.insert(slot, page.place(&format!("{}_room", label(model, slot)), &room, ""));
        }
    }
    let transitions: Vec<_> = net.moves.iter().map(|it| page.transition(model, it)).collect();
    for (it, transition) in net.moves.iter().zip(&transitions) {
        for term in &it.terms {
            page.arcs(&places[&term.slot], transition, &term.least, &term.delta);
            if let Some(ceiling) = ceilings.get(&term.slot) {
                let room = ceiling - term.most.as_ref().unwrap_or(ceiling).min(ceiling);
                page.arcs(&rooms[&term.slot], transition, &room, &-&term.delta);
            }
        }
    }
    readable("model.pnml", page.finish(model))
}

/// The most that each slot can hold, for the slots that some move tests from above.
fn ceilings(model: &Model, net: &Net) -> Result<FxHashMap<SlotId, Integer>, Unwritable> {
    let terms = || net.moves.iter().flat_map(|it| it.terms.iter().map(move |term| (it, term)));
    let mut highest: Vec<_> = net.opening.iter().cloned().map(Some).collect();
    for (_, term) in terms().filter(|(_, term)| term.delta > Integer::ZERO) {
        let (known, most) = (highest[term.slot.index()].take(), term.most.as_ref());
        highest[term.slot.index()] = known.zip(most).map(|(it, most)| it.max(most + &term.delta));
    }
    let ceilings = terms().filter(|(_, term)| term.most.is_some()).map(|(it, term)| {
        let ceiling = highest[term.slot.index()].clone().ok_or_else(|| Unwritable::NoCeiling {
            rate: model.rate(it.rate).name.clone(),
            slot: label(model, term.slot),
        });
        Ok((term.slot, ceiling?))
    });
    ceilings.collect()
}

fn label(model: &Model, slot: SlotId) -> String {
    match model.asset_of(slot) {
        Some(asset) if model.rules().slot(slot).account == model.player() => asset.name.clone(),
        _ => model.slot_name(slot),
    }
}

/// Names, each of which is given out once.
#[derive(Default)]
struct Unique {
    taken: FxHashSet<String>,
    /// The last number that was put after each name. Many names can come to the same id.
    numbers: FxHashMap<String, usize>,
}

impl Unique {
    fn take(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}

#[derive(Default)]
struct Page {
    text: String,
    ids: Unique,
    assets: Unique,
    rates: Unique,
}

impl Page {
    fn place(&mut self, name: &str, tokens: &Integer, notes: &str) -> String {
        let name = self.assets.take(&one_line(name));
        let marking = format!("<initialMarking><text>{tokens}</text></initialMarking>");
        self.node("place", &name, if tokens.is_zero() { "" } else { &marking }, notes)
    }

    fn transition(&mut self, model: &Model, it: &Move) -> String {
        let rate = model.rate(it.rate);
        let cast: Vec<_> = it.accounts.iter().map(|&account| model.account_name(account)).collect();
        let cast = if cast.is_empty() { String::new() } else { format!("[{}]", cast.join(", ")) };
        let name = self.rates.take(&one_line(&format!("{}{cast}", rate.name)));
        self.node("transition", &name, "", if rate.intended { " intended=\"true\"" } else { "" })
    }

    /// Writes a place or a transition, and gives its id.
    fn node(&mut self, kind: &str, name: &str, labels: &str, notes: &str) -> String {
        let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let lead = if plain.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        let (id, name) = (self.ids.take(&format!("{lead}{plain}")), escape(name));
        let notes = if id == name && notes.is_empty() {
            String::new()
        } else {
            noted(&format!("<is name=\"{name}\"{notes}/>"))
        };
        let inside = format!("<name><text>{name}</text></name>{labels}{notes}");
        _ = writeln!(self.text, "      <{kind} id=\"{id}\">{inside}</{kind}>");
        id
    }

    /// The arcs of a transition that needs some tokens in a place, and changes their number.
    fn arcs(&mut self, place: &str, transition: &str, needed: &Integer, delta: &Integer) {
        let arcs = [(place, transition, needed.clone()), (transition, place, needed + delta)];
        for (source, target, weight) in arcs.into_iter().filter(|arc| !arc.2.is_zero()) {
            let id = self.ids.take("arc");
            let end = match weight.is_one() {
                true => "/>".to_owned(),
                false => format!("><inscription><text>{weight}</text></inscription></arc>"),
            };
            let ends = format!("source=\"{source}\" target=\"{target}\"");
            _ = writeln!(self.text, "      <arc id=\"{id}\" {ends}{end}");
        }
    }

    fn finish(mut self, model: &Model) -> String {
        let document = model.document();
        let title =
            document.name.iter().map(|it| format!("<name><text>{}</text></name>", escape(it)));
        let assumptions = document.assumptions.iter().map(|it| {
            let (id, text, resolved) = (escape(&it.id), escape(&it.text), it.resolved);
            noted(&format!("<assume name=\"{id}\" text=\"{text}\" resolved=\"{resolved}\"/>"))
        });
        let head: String = title.chain(assumptions).map(|line| format!("    {line}\n")).collect();
        let (net, page, objects) = (self.ids.take("net"), self.ids.take("page"), self.text);
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<pnml xmlns=\"{GRAMMAR}/pnml\">\n  \
             <net id=\"{net}\" type=\"{GRAMMAR}/ptnet\">\n{head}    <page id=\"{page}\">\n\
             {objects}    </page>\n  </net>\n</pnml>\n"
        )
    }
}

fn noted(note: &str) -> String {
    format!("<toolspecific tool=\"{TOOL}\" version=\"{NOTES_VERSION}\">{note}</toolspecific>")
}

fn escape(text: &str) -> String {
    let text = one_line(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
