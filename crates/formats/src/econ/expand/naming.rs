//! Names that depend on values: `at(x + 1, y)`, or a variable that stands for an asset.

use std::fmt::Write;

use multiagent_kernel::limits;
use multiagent_model::{Error, Span, schema::instance_name};

use super::{Code, Frame, SchemaProblem, Scope, Table, Value, Walk, world::Families};
use crate::{
    econ::syntax::{Expression, Form, Member, Name},
    limits::COLUMNS,
};

/// The steps that spelling one value counts for.
const SPELLING: i64 = 4;

/// A name, its arguments, and where they are written.
pub(super) type Called<'m> = (&'m Name<'m>, &'m [Expression<'m>], Span);

pub(in crate::econ) type Naming<'m> = Spelling<&'m str>;

#[derive(Clone)]
pub(in crate::econ) struct Spelling<Text> {
    pub(in crate::econ) base: Text,
    pub(in crate::econ) span: Span,
    pub(in crate::econ) args: Vec<Code>,
    /// The variable or the `let` that the name also is.
    value: Option<Code>,
    reading: Reading,
}

/// What a name is, if it is also a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// It declares the name that the variable stands for.
    Declaration,
    /// It refers to that name.
    Reference,
    /// Something is declared under the variable's own name.
    Declared,
}

impl Naming<'_> {
    /// The same, for code that outlives its statement's text.
    pub(super) fn owned(self) -> Spelling<Box<str>> {
        let Self { base, span, args, value, reading } = self;
        Spelling { base: base.into(), span, args, value, reading }
    }
}

impl<'w> Scope<'w> {
    /// The name that a statement declares.
    pub(in crate::econ) fn declaration<'m>(
        &mut self,
        member: &'m Member,
    ) -> Result<Naming<'m>, Error> {
        let mut naming = self.reference(member, |_| false)?;
        naming.value.take_if(|_| self.variable(&member.name).is_none());
        Ok(Naming { reading: Reading::Declaration, ..naming })
    }

    pub(in crate::econ) fn reference<'m>(
        &mut self,
        member: &'m Member,
        is_declared: impl Fn(&str) -> bool,
    ) -> Result<Naming<'m>, Error> {
        self.naming((&member.name, &member.args, member.span), is_declared)
    }

    pub(super) fn naming<'m>(
        &mut self,
        (name, args, span): Called<'m>,
        is_declared: impl Fn(&str) -> bool,
    ) -> Result<Naming<'m>, Error> {
        let base = &*name.text;
        let value = if args.is_empty() { self.named(name) } else { None };
        let args =
            args.iter().map(|arg| self.fixed(|it| it.value(arg))).collect::<Result<_, _>>()?;
        let declared = value.is_some() && is_declared(base);
        let reading = if declared { Reading::Declared } else { Reading::Reference };
        Ok(Naming { base, span, args, value, reading })
    }

    /// Adds a loop over the members of a family that fit a name such as `free(m, _)`.
    pub(in crate::econ) fn each_member<'m>(
        &mut self,
        walk: &mut Walk<'w>,
        families: &'w Families,
        member: &'m Member,
    ) -> Result<Naming<'m>, Error> {
        self.each_called(walk, families, (&member.name, &member.args, member.span))
    }

    pub(super) fn each_called<'m>(
        &mut self,
        walk: &mut Walk<'w>,
        families: &'w Families,
        (name, args, span): Called<'m>,
    ) -> Result<Naming<'m>, Error> {
        let missing = || self.missing("family", name, args.len(), families.keys(), [].iter());
        let family = families.get(&(name.text.to_string(), args.len())).ok_or_else(missing)?;
        let args = self.fixed(|scope| scope.spread(walk, family, args, span))?;
        Ok(Naming { base: &name.text, span, args, value: None, reading: Reading::Reference })
    }

    /// Adds a loop over the names in a table of one column.
    pub(in crate::econ) fn each_name<'m>(
        &mut self,
        walk: &mut Walk<'w>,
        names: &'w Table,
        span: Span,
    ) -> Result<Naming<'m>, Error> {
        let value =
            self.spread(walk, names, &[Expression { span, form: Form::Blank }], span)?.pop();
        Ok(Naming { base: "", span, args: Vec::new(), value, reading: Reading::Reference })
    }
}

impl Frame<'_> {
    pub(in crate::econ) fn name(
        &mut self,
        naming: &Spelling<impl AsRef<str>>,
    ) -> Result<String, Error> {
        let base = naming.base.as_ref();
        let name = self.base(naming)?;
        if naming.args.is_empty() {
            return Ok(name.as_ref().and_then(Value::word).map_or(base, |it| it).to_owned());
        }
        let (mut text, mut ends) = (std::mem::take(&mut self.text), [0; COLUMNS + 1]);
        text.clear();
        for (at, arg) in naming.args.iter().enumerate() {
            self.spell(arg, &mut text)?;
            ends[at + 1] = text.len() as u32;
        }
        let args = ends[..=naming.args.len()].windows(2);
        let name = instance_name(base, args.map(|it| &text[it[0] as usize..it[1] as usize]));
        self.text = text;
        if name.len() > limits::NAME_BYTES {
            return Err(self.error(SchemaProblem::NameTooLong, naming.span));
        }
        Ok(name)
    }

    /// Adds the spelling of an argument to a text.
    pub(in crate::econ) fn spell(&mut self, arg: &Code, text: &mut String) -> Result<(), Error> {
        let value = self.hashable(arg)?;
        self.refuse_unfit(&value, arg)?;
        write!(text, "{value}").expect("a string takes any text");
        self.spend(SPELLING)
    }

    fn refuse_unfit(&self, value: &Value, code: &Code) -> Result<(), Error> {
        match value.word().filter(|word| word.is_empty() || word.contains(char::is_control)) {
            Some(word) => Err(self.blame(SchemaProblem::NotAName(word.to_string()), code)),
            None => Ok(()),
        }
    }

    /// The word that a name stands for, unless it stands for itself.
    fn base(&mut self, naming: &Spelling<impl AsRef<str>>) -> Result<Option<Value>, Error> {
        let Some(code) = &naming.value else { return Ok(None) };
        let value = self.value(code)?;
        self.refuse_unfit(&value, code)?;
        match (value.word(), naming.reading) {
            (Some(word), Reading::Declared) if **word != *naming.base.as_ref() => {
                let (name, word) = (naming.base.as_ref().to_owned(), word.to_string());
                Err(self.error(SchemaProblem::Ambiguous { name, word }, naming.span))
            }
            (Some(_), _) => Ok(Some(value)),
            (None, Reading::Declaration) => {
                Err(self.blame(SchemaProblem::NotAName(value.to_string()), code))
            }
            (None, _) => Ok(None),
        }
    }
}
