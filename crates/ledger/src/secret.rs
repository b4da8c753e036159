//! The file that holds the secret of a ledger's draws.
//!
//! It is named after its public key, so a new secret never replaces an old one, and a crash between
//! writing it and recording it loses neither.

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use multiagent_contract::{SigningKey, VerifyingKey};

use crate::{secret_from_text, secret_to_text, store::sync_folder};

/// A key file is far shorter.
const MOST_BYTES: u64 = 1 << 10;

/// Why a ledger can make no draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum NoSecret {
    #[error("a draw needs the ledger's secret, and `{0}` is missing")]
    Missing(PathBuf),
    #[error("a draw needs the ledger's secret, and `{0}` cannot be read: {1}")]
    Unreadable(PathBuf, io::ErrorKind),
    #[error("a draw needs the ledger's secret, and `{0}` holds something else")]
    Wrong(PathBuf),
    #[error("the secret of the draws, `{0}`, is open to other users, and must have mode 0600")]
    Exposed(PathBuf),
}

fn path(folder: &Path, key: &VerifyingKey) -> PathBuf {
    folder.join(format!("draws-{}.key", hex::encode(&key.as_bytes()[..8])))
}

/// Returns once it is durable. Only its user may read it.
pub(crate) fn save(folder: &Path, secret: &SigningKey) -> io::Result<()> {
    // A temporary file has mode 0600 from the start.
    let mut draft = tempfile::Builder::new().prefix(".draws-").tempfile_in(folder)?;
    draft.write_all(secret_to_text(secret).as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path(folder, &secret.verifying_key()))?;
    sync_folder(folder)
}

pub(crate) fn load(folder: &Path, key: &VerifyingKey) -> Result<SigningKey, NoSecret> {
    let path = path(folder, key);
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => NoSecret::Missing(path.clone()),
        kind => NoSecret::Unreadable(path.clone(), kind),
    };
    let (found, mut bytes) = (fs::metadata(&path).map_err(unreadable)?, Vec::new());
    // A pipe could block.
    if found.is_file() {
        let file = fs::File::open(&path).map_err(unreadable)?;
        file.take(MOST_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    let secret = secret_from_text(&String::from_utf8_lossy(&bytes));
    let Some(secret) = secret.filter(|it| it.verifying_key() == *key) else {
        return Err(NoSecret::Wrong(path));
    };
    if is_private(&found) { Ok(secret) } else { Err(NoSecret::Exposed(path)) }
}

#[cfg(unix)]
fn is_private(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o077 == 0
}

/// There are no modes, and the file has the permissions of its folder.
#[cfg(not(unix))]
fn is_private(_: &fs::Metadata) -> bool {
    true
}
