//! `intended`, before the names of rates that are written elsewhere.

use multiagent_model::Error;

use super::{
    super::{
        lexer::{Kind, Token},
        problem::Expected,
        syntax::{Intended, Name, RateNames},
    },
    Parser, touch,
};
use crate::file::composed;

impl<'a> Parser<'a, '_> {
    pub(super) fn intended(&mut self) -> Result<Intended<'a>, Error> {
        // With a colon it is a rate that lacks its keyword.
        if self.ahead().any(|token| token.text == ":") {
            return Err(self.expected(Expected::Rate));
        }
        Ok(Intended { rates: self.list(",", Self::rate_names)?, each: self.each()? })
    }

    fn rate_names(&mut self) -> Result<RateNames<'a>, Error> {
        if self.token.kind == Kind::Quoted && self.token.text.contains('*') {
            return self.name(Expected::Name).map(RateNames::Pattern);
        }
        let tokens = self.pattern();
        let Some(last) = tokens.last().filter(|_| tokens.iter().any(|it| it.text == "*")) else {
            return self.member(Expected::Name).map(RateNames::One);
        };
        let span = self.token.span.to(last.span);
        tokens.iter().for_each(|_| _ = self.advance());
        let text = composed(self.sources.text(span.file())[span.bytes()].into());
        Ok(RateNames::Pattern(Name { text, span, quoted: false }))
    }

    /// The tokens from here that touch, or stand in brackets: `feed_*`, or `sell(*, smith)`.
    fn pattern(&self) -> Vec<Token<'a>> {
        let (mut tokens, mut depth) = (Vec::<Token>::new(), 0usize);
        for token in self.ahead() {
            let is_apart = tokens.last().is_some_and(|&last| !touch(last, token));
            if depth == 0 && (is_apart || token.text == ",") {
                break;
            }
            depth =
                (depth + usize::from(token.text == "(")).saturating_sub((token.text == ")").into());
            tokens.push(token);
        }
        tokens
    }

    /// The rest of the statement.
    fn ahead(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let mut lexer = self.lexer;
        std::iter::successors(Some(self.token), move |_| Some(lexer.next()))
            .take_while(|token| token.kind != Kind::End)
    }
}
