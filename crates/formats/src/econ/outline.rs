//! What must be known before any statement is read: the names of the `let`s, and the files that
//! tables are in.

use std::{cell::RefCell, io, rc::Rc};

use multiagent_model::{Error, Errors, Sources, Span};
use rustc_hash::FxHashMap;

use super::{
    Trace,
    expand::SchemaProblem,
    lexer::Lexer,
    parser::{LetNames, Parser},
    syntax::{Rows, Statement, Table},
};
use crate::{File, limits};

#[derive(Default)]
pub(crate) struct Outline {
    /// The positions of the `.econ` files among the sources.
    pub(super) files: Vec<usize>,
    pub(super) lets: LetNames,
    /// For the path in each `table … from`, the position of its file.
    pub(super) tables: FxHashMap<Span, usize>,
    /// Where to note what the amounts depend on, if that is wanted.
    pub(super) trace: Option<Rc<RefCell<Trace>>>,
}

impl Outline {
    /// Adds the files that tables are in to the sources. `load` is given a model and a path.
    pub(crate) fn new(
        sources: &mut Sources,
        files: Vec<usize>,
        mut load: impl FnMut(&str, &str) -> io::Result<File>,
    ) -> Result<Self, Error> {
        let (mut outline, mut paths) = (Self { files, ..Self::default() }, Vec::new());
        for &file in &outline.files {
            for lexer in Lexer::statements(sources.text(file), file) {
                outline.lets.note(lexer);
                // A fault in it is reported later, in its turn.
                if { lexer }.next().text == "table"
                    && let Ok(Statement::Table(Table { rows: Rows::File(path), .. })) =
                        Parser::new(sources, lexer, &outline.lets).statement()
                {
                    paths.push((path.text.into_owned(), path.span));
                }
            }
        }
        let (mut loaded, mut bytes) = (FxHashMap::default(), 0);
        Errors::each(paths, |(path, span)| {
            let key = (span.file(), path);
            if !loaded.contains_key(&key) {
                let refuse = |problem| Error::at(problem, sources, span);
                let file = load(sources.name(span.file()), &key.1).map_err(|cause| {
                    refuse(SchemaProblem::Unreadable(key.1.clone(), cause.to_string()))
                })?;
                bytes += file.bytes.len();
                if bytes > limits::FILE_BYTES {
                    let (what, limit) = ("bytes in the files of its tables", limits::FILE_BYTES);
                    return Err(refuse(SchemaProblem::TooMany { what, limit }));
                }
                loaded.insert(key.clone(), file.open_table(sources)?);
            }
            outline.tables.insert(span, loaded[&key]);
            Ok(())
        })?;
        Ok(outline)
    }

    pub(crate) fn traced(self, trace: Option<Rc<RefCell<Trace>>>) -> Self {
        Self { trace, ..self }
    }

    pub(crate) fn has_let(&self, name: &str) -> bool {
        self.lets.values.contains(name)
    }

    pub(crate) fn has_table_files(&self) -> bool {
        !self.tables.is_empty()
    }
}
