//! Columns that are not read. Whatever its header, one could matter if it holds numbers or items.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    cells::Cell,
    doubts::Doubt,
    number::is_whole,
    tables::Tables,
    words::{fold, is_among},
    workbook::{LINE_BREAK, MERGED},
};
use crate::{assembly::Assembly, file::composed};

/// What parts the entries of a list in one cell, or an entry from its count.
const STOPS: [char; 20] = [
    '+', ',', ';', '&', '|', '\n', '\r', ':', '=', '(', ')', '[', ']', '{', '}', '*', '×', '>',
    '→', LINE_BREAK,
];
/// Amounts that are written as a word.
const AMOUNTS: &str = "free half double pair dozen stack two three four five six seven eight nine \
    ten twelve twenty fifty hundred thousand";
/// What stands before a count in a sentence.
const BEFORE_COUNT: &str = "of per for make made yield give produce create craft get sold bought";
/// Words in the longest name that is looked for inside a sentence.
const NAME_WORDS: usize = 4;

/// What the cells of one such column have shown so far.
pub(super) struct UnreadColumn<'a> {
    header: String,
    filled: usize,
    has_number: bool,
    /// Its cells, up to the first number. Which items there are is known only later.
    texts: Vec<Cow<'a, str>>,
    /// What the next cell may be, if the column just numbers the rows.
    next_number: Option<[usize; 2]>,
    /// Whether each cell is the name of its own row again.
    repeats_names: bool,
    /// The recipe of the last row, and what the first row of each recipe has here.
    recipe: String,
    firsts: FxHashMap<String, Cow<'a, str>>,
    /// Whether two rows of one recipe differ in it.
    varies: bool,
}

impl<'a> UnreadColumn<'a> {
    pub(super) fn new(position: usize, header: Option<&Cell>) -> Self {
        let header = header.filter(|it| !it.is_unfilled()).map(|it| &*it.text);
        Self {
            header: header.map_or("(no header)".to_owned(), |it| {
                composed(it.into()).split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
            }),
            filled: 0,
            has_number: false,
            texts: Vec::new(),
            // Programs save the numbers of the rows in a first column with no header.
            next_number: (position == 0 && header.is_none()).then_some([0, 1]),
            repeats_names: true,
            recipe: String::new(),
            firsts: FxHashMap::default(),
            varies: false,
        }
    }

    /// Notes a cell that is not empty, beside the name of its row.
    pub(super) fn note(&mut self, cell: &Cell<'a>, name: &str) {
        if cell.text == MERGED {
            return;
        }
        self.filled += 1;
        self.repeats_names = self.repeats_names && fold(&cell.text) == fold(name);
        self.next_number = self.next_number.and_then(|expected| {
            cell.text.parse().ok().filter(|it| expected.contains(it)).map(|it| [it + 1; 2])
        });
        self.has_number = self.has_number || has_number(cell);
        self.texts.extend((!self.has_number).then(|| cell.text.clone()));
    }

    /// Notes a cell of a recipe that may have several rows. Where they differ, the column may say
    /// which ingredient is a tool, or which belongs to another way to make the product.
    pub(super) fn compare(&mut self, cell: Cell<'a>, recipe: &Cell) {
        if !recipe.is_unfilled() {
            self.recipe = fold(&recipe.text);
        }
        if cell.text != MERGED && !(cell.is_empty() && recipe.is_unfilled()) {
            let first = self.firsts.entry(self.recipe.clone()).or_insert(cell.text.clone());
            self.varies |= *first != cell.text;
        }
    }

    /// Whether it says nothing that the columns which are read do not.
    pub(super) fn is_idle(&self) -> bool {
        self.filled == 0 || self.next_number.is_some() || self.repeats_names && self.filled > 1
    }
}

/// Whether a cell is like `20`, `x64`, `5 minutes`, `north: 20` or `a dozen`, or is a formula that has failed.
fn has_number(cell: &Cell) -> bool {
    let opens_with_digit =
        |entry: &str| entry.chars().find(|it| it.is_alphanumeric()).is_some_and(char::is_numeric);
    let amount = cell.text.trim_start_matches("per ").trim_start_matches("a ");
    cell.is_numeric()
        || is_among(amount, AMOUNTS)
        || says_count(&cell.text)
        || cell.fault().is_some()
        || !cell.is_date() && cell.text.split(STOPS).any(opens_with_digit)
}

/// Whether a sentence has words like `pack of 10`, `makes two` or `sold x10`. A year is no count.
pub(super) fn says_count(text: &str) -> bool {
    let words = text.split_whitespace().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
    let words = words.filter(|word| !["a", "an", "the", "by", "in"].contains(word));
    let is_year = |word: &str| word.len() == 4 && word.starts_with("20") && word != "2000";
    let is_count = |word: &str| {
        let digits = word.trim_matches('x');
        !digits.is_empty() && is_whole(digits) && !is_year(word)
            || word != "free" && is_among(word, AMOUNTS)
    };
    let mut pairs = words.clone().zip(words.skip(1));
    pairs.any(|(word, next)| is_among(word, BEFORE_COUNT) && is_count(next))
}

/// Whether a text is a name, or a list with a name in it. Inside a sentence, a name counts only
/// after an amount: `needs 3 wheat` does, and `smells of wheat` does not.
pub(super) fn has_name(text: &str, known: &FxHashSet<String>) -> bool {
    let is_known = |name: &str| {
        known.contains(name) || name.strip_suffix('s').is_some_and(|it| known.contains(it))
    };
    let is_count =
        |word: &str| word.trim_matches('x').chars().all(|it| it.is_numeric() || it == '.');
    let is_entry = |entry: &str| {
        let words: Vec<_> = entry.trim_matches('\'').split(' ').collect();
        let follows_count = |at: usize| {
            let rest = &words[at + 1..];
            is_count(words[at])
                && (1..=rest.len().min(NAME_WORDS)).any(|it| is_known(&rest[..it].join(" ")))
        };
        let bare: Vec<_> = words.iter().copied().filter(|word| !is_count(word)).collect();
        is_known(entry)
            || is_known(&bare.join(" "))
            || !bare.is_empty() && bare.iter().all(|word| is_known(word))
            || (0..words.len()).any(follows_count)
    };
    let text = composed(text.replace('"', "").into());
    is_known(&fold(&text))
        || (text.split(STOPS).flat_map(|entry| entry.split('/')).map(fold))
            .any(|entry| entry.split(" and ").flat_map(|it| it.split(" or ")).any(is_entry))
}

/// Asks about each column that could matter, once every asset is declared.
pub(super) fn assume(tables: &Tables, assembly: &mut Assembly) {
    let mut known = FxHashSet::default();
    if tables.rest.columns.iter().any(|column| !column.has_number) {
        known.extend(assembly.draft.document.assets.iter().map(|asset| fold(&asset.name)));
        known.remove("");
    }
    let could_matter = |column: &&UnreadColumn| {
        column.has_number || column.varies || column.texts.iter().any(|text| has_name(text, &known))
    };
    let headers = tables.rest.columns.iter().filter(could_matter).map(|it| &*it.header).collect();
    tables.accepted.assume(Doubt::Columns, headers, |_| None, assembly);
}
