//! What sets the item of a GUIShop entry apart, and which of that the plugin looks at in a sale.
//!
//! It asks for the entry's enchantments, and lets more pass. It asks for its potion, its skull and
//! a spawner's mob. It never looks at a firework, and up to 9.2 it refuses only NBT that differs,
//! so an item with none passes.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::tree::yaml::{Member, Node, Value, field};

/// The fields that make an item special.
pub(super) const TRAITS: [&str; 6] =
    ["mob-type", "enchantments", "potion-info", "skull-uuid", "custom-nbt", "firework-info"];
/// Bytes of a trait that a name spells out. Longer ones are given by a hash.
const SPELLED: usize = 48;

/// The name of an enchantment or a potion, and then the others that the plugin takes for it.
const SYNONYMS: [&str; 42] = [
    "aquaaffinity waterworker watermine ww",
    "baneofarthropods damagearthropods baneofarthropod arthropod ardmg dar",
    "bindingcurse bindcurse binding bind",
    "blastprotection protectionexplosions explosionsprotection explosionprotection blastprotect pe",
    "channeling channelling chanelling chaneling channel",
    "depthstrider depth strider",
    "efficiency digspeed minespeed cutspeed eff ds",
    "featherfalling protectionfall fallprotection featherfall fallprot pfa",
    "fireaspect meleefire meleeflame fire fa",
    "fireprotection protectionfire flameprotection fireprotect flameprotect fireprot flameprot pf",
    "flame arrowfire flamearrow firearrow af",
    "fortune lootbonusblocks blockslootbonus fort lbb",
    "frostwalker frost walker",
    "impaling oceandamage oceandmg impale",
    "infinity arrowinfinite infinitearrows unlimitedarrows infarrows infinite unlimited ai",
    "knockback kback kb",
    "looting lootbonusmobs mobslootbonus mobloot lbm",
    "loyalty loyal return",
    "luckofthesea luckofseas luckofsea rodluck luck",
    "lure rodlure",
    "multishot tripleshot",
    "power arrowdamage arrowpower ad",
    "projectileprotection protectionprojectile projprot pp",
    "protection protectionenvironmental protect prot",
    "punch arrowknockback arrowpunch arrowkb ak",
    "quickcharge fastcharge quickdraw fastdraw",
    "respiration oxygen breathing breath o2 o",
    "riptide launch tide rip",
    "sharpness damageall alldamage alldmg sharp dal",
    "silktouch softtouch st",
    "smite damageundead undeaddamage du",
    "soulspeed soulrunner speedsoul",
    "sweepingedge sweepedge sweeping",
    "swiftsneak speedsneak",
    "thorns highercrit highcrit thorn t",
    "unbreaking durability dura",
    "vanishingcurse vanishcurse vanishing vanish",
    "harming instantdamage",
    "healing instantheal",
    "leaping jump",
    "regeneration regen",
    "swiftness speed",
];

#[derive(PartialEq, Eq)]
pub(super) struct Variant {
    /// All of its traits in one spelling, so that two shops agree on its name.
    pub(super) spelled: String,
    /// The plain item: the entry's `id`, unless its potion is one to throw.
    pub(super) plain: String,
    /// What the item has, and what another must have to be sold as it.
    pub(super) asked: BTreeSet<String>,
    pub(super) nbt: Option<String>,
}

impl Variant {
    /// `None` for an entry of the plain item.
    pub(super) fn of(id: &str, fields: &[Member]) -> Option<Self> {
        let words = TRAITS.into_iter().filter_map(|name| spell(fields, name));
        let spelled = words.collect::<Vec<_>>().join(" ");
        if spelled.is_empty() {
            return None;
        }
        let potion = field(fields, "potion-info").and_then(Node::members).unwrap_or_default();
        let is_on = |flag: &&str| field(potion, flag).is_some_and(Node::is_true);
        let thrown = ["splash", "lingering"].into_iter().find(is_on);
        let plain = thrown.map_or(id.to_owned(), |it| format!("{}_POTION", it.to_uppercase()));

        let mut asked = BTreeSet::new();
        let enchantments = field(fields, "enchantments").map(flatten).unwrap_or_default();
        for word in enchantments.split([' ', ',']).filter(|word| !word.is_empty()) {
            let (name, level) = word.rsplit_once(':').unwrap_or((word, "1"));
            asked.insert(format!("{}:{level}", usual_name(name)));
        }
        if !potion.is_empty() {
            let kind = field(potion, "type").and_then(Node::text).unwrap_or("FIRE_RESISTANCE");
            let strength = ["extended", "upgraded"].map(|flag| is_on(&flag));
            asked.insert(format!("potion {} {strength:?}", usual_name(kind)));
        }
        asked.extend(spell(fields, "skull-uuid"));
        asked.extend(spell(fields, "mob-type").filter(|_| id.to_uppercase().ends_with("SPAWNER")));
        Some(Self { spelled, plain, asked, nbt: spell(fields, "custom-nbt") })
    }

    /// Whether an entry for this variant buys another of the same item.
    pub(super) fn takes(&self, offered: &Self) -> bool {
        let nbt_passes = self.nbt.is_none() || offered.nbt.is_none() || self.nbt == offered.nbt;
        nbt_passes && self.asked.is_subset(&offered.asked)
    }
}

fn usual_name(name: &str) -> String {
    let name = super::names::fold(name);
    let known = SYNONYMS.iter().find(|names| names.split(' ').any(|it| it == name));
    known.and_then(|names| names.split(' ').next()).map_or(name, str::to_owned)
}

/// One trait, if the entry has it.
fn spell(fields: &[Member], name: &str) -> Option<String> {
    let text = flatten(field(fields, name)?);
    let text = match name {
        "enchantments" => sorted(text.to_uppercase().split([' ', ',']).map(str::to_owned)),
        "mob-type" => text.to_uppercase(),
        _ => text,
    };
    let plain = |c: char| c.is_ascii_alphanumeric() || " _:-".contains(c);
    if text.len() <= SPELLED && text.chars().all(plain) {
        return Some(text).filter(|text| !text.is_empty());
    }
    let hash: String = Sha256::digest(text)[..6].iter().map(|it| format!("{it:02x}")).collect();
    Some(format!("{name} {hash}"))
}

/// A value as words. A flag that is off is left out, and one that is on is its name.
fn flatten(node: &Node) -> String {
    let word = |Member { key, node, .. }: &Member| match flatten(node) {
        _ if node.is_false() => String::new(),
        value if &**key == "type" => value,
        value if value.eq_ignore_ascii_case("true") => key.to_string(),
        value => format!("{key}:{value}"),
    };
    match &node.value {
        Value::Text { text, .. } => text.trim().to_owned(),
        Value::List(nodes) => nodes.iter().map(flatten).collect::<Vec<_>>().join(" "),
        Value::Map(members) => sorted(members.iter().map(word)),
    }
}

fn sorted(words: impl Iterator<Item = String>) -> String {
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.join(" ")
}
