//! `account` and `group`.

use multiagent_evidence::document::{self, Holding};
use multiagent_model::{Error, Errors, Kind, Side, Span, Word, schema::Family};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    assets::{enrol, found},
    parts::{self, Compiler, Good},
    target::Target,
};
use crate::econ::{
    expand::{Families, Frame, SchemaProblem, Scope, Table, Value, Walk, World},
    problem::EconProblem,
    syntax::{Account, Group, Name},
};

type Groups = FxHashMap<String, Table>;

/// A name that is `implied` becomes an empty account, unless it is the name of something else.
pub(super) fn define<'s>(
    accounts: impl Iterator<Item = &'s Account<'s>>,
    implied: impl Iterator<Item = &'s Name<'s>>,
    world: &mut World,
    target: &mut Target,
    errors: &mut Errors,
) -> Result<(), Error> {
    let (mut families, mut groups) = (Families::default(), Groups::default());
    for account in accounts {
        let Err(error) = define_one(account, world, (&mut families, &mut groups), target) else {
            continue;
        };
        // An empty account can stand in for one that other statements need only the name of.
        if account.each.is_some() || !account.name.args.is_empty() || !account.caps.is_empty() {
            return Err(error);
        }
        errors.note(Err(error))?;
        add_empty(&account.name.name, target);
    }
    let mut taken: FxHashSet<_> =
        target.assembly.draft.document.accounts.iter().map(|it| it.name.clone()).collect();
    for name in implied
        .filter(|name| !groups.contains_key(&*name.text) && !world.lets.contains_key(&*name.text))
    {
        if taken.insert(name.text.to_string()) {
            add_empty(name, target);
        }
    }
    target.assembly.provide_player();
    world.learn_words(&everyone(target).cells);
    world.learn_words(families.values().flat_map(|family| &family.cells));
    (world.accounts, world.groups) = (families, groups);
    Ok(())
}

fn add_empty(name: &Name, target: &mut Target) {
    let account = document::Account { name: name.text.to_string(), ..Default::default() };
    target.assembly.add_account(account, name.span);
}

/// The names of all the accounts so far, which from now on are known.
pub(super) fn everyone(target: &mut Target) -> Table {
    let names = target.assembly.draft.document.accounts.iter().map(|it| &it.name);
    target.known.accounts.extend(names.clone().cloned());
    column(names)
}

fn column<'n>(names: impl IntoIterator<Item = &'n String>) -> Table {
    let mut table = Table::of_width(1);
    table.cells.extend(names.into_iter().map(|name| Value::Word(name.as_str().into())));
    table
}

fn define_one<'s>(
    account: &'s Account<'s>,
    world: &World,
    (families, groups): (&mut Families, &mut Groups),
    target: &mut Target,
) -> Result<(), Error> {
    let mut compiler = Compiler::new(Scope::new(world), target);
    let walk = compiler.scope.walk(account.each.as_ref(), true)?;
    let (naming, span) = (compiler.scope.declaration(&account.name)?, account.name.span);
    let (holds, caps) =
        (compiler.goods(&account.holds, false)?, compiler.goods(&account.caps, false)?);
    let label = (Family::Account, naming.base, span);
    let count = compiler.scope.run(span, |frame| {
        let count = target.admit(label, &walk, frame)?;
        let lists: Vec<_> = holds.iter().chain(&caps).map(|good| &good.walk).collect();
        target.admit_parts((&walk, count), &lists, span, frame)?;
        let in_family = found(&naming, families).is_some();
        let mut group =
            in_family.then(|| groups.entry(naming.base.to_owned()).or_insert(column([])));
        walk.run(frame, &mut |frame| {
            let name = frame.name(&naming)?;
            let holds = holdings(&name, &holds, frame, target)?;
            let caps = holdings(&name, &caps, frame, target)?;
            enrol(&naming, frame, families)?;
            group.iter_mut().for_each(|group| group.cells.push(Value::Word(name.as_str().into())));
            target.assembly.add_account(document::Account { name, holds, caps }, span);
            Ok(())
        })?;
        Ok(count)
    })?;
    if account.each.is_some() {
        target.record(label, count);
    }
    Ok(())
}

fn holdings<'w>(
    account: &str,
    goods: &[Good<'_, 'w>],
    frame: &mut Frame<'w>,
    target: &mut Target,
) -> Result<Vec<Holding>, Error> {
    let mut holdings = Vec::new();
    for good in goods {
        good.walk.run(frame, &mut |frame| {
            if let Some((owner, _)) = &good.slot.owner {
                if frame.name(owner)? != account {
                    return Err(frame.error(EconProblem::ForeignHolding, owner.span));
                }
                target.known.accounts.insert(account.to_owned());
            }
            let document::Good { asset, amount, .. } = good.one(frame, target)?;
            target.assembly.draft.mark(Word::Amount(Side::Holds, None, &asset), good.amount.span());
            holdings.push(Holding { asset, amount });
            Ok(())
        })?;
    }
    Ok(holdings)
}

pub(super) fn group<'s>(
    written: impl Iterator<Item = &'s Group<'s>>,
    world: &mut World,
    target: &mut Target,
) -> Result<(), Error> {
    let mut groups = FxHashMap::<&str, (Span, Table)>::default();
    for group in written {
        let (name, span) = (&*group.name.text, group.name.span);
        let mut compiler = Compiler::new(Scope::new(world), target);
        let members = compiler.group(group)?;
        let mut names = compiler.scope.run(span, |frame| {
            let lists: Vec<_> = members.iter().map(|it| &it.walk).collect();
            target.admit_parts((&Walk::default(), 1), &lists, span, frame)?;
            parts::accounts(&members, frame, target)
        })?;
        target.assembly.draft.discard_marks();
        let mut seen = FxHashSet::default();
        names.retain(|name| seen.insert(name.clone()));
        let first = groups.insert(name, (span, column(&names))).map(|(first, _)| first);
        let other = world.groups.contains_key(name) || world.tables.contains_key(name);
        if first.is_some() || other || target.has(Kind::Account, name) {
            let first = first.map(|first| world.sources.locate(first));
            let problem =
                SchemaProblem::Duplicate { kind: "the name", name: name.to_owned(), first };
            return Err(Error::at(problem, world.sources, span));
        }
    }
    world.groups.extend(groups.into_iter().map(|(name, (_, group))| (name.to_owned(), group)));
    Ok(())
}
