//! Copies of a model's files, with some amounts changed and every other byte kept.

mod dials;
mod table;
mod text;

use std::{collections::BTreeMap, ops::Range};

use dashu_base::Abs;
use dashu_ratio::RBig;
use multiagent_kernel::{Quantity, RateId};
use multiagent_model::{Built, Error, Problem, Side, Sources, Span, format_amount, parse_amount};

pub use self::dials::{Copies, Dial, DialKind, Dials, Use};
use crate::{File, encoding, table::workbook, tree::number};

/// A number that an amount is in proportion to gets no further decimal place once it is within one
/// part in so many of its exact value.
const CLOSE: u8 = 100;

/// A new value for one amount of a rate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The rate.
    pub rate: RateId,
    /// The list that the amount stands in.
    pub side: Side,
    /// Whose the asset is. The player's is `None`.
    pub of: Option<String>,
    /// The asset.
    pub asset: String,
    /// In minor units.
    pub amount: Quantity,
}

#[derive(Debug, thiserror::Error)]
enum RewriteProblem {
    #[error("the amount of `{asset}` in `{rate}` is not written in a place of its own")]
    NoPlace { rate: String, asset: String },
    #[error("this amount would have to be both {0} and {1}")]
    Conflict(String, String),
    #[error("the file is not the one that the model was read from")]
    OtherFile,
}

impl Problem for RewriteProblem {
    fn code(&self) -> &'static str {
        "cannot-rewrite"
    }
}

/// An amount that is to change.
struct Edit<'a> {
    change: &'a Change,
    rate: &'a str,
    /// What the model has now, in minor units.
    old: Quantity,
    decimals: u32,
}

/// The edits of one source, in order.
type Edits<'a> = BTreeMap<Span, Edit<'a>>;

/// Copies the files that a model was read from, in their order, with these amounts changed.
///
/// Each amount needs a [span of its own](multiagent_model::Origins::amount_span). Amounts that
/// share a span all change with it. Where the number there is not the amount itself, as for a price
/// with a rank, it changes in proportion, and is rounded against the player.
pub fn rewrite(files: &[File], built: &Built, changes: &[Change]) -> Result<Vec<File>, Error> {
    let sources = built.origins.sources();
    let mut copies = files.to_vec();
    let mut patches = BTreeMap::<usize, workbook::Patch>::new();
    for (source, edits) in edits(built, changes)? {
        let (name, sheet) = (sources.name(source), sources.sheet(source));
        let at = sheet.map_or(source, |(workbook, _)| workbook);
        let other_file = || Error::in_file(RewriteProblem::OtherFile, name);
        let file = files.get(at).filter(|file| file.name == name).ok_or_else(other_file)?;
        if let Some((_, sheet)) = sheet {
            patches.entry(at).or_default().insert(sheet, table::values(sources, source, &edits)?);
            continue;
        }
        let text = sources.text(source);
        if encoding::encode_like(text, &file.bytes) != file.bytes {
            return Err(other_file());
        }
        let pieces = pieces(sources, source, &edits)?;
        copies[at].bytes = encoding::encode_like(&splice(text, pieces), &file.bytes);
    }
    for (at, patch) in patches {
        copies[at].bytes = workbook::patch(&files[at].bytes, &patch)
            .map_err(|problem| Error::in_file(problem, &files[at].name))?;
    }
    Ok(copies)
}

/// The text that one change replaces, and what takes its place. There is none in a workbook, or for
/// an amount that cannot be changed alone.
///
/// Its time does not grow with the file or the model.
pub fn text_edit(built: &Built, change: &Change) -> Option<(Span, String)> {
    let sources = built.origins.sources();
    let (source, edits) = edits(built, std::slice::from_ref(change)).ok()?.pop_first()?;
    if sources.sheet(source).is_some() {
        return None;
    }
    let (bytes, text) = pieces(sources, source, &edits).ok()?.pop()?;
    Some((Span::new(source, bytes), text))
}

/// The number that is written for an amount, and the one that a change makes of it, where that number
/// is only in proportion to the amount.
pub fn rescaled(built: &Built, change: &Change) -> Option<(String, String)> {
    let sources = built.origins.sources();
    let (_, edits) = edits(built, std::slice::from_ref(change)).ok()?.pop_first()?;
    let (&span, edit) = edits.first_key_value()?;
    let old = table::number_at(sources, span).filter(|old| !edit.was(&old.plain()))?;
    let places = old.fraction.len();
    edit.replacing(&old.plain(), places).map(|new| (padded(&old.plain(), places), new))
}

fn pieces(sources: &Sources, source: usize, edits: &Edits) -> Result<Vec<Piece>, Error> {
    match sources.grid(source) {
        Some(_) => table::pieces(sources, source, edits),
        None => text::pieces(sources, edits),
    }
}

fn edits<'a>(built: &'a Built, changes: &'a [Change]) -> Result<BTreeMap<usize, Edits<'a>>, Error> {
    let document = built.model.document();
    let mut edits = BTreeMap::<usize, Edits>::new();
    for change in changes {
        let rate = built.model.rate(change.rate);
        let of = change.of.as_deref().filter(|&of| of != document.player);
        let goods = match change.side {
            Side::Consume => &rate.consume[..],
            Side::Produce => &rate.produce,
            Side::Keep => &rate.keep,
            Side::Holds => &[],
        };
        let good = goods.iter().find(|it| it.asset == change.asset && it.of.as_deref() == of);
        let asset = built.model.names().asset(&change.asset);
        let edit = Edit {
            change,
            rate: &rate.name,
            old: good.map(|good| good.amount.0.clone()).unwrap_or_default(),
            decimals: asset.map_or(0, |asset| document.assets[asset.index()].decimals),
        };
        let span = built.origins.amount_span(change.rate, change.side, of, &change.asset);
        let span = span.ok_or_else(|| Error::new(edit.no_place()))?;
        let (new, factor) = (edit.plain(0), edit.factor());
        if let Some(other) = edits.entry(span.file()).or_default().insert(span, edit)
            && factor.map_or(other.plain(0) != new, |factor| other.factor() != Some(factor))
        {
            let problem = RewriteProblem::Conflict(other.plain(0), new);
            return Err(Error::at(problem, built.origins.sources(), span));
        }
    }
    Ok(edits)
}

impl Edit<'_> {
    fn no_place(&self) -> RewriteProblem {
        RewriteProblem::NoPlace { rate: self.rate.to_owned(), asset: self.change.asset.clone() }
    }

    fn factor(&self) -> Option<RBig> {
        let Self { change, old, .. } = self;
        (!old.is_zero()).then(|| RBig::from_parts(change.amount.clone().into(), old.clone()))
    }

    /// Whether a plain decimal is the amount as the model has it.
    fn was(&self, plain: &str) -> bool {
        parse_amount(plain, self.decimals).as_ref() == Ok(&self.old)
    }

    /// The plain decimal that takes the place of another, which was written with so many places.
    fn replacing(&self, plain: &str, written: usize) -> Option<String> {
        if self.was(plain) {
            return Some(self.plain(written));
        }
        let exact = number::parse(plain)? * self.factor()?;
        let rounded = |places| {
            let unit = Quantity::from(10u8).pow(places);
            let units = &exact * &unit;
            let is_given = self.change.side == Side::Produce;
            RBig::from_parts(if is_given { units.floor() } else { units.ceil() }, unit)
        };
        let most = written.max(self.decimals as usize);
        let is_close = |number: &RBig| (number - &exact).abs() * RBig::from(CLOSE) <= exact;
        let new = (written..most).map(rounded).find(is_close).unwrap_or_else(|| rounded(most));
        Some(padded(&number::spell(&new), written))
    }

    /// The new amount in major units, with no fewer decimal places than this.
    fn plain(&self, places: usize) -> String {
        padded(&format_amount(&self.change.amount.clone().into(), self.decimals), places)
    }
}

/// A plain decimal with the decimal places that it needs, and no fewer than this.
fn padded(plain: &str, places: usize) -> String {
    let (whole, fraction) = plain.split_once('.').unwrap_or((plain, ""));
    match format!("{:0<places$}", fraction.trim_end_matches('0')) {
        fraction if fraction.is_empty() => whole.to_owned(),
        fraction => format!("{whole}.{fraction}"),
    }
}

/// Some bytes of a text, and what takes their place.
type Piece = (Range<usize>, String);

/// The pieces are in order, and do not overlap.
pub(crate) fn splice(text: &str, pieces: impl IntoIterator<Item = Piece>) -> String {
    let (mut spliced, mut at) = (String::with_capacity(text.len()), 0);
    for (bytes, piece) in pieces {
        spliced.extend([&text[at..bytes.start], &piece]);
        at = bytes.end;
    }
    spliced + &text[at..]
}
