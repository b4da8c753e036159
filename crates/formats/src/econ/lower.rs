//! Statements to a draft, in two passes, since a name may be used before it is declared.

use multiagent_evidence::{Digits, Kind, Place, document};
use multiagent_kernel::{Comparison, Quantity, limits};
use multiagent_model::{Error, Side, Span, Word, parse_amount};

use super::{
    problem::EconProblem,
    syntax::{Account, Asset, Assumption, Good, Guard, Number, Rate, Slot, Statement, Test},
};
use crate::assembly::Assembly;

/// The first pass: what other statements, and tables, depend on.
pub(crate) fn declare(statements: &[Statement], assembly: &mut Assembly) -> Result<(), Error> {
    let (mut currency, mut turns): (Option<Span>, Option<Span>) = (None, None);
    for statement in statements {
        match statement {
            Statement::Currency(asset) => {
                let span = asset.name.span;
                if let Some(first) = currency.replace(span) {
                    let first = assembly.draft.sources().locate(first);
                    return Err(assembly.draft.error(EconProblem::SecondCurrency(first), span));
                }
                declare_asset(asset, assembly)?;
                assembly.draft.document.currency = Some(asset.name.text.to_string());
            }
            Statement::Assets(assets) => {
                assets.iter().try_for_each(|asset| declare_asset(asset, assembly))?;
            }
            Statement::Turns(number) => {
                if let Some(first) = turns.replace(number.span) {
                    let first = assembly.draft.sources().locate(first);
                    return Err(assembly.draft.error(EconProblem::SecondTurns(first), number.span));
                }
                assembly.draft.document.turns = Some(Digits(minor(*number, 0, assembly)?));
                assembly.draft.declare(Place::Turns, number.span);
            }
            Statement::Assumption(Assumption { name, text, resolved }) => {
                let (draft, id) = (&mut assembly.draft, name.text.to_string());
                draft.declare(Place::Assumption(draft.document.assumptions.len()), name.span);
                let (text, resolved) = (text.to_string(), *resolved);
                draft.document.assumptions.push(document::Assumption { id, text, resolved });
            }
            Statement::Account(_) | Statement::Rate(_) => {}
        }
    }
    Ok(())
}

/// The second pass, once every asset is declared.
pub(crate) fn define(statements: Vec<Statement>, assembly: &mut Assembly) -> Result<(), Error> {
    for statement in &statements {
        if let Statement::Account(account) = statement {
            define_account(account, assembly)?;
        }
    }
    for statement in statements {
        if let Statement::Rate(rate) = statement {
            define_rate(rate, assembly)?;
        }
    }
    Ok(())
}

fn minor(number: Number, decimals: u32, assembly: &Assembly) -> Result<Quantity, Error> {
    parse_amount(number.text, decimals)
        .map_err(|problem| assembly.draft.error(problem, number.span))
}

fn declare_asset(asset: &Asset, assembly: &mut Assembly) -> Result<(), Error> {
    let decimals = match asset.decimals {
        Some(number) => match u32::try_from(minor(number, 0, assembly)?) {
            Ok(places @ ..=limits::DECIMALS) => places,
            _ => return Err(assembly.draft.error(EconProblem::TooManyDecimals, number.span)),
        },
        None => 0,
    };
    let max = asset.max.map(|max| minor(max, decimals, assembly).map(Digits)).transpose()?;
    let name = asset.name.text.to_string();
    assembly.add_asset(document::Asset { name, decimals, max }, asset.name.span);
    Ok(())
}

fn define_account(account: &Account, assembly: &mut Assembly) -> Result<(), Error> {
    let mut holds = Vec::new();
    for good in &account.holds {
        if let Some(other) = good.slot.account.as_ref().filter(|it| it.text != account.name.text) {
            return Err(assembly.draft.error(EconProblem::ForeignHolding, other.span));
        }
        let document::Good { asset, amount, .. } = lower_good(good, Side::Holds, assembly)?;
        holds.push(document::Holding { asset, amount });
    }
    let name = account.name.text.to_string();
    assembly.add_account(document::Account { name, holds, caps: Vec::new() }, account.name.span);
    Ok(())
}

fn define_rate(rate: Rate, assembly: &mut Assembly) -> Result<(), Error> {
    let mut goods = |goods: &[Good], side| -> Result<Vec<_>, Error> {
        goods.iter().map(|good| lower_good(good, side, assembly)).collect()
    };
    let lowered = document::Rate {
        name: rate.name.text.into_owned(),
        intended: rate.intended,
        consume: goods(&rate.consume, Side::Consume)?,
        produce: goods(&rate.produce, Side::Produce)?,
        keep: goods(&rate.keep, Side::Keep)?,
        guards: rate.guards.iter().map(|it| lower_guard(it, assembly)).collect::<Result<_, _>>()?,
        ..document::Rate::default()
    };
    assembly.add_rate(lowered, rate.name.span);
    Ok(())
}

fn lower_slot(slot: &Slot, assembly: &mut Assembly) -> (Option<String>, String) {
    if let Some(account) = &slot.account {
        assembly.draft.mark(Word::Name(Kind::Account, &account.text), account.span);
    }
    assembly.draft.mark(Word::Name(Kind::Asset, &slot.asset.text), slot.asset.span);
    (slot.account.as_ref().map(|account| account.text.to_string()), slot.asset.text.to_string())
}

fn lower_good(good: &Good, side: Side, assembly: &mut Assembly) -> Result<document::Good, Error> {
    let (of, asset) = lower_slot(&good.slot, assembly);
    let Number { text, span } =
        good.amount.unwrap_or(Number { text: "1", span: good.slot.asset.span });
    let other =
        of.as_deref().filter(|&of| side != Side::Holds && of != assembly.draft.document.player);
    assembly.draft.mark(Word::Amount(side, other, &asset), span);
    Ok(document::Good { amount: assembly.amount(text, &asset, span)?, of, asset })
}

/// Balances are whole numbers of minor units, so `>` and `<` have exact rewrites.
fn lower_guard(guard: &Guard, assembly: &mut Assembly) -> Result<document::Guard, Error> {
    let (of, asset) = lower_slot(&guard.slot, assembly);
    let Digits(value) = assembly.amount(guard.value.text, &asset, guard.value.span)?;
    let (op, value) = match guard.test {
        Test::AtLeast => (Comparison::AtLeast, value),
        Test::AtMost => (Comparison::AtMost, value),
        Test::Exactly => (Comparison::Exactly, value),
        Test::Above => (Comparison::AtLeast, value + 1u8),
        Test::Below if value.is_zero() => {
            return Err(assembly.draft.error(EconProblem::BelowZero, guard.value.span));
        }
        Test::Below => (Comparison::AtMost, value - 1u8),
    };
    Ok(document::Guard { of, asset, op, value: Digits(value) })
}
