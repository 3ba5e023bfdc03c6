//! Arrangements, probabilities and benchmarks as pictures.

mod heat;
mod lines;
mod palette;
#[cfg(feature = "cli")]
pub(crate) mod plot;
mod sheet;
mod svg;
mod text;

pub(crate) use {sheet::sheet, svg::admit, text::TextGrid};
