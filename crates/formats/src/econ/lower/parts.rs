//! The amounts, slots, goods and guards that statements are made of, compiled.

use multiagent_evidence::{Digits, document};
use multiagent_kernel::{Comparison, Quantity};
use multiagent_model::{Error, Kind, Relation, Span, parse_amount};

use super::{
    sets::{self, Alternative},
    target::Target,
};
use crate::econ::{
    expand::{Code, Frame, Naming, SchemaProblem, Scope, Walk, World},
    problem::EconProblem,
    syntax::{self, Expression, Extent, Form, Group, Member, Name, Owner},
};

/// In major units.
pub(super) enum Amount<'m> {
    /// Plain digits, which may not have more decimal places than their asset, even zeros.
    Written(&'m str, Span),
    Computed(Code),
}

impl<'m> Amount<'m> {
    pub(super) fn new(expression: &'m Expression, scope: &mut Scope) -> Result<Self, Error> {
        match expression.form {
            // One in brackets has a longer span.
            Form::Number(text) if text.len() == expression.span.bytes().len() => {
                Ok(Self::Written(text, expression.span))
            }
            _ => scope.number(expression).map(Self::Computed),
        }
    }

    pub(super) fn span(&self) -> Span {
        let (Self::Written(_, span) | Self::Computed(Code { span, .. })) = self;
        *span
    }

    pub(super) fn with(&self, decimals: u32, frame: &mut Frame) -> Result<Digits<Quantity>, Error> {
        match self {
            Self::Written(text, span) => {
                parse_amount(text, decimals).map(Digits).map_err(|it| frame.error(it, *span))
            }
            Self::Computed(code) => frame.amount(code, decimals),
        }
    }

    /// As plain digits. A fraction such as `1/3` is refused where those are read.
    pub(super) fn text(&self, frame: &mut Frame) -> Result<String, Error> {
        match self {
            Self::Written(text, _) => Ok((*text).to_owned()),
            Self::Computed(code) => frame.number(code).map(|value| value.to_string()),
        }
    }

    fn of(
        &self,
        asset: &str,
        frame: &mut Frame,
        target: &Target,
    ) -> Result<Digits<Quantity>, Error> {
        match self {
            Self::Written(text, span) => target.assembly.amount(text, asset, *span),
            Self::Computed(code) => frame.amount(code, target.assembly.decimals(asset)),
        }
    }
}

/// What compiles the parts of one statement.
pub(super) struct Compiler<'c, 'w> {
    pub(super) scope: Scope<'w>,
    pub(super) target: &'c Target<'c>,
    /// The roles of the rate, if it is one.
    pub(super) roles: &'c [Group<'c>],
    /// Whether a term may have alternatives.
    pub(super) may_choose: bool,
}

pub(super) struct Slot<'m> {
    /// With whether it is a role.
    pub(super) owner: Option<(Naming<'m>, bool)>,
    pub(super) asset: Naming<'m>,
}

/// A slot and its amount, or a sum of them.
pub(super) struct Term<'m, 'w, A> {
    pub(super) walk: Walk<'w>,
    pub(super) written: &'m syntax::Term<'m>,
    pub(super) amount: A,
    pub(super) slot: Slot<'m>,
    /// If there are any, their set is the asset.
    alternatives: Vec<Alternative<'m>>,
}

pub(super) type Good<'m, 'w> = Term<'m, 'w, Amount<'m>>;

/// A guard, and what it is repeated for.
pub(super) struct Guard<'m, 'w> {
    pub(super) walk: Walk<'w>,
    slot: Slot<'m>,
    relation: Relation,
    value: Amount<'m>,
}

/// A part of a view. Where a name is absent, any will do.
pub(super) struct Seen<'m, 'w> {
    pub(super) walk: Walk<'w>,
    pub(super) owner: Option<Naming<'m>>,
    pub(super) asset: Option<Naming<'m>>,
    /// Whether it is the first account's, with no owner written.
    pub(super) is_bare: bool,
}

/// An account, or several.
pub(super) struct Accounts<'m, 'w> {
    pub(super) walk: Walk<'w>,
    pub(super) naming: Naming<'m>,
}

impl<'c, 'w> Compiler<'c, 'w> {
    pub(super) fn new(scope: Scope<'w>, target: &'c Target<'c>) -> Self {
        Self { scope, target, roles: &[], may_choose: false }
    }

    pub(super) fn misplaced(&self, rule: &'static str, span: Span) -> Error {
        self.scope.error(SchemaProblem::Misplaced(rule), span)
    }

    pub(super) fn reference<'m>(
        &mut self,
        kind: Kind,
        member: &'m Member,
    ) -> Result<Naming<'m>, Error> {
        self.scope.reference(member, |name| self.target.has(kind, name))
    }

    /// With a walk, the slot may stand for several, and loops over them are added to it.
    fn slot<'m>(
        &mut self,
        syntax::Slot { owner, asset }: &'m syntax::Slot,
        mut walk: Option<&mut Walk<'w>>,
    ) -> Result<Slot<'m>, Error> {
        let world = self.scope.world;
        let is_role = |it: &Member| {
            it.args.is_empty() && self.roles.iter().any(|role| role.name.text == it.name.text)
        };
        let owner = match (owner, walk.as_deref_mut()) {
            (Owner::Implied, _) => None,
            (Owner::Every(span), walk) => {
                let rule = "`*` stands for every account only in an invariant or a cost";
                let (walk, everyone) =
                    walk.zip(world.everyone.as_ref()).ok_or_else(|| self.misplaced(rule, *span))?;
                Some((self.scope.each_name(walk, everyone, *span)?, false))
            }
            (Owner::Named(role), _) if is_role(role) => {
                Some((self.scope.reference(role, |_| true)?, true))
            }
            (Owner::Named(account), Some(walk)) => Some((self.accounts(account, walk)?, false)),
            (Owner::Named(account), None) => Some((self.reference(Kind::Account, account)?, false)),
        };
        Ok(Slot { owner, asset: self.assets(asset, walk)? })
    }

    fn assets<'m>(
        &mut self,
        asset: &'m Member,
        walk: Option<&mut Walk<'w>>,
    ) -> Result<Naming<'m>, Error> {
        match walk.filter(|_| asset.has_blank()) {
            Some(walk) => self.scope.each_member(walk, &self.scope.world.assets, asset),
            None => self.reference(Kind::Asset, asset),
        }
    }

    pub(super) fn seen<'m>(&mut self, seen: &'m syntax::Seen) -> Result<Seen<'m, 'w>, Error> {
        let (outer, mut walk) = (self.scope.open(), self.scope.walk(None, true)?);
        let owner = match &seen.owner {
            Owner::Named(account) => Some(self.accounts(account, &mut walk)?),
            Owner::Implied | Owner::Every(_) => None,
        };
        let asset = seen.asset.as_ref().map(|it| self.assets(it, Some(&mut walk))).transpose()?;
        self.scope.close(outer);
        Ok(Seen { walk, owner, asset, is_bare: matches!(seen.owner, Owner::Implied) })
    }

    /// One account, or with a loop that is added to the walk, a group or part of a family.
    pub(super) fn accounts<'m>(
        &mut self,
        member: &'m Member,
        walk: &mut Walk<'w>,
    ) -> Result<Naming<'m>, Error> {
        let (world, Member { name, args, span }) = (self.scope.world, member);
        let own =
            || self.target.has(Kind::Account, &name.text) || self.scope.variable(name).is_some();
        match world.groups.get(&*name.text).filter(|_| args.is_empty() && !own()) {
            Some(group) => self.scope.each_name(walk, group, *span),
            None if member.has_blank() => self.scope.each_member(walk, &world.accounts, member),
            None => self.reference(Kind::Account, member),
        }
    }

    pub(super) fn group<'m>(&mut self, group: &'m Group) -> Result<Vec<Accounts<'m, 'w>>, Error> {
        let accounts = group.members.iter().map(|member| {
            let outer = self.scope.open();
            let mut walk = self.scope.walk(group.each.as_ref(), true)?;
            let naming = self.accounts(member, &mut walk)?;
            self.scope.close(outer);
            Ok(Accounts { walk, naming })
        });
        accounts.collect()
    }

    pub(super) fn term<'m, A>(
        &mut self,
        written: &'m syntax::Term<'m>,
        amount: impl FnOnce(Option<&'m Expression<'m>>, &mut Scope) -> Result<A, Error>,
    ) -> Result<Term<'m, 'w, A>, Error> {
        let mut guessed = written.each.iter().flat_map(|each| &each.guessed);
        if let Some(Name { text, span, .. }) =
            guessed.find(|it| self.target.has(Kind::Asset, &it.text))
        {
            return Err(self.scope.error(SchemaProblem::OpenSum(text.to_string()), *span));
        }
        if !written.alternatives.is_empty() && !self.may_choose {
            let rule = "alternatives stand only in what a rate takes or keeps; for a chance, write `one of`";
            return Err(self.misplaced(rule, written.span));
        }
        let outer = self.scope.open();
        let mut walk = self.scope.walk(written.each.as_ref(), false)?;
        let several = written.summed || matches!(written.slot.owner, Owner::Every(_));
        let slot = self.slot(&written.slot, several.then_some(&mut walk))?;
        let amount = amount(written.amount.as_ref(), &mut self.scope)?;
        let alternatives = Alternative::all(&written.alternatives, self)?;
        self.scope.close(outer);
        if written.summed && walk.is_single() {
            return Err(self.misplaced("a `sum` needs a `for`, a `_` or a group", written.span));
        }
        Ok(Term { walk, written, amount, slot, alternatives })
    }

    /// Only what a rate takes or gives may be `flexible`.
    pub(super) fn goods<'m>(
        &mut self,
        terms: &'m [syntax::Term<'m>],
        flexible: bool,
    ) -> Result<Vec<Good<'m, 'w>>, Error> {
        let goods = terms.iter().map(|term| {
            if !flexible {
                self.refuse_flexible(term)?;
            }
            // A mended copy writes an amount in front of this span, or of the plain account before it.
            let one = match &term.slot.owner {
                Owner::Named(account) if !account.args.is_empty() => term.span,
                _ => term.slot.asset.span,
            };
            self.term(term, |amount, scope| {
                amount.map_or(Ok(Amount::Written("1", one)), |it| Amount::new(it, scope))
            })
        });
        goods.collect()
    }

    /// What a rate takes or keeps, which may have alternatives.
    pub(super) fn inputs<'m>(
        &mut self,
        terms: &'m [syntax::Term<'m>],
        flexible: bool,
    ) -> Result<Vec<Good<'m, 'w>>, Error> {
        self.may_choose = true;
        let goods = self.goods(terms, flexible);
        self.may_choose = false;
        goods
    }

    pub(super) fn refuse_flexible(&self, term: &syntax::Term) -> Result<(), Error> {
        let rule = "`up to` and `all` stand only in what a rate takes or gives";
        if term.extent == Extent::Exactly { Ok(()) } else { Err(self.misplaced(rule, term.span)) }
    }

    /// A `for` goes with the guard before it, and with each earlier one that uses its variables.
    pub(super) fn guards<'m>(
        &mut self,
        runs: &'m [syntax::Guards],
    ) -> Result<Vec<Guard<'m, 'w>>, Error> {
        let mut compiled = Vec::new();
        for syntax::Guards { guards, each } in runs {
            for (at, syntax::Guard { slot, relation, value }) in guards.iter().enumerate() {
                let outer = self.scope.open();
                let walk = self.scope.walk(each.as_ref(), true)?;
                let before = self.scope.measure();
                let (slot, value) = (self.slot(slot, None)?, Amount::new(value, &mut self.scope)?);
                let repeated = self.scope.reach(before) > walk.first || at + 1 == guards.len();
                self.scope.close(outer);
                let walk = if repeated { walk } else { Walk::default() };
                compiled.push(Guard { walk, slot, relation: *relation, value });
            }
        }
        Ok(compiled)
    }
}

impl Slot<'_> {
    /// The names of the owner and of the asset.
    pub(super) fn names(
        &self,
        frame: &mut Frame,
        target: &mut Target,
    ) -> Result<(Option<String>, String), Error> {
        let of = self.owner.as_ref().map(|(naming, is_role)| match is_role {
            true => frame.name(naming),
            false => target.refer(Kind::Account, naming, frame),
        });
        Ok((of.transpose()?, target.refer(Kind::Asset, &self.asset, frame)?))
    }
}

impl Good<'_, '_> {
    /// Whether its amount is bare digits, which stand for this good alone.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self.amount, Amount::Written(..)) && self.walk.is_single()
    }

    /// The good for the values in hand. Its walk is for the caller to run.
    pub(super) fn one(
        &self,
        frame: &mut Frame,
        target: &mut Target,
    ) -> Result<document::Good, Error> {
        if let Some(amount) = &self.written.amount {
            frame.world.trace(|trace| trace.note_amount(amount, frame));
        }
        self.untraced(frame, target)
    }

    /// The same for a good whose amount no dial is to change.
    pub(super) fn untraced(
        &self,
        frame: &mut Frame,
        target: &mut Target,
    ) -> Result<document::Good, Error> {
        let (of, asset) = match &self.alternatives[..] {
            [] => self.slot.names(frame, target)?,
            all => (None, sets::inline(all, self.slot.asset.span, frame, target)?),
        };
        Ok(document::Good { amount: self.amount.of(&asset, frame, target)?, of, asset })
    }
}

/// Balances are whole numbers of minor units, so `>` and `<` have exact rewrites.
pub(super) fn guards<'w>(
    guards: &[Guard<'_, 'w>],
    frame: &mut Frame<'w>,
    target: &mut Target,
) -> Result<Vec<document::Guard>, Error> {
    let mut lowered = Vec::with_capacity(guards.len());
    for guard in guards {
        guard.walk.run(frame, &mut |frame| {
            let (of, asset) = guard.slot.names(frame, target)?;
            let Digits(value) = guard.value.of(&asset, frame, target)?;
            let (op, value) = match guard.relation {
                Relation::Gte => (Comparison::AtLeast, value),
                Relation::Lte => (Comparison::AtMost, value),
                Relation::Gt => (Comparison::AtLeast, value + 1u8),
                Relation::Lt if value.is_zero() => {
                    return Err(frame.error(EconProblem::BelowZero, guard.value.span()));
                }
                Relation::Lt => (Comparison::AtMost, value - 1u8),
                Relation::Eq => (Comparison::Exactly, value),
                Relation::Ne => unreachable!("the parser refuses it"),
            };
            lowered.push(document::Guard { of, asset, op, value: Digits(value) });
            Ok(())
        })?;
    }
    Ok(lowered)
}

/// Guards that stand in no schema.
pub(super) fn listed(
    written: &[syntax::Guards],
    span: Span,
    world: &World,
    target: &mut Target,
) -> Result<Vec<document::Guard>, Error> {
    let mut compiler = Compiler::new(Scope::new(world), target);
    let compiled = compiler.guards(written)?;
    compiler.scope.run(span, |frame| {
        let lists: Vec<_> = compiled.iter().map(|guard| &guard.walk).collect();
        target.admit_parts((&Walk::default(), 1, 1), &lists, span, frame)?;
        guards(&compiled, frame, target)
    })
}

pub(super) fn accounts<'w>(
    group: &[Accounts<'_, 'w>],
    frame: &mut Frame<'w>,
    target: &mut Target,
) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    for Accounts { walk, naming } in group {
        walk.run(frame, &mut |frame| {
            target.refer(Kind::Account, naming, frame).map(|name| names.push(name))
        })?;
    }
    Ok(names)
}
