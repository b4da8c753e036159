//! Formulas whose saved values a workbook calls out of date. None is ever worked out here.

use crate::assembly::Assembly;

/// Asks about each sheet that such a value may have been read from, once all tables are read.
///
/// A mended copy has an assumption of its own, so that it is told from a workbook that was stale.
pub(crate) fn assume(assembly: &mut Assembly) {
    let causes = [
        ("stale", false, "The workbook says that its saved values are out of date"),
        ("changed-cells", true, "Cells have changed since the workbook was last calculated"),
    ];
    for (id, after_change, cause) in causes {
        let sheets = assembly.draft.sources().stale_sheets();
        let sheets = sheets.filter(|(_, stale)| stale.after_change == after_change);
        let names: Vec<_> = sheets.map(|(name, _)| name.to_owned()).collect();
        super::assume(assembly, id, names.iter().map(String::as_str).collect(), |sheets| {
            format!(
                "{cause}, yet the saved values of the formulas in {sheets} are taken to be right. \
                 Open it in a spreadsheet program, recalculate every formula, and save it."
            )
        });
    }
}
