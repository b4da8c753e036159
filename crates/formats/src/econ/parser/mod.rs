//! Statements from tokens, by recursive descent.
//!
//! A word is a keyword only where a name cannot stand. Two names stand side by side only as an
//! amount and its asset, so the token after a word, and the names that have values, tell which.

mod ahead;
mod each;
mod expression;
mod goods;
mod guards;
mod intended;
mod modifier;
mod play;
mod rate;
mod sets;
mod statement;
mod table;
mod time;

use multiagent_kernel::limits;
use multiagent_model::{AmountError, Error, Problem, Sources, Span};
use rustc_hash::FxHashSet;

pub(super) use self::statement::STATEMENTS;
pub(crate) use self::statement::starts_statement;
use super::{
    hint::{Hint, hint},
    lexer::{Kind, Lexer, Token, unquote},
    problem::{EconProblem, Expected},
    syntax::{FUNCTIONS, Member, Name, Number},
};
use crate::{file::composed, limits::NESTING};

/// The names that have values, in any file.
#[derive(Default)]
pub(super) struct LetNames {
    pub(super) values: FxHashSet<String>,
    /// Those of functions and tables, which take arguments.
    calls: FxHashSet<String>,
}

impl LetNames {
    /// Notes the name that a `let` or a `table` declares.
    pub(super) fn note(&mut self, mut statement: Lexer) {
        let keyword = statement.next().text;
        if matches!(keyword, "let" | "table") {
            let name = composed(statement.next().text.into()).into();
            match statement.next().text {
                "(" => self.calls.insert(name),
                _ => keyword == "let" && self.values.insert(name),
            };
        }
    }
}

/// Reads one statement. To try another reading, keep a clone.
#[derive(Clone)]
pub(super) struct Parser<'a, 'l> {
    sources: &'a Sources,
    /// It stands after `token`.
    lexer: Lexer<'a>,
    pub(super) token: Token<'a>,
    previous: Token<'a>,
    lets: &'l LetNames,
    /// The words that the statement's `for` clauses have bound so far, and those that it chooses.
    variables: Vec<Name<'a>>,
    depth: usize,
}

impl<'a, 'l> Parser<'a, 'l> {
    pub(super) fn new(sources: &'a Sources, mut lexer: Lexer<'a>, lets: &'l LetNames) -> Self {
        let token = lexer.next();
        Self { sources, lexer, token, previous: token, lets, variables: Vec::new(), depth: 0 }
    }

    fn name(&mut self, expected: Expected) -> Result<Name<'a>, Error> {
        let Token { kind, text, span } = self.token;
        let text = match kind {
            Kind::Word => text.into(),
            Kind::Quoted => unquote(text).ok_or_else(|| self.refuse(EconProblem::BadEscape))?,
            _ => return Err(self.expected(expected)),
        };
        self.advance();
        Ok(Name { text: composed(text), span, quoted: kind == Kind::Quoted })
    }

    fn member(&mut self, expected: Expected) -> Result<Member<'a>, Error> {
        let name = self.name(expected)?;
        let args = if self.token.text == "(" { self.arguments()? } else { Vec::new() };
        Ok(Member { span: self.since(name.span), name, args })
    }

    /// Whether a token is the name of a variable or of a `let`.
    fn has_value(&self, token: Token) -> bool {
        token.kind == Kind::Word && {
            let text = composed(token.text.into());
            self.lets.values.contains(&*text) || self.variables.iter().any(|it| it.text == text)
        }
    }

    /// Whether a token is the name of a function or of a table.
    fn is_callable(&self, token: Token) -> bool {
        FUNCTIONS.contains(&token.text) || self.lets.calls.contains(&*composed(token.text.into()))
    }

    fn digits(&mut self) -> Result<Number<'a>, Error> {
        let Token { kind, text, span } = self.token;
        if kind != Kind::Number {
            return Err(self.expected(Expected::Amount));
        }
        if text.contains(char::is_alphabetic) {
            return Err(self.refuse(EconProblem::NumberWithLetters(text.to_owned())));
        }
        self.advance();
        Ok(Number { text, span })
    }

    pub(super) fn number(&mut self) -> Result<Number<'a>, Error> {
        let number = self.digits()?;
        self.refuse_comma().map(|()| number)
    }

    /// After an amount, a comma and more digits are the rest of it.
    fn refuse_comma(&self) -> Result<(), Error> {
        let is_number = |token: Token| token.kind == Kind::Number;
        if is_number(self.previous) && self.token.text == "," && is_number(self.peek()) {
            let span = self.previous.span.to(self.peek().span);
            let written = self.sources.text(span.file())[span.bytes()].to_owned();
            return Err(self.error(AmountError::Comma(written), span));
        }
        Ok(())
    }

    fn list<T>(
        &mut self,
        separator: &str,
        item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.list_while(|parser| parser.token.text == separator, item)
    }

    /// Items with one token between them, for as long as that token is known to be a separator.
    fn list_while<T>(
        &mut self,
        goes_on: impl Fn(&Self) -> bool,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = vec![item(self)?];
        while goes_on(self) {
            self.admit(items.len(), limits::SLOTS, "parts in one list")?;
            self.advance();
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Refuses one more of something.
    fn admit(&self, count: usize, limit: usize, what: &'static str) -> Result<(), Error> {
        if count < limit { Ok(()) } else { Err(self.refuse(EconProblem::TooMany { what, limit })) }
    }

    fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.admit(self.depth, NESTING, "levels of brackets")?;
        self.depth += 1;
        let part = part(self);
        self.depth -= 1;
        part
    }

    /// Takes a keyword that a statement may have once.
    fn clause(&mut self, keyword: &'static str, given: bool) -> Result<bool, Error> {
        if given && self.token.text == keyword {
            return Err(self.refuse(EconProblem::RepeatedClause(keyword)));
        }
        Ok(self.take(keyword))
    }

    fn take(&mut self, text: &str) -> bool {
        let found = self.token.text == text;
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn expect(&mut self, text: &str, expected: Expected) -> Result<Token<'a>, Error> {
        if self.token.text == text { Ok(self.advance()) } else { Err(self.expected(expected)) }
    }

    pub(super) fn advance(&mut self) -> Token<'a> {
        self.previous = std::mem::replace(&mut self.token, self.lexer.next());
        self.previous
    }

    pub(super) fn peek(&self) -> Token<'a> {
        { self.lexer }.next()
    }

    /// From the start of a span to the end of the last token that was taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous.span)
    }

    pub(super) fn expected(&self, expected: Expected) -> Error {
        if self.token.kind == Kind::Unclosed {
            return self.refuse(EconProblem::UnclosedQuote);
        }
        let mut rest = self.lexer;
        let following = rest.start_statement().then(|| rest.next().text);
        self.expected_with(expected, hint(expected, self.previous, self.token, following))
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

fn touch(first: Token, second: Token) -> bool {
    first.span.bytes().end == second.span.bytes().start
}
