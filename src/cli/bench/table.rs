//! The results as text: a line for each case, and a column for each contender.
//!
//! The widths of the columns are fixed in advance, so that each line can be printed as soon as it is known.

use super::contest::{Contender, Standings};
use super::results::{Figures, Measurement};
use crate::problem::units;

const HEADING: &str = "board";
/// As wide as `999 ms` and `999.9 MB`. A mark and a space stand between them.
const TIME_WIDTH: usize = 6;
const MEMORY_WIDTH: usize = 8;
const CELL_WIDTH: usize = TIME_WIDTH + 2 + MEMORY_WIDTH;
const GAP: &str = "   ";

pub(in crate::cli) struct TimeTable {
    label_width: usize,
}

impl TimeTable {
    pub fn new(labels: impl Iterator<Item = String>) -> Self {
        Self { label_width: labels.map(|label| label.chars().count()).fold(HEADING.len(), usize::max) }
    }

    fn line(&self, label: &str, cells: impl Iterator<Item = String>) -> String {
        let cells: String = cells.map(|cell| format!("{GAP}{cell:>CELL_WIDTH$}")).collect();
        format!("{label:width$}{cells}", width = self.label_width)
    }

    pub fn header(&self, contenders: &[Contender]) -> String {
        self.line(HEADING, contenders.iter().map(Contender::to_string))
    }

    pub fn row(&self, label: &str, standings: &Standings) -> String {
        let measurements = &standings.measurements;
        let timed = measurements
            .iter()
            .enumerate()
            .filter_map(|(index, measurement)| Some((index, measurement.figures_if_ok()?.seconds)));
        let fastest = timed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index);
        let cell = |(index, measurement): (usize, &Measurement)| match measurement.figures_if_ok() {
            Some(Figures { seconds, peak_bytes }) => {
                let mark = if fastest == Some(index) { '*' } else { ' ' };
                format!("{:>TIME_WIDTH$}{mark} {:>MEMORY_WIDTH$}", units::time(seconds), units::memory(peak_bytes))
            }
            None => measurement.status.to_string(),
        };
        let remark = if standings.is_unchecked { "   (not checked)" } else { "" };
        self.line(label, measurements.iter().enumerate().map(cell)) + remark
    }

    pub fn legend(runs: usize) -> String {
        let source = if runs == 1 { "one run".into() } else { format!("the median of {runs} runs") };
        format!("Time and peak memory of the whole process, from {source}. * marks the fastest.")
    }
}
