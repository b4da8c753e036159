//! The amounts of one table, which are read together since they share a decimal mark.

use multiagent_model::{AmountError, Error, Errors, decimals_written};

use super::{
    cells::{Cell, Kind},
    number::{Clue, DecimalMark, Written, clue, is_whole},
    problem::TableProblem,
    sheet::Sheet,
    signs,
};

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

/// Checks an amount that has no sign.
pub(super) fn count<'a>(sheet: &Sheet, cell: Cell<'a>) -> Result<Cell<'a>, Error> {
    if clue(&cell.text).is_some() { Ok(cell) } else { Err(refuse(sheet, &cell)) }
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
pub(super) fn settle<'a: 'b, 'b>(
    sheet: &Sheet,
    amounts: impl Iterator<Item = &'b mut Cell<'a>>,
    given: Option<DecimalMark>,
) -> Result<DecimalMark, Error> {
    let is_plain = |cell: &Cell| is_whole(&cell.text) && !cell.text.starts_with('0');
    let amounts: Vec<_> = amounts.filter(|cell| !is_plain(cell)).collect();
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
