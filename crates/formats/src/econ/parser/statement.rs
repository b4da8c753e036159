//! Each kind of statement, by its first word.

use multiagent_model::{Error, nearest};

use super::{
    super::{
        lexer::{Kind, unquote},
        problem::{EconProblem, Expected},
        syntax::{
            Account, Assets, Assumption, Estimate, Group, Invariant, Label, Let, Name, Statement,
        },
    },
    Parser,
};
use crate::limits;

pub(in crate::econ) const STATEMENTS: [&str; 25] = [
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
    "every",
    "allow",
    "target",
];
/// Words that go on with a statement, and so are out of place at the start of one.
const CLAUSES: [&str; 18] = [
    "by", "or", "keep", "when", "and", "max", "decimals", "for", "where", "mints", "burns", "then",
    "offered", "choose", "set", "takes", "after", "else",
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
            "every" => self.every(keyword.span, false)?,
            "allow" => (self.allow()?, Expected::End),
            "target" => (Statement::Target(keyword.span, self.terms()?), Expected::TermsEnd),
            "intended" if self.token.text == "every" => {
                let keyword = self.advance();
                self.every(keyword.span, true)?
            }
            "intended" if self.take("rate") => self.rate(true)?,
            "intended" => (Statement::Intended(self.intended()?), Expected::ListEnd),
            word => return Err(self.error(unknown_statement(word), keyword.span)),
        };
        if self.token.kind == Kind::End { Ok(statement) } else { Err(self.expected(end)) }
    }

    fn binding(&mut self) -> Parsed<'a> {
        let name = self.variable()?;
        let mut parameters = Vec::new();
        if self.take("(") {
            parameters = self.list(",", Self::variable)?;
            self.admit(parameters.len() - 1, limits::COLUMNS, "parameters")?;
            self.expect(")", Expected::Arguments)?;
        }
        self.variables.clone_from(&parameters);
        self.expect("=", Expected::Equals)?;
        Ok(Statement::Let(Let { name, parameters, value: self.value()? }))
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
}

fn unknown_statement(word: &str) -> EconProblem {
    EconProblem::UnknownStatement {
        word: word.to_owned(),
        near: nearest(word, STATEMENTS).filter(|_| word != "maximize"),
        continues: CLAUSES.contains(&word),
    }
}
