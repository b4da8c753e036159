//! Goods, the terms of invariants and costs, and guards.

use multiagent_model::{Error, Relation, nearest};

use super::{
    super::{
        RELATIONS,
        hint::Hint,
        lexer::{Kind, Token},
        problem::{EconProblem, Expected},
        syntax::{
            Expression, Extent, FUNCTIONS, Form, Guard, Guards, Member, Name, Owner, Slot, Term,
        },
    },
    Parser, touch,
};

/// The keywords that can come straight after an asset.
const FOLLOWERS: [&str; 11] =
    ["keep", "when", "mints", "burns", "for", "then", "max", "by", "where", "and", "offered"];

/// Whether a token that follows a name is the start of a slot, which makes that name its amount.
pub(super) fn starts_slot(token: Token) -> bool {
    token.is_name() && !FOLLOWERS.contains(&token.text)
}

impl<'a> Parser<'a, '_> {
    pub(super) fn goods(&mut self) -> Result<Vec<Term<'a>>, Error> {
        if self.take_nothing() { Ok(Vec::new()) } else { self.list("+", Self::term) }
    }

    /// Takes the word for an empty list.
    pub(super) fn take_nothing(&mut self) -> bool {
        self.token.text == "nothing"
            && !matches!(self.peek().text, "+" | ".")
            && self.take("nothing")
    }

    /// As goods, but each may have a minus sign.
    pub(super) fn terms(&mut self) -> Result<Vec<Term<'a>>, Error> {
        if self.token.text == "nothing" {
            return self.goods();
        }
        self.take("-");
        let signed = |parser: &mut Self| {
            let negative = parser.previous.text == "-";
            Ok(Term { negative, ..parser.term()? })
        };
        self.list_while(|parser| matches!(parser.token.text, "+" | "-"), signed)
    }

    pub(super) fn term(&mut self) -> Result<Term<'a>, Error> {
        match self.token.text {
            _ if self.at_draw() => Err(self.refuse(EconProblem::MisplacedDraw)),
            "(" if self.peek().text == "sum" && !self.has_value(self.peek()) => {
                self.advance();
                let sum = self.sum(false)?;
                self.expect(")", Expected::Parenthesis).map(|_| sum)
            }
            "sum" if self.precedes_term() => self.sum(true),
            _ => self.single(false),
        }
    }

    /// Whether the word in hand has a term after it. `sum(3)` is a member of a family.
    fn precedes_term(&self) -> bool {
        let next = self.peek();
        starts_slot(next)
            || next.kind == Kind::Number
            || next.text == "*"
            || next.text == "(" && !touch(self.token, next)
    }

    fn sum(&mut self, open: bool) -> Result<Term<'a>, Error> {
        let (start, outer) = (self.advance().span, self.variables.len());
        let term = self.single(true)?;
        let each = self.each_among(open)?;
        self.variables.truncate(outer);
        Ok(Term { span: self.since(start), summed: true, each, ..term })
    }

    fn single(&mut self, in_sum: bool) -> Result<Term<'a>, Error> {
        let start = self.token.span;
        let (extent, amount) = match self.token.text {
            "up" if self.peek().text == "to" => {
                self.advance();
                self.advance();
                (Extent::UpTo, Some(self.amount()?))
            }
            "all" if starts_slot(self.peek()) => {
                self.advance();
                (Extent::All, None)
            }
            _ if self.at_alternatives() => (Extent::Exactly, None),
            _ => (Extent::Exactly, self.count(in_sum)?),
        };
        let bare = amount.is_none() && extent == Extent::Exactly;
        let (slot, alternatives) = if extent == Extent::Exactly && self.at_alternatives() {
            let (bracket, alternatives) = (self.token.span, self.alternatives()?);
            let name = Name { text: "".into(), span: self.since(bracket), quoted: true };
            let asset = Member { span: name.span, name, args: Vec::new() };
            (Slot { owner: Owner::Implied, asset }, alternatives)
        } else {
            (self.slot(if bare { Expected::Goods } else { Expected::Asset })?, Vec::new())
        };
        let span = self.since(start);
        Ok(Term {
            span,
            negative: false,
            extent,
            amount,
            slot,
            alternatives,
            summed: false,
            each: None,
        })
    }

    /// The amount before an asset or some alternatives, if one is written.
    fn count(&mut self, in_sum: bool) -> Result<Option<Expression<'a>>, Error> {
        match self.named_count()? {
            None => self.at_amount(in_sum).then(|| self.amount()).transpose(),
            named => Ok(named),
        }
    }

    /// The variables of a sum are bound only after its term.
    pub(super) fn at_amount(&self, in_sum: bool) -> bool {
        if self.token.kind != Kind::Word {
            return self.token.kind == Kind::Number || self.token.text == "(";
        }
        let mut lexer = self.lexer;
        let mut next = lexer.next();
        let call = next.text == "(" && FUNCTIONS.contains(&self.token.text);
        let mut depth = usize::from(call);
        while depth > 0 && next.kind != Kind::End {
            next = lexer.next();
            depth = depth + usize::from(next.text == "(") - usize::from(next.text == ")");
        }
        if call {
            next = lexer.next();
        }
        let misspelt = || {
            let names = self.variables.iter().map(|it| &*it.text);
            nearest(self.token.text, names.chain(self.lets.iter().map(|it| &**it))).is_some()
        };
        (starts_slot(next) || matches!(next.text, "*" | "/"))
            && (call || in_sum || self.has_value(self.token) || misspelt())
    }

    pub(super) fn amount(&mut self) -> Result<Expression<'a>, Error> {
        let amount = self.atom()?;
        if matches!(amount.form, Form::Number(_)) {
            self.refuse_comma()?;
        }
        if matches!(self.token.text, "*" | "/" | "^" | "-") && self.peek().text != "." {
            return Err(self.refuse(EconProblem::BareArithmetic));
        }
        Ok(amount)
    }

    pub(super) fn guards(&mut self) -> Result<Vec<Guards<'a>>, Error> {
        let mut runs = Vec::new();
        loop {
            if self.take("(") {
                runs.extend(self.nested(Self::guards)?);
                self.expect(")", Expected::Parenthesis)?;
            } else {
                let goes_on = |it: &Self| it.token.text == "and" && it.peek().text != "(";
                let (guards, outer) =
                    (self.list_while(goes_on, Self::guard)?, self.variables.len());
                runs.push(Guards { guards, each: self.each()? });
                self.variables.truncate(outer);
            }
            if !self.take("and") {
                return Ok(runs);
            }
        }
    }

    pub(in crate::econ) fn guarded_slot(&mut self) -> Result<Slot<'a>, Error> {
        if self.token.kind == Kind::Number {
            return Err(self.expected_with(Expected::Asset, Some(Hint::Guard)));
        }
        self.slot(Expected::Asset)
    }

    pub(super) fn guard(&mut self) -> Result<Guard<'a>, Error> {
        let slot = self.guarded_slot()?;
        let written = RELATIONS.into_iter().find(|it| it.0 == self.token.text);
        let Some((_, relation)) = written.filter(|it| it.1 != Relation::Ne) else {
            return Err(self.expected(Expected::Test));
        };
        self.advance();
        Ok(Guard { slot, relation, value: self.value()? })
    }

    fn slot(&mut self, expected: Expected) -> Result<Slot<'a>, Error> {
        let owner = if self.token.text == "*" && self.peek().text == "." {
            Owner::Every(self.advance().span)
        } else if self.token.text == "nothing" && self.peek().text == "." {
            Owner::Named(self.member(expected)?)
        } else {
            let first = self.asset(expected)?;
            if self.token.text != "." {
                return Ok(Slot { owner: Owner::Implied, asset: first });
            }
            Owner::Named(first)
        };
        self.advance();
        Ok(Slot { owner, asset: self.asset(Expected::Asset)? })
    }

    pub(super) fn asset(&mut self, expected: Expected) -> Result<Member<'a>, Error> {
        if self.token.text == "nothing" {
            return Err(self.refuse(EconProblem::Nothing));
        }
        self.member(expected)
    }
}
