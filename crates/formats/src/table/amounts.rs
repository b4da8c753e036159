//! The amounts of a table. Those of one file are settled together, since they share a decimal mark.

use dashu_ratio::RBig;
use multiagent_model::{AmountError, Error, Errors, decimals_written};

use super::{
    cells::{Cell, Kind},
    number::{Clue, DecimalMark, Written, clue, is_whole},
    problem::TableProblem,
    sheet::Sheet,
    signs,
    words::is_among,
};
use crate::assembly::{Assembly, draws::ratio};

/// What people type for no price, besides a dash. `?` is not among them, since a price is to come.
const UNTRADED: &str = "na nan no nil null none false _ ∅ x × ✗ ✘ ❌ / unavailable unsellable unbuyable \
    untradable untradeable notsold notbought nottraded notforsale notavailable notapplicable \
    notsellable notbuyable notpurchasable nottradable nottradeable cannotbuy cannotsell cantbuy \
    cantsell cannotbesold cannotbebought cantbesold cantbebought";

/// What stands between a price and how many it is for.
pub(super) const PER: &[&str] = &["per", "(/"];

/// How many there are of some goods.
pub(super) enum Count<'a> {
    Amount(Cell<'a>),
    /// `1-3`.
    Range(u64, u64),
}

/// A chance, a weight or a factor: `0.25`, `25%`, `1/4` or `1 in 4`.
#[derive(Clone)]
pub(super) struct Share<'a> {
    pub(super) number: Cell<'a>,
    out_of: u64,
}

impl Share<'_> {
    /// Its value, once its number is settled.
    pub(super) fn value(&self, assembly: &Assembly) -> Result<RBig, Error> {
        let number =
            ratio(&self.number.text).map_err(|it| assembly.draft.error(it, self.number.span));
        Ok(number? / RBig::from(self.out_of))
    }

    pub(super) fn is_percent(&self) -> bool {
        self.out_of == 100
    }
}

pub(super) fn is_untraded(cell: &Cell) -> bool {
    let word = || cell.text.to_lowercase().replace([' ', '.', '\'', '’', '(', ')'], "");
    cell.is_nothing() || !cell.opens_with_digit() && is_among(&word(), UNTRADED)
}

/// Whether an amount is the same under either decimal mark, and needs no settling.
pub(super) fn is_plain(cell: &Cell) -> bool {
    is_whole(&cell.text) && !cell.text.starts_with('0')
}

/// Parts `5 per 64` or `Buy (per 64)` into what comes before one of some words, and the number.
/// That of `5 each` and of `5 per unit` is 1.
pub(super) fn split_per<'a>(cell: &Cell<'a>, words: &[&str]) -> (Cell<'a>, Option<Cell<'a>>) {
    if is_whole(&cell.text) {
        return (cell.clone(), None);
    }
    let text = cell.text.trim_end_matches([')', ']']).to_ascii_lowercase();
    let one =
        ["unit", "item", "piece", "each"].into_iter().find_map(|word| text.strip_suffix(word));
    let head = one.unwrap_or(text.trim_end_matches(|c: char| c.is_ascii_digit()));
    let rest = words.iter().find_map(|word| head.trim_end().strip_suffix(word));
    let rest = rest.or(text.strip_suffix("each").filter(|it| it.ends_with([' ', '_', '(', '['])));
    match rest.map(|rest| rest.trim_end_matches([' ', '_', '(', '['])) {
        Some(rest) if head.len() < text.len() && !rest.is_empty() => {
            let per = cell.part(head.len()..text.len());
            let text = if one.is_some() { "1".into() } else { per.text };
            (cell.part(0..rest.len()), Some(Cell { text, ..per }))
        }
        _ => (cell.clone(), None),
    }
}

/// Parts a price into its number and its currency sign.
pub(super) fn price<'a>(
    sheet: &Sheet,
    cell: &Cell<'a>,
) -> Result<(Cell<'a>, Option<Cell<'a>>), Error> {
    let text = &*cell.text;
    let digit = |c: char| c.is_ascii_digit();
    if is_whole(text) {
        return Ok((cell.clone(), None));
    }
    let (Some(first), Some(last)) = (text.find(digit), text.rfind(digit)) else {
        return Err(refuse(sheet, cell));
    };
    // The point of `.5` is the number's, and that of `Fr.5` the sign's.
    let lead =
        text[..first].strip_suffix(['.', ',']).filter(|it| !it.ends_with(char::is_alphabetic));
    let first = lead.map_or(first, str::len);
    let (before, after) = (cell.part(0..first), cell.part(last + 1..text.len()));
    let sign = match (before.is_empty(), after.is_empty()) {
        (true, true) => None,
        (false, true) => Some(before),
        (true, false) => Some(after),
        // `$5 USD`
        _ if signs::is_money(&before.text) && signs::is_money(&after.text) => Some(after),
        _ => return Err(refuse(sheet, cell)),
    };
    let number = cell.part(first..last + 1);
    let is_sign = |sign: &Cell| signs::is_money(&sign.text) || signs::is_word(&sign.text);
    if clue(&number.text).is_none() || !sign.as_ref().is_none_or(is_sign) {
        return Err(refuse(sheet, cell));
    }
    Ok((number, sign))
}

/// A number with no sign but that for times: `3`, `x3` or `3×`.
pub(super) fn number<'a>(sheet: &Sheet, cell: &Cell<'a>) -> Result<Cell<'a>, Error> {
    const TIMES: [char; 4] = ['x', 'X', '×', '*'];
    let start = cell.text.len() - cell.text.trim_start_matches(TIMES).len();
    let number = cell.part(start..cell.text.trim_end_matches(TIMES).len().max(start));
    match clue(&number.text) {
        Some(_) => Ok(number),
        // What a workbook shows beside a count is only its format.
        None if cell.kind == Kind::Value => price(sheet, cell).map(|(number, _)| number),
        None => Err(refuse(sheet, cell)),
    }
}

pub(super) fn count<'a>(sheet: &Sheet, cell: &Cell<'a>) -> Result<Count<'a>, Error> {
    let ends = cell.text.split_once(['-', '–']).map(|(least, most)| [least, most].map(str::trim));
    match ends.map(|ends| ends.map(str::parse)) {
        Some([Ok(least), Ok(most)]) => Ok(Count::Range(least, most)),
        _ => number(sheet, cell).map(Count::Amount),
    }
}

/// `in_percent` says that a bare number is a percentage.
pub(super) fn share<'a>(
    sheet: &Sheet,
    cell: &Cell<'a>,
    in_percent: bool,
) -> Result<Share<'a>, Error> {
    let text = &*cell.text;
    let fraction = text.split_once('/').or(text.split_once(" in "));
    let fraction = fraction.and_then(|(top, bottom)| Some((top, bottom.trim().parse().ok()?)));
    let (top, out_of) = match (text.strip_suffix('%'), fraction) {
        (Some(top), _) => (top, 100),
        (None, Some((top, bottom @ 1..))) => (top, bottom),
        _ => (text, if in_percent { 100 } else { 1 }),
    };
    Ok(Share { number: number(sheet, &cell.part(0..top.len()))?, out_of })
}

/// Why a cell is not an amount.
fn refuse(sheet: &Sheet, cell: &Cell) -> Error {
    let text = cell.text.to_string();
    let is_digit = |c: char| c.is_ascii_digit();
    let before = text.split(is_digit).next().unwrap_or_default();
    let negative = text.contains(is_digit) && before.contains(['-', '−', '(']);
    let problem = match cell.fault() {
        Some(problem) => problem,
        None if text.ends_with('%') => TableProblem::Percentage(text),
        None if cell.is_date() => TableProblem::Date(text),
        None if negative => {
            return Error::at(AmountError::Negative(text), sheet.sources, cell.span);
        }
        None => TableProblem::NotAnAmount(text),
    };
    sheet.refuse(problem, cell.span)
}

/// Makes each amount plain digits and a point, and gives the table's decimal mark.
pub(super) fn settle(
    sheet: &Sheet,
    mut amounts: Vec<&mut Cell>,
    given: Option<DecimalMark>,
) -> Result<DecimalMark, Error> {
    amounts.sort_by_key(|cell| cell.span);
    let mark = decimal_mark(sheet, &amounts, given)?;
    Errors::each(amounts, |cell| {
        let text = &*cell.text;
        if sheet.rows.may_split_numbers() && matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
            return Err(sheet.refuse(TableProblem::LeadingZero(text.into()), cell.span));
        }
        if !is_whole(text) {
            let mark = if cell.kind == Kind::Value { DecimalMark::Point } else { mark };
            cell.text = Written::new(text, mark).ok_or_else(|| refuse(sheet, cell))?.plain().into();
            decimals_written(&cell.text).map_err(|it| Error::at(it, sheet.sources, cell.span))?;
        }
        Ok(())
    })?;
    Ok(mark)
}

fn decimal_mark(
    sheet: &Sheet,
    amounts: &[&mut Cell],
    given: Option<DecimalMark>,
) -> Result<DecimalMark, Error> {
    let (mut shown, mut ambiguous) = (None::<(DecimalMark, &Cell)>, Vec::new());
    for cell in amounts.iter().filter(|it| it.kind != Kind::Value && it.text.contains(['.', ','])) {
        match clue(&cell.text) {
            Some(Clue::Shows(mark)) => {
                let (first, other) = *shown.get_or_insert((mark, cell));
                if first != mark {
                    let (text, other) = (cell.text.to_string(), other.text.to_string());
                    return Err(sheet.refuse(TableProblem::TwoMarks { text, other }, cell.span));
                }
            }
            _ => ambiguous.push(&**cell),
        }
    }
    let usual = if sheet.rows.delimiter == b';' { DecimalMark::Comma } else { DecimalMark::Point };
    match (shown, given, ambiguous.first()) {
        (Some((mark, cell)), Some(given), Some(_)) if mark != given => {
            Err(sheet.refuse(TableProblem::OtherMark(cell.text.to_string()), cell.span))
        }
        (Some((mark, _)), ..) | (None, Some(mark), _) => Ok(mark),
        (None, None, None) => Ok(usual),
        _ if ambiguous.iter().any(|cell| leans_to_point(sheet, cell)) => Ok(DecimalMark::Point),
        (None, None, Some(cell)) => {
            Err(sheet.refuse(TableProblem::Ambiguous(cell.text.to_string()), cell.span))
        }
    }
}

/// Between commas, `1.125` is how any program writes a plain decimal, and `$1,200` is how a
/// spreadsheet writes dollars. `1.200` has zeros that a program would drop, so it stays in doubt.
fn leans_to_point(sheet: &Sheet, cell: &Cell) -> bool {
    let (text, bytes) = (sheet.sources.text(cell.span.file()), cell.span.bytes());
    let after_dollar = text[..bytes.start].ends_with(['$', '£']);
    let rest = text[bytes.end..].trim_start_matches([' ', '\u{a0}', '\u{202f}']);
    let is_signed = signs::is_money(rest.split([',', '"', '\r', '\n']).next().unwrap_or_default());
    sheet.rows.may_split_numbers()
        && (after_dollar || cell.text.contains('.') && !cell.text.ends_with('0') && !is_signed)
}
