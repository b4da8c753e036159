//! Files of secret keys.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use multiagent::{File, Limits, ledger::SecretKey};

use crate::{failure::Failure, flags::Style, input, terminal};

/// Only its user may read the file, and it never replaces another.
pub(super) fn generate(style: &Style, file: &Path) -> Result<(), Failure> {
    let (key, mut options) = (SecretKey::generate()?, fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let written = options
        .write(true)
        .create_new(true)
        .open(file)
        .and_then(|mut it| it.write_all(key.to_text().as_bytes()).and_then(|()| it.sync_all()));
    written.map_err(|cause| Failure::Write(file.to_owned(), cause))?;
    let public = key.public().to_string();
    if style.json {
        let engine = concat!("multiagent ", env!("CARGO_PKG_VERSION"));
        terminal::print_json(&serde_json::json!({
            "schemaVersion": 1, "engine": engine, "version": null, "stop": null, "key": public,
        }))
    } else {
        terminal::print(&(public + "\n"))
    }
}

pub(super) fn read(files: &[PathBuf]) -> Result<Vec<SecretKey>, Failure> {
    let read = |path: &PathBuf| {
        let file = File::new(
            path.display().to_string(),
            input::read(path, 1 << 20, Limits::COMMAND_TIME)?,
        );
        // The reader's own error would quote a line of the file.
        SecretKey::from_text(&file.text().unwrap_or_default())
            .map_err(|cause| Failure::InFile(path.clone(), cause))
    };
    files.iter().map(read).collect()
}
