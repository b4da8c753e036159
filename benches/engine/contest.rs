//! The nets of the Model Checking Contest, and its published answers.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use multiagent_formats::{File, Options};
use multiagent_kernel::Net;

/// The nets that the geometric mean is taken over.
pub(crate) const HEADLINE: [&str; 4] =
    ["Kanban-PT-00005", "FMS-PT-00005", "SharedMemory-PT-000010", "Peterson-PT-3"];
/// Nets with few successors for each state.
pub(crate) const NARROW: [&str; 2] = ["SatelliteMemory-PT-X01000Y0032", "DoubleExponent-PT-003"];

/// What a full exploration finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) states: u64,
    pub(crate) edges: u64,
    /// The most tokens in any one place.
    pub(crate) highest: u64,
    pub(crate) deadlock: bool,
}

pub(crate) struct Instance {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    pub(crate) published: Counts,
}

/// The nets with some names, or all of them if no name is given.
pub(crate) fn list(folder: &Path, names: &[&str]) -> Result<Vec<Instance>> {
    let path = folder.join("expected.tsv");
    let table = fs::read_to_string(&path)
        .with_context(|| format!("cannot read {}: name its folder by --folder", path.display()))?;
    let rows = table.lines().skip(1).filter(|row| !row.trim().is_empty());
    let parse = |row| Instance::parse(row, folder).with_context(|| format!("in the row `{row}`"));
    if names.is_empty() {
        return rows.map(parse).collect();
    }
    let find = |name: &&str| {
        let row = rows.clone().find(|row| row.split('\t').next() == Some(name));
        parse(row.with_context(|| format!("{} has no net `{name}`", path.display()))?)
    };
    names.iter().map(find).collect()
}

impl Instance {
    fn parse(row: &str, folder: &Path) -> Result<Self> {
        let cells: Vec<_> = row.split('\t').collect();
        let [name, states, edges, highest, _, deadlock] = cells[..] else {
            bail!("expected six columns");
        };
        let published = Counts {
            states: states.parse()?,
            edges: edges.parse()?,
            highest: highest.parse()?,
            deadlock: deadlock.to_lowercase().parse()?,
        };
        Ok(Self { name: name.into(), folder: folder.into(), published })
    }

    pub(crate) fn read(&self) -> Result<Net> {
        let name = format!("{}.pnml", self.name);
        let bytes =
            fs::read(self.folder.join(&name)).with_context(|| format!("cannot read {name}"))?;
        let built = multiagent_formats::read(&[File { name, bytes }], &Options::default())
            .map_err(|error| anyhow!("{}: {}", self.name, error.message()))?;
        Ok(Net::new(built.model.rules())?)
    }
}
