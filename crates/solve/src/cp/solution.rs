//! Reads the counts of firings from an outside solver's solution file.
//!
//! Only the counts are read. What the file says of its status and its objective is not believed.

use std::collections::BTreeSet;

use multiagent_kernel::{MoveId, Net};

/// How far from a whole number a count may be. Solvers allow themselves up to this much.
const TOLERANCE: f64 = 1e-5;
/// Past this, a float no longer tells neighbouring counts apart.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;
/// The most characters of the file that an error quotes.
const QUOTED_CHARS: usize = 60;

/// Why a solution file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct BadSolution {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: Fault,
}

/// What is wrong with a line of a solution file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum Fault {
    #[error("expected a name and a count")]
    Shape,
    #[error("`{0}` is not a column or a rate of this model")]
    UnknownName(String),
    #[error("`{0}` was already given a count")]
    Repeated(String),
    #[error("`{0}` is not a number")]
    NotANumber(String),
    #[error("a rate cannot fire {0} times: that is not a whole number")]
    Fraction(String),
    #[error("a rate cannot fire {0} times: that is below 0")]
    Negative(String),
    #[error("the count {0} is too large to be read exactly")]
    TooLarge(String),
    #[error("the file holds no solution")]
    NoSolution,
    #[error("the file ends before all its columns are listed")]
    CutShort,
}

/// Reads what HiGHS, CBC, SCIP or Gurobi writes, or plain lines of a name and a count.
///
/// A name is a column of [`super::mps`], or else one that `named` knows. The counts come in the
/// order of the file, with those of 0 left out.
pub fn read_solution(
    text: &str,
    net: &Net,
    named: &dyn Fn(&str) -> Option<MoveId>,
) -> Result<Vec<(MoveId, u64)>, BadSolution> {
    let mut reader =
        Reader { net, named, counts: Vec::new(), seen: BTreeSet::new(), shape: Shape::Plain };
    let (mut last, mut has_header) = (1, false);
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    for (line, number) in
        text.split(['\n', '\r']).map(str::trim).zip(1..).filter(|(it, _)| !it.is_empty())
    {
        last = number;
        has_header |= line.to_ascii_lowercase().contains("objective");
        reader.line(line).map_err(|fault| BadSolution { line: number, fault })?;
    }
    let fault = match reader.shape {
        Shape::Highs { left: 1.. } | Shape::HighsTable => Fault::CutShort,
        Shape::HighsHeader => Fault::NoSolution,
        // SCIP and CBC list only what is not 0, which may be nothing.
        Shape::Plain if reader.seen.is_empty() && !has_header => Fault::NoSolution,
        _ => return Ok(reader.counts),
    };
    Err(BadSolution { line: last, fault })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// `name value`, as Gurobi and SCIP write it too.
    Plain,
    /// `index name value cost`.
    Cbc,
    HighsHeader,
    /// `name value`, so many more times.
    Highs {
        left: usize,
    },
    /// `index status lower upper value dual type name`, which HiGHS calls pretty.
    HighsTable,
    /// Rows and dual values, which are of no use.
    Trailer,
}

struct Reader<'a> {
    net: &'a Net,
    named: &'a dyn Fn(&str) -> Option<MoveId>,
    counts: Vec<(MoveId, u64)>,
    seen: BTreeSet<MoveId>,
    shape: Shape,
}

impl Reader<'_> {
    fn line(&mut self, line: &str) -> Result<(), Fault> {
        let words: Vec<_> = line.split_whitespace().collect();
        let is_first = self.shape == Shape::Plain && self.seen.is_empty();
        match (self.shape, &words[..]) {
            (Shape::Trailer | Shape::Highs { left: 0 }, _) => self.shape = Shape::Trailer,
            (Shape::HighsHeader, ["#", "Columns", count, ..]) => {
                // A sparse listing states its length as a negative number.
                let left = count.trim_start_matches('-').parse();
                self.shape =
                    Shape::Highs { left: left.map_err(|_| Fault::NotANumber(quote(count)))? };
            }
            (Shape::HighsHeader, ["None"]) => return Err(Fault::NoSolution),
            (Shape::HighsHeader, _) | (Shape::HighsTable, ["Index", ..]) => {}
            (Shape::Highs { left }, [name, value] | [name, value, _]) => {
                self.shape = Shape::Highs { left: left - 1 };
                self.count(name, value)?;
            }
            (Shape::HighsTable, ["Rows"]) => self.shape = Shape::Trailer,
            (
                Shape::HighsTable,
                [_, _, _, value, "Integer", name] | [.., value, _, "Integer", name],
            ) => {
                self.count(name, value)?;
            }
            (Shape::Cbc, [_, name, value, _] | ["**", _, name, value, _]) => {
                if !["floor", "ceiling", "guard"].iter().any(|row| numbered(name, row).is_some()) {
                    self.count(name, value)?;
                }
            }
            (Shape::Plain, ["Model", "status"]) if is_first => self.shape = Shape::HighsHeader,
            (Shape::Plain, ["Columns"]) if is_first => self.shape = Shape::HighsTable,
            (Shape::Plain, [first, ..]) if first.starts_with('#') => {}
            (Shape::Plain, [status @ .., "-", "objective", "value", _]) if is_first => {
                if status
                    .iter()
                    .any(|it| ["infeasible", "unbounded", "(no"].contains(&&*it.to_lowercase()))
                {
                    return Err(Fault::NoSolution);
                }
                self.shape = Shape::Cbc;
            }
            (Shape::Plain, ["no", "solution", "available"] | ["=infeas="]) => {
                return Err(Fault::NoSolution);
            }
            (
                Shape::Plain,
                ["solution", "status:", ..] | ["objective", "value:", _] | ["=obj=", _],
            ) => {}
            (Shape::Plain, _) => {
                let line = line.rsplit_once("(obj:").map_or(line, |(line, _)| line).trim_end();
                let (name, value) = line.rsplit_once(char::is_whitespace).ok_or(Fault::Shape)?;
                self.count(name.trim_end(), value)?;
            }
            _ => return Err(Fault::Shape),
        }
        Ok(())
    }

    fn count(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let (moves, slots) = (self.net.moves.len(), self.net.opening.len());
        let within = |prefix, limit| numbered(name, prefix).filter(|&at| at < limit);
        let Some(id) = within("x", moves).map(MoveId::new).or_else(|| (self.named)(name)) else {
            let derived =
                within("fired", moves).or(within("added", slots)).or(within("taken", slots));
            return derived.map(|_| ()).ok_or_else(|| Fault::UnknownName(quote(name)));
        };
        let count = whole(value)?;
        if !self.seen.insert(id) {
            return Err(Fault::Repeated(quote(name)));
        }
        self.counts.extend((count > 0).then_some((id, count)));
        Ok(())
    }
}

/// The number of a name such as `x7`.
fn numbered(name: &str, prefix: &str) -> Option<usize> {
    let digits = name.strip_prefix(prefix)?;
    digits.parse().ok().filter(|number: &usize| number.to_string() == digits)
}

fn whole(value: &str) -> Result<u64, Fault> {
    if let Ok(count) = value.parse() {
        return Ok(count);
    }
    let number = value.parse::<f64>().ok().filter(|number| !number.is_nan());
    let number = number.ok_or_else(|| Fault::NotANumber(quote(value)))?;
    if number < -TOLERANCE {
        Err(Fault::Negative(quote(value)))
    } else if number >= EXACT_FLOATS {
        Err(Fault::TooLarge(quote(value)))
    } else if (number - number.round()).abs() > TOLERANCE {
        Err(Fault::Fraction(quote(value)))
    } else {
        Ok(number.round() as u64)
    }
}

fn quote(text: &str) -> String {
    let escape =
        |it: char| if it.is_control() { it.escape_default().to_string() } else { it.to_string() };
    text.chars().take(QUOTED_CHARS).map(escape).collect()
}
