//! The `convert` command. The doc comments on its flags are the text of `--help`.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use clap::ValueEnum;
use multiagent::{Conclusion, Format, Limits, front::Answer};

use crate::{
    failure::Failure,
    flags::Style,
    input::{self, Inputs, Loaded},
    output::Destination,
    show::show,
    terminal::{self, printable},
};

/// Files of these kinds are read as something else. `-o a.csv b.csv` has lost a word.
const OTHER_KINDS: [&str; 9] =
    ["json", "csv", "tsv", "xlsx", "xls", "ods", "yml", "yaml", "review"];

#[derive(Debug, clap::Args)]
pub(crate) struct Convert {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The format to write [default: that of OUT's extension, or econ]
    #[arg(long, value_name = "FORMAT")]
    to: Option<To>,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum To {
    Econ,
    Pnml,
}

pub(crate) fn run(style: &Style, flags: &Convert) -> Result<Conclusion, Failure> {
    let (inputs, output) = (&flags.inputs, flags.output.as_deref());
    let format = match output.map_or(Ok(flags.to), |path| format_of(path, flags.to))? {
        Some(To::Pnml) => Format::Pnml,
        Some(To::Econ) | None => Format::Econ,
    };
    let Loaded { model, paths, .. } = input::model(inputs, Limits::COMMAND_TIME)?;
    let report = multiagent::convert(&model, format)?;
    if let Some(path) = output {
        Destination::of_model(path, &paths, |old| multiagent::ConvertReport::may_replace(&old))?
            .write(report.text())?;
    }
    match output {
        Some(path) => {
            return show(style, &Answer::of_conversion(report, path.display().to_string()));
        }
        None if style.json => terminal::print_json(&report),
        None if io::stdout().is_terminal() => terminal::print(
            &report.text().lines().map(|it| printable(it) + "\n").collect::<String>(),
        ),
        None => terminal::print(report.text()),
    }?;
    Ok(Conclusion::Clear)
}

/// The format that was asked for, which the extension must not contradict.
fn format_of(path: &Path, asked: Option<To>) -> Result<Option<To>, Failure> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let named = To::from_str(&extension, false).ok();
    if OTHER_KINDS.contains(&&*extension) || named.zip(asked).is_some_and(|(a, b)| a != b) {
        return Err(Failure::Extension(path.to_owned()));
    }
    Ok(asked.or(named))
}
