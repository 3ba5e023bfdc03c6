//! How many ways a row has, without listing them. Few states may be joined by very many.

use std::collections::BTreeMap;

use super::{Diagram, DirectedRow, Node, Strip};
use crate::model::{AutomatonState, Direction, Symbol};

impl Strip {
    /// How many ways [`Self::ways`] would show.
    pub fn way_count(&self, from: &[Symbol], row: &DirectedRow, targets: &Diagram) -> f64 {
        let mut total = 0.0;
        for start_state in self.automaton.start_states(self.wrapped) {
            let mut ways_to: BTreeMap<(AutomatonState, Node), f64> = [((start_state, 0), 1.0)].into();
            for (column, &above) in from.iter().enumerate() {
                for ((automaton_state, node), ways) in std::mem::take(&mut ways_to) {
                    for transition in
                        self.automaton.transitions(row.direction, row.square(column), automaton_state, above)
                    {
                        if let Some(next) = targets.next(column, node, transition.below) {
                            *ways_to.entry((transition.to, next)).or_default() += ways;
                        }
                    }
                }
            }
            ways_to.retain(|&(automaton_state, _), _| {
                self.automaton.may_end_row(self.wrapped, start_state, automaton_state)
            });
            total += ways_to.values().sum::<f64>();
        }
        total
    }

    /// The same for the first row of a board without holes.
    pub fn ways_from_empty_state(&self, targets: &Diagram) -> f64 {
        self.way_count(&vec![0; self.width], &DirectedRow::plain(Direction::Down), targets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Coverage, General, Model};

    #[test]
    fn the_count_is_that_of_the_list() {
        for (model, wrapped) in [("knights", false), ("I1+I2+L3", true), ("attacks:1,0", true)] {
            let rule = model.parse::<crate::Description>().unwrap().rule;
            let strip = Strip::new(&Model { rule, coverage: Coverage::Partial, facts: &General }, 5, wrapped).unwrap();
            let (row, targets, mut listed) = (DirectedRow::plain(Direction::Down), strip.every_state(), 0.0);
            strip.ways(&[0; 5], &row, &targets, &mut |_, _| listed += 1.0);
            assert!(listed > 1.0 && strip.way_count(&[0; 5], &row, &targets) == listed, "{model}");
        }
    }
}
