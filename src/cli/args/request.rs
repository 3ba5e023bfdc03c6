//! The arguments that say what to count.

use std::path::PathBuf;

use clap::Args;
use num_bigint::{BigInt, BigUint};

use super::choices;
use crate::cli::notation::{self, Extent, Hole, Ks, SideArgument, Sides, WeightList};
use crate::problem::Boundary;
use crate::problem::description::Description;
use crate::text::drawing::Separator;

/// What to count.
#[derive(Clone, Debug, Args)]
pub(in crate::cli) struct RequestArgs {
    /// dominoes, kings, or any other that `transmat pieces` lists
    #[arg(value_parser = choices::models(), hide_possible_values = true)]
    pub model: Option<Description>,
    /// WxH for W columns and H rows, or N for NxN; each may be a range
    #[arg(value_name = "BOARD", value_parser = notation::sides, allow_negative_numbers = true)]
    pub sides: Option<Sides>,
    #[arg(hide = true, allow_negative_numbers = true)]
    pub surplus: Option<String>,
    /// A number or range of pieces, each, max, max-J or any [default: any for attacking pieces, full tilings for tiles]
    #[arg(short = 'k', long, value_name = "K", value_parser = notation::ks, allow_negative_numbers = true)]
    pub pieces: Option<Ks>,
    /// Give counts modulo M, prime or not
    #[arg(long = "mod", value_name = "M", value_parser = notation::positive, allow_negative_numbers = true)]
    pub modulus: Option<BigUint>,
    /// open, cylinder (the last column touches the first) or torus
    #[arg(long, default_value = "open", value_parser = choices::boundaries(), hide_possible_values = true)]
    pub boundary: Boundary,
    /// Keep this cell empty: column, then row, from 1; may be repeated. Either may be a range, as in 2,2..:3 for every
    /// third row
    #[arg(long = "hole", value_name = "X,Y", value_parser = notation::hole, allow_hyphen_values = true)]
    pub holes: Vec<Hole>,
    /// Sum the products of the pieces' weights: one for all, or one for each term; 2, -1, 3/2, 0.25 or x
    #[arg(long = "weight", value_name = "A[,B…]", value_parser = notation::weights, allow_hyphen_values = true)]
    pub weights: Option<WeightList>,
    /// A line for each n; W, H, K and holes may then be n, 2n+1, n-1, n^2 or 10^n
    #[arg(short = 'n', value_name = "A..B[:STEP]", value_parser = notation::extent, allow_hyphen_values = true)]
    pub ns: Option<Extent>,
    /// A drawn board in place of BOARD: . is free, and #, X, x or * is a hole
    #[arg(long = "board", value_name = "FILE", conflicts_with = "sides")]
    pub drawing: Option<PathBuf>,
    /// With --board: repeat the drawing's rows until there are H; it may be a range
    #[arg(long, value_name = "H", value_parser = notation::height, allow_hyphen_values = true)]
    pub height: Option<SideArgument>,
    /// With --board: these characters are cells, and all else is a hole
    #[arg(long, value_name = "CHARS", requires = "drawing", conflicts_with = "sides", allow_hyphen_values = true)]
    pub free: Option<String>,
    /// With --board: what stands between cells: none, space for any run of blanks, or one character
    #[arg(long, value_name = "S", requires = "drawing", conflicts_with = "sides", allow_hyphen_values = true)]
    pub separator: Option<Separator>,
}

/// The order and numbering of a b-file's lines.
#[derive(Debug, Default, Args)]
pub(in crate::cli) struct BfileArgs {
    /// Number a b-file's lines N, N+1, …
    #[arg(long, value_name = "N", value_parser = notation::signed, allow_negative_numbers = true)]
    pub offset: Option<BigInt>,
    /// Read ranges of W and H by complete antidiagonals
    #[arg(long)]
    pub antidiagonals: bool,
}
