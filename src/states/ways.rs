//! How many ways a row has, without listing them. Few cuts may be joined by very many.

use std::collections::BTreeMap;

use super::{Diagram, Node, Row, Strip};
use crate::model::{Direction, Link, Symbol};

impl Strip {
    /// How many ways [`Self::ways`] would show.
    pub fn way_count(&self, from: &[Symbol], row: &Row, targets: &Diagram) -> f64 {
        let mut total = 0.0;
        for first_link in self.automaton.first_links(self.wrapped) {
            let mut ways_to: BTreeMap<(Link, Node), f64> = [((first_link, 0), 1.0)].into();
            for (column, &above) in from.iter().enumerate() {
                for ((link, node), ways) in std::mem::take(&mut ways_to) {
                    for step in self.automaton.moves(row.direction, row.square(column), link, above) {
                        if let Some(next) = targets.next(column, node, step.below) {
                            *ways_to.entry((step.to, next)).or_default() += ways;
                        }
                    }
                }
            }
            ways_to.retain(|&(link, _), _| self.automaton.may_end_row(self.wrapped, first_link, link));
            total += ways_to.values().sum::<f64>();
        }
        total
    }

    /// The same for the first row of a board without holes.
    pub fn ways_from_empty_cut(&self, targets: &Diagram) -> f64 {
        self.way_count(&vec![0; self.width], &Row::plain(Direction::Down), targets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Coverage, General, Puzzle};

    #[test]
    fn the_count_is_that_of_the_list() {
        for (model, wrapped) in [("knights", false), ("I1+I2+L3", true), ("attacks:1,0", true)] {
            let rule = model.parse::<crate::Description>().unwrap().rule;
            let strip = Strip::new(&Puzzle { rule, coverage: Coverage::Partial, facts: &General }, 5, wrapped).unwrap();
            let (row, targets, mut listed) = (Row::plain(Direction::Down), strip.every_cut(), 0.0);
            strip.ways(&[0; 5], &row, &targets, &mut |_, _| listed += 1.0);
            assert!(listed > 1.0 && strip.way_count(&[0; 5], &row, &targets) == listed, "{model}");
        }
    }
}
