//! The `.econ` language: text to tokens, tokens to statements, and statements to a draft.

mod condition;
mod hint;
mod lexer;
mod lower;
mod parser;
mod problem;
mod syntax;

pub(crate) use condition::RELATIONS;
pub(crate) use lower::{declare, define};
pub(crate) use parser::{parse, starts_statement};
