//! A model as the text of a file.

use std::collections::BTreeSet;

use multiagent_evidence::{
    CheckedModel, Circles, Flaw, Goods, Premises, document::Assumption, downstream,
};
use multiagent_formats::write;
use multiagent_kernel::Integer;
use multiagent_model::Built;
use serde::Serialize;

use super::{Head, Standing};
use crate::{Error, File, Model};

/// A format that a model can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The `.econ` language.
    Econ,
    /// A PNML place/transition net.
    Pnml,
}

/// Writes a model as text that [`Model::read`] reads back as the same economy, with the same
/// assumptions. What the format cannot say exactly is an error.
///
/// ```
/// use multiagent::{Format, Model, Rate, convert};
///
/// let model = Model::builder().currency("gold").rate(Rate::new("dig").produce(2, "gold")).build()?;
/// assert!(convert(&model, Format::Econ)?.text().contains("rate dig: nothing -> 2 gold"));
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn convert(model: &Model, format: Format) -> Result<ConvertReport, Error> {
    let (version, model) = (model.version(), with_losses_assumed(model)?);
    let text = match format {
        Format::Econ => write::econ(model.built()),
        Format::Pnml => write::pnml(model.checked()),
    };
    let text = write::sealed(&text.map_err(Error)?);
    let (head, standing) = (Head::new(version, None), Standing::of(&model));
    Ok(ConvertReport { head, standing, format, text, model })
}

/// What tables say and one file cannot becomes an open assumption, so that the file cannot pass
/// for an all-clear that the tables would not get.
fn with_losses_assumed(model: &Model) -> Result<Model, Error> {
    let losses = [other_currencies(model), found_items(model)?];
    if losses.iter().all(Option::is_none) {
        return Ok(model.clone());
    }
    let mut document = model.checked().document().clone();
    for (id, text) in losses.into_iter().flatten() {
        let mut id = id.to_owned();
        while document.assumptions.iter().any(|it| it.id == id) {
            id.push('_');
        }
        document.assumptions.push(Assumption { id, text, resolved: false });
    }
    let Built { sets, labels, .. } = model.built();
    let built = multiagent_model::build(document).map_err(Error)?;
    Ok(Model::new(Built { sets: sets.clone(), labels: labels.clone(), ..built }))
}

/// A file names one currency, and its audit looks at no other. One that names none has every asset
/// audited.
fn other_currencies(model: &Model) -> Option<(&'static str, String)> {
    let named = model.currency()?;
    let others = model.currencies().filter(|&it| it != named).collect::<Vec<_>>().join(", ");
    let text = format!("each other currency is audited with --target: {others}");
    (!others.is_empty()).then_some(("other_currencies", text))
}

/// The items of tables can be found, and the goods of a file cannot.
fn found_items(model: &Model) -> Result<Option<(&'static str, String)>, Error> {
    let items = items_worth_finding(model.checked(), &model.premises(None, false));
    let names = Vec::from_iter(items.map_err(|flaw| Error::of_flaw(model, &flaw))?);
    let text = format!("the player can find none of these outside the model: {}", names.join(", "));
    Ok((!names.is_empty()).then_some(("found_items", text)))
}

/// The items that a loop could need to find: money cannot buy them freely, and they either turn
/// back into themselves or are kept by a rate that needs them. Without any, finds change no audit.
fn items_worth_finding<'a>(
    model: &'a CheckedModel,
    premises: &Premises,
) -> Result<BTreeSet<&'a str>, Flaw> {
    if premises.closed || premises.items.is_empty() {
        return Ok(BTreeSet::new());
    }
    let net = model.net()?;
    let Goods { trades, money, items, .. } = Goods::new(model, net, premises);
    let bought = downstream(&trades, net.opening.len(), money, |trade, bought| {
        trade.takes.iter().all(|slot| bought[slot.index()])
    });
    let links = trades.iter().map(|trade| (&trade.takes[..], &trade.gives[..]));
    let circles = Circles::new(net.opening.len(), links, |_| false);
    let terms = net.moves.iter().flat_map(|it| &it.terms);
    let kept = terms.filter(|it| it.least > Integer::ZERO && it.delta >= Integer::ZERO);
    let kept: BTreeSet<_> = kept.map(|term| term.slot).collect();
    let needed = items
        .into_iter()
        .filter(|it| !bought[it.index()] && (circles.has(*it) || kept.contains(it)));
    Ok(needed.filter_map(|slot| model.asset_of(slot)).map(|asset| asset.name.as_str()).collect())
}

/// A converted model. Its JSON also has the version of the original, and the open assumptions.
#[derive(Clone, Debug, Serialize)]
pub struct ConvertReport {
    #[serde(flatten)]
    head: Head,
    #[serde(flatten)]
    standing: Standing,
    format: Format,
    text: String,
    #[serde(skip)]
    model: Model,
}

impl ConvertReport {
    /// The model that was written. Other currencies and items that can be found add assumptions.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The contents of the file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether a file is the work of [`convert`] alone, so that replacing it loses nobody's work.
    /// The comment with a hash that ends the text shows that.
    pub fn may_replace(file: &File) -> bool {
        file.text().is_ok_and(|text| write::is_sealed(&text.replace("\r\n", "\n")))
    }
}
