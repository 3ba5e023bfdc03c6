//! Each judge as data: the shape of its input, its limits, and what it asks.

use num_bigint::BigUint;

use crate::problem::description::Description;
use crate::problem::{Pieces, Problem};
use InputField::{Between, UpToCells};

const PRIME: u32 = 1_000_000_007;

#[derive(Debug)]
pub(in crate::cli) struct Judge {
    pub name: &'static str,
    pub about: &'static str,
    pub(super) framing: Framing,
    /// The numbers of one case, each with the judge's limits.
    pub(super) fields: &'static [InputField],
    /// The first two numbers are the rows and columns of a grid that follows: 1 for a cell, 0 for a hole.
    pub(super) has_grid: bool,
    /// An answer follows its case's number, from 1.
    pub numbers_answers: bool,
    /// The problem that a case's numbers ask, before any holes.
    pub(super) board: fn(&[BigUint]) -> Problem,
}

/// How an input holds its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framing {
    /// The judge gives one case. We read any number.
    Single,
    /// Cases until this line.
    Until(&'static str),
    /// The number of cases, and then the cases. The judge gives at most this many.
    Counted(u64),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum InputField {
    /// The least value and the greatest.
    Between(u64, u64),
    /// From this value up to the board's number of cells, which is the product of the first and the last number before
    /// this field.
    UpToCells(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::cli) struct Case {
    pub(super) numbers: Vec<BigUint>,
    /// Row by row, whether each cell is free. Empty unless the judge has a grid.
    pub(super) grid: Vec<Vec<bool>>,
}

impl Case {
    /// The lines of this case in an input.
    pub fn lines(&self) -> Vec<String> {
        let numbers: Vec<_> = self.numbers.iter().map(BigUint::to_string).collect();
        let row = |row: &Vec<bool>| row.iter().map(|&free| if free { "1" } else { "0" }).collect::<Vec<_>>().join(" ");
        [numbers.join(" ")].into_iter().chain(self.grid.iter().map(row)).collect()
    }
}

impl Judge {
    /// The text of an input with these cases.
    pub fn input(&self, cases: &[Case]) -> String {
        let mut lines: Vec<_> = cases.iter().flat_map(Case::lines).collect();
        match self.framing {
            Framing::Single => {}
            Framing::Until(end) => lines.push(end.into()),
            Framing::Counted(_) => lines.insert(0, cases.len().to_string()),
        }
        lines.join("\n") + "\n"
    }

    pub fn problem(&self, case: &Case) -> Problem {
        let mut problem = (self.board)(&case.numbers);
        for (row, cells) in (1usize..).zip(&case.grid) {
            for (column, _) in (1usize..).zip(cells).filter(|(_, free)| !**free) {
                problem = problem.hole(column, row);
            }
        }
        problem
    }
}

fn tilings(width: impl Into<BigUint>, height: &BigUint) -> Problem {
    Problem::of(Description::dominoes().clone(), width, height.clone())
}

fn wazirs(width: &BigUint, height: &BigUint) -> Problem {
    Problem::of("wazirs".parse().expect("it has a name"), width.clone(), height.clone())
}

fn kings(width: &BigUint, height: &BigUint, pieces: &BigUint) -> Problem {
    Problem::of(Description::kings().clone(), width.clone(), height.clone()).pieces(Pieces::Exactly(pieces.clone()))
}

pub(in crate::cli) static JUDGES: &[Judge] = &[
    Judge {
        name: "poj2411",
        about: "Tilings: pairs `h w`, until `0 0`",
        framing: Framing::Until("0 0"),
        fields: &[Between(1, 11), Between(1, 11)],
        has_grid: false,
        numbers_answers: false,
        board: |case| tilings(case[1].clone(), &case[0]),
    },
    Judge {
        name: "p1896",
        about: "K kings on N×N: `N K`",
        framing: Framing::Single,
        fields: &[Between(1, 9), UpToCells(0)],
        has_grid: false,
        numbers_answers: false,
        board: |case| kings(&case[0], &case[0], &case[1]),
    },
    Judge {
        name: "sgu223",
        about: "k kings on n×n: `n k`",
        framing: Framing::Single,
        fields: &[Between(1, 10), UpToCells(0)],
        has_grid: false,
        numbers_answers: false,
        board: |case| kings(&case[0], &case[0], &case[1]),
    },
    Judge {
        name: "cses2181",
        about: "Tilings modulo 10^9+7: `n m`",
        framing: Framing::Single,
        fields: &[Between(1, 10), Between(1, 1000)],
        has_grid: false,
        numbers_answers: false,
        board: |case| tilings(case[0].clone(), &case[1]).modulo(PRIME),
    },
    Judge {
        name: "poj3420",
        about: "Tilings of 4×N modulo M: pairs `N M`, until `0 0`",
        framing: Framing::Until("0 0"),
        fields: &[Between(1, 1_000_000_000), Between(1, 100_000)],
        has_grid: false,
        numbers_answers: false,
        board: |case| tilings(4u32, &case[0]).modulo(case[1].clone()),
    },
    Judge {
        name: "timus1594",
        about: "Tilings modulo 10^9+7: `l w`",
        framing: Framing::Single,
        fields: &[Between(1, 100), Between(1, 100)],
        has_grid: false,
        numbers_answers: false,
        board: |case| tilings(case[0].clone(), &case[1]).modulo(PRIME),
    },
    Judge {
        name: "boj11163",
        about: "k kings on x×y modulo 10^9+7: `T`, then T lines `x y k`",
        framing: Framing::Counted(50),
        fields: &[Between(2, 15), Between(2, 15), UpToCells(1)],
        has_grid: false,
        numbers_answers: false,
        board: |case| kings(&case[0], &case[1], &case[2]).modulo(PRIME),
    },
    Judge {
        name: "poj2663",
        about: "Tilings of 3×n: `n`, until `-1`",
        framing: Framing::Until("-1"),
        fields: &[Between(0, 30)],
        has_grid: false,
        numbers_answers: false,
        board: |case| tilings(3u32, &case[0]),
    },
    Judge {
        name: "gny07h",
        about: "Tilings of 4×W, each after its case's number: `N`, then N lines `W`",
        framing: Framing::Counted(1000),
        // The judge promises a count that fits 32 bits, and that of 4×22 does not.
        fields: &[Between(1, 21)],
        has_grid: false,
        numbers_answers: true,
        board: |case| tilings(4u32, &case[0]),
    },
    Judge {
        name: "poj3254",
        about: "Wazirs modulo 10^8: `M N`, then M rows of N numbers, 1 for a free cell",
        framing: Framing::Single,
        fields: &[Between(1, 12), Between(1, 12)],
        has_grid: true,
        numbers_answers: false,
        board: |case| wazirs(&case[1], &case[0]).modulo(100_000_000u32),
    },
];
