//! The flags that say which model a ledger runs, who owns its accounts, and what is open.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use multiagent::{
    Model,
    ledger::{Charter, Ledger, PublicKey, Statement},
};

use super::keys;
use crate::{
    failure::Failure,
    flags::LimitArgs,
    input::{self, Inputs},
    watch::Watch,
};

/// What a ledger starts with, or gains in a move.
#[derive(Debug, clap::Args)]
pub(crate) struct Terms {
    /// The ledger's folder
    dir: PathBuf,
    /// Give an account an owner, by the public key that `keygen` printed. It may be repeated
    #[arg(long = "owner", value_name = "ACCOUNT=KEY", value_parser = owner)]
    owners: Vec<(String, PublicKey)>,
    /// Let anyone spend from an account that has no owner. It may be repeated
    #[arg(long, value_name = "ACCOUNT")]
    open_account: Vec<String>,
    /// Let orders fire a rate that mints, or that needs nobody's signature. It may be repeated
    #[arg(long, value_name = "RATE")]
    open_rate: Vec<String>,
    /// Let the owner of this account sign later moves, in place of all the owners
    #[arg(long, value_name = "ACCOUNT")]
    migrator: Option<String>,
    /// Let time pass in the orders that the owner of this account signs
    #[arg(long, value_name = "ACCOUNT")]
    timekeeper: Option<String>,
    /// Take the model with no audit, and so with any loop that it has
    #[arg(long)]
    no_audit: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

/// What a move takes back, and who signs it. All else stays as it is.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Moves")]
pub(crate) struct Changes {
    /// Let an account have no owner from now on
    #[arg(long, value_name = "ACCOUNT")]
    disown: Vec<String>,
    /// Close an account or a rate that was opened
    #[arg(long, value_name = "NAME")]
    close: Vec<String>,
    /// Let later moves need every owner
    #[arg(long, conflicts_with = "migrator")]
    no_migrator: bool,
    /// Let the clock have no keeper from now on
    #[arg(long, conflicts_with = "timekeeper")]
    no_timekeeper: bool,
    /// The secret key of an owner who must agree. It may be repeated
    #[arg(long = "key", value_name = "FILE")]
    keys: Vec<PathBuf>,
}

fn owner(text: &str) -> Result<(String, PublicKey), String> {
    let (account, key) =
        text.rsplit_once('=').ok_or("write an account and its key, as in shop=ed25519:…")?;
    Ok((
        account.trim().to_owned(),
        key.parse().map_err(|cause: multiagent::Error| cause.to_string())?,
    ))
}

impl Terms {
    pub(super) fn init(&self, inputs: &Inputs) -> Result<Ledger, Failure> {
        let charter = Charter::new(&self.model(inputs)?);
        let watch = Watch::start(&self.limits);
        Ok(Ledger::create(&self.dir, &self.add_to(charter, &watch)?)?)
    }

    pub(super) fn migrate(&self, inputs: &Inputs, changes: &Changes) -> Result<Ledger, Failure> {
        let (model, keys) = (self.model(inputs)?, keys::read(&changes.keys)?);
        let mut ledger = Ledger::open(&self.dir)?;
        let charter = changes.charter(&ledger.statement(), &model)?;
        let watch = Watch::start(&self.limits);
        ledger.migrate(&self.add_to(charter, &watch)?, &keys)?;
        Ok(ledger)
    }

    pub(super) fn upgrade(&self, changes: &Changes) -> Result<Ledger, Failure> {
        let keys = keys::read(&changes.keys)?;
        let mut ledger = Ledger::open(&self.dir)?;
        let charter = changes.charter(&ledger.statement(), ledger.model())?;
        let watch = Watch::start(&self.limits);
        ledger.upgrade(&self.add_to(charter, &watch)?, &keys)?;
        Ok(ledger)
    }

    fn model(&self, inputs: &Inputs) -> Result<Model, Failure> {
        Ok(input::model(inputs, self.limits.max_seconds)?.model)
    }

    fn add_to(&self, mut charter: Charter, watch: &Watch) -> Result<Charter, Failure> {
        let mut named = HashSet::new();
        for (account, key) in &self.owners {
            if !named.insert(account) {
                return Err(usage(format!("--owner: `{account}` is given two owners")));
            }
            charter = charter.owner(account, *key);
        }
        charter = self.open_account.iter().fold(charter, Charter::open_account);
        charter = self.open_rate.iter().fold(charter, Charter::open_rate);
        charter = self.migrator.iter().fold(charter, Charter::migrator);
        charter = self.timekeeper.iter().fold(charter, Charter::timekeeper);
        Ok(if self.no_audit { charter.no_audit() } else { charter.audit_limits(watch.limits()) })
    }
}

impl Changes {
    fn charter(&self, now: &Statement, model: &Model) -> Result<Charter, Failure> {
        let is_owned = |name: &str| now.owners().any(|(account, ..)| account == name);
        if let Some(account) = self.disown.iter().find(|name| !is_owned(name)) {
            return Err(usage(format!("--disown: `{account}` has no owner")));
        }
        let charter = self.disown.iter().fold(now.charter(model), Charter::disown);
        let charter = self.close.iter().try_fold(charter, Charter::close)?;
        let charter = if self.no_timekeeper { charter.no_timekeeper() } else { charter };
        Ok(if self.no_migrator { charter.no_migrator() } else { charter })
    }
}

pub(super) fn rekey(dir: &Path, keys: &[PathBuf]) -> Result<Ledger, Failure> {
    let (keys, mut ledger) = (keys::read(keys)?, Ledger::open(dir)?);
    ledger.migrate(&ledger.statement().charter(ledger.model()).new_secret(), &keys)?;
    Ok(ledger)
}

fn usage(message: String) -> Failure {
    Failure::Usage(clap::Error::raw(clap::error::ErrorKind::ValueValidation, message))
}
