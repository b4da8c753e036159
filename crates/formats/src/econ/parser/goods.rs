//! Goods, and the terms of invariants and costs.

use multiagent_model::{Error, nearest};

use super::{
    super::{
        lexer::Kind,
        problem::{EconProblem, Expected},
        syntax::{Expression, Extent, Form, Member, Name, Owner, Slot, Term},
    },
    Parser,
    ahead::{past_bracket, past_slot, slot_follows},
    touch,
};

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
            "(" if self.at_bracketed_sum() => {
                self.advance();
                let sum = self.sum(false)?;
                self.expect(")", Expected::Parenthesis).map(|_| sum)
            }
            "sum" if self.precedes_term() => self.sum(true),
            _ => self.single(false),
        }
    }

    /// Whether the bracket in hand holds goods, and not an amount that is a sum.
    fn at_bracketed_sum(&self) -> bool {
        let next = self.peek();
        next.text == "sum" && !self.has_value(next) && !slot_follows(past_bracket(self.lexer))
    }

    /// Whether the word in hand has a term after it. `sum(3)` is a member of a family.
    fn precedes_term(&self) -> bool {
        let next = self.peek();
        slot_follows(self.lexer)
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
            "all" if slot_follows(self.lexer) => {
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
        let call = self.peek().text == "(" && self.is_callable(self.token);
        let rest = call.then(|| past_slot(self.token, self.lexer)).flatten().unwrap_or(self.lexer);
        let misspelt = || {
            let names = self.variables.iter().map(|it| &*it.text);
            nearest(self.token.text, names.chain(self.lets.values.iter().map(|it| &**it))).is_some()
        };
        (slot_follows(rest) || matches!({ rest }.next().text, "*" | "/"))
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

    pub(super) fn slot(&mut self, expected: Expected) -> Result<Slot<'a>, Error> {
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
