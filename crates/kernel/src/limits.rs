//! Every stated limit, in one place. `docs/limits.md` explains them to users.

/// A fuzzer meets the limits on sizes this much sooner, and so does not wait for large models.
const SHRINK: usize = if cfg!(fuzzing) { 500 } else { 1 };

/// Bytes in one model file.
pub const FILE_BYTES: usize = 128 << 20;
/// Bytes in one evidence file, which holds a model and its traces.
pub const EVIDENCE_BYTES: usize = 512 << 20;
/// Levels of brackets in a file.
pub const NESTING: usize = 32;
/// Bytes in one name.
pub const NAME_BYTES: usize = 512;
/// Digits in an amount of a model.
pub const DIGITS: usize = 1_000;
/// Digits in a number of an evidence file, where prices and long plans multiply amounts.
pub const EVIDENCE_DIGITS: usize = 20_000;
/// Decimal places of a currency.
pub const DECIMALS: u32 = 36;
/// The distinct quotes of a model, times the bytes of the source that each is looked for in.
pub const QUOTE_SEARCH: usize = 2_000_000_000;
/// Slots in a model, and so its assets and its accounts.
pub const SLOTS: usize = 1_000_000 / SHRINK;
/// Rates in a model.
pub const RATES: usize = 2_000_000 / SHRINK;
/// Roles in one rate that the exchange binds.
pub const BOUND_ROLES: usize = 16;
/// Weights and goods in all outcomes of a file, with separate chances multiplied out.
pub const OUTCOME_GOODS: usize = 1_000_000 / SHRINK;
/// Conditions that end play. Every firing is tested against each.
pub const ENDS: usize = 64;
/// Times that the rate book names a slot, where a role counts once for each account it may take.
pub const MENTIONS: usize = 20_000_000 / SHRINK;
/// Ways to bind all the rates of a model that a solver or a proof has to cover.
pub const BINDINGS: usize = 2_000_000 / SHRINK;
/// Levels of `repeat` inside `repeat`. Each level doubles the work of a check.
pub const REPEAT_NESTING: usize = 6;
/// Firings of one move that the constraint solver counts.
pub const CP_FIRINGS: u32 = 4_000_000;
/// A sum that the constraint solver works with, once its terms are divided by their common factor.
pub const CP_AMOUNT: u32 = 1_000_000_000;

/// Columns of a `table`, arguments of a name, and flexible amounts of a rate.
pub const COLUMNS: usize = 64;
/// Cells in all the `table`s of a model.
pub const CELLS: usize = 10_000_000;
/// Cells of one `table` whose rows are written in place.
pub const CELLS_IN_PLACE: usize = 2_000_000;
/// Ranges, lists and tables in one `for` clause.
pub const GENERATORS: usize = 32;
/// Digits above or below the line of a number that arithmetic works with.
pub const WORKING_DIGITS: usize = 10_000;
/// Steps to count one schema. An operation on small numbers is one, and a turn of a loop two.
pub const COUNTING_STEPS: usize = 150_000_000 / SHRINK;
/// Steps to count and to expand all the schemas of a model.
pub const EXPANSION_STEPS: usize = 500_000_000 / SHRINK;

/// States that a run stores, unless told otherwise.
pub const DEFAULT_STATES: u64 = 10_000_000;
/// Seconds that a command runs, unless told otherwise.
pub const DEFAULT_SECONDS: u64 = 60;
/// Bytes that a run gives to its states, unless told otherwise.
pub const DEFAULT_MEMORY: u64 = 2 << 30;
/// Single firings in one run of a simulation, unless told otherwise or turns are capped.
pub const DEFAULT_STEPS: u64 = 100_000;
/// Games that a tree search plays out for each choice, unless told otherwise.
pub const DEFAULT_ITERATIONS: u64 = 2_000;
/// Single firings that it looks ahead, unless told otherwise.
pub const DEFAULT_LOOK_AHEAD: u64 = 100;
/// Digits that a balance may grow to, unless told otherwise.
pub const DEFAULT_DIGITS: usize = 2_000;
