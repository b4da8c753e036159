//! Arithmetic, and conditions.

use multiagent_kernel::limits;
use multiagent_model::{Error, Span};

use super::{
    super::{
        RELATIONS,
        lexer::{Kind, Token},
        problem::{EconProblem, Expected},
        syntax::{Expression, Form, Member, Name, Operator, Owner, Rounding, Slot},
    },
    Parser,
    ahead::{starts_slot, starts_value},
    touch,
};
use crate::limits::COLUMNS;

type Parsed<'a> = Result<Expression<'a>, Error>;

/// In a sum with no brackets round it, a `+` may start the next goods. These are the names after
/// one that were read as arithmetic. Anywhere else there is no doubt, and no list.
pub(super) type Guessed<'a, 'g> = Option<&'g mut Vec<Name<'a>>>;

impl<'a> Parser<'a, '_> {
    /// Arithmetic that no list goes on after.
    pub(in crate::econ) fn value(&mut self) -> Parsed<'a> {
        let value = self.arithmetic()?;
        self.refuse_comma().map(|()| value)
    }

    pub(super) fn arithmetic(&mut self) -> Parsed<'a> {
        self.additions(&mut None)
    }

    pub(in crate::econ) fn condition(&mut self, guessed: &mut Guessed<'a, '_>) -> Parsed<'a> {
        let all = |parser: &mut Self| {
            let parts = parser.list("and", |parser| parser.comparison(guessed))?;
            Ok(joined(parts, Form::All))
        };
        Ok(joined(self.list("or", all)?, Form::Any))
    }

    pub(super) fn comparison(&mut self, guessed: &mut Guessed<'a, '_>) -> Parsed<'a> {
        let (start, next) = (self.token.span, self.peek());
        let operand = next.is_name() || next.kind == Kind::Number || next.text == "(";
        if operand && self.take("not") {
            let inner = self.nested(|parser| parser.comparison(guessed))?;
            return Ok(self.expression(start, Form::Not(inner.into())));
        }
        let left = self.additions(guessed)?;
        let Some((_, relation)) = RELATIONS.into_iter().find(|it| it.0 == self.token.text) else {
            let slip = matches!(self.token.text, "=" | "=>" | "≥" | "≤");
            return if slip { Err(self.expected(Expected::Relation)) } else { Ok(left) };
        };
        self.advance();
        let right = self.additions(guessed)?;
        Ok(self.expression(start, Form::Compare(left.into(), relation, right.into())))
    }

    pub(super) fn additions(&mut self, guessed: &mut Guessed<'a, '_>) -> Parsed<'a> {
        let operator = |parser: &Self| {
            let operator = match parser.token.text {
                "+" => Operator::Add,
                "-" => Operator::Subtract,
                _ => return None,
            };
            (guessed.is_none() || parser.precedes_value()).then_some(operator)
        };
        let sum = self.chain(operator, Self::products)?;
        if let (Some(guessed), Form::Chain(_, rest)) = (guessed, &sum.form) {
            let added = rest.iter().filter(|it| matches!(it.0, Operator::Add | Operator::Subtract));
            guessed.extend(added.filter_map(|(_, part)| part.word().cloned()));
        }
        Ok(sum)
    }

    /// Whether a value follows the `+` or `-` in hand, and not an asset or an amount of one.
    fn precedes_value(&self) -> bool {
        let mut lexer = self.lexer;
        let (mut first, mut next) = (lexer.next(), lexer.next());
        if first.text == "-" {
            (first, next) = (next, lexer.next());
        }
        let call = next.text == "(" && self.is_callable(first);
        if first.text == "(" && next.text == "sum" {
            return false;
        } else if first.text == "(" || call {
            let mut depth = usize::from(!call);
            loop {
                depth = depth + usize::from(next.text == "(") - usize::from(next.text == ")");
                let closed = depth == 0 || next.kind == Kind::End;
                next = lexer.next();
                if closed {
                    break;
                }
            }
        } else if first.kind != Kind::Number && !self.has_value(first) {
            return false;
        } else if next.text == "%" {
            next = lexer.next();
        }
        let every = next.text == "*" && { lexer }.next().text == ".";
        let asset = starts_slot(next, lexer) && !matches!(next.text, "or" | "mod");
        !asset && !every && !matches!(next.text, "." | "(")
    }

    fn products(&mut self) -> Parsed<'a> {
        let operator = |parser: &Self| match parser.token.text {
            "*" | "×" => Some(Operator::Multiply),
            "/" => Some(Operator::Divide),
            "mod" => Some(Operator::Modulo),
            _ => None,
        };
        self.chain(operator, Self::signed)
    }

    fn chain(
        &mut self,
        operator: impl Fn(&Self) -> Option<Operator>,
        part: fn(&mut Self) -> Parsed<'a>,
    ) -> Parsed<'a> {
        let (first, mut rest) = (part(self)?, Vec::new());
        while let Some(operator) = operator(self) {
            self.admit(rest.len(), limits::SLOTS, "parts in one list")?;
            self.advance();
            rest.push((operator, part(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.expression(first.span, Form::Chain(first.into(), rest)))
    }

    /// `-2^2` is -4, and `2^3^2` is 512.
    fn signed(&mut self) -> Parsed<'a> {
        let start = self.token.span;
        if self.take("-") {
            let inner = self.nested(Self::signed)?;
            return Ok(self.expression(start, Form::Negative(inner.into())));
        }
        let base = self.atom()?;
        if !self.take("^") {
            return Ok(base);
        }
        let power = vec![(Operator::Power, self.nested(Self::signed)?)];
        Ok(self.expression(start, Form::Chain(base.into(), power)))
    }

    pub(super) fn atom(&mut self) -> Parsed<'a> {
        let Token { kind, text, span } = self.token;
        let form = if kind == Kind::Number {
            let digits = self.digits()?.text;
            let percent = touch(self.previous, self.token) && self.take("%");
            if percent { Form::Percent(digits) } else { Form::Number(digits) }
        } else if self.take("(") {
            let inner = self.nested(|parser| parser.condition(&mut None))?;
            self.refuse_comma()?;
            self.expect(")", Expected::Parenthesis)?;
            inner.form
        } else if self.take("_") {
            Form::Blank
        } else if text == "*" && self.peek().text == "." {
            Form::Balance(self.slot(Expected::Asset)?.into())
        } else if self.at_keyword("if") {
            self.nested(Self::cases)?
        } else if self.at_keyword("sum") && !self.touches("(") {
            self.nested(Self::total)?
        } else {
            let name = self.name(Expected::Value)?;
            match (text, self.token.text) {
                ("floor", "(") => self.rounded(Rounding::Floor)?,
                ("ceil", "(") => self.rounded(Rounding::Ceil)?,
                ("round", "(") => self.rounded(Rounding::Round)?,
                _ => self.named(name)?,
            }
        };
        let atom = self.expression(span, form);
        // `n%2` is a slip for `n mod 2`.
        if touch(self.previous, self.token) && self.token.text == "%" && !starts_value(self.lexer) {
            self.advance();
            return Ok(self.expression(span, Form::Hundredths(atom.into())));
        }
        Ok(atom)
    }

    /// Whether the token in hand is a keyword that has a value after it, and no name.
    fn at_keyword(&self, keyword: &str) -> bool {
        let is_value = |next: Token| next.text == "-" && keyword == "if" || self.has_value(next);
        self.token.text == keyword
            && !self.has_value(self.token)
            && (starts_value(self.lexer) || is_value(self.peek()))
    }

    fn touches(&self, text: &str) -> bool {
        self.peek().text == text && touch(self.token, self.peek())
    }

    /// A name, a call, or the balance of an account.
    fn named(&mut self, name: Name<'a>) -> Result<Form<'a>, Error> {
        let args = if self.token.text == "(" { self.arguments()? } else { Vec::new() };
        let span = self.since(name.span);
        if self.take(".") {
            let owner = Owner::Named(Member { name, args, span });
            return Ok(Form::Balance(Slot { owner, asset: self.asset(Expected::Asset)? }.into()));
        }
        Ok(if args.is_empty() { Form::Name(name) } else { Form::Call(name, args) })
    }

    fn cases(&mut self) -> Result<Form<'a>, Error> {
        self.advance();
        let condition = self.condition(&mut None)?;
        self.expect("then", Expected::Then)?;
        let then = self.arithmetic()?;
        self.expect("else", Expected::Else)?;
        Ok(Form::If([condition, then, self.arithmetic()?].into()))
    }

    fn total(&mut self) -> Result<Form<'a>, Error> {
        self.advance();
        let (term, outer) = (self.products()?, self.variables.len());
        let each = self.each()?;
        self.variables.truncate(outer);
        Ok(Form::Sum(term.into(), each.map(Box::new)))
    }

    fn rounded(&mut self, rounding: Rounding) -> Result<Form<'a>, Error> {
        self.advance();
        let inner = self.nested(Self::arithmetic)?;
        let step = self.take("to").then(|| self.nested(Self::arithmetic)).transpose()?;
        if self.token.text == "," {
            return Err(self.refuse(EconProblem::RoundingWithComma));
        }
        self.expect(")", Expected::Parenthesis)?;
        Ok(Form::Rounded(rounding, inner.into(), step.map(Box::new)))
    }

    /// Takes the brackets too.
    pub(super) fn arguments(&mut self) -> Result<Vec<Expression<'a>>, Error> {
        self.advance();
        let args = self.nested(|parser| parser.list(",", Self::arithmetic))?;
        self.admit(args.len() - 1, COLUMNS, "arguments")?;
        self.expect(")", Expected::Arguments).map(|_| args)
    }

    pub(super) fn expression(&self, start: Span, form: Form<'a>) -> Expression<'a> {
        Expression { span: self.since(start), form }
    }
}

fn joined<'a>(
    parts: Vec<Expression<'a>>,
    form: fn(Vec<Expression<'a>>) -> Form<'a>,
) -> Expression<'a> {
    match <[_; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) => {
            Expression { span: parts[0].span.to(parts[parts.len() - 1].span), form: form(parts) }
        }
    }
}
