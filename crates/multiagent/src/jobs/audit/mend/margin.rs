//! How far past break-even a mend goes.

use multiagent_audit::Ratio;
use multiagent_model::Problem;

use crate::{Error, reprice::decimal};

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a percentage below 100%")]
struct BadMargin(String);

impl Problem for BadMargin {
    fn code(&self) -> &'static str {
        "usage"
    }

    fn help(&self) -> Option<String> {
        Some("write one such as 5% or 2.5%".to_owned())
    }
}

/// The part that a margin stands for: 1/20 for `5%`. A bare `5` or `0.05` could mean either.
pub(crate) fn parse(text: &str) -> Result<Ratio, Error> {
    let digits = text.trim().strip_suffix('%').or(Some("0").filter(|_| text.trim() == "0"));
    let part = digits.and_then(decimal).map(|percent| percent / Ratio::from(100));
    part.filter(|part| *part < Ratio::ONE).ok_or_else(|| Error::of(BadMargin(text.to_owned())))
}
