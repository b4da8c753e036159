//! What game files leave open, and which of it the user has accepted.
//!
//! An assumption's text is part of the model's version, so it cites no file or line. It names
//! everything that it is about, in order.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::document::Assumption;

use super::names::fold;

/// One kind of assumption, in the order that they are listed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    Markup,
    Multipliers,
    Unmatched,
    Crafting,
    OldNames,
    DataValues,
    Variants,
    Commands,
    Inactive,
    Fields,
    ExtraItems,
    Versions,
    MissingRecipes,
    Smelting,
    Containers,
    Machines,
    Stock,
}

impl Doubt {
    pub(super) const ALL: [Self; 17] = [
        Self::Markup,
        Self::Multipliers,
        Self::Unmatched,
        Self::Crafting,
        Self::OldNames,
        Self::DataValues,
        Self::Variants,
        Self::Commands,
        Self::Inactive,
        Self::Fields,
        Self::ExtraItems,
        Self::Versions,
        Self::MissingRecipes,
        Self::Smelting,
        Self::Containers,
        Self::Machines,
        Self::Stock,
    ];

    pub(super) fn id(self) -> &'static str {
        self.wording()[0]
    }

    /// Whether it is about some names, and not about the model as a whole.
    pub(super) fn has_names(self) -> bool {
        !matches!(
            self,
            Self::Markup
                | Self::Multipliers
                | Self::Crafting
                | Self::Smelting
                | Self::Machines
                | Self::Stock
        )
    }

    /// Its id, what is assumed, and what to do if that is wrong.
    fn wording(self) -> [&'static str; 3] {
        match self {
            Self::Markup => [
                "markup",
                "Nothing in worth.yml can be bought, since it gives only selling prices, so no \
                 loop that starts by buying there is found",
                "Pass `--markup X`: 1 buys at the selling price, and 2.1 at 210% of it",
            ],
            Self::Multipliers => [
                "multipliers",
                "Nobody is taken to sell at more than the price in worth.yml, though EssentialsX \
                 ships with `sell-multipliers` of 2 and 3 for ranks",
                "Pass its config.yml",
            ],
            Self::Unmatched => [
                "unmatched",
                "These match no item, so each is traded as an item of its own, which no recipe \
                 makes or uses",
                "Say what each is in a table with the columns `alias,item`",
            ],
            Self::Crafting => [
                "crafting",
                "Nothing is taken to be crafted, but for the recipes in tables and .econ files",
                "Pass minecraft-data's recipes.json and items.json",
            ],
            Self::OldNames => [
                "old-names",
                "These are names from before Minecraft 1.13, and are taken to be the items in \
                 brackets, though a later server may not trade them",
                "Rename each, or say what it is in a table with the columns `alias,item`",
            ],
            Self::DataValues => [
                "data-values",
                "These are priced by data value, which Minecraft has not had since 1.13, and are \
                 taken to be the items in brackets",
                "Give each item one price, or name it in a table with the columns `alias,item`",
            ],
            Self::Variants => [
                "variants",
                "Each of these is taken to be an item of its own, which can serve as the plain \
                 item, but which nothing makes, unpacks or passes for",
                "Write what else it does as a recipe, or give it an alias",
            ],
            Self::Commands => [
                "commands",
                "These run commands, which are taken to give no money, and only an item of their \
                 own that is not their icon",
                "Write what each gives as a recipe, or give it an alias",
            ],
            Self::Inactive => [
                "inactive",
                "The plugin may not trade these, and they are taken to be traded all the same",
                "Correct or remove each",
            ],
            Self::Fields => [
                "fields",
                "These fields are not read, and are taken to change no price or item",
                "Correct or remove each",
            ],
            Self::ExtraItems => [
                "extra-items",
                "These names in tables are not in items.json, and are taken to be other items",
                "Correct the spelling, or declare each in a .econ file",
            ],
            Self::Versions => [
                "versions",
                "These recipes are not as the game has them, yet recipes.json and items.json are \
                 taken to be of one version of it",
                "Pass the two files of one version",
            ],
            Self::MissingRecipes => [
                "missing-recipes",
                "From 1.20.5 on, recipes.json lacks many of the game's recipes, such as those in \
                 brackets. They are taken to open no loop through these priced items",
                "Add those recipes in a recipe table",
            ],
            Self::Smelting => [
                "smelting",
                "recipes.json has only the crafting grid, and not every mix of ingredients that \
                 it allows. Smelting, stonecutting, smithing, brewing, villagers, farms and what \
                 blocks drop are taken not to exist",
                "Add those that matter as a recipe table",
            ],
            Self::Containers => [
                "containers",
                "These recipes are taken to use up the bucket or bottle that the game hands back",
                "Add each again in a recipe table, with the container among its outputs",
            ],
            Self::Machines => [
                "machines",
                "Recipes, plants and spoilage are taken to need no machine, power, time or planet, \
                 and to have no productivity bonus and no quality. Mining, pumping, asteroids and \
                 burning fuel are taken not to exist",
                "Add what matters in a .econ file",
            ],
            Self::Stock => [
                "stock",
                "The plugins give no stock, so their shops are taken never to run out",
                "Pass `--stock unlimited`",
            ],
        }
    }
}

/// For each doubt, its names and a note on each.
#[derive(Default)]
pub(super) struct Doubts(BTreeMap<Doubt, BTreeMap<String, String>>);

/// The rows of the tables of accepted assumptions, with their names folded.
pub(super) type Accepted = BTreeSet<(Doubt, String)>;

/// The name that stands for all of an assumption.
pub(super) const EVERY: &str = "*";

impl Doubts {
    pub(super) fn raise(&mut self, doubt: Doubt, name: &str, note: impl Into<String>) {
        self.0.entry(doubt).or_default().insert(name.to_owned(), note.into());
    }

    /// Adds to the note on a name, if the doubt is about it.
    pub(super) fn remark(&mut self, doubt: Doubt, name: &str, remark: &str) {
        let note = self.0.get_mut(&doubt).and_then(|names| names.get_mut(name));
        if let Some(note) = note.filter(|note| !note.ends_with(remark)) {
            note.extend([if note.is_empty() { "" } else { "; " }, remark]);
        }
    }

    pub(super) fn raise_whole(&mut self, doubt: Doubt) {
        self.raise(doubt, EVERY, "");
    }

    /// What is accepted stays in the model as a resolved assumption, so that evidence shows it.
    pub(super) fn assumptions(&self, accepted: &Accepted) -> Vec<Assumption> {
        let mut assumptions = Vec::new();
        for (&doubt, names) in &self.0 {
            let [id, claim, remedy] = doubt.wording();
            let accepts = |name: &str| accepted.contains(&(doubt, fold(name)));
            let (settled, open): (Vec<_>, Vec<_>) =
                names.iter().partition(|(name, _)| accepts(EVERY) || accepts(name));
            let state = |names: Vec<_>| match doubt.has_names() {
                true => format!("{claim}: {}.", list(names)),
                false => format!("{claim}."),
            };
            if !open.is_empty() {
                let accept = match doubt {
                    Doubt::Markup | Doubt::Stock => "",
                    _ => ", or accept this in a table with the columns `assumption,name`",
                };
                let text = format!("{} {remedy}{accept}.", state(open));
                assumptions.push(Assumption { id: id.to_owned(), text, resolved: false });
            }
            if !settled.is_empty() {
                let (id, text) = (format!("{id}-accepted"), state(settled));
                assumptions.push(Assumption { id, text, resolved: true });
            }
        }
        assumptions
    }
}

fn list(names: Vec<(&String, &String)>) -> String {
    let entry = |(name, note): (&String, &String)| match note.is_empty() {
        true => format!("`{name}`"),
        false => format!("`{name}` ({note})"),
    };
    names.into_iter().map(entry).collect::<Vec<_>>().join(", ")
}
