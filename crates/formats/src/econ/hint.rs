//! What to type instead of a token that does not belong.

use multiagent_model::nearest;

use super::{
    lexer::{Kind, Token},
    parser::{STATEMENTS, starts_statement},
    problem::Expected,
};

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Hint {
    #[error("write `{0}` here")]
    Write(&'static str),
    #[error("a name with spaces or signs in it goes in double quotes")]
    Quote,
    #[error(
        "a name with spaces in it goes in double quotes, and a balance as an amount in brackets: `(level) gold`"
    )]
    TwoNames,
    #[error("only the `when` of a rate may have `or` and `!=`")]
    OnlyInRate,
    #[error("a comment starts with `#`")]
    Comment,
    #[error("a statement goes on only over lines that are indented")]
    Indent,
    #[error("a statement starts on its own line, indented no further than the one before")]
    Outdent,
    #[error("amounts are never negative: what a rate takes stands before `->`")]
    Negative,
    #[error("the amount comes first, as in `3 potion`")]
    AmountFirst,
    #[error("a guard reads like `gold >= 5`")]
    Guard,
    #[error("goods, or `nothing`, must stand before `{0}`")]
    GoodsBefore(&'static str),
    #[error("the remainder is written `n mod 2`, and a percentage `30%`")]
    Percent,
    #[error("a rate's `for` stands before its `:`, and a range of goods starts with `sum`")]
    For,
    #[error("`where` goes with `for`; a test of a balance starts with `when`")]
    Where,
    #[error("alternatives stand in brackets, as in `(egg or 2 duck_egg)`")]
    Alternatives,
    #[error("a duration has one unit, as in `90 minutes`")]
    OneUnit,
    #[error("join two comparisons with `and`")]
    Chained,
}

/// The likely slip behind a token that does not belong. `following` is the text of the next one.
pub(super) fn hint(
    expected: Expected,
    previous: Token,
    found: Token,
    following: Option<&str>,
) -> Option<Hint> {
    use Expected::*;
    let after_goods = matches!(expected, Arrow | GoodsEnd | AccountEnd);
    let after_name = after_goods || matches!(expected, Colon | AssetEnd | Test | Relation);
    let joined =
        previous.kind == Kind::Word && previous.span.bytes().end == found.span.bytes().start;
    let misspelt =
        |keywords: &[&'static str]| nearest(found.text, keywords.iter().copied()).map(Hint::Write);
    match (expected, found.text) {
        (_, "") => following.filter(|&word| !starts_statement(word)).map(|_| Hint::Indent),
        (_, "//" | "/" | ";") if !joined || found.text == "//" => Some(Hint::Comment),
        (_, "'" | "“" | "”" | "„" | "‘") if !joined => Some(Hint::Write("\"")),
        (Statement, "->" | "+" | ":" | ",") => Some(Hint::Indent),
        (Arrow, "=>" | "→" | ">" | "=" | "–" | "—") => Some(Hint::Write("->")),
        (Test | Relation, "=") => Some(Hint::Write("==")),
        (Test | Relation, "=>" | "≥") => Some(Hint::Write(">=")),
        (Test | Relation, "≤") => Some(Hint::Write("<=")),
        (Test | Relation, "≠") => Some(Hint::Write("!=")),
        (GuardEnd | Then, "||") => Some(Hint::Write("or")),
        (DurationEnd, _) if found.kind == Kind::Number => Some(Hint::OneUnit),
        (Test, "!=") | (GuardEnd, "or") => Some(Hint::OnlyInRate),
        (Bracket | ConditionEnd, "||" | "|") => Some(Hint::Write("or")),
        (GuardEnd | Bracket | ConditionEnd, "," | "&&" | "&") => Some(Hint::Write("and")),
        (Arrow | GoodsEnd, "or" | "|") => Some(Hint::Alternatives),
        (EndEnd | AlternativesEnd, "," | "|" | "||") => Some(Hint::Write("or")),
        (Equals, "==" | ":") => Some(Hint::Write("=")),
        (_, "%") => Some(Hint::Percent),
        (Arrow | GoodsEnd | AccountEnd | TermsEnd | CostEnd, "for") => Some(Hint::For),
        (Colon | GoodsEnd | GuardEnd, "where") => Some(Hint::Where),
        (Colon, "when" | "if") => Some(Hint::Where),
        (Colon | Parenthesis, "<" | "<=" | ">" | ">=") => Some(Hint::Chained),
        (GoodsEnd | GuardEnd, "mint") => Some(Hint::Write("mints")),
        (GoodsEnd | GuardEnd, "burn") => Some(Hint::Write("burns")),
        (CostEnd, ",") => Some(Hint::Write("then")),
        (GoodsEnd, "if") => Some(Hint::Write("when")),
        (_, "," | "and" | "&") if after_goods => Some(Hint::Write("+")),
        (_, "-" | "−") if !joined && expected != Statement => Some(Hint::Negative),
        (Test, _) if !joined || found.text == "+" => Some(Hint::Guard),
        (Amount, _) if found.is_name() && previous.kind == Kind::Symbol => Some(Hint::Guard),
        (Name, _) if found.kind == Kind::Number => Some(Hint::Quote),
        (GoodsEnd, _) if previous.text == "keep" => Some(Hint::GoodsBefore("keep")),
        (GoodsEnd, _) if previous.text == "when" => Some(Hint::GoodsBefore("when")),
        (_, word) if STATEMENTS.contains(&word) => Some(Hint::Outdent),
        _ if after_goods && found.kind == Kind::Number => Some(Hint::AmountFirst),
        (GoodsEnd, _) if found.is_name() => {
            misspelt(&["keep", "when", "choose", "set", "takes", "after"]).or(Some(Hint::TwoNames))
        }
        (AssetEnd, _) if found.is_name() => misspelt(&["decimals", "max"]).or(Some(Hint::Quote)),
        (Arrow | OutcomeEnd, _) if found.is_name() => Some(Hint::TwoNames),
        (AccountEnd, _) if found.is_name() => Some(Hint::Quote),
        _ => (after_name && joined).then_some(Hint::Quote),
    }
}
