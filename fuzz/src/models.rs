//! The readers of models, and what is done with a model that they accept.

use std::io::{self, Cursor, Write};

use multiagent::{
    AuditOptions, Conclusion, Economy, File, Format, Model, ReadOptions, Receipt, audit, check,
    convert, verify,
};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{accepted, bundle, limits};

pub(crate) fn files(input: &[u8]) -> bool {
    read(bundle::split(input), input.len())
}

/// The files are the parts of a workbook, since a damaged archive gets no further than its checksum.
pub(crate) fn workbook(input: &[u8]) -> bool {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for part in bundle::split(input) {
        if archive.start_file(part.name(), stored).is_ok() {
            archive.write_all(part.bytes()).unwrap();
        }
    }
    read(vec![File::new("book.xlsx", archive.finish().unwrap().into_inner())], input.len())
}

/// A file whose name starts with `--` is the value of a flag, and one with `@` is a `table`'s.
fn read(files: Vec<File>, length: usize) -> bool {
    let (flags, files): (Vec<_>, _) = files.into_iter().partition(|it| it.name().starts_with("--"));
    let (tables, files): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|it| it.name().starts_with('@'));
    let load = move |_: &str, path: &str| {
        let table =
            tables.iter().find(|it| it.name()[1..] == *path).ok_or(io::ErrorKind::NotFound)?;
        Ok(File::new(path, table.bytes()))
    };
    let options = flags.iter().fold(ReadOptions::new().tables(load), |options, flag| {
        let value = String::from_utf8_lossy(flag.bytes());
        match &flag.name()[2..] {
            "start" => options.start(value),
            "markup" => options.markup(value),
            "stock" => options.unlimited_stock(),
            "point" => options.decimal_point(),
            "comma" => options.decimal_comma(),
            name => options.set(name, value),
        }
    });
    let Some(model) = accepted(Model::read(files, &options)) else { return false };
    serde_json::to_string(&check(&model)).unwrap();
    // These take far longer than reading does, so each gets only some of the inputs.
    match length % 8 {
        0 => write_and_read(&model, Format::Econ, "again.econ"),
        1 => write_and_read(&model, Format::Pnml, "again.pnml"),
        2 => audit_and_verify(&model.reviewed()),
        3 => play_and_replay(&model, length / 8 % 12),
        _ => {}
    }
    true
}

/// Plays so many exchanges from the opening state, if there are any to play.
pub(crate) fn walk(model: &Model, steps: usize) -> (Economy, Vec<Receipt>) {
    let mut economy = model.open();
    let step = |at| {
        let exchanges: Vec<_> = economy.applicable_exchanges().take(8).collect();
        let exchange = exchanges.get((at + steps) % exchanges.len().max(1))?;
        Some(economy.apply(exchange).expect("it is applicable"))
    };
    let receipts = (0..steps).map_while(step).collect();
    (economy, receipts)
}

/// What is played replays, and can be resumed.
fn play_and_replay(model: &Model, steps: usize) {
    let ((economy, receipts), mut again) = (walk(model, steps), model.open());
    again.replay(&receipts).unwrap();
    assert_eq!(model.resume(&economy.snapshot()).unwrap().snapshot(), again.snapshot());
}

/// What is written can be read, and is then written the same.
fn write_and_read(model: &Model, format: Format, name: &str) {
    let write = |model: &Model| accepted(convert(model, format)).map(|it| it.text().to_owned());
    let read = |text: &str| Model::read([File::new(name, text)], &ReadOptions::new());
    let Some(text) = write(model) else { return };
    let again = match read(&text) {
        Err(error) if error.code() == "too-large" => return,
        again => again.unwrap_or_else(|error| panic!("{error}\n{text}")),
    };
    let third = read(&write(&again).expect("it was written once")).unwrap();
    assert_eq!(third.version(), again.version(), "{text}");
}

fn audit_and_verify(model: &Model) {
    let Some(report) = accepted(audit(model, &AuditOptions::new().limits(limits()))) else {
        return;
    };
    serde_json::to_string(&report).unwrap();
    let verified = verify(report.evidence(), &limits()).unwrap();
    assert_ne!(verified.conclusion(), Conclusion::Finding, "{:?}", verified.reason());
    accepted(report.mend(&limits()));
}
