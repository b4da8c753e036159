//! A whole state, in a form that can be stored.

use multiagent_evidence::Pairs;
use multiagent_kernel as kernel;
use serde::{Deserialize, Serialize};

use crate::{Amount, Economy, Error, Model, error::Misuse};

/// The format of a snapshot that this engine writes.
const SCHEMA_VERSION: u32 = 1;

/// A whole state in canonical form: equal states of one version of a model have equal snapshots,
/// and serialize to the same bytes.
///
/// In JSON it is `{"schemaVersion": 1, "version": "sha256:…", "balances": {"player.gold": "40"}}`.
/// Empty slots are left out, and `turns` holds the turns that are left. With chance, `seed`,
/// `draws` and `pending` hold Nature's balances. With time, `time` holds the milliseconds that have
/// passed, and the names that start with `clock.` hold all that is [due](Economy::due).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Snapshot {
    schema_version: u32,
    version: String,
    balances: Pairs,
}

impl Snapshot {
    /// The version of the model that it is a state of.
    pub fn version(&self) -> &str {
        &self.version
    }
}

impl Economy {
    /// The whole state.
    pub fn snapshot(&self) -> Snapshot {
        let model = self.model.checked();
        let held = self.state.snapshot().0.into_iter();
        let mut held: Vec<_> = held.map(|(it, n)| (model.slot_name(it), n.to_string())).collect();
        held.sort_unstable();
        let version = model.version().to_owned();
        Snapshot { schema_version: SCHEMA_VERSION, version, balances: Pairs(held) }
    }
}

impl Model {
    /// A saved state of this very version. Its caps are checked, but only
    /// [a replay](Economy::replay) can show that it is reachable.
    pub fn resume(&self, snapshot: &Snapshot) -> Result<Economy, Error> {
        if snapshot.schema_version != SCHEMA_VERSION {
            return Err(Error::of(Misuse::SnapshotFormat(snapshot.schema_version)));
        }
        if snapshot.version != self.version() {
            return Err(Error::of(Misuse::SnapshotOf(snapshot.version.clone())));
        }
        let model = self.checked();
        let refuse = |slot: &str| Error::of(Misuse::SnapshotBalance(slot.to_owned()));
        let held = snapshot.balances.0.iter().map(|(slot, balance)| {
            let balance = balance.parse::<Amount>().ok().and_then(|it| it.quantity().ok());
            model.slot_named(slot).zip(balance).ok_or_else(|| refuse(slot))
        });
        let mut held = held.collect::<Result<Vec<_>, _>>()?;
        held.sort_unstable();
        let state = kernel::Economy::resume(model.rules().clone(), &kernel::Snapshot(held));
        let state = state.map_err(|slot| refuse(&model.slot_name(slot)))?;
        Ok(Economy { model: self.clone(), state })
    }
}
