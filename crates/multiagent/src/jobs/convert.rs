//! A model as the text of a file.

use multiagent_formats::write;
use serde::Serialize;

use super::{Head, Standing};
use crate::{Error, Model};

/// A format that a model can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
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
    let text = match format {
        Format::Econ => write::econ(model.checked()),
        Format::Pnml => write::pnml(model.checked()),
    };
    let (head, standing) = (Head::new(model.version(), None), Standing::of(model));
    Ok(ConvertReport { head, standing, format, text: text.map_err(Error)? })
}

/// A converted model. Its JSON also has the version and the open assumptions of the original.
#[derive(Clone, Debug, Serialize)]
pub struct ConvertReport {
    #[serde(flatten)]
    head: Head,
    #[serde(flatten)]
    standing: Standing,
    format: Format,
    text: String,
}

impl ConvertReport {
    /// The contents of the file.
    pub fn text(&self) -> &str {
        &self.text
    }
}
