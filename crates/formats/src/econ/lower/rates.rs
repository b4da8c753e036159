//! `rate`: one rate, or a schema of many.

use multiagent_evidence::document;
use multiagent_kernel::Quantity;
use multiagent_model::{
    Error, Kind, Side, Span, Word,
    schema::{Caps, Family, Flex, Flexible, Split},
};

use super::{
    draws::{self, Draw},
    parts::{self, Accounts, Compiler, Good, Guard},
    play,
    target::Target,
};
use crate::{
    assembly::draws::size,
    econ::{
        expand::{Frame, Naming, SchemaProblem, Scope, Walk, World},
        syntax::{Extent, Rate},
    },
    limits,
};

const SIDES: [Side; 3] = [Side::Consume, Side::Produce, Side::Keep];
/// The steps that working out the variants of one instance counts for.
const SPLITTING: i64 = 300;

struct Schema<'m, 'w> {
    written: &'m Rate<'m>,
    walk: Walk<'w>,
    name: Naming<'m>,
    /// For each argument that is a variable, its position and its name.
    parameters: Vec<(usize, String)>,
    roles: Vec<Vec<Accounts<'m, 'w>>>,
    by: Option<Naming<'m>>,
    draws: Vec<Draw<'m, 'w>>,
    /// In the order of [`SIDES`].
    goods: [Vec<Good<'m, 'w>>; 3],
    guards: Vec<Guard<'m, 'w>>,
    mints: Vec<Naming<'m>>,
    burns: Vec<Naming<'m>>,
    offers: Vec<Naming<'m>>,
    flexible: bool,
}

/// `caps` are worked out when a rate first needs them.
pub(super) fn define<'m>(
    rate: &'m Rate<'m>,
    world: &World,
    caps: &mut Option<Caps>,
    target: &mut Target,
) -> Result<(), Error> {
    let mut compiler = Compiler { roles: &rate.roles, ..Compiler::new(Scope::new(world), target) };
    let (schema, span) = (Schema::new(rate, &mut compiler)?, rate.name.span);
    let (scope, label) = (compiler.scope, (Family::Rate, schema.name.base, span));
    let caps = schema
        .flexible
        .then(|| &*caps.get_or_insert_with(|| Caps::new(&target.assembly.draft.document)));
    let count = scope.run(span, |frame| {
        let rows = target.admit(label, &schema.walk, frame)?;
        target.admit_parts((&schema.walk, rows, rows), &schema.lists(), span, frame)?;
        let Some(caps) = caps else {
            schema.walk.run(frame, &mut |frame| {
                let rate = schema.instance(&mut Vec::new(), frame, target)?;
                add(rate, span, frame, target)
            })?;
            return Ok(rows);
        };
        let count = schema.count_variants(caps, frame, target)?;
        let count = target.admit_count(label, Some(count), frame)?;
        let variants = (&schema.walk, rows, count.saturating_sub(rows));
        target.admit_parts(variants, &schema.lists(), span, frame)?;
        schema.walk.run(frame, &mut |frame| {
            let split = schema.split(caps, frame, target)?;
            split.rates().try_for_each(|rate| add(rate, span, frame, target))
        })?;
        Ok(count)
    })?;
    if schema.is_several() {
        target.record(label, count);
    }
    Ok(())
}

fn add(
    rate: document::Rate,
    span: Span,
    frame: &mut Frame,
    target: &mut Target,
) -> Result<(), Error> {
    draws::admit(&mut target.known.outcomes, size(&rate.outcomes), span, frame)?;
    frame.world.trace(|trace| trace.end_rate(target.assembly.draft.document.rates.len()));
    target.assembly.add_rate(rate, span);
    Ok(())
}

impl<'m, 'w> Schema<'m, 'w> {
    fn new(written: &'m Rate<'m>, compiler: &mut Compiler<'_, 'w>) -> Result<Self, Error> {
        let walk = compiler.scope.walk(written.each.as_ref(), true)?;
        let mut terms = written.consume.iter().chain(&written.produce);
        let flexible = terms.any(|term| term.extent != Extent::Exactly);
        let mut parameters = Vec::<(_, String)>::new();
        for (at, arg) in written.name.args.iter().enumerate() {
            let variable = arg.word().filter(|name| compiler.scope.variable(name).is_some());
            let new = variable.filter(|name| parameters.iter().all(|it| it.1 != name.text));
            // A variant is named after its arguments, so there the others go by their positions.
            let position = || flexible.then(|| (at + 1).to_string());
            parameters
                .extend(new.map(|it| it.text.to_string()).or_else(position).map(|it| (at, it)));
        }
        if let Some(all) = written.produce.iter().find(|term| term.extent == Extent::All) {
            let rule = "`all` stands only in what a rate takes; to fill up, write `up to` the max";
            return Err(compiler.misplaced(rule, all.span));
        }
        let [mints, burns] = [&written.mints, &written.burns].map(|names| {
            names
                .iter()
                .map(|name| compiler.reference(Kind::Invariant, name))
                .collect::<Result<_, _>>()
        });
        Ok(Self {
            written,
            walk,
            name: compiler.scope.declaration(&written.name)?,
            parameters,
            roles: written
                .roles
                .iter()
                .map(|role| compiler.group(role))
                .collect::<Result<_, _>>()?,
            goods: [
                compiler.inputs(&written.consume, true)?,
                compiler.goods(&written.produce, true)?,
                compiler.inputs(&written.keep, false)?,
            ],
            by: written.by.as_ref().map(|by| compiler.reference(Kind::Account, by)).transpose()?,
            draws: written
                .draws
                .iter()
                .map(|draw| Draw::new(draw, compiler))
                .collect::<Result<_, _>>()?,
            guards: compiler.guards(&written.guards)?,
            mints: mints?,
            burns: burns?,
            offers: written
                .offers
                .iter()
                .map(|it| compiler.reference(Kind::Account, it))
                .collect::<Result<_, _>>()?,
            flexible,
        })
    }

    fn is_several(&self) -> bool {
        self.flexible || !self.walk.is_single()
    }

    /// What is kept is a guard, `up to` is a domain, and a plain amount of one rate needs no dial.
    fn has_dials(&self, side: Side, good: &Good) -> bool {
        side != Side::Keep
            && good.written.extent == Extent::Exactly
            && (self.is_several() || !good.is_plain())
    }

    fn lists(&self) -> Vec<&Walk<'w>> {
        let goods = self.goods.iter().flatten().map(|good| &good.walk);
        let roles = self.roles.iter().flatten().map(|accounts| &accounts.walk);
        goods.chain(self.guards.iter().map(|guard| &guard.walk)).chain(roles).collect()
    }

    /// The rate for the values in hand, without its flexible goods.
    fn instance(
        &self,
        flexible: &mut Vec<(Flexible, Span)>,
        frame: &mut Frame<'w>,
        target: &mut Target,
    ) -> Result<document::Rate, Error> {
        let mut rate = document::Rate { intended: self.written.intended, ..Default::default() };
        frame.world.trace(|trace| trace.begin_rate(self.name.base));
        rate.name = frame.name(&self.name)?;
        rate.args.0.reserve_exact(self.parameters.len());
        for (at, parameter) in &self.parameters {
            let mut value = String::new();
            frame.spell(&self.name.args[*at], &mut value)?;
            rate.args.0.push((parameter.clone(), value));
        }
        for (role, group) in self.written.roles.iter().zip(&self.roles) {
            let accounts = parts::accounts(group, frame, target)?;
            rate.roles.push(document::Role { name: role.name.text.to_string(), accounts });
        }
        let lists = [&mut rate.consume, &mut rate.produce, &mut rate.keep];
        for ((side, goods), list) in SIDES.into_iter().zip(&self.goods).zip(lists) {
            list.reserve_exact(goods.len());
            for good in goods {
                good.walk.run(frame, &mut |frame| {
                    let lowered = if self.has_dials(side, good) {
                        good.one(frame, target)?
                    } else {
                        good.untraced(frame, target)?
                    };
                    if !self.is_several() {
                        mark(side, good, &lowered, target);
                    }
                    let flex = match (good.written.extent, side) {
                        (Extent::Exactly, _) => {
                            list.push(lowered);
                            return Ok(());
                        }
                        (Extent::All, _) => Flex::TakeAll,
                        (Extent::UpTo, Side::Consume) => Flex::TakeUpTo(lowered.amount.0),
                        (Extent::UpTo, _) => Flex::GiveUpTo(lowered.amount.0),
                    };
                    if flexible.len() == limits::COLUMNS {
                        let (what, limit) = ("`up to` and `all` in one rate", limits::COLUMNS);
                        return Err(
                            frame.error(SchemaProblem::TooMany { what, limit }, good.written.span)
                        );
                    }
                    flexible.push((
                        Flexible { of: lowered.of, asset: lowered.asset, flex },
                        good.written.span,
                    ));
                    Ok(())
                })?;
            }
        }
        rate.guards = parts::guards(&self.guards, frame, target)?;
        rate.outcomes = draws::outcomes(&self.draws, frame, target)?;
        if let Some(by) = &self.by {
            let flexible = flexible.iter().map(|(good, _)| (&good.of, &good.asset));
            rate.by = Some(play::mover(by, &rate, flexible, frame, target)?);
        }
        rate.offers = self.offers.iter().map(|it| frame.name(it)).collect::<Result<_, _>>()?;
        for (names, list) in [(&self.mints, &mut rate.mints), (&self.burns, &mut rate.burns)] {
            for name in names {
                list.push(target.refer(Kind::Invariant, name, frame)?);
            }
        }
        Ok(rate)
    }

    fn split(
        &self,
        caps: &Caps,
        frame: &mut Frame<'w>,
        target: &mut Target,
    ) -> Result<Split, Error> {
        let mut flexible = Vec::new();
        let mut rate = self.instance(&mut flexible, frame, target)?;
        if !self.name.args.is_empty() {
            rate.name.truncate(self.name.base.len());
        }
        let (goods, spans): (Vec<_>, Vec<_>) = flexible.into_iter().unzip();
        frame.spend(SPLITTING * goods.len() as i64)?;
        Split::new(rate, goods, caps).map_err(|problem| {
            let span = spans[problem.good()];
            frame.error(problem, span)
        })
    }

    fn count_variants(
        &self,
        caps: &Caps,
        frame: &mut Frame<'w>,
        target: &mut Target,
    ) -> Result<Quantity, Error> {
        let mut count = Quantity::ZERO;
        frame.world.counting(|| {
            self.walk.run(frame, &mut |frame| {
                self.split(caps, frame, target).map(|split| count += split.count())
            })
        })?;
        target.assembly.draft.discard_marks();
        Ok(count)
    }
}

/// Notes where an amount of a single rate is written, for a fix to cite or a mended copy to change.
fn mark(side: Side, good: &Good, lowered: &document::Good, target: &mut Target) {
    let draft = &mut target.assembly.draft;
    let of = lowered.of.as_deref().filter(|&of| of != draft.document.player);
    let (word, span) = (Word::Amount(side, of, &lowered.asset), good.amount.span());
    if good.is_plain() { draft.mark(word, span) } else { draft.mark_derived(word, span) }
}
