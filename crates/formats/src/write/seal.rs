//! The last line of a converted file: a comment with a hash of the rest, which shows any edit.

use sha2::{Digest, Sha256};

const WORDS: &str = "Written by multiagent convert:";

/// The text of a `.econ` or a PNML file, with its seal.
pub fn sealed(text: &str) -> String {
    let hash: String = Sha256::digest(text)[..8].iter().map(|it| format!("{it:02x}")).collect();
    match text.starts_with('<') {
        true => format!("{text}<!-- {WORDS} {hash} -->\n"),
        false => format!("{text}\n# {WORDS} {hash}\n"),
    }
}

/// Whether a text is just as it was sealed.
pub fn is_sealed(text: &str) -> bool {
    let rest = text.rsplit_once(WORDS).map_or("", |(rest, _)| rest);
    let rest = rest.strip_suffix("<!-- ").or(rest.strip_suffix("\n# "));
    rest.is_some_and(|rest| sealed(rest) == text)
}
