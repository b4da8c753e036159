//! What `init` has found, and has written.

use multiagent_formats::project::Records;

use super::{
    Writer,
    coverage::{coverage, unread},
    phrases::count,
    standing::assumptions,
};
use crate::{Conclusion, Model, front::NewProject};

/// Kinds of record that a brief page lists.
const KINDS: usize = 12;
/// Fields that it names for each.
const FIELDS: usize = 10;

pub(crate) fn write(page: &mut Writer, model: Option<&Model>, new: &NewProject) {
    let project = &new.project;
    let headline = match &new.reader {
        None => format!("Wrote {project}."),
        Some(reader) if new.known => {
            format!("Wrote {project}, and drafted {reader} for files that no reader takes.")
        }
        Some(reader) => format!(
            "No reader knows this game. Wrote {project}, and drafted {reader} for you to finish."
        ),
    };
    page.headline(Conclusion::Clear, headline);
    let mut label = "Records";
    page.some(&new.records, KINDS, "kind", |page, records| {
        page.prose(std::mem::take(&mut label), described(page, records));
    });
    match model {
        Some(model) => coverage(page, model),
        None => {
            page.gap();
            unread(page, &new.unread);
        }
    }
    page.gap();
    if let Some(error) = &new.draft_error {
        page.prose("Draft", format!("it gives no model yet: {error}"));
    }
    assumptions(page, &model.map(Model::open_assumptions).unwrap_or_default());
    page.gap();
    let first = match &new.reader {
        None => String::new(),
        Some(reader) if new.known => {
            format!("To read those files, finish {reader}, and take it out of `exclude`. ")
        }
        Some(reader) => format!(
            "Finish {reader}; `multiagent check --show ITEM` prints what it makes of an item. "
        ),
    };
    page.note(format!(
        "{first}In the folder of {project}, `multiagent audit` now needs no arguments."
    ));
}

/// `items.json: 40 at .items[], with id, buy and sell; taken for prices`.
fn described(
    page: &Writer,
    Records { files, path, count: many, fields, guess }: &Records,
) -> String {
    let guess = match &guess[..] {
        [] => String::new(),
        kinds => format!("; taken for {}", kinds.join(" and ")),
    };
    format!(
        "{files}: {} at {path}, with {}{guess}",
        count(many, "record"),
        page.names(fields, FIELDS)
    )
}
