//! Why a move is refused, for someone who plays by hand or steps through a plan.

use crate::{Amount, Model, Obstacle, Refusal};

/// A [`Refusal`] itself counts in minor units, which no player knows.
pub(crate) fn refused(model: &Model, refusal: Refusal) -> String {
    let Refusal::Blocked { obstacles } = &refusal else { return refusal.to_string() };
    let in_major_units = |obstacle: &Obstacle| {
        let (Obstacle::Shortfall { account, asset, .. }
        | Obstacle::Guard { account, asset, .. }
        | Obstacle::Cap { account, asset, .. }) = obstacle
        else {
            return obstacle.to_string();
        };
        let decimals = model.decimals((&**account, &**asset)).unwrap_or(0);
        let major = |amount: &Amount| amount.to_major(decimals);
        let (rule, found) = match obstacle {
            Obstacle::Shortfall { needed, missing, .. } => {
                (format!("needs {}", major(needed)), format!("lacks {}", major(missing)))
            }
            Obstacle::Guard { comparison, value, found, .. } => (
                format!("must hold {comparison} {}", major(value)),
                format!("would hold {}", major(found)),
            ),
            Obstacle::Cap { cap, reached, .. } => {
                (format!("may hold {}", major(cap)), format!("would hold {}", major(reached)))
            }
            other => return other.to_string(),
        };
        format!("{account} {rule} {asset}, and {found}")
    };
    obstacles.iter().map(in_major_units).collect::<Vec<_>>().join("; ")
}
