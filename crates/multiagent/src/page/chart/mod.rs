//! Charts, as plain data with all of their words. A front hands them to a charting library.

mod catalogue;
pub(super) mod day;
mod flows;

use serde::Serialize;

use super::phrases::figure;

/// A chart, and the words around it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// How to read it, and what it leaves out.
    pub caption: String,
    /// What each colour means.
    pub key: Vec<(Tone, String)>,
    /// What is drawn.
    pub plot: Plot,
    /// The same as a table, for a front that draws no chart. The first row has the titles.
    pub rows: Vec<Vec<String>>,
}

/// The data of a chart.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "shape", rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Plot {
    /// Flows, each as wide as it is worth.
    Sankey(Sankey),
    /// A bar for each of some things, from the top.
    Ranking(Ranking),
    /// A stack of bars for each moment. What is negative hangs below the axis.
    Stacks(Course),
    /// A line for each series, in its band.
    Lines(Course),
    /// Items to choose from.
    Catalogue(Catalogue),
}

/// What a colour stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Tone {
    /// Time, energy or whatever else holds income down.
    Limit,
    /// The target.
    Money,
    /// A rate.
    Rate,
    /// Any other good.
    Item,
    /// Several things in one, or one that matters less.
    Faint,
    /// What needs a look.
    Alert,
    /// Dead content.
    Dead,
}

/// A diagram of flows, which has no circle.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sankey {
    /// What the flows join.
    pub nodes: Vec<Node>,
    /// The flows.
    pub links: Vec<Link>,
    /// How many nodes the longest path has.
    pub columns: usize,
    /// What no flow reaches, in groups.
    pub asides: Vec<Aside>,
}

/// A good or a rate in a [`Sankey`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Node {
    /// Its name.
    pub label: String,
    /// Its colour.
    pub tone: Tone,
    /// The lines that pointing at it shows.
    pub tip: Vec<String>,
    /// The id of the item that a click on it chooses.
    pub item: Option<String>,
}

/// A flow in a [`Sankey`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Link {
    /// The position of the node that it leaves.
    pub from: usize,
    /// That of the node that it reaches.
    pub to: usize,
    /// Its width. One of 0 is drawn as a hair.
    pub worth: f64,
    /// Its colour.
    pub tone: Tone,
    /// The lines that pointing at it shows.
    pub tip: Vec<String>,
    /// The id of the item that flows.
    pub item: Option<String>,
}

/// Things that stand outside the flows for one reason.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Aside {
    /// The reason.
    pub label: String,
    /// The things.
    pub nodes: Vec<Node>,
}

/// Bars from the top down.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ranking {
    /// The title of the axis of their names.
    pub names: String,
    /// That of the axis of their lengths.
    pub values: String,
    /// The bars.
    pub bars: Vec<Bar>,
}

/// One bar of a [`Ranking`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bar {
    /// What it is of.
    pub name: String,
    /// Its length.
    pub value: f64,
    /// What stands at its end.
    pub label: String,
    /// Its colour.
    pub tone: Tone,
    /// The lines that pointing at it shows.
    pub tip: Vec<String>,
}

/// Values over time.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Course {
    /// The title of the axis of time.
    pub clock: String,
    /// That of the other axis.
    pub values: String,
    /// The moments.
    pub times: Vec<f64>,
    /// What has a value at each.
    pub series: Vec<Series>,
}

/// One thing's values in a [`Course`].
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Series {
    /// What they are of.
    pub name: String,
    /// One for each moment.
    pub values: Vec<f64>,
    /// The lower and the upper edge of the band around each, or none.
    pub band: Vec<[f64; 2]>,
    /// Whether it is the sum of those that are too small to be named.
    pub rest: bool,
}

/// Where each item comes from, and where it goes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Catalogue {
    /// The titles of the list of an item's sources, and of that of its uses.
    pub titles: [String; 2],
    /// The items, of which the first is shown until one is chosen.
    pub items: Vec<Listing>,
    /// The name of each rate that an item lists, and what one firing takes and gives.
    pub rates: Vec<[String; 2]>,
}

/// One item of a [`Catalogue`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    /// What a [`Node`] or a [`Link`] calls it.
    pub id: String,
    /// What a reader calls it.
    pub name: String,
    /// Sentences about it.
    pub about: String,
    /// Whether it is dead content.
    pub dead: bool,
    /// Its sources, and its uses.
    pub sides: [Side; 2],
}

/// The rates that give an item, or those that need it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Side {
    /// A position in [`Catalogue::rates`], with how much of the item passes through that rate.
    /// That is empty where the rate is not played.
    pub rates: Vec<(usize, String)>,
    /// What is said of the other rates, or of there being none.
    pub rest: String,
}

impl Ranking {
    /// The bars as a chart. There is none with no bar, or with one too long to draw.
    pub(super) fn chart(self, title: &str, caption: String, key: &[(Tone, &str)]) -> Option<Chart> {
        let used = key.iter().filter(|(tone, _)| self.bars.iter().any(|bar| bar.tone == *tone));
        let key = used.map(|&(tone, meaning)| (tone, meaning.to_owned())).collect();
        let rows = self.bars.iter().map(|bar| vec![bar.name.clone(), bar.label.clone()]);
        let rows =
            [vec![self.names.clone(), self.values.clone()]].into_iter().chain(rows).collect();
        let is_drawn = !self.bars.is_empty() && self.bars.iter().all(|bar| bar.value.is_finite());
        is_drawn.then(|| Chart {
            title: title.into(),
            caption,
            key,
            plot: Plot::Ranking(self),
            rows,
        })
    }
}

impl Course {
    /// The series as a chart of some shape. There is none with a value too large to draw.
    pub(super) fn chart(
        self,
        shape: fn(Self) -> Plot,
        title: &str,
        caption: String,
    ) -> Option<Chart> {
        let names = self.series.iter().map(|series| series.name.clone());
        let mut rows = vec![Vec::from_iter([self.clock.clone()].into_iter().chain(names))];
        for (at, &time) in self.times.iter().enumerate() {
            let cells = self.series.iter().map(|Series { values, band, .. }| {
                let band =
                    band.get(at).map(|edges| format!(" ({})", edges.map(figure).join(" to ")));
                figure(values[at]) + &band.unwrap_or_default()
            });
            rows.push([figure(time)].into_iter().chain(cells).collect());
        }
        let mut values =
            self.series.iter().flat_map(|it| it.values.iter().chain(it.band.as_flattened()));
        let is_drawn =
            !self.times.is_empty() && !self.series.is_empty() && values.all(|it| it.is_finite());
        is_drawn.then(|| Chart {
            title: title.into(),
            caption,
            key: Vec::new(),
            plot: shape(self),
            rows,
        })
    }
}

/// The most bars of a [`Ranking`].
const BARS: usize = 20;

/// The things that get a bar, and a sentence after a space on any others.
pub(super) fn foremost<'a, T>(things: &'a [T], noun: &str) -> (&'a [T], String) {
    match things.len() {
        ..=BARS => (things, String::new()),
        all => (&things[..BARS], format!(" These are the first {BARS} of {all} {noun}.")),
    }
}
