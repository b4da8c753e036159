//! The readers of a ledger's orders, keys, exports and bytes.

use std::sync::LazyLock;

use multiagent::{
    File,
    ledger::{Order, PublicKey, SecretKey, verify_export},
};
use multiagent_contract::State;
use multiagent_ledger::{Books, NamedOrder, Record, read_export};

use crate::{accepted, bundle, seeds};

/// One of each format, the present one last.
pub(crate) const EXPORTS: [&str; 2] = [
    "crates/cli/tests/samples/ledger-1/export.jsonl",
    "crates/cli/tests/samples/ledger-2/export.jsonl",
];

pub(crate) static BOOKS: LazyLock<Books> =
    LazyLock::new(|| read_export(seeds::file(EXPORTS[1]).bytes(), |_| Ok(())).unwrap());

pub(crate) fn run(input: &[u8]) -> bool {
    bundle::split(input).first().and_then(read).is_some()
}

/// The name of the file says what it is.
fn read(file: &File) -> Option<()> {
    let (bytes, text) = (file.bytes(), String::from_utf8_lossy(file.bytes()));
    match file.name() {
        "export" => {
            let report = accepted(verify_export(bytes, None))?;
            assert!(!report.reason().unwrap_or_default().contains(char::is_control), "{report:?}");
            report.is_valid().then_some(())
        }
        "order" => {
            accepted(Order::from_json(bytes).map(drop))?;
            let order =
                serde_json::from_slice::<NamedOrder>(bytes).ok()?.resolve(&BOOKS.epoch).ok()?;
            let mut state = BOOKS.state.clone();
            if state.step(&BOOKS.epoch.terms, &order, |_| Some(0)).is_err() {
                assert_eq!(state.hash(), BOOKS.state.hash());
            }
            Some(())
        }
        "record" => {
            let record = Record::from_bytes(bytes)?;
            assert_eq!(Record::from_bytes(&record.to_bytes()), Some(record));
            Some(())
        }
        "state" => {
            let read = |bytes: &[u8]| State::from_bytes(BOOKS.epoch.model.rules().clone(), bytes);
            let state = read(bytes)?;
            assert_eq!(read(&state.to_bytes()).map(|it| it.hash()), Some(state.hash()));
            Some(())
        }
        "public" => accepted(text.parse::<PublicKey>()).map(drop),
        _ => accepted(SecretKey::from_text(&text)).map(drop),
    }
}
