//! The header of a table: its headings, and what kind of table they make.

use super::{
    cells::Cell,
    heading::{Given, Heading},
    role::{Kind, PRICES, RECIPES, Role},
};

#[derive(Clone)]
pub(super) struct Header<'a>(pub(super) Vec<Heading<'a>>);

/// How well a row serves as a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// Whether it has all of [`PRICES`] or of [`RECIPES`].
    pub(super) is_whole: bool,
    /// Whether it has enough for some kind of table.
    pub(super) is_enough: bool,
    /// How many of either it names.
    pub(super) named: usize,
    /// Those, and the ones that it nearly names.
    pub(super) resembled: usize,
    /// Its cells, if it names any. A title has fewer than the header below it.
    width: usize,
}

impl<'a> Header<'a> {
    pub(super) fn new(row: &[Cell<'a>], given: Given) -> Self {
        let mut header = Self(row.iter().map(|cell| Heading::new(cell, None, given)).collect());
        // Beside an ingredient, `#` and `No.` count it. Anywhere else they number the rows.
        for at in (1..row.len()).filter(|&at| is_number_sign(&row[at].text)) {
            let is_said = given.iter().any(|(header, _)| *header == row[at].text);
            if header.0[at - 1].may_be(Role::Inputs) && !header.has_all(PRICES) && !is_said {
                header.0[at].count_inputs();
            }
        }
        header
    }

    /// A header of two rows. A cell of the upper one reaches over the empty cells after it.
    pub(super) fn stacked(upper: &[Cell<'a>], lower: &[Cell<'a>], given: Given) -> Self {
        let mut group = None;
        let heading = |at: usize| {
            let [above, below] =
                [upper, lower].map(|row| row.get(at).filter(|it| !it.is_unfilled()));
            group = above.or(group).filter(|_| below.is_some());
            let blank = upper.get(at).or(lower.get(at));
            below.or(above).or(blank).map(|cell| Heading::new(cell, group, given))
        };
        Self((0..upper.len().max(lower.len())).filter_map(heading).collect())
    }

    pub(super) fn position(&self, role: Role) -> Option<usize> {
        self.0.iter().position(|heading| heading.may_be(role))
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.position(role).is_some()
    }

    pub(super) fn has_all(&self, roles: [Role; 3]) -> bool {
        roles.into_iter().all(|role| self.has(role))
    }

    /// Whether two different columns may have these roles.
    fn has_both(&self, one: Role, other: Role) -> bool {
        let mut ones = self.0.iter().enumerate().filter(|(_, it)| it.may_be(one)).take(2);
        ones.any(|(at, _)| self.0.iter().enumerate().any(|(to, it)| to != at && it.may_be(other)))
    }

    fn has_sure(&self, role: Role) -> bool {
        self.0.iter().any(|heading| heading.surely_is(role))
    }

    /// The kind of table that it has enough columns for.
    pub(super) fn kind(&self) -> Option<Kind> {
        let has_members = self.has(Role::Item) && !self.has(Role::Inputs);
        let kinds = [
            (Kind::Modifiers, self.has_modifiers()),
            (Kind::Prices, self.has_all(PRICES) || self.has_one_price()),
            (Kind::Loot, has_members && self.has(Role::Loot)),
            (Kind::Sets, has_members && self.has(Role::Set)),
            (Kind::Recipes, self.has_all(RECIPES) || self.has_short_recipes()),
        ];
        kinds.into_iter().find_map(|(kind, fits)| fits.then_some(kind))
    }

    /// `item,modifier,buy,sell` is a price table with a word about each item, and the `cost` of a
    /// perk is no factor.
    fn has_modifiers(&self) -> bool {
        let is_first = |at| self.position(Role::Item).is_none_or(|item| at < item);
        self.position(Role::Modifier).is_some_and(is_first)
            && self.0.iter().any(|it| it.says("buy") || it.says("sell"))
    }

    /// Beside inputs, a cost is more likely that of the recipe, and `name` with `value` is a list
    /// of settings.
    fn has_one_price(&self) -> bool {
        let has_name = self.0.iter().any(|it| it.is("name"));
        let is_recipe =
            self.has_both(Role::Item, Role::Inputs) || self.has(Role::Recipe) && !has_name;
        let is_price = |it: &Heading| {
            it.may_be(Role::Sell) && !(it.is("value") && has_name)
                || it.may_be(Role::Buy) && (!is_recipe || it.says("buy"))
        };
        self.has(Role::Item) && !self.has_all(RECIPES) && self.0.iter().any(is_price)
    }

    /// Whether one column may say what is made, and another what it is made of.
    fn has_short_recipes(&self) -> bool {
        let names = [Role::Recipe, Role::Outputs, Role::Item];
        self.has_sure(Role::Inputs) && names.iter().any(|&it| self.has_both(Role::Inputs, it))
            || self.has_sure(Role::Recipe) && self.has_both(Role::Item, Role::Recipe)
            || !self.has(Role::Inputs) && self.has_both(Role::Item, Role::Outputs)
    }

    /// How many of some roles it names, and how many it names or nearly names.
    pub(super) fn nearness(&self, roles: [Role; 3]) -> (usize, usize) {
        let is_near = |role: &Role| self.has(*role) || self.0.iter().any(|it| it.resembles(*role));
        let named = roles.into_iter().filter(|&role| self.has(role)).count();
        (named, roles.into_iter().filter(is_near).count())
    }

    pub(super) fn fit(&self) -> Fit {
        let is_whole = self.has_all(PRICES) || self.has_all(RECIPES);
        let is_enough = self.kind().is_some();
        let (named, resembled) = self.nearness(PRICES).max(self.nearness(RECIPES));
        let width = self.0.iter().filter(|it| named > 0 && !it.cell.is_unfilled()).count();
        Fit { is_whole, is_enough, named, resembled, width }
    }
}

/// Whether a header is like `#`, `# 2`, `# of items` or `No.`.
fn is_number_sign(text: &str) -> bool {
    let rest =
        text.strip_prefix('#').map(|it| it.trim_matches(|c: char| c == ' ' || c.is_numeric()));
    rest.is_some_and(|it| it.is_empty() || it.starts_with("of "))
        || text.eq_ignore_ascii_case("no.")
}
