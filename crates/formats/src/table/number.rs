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
}

impl<'a> Written<'a> {
    pub(crate) fn new(text: &'a str, mark: DecimalMark) -> Option<Self> {
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let (whole, fraction) = text.split_once(mark.char()).unwrap_or((text, ""));
        if text.is_empty() || text.ends_with(mark.char()) || !digits(fraction) {
            return None;
        }
        let separator = whole.chars().find(|c| !c.is_ascii_digit());
        if let Some(separator) = separator {
            let mut groups = whole.split(separator);
            let (first, last) = (groups.next()?, groups.next_back()?);
            // India writes ten million as 1,00,00,000.
            let inner = |group: &str| group.len() == 3 || group.len() == 2 && separator == ',';
            let sound = SEPARATORS.contains(&separator)
                && whole.split(separator).all(digits)
                && matches!(first.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
                && groups.all(inner)
                && last.len() == 3;
            sound.then_some(())?;
        }
        Some(Self { whole, separator, fraction })
    }

    /// Digits and a point, with no zero at the end of the decimals.
    pub(crate) fn plain(&self) -> String {
        let mut plain: String = self.whole.chars().filter(char::is_ascii_digit).collect();
        plain.extend(plain.is_empty().then_some('0'));
        match self.fraction.trim_end_matches('0') {
            "" => plain,
            fraction => format!("{plain}.{fraction}"),
        }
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

/// `None` if the text is no number.
pub(crate) fn clue(text: &str) -> Option<Clue> {
    let fits = |mark| Written::new(text, mark).is_some();
    match (fits(DecimalMark::Point), fits(DecimalMark::Comma)) {
        (true, true) if text.contains(['.', ',']) => Some(Clue::Ambiguous),
        (true, true) => Some(Clue::Silent),
        (true, false) => Some(Clue::Shows(DecimalMark::Point)),
        (false, true) => Some(Clue::Shows(DecimalMark::Comma)),
        (false, false) => None,
    }
}
