//! Loading users' files, within the limits.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Duration,
};

use clap::{ValueEnum, error::ErrorKind};
use multiagent::{File, Limits, Model, ReadOptions};

use crate::failure::Failure;

/// A pipe gets this long, however short the time limit is.
const LEAST_PATIENCE: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Inputs {
    /// The model: .econ, a .json rulebook, a .pnml net, .csv, .tsv or .xlsx tables, or game files. Several make one model
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Give a `let` of the model another value, as in discount=50%. It may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub(crate) set: Vec<(String, String)>,
    /// The opening money, in major units, or of one currency, as in gold=200, which may be repeated. With recipes alone, so many of each item
    #[arg(
        long,
        value_name = "[NAME=]AMOUNT",
        allow_negative_numbers = true,
        help_heading = "Tables"
    )]
    pub(crate) start: Vec<String>,
    /// What shops hold where a table gives no stock
    #[arg(long, help_heading = "Tables")]
    pub(crate) stock: Option<Stock>,
    /// The decimal mark, where numbers such as 1,200 leave it in doubt
    #[arg(long, value_name = "MARK", help_heading = "Tables")]
    pub(crate) decimal: Option<Decimal>,
    /// The buying price in worth.yml, as a factor of the selling price: 2.1 is 210%
    #[arg(long, value_name = "X", allow_negative_numbers = true, help_heading = "Game files")]
    pub(crate) markup: Option<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Stock {
    Unlimited,
}

pub(crate) fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or_default();
    if name.trim().is_empty() || value.trim().is_empty() {
        return Err("write a name and its value, as in discount=50%");
    }
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// The file of a `table` statement. Its path starts at the folder of the model that names it.
///
/// One that is also among the given files has the name that it has there, so that a mend of it
/// reaches the statement too.
fn table(model: &str, path: &str, given: &[PathBuf]) -> io::Result<File> {
    let path = Path::new(model).parent().unwrap_or(Path::new("")).join(path);
    // Unlike a path on the command line, this one may come from a stranger, and a pipe could block.
    if !fs::metadata(&path)?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let is_it = |it: &&PathBuf| it.is_file() && same_file::is_same_file(it, &path).unwrap_or(false);
    let name = given.iter().find(is_it).unwrap_or(&path).display().to_string();
    Ok(File::new(name, read_past(&path, Limits::MAX_FILE_BYTES)?))
}

pub(crate) fn files(inputs: &Inputs, patience: Duration) -> Result<Vec<File>, Failure> {
    if inputs.start.iter().filter(|start| !start.contains('=')).count() > 1 {
        let message = "--start takes one bare amount; name the others, as in gold=200\n";
        return Err(Failure::Usage(clap::Error::raw(ErrorKind::ArgumentConflict, message)));
    }
    inputs.files.iter().map(|path| file(path, Limits::MAX_FILE_BYTES, patience)).collect()
}

pub(crate) fn file(path: &Path, limit: usize, patience: Duration) -> Result<File, Failure> {
    Ok(File::new(path.display().to_string(), read(path, limit, patience)?))
}

pub(crate) fn model(inputs: &Inputs, files: Vec<File>) -> Result<Model, Failure> {
    Ok(Model::read(files, &options(inputs))?)
}

/// A model, and every file that it was read from, those of its `table` statements too.
pub(crate) fn model_and_paths(
    inputs: &Inputs,
    files: Vec<File>,
) -> Result<(Model, Vec<PathBuf>), Failure> {
    let paths = Arc::new(Mutex::new(inputs.files.clone()));
    let noted = Arc::clone(&paths);
    let note = move |file: &File| noted.lock().expect("no holder panics").push(file.name().into());
    let given = inputs.files.clone();
    let options =
        options(inputs).tables(move |model, path| table(model, path, &given).inspect(&note));
    let model = Model::read(files, &options)?;
    Ok((model, paths.lock().expect("no holder panics").clone()))
}

pub(crate) fn options(inputs: &Inputs) -> ReadOptions {
    let given = inputs.files.clone();
    let mut options = ReadOptions::new().tables(move |model, path| table(model, path, &given));
    for (name, value) in &inputs.set {
        options = options.set(name, value);
    }
    for start in &inputs.start {
        options = options.start(start);
    }
    if let Some(markup) = &inputs.markup {
        options = options.markup(markup);
    }
    if let Some(Stock::Unlimited) = inputs.stock {
        options = options.unlimited_stock();
    }
    match inputs.decimal {
        Some(Decimal::Point) => options.decimal_point(),
        Some(Decimal::Comma) => options.decimal_comma(),
        None => options,
    }
}

/// The bytes of a file, or of a pipe that ends in time.
pub(crate) fn read(path: &Path, limit: usize, patience: Duration) -> Result<Vec<u8>, Failure> {
    let unreadable = |cause| Failure::Read(path.to_owned(), cause);
    let within = |length: u64| {
        if length > limit as u64 { Err(Failure::TooLarge(path.to_owned(), limit)) } else { Ok(()) }
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(Failure::Folder(path.to_owned()));
    }
    within(metadata.len())?;
    let bytes = if metadata.is_file() {
        read_past(path, limit)
    } else {
        // Even to open a pipe can block for good, so another thread does it.
        let ((sender, receiver), pipe) = (mpsc::channel(), path.to_owned());
        thread::spawn(move || sender.send(read_past(&pipe, limit)));
        let received = receiver.recv_timeout(patience.max(LEAST_PATIENCE));
        received.map_err(|_| Failure::Silent(path.to_owned()))?
    };
    let bytes = bytes.map_err(unreadable)?;
    within(bytes.len() as u64).map(|()| bytes)
}

/// Reads no more than one byte past a limit.
fn read_past(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
