//! The header of a table: what the words above each column may mean.

use multiagent_model::nearest;

use super::{
    amounts,
    cells::Cell,
    role::{COMPOUND, Role, Sense, key, senses},
    signs,
    spelling::fold,
};

/// What `--column` says: a header as it is typed, and the word for its role.
pub(super) type Given<'g> = &'g [(String, String)];

pub(super) const PRICES: [Role; 3] = [Role::Item, Role::Buy, Role::Sell];
pub(super) const RECIPES: [Role; 3] = [Role::Recipe, Role::Inputs, Role::Outputs];

/// Bytes in the longest header that is looked up.
const LONGEST: usize = 128;

/// What stands above one column.
#[derive(Clone)]
pub(super) struct Heading<'a> {
    pub(super) cell: Cell<'a>,
    /// The word that gives it its senses.
    pub(super) key: String,
    senses: Vec<Sense>,
    /// The `2` of `Ingredient 2`.
    pub(super) number: Option<String>,
    /// The `€` of `Buy (€)`.
    pub(super) sign: Option<Cell<'a>>,
    /// The `64` of `Buy per 64`.
    pub(super) per: Option<Cell<'a>>,
}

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

impl<'a> Heading<'a> {
    /// The `group` stands above it, as `Price` does over `Buy` and `Sell`.
    fn new(cell: &Cell<'a>, group: Option<&Cell<'a>>, given: Given) -> Self {
        let (key, senses, number, sign, per) = Default::default();
        let mut heading = Self { cell: cell.clone(), key, senses, number, sign, per };
        if cell.is_unfilled() || cell.text.len() > LONGEST {
            return heading;
        }
        let said = given.iter().rfind(|(header, _)| fold(header) == fold(&cell.text));
        if let Some((_, word)) = said {
            heading.look_up_price("", cell);
            heading.senses = Role::named(word).map(|role| (role, 0)).into_iter().collect();
            heading.key = self::key(word);
        } else if cell.text.starts_with('#') {
            heading.senses = vec![(Role::Ignore, 0)];
        } else if let Some(group) = group.filter(|it| it.text.len() <= LONGEST) {
            heading.look_up_under(group);
        } else {
            heading.look_up("");
        }
        heading
    }

    fn look_up_under(&mut self, group: &Cell<'a>) {
        let mut above = Self::new(group, None, &[]);
        self.look_up(&group.text);
        // Any other group, such as `Price per stack`, may change what its columns mean.
        let is_idle = above.senses.is_empty() && signs::is_word(&group.text);
        if self.senses.is_empty() && (is_idle || above.key == "price") {
            self.look_up("");
            self.per = self.per.take().or(above.per.take());
        }
        self.sign = self.sign.take().or(above.sign);
    }

    fn look_up(&mut self, group: &str) {
        let text = format!("{group} {}", self.cell.text);
        self.key = key(&text);
        self.senses = senses(&self.key);
        if self.senses.is_empty() {
            self.look_up_price(group, &self.cell.clone());
        } else {
            // A key has no symbols, so `Buy (€)` has been found as it stands.
            self.sign = split_sign(&self.cell).1.filter(|sign| key(&sign.text).is_empty());
        }
        if self.senses.is_empty() {
            self.look_up_numbered(text.trim());
        }
        // By-products come beside the main product, as a numbered column would.
        self.number = self.number.take().or(self.key.starts_with("byproduct").then(String::new));
    }

    fn look_up_price(&mut self, group: &str, cell: &Cell<'a>) {
        let (name, last_sign) = split_sign(cell);
        let (name, per) = amounts::split_per(&name, &["per", "/", "x"]);
        let (name, sign) = split_sign(&name);
        let name = key(format!("{group} {}", name.text).to_lowercase().trim_end_matches(" in"));
        let prices = senses(&name).into_iter().filter(|it| matches!(it.0, Role::Buy | Role::Sell));
        let worse = if per.is_some() { COMPOUND } else { 0 };
        self.senses = prices.map(|(role, rank)| (role, rank + worse)).collect();
        (self.sign, self.per) = (last_sign.or(sign), per);
        if !self.senses.is_empty() {
            self.key = name;
        }
    }

    /// `Ingredient 2`, `input2_qty` or `Material B`.
    fn look_up_numbered(&mut self, text: &str) {
        let (word, number): (String, String) = match text.rsplit_once([' ', '_']) {
            Some((word, last)) if last.len() == 1 => (key(word), key(last)),
            _ => self.key.chars().partition(|c| !c.is_ascii_digit()),
        };
        let repeated = |(role, rank): Sense| match role {
            Role::Item if word == "item" => Some((Role::Inputs, COMPOUND)),
            Role::Inputs | Role::Outputs | Role::Tools | Role::Chance => Some((role, rank)),
            Role::Quantity | Role::InputCount | Role::OutputCount => Some((role, rank)),
            _ => None,
        };
        self.senses = senses(&word).into_iter().filter_map(repeated).collect();
        if !self.senses.is_empty() {
            (self.key, self.number) = (word, Some(number));
        }
    }

    pub(super) fn rank(&self, role: Role) -> Option<usize> {
        self.senses.iter().find(|sense| sense.0 == role).map(|&(_, rank)| rank)
    }

    pub(super) fn may_be(&self, role: Role) -> bool {
        self.rank(role).is_some()
    }

    /// Whether `--column` has given it its role.
    pub(super) fn is_given(&self) -> bool {
        self.senses.iter().any(|&(_, rank)| rank == 0)
    }

    pub(super) fn is_known(&self) -> bool {
        !self.senses.is_empty()
    }

    pub(super) fn ignore(&mut self) {
        self.senses = vec![(Role::Ignore, 0)];
    }

    /// Whether it is a typo of a role's name, or has it in it: `Sel` or `buy64`.
    pub(super) fn resembles(&self, role: Role) -> bool {
        let (lower, stem) = (self.cell.text.to_lowercase(), role.name().trim_end_matches('s'));
        let has_stem = lower.split(|c: char| !c.is_alphabetic()).any(|it| it.starts_with(stem));
        self.is_typo(role) || has_stem && self.is_in_doubt()
    }

    pub(super) fn is_typo(&self, role: Role) -> bool {
        let lower = self.cell.text.to_lowercase();
        self.is_in_doubt()
            && lower.starts_with(&role.name()[..1])
            && !["stack", "total", "current", "show", "ship", "slot"].contains(&&*lower)
            && nearest(&lower, [role.name()]).is_some()
    }

    fn is_in_doubt(&self) -> bool {
        !self.is_known() && !self.key.is_empty()
    }
}

impl<'a> Header<'a> {
    pub(super) fn new(row: &[Cell<'a>], given: Given) -> Self {
        let mut header = Self(row.iter().map(|cell| Heading::new(cell, None, given)).collect());
        // Beside an ingredient, `#` and `No.` count it. Anywhere else they number the rows.
        for at in (1..row.len()).filter(|&at| is_number_sign(&row[at].text)) {
            let is_said = given.iter().any(|(header, _)| *header == row[at].text);
            if header.0[at - 1].may_be(Role::Inputs) && !header.has_all(PRICES) && !is_said {
                header.0[at].senses = vec![(Role::InputCount, COMPOUND)];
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

    /// A price table with one price. Beside inputs, a cost is more likely that of the recipe, and
    /// `name` with `value` is a list of settings.
    pub(super) fn has_one_price(&self) -> bool {
        let has_key = |key: &str| self.0.iter().any(|it| it.key == key);
        let is_recipe =
            self.has_both(Role::Item, Role::Inputs) || self.has(Role::Recipe) && !has_key("name");
        let is_price = |it: &Heading| {
            it.may_be(Role::Sell) && !(it.key == "value" && has_key("name"))
                || it.may_be(Role::Buy) && (!is_recipe || it.key.contains("buy"))
        };
        self.has(Role::Item) && !self.has_all(RECIPES) && self.0.iter().any(is_price)
    }

    pub(super) fn has_modifiers(&self) -> bool {
        // `item,modifier,buy,sell` is a price table with a word about each item.
        let is_first = |at| self.position(Role::Item).is_none_or(|item| at < item);
        // The `cost` of a perk is no factor.
        let is_factor =
            |it: &Heading| it.is_known() && (it.key.contains("buy") || it.key.contains("sell"));
        self.position(Role::Modifier).is_some_and(is_first) && self.0.iter().any(is_factor)
    }

    /// How many of some roles it names, and how many it names or nearly names.
    pub(super) fn nearness(&self, roles: [Role; 3]) -> (usize, usize) {
        let is_near = |role: &Role| self.has(*role) || self.0.iter().any(|it| it.resembles(*role));
        let named = roles.into_iter().filter(|&role| self.has(role)).count();
        (named, roles.into_iter().filter(is_near).count())
    }

    pub(super) fn fit(&self) -> Fit {
        let is_whole = self.has_all(PRICES) || self.has_all(RECIPES);
        let pairs = [
            (Role::Inputs, [Role::Recipe, Role::Outputs, Role::Item]),
            (Role::Item, [Role::Set, Role::Loot, Role::Outputs]),
        ];
        let is_pair =
            |(one, others): (Role, [Role; 3])| others.iter().any(|&it| self.has_both(one, it));
        let has_recipe = self.0.iter().any(|it| it.key.starts_with("recipe"));
        // With no recipe beside them, `from` and `to` are more likely places or dates.
        let is_vague = self.0.iter().any(|it| {
            it.may_be(Role::Inputs) && !it.is_given() && ["from", "in"].contains(&&*it.key)
        });
        let is_enough = is_whole
            || self.has_one_price()
            || self.has_modifiers()
            || !is_vague && pairs.into_iter().any(is_pair)
            || has_recipe && self.has_both(Role::Item, Role::Recipe);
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

/// A header without the currency at its end, and that currency: `Buy (€)`, `Buy in EUR`.
fn split_sign<'a>(cell: &Cell<'a>) -> (Cell<'a>, Option<Cell<'a>>) {
    let text = cell.text.trim_end_matches([')', ']']);
    let bracketed = text.len() < cell.text.len();
    let opens = if bracketed { &['(', '['][..] } else { &[' ', '_'] };
    let split = text.rfind(opens).map(|at| (cell.part(0..at), cell.part(at + 1..text.len())));
    match split {
        Some((name, note)) if note.text.eq_ignore_ascii_case("each") => (name, None),
        Some((name, sign))
            if signs::is_money(&sign.text) || bracketed && signs::is_word(&sign.text) =>
        {
            (name, Some(sign))
        }
        _ => (cell.clone(), None),
    }
}

/// Whether a text is a word for a column that a price or a recipe table is built round.
pub(super) fn names_a_column(text: &str) -> bool {
    let is_main = |(role, _): &Sense| PRICES.contains(role) || RECIPES.contains(role);
    text.len() <= LONGEST && senses(&key(text)).iter().any(is_main)
}
