//! A page as GitHub's Markdown, for a comment on a pull request.

use super::printable;
use crate::page::{Block, Field, Page, StepRow};

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for a few lines around it.
const MOST_BYTES: usize = 64_000;
const CUT: &str = "\n<sub>The rest is left out, since it would not fit in a comment.</sub>\n";

/// The page as text in which nothing that a user has named is markup. It leaves out the figures.
pub fn markdown(page: &Page) -> String {
    let mut text = format!("### {}\n", escaped(&page.headline.text));
    for section in &page.sections {
        let is_field = |block: &Block| matches!(block, Block::Field(_));
        for blocks in section.blocks.chunk_by(|one, next| is_field(one) && is_field(next)) {
            let lines: String =
                blocks.iter().enumerate().map(|(at, it)| block(it, at == 0)).collect();
            text.extend((!lines.is_empty()).then(|| format!("\n{lines}")));
        }
    }
    if text.len() > MOST_BYTES {
        let kept = &text[..text.floor_char_boundary(MOST_BYTES)];
        text.truncate(kept.rfind('\n').map_or(0, |end| end + 1));
        text += CUT;
    }
    text
}

fn block(block: &Block, is_first: bool) -> String {
    match block {
        Block::Heading(heading) => format!("#### {}\n", escaped(&heading.text)),
        Block::Field(it) => field(it, is_first),
        Block::Note { text } => format!("<sub>{}</sub>\n", escaped(text)),
        Block::Table { rows } => table(rows, "--:"),
        Block::Steps { rows } => {
            let row = |StepRow { depth, times, name, changes }: &StepRow| {
                let times = if times.is_empty() { String::new() } else { format!("{times} × ") };
                vec![format!("{}{times}{name}", "\u{2003}".repeat(*depth)), changes.join(", ")]
            };
            let titles = vec!["Step".to_owned(), "Effect".to_owned()];
            table(&Vec::from_iter([titles].into_iter().chain(rows.iter().map(row))), ":--")
        }
        _ => String::new(),
    }
}

/// An item of a list, or one more line of the item before.
fn field(Field { label, text, .. }: &Field, is_first: bool) -> String {
    match (label.is_empty(), is_first) {
        (false, _) => format!("- **{}** {}\n", escaped(label), escaped(text)),
        (true, false) => format!("  <br>{}\n", escaped(text)),
        (true, true) => format!("- <i>{}</i>\n", escaped(text)),
    }
}

/// `alignment` is that of each column but the first.
fn table(rows: &[Vec<String>], alignment: &str) -> String {
    let line = |row: &Vec<String>| {
        format!("| {} |\n", Vec::from_iter(row.iter().map(|cell| escaped(cell))).join(" | "))
    };
    let rule = format!("|:--|{}\n", format!("{alignment}|").repeat(rows[0].len() - 1));
    [line(&rows[0]), rule].into_iter().chain(rows[1..].iter().map(line)).collect()
}

/// Text for the middle of a line.
fn escaped(text: &str) -> String {
    let (text, mut safe) = (printable(text), String::new());
    for (at, c) in text.char_indices() {
        let (before, rest) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_link = c == '.' && before.ends_with("www") || c == ':' && rest.starts_with('/');
        safe.extend((is_link || r"\`*_[]<>|~&$#".contains(c)).then_some('\\'));
        safe.push(c);
        // GitHub looks for mentions, issues and emoji after it has read the escapes.
        let opens = "@#".contains(c)
            || c == ':' && rest.split(' ').next().is_some_and(|it| it.contains(':'));
        safe.extend(opens.then_some("<!-- -->"));
    }
    safe
}
