//! The frame of a page, with no script and nothing to fetch.
//!
//! Every name goes through `maud`, which escapes it. Only the style sheet is written as it is.

use std::fmt;

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use crate::terminal::printable;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/// Text from a user's file. Controls and changes of writing direction are spelt out.
pub(crate) struct Text<T>(pub(crate) T);

impl<T: AsRef<str>> Render for Text<T> {
    fn render_to(&self, page: &mut String) {
        printable(self.0.as_ref()).render_to(page);
    }
}

/// A length in a drawing, to a tenth of a pixel.
#[derive(Clone, Copy)]
pub(crate) struct Px(pub(crate) f64);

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

/// How every page begins, up to its title.
pub(crate) fn opening() -> String {
    document("", &html! {}).split("</title>").take(1).collect()
}

pub(crate) fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (Text(title)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}
