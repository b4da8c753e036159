//! Where mended copies go, so that they can be put back.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use super::{
    Gathered, Input,
    disk::{collapsed, stays_inside},
};

/// A file in a folder of mended copies that keeps it from being read with the originals. Its last
/// line is the name of that folder.
pub const MARK_OF_COPIES: &str = ".multiagent-copies";

impl Gathered {
    /// The path of each input's copy, within the folder of the copies.
    ///
    /// A file keeps its path within its folder. Folders that have the same path in them each get a
    /// folder of their own. A project file that names anything outside its folder gets no copy.
    pub fn places_of_copies(&self) -> Vec<Option<PathBuf>> {
        let prefixes = self.prefixes();
        let place = |input: &Input| match input.home.as_deref().and_then(|it| prefixes.get(it)) {
            Some(prefix) => prefix.join(&input.inner),
            None => input.inner.clone(),
        };
        let mut places: Vec<_> = self.inputs.iter().map(place).map(Some).collect();
        if self.project.is_some() && !self.is_self_contained {
            places.last_mut().and_then(Option::take);
        }
        places
    }

    /// The path of the copy of the project's baseline, if the project file has a copy.
    pub fn place_of_baseline(&self) -> Option<PathBuf> {
        let project = self.places_of_copies().pop()??;
        Some(project.with_file_name(&self.baseline.as_ref()?.inner))
    }

    /// Where the copy of a `.econ` file looks for a table, unless that is outside the copies.
    pub fn place_of_table(copy: &Path, written: &Path) -> Option<PathBuf> {
        let place = copy.with_file_name("").join(written);
        stays_inside(&place).then(|| collapsed(&place))
    }

    /// For each folder that shares an inner path with another input, what tells it from the others.
    fn prefixes(&self) -> BTreeMap<&Path, &Path> {
        let mut homes = BTreeMap::<_, BTreeSet<_>>::new();
        for input in &self.inputs {
            // Some systems do not tell letter cases apart.
            let inner = input.inner.to_string_lossy().to_lowercase();
            homes.entry(inner).or_default().insert(input.home.as_deref());
        }
        let shared = homes.into_values().filter(|homes| homes.len() > 1);
        let shared: BTreeSet<_> = shared.flatten().flatten().collect();
        let holds_all =
            |folder: &&Path| shared.iter().all(|it| it.starts_with(folder) && it != folder);
        let above = shared.first().and_then(|first| first.ancestors().find(holds_all));
        shared.iter().filter_map(|&home| Some((home, home.strip_prefix(above?).ok()?))).collect()
    }
}
