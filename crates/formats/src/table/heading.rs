//! What the words above one column may mean.

use multiagent_model::nearest;

use super::{
    amounts,
    cells::Cell,
    role::{COMPOUND, GIVEN, PRICES, RECIPES, Role, Sense, key, senses},
    signs,
    times::TimeHeading,
    words::fold,
};

/// What `--column` says: a header as it is typed, and the word for its role.
pub(super) type Given<'g> = &'g [(String, String)];

/// Bytes in the longest header that is looked up.
const LONGEST: usize = 128;

/// What stands above one column.
#[derive(Clone)]
pub(super) struct Heading<'a> {
    pub(super) cell: Cell<'a>,
    /// The word that gives it its senses.
    key: String,
    senses: Vec<Sense>,
    /// The `2` of `Ingredient 2`.
    pub(super) number: Option<String>,
    /// The `€` of `Buy (€)`.
    pub(super) sign: Option<Cell<'a>>,
    /// The `64` of `Buy per 64`.
    pub(super) per: Option<Cell<'a>>,
    /// What it says of a time below it.
    pub(super) time: Option<TimeHeading>,
}

impl<'a> Heading<'a> {
    /// The `group` stands above it, as `Price` does over `Buy` and `Sell`.
    pub(super) fn new(cell: &Cell<'a>, group: Option<&Cell<'a>>, given: Given) -> Self {
        let (key, senses, number, sign, per, time) = Default::default();
        let mut heading = Self { cell: cell.clone(), key, senses, number, sign, per, time };
        if cell.is_unfilled() || cell.text.len() > LONGEST {
            return heading;
        }
        let said = given.iter().rfind(|(header, _)| fold(header) == fold(&cell.text));
        if let Some((_, word)) = said {
            heading.look_up_price("", cell);
            heading.senses =
                Role::named(word).map(|it| Sense::new(it, GIVEN)).into_iter().collect();
            heading.key = self::key(word);
            heading.time = TimeHeading::given(word, &cell.text);
        } else if cell.text.starts_with('#') {
            heading.ignore();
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
        self.time = TimeHeading::new(&text);
        if self.senses.is_empty() && self.time.is_some() {
            self.senses.push(Sense::new(Role::Time, COMPOUND));
        }
        if self.says("unit") && self.may_be(Role::Buy) {
            self.per.get_or_insert_with(|| Cell { text: "1".into(), ..self.cell.clone() });
        }
        // By-products come beside the main product, as a numbered column would.
        self.number = self.number.take().or(self.says("byproduct").then(String::new));
    }

    fn look_up_price(&mut self, group: &str, cell: &Cell<'a>) {
        let (name, last_sign) = split_sign(cell);
        let (name, per) = amounts::split_per(&name, &["per", "/", "x"]);
        let (name, sign) = split_sign(&name);
        let name = key(format!("{group} {}", name.text).to_lowercase().trim_end_matches(" in"));
        let prices =
            senses(&name).into_iter().filter(|it| matches!(it.role, Role::Buy | Role::Sell));
        let worse = if per.as_ref().is_some_and(|it| it.text != "1") { COMPOUND } else { 0 };
        self.senses = prices.map(|it| Sense { rank: it.rank + worse, ..it }).collect();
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
        let repeated = |sense: Sense| match sense.role {
            Role::Item if word == "item" => Some(Sense::new(Role::Inputs, COMPOUND)),
            Role::Inputs | Role::Outputs | Role::Tools | Role::Chance => Some(sense),
            Role::Quantity | Role::InputCount | Role::OutputCount => Some(sense),
            _ => None,
        };
        self.senses = senses(&word).into_iter().filter_map(repeated).collect();
        if !self.senses.is_empty() {
            (self.key, self.number) = (word, Some(number));
        }
    }

    pub(super) fn rank(&self, role: Role) -> Option<usize> {
        self.senses.iter().find(|sense| sense.role == role).map(|sense| sense.rank)
    }

    pub(super) fn may_be(&self, role: Role) -> bool {
        self.rank(role).is_some()
    }

    /// Whether its word for a role has no other use.
    pub(super) fn surely_is(&self, role: Role) -> bool {
        self.senses.iter().any(|sense| sense.role == role && sense.is_sure)
    }

    pub(super) fn is(&self, word: &str) -> bool {
        self.key == word
    }

    /// Whether it is a known header with a word in it, as `Input items` is with `input`.
    pub(super) fn says(&self, word: &str) -> bool {
        self.is_known() && self.key.contains(word)
    }

    /// Whether it stands over one ingredient, and not over a list of them.
    pub(super) fn is_singular(&self) -> bool {
        let words = ["input", "ingredient", "material", "component", "reagent", "item"];
        let rest = words.into_iter().find_map(|word| self.key.strip_prefix(word));
        rest.is_some_and(|rest| ["", "item", "name", "id"].contains(&rest))
    }

    /// Whether a bare number below it is a percentage.
    pub(super) fn is_in_percent(&self) -> bool {
        self.cell.text.contains('%')
    }

    /// Whether `--column` has given it its role.
    pub(super) fn is_given(&self) -> bool {
        self.senses.iter().any(|sense| sense.rank == GIVEN)
    }

    pub(super) fn is_known(&self) -> bool {
        !self.senses.is_empty()
    }

    /// Whether it has a word, and no role has that word.
    pub(super) fn is_unknown(&self) -> bool {
        !self.is_known() && !self.key.is_empty()
    }

    /// Whether it may be the name of an item, as a word for a time may.
    pub(super) fn may_be_item(&self) -> bool {
        self.is_unknown() || self.may_be(Role::Time) && !self.is_given()
    }

    pub(super) fn count_inputs(&mut self) {
        self.senses = vec![Sense::new(Role::InputCount, COMPOUND)];
    }

    pub(super) fn ignore(&mut self) {
        self.senses = vec![Sense::new(Role::Ignore, GIVEN)];
    }

    /// Whether it is a typo of a role's name, or has it in it: `Sel` or `buy64`.
    pub(super) fn resembles(&self, role: Role) -> bool {
        let (lower, stem) = (self.cell.text.to_lowercase(), role.name().trim_end_matches('s'));
        let has_stem = lower.split(|c: char| !c.is_alphabetic()).any(|it| it.starts_with(stem));
        self.is_typo(role) || has_stem && self.is_unknown()
    }

    pub(super) fn is_typo(&self, role: Role) -> bool {
        let lower = self.cell.text.to_lowercase();
        self.is_unknown()
            && lower.starts_with(&role.name()[..1])
            && !["stack", "total", "current", "show", "ship", "slot"].contains(&&*lower)
            && nearest(&lower, [role.name()]).is_some()
    }
}

/// A header without the currency at its end, and that currency: `Buy (€)`, `Buy in EUR`.
fn split_sign<'a>(cell: &Cell<'a>) -> (Cell<'a>, Option<Cell<'a>>) {
    let text = cell.text.trim_end_matches([')', ']']);
    let bracketed = text.len() < cell.text.len();
    let opens = if bracketed { &['(', '['][..] } else { &[' ', '_'] };
    let split = text.rfind(opens).map(|at| (cell.part(0..at), cell.part(at + 1..text.len())));
    match split {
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
    let is_main = |it: &Sense| PRICES.contains(&it.role) || RECIPES.contains(&it.role);
    text.len() <= LONGEST && senses(&key(text)).iter().any(is_main)
}
