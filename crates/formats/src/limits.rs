//! The limits on what a reader takes in. `docs/limits.md` explains them to users.

use multiagent_kernel::limits::SHRINK;

/// Bytes in one model file.
pub const FILE_BYTES: usize = 128 << 20;
/// Levels of brackets in a file.
pub const NESTING: usize = 32;
/// Weights and goods in all outcomes of a file, with separate chances multiplied out. The
/// versions of models depend on this number, since a `.econ` file keeps its draws apart past it.
pub(crate) const OUTCOME_GOODS: usize = 1_000_000 / SHRINK;
/// The same together with the draws that are kept apart.
pub(crate) const DRAWN_GOODS: usize = 2 * OUTCOME_GOODS;
/// Levels of operators in an expression, once its functions are written out.
pub(crate) const INLINED_DEPTH: usize = 128;
/// Columns of a `table`, arguments of a name, and flexible amounts of a rate.
pub const COLUMNS: usize = 64;
/// Cells in all the `table`s of a model.
pub const CELLS: usize = 10_000_000;
/// Cells of one `table` whose rows are written in place.
pub(crate) const CELLS_IN_PLACE: usize = 2_000_000;
/// Ranges, lists and tables in one `for` clause.
pub(crate) const GENERATORS: usize = 32;
/// Digits above or below the line of a number that arithmetic works with.
pub(crate) const WORKING_DIGITS: usize = 10_000;
/// Steps to count one schema. An operation on small numbers is one, and a turn of a loop two.
pub(crate) const COUNTING_STEPS: usize = 150_000_000 / SHRINK;
/// Steps to count and to expand all the schemas of a model.
pub(crate) const EXPANSION_STEPS: usize = 500_000_000 / SHRINK;
/// Lines and values in one file that a reader takes.
pub(crate) const VALUES: usize = 10_000_000 / SHRINK;
/// Bytes in the program of a reader.
pub(crate) const READER_BYTES: usize = 64 << 10;
/// Steps of a reader, whatever its files. Making or comparing a small value is one.
pub(crate) const READER_STEPS: usize = 30_000_000 / SHRINK;
/// Its further steps, for each byte of its files.
pub(crate) const READER_STEPS_PER_BYTE: usize = 30;
/// Levels of lists and maps in a value of a reader.
pub(crate) const VALUE_DEPTH: u16 = 600;
/// Bytes that readers take from one archive, once they are unpacked.
pub(crate) const UNPACKED_BYTES: usize = 256 << 20;
