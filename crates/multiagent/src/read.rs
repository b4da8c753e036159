//! Models from files that the caller has loaded.

use std::{io, panic::RefUnwindSafe};

use multiagent_formats as formats;

use crate::{Error, Model};

/// The name and the contents of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File(pub(crate) formats::File);

impl File {
    /// The name is what errors and fixes cite. Its extension, if it is a known one, decides the
    /// format. The bytes are a workbook, or text in UTF-8, in UTF-16 with a byte order mark, or in
    /// a code page such as Windows-1252.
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

    /// Whether it is another file with more at its end.
    pub fn extends(&self, old: &Self) -> bool {
        self.name() == old.name() && self.bytes().starts_with(old.bytes())
    }

    /// Its contents as text. It is an error if they are none, or are blank.
    pub fn text(&self) -> Result<String, Error> {
        self.0.text().map_err(Error)
    }
}

/// What the files do not say for themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ReadOptions(pub(crate) formats::Options);

impl ReadOptions {
    /// Nothing is added to the files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a `let` another value: a number such as `12.50`, `30%` or `1/3`, or a word.
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.0.set.push((name.into(), value.into()));
        self
    }

    /// How to load the file of a `table … from` statement, if it is not among the model's files.
    ///
    /// The function is given the name of the `.econ` file, and the path as that file writes it.
    /// It is called again whenever a mended copy of the model is read. A file that it returns under
    /// the name of one of the model's files stands for that file.
    ///
    /// ```
    /// use multiagent::{File, Model, ReadOptions};
    ///
    /// let text = "table towns(name) from \"towns.csv\"\nasset at(town) for towns(town)";
    /// let options = ReadOptions::new().tables(|_, path| Ok(File::new(path, "name\nparis\nlyon")));
    /// Model::read([File::new("map.econ", text)], &options)?;
    /// # Ok::<(), multiagent::Error>(())
    /// ```
    pub fn tables(
        mut self,
        load: impl Fn(&str, &str) -> io::Result<File> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let load = move |model: &str, path: &str| load(model, path).map(|file| file.0);
        self.0.loader = Some(formats::Loader::new(load));
        self
    }

    /// The opening money, in major units such as `12.50`: only the tables tell how many decimal
    /// places there are. With recipes and no prices, the player starts with so many of each item.
    ///
    /// `gold=200` opens one currency or item, and may be given for each. Once a currency is named,
    /// the player has none of the others, unless a bare amount is given for them.
    pub fn start(mut self, amount: impl Into<String>) -> Self {
        let amount = amount.into();
        match amount.rsplit_once('=') {
            Some((name, amount)) => {
                self.0.start_of.push((name.trim().into(), amount.trim().into()))
            }
            None => self.0.start = Some(amount),
        }
        self
    }

    /// A shop never runs out where its table gives no stock. Otherwise that is an open assumption.
    pub fn unlimited_stock(mut self) -> Self {
        self.0.unlimited_stock = true;
        self
    }

    /// Says what the column with this header holds: a role such as `item`, `buy` or `inputs`, or
    /// `ignore`. It applies to every table that has the header, in any letter case.
    pub fn column(mut self, header: impl Into<String>, role: impl Into<String>) -> Self {
        self.0.columns.push((header.into(), role.into()));
        self
    }

    /// What the player pays for an item of EssentialsX's `worth.yml`, as an exact factor of its
    /// selling price: `2.1` is 210%. Without it, nothing there can be bought.
    pub fn markup(mut self, factor: impl Into<String>) -> Self {
        self.0.markup = Some(factor.into());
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
    /// Reads files as one model: `.econ`, a JSON rulebook, price and recipe tables, or game files.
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
        let (built, coverage) = formats::read_covered(&files, &options.0).map_err(Error)?;
        let mut model = Self::new(built).covering(coverage);
        model.files = Some((files, options.0.clone()).into());
        Ok(model)
    }

    /// A table that accepts each name that the model's price and recipe tables leave in doubt, to
    /// be read with the other files. If one of those is such a table, it is that file with more
    /// rows, and otherwise a new `accepted.csv`. It is `None` if there is no such name.
    ///
    /// ```
    /// use multiagent::{File, Model, ReadOptions};
    ///
    /// let prices = File::new("prices.csv", "item,buy,sell\npotion,,50");
    /// let recipes = File::new("recipes.csv", "recipe,inputs,outputs\nbrew,herb,potion");
    /// let table = Model::read([prices, recipes], &ReadOptions::new())?.accepting_names();
    /// assert_eq!(table.unwrap().text()?, "assumption,name,why\nunpriced,herb,\n");
    /// # Ok::<(), multiagent::Error>(())
    /// ```
    pub fn accepting_names(&self) -> Option<File> {
        let (files, _) = self.files.as_deref()?;
        formats::accept(files, self.built()).map(File)
    }

    /// The model with the table of [`Self::accepting_names`] among its files.
    pub(crate) fn read_with(&self, table: &File) -> Result<Self, Error> {
        let mut files = self.files();
        match files.iter().rposition(|old| table.extends(old)) {
            Some(at) => files[at] = table.clone(),
            None => files.push(table.clone()),
        }
        let options = self.files.as_deref().map(|(_, options)| options.clone());
        Self::read(files, &ReadOptions(options.unwrap_or_default()))
    }

    /// The file that stands for the whole model: its project file, or else its first.
    pub(crate) fn chief_file(&self) -> Option<String> {
        let project = self.coverage().and_then(|coverage| coverage.project.clone());
        project.or_else(|| Some(self.files.as_deref()?.0.first()?.name.clone()))
    }

    pub(crate) fn file_names(&self) -> Vec<String> {
        self.files.iter().flat_map(|read| &read.0).map(|file| file.name.clone()).collect()
    }
}

/// The JSON Schema of a rulebook.
pub fn rulebook_schema() -> String {
    formats::rulebook_schema()
}
