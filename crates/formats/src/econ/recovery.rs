//! Every fault of syntax in the `.econ` files, for a model that has been refused.
//!
//! A statement is read by itself, so a fault in one hides none in the next. What is left to do is
//! to report no fault that an earlier one causes.

use multiagent_model::{Error, Errors, Sources, nearest};

use super::{
    lexer::Lexer,
    parser::{LetNames, Parser, STATEMENTS, starts_statement},
};
use crate::file::composed;

/// Parses each statement of the files at these positions.
pub(crate) fn check_syntax(sources: &Sources, files: &[usize]) -> Result<(), Error> {
    let statements = |&file: &usize| Lexer::statements(sources.text(file), file);
    let mut lets = LetNames::default();
    for statement in files.iter().flat_map(statements) {
        lets.note(statement);
        lets.values.extend(meant_let(statement));
    }
    Errors::each(files, |file| {
        // How many statements back the last fault was, if none has been read since.
        let mut since_fault = None;
        Errors::each(statements(file), |start| {
            let word = { start }.next().text;
            // After a fault, a line with no keyword is most likely the rest of that statement.
            // Only the very next line is tried as a misspelt one, which keeps a wrong file quick.
            if let Some(lines) = &mut since_fault {
                *lines += 1;
                if !(starts_statement(word) || *lines == 1 && nearest(word, STATEMENTS).is_some()) {
                    return Ok(());
                }
            }
            let parsed = Parser::new(sources, start, &lets).statement();
            since_fault = parsed.is_err().then_some(0usize);
            parsed.map(drop)
        })
    })
}

/// The name that a slip gives a value to, as in `lte n = 3` or `n = 3`. Without it, each
/// `n gold` would be a fault as well.
fn meant_let(mut statement: Lexer) -> Option<String> {
    let (first, second, third) = (statement.next(), statement.next(), statement.next());
    let name = match (first.text, second.text, third.text) {
        (keyword, ..) if starts_statement(keyword) => return None,
        (_, "=", _) => first,
        (.., "=") => second,
        _ => return None,
    };
    Some(composed(name.text.into()).into())
}
