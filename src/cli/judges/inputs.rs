//! Inputs within a judge's limits: at random, from the smallest up, and smaller than a given one.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::formats::{Case, Framing, InputField, Judge};

/// A program is run on at most this many single cases: some seconds for an interpreter.
const MOST_CASES: usize = 600;
/// A field with more values is sampled.
const MOST_VALUES: u64 = 256;
/// Of a field that is sampled, this many of the smallest values are all tried.
const FIRST_VALUES: u64 = 12;
/// The most cases in one input, where the judge states no limit.
const USUAL_CASES: u64 = 20;

/// The cases of one input.
pub(super) type JudgeInput = Vec<Case>;

pub(super) struct InputsBySize {
    /// The smallest first.
    pub inputs: Vec<JudgeInput>,
    /// Whether each case within the limits is an input of its own.
    pub is_every_case: bool,
}

impl InputField {
    fn range(self, earlier: &[u64]) -> RangeInclusive<u64> {
        match self {
            Self::Between(least, most) => least..=most,
            Self::UpToCells(least) => least..=earlier[0] * earlier[earlier.len() - 1],
        }
    }

    fn random(self, earlier: &[u64], random: &mut ChaCha8Rng) -> u64 {
        let (least, most) = self.range(earlier).into_inner();
        // Only about a quarter of the cells can hold pieces, and most answers should not be 0.
        let is_sparse = matches!(self, Self::UpToCells(_)) && random.random_ratio(7, 8);
        random.random_range(least..=if is_sparse { most.div_ceil(4) } else { most })
    }
}

/// All the values if they are few. Otherwise the first ones, then an odd and an even one for each doubling.
fn values_to_try(range: RangeInclusive<u64>) -> Vec<u64> {
    let (least, most) = range.clone().into_inner();
    if most - least < MOST_VALUES {
        return range.collect();
    }
    let doubled = std::iter::successors(Some(least + FIRST_VALUES), |value| Some(2 * value + 1));
    let far = doubled.take_while(|&value| value + 2 < most).chain([most - 1]);
    (least..least + FIRST_VALUES).chain(far.flat_map(|value| [value, value + 1])).collect()
}

/// At most [`MOST_CASES`] of the cases. Half are the first ones, and the rest are evenly spaced, up to the last.
fn thinned(cases: Vec<Case>) -> Vec<Case> {
    if cases.len() <= MOST_CASES {
        return cases;
    }
    let (first, rest) = cases.split_at(MOST_CASES / 2);
    let spaced = (1..=first.len()).map(|step| &rest[step * rest.len() / first.len() - 1]);
    first.iter().chain(spaced).cloned().collect()
}

/// A quarter of the cells of a random grid are holes.
fn is_randomly_free(random: &mut ChaCha8Rng) -> bool {
    random.random_ratio(3, 4)
}

fn small_numbers(case: &Case) -> Vec<u64> {
    case.numbers.iter().filter_map(BigUint::to_u64).collect()
}

impl Judge {
    fn most_cases(&self) -> u64 {
        match self.framing {
            Framing::Single => 1,
            Framing::Until(_) => USUAL_CASES,
            Framing::Counted(most) => most,
        }
    }

    /// `is_free` takes a row and a column, from 0. It is only asked if the judge has a grid.
    fn case(&self, numbers: &[u64], mut is_free: impl FnMut(usize, usize) -> bool) -> Case {
        let rows = if self.has_grid { numbers[0] as usize } else { 0 };
        let grid = (0..rows).map(|row| (0..numbers[1] as usize).map(|column| is_free(row, column)).collect()).collect();
        Case { numbers: numbers.iter().copied().map(BigUint::from).collect(), grid }
    }

    fn random_case(&self, random: &mut ChaCha8Rng) -> Case {
        let mut numbers = Vec::new();
        for field in self.fields {
            numbers.push(field.random(&numbers, random));
        }
        self.case(&numbers, |_, _| is_randomly_free(random))
    }

    pub fn random_input(&self, seed: u64) -> JudgeInput {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        (0..random.random_range(1..=self.most_cases())).map(|_| self.random_case(&mut random)).collect()
    }

    pub(super) fn inputs_by_size(&self) -> InputsBySize {
        let mut is_every_case = !self.has_grid;
        // The numbers of each case, which grow by one field at a time.
        let mut tuples = vec![Vec::new()];
        for field in self.fields {
            for earlier in std::mem::take(&mut tuples) {
                let range = field.range(&earlier);
                is_every_case &= range.end() - range.start() < MOST_VALUES;
                tuples.extend(values_to_try(range).into_iter().map(|value| [&earlier[..], &[value]].concat()));
            }
        }
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut cases = Vec::new();
        for numbers in &tuples {
            cases.push(self.case(numbers, |_, _| true));
            cases.push(self.case(numbers, |_, _| is_randomly_free(&mut random)));
        }
        cases.dedup();
        cases.sort_by_cached_key(|case| {
            let board = (self.board)(&case.numbers);
            board.width * board.height
        });
        is_every_case &= cases.len() <= MOST_CASES;

        let cases = thinned(cases);
        let mut inputs: Vec<_> = cases.iter().map(|case| vec![case.clone()]).collect();
        if self.framing != Framing::Single {
            // These find what a program keeps from one case to the next.
            let count = self.most_cases().min(USUAL_CASES) as usize;
            inputs.push(cases.iter().take(count).cloned().collect());
            inputs.push((0..count).map(|_| self.random_case(&mut random)).collect());
            inputs.push(cases.iter().rev().step_by(cases.len().div_ceil(count)).cloned().collect());
        }
        InputsBySize { inputs, is_every_case }
    }

    /// Inputs with a case fewer, or with one case smaller. The largest changes come first.
    pub(super) fn smaller_inputs(&self, input: &[Case]) -> Vec<JudgeInput> {
        let replaced = |index: usize, by: &[Case]| [&input[..index], by, &input[index + 1..]].concat();
        let mut inputs = Vec::new();
        if input.len() > 1 {
            inputs.extend((0..input.len()).map(|index| replaced(index, &[])));
        }
        for (index, case) in input.iter().enumerate() {
            inputs.extend(self.smaller_cases(case).into_iter().map(|smaller| replaced(index, &[smaller])));
        }
        inputs
    }

    fn smaller_cases(&self, case: &Case) -> Vec<Case> {
        let numbers = small_numbers(case);
        let mut cases = Vec::new();
        for (index, field) in self.fields.iter().enumerate() {
            let room = numbers[index] - field.range(&numbers[..index]).start();
            let halves = std::iter::successors(Some(room), |cut| Some(cut / 2)).take_while(|&cut| cut > 2);
            // A cut of 2 keeps the parity, without which a board may have no tiling.
            for cut in halves.chain([2, 1]).filter(|&cut| cut <= room) {
                let mut smaller = numbers.clone();
                smaller[index] -= cut;
                for later in index + 1..smaller.len() {
                    smaller[later] = smaller[later].min(*self.fields[later].range(&smaller[..later]).end());
                }
                cases.push(self.case(&smaller, |row, column| case.grid[row][column]));
            }
        }
        for (row, cells) in case.grid.iter().enumerate() {
            for column in (0..cells.len()).filter(|&column| !cells[column]) {
                let mut filled = case.clone();
                filled.grid[row][column] = true;
                cases.push(filled);
            }
        }
        cases
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Cases, JUDGES};
    use super::*;
    use crate::cli::input::LineReader;

    #[test]
    fn every_input_is_within_the_limits_and_reads_back() {
        for judge in JUDGES {
            let mut inputs = judge.inputs_by_size().inputs;
            inputs.extend((0..5).map(|seed| judge.random_input(seed)));
            inputs.extend((0..20).flat_map(|seed| judge.smaller_inputs(&judge.random_input(seed)[..1])));
            for input in inputs {
                assert!((1..=judge.most_cases()).contains(&(input.len() as u64)));
                let text = Box::new(std::io::Cursor::new(judge.input(&input)));
                let mut read = Cases::new(judge, LineReader::new(text, "input".into())).unwrap();
                for case in input {
                    let numbers = small_numbers(&case);
                    let fits = |(at, field): (usize, &InputField)| field.range(&numbers[..at]).contains(&numbers[at]);
                    assert!(judge.fields.iter().enumerate().all(fits), "{}: {numbers:?}", judge.name);
                    assert_eq!(read.next().unwrap(), Some(case));
                }
                assert_eq!(read.next().unwrap(), None);
            }
        }
    }

    #[test]
    fn the_inputs_go_from_the_smallest_case_to_the_largest() {
        for (name, first, last, cases, is_every_case) in [
            ("poj2411", "1 1", "11 11", 121, true),
            ("sgu223", "1 0", "10 100", 395, true),
            ("poj3420", "1 1", "1000000000 100000", MOST_CASES, false),
            ("timus1594", "1 1", "100 100", MOST_CASES, false),
        ] {
            let by_size = JUDGES.iter().find(|judge| judge.name == name).unwrap().inputs_by_size();
            let singles: Vec<_> = by_size.inputs.iter().filter(|input| input.len() == 1).flatten().collect();
            assert_eq!((singles.len(), by_size.is_every_case), (cases, is_every_case), "{name}");
            assert_eq!([&singles[0].lines()[0], &singles[cases - 1].lines()[0]], [first, last]);
        }
    }
}
