//! Chance and players: `one of`, `by`, `view`, `reward`, `end when` and `policy`.

use multiagent_model::Error;

use super::{
    super::{
        problem::{EconProblem, Expected},
        syntax::{
            Draw, Each, Group, Guards, Member, OutcomeLine, Owner, Seen, Statement, Term, Whose,
        },
    },
    Parser,
};

type Parsed<'a> = Result<Statement<'a>, Error>;

impl<'a> Parser<'a, '_> {
    /// What a rate gives for certain, and its draws.
    pub(super) fn gifts(&mut self) -> Result<(Vec<Term<'a>>, Vec<Draw<'a>>), Error> {
        let (mut goods, mut draws) = (Vec::new(), Vec::new());
        if !self.take_nothing() {
            self.list("+", |parser| match parser.at_draw() {
                true => parser.draw().map(|draw| draws.push(draw)),
                false => parser.term().map(|term| goods.push(term)),
            })?;
        }
        Ok((goods, draws))
    }

    pub(super) fn at_draw(&self) -> bool {
        self.token.text == "one" && self.peek().text == "of"
    }

    fn draw(&mut self) -> Result<Draw<'a>, Error> {
        let span = self.advance().span.to(self.advance().span);
        self.expect("{", Expected::Brace)?;
        let goes_on = |parser: &Self| parser.token.text == "," && parser.peek().text != "}";
        let outcomes = self.list_while(goes_on, Self::outcome)?;
        self.take(",");
        self.expect("}", Expected::OutcomeEnd)?;
        Ok(Draw { span, outcomes })
    }

    fn outcome(&mut self) -> Result<OutcomeLine<'a>, Error> {
        let outer = self.variables.len();
        let weight = (!self.take("else")).then(|| self.value()).transpose()?;
        let each = if weight.is_some() { self.each()? } else { None };
        self.expect(":", Expected::Weight)?;
        let goods = self.goods()?;
        self.variables.truncate(outer);
        Ok(OutcomeLine { weight, each, goods })
    }

    /// Who fires a rate, if that is said here. `by payer in players` also declares a role.
    pub(super) fn mover(&mut self) -> Result<Option<(Member<'a>, Option<Group<'a>>)>, Error> {
        if !self.take("by") {
            return Ok(None);
        }
        let mover = self.member(Expected::Player)?;
        let members =
            (mover.args.is_empty() && self.take("in")).then(|| self.accounts()).transpose()?;
        let role = members.map(|members| Group { name: mover.name.clone(), members, each: None });
        Ok(Some((mover, role)))
    }

    pub(super) fn accounts(&mut self) -> Result<Vec<Member<'a>>, Error> {
        self.list(",", |parser| parser.member(Expected::Account))
    }

    /// `ann:`, `p in players:` or `seat(n) for n in 1..4:`.
    fn whose(&mut self) -> Result<Whose<'a>, Error> {
        let whose = if self.peek().text == "in" {
            let (start, generators) = (self.token.span, vec![self.generator(&mut None)?]);
            let name = self.variables.last().cloned().expect("the generator has bound it");
            let each =
                Each { span: self.since(start), generators, filter: None, guessed: Vec::new() };
            Whose { player: Member { name, args: Vec::new(), span: start }, each: Some(each) }
        } else {
            Whose { player: self.member(Expected::Player)?, each: self.each()? }
        };
        self.expect(":", Expected::Colon).map(|_| whose)
    }

    pub(super) fn view(&mut self) -> Parsed<'a> {
        let whose = self.whose()?;
        let seen = if self.take_nothing() { Vec::new() } else { self.list(",", Self::seen)? };
        Ok(Statement::View(whose, seen))
    }

    fn seen(&mut self) -> Result<Seen<'a>, Error> {
        let span = self.token.span;
        let first = (!self.take("*")).then(|| self.member(Expected::Seen)).transpose()?;
        if first.is_some() && self.token.text != "." {
            return Ok(Seen { owner: Owner::Implied, asset: first });
        }
        self.expect(".", Expected::Seen)?;
        let asset = (!self.take("*")).then(|| self.asset(Expected::Asset)).transpose()?;
        Ok(Seen { owner: first.map_or(Owner::Every(span), Owner::Named), asset })
    }

    pub(super) fn reward(&mut self) -> Parsed<'a> {
        Ok(Statement::Reward(self.whose()?, self.terms()?))
    }

    pub(super) fn end(&mut self) -> Parsed<'a> {
        self.expect("when", Expected::EndWhen)?;
        let ends = self.list("or", |parser| {
            let (guard, outer) = (parser.guard()?, parser.variables.len());
            let end = Guards { guards: vec![guard], each: parser.each()? };
            parser.variables.truncate(outer);
            Ok(end)
        })?;
        if self.token.text == "and" {
            return Err(self.refuse(EconProblem::JointEnd));
        }
        Ok(Statement::End(ends))
    }

    pub(super) fn policy(&mut self) -> Parsed<'a> {
        let name = self.name(Expected::Name)?;
        self.expect(":", Expected::Colon)?;
        let choice = |parser: &mut Self| {
            let rate = parser.member(Expected::Choice)?;
            Ok((rate, if parser.take("when") { parser.guards()? } else { Vec::new() }))
        };
        let choices = if self.take_nothing() { Vec::new() } else { self.list(",", choice)? };
        Ok(Statement::Policy(name, choices))
    }
}
