//! Readers: short jq programs that turn a game's own files into rows.
//!
//! A reader's [header] says which files it takes. They are parsed into a [tree](crate::tree) whose
//! values remember their place, the [program] runs on that under a [meter], and the [fields] of its
//! outputs make [rows]. The module `game` turns those into rates.

mod access;
pub(crate) mod archive;
mod arithmetic;
mod choice;
mod fields;
mod header;
mod library;
mod markers;
pub(crate) mod meter;
mod overlooked;
mod patterns;
mod problem;
mod program;
pub(crate) mod rows;

use std::collections::BTreeSet;

use multiagent_model::{Error, Errors, Sources, Span};

pub(crate) use self::choice::Readers;
use self::{
    choice::{Claim, Reader},
    fields::Field,
    problem::ReaderProblem,
    program::{Program, Run},
    rows::{Assumed, Name, Rows},
};
use crate::{
    File, Options,
    file::{Format, ending},
    tree::{Key, Map, Parser, Syntax, Value},
};

/// Whether a file is itself a reader.
pub(crate) fn is_program(path: &str) -> bool {
    ending(path) == "jq"
}

/// A file that a reader takes, at its position among the sources.
struct Input {
    file: usize,
    group: usize,
}

/// Runs each reader that takes any of the files, whose format is [`Format::Rows`] from then on.
/// There are no rows if none does.
pub(crate) fn read(
    files: &[File],
    sources: &mut Sources,
    formats: &mut [Option<Format>],
    options: &Options,
) -> Result<Option<Rows>, Error> {
    // Only a user's own reader looks at these, so most models never load the others.
    let is_ours = |(file, format): (&File, &Option<Format>)| match format {
        // Lines with tabs in them look like a table.
        Some(Format::Table) => !file.name.to_ascii_lowercase().ends_with(".txt"),
        format => matches!(format, Some(Format::Econ | Format::Project)),
    };
    if files.iter().zip(&*formats).all(is_ours) {
        return Ok(None);
    }
    let (readers, packed_from) = (Readers::new(files)?, sources.count());
    let mut inputs: Vec<Vec<Input>> = readers.all().map(|_| Vec::new()).collect();
    for Claim { given, packed, reader, group } in readers.choose(&Vec::from_iter(files))? {
        formats[given] = Some(Format::Rows);
        let file = packed.map_or(Ok(given), |packed| packed.decode(sources))?;
        inputs[reader].push(Input { file, group });
    }
    let mut rows = Rows::default();
    for (reader, mut inputs) in readers.all().zip(inputs) {
        reader.check_groups(|group| inputs.iter().any(|input| input.group == group), sources)?;
        if inputs.is_empty() {
            continue;
        }
        inputs.sort_by_key(|input| sources.name(input.file));
        let file = reader.source(sources);
        let program = Program { sources, file };
        meter::with_stack(|| run(reader, program, &inputs, packed_from, options, &mut rows))?;
    }
    let Some((first, _)) = rows.files.first() else { return Ok(None) };
    let has_others = formats
        .iter()
        .flatten()
        .any(|it| !matches!(it, Format::Rows | Format::Reader | Format::Project));
    if rows.offers.is_empty() && rows.recipes.is_empty() && !has_others {
        return Err(Error::in_file(ReaderProblem::NoRows, sources.name(*first)));
    }
    Ok(Some(rows))
}

fn run(
    reader: &Reader,
    program: Program,
    inputs: &[Input],
    packed_from: usize,
    options: &Options,
    rows: &mut Rows,
) -> Result<(), Error> {
    let (header, sources) = (&reader.header, program.sources);
    let (mut parser, mut groups) = (Parser::new(sources), vec![Vec::new(); header.groups.len()]);
    Errors::each(inputs, |&Input { file, group }| {
        let syntax = header.groups[group].syntax;
        entry(&mut parser, sources, file, syntax).map(|entry| groups[group].push(entry))
    })?;
    parser.overridden.iter().for_each(|key| note_overridden(key, rows));
    // Each reader that ships knows the fields of its game, and questions any other.
    overlooked::watch(groups.iter().flatten().filter(|_| reader.is_own()));
    let names = header.groups.iter().map(|group| group.variable.clone());
    let variables = names.zip(groups.into_iter().map(Value::from_iter)).collect();
    let bytes = inputs.iter().map(|input| sources.text(input.file).len()).sum();
    let job = Run { variables, input: Value::default(), bytes, settings: &options.set };
    let asked = program.run(job, |row| Field::row(program, packed_from, &row).add_to(rows))?;
    overlooked::report(sources, rows);
    rows.settings.extend(asked);
    rows.has_catalogue |= header.is_catalogue;
    rows.files.extend(inputs.iter().map(|input| (input.file, header.name.clone())));
    Ok(())
}

/// A file as a reader sees it.
fn entry(
    parser: &mut Parser,
    sources: &Sources,
    file: usize,
    syntax: Option<Syntax>,
) -> Result<Value, Error> {
    let path = sources.name(file).replace('\\', "/");
    let name = path.rsplit('/').next().unwrap_or_default();
    let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let start = Some(Span::new(file, 0..0));
    let fields = [
        ("path", Value::from(&*path).cited_at(start)),
        ("name", Value::from(name).cited_at(start)),
        ("data", parser.parse(file, syntax.unwrap_or_else(|| Syntax::of(&path)))?),
    ];
    let fields: Map = fields.into_iter().map(|(key, value)| (key.into(), value)).collect();
    Ok(Value::from(fields).cited_at(start))
}

fn note_overridden(key: &Key, rows: &mut Rows) {
    let text = key.as_str().to_owned();
    rows.assumptions.push(Assumed::about(
        "repeated-keys",
        text.clone(),
        "Each of these keys comes twice in one map, and only the later is taken to count",
        "Remove or rename one of the two",
    ));
    let why = "a later entry has the same key".to_owned();
    rows.skipped.extend(key.value().place.map(|span| (why, Name { text, span })));
}

/// The outputs of a jq program with no header, whose input is one file as `{path, name, data}`.
pub fn run_on(program: &str, file: &File) -> Result<Vec<serde_json::Value>, Error> {
    let mut sources = Sources::default();
    let data = file.decode(&mut sources)?;
    let file = sources.add("program.jq".into(), program.into());
    let program = Program { sources: &sources, file };
    meter::with_stack(|| {
        let input = entry(&mut Parser::new(&sources), &sources, data, None)?;
        let job =
            Run { variables: Vec::new(), input, bytes: sources.text(data).len(), settings: &[] };
        let mut outputs = Vec::new();
        let _: BTreeSet<_> = program.run(job, |output| {
            let json = output.json();
            outputs.push(serde_json::from_str(&json).unwrap_or(json.into()));
            Ok(())
        })?;
        Ok(outputs)
    })
}
