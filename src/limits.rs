//! Every fixed limit on input. `docs/limits.md` lists them for users.

/// Digits after the point in a code.
pub(crate) const CODE_DIGITS: usize = 10_000;
/// Members of a finite set.
pub(crate) const SET_MEMBERS: usize = 1_000_000;
/// Decimal digits in a number, after any power is worked out.
pub(crate) const NUMBER_DIGITS: usize = 200_000;
/// Bytes in a rule or in a line of a file.
pub(crate) const LINE_BYTES: usize = 32 << 20;
/// Rules in a family that is given by a pattern.
pub(crate) const FAMILY_RULES: u64 = 1 << 40;
/// Threads that may be asked for.
pub(crate) const THREADS: usize = 4_096;
/// Moves in one answer.
pub(crate) const LISTED_MOVES: usize = 1_000_000;
/// The largest value that a table or a map stores.
pub(crate) const STORED_VALUE: u64 = u32::MAX as u64;
/// Exceptions that a report lists.
pub(crate) const LISTED_EXCEPTIONS: usize = 1_000;
/// Heaps that a stream is asked for, unless a proof comes soon. At a few nanoseconds each, they take a week.
pub(crate) const STREAM_HEAPS: u64 =
    if usize::BITS < 64 { usize::MAX as u64 / 16 } else { 100_000_000_000_001 };
/// The longest preperiod whose exceptions a stream counts, which takes as long as a second run.
pub(crate) const COUNTED_PREPERIOD: u64 = 10_000_000_000;
/// The automaton's work on one pattern, in steps of some 40 ns, and the templates of 16 bytes that it holds at once.
pub(crate) const AUTOMATON_STEPS: usize = 1 << 25;
pub(crate) const AUTOMATON_TEMPLATES: usize = 1 << 21;
/// With a saltus or in a caller's game, rare values are sought among the values below this, since each of them has to be counted.
pub(crate) const RISING_VALUES: u64 = 1 << 20;
/// The levels of a misère quotient. Its recursion is that deep, at under a kilobyte of stack for each.
pub(crate) const MISERE_LEVELS: usize = 500;
/// Sums of canonical forms, for genera.
pub(crate) const FORM_SUMS: usize = 1 << 23;
/// Vertices in a graph.
pub(crate) const GRAPH_VERTICES: usize = 1 << 10;
/// Heaps in a tuple. NumPy takes no more axes before its version 2.
pub(crate) const AXES: usize = 32;
/// Steps, rays and cones in a game, and generators in a cone.
pub(crate) const CONES: usize = 100_000;
pub(crate) const GENERATORS: usize = 64;
/// Cells of a grid, with those beyond its size that moves reach. As bits they take some hours.
pub(crate) const GRID_CELLS: u64 = if usize::BITS < 64 { usize::MAX as u64 / 4 } else { 100_000_000_000_000 };
/// Symmetries of a grid, besides those that swap two heaps.
pub(crate) const HEAP_ORDERS: usize = 100_000;
/// The states of a heap, and the moves among them.
pub(crate) const STATES: usize = 1_000_000;
/// Terms in a guess, which take up to 70 bytes each.
pub(crate) const GUESS_TERMS: usize = 1 << 24;
/// Bytes in a certificate.
#[cfg(feature = "serde")]
pub(crate) const CERTIFICATE_BYTES: u64 = 64 << 20;
/// Waypoints in a certificate. Each takes far more memory than its text.
#[cfg(feature = "serde")]
pub(crate) const CERTIFICATE_WAYPOINTS: usize = 1 << 16;
