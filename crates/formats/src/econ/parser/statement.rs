//! Each kind of statement, by its first word.

use multiagent_model::{Error, nearest};

use super::{
    super::{
        lexer::{Kind, unquote},
        problem::{EconProblem, Expected},
        syntax::{
            Account, Assets, Assumption, Estimate, Expression, Form, Group, Invariant, Label, Let,
            Member, Name, Rate, Statement,
        },
    },
    Parser,
};
use crate::limits;

pub(in crate::econ) const STATEMENTS: [&str; 22] = [
    "currency",
    "asset",
    "account",
    "turns",
    "rate",
    "intended",
    "assume",
    "let",
    "table",
    "group",
    "invariant",
    "goal",
    "minimize",
    "estimate",
    "players",
    "view",
    "reward",
    "end",
    "policy",
    "any",
    "label",
    "modifier",
];
/// Words that go on with a statement, and so are out of place at the start of one.
const CLAUSES: [&str; 13] = [
    "by", "or", "keep", "when", "and", "max", "decimals", "for", "where", "mints", "burns", "then",
    "offered",
];

pub(crate) fn starts_statement(word: &str) -> bool {
    STATEMENTS.contains(&word)
}

type Parsed<'a> = Result<Statement<'a>, Error>;

impl<'a> Parser<'a, '_> {
    pub(in crate::econ) fn statement(&mut self) -> Parsed<'a> {
        if self.token.kind != Kind::Word {
            return Err(self.expected(Expected::Statement));
        }
        let keyword = self.advance();
        let (statement, end) = match keyword.text {
            "let" => (self.binding()?, Expected::End),
            "table" => (Statement::Table(self.table()?), Expected::End),
            "currency" => (Statement::Currency(self.assets(false)?), Expected::AssetEnd),
            "asset" => (Statement::Assets(self.assets(true)?), Expected::AssetEnd),
            "any" => (Statement::Set(self.set()?), Expected::EndEnd),
            "label" => (self.label()?, Expected::End),
            "modifier" => (Statement::Modifier(self.modifier()?.into()), Expected::ListEnd),
            "turns" => (Statement::Turns(self.value()?), Expected::End),
            "account" => (self.account()?, Expected::AccountEnd),
            "group" => (self.group()?, Expected::ListEnd),
            "assume" => (self.assumption()?, Expected::AssumptionEnd),
            "invariant" => (self.invariant()?, Expected::TermsEnd),
            "goal" => (Statement::Goal(keyword.span, self.guards()?), Expected::GuardEnd),
            "minimize" => {
                let costs = self.list("then", Self::terms)?;
                (Statement::Minimize(keyword.span, costs), Expected::CostEnd)
            }
            "estimate" => (self.estimate()?, Expected::GuardEnd),
            "players" => {
                let name = Name { text: keyword.text.into(), span: keyword.span, quoted: false };
                let players = Group { name, members: self.accounts()?, each: self.each()? };
                (Statement::Players(players), Expected::ListEnd)
            }
            "view" => (self.view()?, Expected::ListEnd),
            "reward" => (self.reward()?, Expected::TermsEnd),
            "end" => (self.end()?, Expected::EndEnd),
            "policy" => (self.policy()?, Expected::ListEnd),
            "rate" => self.rate(false)?,
            "intended" if self.take("rate") => self.rate(true)?,
            "intended" => (Statement::Intended(self.intended()?), Expected::ListEnd),
            word => return Err(self.error(unknown_statement(word), keyword.span)),
        };
        if self.token.kind == Kind::End { Ok(statement) } else { Err(self.expected(end)) }
    }

    fn binding(&mut self) -> Parsed<'a> {
        let name = self.variable()?;
        self.expect("=", Expected::Equals)?;
        Ok(Statement::Let(Let { name, value: self.value()? }))
    }

    fn assets(&mut self, several: bool) -> Result<Assets<'a>, Error> {
        let goes_on = |parser: &Self| several && parser.token.text == ",";
        let names = self.list_while(goes_on, |parser| parser.asset(Expected::Name))?;
        let mut assets = Assets { names, each: None, decimals: None, max: None };
        loop {
            let (keyword, value) = if self.clause("decimals", assets.decimals.is_some())? {
                ("decimals", assets.decimals.insert(self.value()?))
            } else if self.clause("max", assets.max.is_some())? {
                ("max", assets.max.insert(self.value()?))
            } else if several && self.token.text == "for" && assets.each.is_none() {
                assets.each = self.each()?;
                continue;
            } else {
                return Ok(assets);
            };
            if assets.names.len() > 1 || goes_on(self) {
                return Err(self.error(EconProblem::SharedLimit(keyword), value.span));
            }
        }
    }

    fn label(&mut self) -> Parsed<'a> {
        let (asset, each) = (self.asset(Expected::Asset)?, self.each()?);
        self.expect(":", Expected::Colon)?;
        Ok(Statement::Label(Label { asset, each, text: self.value()? }))
    }

    fn account(&mut self) -> Parsed<'a> {
        let (name, each) = (self.member(Expected::Name)?, self.each()?);
        let mut account = Account { name, each, holds: Vec::new(), caps: Vec::new() };
        if self.token.kind != Kind::End && self.token.text != "max" {
            self.expect(":", Expected::Colon)?;
            account.holds = self.goods()?;
        }
        if self.take("max") {
            account.caps = self.goods()?;
        }
        Ok(Statement::Account(account))
    }

    fn group(&mut self) -> Parsed<'a> {
        let name = self.name(Expected::Name)?;
        self.expect(":", Expected::Colon)?;
        Ok(Statement::Group(Group { name, members: self.accounts()?, each: self.each()? }))
    }

    fn assumption(&mut self) -> Parsed<'a> {
        let name = self.name(Expected::Name)?;
        self.expect(":", Expected::Colon)?;
        if self.token.kind != Kind::Quoted {
            return Err(self.expected(Expected::Text));
        }
        let text = unquote(self.token.text).ok_or_else(|| self.refuse(EconProblem::BadEscape))?;
        self.advance();
        Ok(Statement::Assumption(Assumption { name, text, resolved: self.take("resolved") }))
    }

    fn invariant(&mut self) -> Parsed<'a> {
        let (name, each) = (self.member(Expected::Name)?, self.each()?);
        self.expect(":", Expected::Colon)?;
        Ok(Statement::Invariant(Invariant { name, each, terms: self.terms()? }))
    }

    fn estimate(&mut self) -> Parsed<'a> {
        let (value, each) = (self.value()?, self.each()?);
        let mut guards = Vec::new();
        if self.token.kind != Kind::End {
            self.expect("when", Expected::When)?;
            guards = self.guards()?;
        }
        Ok(Statement::Estimate(Estimate { value, each, guards }))
    }

    fn rate(&mut self, intended: bool) -> Result<(Statement<'a>, Expected), Error> {
        let name = self.name(Expected::Name)?;
        let head = if self.take("(") { self.parameters()? } else { Vec::new() };
        let span = self.since(name.span);
        let (early, each) = (self.mover()?, self.each()?);
        let (by, role) = if early.is_some() { early } else { self.mover()? }.unzip();
        let (args, mut roles) = self.sort_parameters(head);
        roles.extend(role.flatten());
        self.expect(":", Expected::Colon)?;
        let consume = self.goods()?;
        self.expect("->", Expected::Arrow)?;
        let (produce, draws) = self.gifts()?;
        let (mut keep, mut guards, mut mints, mut burns) = (None, None, None, None);
        let invariants = |parser: &mut Self| parser.list(",", |it| it.member(Expected::Invariant));
        let (mut offers, mut next) = (None, Expected::GoodsEnd);
        loop {
            if self.clause("keep", keep.is_some())? {
                (keep, next) = (Some(self.goods()?), Expected::GoodsEnd);
            } else if self.clause("when", guards.is_some())? {
                (guards, next) = (Some(self.guards()?), Expected::GuardEnd);
            } else if self.clause("mints", mints.is_some())? {
                (mints, next) = (Some(invariants(self)?), Expected::ListEnd);
            } else if self.clause("burns", burns.is_some())? {
                (burns, next) = (Some(invariants(self)?), Expected::ListEnd);
            } else if self.clause("offered", offers.is_some())? {
                self.expect("by", Expected::OfferedBy)?;
                (offers, next) = (Some(self.accounts()?), Expected::ListEnd);
            } else {
                break;
            }
        }
        let rate = Rate {
            name: Member { name, args, span },
            intended,
            by,
            roles,
            each,
            consume,
            produce,
            draws,
            keep: keep.unwrap_or_default(),
            guards: guards.unwrap_or_default(),
            mints: mints.unwrap_or_default(),
            burns: burns.unwrap_or_default(),
            offers: offers.unwrap_or_default(),
        };
        Ok((Statement::Rate(rate.into()), next))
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

fn unknown_statement(word: &str) -> EconProblem {
    EconProblem::UnknownStatement {
        word: word.to_owned(),
        near: nearest(word, STATEMENTS).filter(|_| word != "maximize"),
        continues: CLAUSES.contains(&word),
    }
}
