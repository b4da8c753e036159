//! `any`, and alternatives in brackets.

use multiagent_model::Error;

use super::{
    super::{
        lexer::{Kind, Lexer},
        problem::Expected,
        syntax::{Alternative, Expression, Form, Portion, Set},
    },
    Parser,
    ahead::{bracket_has, past_bracket, slot_follows},
    touch,
};

impl<'a> Parser<'a, '_> {
    pub(super) fn set(&mut self) -> Result<Set<'a>, Error> {
        let name = self.asset(Expected::Name)?;
        let decimals = self.take("decimals").then(|| self.value()).transpose()?;
        let mut set = Set { name, decimals, each: self.each()?, members: Vec::new() };
        if self.token.kind != Kind::End {
            self.expect(":", Expected::Colon)?;
            set.members = self.list("or", Self::alternative)?;
        }
        Ok(set)
    }

    /// Whether the token in hand opens alternatives, and not the arithmetic of an amount.
    pub(super) fn at_alternatives(&self) -> bool {
        self.token.text == "(" && has_or(self.lexer)
    }

    /// The `n` of `n (egg or duck_egg)`, which is no family.
    pub(super) fn named_count(&mut self) -> Result<Option<Expression<'a>>, Error> {
        let mut rest = self.lexer;
        let bracket = rest.next();
        let is_apart = bracket.text == "(" && !touch(self.token, bracket);
        if !(is_apart && self.has_value(self.token) && has_or(rest)) {
            return Ok(None);
        }
        let name = self.name(Expected::Amount)?;
        Ok(Some(Expression { span: name.span, form: Form::Name(name) }))
    }

    pub(super) fn alternatives(&mut self) -> Result<Vec<Alternative<'a>>, Error> {
        self.advance();
        let members = self.list("or", Self::alternative)?;
        self.expect(")", Expected::AlternativesEnd).map(|_| members)
    }

    fn alternative(&mut self) -> Result<Alternative<'a>, Error> {
        let span = self.token.span;
        if self.take_nothing() {
            return Ok(Alternative { span, takes: None, gives: None, returns: Vec::new() });
        }
        let takes = Some(self.portion()?);
        let gives = self.take("as").then(|| self.amount()).transpose()?;
        let returns = self.take("leaving").then(|| self.list("+", Self::portion)).transpose()?;
        Ok(Alternative {
            span: self.since(span),
            takes,
            gives,
            returns: returns.unwrap_or_default(),
        })
    }

    fn portion(&mut self) -> Result<Portion<'a>, Error> {
        let is_bare = self.token.is_name() && matches!(self.peek().text, "or" | "as" | "leaving");
        let count = (!is_bare && self.at_amount(false)).then(|| self.amount()).transpose()?;
        Ok(Portion { count, asset: self.asset(Expected::Asset)? })
    }
}

/// Whether the bracket that was just opened has an `or` of its own, and no asset after it.
fn has_or(rest: Lexer) -> bool {
    bracket_has("or", rest) && !slot_follows(past_bracket(rest))
}
