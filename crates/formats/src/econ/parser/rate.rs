//! `rate`, with its clauses.

use multiagent_model::Error;

use super::{
    super::{
        lexer::Kind,
        problem::{EconProblem, Expected},
        syntax::{Assignment, Chosen, Expression, Form, Group, Member, Name, Rate, Statement},
    },
    Parser,
    ahead::{goes_on_setting, is_assignment},
};
use crate::{file::composed, limits};

impl<'a> Parser<'a, '_> {
    pub(super) fn rate(&mut self, intended: bool) -> Result<(Statement<'a>, Expected), Error> {
        let name = self.name(Expected::Name)?;
        let head = if self.take("(") { self.parameters()? } else { Vec::new() };
        let span = self.since(name.span);
        let (early, each) = (self.mover()?, self.each()?);
        let (by, role) = if early.is_some() { early } else { self.mover()? }.unzip();
        let (args, mut roles) = self.sort_parameters(head);
        roles.extend(role.flatten());
        self.body(Rate { by, roles, each, ..Rate::new(Member { name, args, span }, intended) })
    }

    /// All from the colon on, and what could have come next.
    pub(super) fn body(&mut self, mut rate: Rate<'a>) -> Result<(Statement<'a>, Expected), Error> {
        self.foresee_chosen()?;
        self.expect(":", Expected::Colon)?;
        if self.token.text != "set" || !is_assignment(self.lexer) {
            rate.consume = self.goods()?;
            self.expect("->", Expected::Arrow)?;
            (rate.produce, rate.draws) = self.gifts()?;
        }
        let invariants = |parser: &mut Self| parser.list(",", |it| it.member(Expected::Invariant));
        let (mut keeps, mut next) = (false, Expected::GoodsEnd);
        loop {
            if self.clause("keep", keeps)? {
                (rate.keep, keeps, next) = (self.goods()?, true, Expected::GoodsEnd);
            } else if self.clause("when", !rate.guards.is_empty())? {
                (rate.guards, next) = (self.conditions()?, Expected::GuardEnd);
            } else if self.clause("mints", !rate.mints.is_empty())? {
                (rate.mints, next) = (invariants(self)?, Expected::ListEnd);
            } else if self.clause("burns", !rate.burns.is_empty())? {
                (rate.burns, next) = (invariants(self)?, Expected::ListEnd);
            } else if self.clause("offered", !rate.offers.is_empty())? {
                self.expect("by", Expected::OfferedBy)?;
                (rate.offers, next) = (self.accounts()?, Expected::ListEnd);
            } else if self.clause("takes", rate.takes.is_some())? {
                (rate.takes, next) = (Some(self.duration()?), Expected::DurationEnd);
            } else if self.clause("after", rate.after.is_some())? {
                (rate.after, next) = (Some(self.duration()?), Expected::DurationEnd);
            } else if self.take("choose") {
                rate.choose.extend(self.list(",", Self::chosen)?);
                next = Expected::ListEnd;
            } else if self.take("set") {
                rate.sets.extend(self.list(",", Self::assignment)?);
                next = Expected::ListEnd;
            } else {
                return Ok((Statement::Rate(rate.into()), next));
            }
        }
    }

    /// A chosen number is used before its `choose`, and `n gold` is read only if `n` has a value.
    fn foresee_chosen(&mut self) -> Result<(), Error> {
        if !self.lexer.mentions("choose") {
            return Ok(());
        }
        let (mut rest, mut is_choosing, outer) = (self.lexer, false, self.variables.len());
        let (mut before, mut token) = (rest.next(), rest.next());
        while token.kind != Kind::End {
            let next = rest.next();
            is_choosing = before.text == "choose" || is_choosing && before.text != "for";
            if is_choosing && matches!(before.text, "choose" | ",") && next.text == "in" {
                let (what, limit) =
                    ("chosen numbers in one rate", multiagent_kernel::limits::CHOSEN);
                if self.variables.len() - outer == limit {
                    return Err(self.error(EconProblem::TooMany { what, limit }, token.span));
                }
                let text = composed(token.text.into());
                self.variables.push(Name { text, span: token.span, quoted: false });
            }
            (before, token) = (token, next);
        }
        Ok(())
    }

    fn chosen(&mut self) -> Result<Chosen<'a>, Error> {
        let name = self.variable()?;
        self.expect("in", Expected::In)?;
        let least = self.value()?;
        self.expect("..", Expected::Ends)?;
        Ok(Chosen { name, least, most: self.value()? })
    }

    /// A later one may say `set` again.
    fn assignment(&mut self) -> Result<Assignment<'a>, Error> {
        if self.token.text == "set" && goes_on_setting(self.lexer) {
            self.advance();
        }
        let (slot, outer) = (self.slot(Expected::Asset)?, self.variables.len());
        self.expect("to", Expected::To)?;
        let (value, each) = (self.value()?, self.each()?);
        self.variables.truncate(outer);
        Ok(Assignment { slot, value, each })
    }

    /// What stands in the brackets after the name of a rate.
    fn parameters(&mut self) -> Result<Vec<Parameter<'a>>, Error> {
        let mut count = 0;
        let parameters = self.list(",", |parser| {
            parser.admit(count, limits::COLUMNS, "parameters")?;
            count += 1;
            if !parser.token.is_name() || parser.peek().text != "in" {
                return parser.arithmetic().map(Parameter::Value);
            }
            let name = parser.name(Expected::Name)?;
            parser.advance();
            let (closed, account) =
                (parser.take("["), |it: &mut Self| it.member(Expected::Account));
            let members = if closed { parser.list(",", account)? } else { vec![account(parser)?] };
            if closed {
                parser.expect("]", Expected::SquareBracket)?;
            }
            Ok(Parameter::Role { role: Group { name, members, each: None }, closed })
        })?;
        self.expect(")", Expected::Arguments).map(|_| parameters)
    }

    /// In `pay(payee in ann, bob, n)`, `bob` may play the role, and `n` has a value.
    fn sort_parameters(&self, head: Vec<Parameter<'a>>) -> (Vec<Expression<'a>>, Vec<Group<'a>>) {
        let (mut args, mut roles, mut open) = (Vec::new(), Vec::<Group>::new(), false);
        for parameter in head {
            let Expression { span, form } = match parameter {
                Parameter::Value(value) => value,
                Parameter::Role { role, closed } => {
                    roles.push(role);
                    open = !closed;
                    continue;
                }
            };
            let bound = |name: &str| self.variables.iter().any(|it| it.text == name);
            match (form, roles.last_mut().filter(|_| open)) {
                (Form::Name(name), Some(role)) if name.quoted || !bound(&name.text) => {
                    role.members.push(Member { name, args: Vec::new(), span });
                }
                (Form::Call(name, args), Some(role)) => {
                    role.members.push(Member { name, args, span });
                }
                (form, _) => {
                    args.push(Expression { span, form });
                    open = false;
                }
            }
        }
        (args, roles)
    }
}

enum Parameter<'a> {
    Value(Expression<'a>),
    /// It is `closed` if its accounts are in square brackets.
    Role {
        role: Group<'a>,
        closed: bool,
    },
}
