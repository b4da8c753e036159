//! What a number format shows beside a number.

use crate::table::signs::{self, ANY_CURRENCY};

/// One of the parts of a format, which `;` parts.
#[derive(Default)]
struct Section {
    /// As in `[>=1000]`, without the brackets.
    condition: Option<String>,
    label: String,
    is_percentage: bool,
    /// Whether a comma after its last digit has it show thousands.
    is_scaled: bool,
}

/// The sign or the word that a format shows beside a number, as `€` in `#,##0.00\ [$€-407]`.
/// `None` if it shows a percentage.
pub(super) fn label(format: &str, number: f64) -> Option<String> {
    let sections = sections(format);
    let applies = |it: &&Section| it.condition.as_ref().is_none_or(|it| holds(it, number));
    // After one condition, the second of three sections is for negative numbers.
    let is_signed = sections.len() > 2 && sections[1].condition.is_none();
    let mut rest =
        sections.iter().enumerate().filter(|&(at, _)| at != 1 || !is_signed).map(|it| it.1);
    let section = rest.find(applies).unwrap_or(&sections[0]);
    let label = section.label.replace(['(', ')', '+', '-'], "");
    // `1.5K` shows 1500, and the cell holds all of that.
    let words =
        label.split_whitespace().filter(|word| !section.is_scaled || !signs::is_magnitude(word));
    let label = words.collect::<Vec<_>>().join(" ");
    // The digits of `0" per 64"` are kept, and apart from the number's, so that it is no amount.
    let label = if label.contains(char::is_numeric) { format!("({label})") } else { label };
    (!section.is_percentage).then_some(label)
}

/// There is at least one.
fn sections(format: &str) -> Vec<Section> {
    let (mut sections, mut section, mut chars) = (Vec::new(), Section::default(), format.chars());
    while let Some(c) = chars.next() {
        match c {
            ';' => sections.push(std::mem::take(&mut section)),
            '%' => section.is_percentage = true,
            ',' | '0' | '#' | '?' => section.is_scaled = c == ',',
            '_' | '*' => drop(chars.next()),
            '\\' => section.label.extend(chars.next()),
            '"' => section.label.extend(chars.by_ref().take_while(|&c| c != '"')),
            '[' => section.add_bracket(chars.by_ref().take_while(|&c| c != ']').collect()),
            c if c == '$' || !c.is_ascii() => section.label.push(c),
            _ => {}
        }
    }
    sections.push(section);
    sections
}

impl Section {
    fn add_bracket(&mut self, inside: String) {
        if let Some(sign) = inside.strip_prefix('$').and_then(|it| it.split('-').next()) {
            // Here even `R` or `K` is a currency.
            self.label.extend(
                (!sign.is_empty() && !signs::is_money(sign) && !signs::is_word(sign))
                    .then_some(ANY_CURRENCY),
            );
            self.label.push_str(sign);
        } else if inside.starts_with(['<', '=', '>']) {
            self.condition = Some(inside);
        }
    }
}

fn holds(condition: &str, number: f64) -> bool {
    let bound = condition.trim_start_matches(['<', '=', '>']);
    let signs = &condition[..condition.len() - bound.len()];
    let order = bound.trim().parse().ok().and_then(|bound: f64| number.partial_cmp(&bound));
    order.is_none_or(|order| signs.contains(['<', '=', '>'][(order as i8 + 1) as usize]))
}
