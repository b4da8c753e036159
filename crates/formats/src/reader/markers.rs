//! Markers in a program, which tell the [meter](super::meter) how far it has got.
//!
//! jaq keeps no places once it has compiled a program, and counts no steps. So a call to a marker
//! goes before each call and each field, with the byte at which that was written.

use jaq_core::{
    load::{
        Arena,
        lex::StrPart,
        parse::{BinaryOp, Def, Pattern, Term},
    },
    path::Part,
};

use super::library::MARKER;

pub(super) struct Markers<'s> {
    /// The text of the reader.
    pub(super) program: &'s str,
    /// Holds the digits of each byte, since a term only borrows its text.
    pub(super) arena: &'s Arena,
}

impl<'s> Markers<'s> {
    /// Marks a term of the reader.
    pub(super) fn mark_all(&self, term: &mut Term<&'s str>) {
        self.mark_within(term, true);
    }

    fn mark_within(&self, term: &mut Term<&'s str>, marks_fields: bool) {
        match term {
            // The marker of a field that is set would hold on to the value, and so have it copied.
            Term::BinOp(left, op, right) if is_assignment(op) => {
                self.mark_within(left, false);
                self.mark_all(right);
            }
            _ => each_part(term, &mut |part| self.mark_within(part, marks_fields)),
        }
        let word = match term {
            Term::Call(name, _) => Some(*name),
            Term::Path(_, path) if marks_fields => path.0.iter().find_map(|(part, _)| field(part)),
            Term::BinOp(_, BinaryOp::Comma, right) => return mark(right, "-1"),
            _ => None,
        };
        let start = self.program.as_ptr().addr();
        let byte = word.and_then(|word| word.as_ptr().addr().checked_sub(start));
        if let Some(byte) = byte.filter(|&byte| byte < self.program.len()) {
            mark(term, self.arena.alloc(byte.to_string()));
        }
    }
}

/// Marks only the calls by which a function of the library repeats itself.
pub(super) fn mark_recursion(definition: &mut Def<&str>) {
    fn within<'s>(term: &mut Term<&'s str>, name: &'s str) {
        if let Term::Def(inner, _) = term {
            inner.iter_mut().for_each(mark_recursion);
        }
        each_part(term, &mut |part| within(part, name));
        if matches!(term, Term::Call(called, _) if *called == name) {
            mark(term, "-1");
        }
    }
    within(&mut definition.body, definition.name);
}

fn mark<'s>(term: &mut Term<&'s str>, byte: &'s str) {
    let marker = Term::Call(MARKER, vec![Term::Num(byte)]);
    *term = Term::BinOp(marker.into(), BinaryOp::Pipe(None), std::mem::take(term).into());
}

fn is_assignment(op: &BinaryOp<&str>) -> bool {
    matches!(
        op,
        BinaryOp::Assign | BinaryOp::Update | BinaryOp::UpdateMath(_) | BinaryOp::UpdateAlt
    )
}

fn field<'s>(part: &Part<Term<&'s str>>) -> Option<&'s str> {
    match part {
        Part::Index(Term::Str(_, parts)) => match parts.first()? {
            StrPart::Str(name) => Some(name),
            _ => None,
        },
        _ => None,
    }
}

type Visit<'v, 's> = &'v mut dyn FnMut(&mut Term<&'s str>);

/// Visits the terms that a term is made of.
fn each_part<'s>(term: &mut Term<&'s str>, visit: Visit<'_, 's>) {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => {}
        Term::Str(_, parts) => parts.iter_mut().for_each(|part| {
            if let StrPart::Term(inner) = part {
                visit(inner);
            }
        }),
        Term::Arr(inner) => inner.iter_mut().for_each(|inner| visit(inner)),
        Term::Obj(entries) => {
            for (key, value) in entries {
                visit(key);
                value.iter_mut().for_each(&mut *visit);
            }
        }
        Term::Neg(inner) | Term::Label(_, inner) => visit(inner),
        Term::BinOp(left, op, right) => {
            if let BinaryOp::Pipe(Some(pattern)) = op {
                each_key(pattern, visit);
            }
            visit(left);
            visit(right);
        }
        Term::Fold(_, values, pattern, parts) => {
            each_key(pattern, visit);
            visit(values);
            parts.iter_mut().for_each(visit);
        }
        Term::TryCatch(body, handler) => {
            visit(body);
            handler.iter_mut().for_each(|handler| visit(handler));
        }
        Term::IfThenElse(branches, otherwise) => {
            branches.iter_mut().flat_map(|(test, then)| [test, then]).for_each(&mut *visit);
            otherwise.iter_mut().for_each(|otherwise| visit(otherwise));
        }
        Term::Def(definitions, rest) => {
            definitions.iter_mut().for_each(|definition| visit(&mut definition.body));
            visit(rest);
        }
        Term::Call(_, arguments) => arguments.iter_mut().for_each(visit),
        Term::Path(start, path) => {
            visit(start);
            for (part, _) in &mut path.0 {
                match part {
                    Part::Index(index) => visit(index),
                    Part::Range(from, to) => from.iter_mut().chain(to).for_each(&mut *visit),
                }
            }
        }
    }
}

fn each_key<'s>(pattern: &mut Pattern<&'s str>, visit: Visit<'_, 's>) {
    match pattern {
        Pattern::Var(_) => {}
        Pattern::Arr(parts) => parts.iter_mut().for_each(|part| each_key(part, visit)),
        Pattern::Obj(entries) => {
            for (key, part) in entries {
                visit(key);
                each_key(part, visit);
            }
        }
    }
}
