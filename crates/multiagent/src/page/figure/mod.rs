//! Drawings, as SVG that every front can show.

pub(super) mod balance;
pub(super) mod band;
mod flow;
pub(super) mod graph;
mod layers;

use std::fmt;

use maud::Render;

use super::draw::printable;

/// The width of a character of the style's monospaced type.
const CHARACTER: f64 = 7.3;

/// Text from a user's file. Controls and changes of writing direction are spelt out.
pub(super) struct Text<T>(pub(super) T);

impl<T: AsRef<str>> Render for Text<T> {
    fn render_to(&self, page: &mut String) {
        printable(self.0.as_ref()).render_to(page);
    }
}

/// A length in a drawing, to a tenth of a pixel.
#[derive(Clone, Copy)]
struct Px(f64);

impl fmt::Display for Px {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        ((self.0 * 10.0).round() / 10.0).fmt(formatter)
    }
}

impl Render for Px {
    fn render_to(&self, page: &mut String) {
        page.push_str(&self.to_string());
    }
}
