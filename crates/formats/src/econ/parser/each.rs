//! `for` clauses.

use multiagent_model::Error;

use super::{
    super::{
        lexer::Kind,
        problem::Expected,
        syntax::{Each, Expression, FUNCTIONS, Form, Generator, Name},
    },
    Parser,
    ahead::goes_on_setting,
    expression::Guessed,
};
use crate::limits;

impl<'a> Parser<'a, '_> {
    /// The clause that starts here, if one does.
    pub(super) fn each(&mut self) -> Result<Option<Each<'a>>, Error> {
        self.each_among(false)
    }

    /// With `goods`, a `+` after the clause may start another part of them.
    pub(super) fn each_among(&mut self, goods: bool) -> Result<Option<Each<'a>>, Error> {
        let start = self.token.span;
        if !self.take("for") {
            return Ok(None);
        }
        let (mut guessed, mut count) = (Vec::new(), 0);
        let open = &mut goods.then_some(&mut guessed);
        let generators = self.list_while(Self::at_comma, |parser| {
            parser.admit(count, limits::GENERATORS, "parts in one `for`")?;
            count += 1;
            parser.generator(open)
        })?;
        let filter = self.take("where").then(|| self.condition(open)).transpose()?;
        Ok(Some(Each { span: self.since(start), generators, filter, guessed }))
    }

    pub(super) fn generator(
        &mut self,
        guessed: &mut Guessed<'a, '_>,
    ) -> Result<Generator<'a>, Error> {
        if self.peek().text == "(" {
            let rows = self.member(Expected::Generator)?;
            self.variables.extend(rows.args.iter().filter_map(Expression::word).cloned());
            return Ok(Generator::Rows(rows));
        }
        if self.token.kind != Kind::Word {
            return Err(self.expected(Expected::Generator));
        }
        let name = self.variable()?;
        self.expect("in", Expected::In)?;
        let generator = self.source(name.clone(), guessed)?;
        self.variables.push(name);
        Ok(generator)
    }

    fn source(
        &mut self,
        name: Name<'a>,
        guessed: &mut Guessed<'a, '_>,
    ) -> Result<Generator<'a>, Error> {
        if self.take("[") {
            let items = self.list(",", Self::arithmetic)?;
            self.expect("]", Expected::SquareBracket)?;
            return Ok(Generator::List(name, items));
        }
        let mut items = self.list_while(Self::list_goes_on, |parser| parser.additions(guessed))?;
        if items.len() > 1 {
            return Ok(Generator::List(name, items));
        }
        let first = items.remove(0);
        if self.take("..") {
            return Ok(Generator::Range(name, first, self.additions(guessed)?));
        }
        match first.form {
            Form::Name(group) => Ok(Generator::Among(name, group)),
            _ => Err(self.expected(Expected::Range)),
        }
    }

    /// Whether a comma is in hand, and what follows it is not the next generator.
    fn list_goes_on(&self) -> bool {
        let mut lexer = self.lexer;
        let (first, second) = (lexer.next(), lexer.next());
        let rows = second.text == "(" && first.is_name() && !FUNCTIONS.contains(&first.text);
        self.at_comma() && second.text != "in" && !rows
    }

    /// Whether a comma is in hand, and does not lead on to the next part of a `set`.
    fn at_comma(&self) -> bool {
        self.token.text == "," && !goes_on_setting(self.lexer)
    }

    /// The name of a variable or of a `let`, which has no quotes.
    pub(super) fn variable(&mut self) -> Result<Name<'a>, Error> {
        if self.token.kind != Kind::Word || self.token.text == "_" {
            return Err(self.expected(Expected::Variable));
        }
        self.name(Expected::Variable)
    }
}
