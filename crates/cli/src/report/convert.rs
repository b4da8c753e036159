//! The report of a conversion to a file.

use std::path::Path;

use multiagent::{Conclusion, Model};

use super::{Page, assumptions, count, short};

pub(crate) fn convert(page: &mut Page, model: &Model, file: &Path) {
    let version = short(model.version());
    page.headline(Conclusion::Clear, format!("Wrote model {version} to {}.", file.display()));
    let open = model.open_assumptions().len();
    if open > 0 {
        page.gap();
        page.field("Holds", count(open, "open assumption"));
        assumptions(page, model);
    }
}
