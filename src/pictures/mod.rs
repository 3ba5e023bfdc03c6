//! Arrangements and probabilities as text and as SVG.

mod heat;
mod lines;
mod palette;
mod sheet;
mod svg;
mod text;

#[cfg(feature = "cli")]
pub(crate) use {sheet::sheet, svg::admit, text::TextGrid};
