//! From a rule to its row automaton.
//!
//! A piece is chosen in its top row, at the leftmost column in which it claims a cell. So all that it
//! claims lies ahead, and the link can carry it there.

use rustc_hash::FxHashMap;

use super::automaton::{Definition, Ending, Link, Move, Symbol};
use super::puzzle::Coverage;
use crate::description::{MAX_EXTENT, Offset, Rule, Tile};

/// An automaton that takes more tries than this to list would give no board within reach.
const MOST_TRIES: usize = 4_000_000;
const MOST_MOVES: usize = 400_000;
/// Half a word numbers them, beside the powers of a weight.
const MOST_PLACINGS: usize = 60_000;

/// What the pieces chosen so far claim, from the current column on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Claims {
    /// Covered or attacked cells. Cell (column, row) is bit 8·column + row.
    cells: u128,
    /// The columns in which an attacking piece that is already chosen will stand.
    waiting: u8,
}

impl Claims {
    fn in_this_column(self) -> Symbol {
        self.cells as Symbol
    }

    fn in_later_columns(self) -> Self {
        Self { cells: self.cells >> MAX_EXTENT, waiting: self.waiting >> 1 }
    }
}

fn cell(column: i8, row: i8) -> u128 {
    1 << (MAX_EXTENT as i8 * column + row)
}

/// The automaton, unless it is too large.
pub(super) fn compile(rule: &Rule, coverage: Coverage) -> Option<Definition> {
    let symbols = 1 << rule.reach().rows;
    let definition = Definition {
        symbols,
        links: 0,
        moves: Vec::new(),
        moves_at_hole: Vec::new(),
        first_links: Vec::new(),
        last_links: Vec::new(),
        ending: if rule.is_tiles() { Ending::Empty } else { Ending::Any },
        placings: Vec::new(),
        mirror: rule.has_mirror().then(|| (0..symbols).map(|symbol| symbol as Symbol).collect()),
    };
    let mut compiler = Compiler {
        definition,
        links: Vec::new(),
        link_of: Default::default(),
        placing_of: Default::default(),
        tries: 0,
    };
    match rule {
        Rule::Attacks(offsets) => compiler.attacks(&Attack::new(offsets))?,
        Rule::Tiles(tiles) => compiler.tiles(tiles, coverage)?,
    }
    Some(Definition { links: compiler.links.len(), ..compiler.definition })
}

struct Compiler {
    definition: Definition,
    links: Vec<Claims>,
    link_of: FxHashMap<Claims, Link>,
    placing_of: FxHashMap<Vec<usize>, u16>,
    tries: usize,
}

/// The moves that differ only in the symbol above.
struct Choice {
    from: Link,
    to: Link,
    claimed: Symbol,
    pieces: u8,
    placing: u16,
}

impl Choice {
    fn under(&self, above: Symbol) -> Move {
        let Self { from, to, claimed, pieces, placing } = *self;
        Move { from, above, below: (above | claimed) >> 1, to, pieces, placing }
    }
}

impl Compiler {
    fn link(&mut self, claims: Claims) -> Option<Link> {
        if let Some(&known) = self.link_of.get(&claims) {
            return Some(known);
        }
        let link = Link::try_from(self.links.len()).ok()?;
        self.links.push(claims);
        self.link_of.insert(claims, link);
        Some(link)
    }

    fn choice(&mut self, from: usize, claims: Claims, placed: &[usize]) -> Option<Choice> {
        self.spend(self.definition.symbols)?;
        let placings = &mut self.definition.placings;
        let placing = *self.placing_of.entry(placed.to_vec()).or_insert_with(|| {
            placings.push(placed.to_vec());
            (placings.len() - 1) as u16
        });
        let to = self.link(claims.in_later_columns())?;
        Some(Choice { from: from as Link, to, claimed: claims.in_this_column(), pieces: placed.len() as u8, placing })
    }

    fn spend(&mut self, tries: usize) -> Option<()> {
        self.tries += tries;
        let moves = self.definition.moves.len() + self.definition.moves_at_hole.len();
        (self.tries <= MOST_TRIES && moves <= MOST_MOVES && self.definition.placings.len() < MOST_PLACINGS)
            .then_some(())
    }

    fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.definition.symbols).map(|symbol| symbol as Symbol)
    }

    fn tiles(&mut self, tiles: &[Tile], coverage: Coverage) -> Option<()> {
        let blank = self.link(Claims::default())?;
        self.definition.first_links = vec![blank];
        self.definition.last_links = vec![blank];
        let mut from = 0;
        while from < self.links.len() {
            self.lay_tiles(tiles, coverage, from, self.links[from], &mut Vec::new())?;
            from += 1;
        }
        Some(())
    }

    /// Lists the moves that lay these tiles here, and those that lay later ones of the list as well.
    fn lay_tiles(
        &mut self,
        tiles: &[Tile],
        coverage: Coverage,
        from: usize,
        claims: Claims,
        laid: &mut Vec<usize>,
    ) -> Option<()> {
        let choice = self.choice(from, claims, laid)?;
        for above in self.symbols().filter(|above| above & choice.claimed == 0) {
            let is_covered = (above | choice.claimed) & 1 == 1;
            if is_covered || coverage == Coverage::Partial {
                self.definition.moves.push(choice.under(above));
            }
            if !is_covered {
                self.definition.moves_at_hole.push(choice.under(above));
            }
        }
        self.spend(tiles.len() / 8)?;
        for index in laid.last().map_or(0, |last| last + 1)..tiles.len() {
            let cells = u128::from(tiles[index].shape.bits());
            if cells & claims.cells == 0 {
                laid.push(index);
                self.lay_tiles(tiles, coverage, from, Claims { cells: cells | claims.cells, ..claims }, laid)?;
                laid.pop();
            }
        }
        Some(())
    }

    fn attacks(&mut self, attack: &Attack) -> Option<()> {
        // The pieces of the first columns are chosen before the row begins.
        let mut before_row = vec![Claims::default()];
        for _ in 0..attack.lead {
            before_row = before_row
                .into_iter()
                .flat_map(|claims| attack.choices(claims))
                .map(Claims::in_later_columns)
                .collect();
        }
        self.definition.first_links = before_row.into_iter().map(|claims| self.link(claims)).collect::<Option<_>>()?;

        let mut from = 0;
        while from < self.links.len() {
            if self.links[from].waiting == 0 {
                self.definition.last_links.push(from as Link);
            }
            for claims in attack.choices(self.links[from]) {
                let stands_here = claims.waiting & 1 == 1;
                let choice = self.choice(from, claims, if stands_here { &[0] } else { &[] })?;
                for above in self.symbols() {
                    let is_attacked = above & 1 == 1;
                    if !(stands_here && is_attacked) {
                        self.definition.moves.push(choice.under(above));
                    }
                    if !stands_here {
                        self.definition.moves_at_hole.push(choice.under(above));
                    }
                }
            }
            from += 1;
        }
        Some(())
    }
}

/// An attacking piece, seen from the column in which it is chosen.
struct Attack {
    /// How many columns further on it stands.
    lead: i8,
    attacked: u128,
}

impl Attack {
    fn new(offsets: &[Offset]) -> Self {
        let lead = offsets.iter().map(|offset| -offset.columns).fold(0, i8::max);
        let attacked = offsets.iter().map(|offset| cell(lead + offset.columns, offset.rows)).sum();
        Self { lead, attacked }
    }

    /// The claims without a new piece, and with one if the pieces of this row leave its cell alone.
    fn choices(&self, claims: Claims) -> impl Iterator<Item = Claims> + use<> {
        let own_cell = cell(self.lead, 0);
        // Once the choice is made, an attack on that cell no longer matters.
        let without = Claims { cells: claims.cells & !own_cell, ..claims };
        let with = Claims { cells: claims.cells | self.attacked, waiting: claims.waiting | 1 << self.lead };
        [Some(without), (claims.cells & own_cell == 0).then_some(with)].into_iter().flatten()
    }
}
