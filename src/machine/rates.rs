//! The named rates that turn operations into seconds.
//!
//! An estimate counts operations, and multiplies by these. Each is the seconds that one operation
//! takes on one thread of the reference machine, the one of `docs/benchmarks.md`. After a change in
//! speed, check them with `benches/compare planner`.

// The machine itself.

/// One step of the loop by which `speed.rs` compares another machine with the reference.
pub(super) const YARDSTICK_STEP: f64 = 1.05e-9;
/// Waking the pool's threads, and waiting for the last of them.
pub(crate) const WAKING_THREADS: f64 = 5e-4;

// Words.

/// One term of a dot product modulo a word.
pub(crate) const WORD_MULTIPLY_ADD: f64 = 0.7e-9;
/// Adding a multiple of one residue below 2^31 to another, in a long slice, on the best vector instructions.
pub(crate) const NARROW_SLICE_STEP: f64 = 3e-10;
/// The same for residues of up to 64 bits.
pub(crate) const WIDE_SLICE_STEP: f64 = 1.6e-9;

// Integers of any size. A limb is 64 bits.

/// What every product costs, however short its factors.
pub(crate) const PRODUCT_CALL: f64 = 6e-8;
/// Each pair of limbs, in a schoolbook product.
pub(crate) const LIMB_PRODUCT: f64 = 1.3e-9;
/// Each unit of limbs^1.46, in a product by Toom's splitting.
pub(crate) const TOOM_UNIT: f64 = if cfg!(feature = "fast-bignum") { 0.9e-8 } else { 2.4e-8 };
/// Each unit of limbs · log2(limbs), in a product by Fourier transform. num-bigint has none.
pub(crate) const FOURIER_UNIT: f64 = if cfg!(feature = "fast-bignum") { 1.7e-8 } else { f64::INFINITY };
/// Adding, shifting or scaling one bit of a long integer.
pub(crate) const LINEAR_BIT: f64 = 3e-11;
/// One bit of a short factor times one bit of a long one.
pub(crate) const BIT_PRODUCT: f64 = 5e-13;
/// Making a new integer, or any other small block of memory.
pub(crate) const ALLOCATION: f64 = 1e-7;
/// What every step on polynomials costs, however short they are.
pub(crate) const POLYNOMIAL_CALL: f64 = 5e-7;
/// Moving one bit of a coefficient into or out of a packed polynomial.
pub(crate) const PACKED_BIT: f64 = 1e-10;
/// One step of a long division of polynomials over the integers, apart from its limbs.
pub(crate) const DIVISION_STEP: f64 = 8e-8;
/// Each pair of limbs in that step.
pub(crate) const DIVISION_LIMB_PRODUCT: f64 = 0.5e-9;

// The printed matrix.

/// Finding one entry that is not zero.
pub(crate) const MATRIX_ENTRY: f64 = 2e-7;
/// Spelling it as a number.
#[cfg(feature = "cli")]
pub(crate) const MATRIX_NUMBER: f64 = 1.5e-7;
/// Spelling it as a polynomial.
#[cfg(feature = "cli")]
pub(crate) const MATRIX_POLYNOMIAL: f64 = 6e-7;
/// One item of a Python list.
#[cfg(feature = "python")]
pub(crate) const LIST_ITEM: f64 = 5e-9;
/// Passing one byte on to a pipe or a file.
#[cfg(feature = "cli")]
pub(crate) const OUTPUT_BYTE: f64 = 2e-9;

// Residues, and putting them together.

/// What every run by primes costs, however small.
pub(crate) const MODULAR_SETUP: f64 = 2e-5;
/// Finding one prime of 62 bits.
pub(crate) const WIDE_PRIME: f64 = 8e-6;
/// Each bit of a number in Chinese remaindering, apart from the long products.
pub(crate) const REMAINDERING_BIT: f64 = 3e-8;
/// Each pair of a value and a coefficient, in interpolation.
pub(crate) const INTERPOLATION_STEP: f64 = 8e-10;
/// Each value, apart from those pairs.
pub(crate) const INTERPOLATION_POINT: f64 = 1e-7;

// Domino tilings.

/// What every product over modes costs, however few they are.
pub(crate) const MODES_SETUP: f64 = 5e-6;
/// Finding a root of unity modulo a prime.
pub(crate) const ROOT_OF_UNITY: f64 = 2e-6;
/// One doubling of the height, for one mode and one prime.
pub(crate) const MODE_DOUBLING: f64 = 4e-9;
/// Each bit of an integer that is multiplied by a mode, by shifts.
pub(crate) const MODE_SHIFT_BIT: f64 = 2e-10;
/// Each such product, apart from its bits.
pub(crate) const MODE_SHIFT_CALL: f64 = 1e-6;
/// One pivot of Kasteleyn's band matrix.
pub(crate) const BAND_PIVOT: f64 = 3e-7;
/// Clearing one row below it, apart from the row's entries.
pub(crate) const BAND_ROW_OPERATION: f64 = 2e-8;

// The series, and what is read from the counts.

/// Setting up a series.
pub(crate) const SERIES_START: f64 = 1e-5;
/// Dividing out one of its coefficients.
pub(crate) const SERIES_DIVISION: f64 = 2e-6;
/// One term of a sequence, modulo one prime, apart from its bits and the other terms.
pub(crate) const FITTED_TERM: f64 = 3e-7;
/// One step of a series of intervals, apart from its products and its bits.
pub(crate) const INTERVAL_STEP: f64 = 3e-7;
/// Rounding and scaling one bit of an interval.
pub(crate) const INTERVAL_BIT: f64 = 1e-9;
/// Each unit of width², for the product over a strip's modes, which grows as it is taken.
pub(crate) const MODE_PAIR: f64 = 2e-12;
/// Each unit of width² · bits, in the same product.
pub(crate) const MODE_PAIR_BIT: f64 = 1e-13;
/// One addition of residues below 2^31 in a particle's vector, on the best vector instructions.
pub(crate) const NARROW_ADDITION: f64 = 0.6e-10;
/// One product of them, in a sum of many slices.
pub(crate) const NARROW_SUM_TERM: f64 = 0.8e-10;
/// Each slice in such a sum, apart from its entries.
pub(crate) const SUM_SLICE: f64 = 3e-9;
/// What every operation on a particle's vector costs, however short that is.
pub(crate) const SLICE_CALL: f64 = 1.5e-8;
/// Inverting a pivot that fits a word.
pub(crate) const WORD_INVERSE: f64 = 2e-7;
/// What the particles' way from one row with holes to the next costs, however few they are.
pub(crate) const PARTICLE_STAGE: f64 = 5e-7;

// Planning and printing.

/// Planning one board of a table.
pub(crate) const PLAN: f64 = 2e-5;
/// What each of its holes adds to that.
pub(crate) const PLANNED_HOLE: f64 = 2e-6;
/// Choosing the checks of one count, and reporting them.
#[cfg(feature = "cli")]
pub(crate) const CHOOSING_CHECKS: f64 = 5e-5;
/// Writing one short line.
pub(crate) const LINE: f64 = 7e-7;
/// The digits of a count of a few words.
pub(crate) const SHORT_DECIMAL: f64 = 1e-7;
/// Copying one count of an answer that needs no work.
pub(crate) const KNOWN_COUNT: f64 = 1e-8;

// Diagrams of cuts.

/// One operation that a budget counts.
pub(crate) const DIAGRAM_OPERATION: f64 = 1.1e-8;
/// One edge of a product, when a step is compiled.
pub(crate) const PRODUCT_EDGE: f64 = 6e-8;
/// Listing one cut, and comparing it with its images.
pub(crate) const LISTED_CUT: f64 = 4e-8;

// The sweep. A line is 64 bytes, and its rates are for the best vector instructions.

/// Planning the smallest sweep.
pub(crate) const SWEEP_PLAN: f64 = 2e-4;
/// What every step costs to compile, however small.
pub(crate) const SWEEP_SETUP: f64 = 1e-5;
/// Compiling one addition.
pub(crate) const COMPILED_OP: f64 = 4e-8;
/// What every row costs, however narrow.
pub(crate) const SWEEP_ROW: f64 = 4e-7;
/// Adding two lines of residues.
pub(crate) const LINE_ADDITION: f64 = 1.1e-9;
/// Copying a line into a tile, or out of it.
pub(crate) const LINE_COPY: f64 = 1.2e-9;
/// Transposing it on the way.
pub(crate) const LINE_TRANSPOSE: f64 = 1.2e-9;
/// What a line takes longer if it is not in any cache.
pub(crate) const LINE_FROM_MEMORY: f64 = 6e-9;
/// Carrying a line of digits into the next plane, or clearing a line.
pub(crate) const LINE_CARRY: f64 = 4e-9;
/// A line's part of an inner product.
pub(crate) const LINE_PRODUCT: f64 = 6e-9;
/// Moving a line's entries to their new numbers of pieces.
pub(crate) const LINE_RAISE: f64 = 1.2e-8;
/// Turning a line's digits in a mixed radix into residues and back, for each pair of places.
pub(crate) const LINE_RADIX: f64 = 6e-8;
/// Comparing the growth of a line's entries, for each plane.
pub(crate) const LINE_BRACKET: f64 = 1e-6;
/// The inner product of two planes, apart from their lines.
pub(crate) const PLANE_PRODUCT: f64 = 3e-8;
/// The same in lanes.
pub(crate) const LANE_PRODUCT: f64 = 1e-6;
/// Setting up the rings of a batch of lanes.
pub(crate) const LANE_SETUP: f64 = 4e-6;
/// The first use of one byte of fresh memory.
pub(crate) const FRESH_BYTE: f64 = 2.5e-10;

// Arrangements.

/// Adding one limb to another in a table of ways.
pub(crate) const LIMB_ADDITION: f64 = 8e-10;
/// Lining up the terms of two graded entries.
pub(crate) const GRADED_ENTRY: f64 = 8e-9;
/// One move of a descent, apart from the entries that it carries.
pub(crate) const DESCENT_TRANSFER: f64 = 8e-8;
/// Splitting one limb into the sweep's digits, and joining it again.
pub(crate) const CONVERTED_LIMB: f64 = 6e-9;
/// Multiplying two terms, apart from their limbs.
pub(crate) const PAIRED_TERM: f64 = 8e-9;
/// One point of the ways through a row from one cut.
pub(crate) const FAN_POINT: f64 = 1e-7;
/// Choosing one move of a sample.
pub(crate) const CHOSEN_MOVE: f64 = 5e-8;
/// Finding and printing one cell of an arrangement in a list.
pub(crate) const SHOWN_CELL: f64 = 8e-9;
/// One cell of a first domino tiling, and of reading the sample off.
pub(crate) const MATCHED_CELL: f64 = 2e-7;
/// One round of flips in two tilings, apart from their words.
pub(crate) const FLIP_ROUND: f64 = 2e-7;
/// Each word of one colour's squares in that round, with fair coins.
pub(crate) const FLIPPED_WORD: f64 = 1e-8;
/// What other coins add to that.
pub(crate) const BIASED_WORD: f64 = 8e-8;

// The stored matrix.

/// Finding the ways out of one cut, for each column.
pub(crate) const CUT_COLUMN: f64 = 1e-7;
/// Storing one entry.
pub(crate) const STORED_ENTRY: f64 = 1e-8;
/// What every product of two matrices costs, however small.
pub(crate) const MATRIX_PRODUCT: f64 = 2e-6;
/// Comparing and adding the degrees of two leading terms.
pub(crate) const LEADING_TERM: f64 = 1.8e-8;

// Recurrences.

/// What every recurrence costs, however short.
pub(crate) const RECURRENCE_SETUP: f64 = 1e-5;
/// One term of one mode's sequence, modulo a prime.
pub(crate) const MODE_TERM: f64 = 8e-9;
/// Setting up the vectors and polynomials of one leap over a stretch of rows.
pub(crate) const LEAP_SETUP: f64 = 1e-5;
/// One pass over a short vector beside its row, apart from its entries.
pub(crate) const LEAP_PASS: f64 = 5e-8;
/// Adding up and comparing the pieces along one way through a row.
pub(crate) const MAX_PLUS_WAY: f64 = 3e-9;
/// One edge of a listed graph, in a pass that sorts it or adds along it, apart from the bits.
pub(crate) const SPARSE_EDGE: f64 = 3e-8;

// The spectrum.

/// One entry of one vector of a basis, for each row: orthogonalising against it, and its share of restarting.
pub(crate) const BASIS_ENTRY: f64 = 2e-9;
/// The ordered Schur form of a matrix, for each cube of its side.
pub(crate) const SCHUR_STEP: f64 = 3e-8;

// The profile DP.

/// Looking one profile up.
pub(crate) const PROFILE: f64 = 6e-8;
/// Adding one count, apart from its bits.
pub(crate) const PROFILE_COUNT: f64 = 1.5e-8;
/// Each bit of that count.
pub(crate) const PROFILE_BIT: f64 = 1e-11;
/// Listing the pieces that can be placed at one cell, for each cell of each.
pub(crate) const PROFILE_PLACE: f64 = 6e-8;
