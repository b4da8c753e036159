//! `players`, `view`, `reward`, `end when` and `policy`.

use multiagent_evidence::{
    Digits,
    document::{self, Choice, Player, Policy, Weight},
};
use multiagent_kernel::limits;
use multiagent_model::{Error, Kind, Place, Span, Word, algebra, schema::Family};

use super::{guards, parts::Compiler, sums, target::Target};
use crate::econ::{
    expand::{Frame, Naming, SchemaProblem, Scope, Value, Walk, World},
    syntax::{Group, Guards, Member, Name, Seen, Term, Whose},
};

/// Makes players of the accounts in the group that the `players` statement has declared.
pub(super) fn enrol(written: &Group, world: &World, target: &mut Target) -> Result<(), Error> {
    let span = written.name.span;
    let names = world.groups[&*written.name.text].cells.iter().filter_map(Value::word);
    names.for_each(|name| seat(name, span, target));
    if target.known.players.is_empty() {
        return Err(Error::at(SchemaProblem::Misplaced("there is no player"), world.sources, span));
    }
    Ok(())
}

fn seat(account: &str, span: Span, target: &mut Target) {
    let draft = &mut target.assembly.draft;
    target.known.players.insert(account.to_owned(), draft.document.players.len());
    draft.declare(Place::Contender(draft.document.players.len()), span);
    draft.document.players.push(Player { account: account.to_owned(), ..Player::default() });
}

/// The position of a player. With no `players` statement, the first account is the only one.
fn position(name: &str, span: Span, frame: &Frame, target: &mut Target) -> Result<usize, Error> {
    if target.known.players.is_empty() {
        seat(&target.assembly.draft.document.player.clone(), span, target);
    }
    let players = &target.known.players;
    let unknown = || SchemaProblem::unknown("player", name, players.keys().map(String::as_str));
    players.get(name).copied().ok_or_else(|| frame.error(unknown(), span))
}

/// A bare asset is the first account's. Where that is a player, and another is being spoken of, the
/// writer more likely meant the other's.
fn refuse_bare(
    player: &str,
    asset: &str,
    span: Span,
    frame: &Frame,
    target: &Target,
) -> Result<(), Error> {
    let first = &target.assembly.draft.document.player;
    if player == first || !target.known.players.contains_key(first) {
        return Ok(());
    }
    let (first, player, asset) = (first.clone(), player.to_owned(), asset.to_owned());
    Err(frame.error(SchemaProblem::Bare { first, player, asset }, span))
}

/// The player or the role that fires a rate. Its `flexible` slots are not yet among its goods.
pub(super) fn mover<'r>(
    by: &Naming,
    rate: &'r document::Rate,
    flexible: impl Iterator<Item = (&'r Option<String>, &'r String)>,
    frame: &mut Frame,
    target: &mut Target,
) -> Result<String, Error> {
    let name = frame.name(by)?;
    let role = rate.roles.iter().find(|role| role.name == name);
    for player in role.map_or(std::slice::from_ref(&name), |role| &role.accounts) {
        position(player, by.span, frame, target)?;
    }
    let prizes = rate.outcomes.iter().flat_map(|outcome| &outcome.produce);
    let goods = prizes.chain(&rate.consume).chain(&rate.produce).chain(&rate.keep);
    let guards = rate.guards.iter().map(|it| (&it.of, &it.asset));
    let varying = rate.varying().filter_map(|it| it.part.place()).chain(algebra::places_read(rate));
    let varying = varying.map(|it| (&it.of, &it.asset));
    let mut slots =
        goods.map(|it| (&it.of, &it.asset)).chain(guards).chain(varying).chain(flexible);
    if let Some((_, asset)) = slots.find(|slot| slot.0.is_none()) {
        refuse_bare(&name, asset, by.span, frame, target)?;
    }
    Ok(name)
}

/// The players that a statement is about.
struct Players<'m, 'w> {
    walk: Walk<'w>,
    naming: Naming<'m>,
}

impl<'m, 'w> Players<'m, 'w> {
    fn new(whose: &'m Whose, compiler: &mut Compiler<'_, 'w>) -> Result<Self, Error> {
        let mut walk = compiler.scope.walk(whose.each.as_ref(), true)?;
        Ok(Self { naming: compiler.accounts(&whose.player, &mut walk)?, walk })
    }

    /// Visits each, with its name and position, once the parts of the statement are counted.
    fn each(
        &self,
        lists: &[&Walk<'w>],
        frame: &mut Frame<'w>,
        target: &mut Target,
        mut visit: impl FnMut(&str, usize, &mut Frame<'w>, &mut Target) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let span = self.naming.span;
        let count = target.admit((Family::Account, self.naming.base, span), &self.walk, frame)?;
        target.admit_parts((&self.walk, count), lists, span, frame)?;
        self.walk.run(frame, &mut |frame| {
            let name = frame.name(&self.naming)?;
            visit(&name, position(&name, span, frame, target)?, frame, target)
        })
    }
}

pub(super) fn view<'m>(
    whose: &'m Whose,
    seen: &'m [Seen],
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let mut compiler = Compiler::new(Scope::new(world), target);
    let players = Players::new(whose, &mut compiler)?;
    let parts = seen.iter().map(|seen| compiler.seen(seen)).collect::<Result<Vec<_>, _>>()?;
    let lists: Vec<_> = parts.iter().map(|part| &part.walk).collect();
    compiler.scope.run(whose.player.span, |frame| {
        players.each(&lists, frame, target, |player, at, frame, target| {
            let mut view = Vec::new();
            for part in &parts {
                part.walk.run(frame, &mut |frame| {
                    let mut name = |kind, naming: &Option<Naming>| {
                        naming.as_ref().map(|it| target.refer(kind, it, frame)).transpose()
                    };
                    let (mut account, asset) =
                        (name(Kind::Account, &part.owner)?, name(Kind::Asset, &part.asset)?);
                    if let Some((naming, asset)) =
                        part.asset.as_ref().zip(asset.as_ref()).filter(|_| part.is_bare)
                    {
                        refuse_bare(player, asset, naming.span, frame, target)?;
                        account = Some(target.assembly.draft.document.player.clone());
                    }
                    view.push(document::Seen { account, asset });
                    Ok(())
                })?;
            }
            target.assembly.draft.document.players[at].view.get_or_insert_default().extend(view);
            Ok(())
        })
    })
}

pub(super) fn reward<'m>(
    whose: &'m Whose,
    terms: &'m [Term<'m>],
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let mut compiler = Compiler::new(Scope::new(world), target);
    if terms.is_empty() {
        return Err(compiler.misplaced("a reward needs a term", whose.player.span));
    }
    let (players, terms) =
        (Players::new(whose, &mut compiler)?, sums::weighted(terms, &mut compiler)?);
    let lists: Vec<_> = terms.iter().map(|term| &term.walk).collect();
    compiler.scope.run(whose.player.span, |frame| {
        players.each(&lists, frame, target, |player, at, frame, target| {
            let mut rewards = Vec::new();
            sums::each_weight(&terms, frame, target, |frame, target, weight, size, span| {
                if weight.of.is_none() {
                    refuse_bare(player, &weight.asset, span, frame, target)?;
                }
                let size = sums::whole(size, "a weight in a reward", span, frame)?;
                rewards.push(Weight { weight: Digits(size), ..weight });
                Ok(())
            })?;
            target.assembly.draft.document.players[at].rewards.extend(rewards);
            Ok(())
        })
    })
}

pub(super) fn end(ends: &[Guards], world: &World, target: &mut Target) -> Result<(), Error> {
    for end in ends {
        let span = end.guards[0].span();
        for guard in guards::listed(std::slice::from_ref(end), span, world, target)?
            .into_iter()
            .take(limits::ENDS + 1)
        {
            let draft = &mut target.assembly.draft;
            draft.declare(Place::End(draft.document.ends.len()), span);
            draft.document.ends.push(guard);
        }
    }
    Ok(())
}

pub(super) fn policy(
    name: &Name,
    written: &[(Member, Vec<Guards>)],
    world: &World,
    target: &mut Target,
) -> Result<(), Error> {
    let mut choices = Vec::new();
    for (rate, conditions) in written {
        let (mut scope, span) = (Scope::new(world), rate.span);
        let naming = scope.reference(rate, |_| false)?;
        let rate = scope.run(span, |frame| frame.name(&naming))?;
        target.assembly.draft.mark(Word::Name(Kind::Rate, &rate), span);
        choices.push(Choice { rate, guards: guards::listed(conditions, span, world, target)? });
    }
    let draft = &mut target.assembly.draft;
    draft.declare(Place::Policy(draft.document.policies.len()), name.span);
    draft.document.policies.push(Policy { name: name.text.to_string(), choices });
    Ok(())
}
