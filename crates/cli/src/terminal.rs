//! The only way to stdout and stderr.

use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
pub(crate) use multiagent::front::draw::printable;
use multiagent::front::draw::steers;
use serde::Serialize;

use crate::failure::Failure;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();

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
    let mut tamed = String::with_capacity(json.len() + 1);
    for c in json.chars().chain(['\n']) {
        if c != '\n' && steers(c) {
            tamed += &format!("\\u{:04x}", u32::from(c))
        } else {
            tamed.push(c)
        }
    }
    tamed
}

/// Prints to stderr. If that fails there is nowhere left to say so.
pub(crate) fn complain(text: &str) {
    _ = anstream::stderr().lock().write_all(text.as_bytes());
}
