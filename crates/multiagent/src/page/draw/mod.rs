//! Draws a page as text, as HTML or as SARIF. Nothing here says anything of its own about a result.

mod html;
mod sarif;
mod text;

pub use self::{
    html::{FIGURE_STYLE, html, html_opening},
    sarif::{sarif, uri},
    text::text,
};

/// One line of text that may hold anything, with what would steer a terminal spelt out.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// Whether a terminal would act on a character: a control, or a change of writing direction.
pub fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
