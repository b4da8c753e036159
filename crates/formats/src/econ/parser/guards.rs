//! Guards: tests of one balance, and in a rate any other condition.

use multiagent_model::{Error, Relation};

use super::{
    super::{
        RELATIONS,
        hint::Hint,
        lexer::Kind,
        problem::Expected,
        syntax::{Form, Guard, Guards, Plain, Slot},
    },
    Parser,
    ahead::{bracket_has, past_bracket, past_slot},
};

impl<'a> Parser<'a, '_> {
    /// Those of a goal, an estimate or a policy, which are all plain.
    pub(super) fn guards(&mut self) -> Result<Vec<Guards<'a>>, Error> {
        self.runs(false)
    }

    /// Those of a rate.
    pub(super) fn conditions(&mut self) -> Result<Vec<Guards<'a>>, Error> {
        let start = self.clone();
        let runs = self.runs(true)?;
        if self.token.text != "or" {
            return Ok(runs);
        }
        // `and` binds more tightly, so all that was read is the first case.
        *self = start;
        let (guards, outer) =
            (vec![Guard::Formula(self.condition(&mut None)?)], self.variables.len());
        let each = self.each()?;
        self.variables.truncate(outer);
        Ok(vec![Guards { guards, each }])
    }

    fn runs(&mut self, in_rate: bool) -> Result<Vec<Guards<'a>>, Error> {
        let mut runs = Vec::new();
        loop {
            if self.at_bracketed_guards(in_rate) {
                self.advance();
                runs.extend(self.nested(if in_rate { Self::conditions } else { Self::guards })?);
                self.expect(")", Expected::Parenthesis)?;
            } else {
                let goes_on = |it: &Self| it.token.text == "and" && it.peek().text != "(";
                let guard = if in_rate { Self::any_guard } else { Self::guard };
                let (guards, outer) = (self.list_while(goes_on, guard)?, self.variables.len());
                runs.push(Guards { guards, each: self.each()? });
                self.variables.truncate(outer);
            }
            if !self.take("and") {
                return Ok(runs);
            }
        }
    }

    /// Whether the bracket in hand holds guards, and not arithmetic that is compared.
    fn at_bracketed_guards(&self, in_rate: bool) -> bool {
        let is_operand = || {
            let next = past_bracket(self.lexer).next().text;
            matches!(next, "+" | "-" | "*" | "×" | "/" | "^" | "%" | "mod")
                || relation(next).is_some()
        };
        self.token.text == "(" && !(in_rate && is_operand())
    }

    fn any_guard(&mut self) -> Result<Guard<'a>, Error> {
        if self.at_plain_guard() {
            return self.guard();
        }
        let mut plain = self.clone();
        let condition = self.comparison(&mut None)?;
        match condition.form {
            Form::Compare(..) | Form::Not(_) | Form::Call(..) => Ok(Guard::Formula(condition)),
            // It compares nothing, and that reading says best what is missing.
            _ => plain.guard().and(Err(self.expected(Expected::Test))),
        }
    }

    fn at_plain_guard(&self) -> bool {
        let mut inside = self.lexer;
        let has_step = matches!(self.token.text, "floor" | "ceil" | "round")
            && inside.next().text == "("
            && bracket_has("to", inside);
        let written = past_slot(self.token, self.lexer).and_then(|mut it| relation(it.next().text));
        !has_step && written.is_some_and(|it| it != Relation::Ne)
    }

    pub(in crate::econ) fn guarded_slot(&mut self) -> Result<Slot<'a>, Error> {
        if self.token.kind == Kind::Number {
            return Err(self.expected_with(Expected::Asset, Some(Hint::Guard)));
        }
        self.slot(Expected::Asset)
    }

    pub(super) fn guard(&mut self) -> Result<Guard<'a>, Error> {
        let slot = self.guarded_slot()?;
        let Some(relation) = relation(self.token.text).filter(|it| *it != Relation::Ne) else {
            return Err(self.expected(Expected::Test));
        };
        self.advance();
        Ok(Guard::Plain(Plain { slot, relation, value: self.value()?, unit: self.take_unit() }))
    }
}

fn relation(text: &str) -> Option<Relation> {
    RELATIONS.into_iter().find(|it| it.0 == text).map(|it| it.1)
}
