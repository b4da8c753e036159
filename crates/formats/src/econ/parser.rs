//! Statements from tokens, by recursive descent.
//!
//! A word is a keyword only where a name cannot stand. Two names never stand side by side, so the
//! token after a word is enough to tell.

use multiagent_kernel::limits;
use multiagent_model::{AmountError, Error, Problem, Sources, Span, nearest};

use super::{
    hint::{Hint, hint},
    lexer::{Kind, Lexer, Token, unquote},
    problem::{EconProblem, Expected, Feature},
    syntax::{Account, Asset, Assumption, Good, Guard, Name, Number, Rate, Slot, Statement, Test},
};
use crate::file::composed;

pub(super) const STATEMENTS: [&str; 7] =
    ["currency", "asset", "account", "turns", "rate", "intended", "assume"];
const PLANNED_STATEMENTS: [&str; 11] = [
    "goal",
    "minimize",
    "let",
    "table",
    "invariant",
    "estimate",
    "policy",
    "players",
    "view",
    "reward",
    "end",
];
const PLANNED_CLAUSES: [&str; 5] = ["for", "by", "where", "mint", "burn"];

pub(crate) fn starts_statement(word: &str) -> bool {
    STATEMENTS.contains(&word) || PLANNED_STATEMENTS.contains(&word)
}

pub(crate) fn parse(sources: &Sources, file: usize) -> Result<Vec<Statement<'_>>, Error> {
    let mut lexer = Lexer::new(sources.text(file), file);
    let mut statements = Vec::new();
    while lexer.start_statement() {
        let mut parser = Parser::new(sources, lexer);
        if statements.len() == limits::RATES + limits::SLOTS {
            let limit = statements.len();
            return Err(parser.refuse(EconProblem::TooMany { what: "statements", limit }));
        }
        statements.push(parser.statement()?);
        lexer = parser.lexer;
    }
    if statements.is_empty() {
        return Err(Error::in_file(EconProblem::Empty, sources.name(file)));
    }
    Ok(statements)
}

/// Reads one statement.
pub(super) struct Parser<'a> {
    sources: &'a Sources,
    /// It stands after `token`.
    lexer: Lexer<'a>,
    pub(super) token: Token<'a>,
    previous: Token<'a>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(sources: &'a Sources, mut lexer: Lexer<'a>) -> Self {
        let token = lexer.next();
        Self { sources, lexer, token, previous: token }
    }

    fn statement(&mut self) -> Result<Statement<'a>, Error> {
        if self.token.kind != Kind::Word {
            return Err(self.expected(Expected::Statement));
        }
        let keyword = self.advance();
        match keyword.text {
            "currency" => {
                let asset = self.asset()?;
                self.end(Expected::AssetEnd, Statement::Currency(asset))
            }
            "asset" => self.assets(),
            "turns" => {
                let turns = self.number()?;
                self.end(Expected::End, Statement::Turns(turns))
            }
            "account" => self.account(),
            "assume" => self.assumption(),
            "rate" => self.rate(false),
            "intended" => {
                self.expect("rate", Expected::Rate)?;
                self.rate(true)
            }
            word => Err(self.error(unknown_statement(word), keyword.span)),
        }
    }

    fn assets(&mut self) -> Result<Statement<'a>, Error> {
        let assets = self.list(",", Self::asset)?;
        let limit = assets.iter().find_map(|asset| {
            (asset.max.map(|max| ("max", max)))
                .or(asset.decimals.map(|places| ("decimals", places)))
        });
        if let Some((keyword, number)) = limit.filter(|_| assets.len() > 1) {
            return Err(self.error(EconProblem::SharedLimit(keyword), number.span));
        }
        self.end(Expected::AssetEnd, Statement::Assets(assets))
    }

    fn asset(&mut self) -> Result<Asset<'a>, Error> {
        let mut asset = Asset { name: self.asset_name(Expected::Name)?, decimals: None, max: None };
        loop {
            if self.clause("decimals", asset.decimals.is_some())? {
                asset.decimals = Some(self.number()?);
            } else if self.clause("max", asset.max.is_some())? {
                asset.max = Some(self.number()?);
            } else {
                return Ok(asset);
            }
        }
    }

    fn account(&mut self) -> Result<Statement<'a>, Error> {
        let mut account = Account { name: self.name(Expected::Name)?, holds: Vec::new() };
        if self.token.kind != Kind::End {
            self.expect(":", Expected::Colon)?;
            account.holds = self.goods()?;
        }
        self.end(Expected::AccountEnd, Statement::Account(account))
    }

    fn assumption(&mut self) -> Result<Statement<'a>, Error> {
        let name = self.name(Expected::Name)?;
        self.expect(":", Expected::Colon)?;
        if self.token.kind != Kind::Quoted {
            return Err(self.expected(Expected::Text));
        }
        let text = unquote(self.token.text).ok_or_else(|| self.refuse(EconProblem::BadEscape))?;
        self.advance();
        let resolved = self.clause("resolved", false)?;
        self.end(
            Expected::AssumptionEnd,
            Statement::Assumption(Assumption { name, text, resolved }),
        )
    }

    fn rate(&mut self, intended: bool) -> Result<Statement<'a>, Error> {
        let name = self.name(Expected::Name)?;
        self.expect(":", Expected::Colon)?;
        let consume = self.goods()?;
        self.expect("->", Expected::Arrow)?;
        let produce = self.goods()?;
        let (mut keep, mut guards, mut next) = (None, None, Expected::GoodsEnd);
        loop {
            if self.clause("keep", keep.is_some())? {
                (keep, next) = (Some(self.goods()?), Expected::GoodsEnd);
            } else if self.clause("when", guards.is_some())? {
                (guards, next) = (Some(self.list("and", Self::guard)?), Expected::GuardEnd);
            } else {
                let (keep, guards) = (keep.unwrap_or_default(), guards.unwrap_or_default());
                let rate = Rate { name, intended, consume, produce, keep, guards };
                return self.end(next, Statement::Rate(rate));
            }
        }
    }

    fn goods(&mut self) -> Result<Vec<Good<'a>>, Error> {
        if self.token.text == "nothing" && !matches!(self.peek().text, "+" | ".") {
            self.advance();
            return Ok(Vec::new());
        }
        self.list("+", Self::good)
    }

    fn good(&mut self) -> Result<Good<'a>, Error> {
        if self.token.kind == Kind::Number {
            return Ok(Good { amount: Some(self.number()?), slot: self.slot(Expected::Asset)? });
        }
        let planned = match self.token.text {
            "(" => Some(Feature::Arithmetic),
            "floor" | "ceil" | "round" if self.peek().text == "(" => Some(Feature::Arithmetic),
            "one" if self.peek().text == "of" => Some(Feature::Chance),
            "up" if self.peek().text == "to" => Some(Feature::Keyword("up to")),
            "all" if self.peek().is_name() && !matches!(self.peek().text, "keep" | "when") => {
                Some(Feature::Keyword("all"))
            }
            _ => None,
        };
        match planned {
            Some(feature) => Err(self.refuse(EconProblem::Unsupported(feature))),
            None => Ok(Good { amount: None, slot: self.slot(Expected::Goods)? }),
        }
    }

    pub(super) fn guarded_slot(&mut self) -> Result<Slot<'a>, Error> {
        if self.token.kind == Kind::Number {
            return Err(self.expected_with(Expected::Asset, Some(Hint::Guard)));
        }
        self.slot(Expected::Asset)
    }

    fn guard(&mut self) -> Result<Guard<'a>, Error> {
        let slot = self.guarded_slot()?;
        let test = match self.token.text {
            ">=" => Test::AtLeast,
            "<=" => Test::AtMost,
            "==" => Test::Exactly,
            ">" => Test::Above,
            "<" => Test::Below,
            _ => return Err(self.expected(Expected::Test)),
        };
        self.advance();
        Ok(Guard { slot, test, value: self.number()? })
    }

    fn slot(&mut self, expected: Expected) -> Result<Slot<'a>, Error> {
        if self.peek().text != "." {
            return Ok(Slot { account: None, asset: self.asset_name(expected)? });
        }
        let account = Some(self.name(expected)?);
        self.advance();
        Ok(Slot { account, asset: self.asset_name(Expected::Asset)? })
    }

    fn asset_name(&mut self, expected: Expected) -> Result<Name<'a>, Error> {
        if self.token.text == "nothing" {
            return Err(self.refuse(EconProblem::Nothing));
        }
        self.name(expected)
    }

    fn name(&mut self, expected: Expected) -> Result<Name<'a>, Error> {
        let Token { kind, text, span } = self.token;
        let text = match kind {
            Kind::Word => text.into(),
            Kind::Quoted => unquote(text).ok_or_else(|| self.refuse(EconProblem::BadEscape))?,
            _ => return Err(self.expected(expected)),
        };
        self.advance();
        if self.token.text == "(" {
            return Err(self.refuse(EconProblem::Unsupported(Feature::Parameters)));
        }
        Ok(Name { text: composed(text), span })
    }

    pub(super) fn number(&mut self) -> Result<Number<'a>, Error> {
        let Token { kind, text, span } = self.token;
        if text == "(" {
            return Err(self.refuse(EconProblem::Unsupported(Feature::Arithmetic)));
        }
        if kind != Kind::Number {
            return Err(self.expected(Expected::Amount));
        }
        if text.contains(char::is_alphabetic) {
            return Err(self.refuse(EconProblem::NumberWithLetters(text.to_owned())));
        }
        self.advance();
        if self.token.text == "," && self.peek().kind == Kind::Number {
            let span = span.to(self.peek().span);
            let written = self.sources.text(span.file())[span.bytes()].to_owned();
            return Err(self.error(AmountError::Comma(written), span));
        }
        if matches!(self.token.text, "%" | "/" | "*") {
            return Err(self.refuse(EconProblem::Unsupported(Feature::Arithmetic)));
        }
        Ok(Number { text, span })
    }

    fn list<T>(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = vec![item(self)?];
        while self.token.text == separator {
            if items.len() == limits::SLOTS {
                let limit = limits::SLOTS;
                return Err(self.refuse(EconProblem::TooMany { what: "parts in one list", limit }));
            }
            self.advance();
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Takes a keyword that a statement may have once.
    fn clause(&mut self, keyword: &'static str, given: bool) -> Result<bool, Error> {
        if self.token.text != keyword {
            return Ok(false);
        }
        if given {
            return Err(self.refuse(EconProblem::RepeatedClause(keyword)));
        }
        self.advance();
        Ok(true)
    }

    pub(super) fn expect(&mut self, text: &str, expected: Expected) -> Result<Token<'a>, Error> {
        if self.token.text == text { Ok(self.advance()) } else { Err(self.expected(expected)) }
    }

    fn end(&self, expected: Expected, statement: Statement<'a>) -> Result<Statement<'a>, Error> {
        if self.token.kind == Kind::End { Ok(statement) } else { Err(self.expected(expected)) }
    }

    pub(super) fn advance(&mut self) -> Token<'a> {
        self.previous = std::mem::replace(&mut self.token, self.lexer.next());
        self.previous
    }

    pub(super) fn peek(&self) -> Token<'a> {
        { self.lexer }.next()
    }

    pub(super) fn expected(&self, expected: Expected) -> Error {
        let in_rate = matches!(expected, Expected::Colon | Expected::GoodsEnd | Expected::GuardEnd);
        let planned = PLANNED_CLAUSES.into_iter().find(|&word| in_rate && word == self.token.text);
        match planned {
            Some(word) => self.refuse(EconProblem::Unsupported(Feature::Keyword(word))),
            None if self.token.kind == Kind::Unclosed => self.refuse(EconProblem::UnclosedQuote),
            None => {
                let mut rest = self.lexer;
                let following = rest.start_statement().then(|| rest.next().text);
                self.expected_with(expected, hint(expected, self.previous, self.token, following))
            }
        }
    }

    fn expected_with(&self, expected: Expected, hint: Option<Hint>) -> Error {
        self.refuse(EconProblem::Expected { expected, found: self.token.text.to_owned(), hint })
    }

    fn refuse(&self, problem: EconProblem) -> Error {
        self.error(problem, self.token.span)
    }

    pub(super) fn error(&self, problem: impl Problem, span: Span) -> Error {
        Error::at(problem, self.sources, span)
    }
}

fn unknown_statement(word: &str) -> EconProblem {
    match PLANNED_STATEMENTS.into_iter().find(|&planned| planned == word) {
        Some(planned) => EconProblem::Unsupported(Feature::Keyword(planned)),
        None => EconProblem::UnknownStatement {
            word: word.to_owned(),
            near: nearest(word, STATEMENTS),
            continues: matches!(word, "keep" | "when" | "and" | "max" | "decimals"),
        },
    }
}
