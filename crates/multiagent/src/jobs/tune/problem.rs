//! What can be wrong with the options of a tuning.

use multiagent_model::Problem;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadTuning {
    #[error("give either a target income, or a goal and the time that it should take")]
    Aim,
    #[error("a target income is a number of 0 or more, such as 1500 or 12.50")]
    Income,
    #[error("a target time is above 0 and has a unit, such as `30 days`")]
    Time,
    #[error("a tolerance is a share such as `1%`, or is written like the target")]
    Tolerance,
    #[error("no number may change")]
    NothingVaries,
    #[error("`{0}` does not end in bounds or a step")]
    Bounds(String),
    #[error("the bounds in `{0}` leave no room, as the first is above the second")]
    Crossed(String),
    #[error("`{dial}` is {today}, so its bounds and its step cannot be written as `{written}`")]
    Unit { dial: String, today: String, written: String },
    #[error("`{dial}` cannot move in steps of {step}, as its asset has too few decimal places")]
    Step { dial: String, step: String },
    #[error("`{name}` is no rate, `let` or cell with a number in it")]
    Unknown { name: String, near: Option<String> },
    #[error("no rate of `{0}` has such an amount that is written as a number")]
    NoAmount(String),
}

impl Problem for BadTuning {
    fn code(&self) -> &'static str {
        match self {
            Self::Unknown { .. } => "unknown-name",
            _ => "usage",
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Aim => "as in `--income 1500`, or `--until 'house >= 1'` with `--time '30 days'`".into(),
            Self::Unknown { near: Some(near), .. } => format!("did you mean `{near}`?"),
            Self::NothingVaries | Self::Unknown { .. } => {
                "name rates as in `sell(*)`, an amount as in `mine.energy`, a `let`, or a cell as in `game.xlsx:crops!C2`".into()
            }
            Self::Bounds(_) => {
                "write `NAME=FROM..TO:STEP` or a part of it, as in `=10..80:5`, `=-20%..+50%`, `=..200` or `=:5`".into()
            }
            Self::Unit { .. } => {
                "write them as the number is written; a bound with a sign, such as `-20%` or `+5`, counts from today's value".into()
            }
            Self::NoAmount(_) => {
                "name the asset, as in `mine.energy`, or the `let` or the cell that the amount is worked out from; write an amount after `up to` as a `let`".into()
            }
            _ => return None,
        })
    }
}
