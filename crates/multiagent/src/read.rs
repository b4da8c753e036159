//! Models from files that the caller has loaded.

use multiagent_formats as formats;

use crate::{Error, Model};

/// The name and the contents of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File(pub(crate) formats::File);

impl File {
    /// The name is what errors and fixes cite. Its extension, if it is a known one, decides the
    /// format. The bytes are a workbook, or text in UTF-8, UTF-16 or Windows-1252.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self(formats::File { name: name.into(), bytes: bytes.into() })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its contents.
    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }
}

/// What tables do not say for themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ReadOptions(pub(crate) formats::Options);

impl ReadOptions {
    /// Nothing is added to the files.
    pub fn new() -> Self {
        Self::default()
    }

    /// The opening money, in major units such as `12.50`: only the tables tell how many decimal
    /// places there are. With recipes and no prices, the player starts with so many of each item.
    pub fn start(mut self, amount: impl Into<String>) -> Self {
        self.0.start = Some(amount.into());
        self
    }

    /// A shop never runs out where its table gives no stock. Otherwise that is an open assumption.
    pub fn unlimited_stock(mut self) -> Self {
        self.0.unlimited_stock = true;
        self
    }

    /// Where a table leaves it in doubt, a point marks decimals: `1,200` is above a thousand.
    pub fn decimal_point(mut self) -> Self {
        self.0.decimal = Some(formats::DecimalMark::Point);
        self
    }

    /// Where a table leaves it in doubt, a comma marks decimals: `1.200` is above a thousand.
    pub fn decimal_comma(mut self) -> Self {
        self.0.decimal = Some(formats::DecimalMark::Comma);
        self
    }
}

impl Model {
    /// Reads files as one model: `.econ`, a JSON rulebook, or price and recipe tables.
    ///
    /// ```
    /// use multiagent::{File, Model, ReadOptions};
    ///
    /// let text = "currency gold\naccount player: 10 glod";
    /// let error = Model::read([File::new("shop.econ", text)], &ReadOptions::new()).unwrap_err();
    /// assert_eq!(error.line(), Some(2));
    /// assert_eq!(error.help(), Some("did you mean `gold`?"));
    /// ```
    pub fn read(
        files: impl IntoIterator<Item = File>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let files: Vec<_> = files.into_iter().map(|file| file.0).collect();
        let mut model = formats::read(&files, &options.0).map(Self::new).map_err(Error)?;
        model.files = Some((files, options.0.clone()).into());
        Ok(model)
    }
}

/// The JSON Schema of a rulebook.
pub fn rulebook_schema() -> String {
    formats::rulebook_schema()
}
