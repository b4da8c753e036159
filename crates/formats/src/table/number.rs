//! Numbers as people write them: `1,200.50`, `1.200,50`, `1 200,5` or `1'200.5`.

/// What parts the whole of a number from its decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,200.50`
    Point,
    /// `1.200,50`
    Comma,
}

impl DecimalMark {
    pub(crate) fn char(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

/// What may part thousands, unless it marks the decimals.
pub(super) const SEPARATORS: [char; 8] =
    [',', '.', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// A number, read under one decimal mark.
pub(crate) struct Written<'a> {
    whole: &'a str,
    pub(crate) separator: Option<char>,
    pub(crate) fraction: &'a str,
    exponent: i8,
}

impl<'a> Written<'a> {
    pub(crate) fn new(text: &'a str, mark: DecimalMark) -> Option<Self> {
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let shortened = text.contains('E');
        let (text, exponent) = match text.split_once(['e', 'E']) {
            Some((text, exponent)) => (text, exponent.parse::<i8>().ok()?),
            None => (text, 0),
        };
        let (whole, fraction) = text.split_once(mark.char()).unwrap_or((text, ""));
        if text.is_empty() || text.ends_with(mark.char()) || !digits(fraction) {
            return None;
        }
        // A spreadsheet saves 123456789012 as `1.23457E+11`, and the last digits are lost.
        if shortened && exponent > 10 && exponent as usize > fraction.len() {
            return None;
        }
        let separator = whole.chars().find(|c| !c.is_ascii_digit());
        if let Some(separator) = separator {
            let mut groups = whole.split(separator);
            let (first, last) = (groups.next()?, groups.next_back()?);
            // India writes ten million as 1,00,00,000.
            let inner = |group: &str| group.len() == 3 || group.len() == 2 && separator == ',';
            let sound = SEPARATORS.contains(&separator)
                && exponent == 0
                && whole.split(separator).all(digits)
                && matches!(first.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
                && groups.all(inner)
                && last.len() == 3;
            sound.then_some(())?;
        }
        Some(Self { whole, separator, fraction, exponent })
    }

    /// Digits and a point, with no zero at the end of the decimals.
    pub(crate) fn plain(&self) -> String {
        let mut digits: String = self.whole.chars().filter(char::is_ascii_digit).collect();
        let shift = usize::from(self.exponent.unsigned_abs());
        let mut point = digits.len();
        digits += self.fraction;
        if self.exponent < 0 {
            digits.insert_str(0, &"0".repeat(shift));
        } else {
            digits += &"0".repeat(shift);
            point += shift;
        }
        let whole = Some(digits[..point].trim_start_matches('0')).filter(|it| !it.is_empty());
        let (whole, fraction) = (whole.unwrap_or("0"), digits[point..].trim_end_matches('0'));
        if fraction.is_empty() { whole.to_owned() } else { format!("{whole}.{fraction}") }
    }
}

/// What a number tells of its file's decimal mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clue {
    /// It is the same under both, as `1 200` is.
    Silent,
    /// It is a number under only one, as `2,5` is.
    Shows(DecimalMark),
    /// It is another number under each, as `1,200` is.
    Ambiguous,
}

/// Whether a text is nothing but digits, as most amounts are.
pub(super) fn is_whole(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `None` if the text is no number.
pub(crate) fn clue(text: &str) -> Option<Clue> {
    if is_whole(text) {
        return Some(Clue::Silent);
    }
    let fits = |mark| Written::new(text, mark).is_some();
    match (fits(DecimalMark::Point), fits(DecimalMark::Comma)) {
        (true, true) if text.contains(['.', ',']) => Some(Clue::Ambiguous),
        (true, true) => Some(Clue::Silent),
        (true, false) => Some(Clue::Shows(DecimalMark::Point)),
        (false, true) => Some(Clue::Shows(DecimalMark::Comma)),
        (false, false) => None,
    }
}
