//! Looking ahead, to tell a keyword from a name. A lexer here stands after the token in question.

use super::super::lexer::{Kind, Lexer, Token};

/// The keywords that can come straight after an asset.
const FOLLOWERS: [&str; 11] =
    ["keep", "when", "mints", "burns", "for", "then", "max", "by", "where", "and", "offered"];
/// The keywords that can come straight after a value, or after an alternative.
const JOINTS: [&str; 6] = ["or", "as", "leaving", "to", "mod", "else"];
/// Those that are followed by a duration.
const TIMED: [&str; 3] = ["takes", "after", "per"];

/// Whether a token that follows a name is the start of a slot, which makes that name its amount.
pub(super) fn starts_slot(token: Token, mut rest: Lexer) -> bool {
    match token.text {
        "choose" => !(rest.next().is_name() && rest.next().text == "in"),
        "set" => !is_assignment(rest),
        word if TIMED.contains(&word) => {
            let next = { rest }.next();
            let is_clause = TIMED.contains(&next.text) || matches!(next.text, "choose" | "set");
            let has_arguments = next.text == "(" && super::touch(token, next);
            is_clause || has_arguments || !starts_value(rest)
        }
        word => token.is_name() && !FOLLOWERS.contains(&word),
    }
}

/// Whether a slot starts with the next token.
pub(super) fn slot_follows(mut rest: Lexer) -> bool {
    starts_slot(rest.next(), rest)
}

/// Whether the next token can only be the start of a value.
pub(super) fn starts_value(mut rest: Lexer) -> bool {
    let (token, next) = (rest.next(), rest.next().text);
    match token.text {
        "(" => true,
        "*" => next == ".",
        "max" | "mod" => next == "(",
        word if token.is_name() => !FOLLOWERS.contains(&word) && !JOINTS.contains(&word),
        _ => token.kind == Kind::Number,
    }
}

/// Whether what follows is like `shop.gem to`.
pub(super) fn is_assignment(mut rest: Lexer) -> bool {
    past_slot(rest.next(), rest).is_some_and(|mut rest| rest.next().text == "to")
}

/// Whether what follows is an assignment, with or without its `set`.
pub(super) fn goes_on_setting(rest: Lexer) -> bool {
    let mut after = rest;
    is_assignment(rest) || after.next().text == "set" && is_assignment(after)
}

/// What follows the slot that starts with a token, if one does.
pub(super) fn past_slot<'a>(first: Token, rest: Lexer<'a>) -> Option<Lexer<'a>> {
    let rest = (first.is_name() || first.text == "*").then(|| past_arguments(rest))?;
    let mut asset = rest;
    if asset.next().text != "." {
        return Some(rest);
    }
    asset.next().is_name().then(|| past_arguments(asset))
}

fn past_arguments(rest: Lexer) -> Lexer {
    let mut inside = rest;
    if inside.next().text == "(" { past_bracket(inside) } else { rest }
}

/// What follows the bracket that closes one which was just opened.
pub(super) fn past_bracket(mut rest: Lexer) -> Lexer {
    let mut depth = 1usize;
    while depth > 0 {
        match rest.next().text {
            "" => break,
            "(" => depth += 1,
            ")" => depth -= 1,
            _ => {}
        }
    }
    rest
}

/// Whether the bracket that was just opened has a word of its own, outside any inner brackets.
pub(super) fn bracket_has(word: &str, mut rest: Lexer) -> bool {
    loop {
        match rest.next().text {
            "" | ")" => return false,
            "(" => rest = past_bracket(rest),
            found if found == word => return true,
            _ => {}
        }
    }
}
