//! What a model's files do not say for themselves. The doc comments are the text of `--help`.

use multiagent_formats::coverage::Unread;
use serde::Deserialize;

use super::Misuse;
use crate::{Error, ReadOptions};

/// The options for reading a model.
#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[group(skip)]
pub struct Reading {
    /// Give a `let` of the model another value, as in discount=50%. It may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// The opening money, in major units, or of one currency, as in gold=200, which may be repeated. With recipes alone, so many of each item
    #[arg(long, value_name = "[NAME=]AMOUNT", allow_negative_numbers = true)]
    #[arg(help_heading = "Tables")]
    pub start: Vec<String>,
    /// What shops hold where a table gives no stock
    #[arg(long, help_heading = "Tables")]
    pub stock: Option<Stock>,
    /// The decimal mark, where numbers such as 1,200 leave it in doubt
    #[arg(long, value_name = "MARK", help_heading = "Tables")]
    pub decimal: Option<DecimalMark>,
    /// Say what a column holds, as in "Shop pays=sell" or Weight=ignore. It may be repeated
    #[arg(long, value_name = "HEADER=ROLE", value_parser = column, help_heading = "Tables")]
    pub column: Vec<(String, String)>,
    /// The buying price in worth.yml, as a factor of the selling price: 2.1 is 210%
    #[arg(long, value_name = "X", allow_negative_numbers = true, help_heading = "Game files")]
    pub markup: Option<String>,
    /// What else lies in the folders that the files were found in.
    #[arg(skip)]
    #[cfg_attr(test, ts(skip))]
    pub unread: Option<Vec<Unread>>,
}

#[derive(Clone, Copy, Debug, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Stock {
    Unlimited,
}

/// Splits `discount=50%`.
pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or_default();
    if name.trim().is_empty() || value.trim().is_empty() {
        return Err("write a name and its value, as in discount=50%");
    }
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// Splits `Shop pays=sell`. A header may have `=` in it, and a role has none.
fn column(text: &str) -> Result<(String, String), &'static str> {
    let (header, role) = text.rsplit_once('=').unwrap_or_default();
    if header.trim().is_empty() || role.trim().is_empty() {
        return Err("write a header and its role, as in Kaufpreis=buy");
    }
    Ok((header.trim().to_owned(), role.trim().to_owned()))
}

impl Reading {
    /// The same as the library takes it. It cannot load the file of a `table` statement yet.
    pub fn options(&self) -> Result<ReadOptions, Error> {
        if self.start.iter().filter(|start| !start.contains('=')).count() > 1 {
            return Err(Error::of(Misuse::StartTwice));
        }
        let mut options = ReadOptions::new();
        options.0.unread.clone_from(&self.unread);
        options = self.set.iter().fold(options, |options, (name, value)| options.set(name, value));
        options = self.start.iter().fold(options, ReadOptions::start);
        for (header, role) in &self.column {
            options = options.column(header, role);
        }
        options = self.markup.iter().fold(options, ReadOptions::markup);
        if let Some(Stock::Unlimited) = self.stock {
            options = options.unlimited_stock();
        }
        Ok(match self.decimal {
            Some(DecimalMark::Point) => options.decimal_point(),
            Some(DecimalMark::Comma) => options.decimal_comma(),
            None => options,
        })
    }
}
