//! `rate` and `every`: one rate, or a schema of many.

use multiagent_evidence::{
    Digits,
    document::{self, Formula, Part, Timing, Varying},
};
use multiagent_model::{
    Error, Kind, Side, Word,
    schema::{Family, Flex, Flexible, flex},
};

use super::{
    clauses::{Assignment, Chosen},
    draws::{self, Draw},
    guards::{self, Guard},
    parts::{self, Accounts, Compiler, Good, Lowered},
    play,
    target::Target,
    time::{Duration, Period},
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
    choose: Vec<Chosen<'m>>,
    sets: Vec<Assignment<'m, 'w>>,
    /// `takes` and `after`.
    durations: [Option<Duration>; 2],
    period: Option<Period<'m>>,
}

pub(super) fn define<'m>(
    rate: &'m Rate<'m>,
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let compiler = Compiler::new(Scope::new(world), target);
    let mut compiler = Compiler { roles: &rate.roles, reads: true, ..compiler };
    let (schema, span) = (Schema::new(rate, &mut compiler)?, rate.name.span);
    let (scope, label) = (compiler.scope, (Family::Rate, schema.name.base, span));
    let count = scope.run(span, |frame| {
        let count = target.admit(label, &schema.walk, frame)?;
        target.admit_parts((&schema.walk, count), &schema.lists(), span, frame)?;
        schema.walk.run(frame, &mut |frame| {
            let (lowered, at) =
                (schema.instance(frame, target)?, target.assembly.draft.document.rates.len());
            draws::admit(&mut target.known.outcomes, size(&lowered.outcomes), span, frame)?;
            frame.world.trace(|trace| trace.end_rate(at));
            target.known.unnamed.extend(rate.every.as_ref().filter(|it| !it.is_named).map(|_| at));
            target.assembly.add_rate(lowered, span);
            Ok(())
        })?;
        Ok(count)
    })?;
    if schema.is_several() {
        target.record(label, count);
    }
    Ok(())
}

/// The clock fires a rate with nobody there to choose, to be busy or to see a draw.
fn refuse_for_the_clock(written: &Rate, compiler: &Compiler) -> Result<(), Error> {
    let lasting = written.takes.as_ref().or(written.after.as_ref());
    let (rule, span) = if let Some(draw) = written.draws.first() {
        (
            "an `every` cannot have `one of`; let it give a ticket, and let a rate draw for that",
            draw.span,
        )
    } else if let Some(chosen) = written.choose.first() {
        ("nobody is there to `choose` when the clock fires an `every`", chosen.name.span)
    } else if let Some(duration) = lasting {
        ("an `every` acts at once, and has no `takes` or `after`", duration.span)
    } else {
        return Ok(());
    };
    Err(compiler.misplaced(rule, span))
}

impl<'m, 'w> Schema<'m, 'w> {
    fn new(written: &'m Rate<'m>, compiler: &mut Compiler<'_, 'w>) -> Result<Self, Error> {
        let walk = compiler.scope.walk(written.each.as_ref(), true)?;
        if written.every.is_some() {
            refuse_for_the_clock(written, compiler)?;
        }
        let period = written.every.as_ref().map(|it| Period::new(&it.period, &mut compiler.scope));
        let choose = written.choose.iter().map(|it| Chosen::new(it, compiler));
        let choose = choose.collect::<Result<_, _>>()?;
        let mut parameters = Vec::<(_, String)>::new();
        for (at, arg) in written.name.args.iter().enumerate() {
            let variable = arg.word().filter(|name| compiler.scope.variable(name).is_some());
            let new = variable.filter(|name| parameters.iter().all(|it| it.1 != name.text));
            parameters.extend(new.map(|it| (at, it.text.to_string())));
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
        let [takes, after] = [&written.takes, &written.after]
            .map(|it| it.as_ref().map(|it| Duration::new(it, compiler)).transpose());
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
            choose,
            sets: written
                .sets
                .iter()
                .map(|it| Assignment::new(it, compiler))
                .collect::<Result<_, _>>()?,
            durations: [takes?, after?],
            period: period.transpose()?,
        })
    }

    fn is_several(&self) -> bool {
        !self.walk.is_single()
    }

    /// What is kept is a guard, and a plain amount of one rate needs no dial.
    fn has_dials(&self, side: Side, good: &Good) -> bool {
        side != Side::Keep && (self.is_several() || !good.is_plain())
    }

    fn lists(&self) -> Vec<&Walk<'w>> {
        let goods = self.goods.iter().flatten().map(|good| &good.walk);
        let roles = self.roles.iter().flatten().map(|accounts| &accounts.walk);
        let (guards, sets) =
            (self.guards.iter().map(|it| &it.walk), self.sets.iter().map(|it| &it.walk));
        goods.chain(guards).chain(sets).chain(roles).collect()
    }

    /// The rate for the values in hand.
    fn instance(
        &self,
        frame: &mut Frame<'w>,
        target: &mut Target,
    ) -> Result<document::Rate, Error> {
        let roles = &self.written.roles[..];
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
        rate.choose = self
            .choose
            .iter()
            .map(|it| it.lower(roles, frame, target))
            .collect::<Result<_, _>>()?;
        let flexible = self.add_goods(&mut rate, frame, target)?;
        let (guards, conditions) = guards::lower(&self.guards, roles, frame, target)?;
        rate.guards = guards;
        rate.formulas.extend(conditions);
        rate.outcomes = draws::outcomes(&self.draws, roles, frame, target)?;
        self.sets.iter().try_for_each(|it| it.lower(&mut rate.formulas, roles, frame, target))?;
        rate.timing = self.timing(&mut rate.formulas, frame, target)?.map(Box::new);
        if let Some(by) = &self.by {
            let flexible = flexible.iter().map(|good| (&good.of, &good.asset));
            rate.by = Some(play::mover(by, &rate, flexible, frame, target)?);
        }
        flex(&mut rate, flexible, &target.assembly.draft.document.player);
        rate.offers = self.offers.iter().map(|it| frame.name(it)).collect::<Result<_, _>>()?;
        for (names, list) in [(&self.mints, &mut rate.mints), (&self.burns, &mut rate.burns)] {
            for name in names {
                list.push(target.refer(Kind::Invariant, name, frame)?);
            }
        }
        Ok(rate)
    }

    /// Adds what it takes, gives and keeps, but for the flexible goods, which must come last.
    fn add_goods(
        &self,
        rate: &mut document::Rate,
        frame: &mut Frame<'w>,
        target: &mut Target,
    ) -> Result<Vec<Flexible>, Error> {
        let mut flexible = Vec::new();
        let lists = [&mut rate.consume, &mut rate.produce, &mut rate.keep];
        let parts = [Part::Consume, Part::Produce, Part::Keep];
        for (((side, goods), list), part) in
            SIDES.into_iter().zip(&self.goods).zip(lists).zip(parts)
        {
            list.reserve_exact(goods.len());
            for good in goods {
                let extent = good.written.extent;
                good.walk.run(frame, &mut |frame| {
                    let (place, formula) = match good.lower(&self.written.roles, frame, target)? {
                        Lowered::Varying(place, formula) => (place, formula),
                        Lowered::Constant(document::Good { of, asset, amount })
                            if extent != Extent::Exactly =>
                        {
                            (document::Place { of, asset }, Formula::number(amount.0))
                        }
                        Lowered::Constant(lowered) => {
                            if self.has_dials(side, good) {
                                good.note_dials(side, &lowered.asset, frame);
                            }
                            if !self.is_several() {
                                mark(side, good, &lowered, target);
                            }
                            list.push(lowered);
                            return Ok(());
                        }
                    };
                    let flex = match (extent, side) {
                        (Extent::Exactly, _) => {
                            rate.formulas.push(Varying { part: part(place), formula });
                            return Ok(());
                        }
                        (Extent::All, _) => Flex::TakeAll,
                        (Extent::UpTo, Side::Consume) => Flex::TakeUpTo(formula),
                        (Extent::UpTo, _) => Flex::GiveUpTo(formula),
                    };
                    if flexible.len() == limits::COLUMNS {
                        let (what, limit) = ("`up to` and `all` in one rate", limits::COLUMNS);
                        return Err(
                            frame.error(SchemaProblem::TooMany { what, limit }, good.written.span)
                        );
                    }
                    flexible.push(Flexible { of: place.of, asset: place.asset, flex });
                    Ok(())
                })?;
            }
        }
        Ok(flexible)
    }

    fn timing(
        &self,
        formulas: &mut Vec<Varying>,
        frame: &mut Frame<'w>,
        target: &Target,
    ) -> Result<Option<Timing>, Error> {
        if let Some(period) = &self.period {
            return Ok(Some(Timing::Every(period.lower(frame)?)));
        }
        let mut lower = |duration: &Option<Duration>, part| match duration {
            Some(it) => it.lower((part, &mut *formulas), &self.written.roles, frame, target),
            None => Ok(Digits::default()),
        };
        let [takes, after] = &self.durations;
        let (takes, after) = (lower(takes, Part::Takes)?, lower(after, Part::After)?);
        Ok((!takes.0.is_zero() || !after.0.is_zero()).then_some(Timing::Work { takes, after }))
    }
}

/// Notes where an amount of a single rate is written, for a fix to cite or a mended copy to change.
fn mark(side: Side, good: &Good, lowered: &document::Good, target: &mut Target) {
    let draft = &mut target.assembly.draft;
    let of = lowered.of.as_deref().filter(|&of| of != draft.document.player);
    let (word, span) = (Word::Amount(side, of, &lowered.asset), good.amount.span());
    if good.is_plain() { draft.mark(word, span) } else { draft.mark_derived(word, span) }
}
