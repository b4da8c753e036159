//! Durations, `every` and `allow`.

use multiagent_model::{Error, Span, nearest};

use super::{
    super::{
        hint::Hint,
        problem::Expected,
        syntax::{Duration, Every, Member, Name, Rate, Statement, Unit},
        units::{UNITS, unit},
    },
    Parser,
};

impl<'a> Parser<'a, '_> {
    pub(in crate::econ) fn duration(&mut self) -> Result<Duration<'a>, Error> {
        let start = self.token.span;
        let is_one = UNITS.iter().any(|it| it.0 == self.token.text)
            && !self.has_value(self.token)
            && unit(self.peek().text).is_none()
            && !matches!(self.peek().text, "+" | "-" | "*" | "/" | "^" | "." | "(");
        let count = (!is_one).then(|| self.value()).transpose()?;
        let Some(unit) = self.take_unit() else {
            let near = nearest(self.token.text, UNITS.map(|it| it.0));
            return Err(self.expected_with(Expected::Unit, near.map(Hint::Write)));
        };
        Ok(Duration { span: self.since(start), count, unit })
    }

    pub(in crate::econ) fn take_unit(&mut self) -> Option<Unit> {
        let unit = unit(self.token.text)?;
        self.advance();
        Some(unit)
    }

    /// `every 12 hours as restock(item) for …: …`, after its keyword.
    pub(super) fn every(
        &mut self,
        keyword: Span,
        intended: bool,
    ) -> Result<(Statement<'a>, Expected), Error> {
        let (period, is_named) = (self.duration()?, self.take("as"));
        let name = if is_named {
            self.member(Expected::Name)?
        } else {
            let name = Name { text: "every".into(), span: keyword, quoted: true };
            Member { name, args: Vec::new(), span: self.since(keyword) }
        };
        let (every, each) = (Some(Every { period, is_named }), self.each()?);
        self.body(Rate { every, each, ..Rate::new(name, intended) })
    }

    pub(super) fn allow(&mut self) -> Result<Statement<'a>, Error> {
        let good = self.term()?;
        self.expect("per", Expected::Per)?;
        Ok(Statement::Allow(good.into(), self.duration()?))
    }
}
