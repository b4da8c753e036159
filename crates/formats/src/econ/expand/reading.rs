//! Compiling what reads the state: balances, sums of them, and chosen numbers.

use multiagent_evidence::document::TIME;
use multiagent_model::{Error, Span};

use super::{
    Code, Holdings, SchemaProblem, Scope, Walk,
    frame::Op,
    naming::{Called, Spelling},
};
use crate::econ::syntax::{Each, Expression, FUNCTIONS, Form, Member, Name, Owner, Slot};

/// The function that says how much more fits under a max. Anything declared with this name wins.
const ROOM: &str = "room";

/// A slot in a formula.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) owner: Option<Spelling<Box<str>>>,
    pub(super) asset: Spelling<Box<str>>,
}

fn called<'m>(Member { name, args, span }: &'m Member) -> Called<'m> {
    (name, args, *span)
}

/// The owner and the asset of an expression that is spelt like a slot.
fn slot_in<'m>(expression: &'m Expression) -> Option<(&'m Owner<'m>, Called<'m>)> {
    match &expression.form {
        Form::Name(name) => Some((&Owner::Implied, (name, &[], expression.span))),
        Form::Call(name, args) => Some((&Owner::Implied, (name, args, expression.span))),
        Form::Balance(slot) => Some((&slot.owner, called(&slot.asset))),
        _ => None,
    }
}

fn has_blank(args: &[Expression]) -> bool {
    args.iter().any(|arg| matches!(arg.form, Form::Blank))
}

impl<'w> Scope<'w> {
    /// Compiles a part of a rate, in which the name of an asset stands for its balance.
    pub(in crate::econ) fn reading<T>(
        &mut self,
        holdings: &Holdings,
        part: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.reads = true;
        let compiled = part(self)?;
        match std::mem::take(&mut self.bare).into_iter().find(|it| !holdings.has(&it.0)) {
            Some((word, span)) if word == TIME => {
                return Err(self.error(SchemaProblem::ReadsTime, span));
            }
            Some((word, span)) => return Err(self.no_value(&word, span, holdings.assets())),
            None => self.reads = false,
        }
        Ok(compiled)
    }

    /// Compiles a part that must be known when the file is read, such as the arguments of a name.
    pub(super) fn fixed<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let reads = std::mem::take(&mut self.reads);
        let compiled = part(self);
        self.reads = reads;
        compiled
    }

    /// Lets all that is compiled from now on read a chosen number.
    pub(in crate::econ) fn choose(&mut self, name: &Name) -> Result<(), Error> {
        if self.variable(name).is_some() || self.is_chosen(name) {
            let (kind, text) = ("the name", name.text.to_string());
            return Err(
                self.error(SchemaProblem::Duplicate { kind, name: text, first: None }, name.span)
            );
        }
        self.refuse_shadow(name).map(|()| self.chosen.push((*name.text).into()))
    }

    /// The value of what is spelt like a slot, if it may be something else: a variable, a call, a
    /// column or a sum over every account.
    pub(in crate::econ) fn other_than_slot(
        &mut self,
        slot: &Slot,
        holdings: &Holdings,
    ) -> Result<Option<Code>, Error> {
        let (name, args, span) = called(&slot.asset);
        let is_function = || {
            let text = &*name.text;
            FUNCTIONS.contains(&text)
                || text == ROOM
                || self.world.tables.contains_key(text)
                || self.function(name).is_some()
        };
        let op = match &slot.owner {
            Owner::Implied if args.is_empty() => {
                let is_asset = holdings.has(&name.text) && !self.is_chosen(name);
                return if is_asset { Ok(None) } else { self.meaning(name) };
            }
            Owner::Implied if is_function() && !self.is_family(name, args) => {
                self.call(name, args, span)?
            }
            Owner::Named(table) if self.is_table(table) => self.balance(slot, span)?,
            Owner::Every(_) => self.balance(slot, span)?,
            _ => return Ok(None),
        };
        Ok(Some(Code { span, op }))
    }

    fn is_family(&self, name: &Name, args: &[Expression]) -> bool {
        self.world.assets.contains_key(&(name.text.to_string(), args.len()))
    }

    fn is_table(&self, Member { name, args, .. }: &Member) -> bool {
        !args.is_empty()
            && self.world.tables.contains_key(&*name.text)
            && !self.world.accounts.contains_key(&(name.text.to_string(), args.len()))
    }

    /// A call of anything that the model declares.
    pub(super) fn declared_call(&mut self, call @ (name, args, _): Called) -> Result<Op, Error> {
        let world = self.world;
        if let Some(function) = self.function(name) {
            return self.inline(function, name, args);
        } else if self.is_family(name, args) {
            return Ok(Op::Balance(self.place(&Owner::Implied, call, None)?));
        } else if world.tables.contains_key(&*name.text) {
            return self.lookup(name, args, None);
        } else if let (ROOM, [inner]) = (&*name.text, args) {
            let rule = "`room` takes one asset, as in `room(energy)`";
            let misplaced = || self.error(SchemaProblem::Misplaced(rule), inner.span);
            let (owner, asset) = slot_in(inner).ok_or_else(misplaced)?;
            return Ok(Op::Room(self.place(owner, asset, None)?));
        } else if !world.has_families {
            return Ok(Op::Balance(self.place(&Owner::Implied, call, None)?));
        }
        let families = world.assets.keys().map(|it| &it.0);
        let declared = families.chain(world.formulas.keys()).chain(world.tables.keys());
        let names =
            FUNCTIONS.into_iter().chain(declared.map(String::as_str).filter(|it| *it != name.text));
        Err(self.error(SchemaProblem::unknown("function", &name.text, names), name.span))
    }

    /// What has a `.` in it.
    pub(super) fn balance(
        &mut self,
        Slot { owner, asset }: &Slot,
        span: Span,
    ) -> Result<Op, Error> {
        match owner {
            Owner::Named(table) if self.is_table(table) && asset.args.is_empty() => {
                self.lookup(&table.name, &table.args, Some(&asset.name))
            }
            Owner::Every(_) => self.total(None, |scope, walk| {
                Ok(Code { span, op: Op::Balance(scope.place(owner, called(asset), Some(walk))?) })
            }),
            _ => Ok(Op::Balance(self.place(owner, called(asset), None)?)),
        }
    }

    pub(super) fn sum(&mut self, term: &Expression, each: Option<&Each>) -> Result<Op, Error> {
        let is_several = |scope: &Self, (owner, (_, args, _)): &(&Owner, Called)| {
            has_blank(args)
                || matches!(owner, Owner::Every(_))
                || matches!(owner, Owner::Named(it) if it.has_blank() || scope.is_group(it))
        };
        self.total(each, |scope, walk| match slot_in(term).filter(|it| is_several(scope, it)) {
            Some((owner, asset)) => Ok(Code {
                span: term.span,
                op: Op::Balance(scope.place(owner, asset, Some(walk))?),
            }),
            None if walk.is_single() => {
                let rule = "a `sum` needs a `for`, a `_` or a group";
                Err(scope.error(SchemaProblem::Misplaced(rule), term.span))
            }
            None => scope.number(term),
        })
    }

    fn total(
        &mut self,
        each: Option<&Each>,
        term: impl FnOnce(&mut Self, &mut Walk<'w>) -> Result<Code, Error>,
    ) -> Result<Op, Error> {
        let outer = self.open();
        let mut walk = self.fixed(|scope| scope.walk(each, false))?;
        let term = term(self, &mut walk)?;
        self.close(outer);
        self.sums.push((walk, term).into());
        Ok(Op::Sum(self.sums.len() - 1))
    }

    fn is_group(&self, Member { name, args, .. }: &Member) -> bool {
        args.is_empty() && self.world.groups.contains_key(&*name.text) && !self.has_meaning(name)
    }

    /// With a walk, it may stand for several slots, and loops over them are added to that.
    fn place(
        &mut self,
        owner: &Owner,
        asset: Called,
        mut walk: Option<&mut Walk<'w>>,
    ) -> Result<Box<Place>, Error> {
        let world = self.world;
        let owner = match (owner, walk.as_deref_mut()) {
            (Owner::Implied, _) => None,
            (Owner::Every(span), walk) => {
                let unknown = || self.error(SchemaProblem::UnknownAccounts, *span);
                let (walk, parties) = walk.zip(world.parties.as_ref()).ok_or_else(unknown)?;
                Some(self.each_name(walk, parties, *span)?)
            }
            (Owner::Named(group), Some(walk)) if self.is_group(group) => {
                Some(self.each_name(walk, &world.groups[&*group.name.text], group.span)?)
            }
            (Owner::Named(family), Some(walk)) if family.has_blank() => {
                Some(self.each_member(walk, &world.accounts, family)?)
            }
            (Owner::Named(account), _) => Some(self.naming(called(account), |_| false)?),
        };
        let asset = match walk.filter(|_| has_blank(asset.1)) {
            Some(walk) => self.each_called(walk, &world.assets, asset)?,
            None => self.naming(asset, |_| false)?,
        };
        Ok(Place { owner: owner.map(Spelling::owned), asset: asset.owned() }.into())
    }

    /// `gold == debt` compares two balances, where `item == sword` compares two words.
    pub(super) fn compared_balances(
        &mut self,
        sides: [&Expression; 2],
    ) -> Result<Option<[Code; 2]>, Error> {
        let [Some(left), Some(right)] = sides.map(Expression::word) else { return Ok(None) };
        if !self.reads || self.bare_word(left).and(self.bare_word(right)).is_none() {
            return Ok(None);
        } else if self.has_meaning(left) || self.has_meaning(right) {
            return Err(self.error(SchemaProblem::WordsOrBalances, left.span.to(right.span)));
        }
        let mut balance = |name: &Name| {
            let place = self.place(&Owner::Implied, (name, &[], name.span), None)?;
            Ok::<_, Error>(Code { span: name.span, op: Op::Balance(place) })
        };
        Ok(Some([balance(left)?, balance(right)?]))
    }
}
