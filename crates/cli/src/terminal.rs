//! The only way to stdout and stderr.

use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;

use crate::failure::Failure;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default().bold();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// Prints text, with its colours only on a terminal. A reader that has gone is no failure, so the
/// exit code is still the answer.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Print(error)),
        _ => Ok(()),
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(&tamed(&serde_json::to_string_pretty(value).expect("every key is a string")))
}

/// A value as one line of JSON.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    tamed(&serde_json::to_string(value).expect("every key is a string"))
}

fn tamed(json: &str) -> String {
    // JSON leaves some controls as they are. They can only stand in strings, so they can be escaped.
    let escape = |c: char| (c != '\n' && steers(c)).then(|| format!("\\u{:04x}", u32::from(c)));
    replace(json, escape) + "\n"
}

/// Prints to stderr. If that fails there is nowhere left to say so.
pub(crate) fn complain(text: &str) {
    _ = anstream::stderr().lock().write_all(text.as_bytes());
}

/// One line of text that may hold anything, made safe to show.
pub(crate) fn printable(text: &str) -> String {
    replace(text, |c| steers(c).then(|| c.escape_default().to_string()))
}

/// Whether a terminal would act on a character: a control, or a change of writing direction.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn replace(text: &str, by: impl Fn(char) -> Option<String>) -> String {
    let mut replaced = String::with_capacity(text.len());
    for c in text.chars() {
        match by(c) {
            Some(escaped) => replaced.push_str(&escaped),
            None => replaced.push(c),
        }
    }
    replaced
}
