//! Statements to a draft, one kind after another, since a name may be used before it is declared.

mod accounts;
mod assets;
mod clauses;
mod draws;
mod guards;
mod intended;
mod modifiers;
mod parts;
mod play;
mod rates;
mod sets;
mod sums;
mod tables;
mod target;
mod time;

use std::rc::Rc;

use multiagent_evidence::document;
use multiagent_kernel::limits;
use multiagent_model::{Error, Errors, Location, Place, Sources, Span};
use rustc_hash::FxHashSet;

use self::target::{Known, Target, Time};
use super::{
    Outline, Trace,
    expand::{Families, Scope, World},
    lets,
    lexer::Lexer,
    parser::Parser,
    problem::EconProblem,
    syntax::{Assumption, Statement},
};
use crate::{Options, assembly::Assembly};

/// The statements of all the `.econ` files.
pub(crate) struct Program<'a> {
    outline: &'a Outline,
    world: World<'a>,
    known: Known,
    /// All but the rates.
    statements: Vec<Statement<'a>>,
    /// Where each rate starts. There may be millions, so each is read only when it is lowered.
    rates: Vec<Lexer<'a>>,
}

/// The statements of one kind.
macro_rules! each {
    ($statements:expr, $kind:pat => $part:expr) => {
        $statements.iter().filter_map(|it| if let $kind = it { Some($part) } else { None })
    };
}

impl<'a> Program<'a> {
    /// Reads the statements, and works out the `let`s and the tables.
    pub(crate) fn new(
        sources: &'a Sources,
        outline: &'a Outline,
        options: &Options,
    ) -> Result<Self, Error> {
        let (mut world, known) = (World::new(sources), Known::default());
        world.trace = outline.trace.as_deref();
        // The files may be read in a second way, if the first fails.
        world.trace(|trace| *trace = Trace::default());
        let mut program = Self { outline, world, known, statements: Vec::new(), rates: Vec::new() };
        for &file in &outline.files {
            // A fault in an earlier rate comes first, and may be the cause.
            program.read(file).map_err(|error| {
                program.rates.iter().find_map(|&rate| program.parse(rate).err()).unwrap_or(error)
            })?;
        }
        let Self { statements, world, .. } = &mut program;
        let lets = statements.extract_if(.., |it| matches!(it, Statement::Let(_)));
        let lets: Vec<_> = lets
            .filter_map(|it| if let Statement::Let(it) = it { Some(Rc::new(it)) } else { None })
            .collect();
        lets::evaluate(&lets, &options.set, world)?;
        let tables: Vec<_> = each!(statements, Statement::Table(it) => it).collect();
        tables::fill(&tables, outline, options, world)?;
        statements.retain(|statement| !matches!(statement, Statement::Table(_)));
        Ok(program)
    }

    fn read(&mut self, file: usize) -> Result<(), Error> {
        let sources = self.world.sources;
        let before = self.len();
        for lexer in Lexer::statements(sources.text(file), file) {
            let mut words = lexer;
            let (first, limit) = (words.next(), limits::RATES + limits::SLOTS);
            if self.len() == limit {
                let problem = EconProblem::TooMany { what: "statements", limit };
                return Err(Error::at(problem, sources, first.span));
            } else if matches!(first.text, "rate" | "every")
                || first.text == "intended" && matches!(words.next().text, "rate" | "every")
            {
                self.rates.push(lexer);
            } else {
                self.statements.push(self.parse(lexer)?);
            }
        }
        if self.len() == before {
            return Err(Error::in_file(EconProblem::Empty, sources.name(file)));
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.statements.len() + self.rates.len()
    }

    fn parse(&self, start: Lexer<'a>) -> Result<Statement<'a>, Error> {
        Parser::new(self.world.sources, start, &self.outline.lets).statement()
    }

    /// The position among the sources of what each `table` is read from.
    pub(crate) fn table_sources(&self) -> impl Iterator<Item = usize> {
        self.world.tables.values().filter_map(|table| Some(table.spans.first()?.file()))
    }

    /// Whether there was no `.econ` file.
    pub(crate) fn is_empty(&self) -> bool {
        self.outline.files.is_empty()
    }

    /// The first pass: what other statements, and other files, depend on.
    pub(crate) fn declare(&mut self, assembly: &mut Assembly) -> Result<(), Error> {
        let Self { statements, world, known, .. } = self;
        let (mut target, mut families) = (Target::new(assembly, known), Families::default());
        let (mut currency, mut turns) = (None, None);
        Errors::each(&*statements, |statement| {
            match statement {
                Statement::Currency(it) => {
                    once(&mut currency, it.names[0].span, EconProblem::SecondCurrency, world)?;
                    assets::declare(it, world, &mut families, &mut target)?;
                    let document = &mut target.assembly.draft.document;
                    document.currency = document.assets.last().map(|it| it.name.clone());
                }
                Statement::Assets(it) => assets::declare(it, world, &mut families, &mut target)?,
                Statement::Turns(number) => {
                    once(&mut turns, number.span, EconProblem::SecondTurns, world)?;
                    let mut scope = Scope::new(world);
                    let amount = parts::Amount::new(number, &mut scope)?;
                    let draft = &mut target.assembly.draft;
                    draft.document.turns =
                        Some(scope.run(number.span, |frame| amount.with(0, frame))?);
                    draft.declare(Place::Turns, number.span);
                }
                Statement::Assumption(Assumption { name, text, resolved }) => {
                    let (draft, id) = (&mut target.assembly.draft, name.text.to_string());
                    draft.declare(Place::Assumption(draft.document.assumptions.len()), name.span);
                    let (text, resolved) = (text.to_string(), *resolved);
                    draft.document.assumptions.push(document::Assumption { id, text, resolved });
                }
                _ => {}
            }
            Ok(())
        })?;
        world.learn_words(families.values().flat_map(|family| &family.cells));
        world.assets = families;
        statements.retain(|statement| !matches!(statement, Statement::Assets(_)));
        Errors::each(&*statements, |statement| match statement {
            Statement::Set(it) => sets::declare(it, world, &mut target),
            Statement::Modifier(it) => modifiers::declare(it, world, &mut target),
            Statement::Intended(it) => intended::declare(it, world, &mut target),
            _ => Ok(()),
        })
    }

    /// The second pass, once the other files have declared their assets. If there are any such
    /// files, the model is `open`: they may still add accounts and assets.
    pub(crate) fn define(&mut self, open: bool, assembly: &mut Assembly) -> Result<(), Error> {
        Errors::gather(|errors| {
            self.define_parties(open, assembly, errors)?;
            self.check_formulas(assembly)?;
            errors.note(self.define_sets(assembly))?;
            errors.note(self.define_rates(assembly))?;
            errors.note(assembly.define_members())?;
            // No other file adds a name, so the last pass can tell its own faults too.
            if errors.any() && !open { self.finish(assembly) } else { Ok(()) }
        })
    }

    /// Accounts, groups, players and the names of invariants: all that a rate refers to.
    fn define_parties(
        &mut self,
        open: bool,
        assembly: &mut Assembly,
        errors: &mut Errors,
    ) -> Result<(), Error> {
        let Self { statements, world, known, .. } = self;
        known.open = open;
        let target = &mut Target::new(assembly, known);
        let (groups, players) = (
            each!(statements, Statement::Group(it) => it),
            each!(statements, Statement::Players(it) => it),
        );
        let named: FxHashSet<_> = groups.clone().map(|group| &group.name.text).collect();
        let members = players.clone().filter(|it| it.each.is_none()).flat_map(|it| &it.members);
        let implied = members.filter(|it| it.args.is_empty() && !named.contains(&it.name.text));
        accounts::define(
            each!(statements, Statement::Account(it) => it),
            implied.map(|it| &it.name),
            world,
            target,
            errors,
        )?;
        world.parties = (!open).then(|| accounts::everyone(target));
        accounts::group(groups, world, target)?;
        accounts::group(players.clone(), world, target)?;
        players.into_iter().try_for_each(|players| play::enrol(players, world, target))?;
        Errors::each(each!(statements, Statement::Invariant(it) => it), |invariant| {
            sums::announce(invariant, world, target)
        })
    }

    /// Finds the faults of each `let` that has no one value, now that its names are declared.
    fn check_formulas(&mut self, assembly: &mut Assembly) -> Result<(), Error> {
        let target = Target::new(assembly, &mut self.known);
        let mut lets: Vec<_> = self.world.formulas.values().collect();
        lets.sort_by_key(|it| it.name.span);
        // A `let` that uses one with a fault has the same fault.
        let mut seen = FxHashSet::default();
        Errors::each(lets, |written| {
            let mut scope = Scope::new(&self.world);
            match target.holdings(&[], |it| scope.reading(it, |scope| scope.try_out(written))) {
                Err(error) if !seen.insert(error.span()) => Ok(()),
                checked => checked,
            }
        })
    }

    fn define_sets(&mut self, assembly: &mut Assembly) -> Result<(), Error> {
        let target = &mut Target::new(assembly, &mut self.known);
        Errors::each(each!(self.statements, Statement::Set(it) => it), |set| {
            sets::define(set, &self.world, target)
        })
    }

    fn define_rates(&mut self, assembly: &mut Assembly) -> Result<(), Error> {
        self.known.time = Time::Refused;
        let defined = Errors::each(std::mem::take(&mut self.rates), |start| {
            let Statement::Rate(rate) = self.parse(start)? else { return Ok(()) };
            rates::define(&rate, &self.world, &mut Target::new(assembly, &mut self.known))
        });
        time::name_periodic(&mut Target::new(assembly, &mut self.known));
        defined
    }

    /// The last pass, once every file has added its accounts.
    pub(crate) fn finish(&mut self, assembly: &mut Assembly) -> Result<(), Error> {
        let Self { statements, world, known, .. } = self;
        known.open = false;
        world.trace(|trace| assembly.draft.modified.iter().for_each(|it| trace.share(it)));
        let target = &mut Target::new(assembly, known);
        world.everyone = Some(accounts::everyone(target));
        let (mut minimize, mut audited) = (None, None);
        Errors::each(&*statements, |statement| {
            let reads_time = matches!(
                statement,
                Statement::Goal(..)
                    | Statement::End(_)
                    | Statement::Minimize(..)
                    | Statement::Policy(..)
            );
            target.known.time = if reads_time { Time::Read } else { Time::Unknown };
            match statement {
                Statement::Allow(good, per) => time::allow(good, per, world, target),
                Statement::Target(span, terms) => {
                    once(&mut audited, *span, EconProblem::SecondTarget, world)?;
                    sums::audited(terms, *span, world, target)
                }
                Statement::Invariant(it) => sums::invariant(it, world, target),
                Statement::Label(it) => sets::label(it, world, target),
                Statement::Goal(span, guards) => sums::goal(guards, *span, world, target),
                Statement::View(whose, seen) => play::view(whose, seen, world, target),
                Statement::Reward(whose, terms) => play::reward(whose, terms, world, target),
                Statement::End(ends) => play::end(ends, world, target),
                Statement::Policy(name, choices) => play::policy(name, choices, world, target),
                Statement::Minimize(span, costs) => {
                    once(&mut minimize, *span, EconProblem::SecondMinimize, world)?;
                    costs.iter().try_for_each(|cost| sums::cost(cost, *span, world, target))
                }
                _ => Ok(()),
            }
        })?;
        target.known.time = Time::Read;
        sums::require_goal(each!(statements, Statement::Goal(span, _) => *span).next(), target)?;
        Errors::each(each!(statements, Statement::Estimate(it) => it), |estimate| {
            sums::estimate(estimate, world, target)
        })
    }
}

/// Notes a statement that a model may have only one of.
fn once(
    seen: &mut Option<Span>,
    span: Span,
    second: fn(Location) -> EconProblem,
    World { sources, .. }: &World,
) -> Result<(), Error> {
    match seen.replace(span) {
        Some(first) => Err(Error::at(second(sources.locate(first)), sources, span)),
        None => Ok(()),
    }
}
