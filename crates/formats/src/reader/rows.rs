//! What readers make of a game's files. `docs/readers.md` says what each field means.

use std::collections::BTreeSet;

use dashu_ratio::RBig;
use multiagent_evidence::document::Timing;
use multiagent_model::Span;

use crate::assembly::Modifier;

/// The rows of all the readers.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    /// The position of each file among the sources, and the name of its reader.
    pub(crate) files: Vec<(usize, String)>,
    /// Whether some reader names every item of its game.
    pub(crate) has_catalogue: bool,
    /// The names that readers take from `--set`.
    pub(crate) settings: BTreeSet<String>,
    /// The rows that name an item, and give it no price.
    pub(crate) items: Vec<Name>,
    pub(crate) labels: Vec<(String, String)>,
    pub(crate) offers: Vec<Offer>,
    pub(crate) recipes: Vec<Recipe>,
    pub(crate) members: Vec<Member>,
    pub(crate) loot: Vec<Prize>,
    pub(crate) modifiers: Vec<Modifier>,
    pub(crate) assumptions: Vec<Assumed>,
    /// Why something is left out, and what.
    pub(crate) skipped: Vec<(String, Name)>,
}

#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// A number of 0 or more, whose decimal places end.
#[derive(Clone)]
pub(crate) struct Amount {
    pub(crate) value: RBig,
    pub(crate) places: u32,
    pub(crate) span: Span,
    /// Whether a mend can change it, by changing the digits at its span in proportion.
    pub(crate) is_written: bool,
}

/// A row with a price.
#[derive(Clone)]
pub(crate) struct Offer {
    pub(crate) item: Name,
    pub(crate) quantity: Amount,
    pub(crate) buy: Option<Amount>,
    pub(crate) sell: Option<Amount>,
    pub(crate) shop: Option<String>,
    pub(crate) currency: Option<String>,
    pub(crate) is_unlimited: bool,
    pub(crate) is_fixed: bool,
}

#[derive(Clone)]
pub(crate) struct Recipe {
    pub(crate) name: Name,
    pub(crate) inputs: Vec<Input>,
    pub(crate) tools: Vec<Input>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) chance: RBig,
    pub(crate) timing: Option<Box<Timing>>,
    pub(crate) is_intended: bool,
}

/// So many of an item or a set.
#[derive(Clone)]
pub(crate) struct Stack {
    pub(crate) item: Name,
    pub(crate) count: Amount,
}

#[derive(Clone)]
pub(crate) enum Input {
    Stack(Stack),
    /// So many times one of these.
    Any(Vec<Choice>, Amount),
}

/// One of some alternatives, and what it leaves behind.
#[derive(Clone)]
pub(crate) struct Choice {
    pub(crate) takes: Input,
    pub(crate) returns: Vec<Stack>,
}

#[derive(Clone)]
pub(crate) struct Output {
    pub(crate) product: Product,
    pub(crate) chance: RBig,
}

#[derive(Clone)]
pub(crate) enum Product {
    Stack(Stack),
    Range { item: Name, least: u64, most: u64 },
    Loot { table: Name, draws: u64 },
}

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) set: Name,
    pub(crate) takes: Stack,
    pub(crate) gives: Amount,
    pub(crate) returns: Vec<Stack>,
    pub(crate) is_gathered: bool,
}

/// An entry of a loot table.
#[derive(Clone)]
pub(crate) struct Prize {
    pub(crate) table: Name,
    pub(crate) weight: RBig,
    pub(crate) goods: Vec<Stack>,
}

#[derive(Clone)]
pub(crate) struct Assumed {
    pub(crate) id: String,
    pub(crate) text: String,
    pub(crate) remedy: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) note: Option<String>,
}

impl Assumed {
    pub(crate) fn about(id: &str, name: String, text: &str, remedy: &str) -> Self {
        let (remedy, name) = (Some(remedy.into()), Some(name));
        Self { id: id.into(), text: text.into(), remedy, name, note: None }
    }
}

impl Offer {
    pub(crate) fn prices(&self) -> impl Iterator<Item = &Amount> {
        self.buy.iter().chain(&self.sell)
    }
}

impl Input {
    fn each_stack<'a>(&'a self, visit: &mut impl FnMut(&'a Name, u32)) {
        match self {
            Self::Stack(stack) => visit(&stack.item, stack.count.places),
            Self::Any(choices, _) => {
                for Choice { takes, returns } in choices {
                    takes.each_stack(visit);
                    returns.iter().for_each(|stack| visit(&stack.item, stack.count.places));
                }
            }
        }
    }
}

impl Rows {
    /// Visits each name in a recipe, a set or a loot table, with the decimal places of its count.
    pub(crate) fn each_crafted<'a>(&'a self, mut visit: impl FnMut(&'a Name, u32)) {
        for Recipe { inputs, tools, outputs, .. } in &self.recipes {
            inputs.iter().chain(tools).for_each(|input| input.each_stack(&mut visit));
            for Output { product, .. } in outputs {
                match product {
                    Product::Stack(stack) => visit(&stack.item, stack.count.places),
                    Product::Range { item, .. } => visit(item, 0),
                    Product::Loot { .. } => {}
                }
            }
        }
        let members = self.members.iter().flat_map(|it| it.returns.iter().chain([&it.takes]));
        for stack in members.chain(self.loot.iter().flat_map(|prize| &prize.goods)) {
            visit(&stack.item, stack.count.places);
        }
    }
}
