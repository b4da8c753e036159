//! A condition as the text that it is read from.

use multiagent_evidence::{Digits, document::TIME};
use multiagent_kernel::{Quantity, SlotId};
use multiagent_model::{Formula, Model};

use super::spelling;
use crate::econ::{RELATIONS, spell_duration};

/// A condition in the model's names and major units.
pub fn condition(model: &Model, formula: &Formula) -> String {
    let join = |parts: &[Formula], word, empty: &str| {
        let parts = parts.iter().map(|part| match part {
            Formula::Compare { .. } => condition(model, part),
            _ => format!("({})", condition(model, part)),
        });
        Some(parts.collect::<Vec<_>>().join(word))
            .filter(|it| !it.is_empty())
            .unwrap_or(empty.into())
    };
    match formula {
        Formula::All(parts) => join(parts, " and ", "true"),
        Formula::Any(parts) => join(parts, " or ", "false"),
        Formula::Compare { sum, op, value } => {
            let places = |slot| model.decimals(slot);
            let finest = sum.iter().map(|&(slot, _)| places(slot)).max().unwrap_or(0);
            let terms = sum.iter().map(|(slot, Digits(weight))| {
                format!("{}{}", times(weight, finest - places(*slot)), name(model, *slot))
            });
            let sum = terms.reduce(|sum, term| sum + " + " + &term).unwrap_or_else(|| "0".into());
            let (op, _) = RELATIONS.iter().find(|it| it.1 == *op).expect("each has a spelling");
            if sum == TIME && model.names().asset(TIME).is_err() {
                return format!("{sum} {op} {}", spell_duration(&value.0));
            }
            format!("{sum} {op} {}", spelling::amount(&value.0, finest))
        }
    }
}

/// What stands before a slot whose asset has this many places fewer than the sum.
fn times(weight: &Quantity, coarser: u32) -> String {
    let unit = Quantity::from(10u8).pow(coarser as usize);
    match (weight / &unit, (weight % &unit).is_zero()) {
        (whole, true) if whole.is_one() => String::new(),
        (whole, true) => format!("{whole} "),
        (_, false) => spelling::amount(weight, coarser) + " ",
    }
}

fn name(model: &Model, slot: SlotId) -> String {
    if model.rules().time().is_some_and(|clock| clock.time == slot) {
        return TIME.to_owned();
    }
    let Some(asset) = model.asset_of(slot) else { return "the turns left".to_owned() };
    let account = Some(model.rules().slot(slot).account).filter(|&it| it != model.player());
    spelling::slot(account.map(|it| model.account_name(it)), &asset.name)
}
