//! A condition on a state: guards over sums, joined by `and` and `or`, with brackets.

use multiagent_evidence::Digits;
use multiagent_kernel::{Quantity, SlotId};
use multiagent_model::{Error, Formula, Model, Problem, Relation, Sources, Span, parse_amount};

use super::{
    expand::{SchemaProblem, Scope, World},
    lexer::{Kind, Lexer},
    parser::{LetNames, Parser},
    problem::Expected,
    syntax::{Member, Owner, Slot},
    units::SECOND,
};
use crate::File;

/// Levels of brackets. Each is four levels of JSON in evidence, which must be read again.
const NESTING: usize = 16;
/// Each relation, and how it is written.
pub(crate) const RELATIONS: [(&str, Relation); 6] = [
    (">=", Relation::Gte),
    ("<=", Relation::Lte),
    ("==", Relation::Eq),
    (">", Relation::Gt),
    ("<", Relation::Lt),
    ("!=", Relation::Ne),
];

#[derive(Debug, thiserror::Error)]
enum ConditionProblem {
    #[error("nothing in the model gives `{0}` any `{1}`")]
    NeverHeld(String, String),
    #[error("brackets are nested more than {NESTING} deep")]
    TooDeep,
    #[error("a condition can add balances, but not subtract them")]
    Minus,
    #[error("a condition names each account, and has no `*`")]
    Every,
}

impl Problem for ConditionProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::NeverHeld(..) => "unknown-name",
            Self::TooDeep => "too-large",
            Self::Minus | Self::Every => "not-supported",
        }
    }

    fn help(&self) -> Option<String> {
        matches!(self, Self::Minus)
            .then(|| "a name with a `-` in it goes in double quotes".to_owned())
    }
}

impl File {
    /// Reads the whole text as a condition on the states of a model.
    pub fn condition(&self, model: &Model) -> Result<Formula, Error> {
        let mut sources = Sources::default();
        let file = sources.add(self.name.clone(), String::from_utf8_lossy(&self.bytes).into());
        let lets = LetNames::default();
        let parser = Parser::new(&sources, Lexer::unbroken(sources.text(file), file), &lets);
        let mut reader = Reader { parser, world: World::new(&sources), model, depth: 0 };
        let formula = reader.any()?;
        reader.parser.expect("", Expected::ConditionEnd).map(|_| formula)
    }
}

/// The account, if it names one, and the asset of a text such as `shop(1).at(3,4)`, each as a model
/// spells it.
pub fn slot_names(text: &str) -> Option<(Option<String>, String)> {
    let (mut sources, lets) = (Sources::default(), LetNames::default());
    let file = sources.add(String::new(), text.to_owned());
    let mut parser = Parser::new(&sources, Lexer::unbroken(sources.text(file), file), &lets);
    let Slot { owner, asset } =
        parser.guarded_slot().ok().filter(|_| parser.token.kind == Kind::End)?;
    let world = World::new(&sources);
    let spelt = |member| name(&world, member).ok().map(|(name, _)| name);
    match &owner {
        Owner::Implied => Some((None, spelt(&asset)?)),
        Owner::Named(account) => Some((Some(spelt(account)?), spelt(&asset)?)),
        Owner::Every(_) => None,
    }
}

fn name(world: &World, member: &Member) -> Result<(String, Span), Error> {
    let mut scope = Scope::new(world);
    let naming = scope.reference(member, |_| false)?;
    Ok((scope.run(member.span, |frame| frame.name(&naming))?, member.span))
}

struct Reader<'a> {
    parser: Parser<'a, 'a>,
    world: World<'a>,
    model: &'a Model,
    depth: usize,
}

impl Reader<'_> {
    fn any(&mut self) -> Result<Formula, Error> {
        Ok(join(self.list("or", Self::all)?, Formula::Any))
    }

    fn all(&mut self) -> Result<Formula, Error> {
        Ok(join(self.list("and", Self::part)?, Formula::All))
    }

    fn part(&mut self) -> Result<Formula, Error> {
        if self.parser.token.text != "(" {
            return self.comparison();
        }
        let open = self.parser.advance();
        if self.depth == NESTING {
            return Err(self.parser.error(ConditionProblem::TooDeep, open.span));
        }
        self.depth += 1;
        let inside = self.any()?;
        self.depth -= 1;
        self.parser.expect(")", Expected::Bracket).map(|_| inside)
    }

    /// Each term is in its own major units, so the sum is counted in the finest of them.
    fn comparison(&mut self) -> Result<Formula, Error> {
        let terms = self.list("+", Self::term)?;
        let written = RELATIONS.into_iter().find(|it| it.0 == self.parser.token.text);
        let (_, op) = written.ok_or_else(|| self.parser.expected(Expected::Relation))?;
        self.parser.advance();
        let is_time = |slot| self.model.rules().time().is_some_and(|clock| clock.time == slot);
        let places = |slot| self.model.decimals(slot);
        let has_time = terms.iter().any(|&(slot, _)| is_time(slot));
        let finest = terms.iter().map(|&(slot, _)| places(slot)).max().unwrap_or(0);
        let sum = terms.into_iter().map(|(slot, times)| {
            (slot, Digits(times * Quantity::from(10u8).pow((finest - places(slot)) as usize)))
        });
        let (sum, number) = (sum.collect(), self.parser.number()?);
        let value = parse_amount(number.text, finest);
        let mut value = value.map_err(|cause| self.parser.error(cause, number.span))?;
        if has_time && let Some(unit) = self.parser.take_unit() {
            value *= unit / SECOND;
        }
        Ok(Formula::Compare { sum, op, value: Digits(value) })
    }

    /// `potion`, `2 potion` or `2 * potion`.
    fn term(&mut self) -> Result<(SlotId, Quantity), Error> {
        let (mut times, next) = (Quantity::ONE, self.parser.peek());
        if self.parser.token.kind == Kind::Number && (next.is_name() || next.text == "*") {
            let number = self.parser.advance();
            times =
                parse_amount(number.text, 0).map_err(|it| self.parser.error(it, number.span))?;
            if next.text == "*" {
                self.parser.advance();
            }
        }
        let slot = self.parser.guarded_slot()?;
        if self.parser.token.text == "-" {
            return Err(self.parser.error(ConditionProblem::Minus, self.parser.token.span));
        }
        Ok((self.resolve(&slot)?, times))
    }

    fn resolve(&self, Slot { owner, asset }: &Slot) -> Result<SlotId, Error> {
        let (model, names) = (self.model, self.model.names());
        let unknown = |kind, (name, span): &(String, Span), declared: Vec<&str>| {
            self.parser.error(SchemaProblem::unknown(kind, name, declared), *span)
        };
        let accounts = || model.document().accounts.iter().map(|it| &*it.name).collect();
        let assets = || model.document().assets.iter().map(|it| &*it.name).collect();
        let owner = match owner {
            Owner::Implied => model.player(),
            Owner::Every(span) => return Err(self.parser.error(ConditionProblem::Every, *span)),
            Owner::Named(account) => {
                let name = name(&self.world, account)?;
                names.account(&name.0).map_err(|_| unknown("account", &name, accounts()))?
            }
        };
        let asset = name(&self.world, asset)?;
        let held = names.asset_or_time(&asset.0).map_err(|_| unknown("asset", &asset, assets()))?;
        model.rules().slot_of(owner, held).ok_or_else(|| {
            let owner = model.account_name(owner).to_owned();
            self.parser.error(ConditionProblem::NeverHeld(owner, asset.0), asset.1)
        })
    }

    fn list<T>(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = vec![item(self)?];
        while self.parser.token.text == separator {
            self.parser.advance();
            items.push(item(self)?);
        }
        Ok(items)
    }
}

fn join(parts: Vec<Formula>, joined: fn(Vec<Formula>) -> Formula) -> Formula {
    <[Formula; 1]>::try_from(parts).map_or_else(joined, |[only]| only)
}
