//! Which column of a sheet has which role.
//!
//! The header says what kind of table it is, and each role of that kind goes to the column with the
//! best word for it. Where a word has two meanings, as `quantity` beside both an ingredient and a
//! product does, the cells decide. Where they do not, the sheet is refused.

mod casting;
mod costs;
mod counts;
mod prices;
mod recipes;

use casting::Casting;
pub(super) use costs::{Assets, Cost, DeclaredAsset};
use multiagent_model::{Error, Side};
use rustc_hash::FxHashSet;

use super::{
    doubts::Accepted,
    header::Header,
    role::{Kind, Role},
    sheet::Sheet,
};

/// The most tables that stand side by side.
const SIDE_BY_SIDE: usize = 16;

/// One table. A sheet with prices and recipes has two, and each ignores the columns of the other.
pub(super) struct Layout<'s, 'a> {
    pub(super) sheet: &'s Sheet<'a>,
    pub(super) kind: Kind,
    /// The role of each column that has a header. One with none is not read.
    pub(super) roles: Vec<Option<Role>>,
    /// The first column of each role.
    first: [Option<usize>; Role::COUNT],
    /// The column that says what a row is about.
    pub(super) key: usize,
    pub(super) goods: Vec<Goods>,
    /// The columns of time, and of declared assets.
    pub(super) costs: Vec<(usize, Cost)>,
    /// Whether prices and recipes share the rows.
    pub(super) is_shared: bool,
    /// Whether a recipe has a row for each ingredient.
    pub(super) is_tall: bool,
}

/// A column of inputs, outputs or tools, and the columns that go with it.
#[derive(Clone, Copy)]
pub(super) struct Goods {
    pub(super) side: Side,
    pub(super) at: usize,
    pub(super) count: Option<usize>,
    pub(super) chance: Option<usize>,
}

/// The folded names of the items that the tables list or make. It takes a pass over them all.
pub(super) type Items<'i> = &'i dyn Fn() -> &'i FxHashSet<String>;

/// The tables of a sheet.
pub(super) fn layouts<'s, 'a, 'i>(
    sheet: &'s Sheet<'a>,
    items: Items<'i>,
    assets: Assets<'i>,
    accepted: &Accepted,
) -> Result<Vec<Layout<'s, 'a>>, Error> {
    let mut layouts = Vec::new();
    for header in side_by_side(&sheet.header) {
        let casting = Casting::new(sheet, header, items, assets, accepted);
        match casting.kind {
            Kind::Prices => layouts.extend(prices::cast(casting)?),
            Kind::Recipes => layouts.push(recipes::cast(casting)?),
            Kind::Sets | Kind::Loot | Kind::Modifiers => layouts.push(cast_list(casting)?),
        }
    }
    Ok(layouts)
}

/// A header for each table that empty columns set apart. It ignores the columns of the others.
fn side_by_side<'a>(header: &Header<'a>) -> Vec<Header<'a>> {
    let (mut blocks, mut start) = (Vec::new(), 0);
    for block in header.0.split(|heading| heading.cell.is_empty()) {
        let is_table = Header(block.to_vec()).kind().is_some();
        blocks.extend(is_table.then_some(start..start + block.len()));
        start += block.len() + 1;
    }
    if !(2..=SIDE_BY_SIDE).contains(&blocks.len()) {
        return vec![header.clone()];
    }
    let alone = |own| {
        let mut header = header.clone();
        let others = blocks.iter().filter(|block| *block != own).flat_map(Clone::clone);
        others.for_each(|at| header.0[at].ignore());
        header
    };
    blocks.iter().map(alone).collect()
}

/// A table of sets, loot or modifiers, in which no word has two meanings.
fn cast_list<'s, 'a>(mut casting: Casting<'s, 'a, '_>) -> Result<Layout<'s, 'a>, Error> {
    let kind = casting.kind;
    casting.take_each(kind.roles())?;
    if kind == Kind::Loot && casting.column(Role::Weight).is_none() {
        casting.take(Role::Chance)?.ok_or_else(|| casting.missing(Role::Weight))?;
    }
    let key = casting.required(kind.roles()[0])?;
    Ok(Layout { is_tall: kind != Kind::Modifiers, ..casting.layout(kind, key) })
}

impl Layout<'_, '_> {
    pub(super) fn column(&self, role: Role) -> Option<usize> {
        self.first[role as usize]
    }

    pub(super) fn is_read(&self, at: usize) -> bool {
        self.roles.get(at).is_some_and(|role| role.is_some_and(|it| it != Role::Ignore))
    }

    /// Whether a column has prices, factors or goods, without which a row says nothing.
    pub(super) fn is_main(&self, at: usize) -> bool {
        let is_main = match self.roles.get(at).copied().flatten() {
            Some(Role::Buy | Role::Sell | Role::Weight) => true,
            Some(Role::Inputs | Role::Outputs | Role::Matrix) => true,
            Some(Role::Item) => self.kind != Kind::Modifiers,
            _ => false,
        };
        is_main && at != self.key
    }

    /// Whether the column that names a recipe is that of its product.
    pub(super) fn is_keyed_by_product(&self) -> bool {
        self.roles[self.key] == Some(Role::Outputs)
    }
}
