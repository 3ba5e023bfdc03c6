//! Every arrangement, listed one by one, from a piece that is spelled out here and never parsed.

use std::collections::BTreeSet;

use transmat::{Boundary, Description, Problem};

/// (columns right, rows down)
pub type Shift = (i64, i64);

#[derive(Clone, Debug)]
pub enum Piece {
    /// It attacks these shifts and their opposites.
    Attacker(BTreeSet<Shift>),
    /// Tiles that lie only as they are given, each pushed into the top left corner.
    Tiles(BTreeSet<BTreeSet<Shift>>),
}

impl Piece {
    pub fn kings() -> Self {
        Self::Attacker([(1, 0), (0, 1), (1, 1), (1, -1)].into())
    }

    pub fn dominoes() -> Self {
        Self::Tiles([[(0, 0), (1, 0)].into(), [(0, 0), (0, 1)].into()].into())
    }

    /// With rows and columns exchanged.
    pub fn turned(&self) -> Self {
        let turn = |shifts: &BTreeSet<Shift>| shifts.iter().map(|&(x, y)| (y, x)).collect();
        match self {
            Self::Attacker(shifts) => Self::Attacker(turn(shifts)),
            Self::Tiles(tiles) => Self::Tiles(tiles.iter().map(turn).collect()),
        }
    }

    pub fn description(&self) -> Description {
        let words = match self {
            Self::Attacker(shifts) => {
                format!("attacks:{}", Vec::from_iter(shifts.iter().map(|(x, y)| format!("{x},{y}"))).join("+"))
            }
            Self::Tiles(tiles) => Vec::from_iter(tiles.iter().map(|tile| format!("fixed:{}", drawn(tile)))).join("+"),
        };
        words.parse().unwrap()
    }
}

fn drawn(tile: &BTreeSet<Shift>) -> String {
    let (right, bottom) = tile.iter().fold((0, 0), |(right, bottom), &(x, y)| (x.max(right), y.max(bottom)));
    let row = |y| (0..=right).map(|x| if tile.contains(&(x, y)) { '1' } else { '0' }).collect::<String>();
    Vec::from_iter((0..=bottom).map(row)).join("/")
}

#[derive(Clone, Debug)]
pub struct Board {
    pub width: u64,
    pub height: u64,
    pub boundary: Boundary,
    /// Counted from 1.
    pub holes: Vec<(u64, u64)>,
}

/// The numbers of arrangements.
#[derive(Debug, Default)]
pub struct Counts {
    /// Up to the most pieces that fit.
    pub by_pieces: Vec<u64>,
    /// Those that leave no free cell empty.
    pub full: u64,
}

/// A place for a piece: the cells that it stands on, and those that no other piece may then stand on.
pub struct Place {
    pub stands: u64,
    bars: u64,
    /// Which of the tiles it is.
    pub term: usize,
}

/// Is shown an arrangement, and whether that leaves no free cell empty.
type Visit<'a> = &'a mut dyn FnMut(&[&Place], bool);

impl Board {
    pub fn problem(&self, piece: &Piece) -> Problem {
        let plain = Problem::of(piece.description(), self.width, self.height).boundary(self.boundary);
        self.holes.iter().fold(plain, |problem, &(x, y)| problem.hole(x, y))
    }

    /// The bit of the cell that lies that far right and down, if there is one.
    fn cell(&self, x: i64, y: i64) -> Option<u64> {
        let (wraps_x, wraps_y) = (self.boundary != Boundary::Open, self.boundary == Boundary::Torus);
        let fold = |at: i64, length: u64, wraps: bool| {
            ((0..length as i64).contains(&at) || wraps && length > 1).then(|| at.rem_euclid(length as i64) as u64)
        };
        Some(1 << (fold(y, self.height, wraps_y)? * self.width + fold(x, self.width, wraps_x)?))
    }

    pub fn places(&self, piece: &Piece) -> Vec<Place> {
        let mut places = Vec::new();
        for (x, y) in (0..self.height as i64).flat_map(|y| (0..self.width as i64).map(move |x| (x, y))) {
            match piece {
                Piece::Attacker(shifts) => {
                    let both_ways =
                        shifts.iter().flat_map(|&(right, down)| [(x + right, y + down), (x - right, y - down)]);
                    let attacked = both_ways.filter_map(|(x, y)| self.cell(x, y)).fold(0, |all, cell| all | cell);
                    let stands = self.cell(x, y).unwrap();
                    places.extend((attacked & stands == 0).then_some(Place {
                        stands,
                        bars: stands | attacked,
                        term: 0,
                    }));
                }
                Piece::Tiles(tiles) => {
                    for (term, tile) in tiles.iter().enumerate() {
                        let cells = tile.iter().filter_map(|&(right, down)| self.cell(x + right, y + down));
                        let stands = cells.fold(0, |all, cell| all | cell);
                        places.extend((stands.count_ones() as usize == tile.len()).then_some(Place {
                            stands,
                            bars: stands,
                            term,
                        }));
                    }
                }
            }
        }
        places
    }

    pub fn arrangements(&self, piece: &Piece, visit: Visit) {
        let holes = self.holes.iter().fold(0, |all, &(x, y)| all | self.cell(x as i64 - 1, y as i64 - 1).unwrap());
        let off_board = u64::MAX << (self.width * self.height);
        extend(&self.places(piece), holes | off_board, &mut Vec::new(), visit);
    }

    pub fn counts(&self, piece: &Piece) -> Counts {
        let mut counts = Counts::default();
        self.arrangements(piece, &mut |pieces, is_full| {
            counts.by_pieces.resize(counts.by_pieces.len().max(pieces.len() + 1), 0);
            counts.by_pieces[pieces.len()] += 1;
            counts.full += u64::from(is_full);
        });
        counts
    }
}

fn extend<'a>(places: &'a [Place], barred: u64, placed: &mut Vec<&'a Place>, visit: Visit) {
    visit(placed, barred == u64::MAX);
    for (index, place) in places.iter().enumerate() {
        if place.stands & barred == 0 {
            placed.push(place);
            extend(&places[index + 1..], barred | place.bars, placed, visit);
            placed.pop();
        }
    }
}
