//! The flags that say which model a ledger runs, and who owns its accounts.

use std::path::PathBuf;

use multiagent::{
    Limits,
    ledger::{Charter, Ledger, PublicKey, SecretKey},
};

use crate::{
    failure::Failure,
    input::{self, Inputs},
};

#[derive(Debug, clap::Args)]
pub(crate) struct CharterFlags {
    /// The ledger's folder
    dir: PathBuf,
    /// Give an account an owner, by the public key that `keygen` printed. It may be repeated
    #[arg(long = "owner", value_name = "ACCOUNT=KEY", value_parser = owner)]
    owners: Vec<(String, PublicKey)>,
    /// The seed of the draws [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u128>,
    #[command(flatten)]
    inputs: Inputs,
}

fn owner(text: &str) -> Result<(String, PublicKey), String> {
    let (account, key) =
        text.rsplit_once('=').ok_or("write an account and its key, as in shop=ed25519:…")?;
    Ok((
        account.trim().to_owned(),
        key.parse().map_err(|cause: multiagent::Error| cause.to_string())?,
    ))
}

impl CharterFlags {
    pub(super) fn init(&self) -> Result<Ledger, Failure> {
        Ok(Ledger::create(&self.dir, &self.charter(Vec::new())?)?)
    }

    /// An account keeps its owner unless a flag says otherwise.
    pub(super) fn migrate(
        &self,
        disowned: &[String],
        keys: &[SecretKey],
    ) -> Result<Ledger, Failure> {
        let mut ledger = Ledger::open(&self.dir)?;
        let mut owners: Vec<_> = ledger
            .statement()
            .owners()
            .map(|(account, key, _)| (account.to_owned(), key))
            .collect();
        if let Some(account) = disowned.iter().find(|name| owners.iter().all(|it| it.0 != **name)) {
            return Err(usage(format!("--disown: `{account}` has no owner")));
        }
        owners.retain(|(account, _)| !disowned.contains(account));
        ledger.migrate(&self.charter(owners)?, keys)?;
        Ok(ledger)
    }

    fn charter(&self, kept: Vec<(String, PublicKey)>) -> Result<Charter, Failure> {
        let mut named = std::collections::HashSet::new();
        if let Some((account, _)) = self.owners.iter().find(|(account, _)| !named.insert(account)) {
            return Err(usage(format!("--owner: `{account}` is given two owners")));
        }
        let model = input::model(&self.inputs, input::files(&self.inputs, Limits::COMMAND_TIME)?)?;
        let charter = self.seed.into_iter().fold(Charter::new(&model), Charter::seed);
        Ok(kept
            .iter()
            .chain(&self.owners)
            .fold(charter, |charter, (account, key)| charter.owner(account, *key)))
    }
}

fn usage(message: String) -> Failure {
    Failure::Usage(clap::Error::raw(clap::error::ErrorKind::ValueValidation, message))
}
