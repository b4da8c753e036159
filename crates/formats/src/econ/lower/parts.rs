//! The amounts, slots and goods that statements are made of, compiled.

use dashu_ratio::RBig;
use multiagent_evidence::{
    Digits,
    document::{self, Formula},
};
use multiagent_kernel::Quantity;
use multiagent_model::{Error, Kind, Side, Span, parse_amount};

use super::{
    sets::{self, Alternative},
    target::Target,
};
use crate::econ::{
    Trace,
    expand::{Code, Frame, Naming, SchemaProblem, Scope, Walk},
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

    /// Most amounts are plain arithmetic, and are worked out without making a formula.
    pub(super) fn may_vary(&self, frame: &Frame) -> bool {
        matches!(self, Self::Computed(code) if !frame.is_constant(code))
    }

    /// Its value, where that must be a constant.
    pub(super) fn ratio(&self, frame: &mut Frame) -> Result<RBig, Error> {
        match self {
            Self::Written(text, span) => crate::ratio(text).map_err(|it| frame.error(it, *span)),
            Self::Computed(code) => frame.number(code).map(|value| value.ratio()),
        }
    }

    /// Its value in a rate with these roles, where it may follow the state.
    pub(super) fn major(
        &self,
        roles: &[Group],
        frame: &mut Frame,
        target: &Target,
    ) -> Result<Formula, Error> {
        match self {
            Self::Written(..) => self.ratio(frame).map(Formula::Number),
            Self::Computed(code) => target.holdings(roles, |it| frame.formula(code, it)),
        }
    }

    /// As plain digits. A fraction such as `1/3` is refused where those are read.
    pub(super) fn text(&self, frame: &mut Frame) -> Result<String, Error> {
        match self {
            Self::Written(text, _) => Ok((*text).to_owned()),
            Self::Computed(code) => frame.number(code).map(|value| value.to_string()),
        }
    }

    pub(super) fn of(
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

    /// The same in a rate with these roles, where it may follow the state.
    pub(super) fn formula(
        &self,
        asset: &str,
        roles: &[Group],
        frame: &mut Frame,
        target: &Target,
    ) -> Result<Formula, Error> {
        match self {
            Self::Written(..) => self.of(asset, frame, target).map(|it| Formula::number(it.0)),
            Self::Computed(code) => {
                let decimals = target.assembly.decimals(asset);
                target.holdings(roles, |holdings| frame.amount_formula(code, decimals, holdings))
            }
        }
    }
}

/// A good of a rate, for the values in hand.
pub(super) enum Lowered {
    Constant(document::Good),
    Varying(document::Place, Formula),
}

/// What compiles the parts of one statement.
pub(super) struct Compiler<'c, 'w> {
    pub(super) scope: Scope<'w>,
    pub(super) target: &'c Target<'c>,
    /// The roles of the rate, if it is one.
    pub(super) roles: &'c [Group<'c>],
    /// Whether amounts may follow the state, as those of a rate may.
    pub(super) reads: bool,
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
        Self { scope, target, roles: &[], reads: false, may_choose: false }
    }

    pub(super) fn misplaced(&self, rule: &'static str, span: Span) -> Error {
        self.scope.error(SchemaProblem::Misplaced(rule), span)
    }

    /// Compiles arithmetic, which reads balances where the statement may.
    pub(super) fn reading<T>(
        &mut self,
        part: impl FnOnce(&mut Scope<'w>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if !self.reads {
            return part(&mut self.scope);
        }
        self.target.holdings(self.roles, |holdings| self.scope.reading(holdings, part))
    }

    pub(super) fn reference<'m>(
        &mut self,
        kind: Kind,
        member: &'m Member,
    ) -> Result<Naming<'m>, Error> {
        self.scope.reference(member, |name| self.target.has(kind, name))
    }

    /// With a walk, the slot may stand for several, and loops over them are added to it.
    pub(super) fn slot<'m>(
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
                let rule = "`*` stands for every account only in a formula, an invariant, a target or a cost";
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
        let amount = self.reading(|scope| amount(written.amount.as_ref(), scope))?;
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

    /// The good of an account or of an `allow`, for the values in hand. Its walk is for the caller
    /// to run.
    pub(super) fn one(
        &self,
        frame: &mut Frame,
        target: &mut Target,
    ) -> Result<document::Good, Error> {
        let (of, asset) = self.slot.names(frame, target)?;
        Ok(document::Good { amount: self.amount.of(&asset, frame, target)?, of, asset })
    }

    /// The same for a good of a rate with these roles.
    pub(super) fn lower(
        &self,
        roles: &[Group],
        frame: &mut Frame,
        target: &mut Target,
    ) -> Result<Lowered, Error> {
        let (of, asset) = match &self.alternatives[..] {
            [] => self.slot.names(frame, target)?,
            all => (None, sets::inline(all, self.slot.asset.span, frame, target)?),
        };
        frame.world.trace(Trace::begin_amount);
        let amount = match self.amount.may_vary(frame) {
            false => self.amount.of(&asset, frame, target)?,
            true => match self.amount.formula(&asset, roles, frame, target)? {
                Formula::Number(minor) => natural(minor),
                formula => return Ok(Lowered::Varying(document::Place { of, asset }, formula)),
            },
        };
        Ok(Lowered::Constant(document::Good { of, asset, amount }))
    }

    /// Notes that a fix may change the numbers that its amount is worked out from.
    pub(super) fn note_dials(&self, side: Side, asset: &str, frame: &Frame) {
        if let Some(amount) = &self.written.amount {
            frame.world.trace(|trace| trace.note_amount(amount, (side, asset), frame));
        }
    }
}

/// A number that is known to be whole, and 0 or more.
pub(super) fn natural(number: RBig) -> Digits<Quantity> {
    Digits(number.into_parts().0.into_parts().1)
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
