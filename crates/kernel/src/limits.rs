//! The limits on a model and on a run. `docs/limits.md` explains them to users.

/// A fuzzer meets the limits on sizes this much sooner, and so does not wait for large models.
pub const SHRINK: usize = if cfg!(fuzzing) { 500 } else { 1 };

/// Bytes in one name.
pub const NAME_BYTES: usize = 512;
/// Digits in an amount of a model.
pub const DIGITS: usize = 1_000;
/// Digits in a number of an evidence file, where prices and long plans multiply amounts.
pub const EVIDENCE_DIGITS: usize = 20_000;
/// Decimal places of a currency.
pub const DECIMALS: u32 = 36;
/// Slots in a model, and so its assets and its accounts.
pub const SLOTS: usize = 1_000_000 / SHRINK;
/// Rates in a model.
pub const RATES: usize = 2_000_000 / SHRINK;
/// Roles in one rate that the exchange binds.
pub const BOUND_ROLES: usize = 16;
/// Independent draws in one rate.
pub const DRAWS: usize = 100;
/// Conditions that end play. Every firing is tested against each.
pub const ENDS: usize = 64;
/// Times that the rate book names a slot, where a role counts once for each account it may take.
pub const MENTIONS: usize = 20_000_000 / SHRINK;
/// Ways to bind all the rates of a model that a solver or a proof has to cover.
pub const BINDINGS: usize = 2_000_000 / SHRINK;
/// Levels of `repeat` inside `repeat`. Each level doubles the work of a check.
pub const REPEAT_NESTING: usize = 6;
/// Levels of operators inside operators in a formula.
pub const FORMULA_DEPTH: usize = 48;
/// Numbers, variables and operators in the formulas of one rate.
pub const FORMULA_NODES: usize = 100_000 / SHRINK;
/// Bits in a number that a formula works with, and in a list that a slot of the clock holds.
pub const FORMULA_BITS: usize = 65_536;
/// Numbers that one exchange chooses.
pub const CHOSEN: usize = 8;
/// Firings that a plan plays one at a time, because they have formulas or move the clock.
pub const STEPWISE: usize = 2_000_000 / SHRINK;
/// Regions that are looked at to write the rates with formulas as constant moves, for a solver.
pub const CASES: usize = 100_000 / SHRINK;
/// Choices of numbers, and ranges of them, that an enumeration may try in each state.
pub const FREE_CHOICES: u64 = 4_096;
/// Further ones that it may try in all, unless its limit on states allows more.
pub const CHOICES: u64 = 1_000_000 / SHRINK as u64;
/// What each of those counts for against that limit.
pub const STATES_PER_CHOICE: u64 = 250;
/// Firings of one move that the constraint solver counts.
pub const CP_FIRINGS: u32 = 4_000_000;
/// A sum that the constraint solver works with, once its terms are divided by their common factor.
pub const CP_AMOUNT: u32 = 1_000_000_000;

/// States that a run stores, unless told otherwise.
pub const DEFAULT_STATES: u64 = 10_000_000;
/// Bytes that a run gives to its states, unless told otherwise.
pub const DEFAULT_MEMORY: u64 = 2 << 30;
/// Single firings in one run of a simulation, unless told otherwise or turns are capped.
pub const DEFAULT_STEPS: u64 = 100_000;
/// Digits that a balance may grow to, unless told otherwise.
pub const DEFAULT_DIGITS: usize = 2_000;
