//! Assumptions that are accepted name by name, so that a name which comes later opens them again.

use std::collections::BTreeSet;

use multiagent_evidence::document::Assumption;
use multiagent_model::{Error, Sources};
use rustc_hash::FxHashSet;

use super::{problem::TableProblem, spelling::fold};
use crate::{assembly::Assembly, file::composed, game::lists};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Doubt {
    Unpriced,
    Spelling,
    Columns,
}

impl Doubt {
    pub(super) const ALL: [Self; 3] = [Self::Unpriced, Self::Spelling, Self::Columns];

    pub(crate) fn of(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|doubt| doubt.id().eq_ignore_ascii_case(id))
    }

    pub(super) fn id(self) -> &'static str {
        self.wording()[0]
    }

    /// Its id, what is assumed, and what to do if that is wrong.
    fn wording(self) -> [&'static str; 3] {
        match self {
            Self::Unpriced => [
                "unpriced",
                "These names in recipes have no price, and are only made or only used, so each is \
                 taken to be an item that no shop trades",
                "Spell each as the price table does, or give it a row there",
            ],
            Self::Spelling => [
                "spelling",
                "These names in price tables are nearly alike, and are taken to be different items",
                "Spell each item in one way",
            ],
            Self::Columns => [
                "columns",
                "These columns hold numbers or items and are not read, so they are taken to change \
                 no price or recipe",
                "Move what matters into columns that are read",
            ],
        }
    }
}

/// What the tables of accepted assumptions say of price and recipe tables. The names are folded.
#[derive(Default)]
pub(crate) struct Accepted(FxHashSet<(Doubt, String)>);

impl Accepted {
    /// With a game's files, the rows about any other assumption are left to their reader.
    pub(crate) fn read(
        sources: &Sources,
        files: impl Iterator<Item = usize>,
        with_game: bool,
    ) -> Result<Self, Error> {
        let mut accepted = Self::default();
        for file in files {
            for ([id, name], span) in lists::accepted_rows(sources, file)? {
                let refuse = |problem| Err(Error::at(problem, sources, span));
                match Doubt::of(&id) {
                    Some(_) if name.is_empty() || name == "*" => {
                        return refuse(TableProblem::NameByName(id));
                    }
                    Some(doubt) => _ = accepted.0.insert((doubt, fold(&composed(name.into())))),
                    None if with_game => {}
                    None => return refuse(TableProblem::NotAcceptable(id)),
                }
            }
        }
        Ok(accepted)
    }

    /// Opens an assumption that lists every name that is not accepted, with the name that `near`
    /// suggests for it. The others stay in the model as a resolved one, so that evidence shows them.
    pub(super) fn assume<'a>(
        &self,
        doubt: Doubt,
        names: BTreeSet<&str>,
        mut near: impl FnMut(&str) -> Option<&'a str>,
        assembly: &mut Assembly,
    ) {
        let [id, claim, remedy] = doubt.wording();
        let (settled, open): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| self.0.contains(&(doubt, fold(name))));
        let assumptions = &mut assembly.draft.document.assumptions;
        if !open.is_empty() {
            let entry = |name: &&str| match near(name) {
                Some(near) => format!("`{name}` (`{near}`?)"),
                None => format!("`{name}`"),
            };
            let list = open.iter().map(entry).collect::<Vec<_>>().join(", ");
            let text = format!(
                "{claim}: {list}. {remedy}, or accept each in a table with the columns \
                 `assumption,name`, which `multiagent accept` writes."
            );
            assumptions.push(Assumption { id: id.to_owned(), text, resolved: false });
        }
        if !settled.is_empty() {
            let text = format!("{claim}: `{}`.", settled.join("`, `"));
            assumptions.push(Assumption { id: format!("{id}-accepted"), text, resolved: true });
        }
        assembly.unaccepted.extend(open.into_iter().map(|name| (id, name.to_owned())));
    }
}
