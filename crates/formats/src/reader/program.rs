//! A reader's text: parsing it, and running it on its files.

use std::{cell::RefCell, collections::BTreeSet};

use jaq_core::{
    Compiler, Ctx, Filter, Vars,
    load::{
        self, Arena, Lexer, Loader, Parser,
        lex::{Tok, Token},
        parse::{Def, Term},
    },
};
use multiagent_model::{Error, Sources, Span, nearest};

use super::{
    library::{self, Context, Types},
    markers::{self, Markers},
    meter,
    patterns::Patterns,
    problem::ReaderProblem,
};
use crate::{limits, tree::Value};

/// The text of a reader, at its position among the sources.
#[derive(Clone, Copy)]
pub(super) struct Program<'s> {
    pub(super) sources: &'s Sources,
    pub(super) file: usize,
}

type Tokens<'s> = Vec<Token<&'s str>>;

/// What a program is run on.
pub(super) struct Run<'a> {
    /// Each variable, with its `$`.
    pub(super) variables: Vec<(String, Value)>,
    pub(super) input: Value,
    /// The size of the files in those.
    pub(super) bytes: usize,
    pub(super) settings: &'a [(String, String)],
}

impl<'s> Program<'s> {
    fn text(self) -> &'s str {
        self.sources.text(self.file)
    }

    /// A problem at a part of the text.
    fn refuse(self, problem: ReaderProblem, part: &str) -> Error {
        let start = part.as_ptr().addr().wrapping_sub(self.text().as_ptr().addr());
        let start = start.min(self.text().trim_end().len());
        let word = part.split(char::is_whitespace).next().unwrap_or_default();
        let end = (start + word.len()).min(self.text().len());
        Error::at(problem, self.sources, Span::new(self.file, start..end))
    }

    /// The tokens of the header, if there is one, and those of the rest.
    fn tokens(self) -> Result<(Tokens<'s>, Tokens<'s>), Error> {
        if self.text().len() > limits::READER_BYTES {
            return Err(Error::in_file(ReaderProblem::Long, self.sources.name(self.file)));
        }
        let mut rest = Lexer::new(self.text()).lex().map_err(|errors| {
            let (expected, found) = &errors[0];
            self.refuse(ReaderProblem::Expected(expected.as_str().into()), found)
        })?;
        let header = match &rest[..] {
            [Token("module", _), Token(_, Tok::Block(_)), Token(";", _), ..] => {
                rest.drain(..3).skip(1).take(1).collect()
            }
            [Token("module", _), Token(block, Tok::Block(_)), ..] => {
                let problem = ReaderProblem::Expected("`;` after the header".into());
                return Err(self.refuse(problem, &block[block.len() - 1..]));
            }
            _ => Vec::new(),
        };
        match rest.first() {
            Some(Token(word @ ("import" | "include"), _)) => {
                Err(self.refuse(ReaderProblem::Import, word))
            }
            _ => Ok((header, rest)),
        }
    }

    fn term(self, tokens: &[Token<&'s str>]) -> Result<Term<&'s str>, Error> {
        Parser::new(tokens).parse(|parser| parser.term()).map_err(|errors| {
            let (expected, found) = &errors[0];
            let found = found.map_or(&self.text()[self.text().len()..], |token| token.0);
            let expected = match expected {
                load::parse::Expect::Just(word) => format!("`{word}`"),
                load::parse::Expect::Nothing => "an operator such as `|` or `,`".into(),
                other => other.as_str().into(),
            };
            self.refuse(ReaderProblem::Expected(expected), found)
        })
    }

    /// The object after `module`, and where it is.
    pub(super) fn header(self) -> Result<(Term<&'s str>, Span), Error> {
        let (header, _) = self.tokens()?;
        let Some(Token(block, _)) = header.first() else {
            return Err(Error::at(
                ReaderProblem::NoHeader,
                self.sources,
                Span::new(self.file, 0..0),
            ));
        };
        Ok((self.term(&header)?, Span::new(self.file, load::span(self.text(), block))))
    }

    /// The reader becomes the last function of the library, since jaq takes those as terms.
    fn compile(self, variables: &[&str]) -> Result<Filter<Types>, Error> {
        let arena = Arena::default();
        let mut body = self.term(&self.tokens()?.1)?;
        Markers { program: self.text(), arena: &arena }.mark_all(&mut body);
        let mut definitions: Vec<Def<&str>> = library::definitions().collect();
        definitions.iter_mut().for_each(markers::mark_recursion);
        definitions.push(Def { name: "_reader", args: Vec::new(), body });
        let main = load::File { code: "_reader", path: () };
        let modules = Loader::new(definitions).load(&arena, main).expect("it is one word");
        let compiler = Compiler::default().with_funs(library::natives());
        compiler.with_global_vars(variables.iter().copied()).compile(modules).map_err(|errors| {
            let (name, kind) = &errors[0].1[0];
            let functions = library::definitions().map(|it| it.name);
            let known = functions.chain(library::natives().map(|it| it.0));
            let own =
                self.text().split("def ").skip(1).filter_map(|it| it.split(['(', ':']).next());
            let known: Vec<&str> = known.collect();
            let near = nearest(name, known.into_iter().chain(own).chain(variables.iter().copied()));
            let (kind, near) = (kind.as_str(), near.map(str::to_owned));
            self.refuse(ReaderProblem::Undefined { kind, name: (*name).into(), near }, name)
        })
    }

    /// Hands over each output, and gives the settings that were asked for.
    pub(super) fn run(
        self,
        Run { variables, input, bytes, settings }: Run,
        mut take: impl FnMut(Value) -> Result<(), Error>,
    ) -> Result<BTreeSet<String>, Error> {
        let (names, values): (Vec<_>, Vec<_>) = variables.into_iter().unzip();
        let filter = self.compile(&names.iter().map(String::as_str).collect::<Vec<_>>())?;
        let asked = RefCell::default();
        let context =
            Context { terms: &filter.lut, patterns: Patterns::default(), settings, asked: &asked };
        let steps = bytes.saturating_mul(limits::READER_STEPS_PER_BYTE);
        let done = meter::within(steps.saturating_add(limits::READER_STEPS), || {
            let mut outputs =
                filter.id.run((Ctx::<Types>::new(&context, Vars::new(values)), input));
            outputs.try_for_each(|output| {
                take(output.map_err(|exception| {
                    let cause =
                        exception.get_err().map(jaq_core::Error::into_val).unwrap_or_default();
                    let message = cause.text().map_or_else(|| cause.to_string(), str::to_owned);
                    self.failure(ReaderProblem::Failed(message), cause.place)
                })?)
            })
        });
        done.map_err(|excess| {
            Error::at(ReaderProblem::Excess(excess), self.sources, self.reached())
        })??;
        Ok(asked.take())
    }

    /// The word that the running program last came to.
    pub(super) fn reached(self) -> Span {
        let start = self.text().floor_char_boundary(meter::whereabouts().0);
        let word = self.text()[start..].split(|c: char| !c.is_alphanumeric() && c != '_').next();
        Span::new(self.file, start..start + word.map_or(0, str::len))
    }

    /// An error of the running program, at a place in its files if it has come to any.
    pub(super) fn failure(self, problem: ReaderProblem, place: Option<Span>) -> Error {
        match place.or(meter::whereabouts().1).filter(|place| place.file() != self.file) {
            Some(place) => {
                let reader = self.sources.locate(self.reached());
                Error::at(ReaderProblem::InData(problem.into(), reader), self.sources, place)
            }
            None => Error::at(problem, self.sources, self.reached()),
        }
    }
}
