//! A problem as text: in the command's options, and in plain words for the library's messages.

use std::fmt;

use super::{Boundary, HolePattern, Pieces, Problem, Weight, number};

impl Problem {
    /// A summary must tell the boards of a range apart, so it shortens only numbers of more digits than this.
    const DIGITS_IN_A_SUMMARY: usize = 1001;

    /// The weights, as the command takes them.
    pub(crate) fn weight_list(&self) -> String {
        self.weights.iter().map(Weight::to_string).collect::<Vec<_>>().join(",")
    }

    /// The problem as the command takes it, but with only the number of its holes.
    pub(crate) fn summary(&self) -> String {
        let summary = format!("{}{}", Self { holes: HolePattern::default(), ..self.clone() }, self.holes_in_words());
        number::with_short_numbers(&summary, Self::DIGITS_IN_A_SUMMARY)
    }

    /// The summary in plain words, which name no option of the command.
    pub(crate) fn in_words(&self) -> String {
        let mut words = format!("{} {}x{}", self.model, self.width, self.height);
        if self.pieces != Pieces::usual_for(&self.model) {
            words += &format!(" for k = {}", self.pieces);
        }
        number::with_short_numbers(&(words + &self.setting_in_words()), Self::DIGITS_IN_A_SUMMARY)
    }

    /// The boundary, the weights, the modulus and the holes, each after a space.
    pub(crate) fn setting_in_words(&self) -> String {
        let mut words = String::new();
        if self.boundary != Boundary::Open {
            words += &format!(" on a {}", self.boundary);
        }
        if !self.weights.is_empty() {
            words += &format!(" with weight {}", self.weight_list());
        }
        words.extend(self.modulus.iter().map(|modulus| format!(" modulo {modulus}")));
        words + &self.holes_in_words()
    }

    fn holes_in_words(&self) -> String {
        match self.holes.single_cells().len() {
            _ if self.holes.has_ranges() => " with ranges of holes".into(),
            0 => String::new(),
            1 => " with 1 hole".into(),
            holes => format!(" with {holes} holes"),
        }
    }
}

/// The words that ask for this problem after `transmat count`. Work folders are labelled with this text, so it must
/// never change.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}x{}", self.model, self.width, self.height)?;
        if self.pieces != Pieces::usual_for(&self.model) {
            write!(f, " -k {}", self.pieces)?;
        }
        if self.boundary != Boundary::Open {
            write!(f, " --boundary {}", self.boundary)?;
        }
        self.holes.options(&self.height).try_for_each(|option| f.write_str(&option))?;
        if !self.weights.is_empty() {
            write!(f, " --weight {}", self.weight_list())?;
        }
        self.modulus.iter().try_for_each(|modulus| write!(f, " --mod {modulus}"))
    }
}
