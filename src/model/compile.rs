//! From a rule to its row automaton.
//!
//! A piece *claims* the cells that it covers or attacks. It is chosen in its top row, at the leftmost column in which
//! it claims a cell. So all that it claims lies ahead, and the automaton state can carry it there.
//!
//! The compiler searches the automaton states from the first one on, and tries each set of pieces that fits in a
//! column. Its time and memory grow with the transitions, and it gives up past [`MOST_TRIES`] or [`MOST_TRANSITIONS`].

use super::automaton::{AutomatonState, Definition, Ending, Symbol, Transition};
use super::numbering::Numbering;
use crate::problem::description::{MAX_EXTENT, Offset, Rule, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Coverage {
    /// Tiles cover every free cell.
    Full,
    /// Cells may stay empty.
    Partial,
}

/// An automaton that takes more tries than this to list would give no board within reach.
const MOST_TRIES: usize = 4_000_000;
const MOST_TRANSITIONS: usize = 400_000;
/// Placings are numbered in 16 bits, and the numbers past this are kept for the powers of a weight.
const MOST_PLACINGS: usize = 60_000;

/// What the pieces chosen so far claim, from the current column on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Claims {
    /// Covered or attacked cells. Cell (column, row) is bit 8·column + row.
    pub cells: u128,
    /// The columns in which an attacking piece that is already chosen will stand.
    pub waiting: u8,
}

impl Claims {
    pub fn in_this_column(self) -> Symbol {
        self.cells as Symbol
    }

    fn in_later_columns(self) -> Self {
        Self { cells: self.cells >> MAX_EXTENT, waiting: self.waiting >> 1 }
    }
}

/// The bit of one cell in [`Claims::cells`].
pub(super) fn cell(column: i8, row: i8) -> u128 {
    1 << (MAX_EXTENT as i8 * column + row)
}

/// The automaton, unless it is too large.
pub(super) fn compile(rule: &Rule, coverage: Coverage) -> Option<Definition> {
    let mut compiler = AutomatonCompiler::new(rule);
    match rule {
        Rule::Attacks(offsets) => compiler.attacks(&Attack::new(offsets))?,
        Rule::Tiles(tiles) => compiler.tiles(tiles, coverage)?,
    }
    Some(compiler.finish())
}

pub(super) struct AutomatonCompiler {
    pub definition: Definition,
    automaton_states: Numbering<Claims>,
    placings: Numbering<Box<[usize]>>,
    tries: usize,
}

/// The transitions that differ only in the symbol above.
pub(super) struct PieceChoice {
    from: AutomatonState,
    to: AutomatonState,
    claimed: Symbol,
    pieces: u8,
    placing: u16,
}

impl PieceChoice {
    pub fn under(&self, above: Symbol) -> Transition {
        let Self { from, to, claimed, pieces, placing } = *self;
        Transition { from, above, below: (above | claimed) >> 1, to, pieces, placing }
    }
}

impl AutomatonCompiler {
    pub fn new(rule: &Rule) -> Self {
        let symbols = 1 << rule.reach().rows;
        let definition = Definition {
            symbols,
            automaton_states: 0,
            transitions: Vec::new(),
            transitions_at_hole: Vec::new(),
            start_states: Vec::new(),
            final_states: Vec::new(),
            ending: if rule.is_tiles() { Ending::Empty } else { Ending::Any },
            placings: Vec::new(),
            mirror: rule.has_mirror().then(|| (0..symbols).map(|symbol| symbol as Symbol).collect()),
        };
        Self { definition, automaton_states: Numbering::default(), placings: Numbering::default(), tries: 0 }
    }

    pub fn finish(self) -> Definition {
        Definition {
            automaton_states: self.automaton_states.items().len(),
            placings: self.placings.into_items().into_iter().map(Vec::from).collect(),
            ..self.definition
        }
    }

    /// The automaton state with these claims, which may be a new one. It is `None` if there are too many.
    pub fn automaton_state(&mut self, claims: Claims) -> Option<AutomatonState> {
        self.automaton_states.number(claims).try_into().ok()
    }

    /// The claims of the automaton state with this number, if so many have been found.
    pub fn claims_of(&self, number: usize) -> Option<Claims> {
        self.automaton_states.items().get_index(number).copied()
    }

    pub fn choice(&mut self, from: usize, claims: Claims, placed: &[usize]) -> Option<PieceChoice> {
        self.spend(self.definition.symbols)?;
        let placing = self.placings.number_list(placed) as u16;
        let to = self.automaton_state(claims.in_later_columns())?;
        Some(PieceChoice {
            from: from as AutomatonState,
            to,
            claimed: claims.in_this_column(),
            pieces: placed.len() as u8,
            placing,
        })
    }

    /// Counts some tries, and returns `None` once the automaton is too large.
    pub fn spend(&mut self, tries: usize) -> Option<()> {
        self.tries += tries;
        let transitions = self.definition.transitions.len() + self.definition.transitions_at_hole.len();
        (self.tries <= MOST_TRIES && transitions <= MOST_TRANSITIONS && self.placings.items().len() < MOST_PLACINGS)
            .then_some(())
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.definition.symbols).map(|symbol| symbol as Symbol)
    }

    fn tiles(&mut self, tiles: &[Tile], coverage: Coverage) -> Option<()> {
        let blank = self.automaton_state(Claims::default())?;
        self.definition.start_states = vec![blank];
        self.definition.final_states = vec![blank];
        let mut from = 0;
        while let Some(claims) = self.claims_of(from) {
            self.lay_tiles(tiles, coverage, from, claims, &mut Vec::new())?;
            from += 1;
        }
        Some(())
    }

    /// Lists the transitions that lay these tiles here, and those that lay later ones of the list as well.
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
                self.definition.transitions.push(choice.under(above));
            }
            if !is_covered {
                self.definition.transitions_at_hole.push(choice.under(above));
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
        self.definition.start_states =
            before_row.into_iter().map(|claims| self.automaton_state(claims)).collect::<Option<_>>()?;

        let mut from = 0;
        while let Some(claims) = self.claims_of(from) {
            if claims.waiting == 0 {
                self.definition.final_states.push(from as AutomatonState);
            }
            for claims in attack.choices(claims) {
                let stands_here = claims.waiting & 1 == 1;
                let choice = self.choice(from, claims, if stands_here { &[0] } else { &[] })?;
                for above in self.symbols() {
                    let is_attacked = above & 1 == 1;
                    if !(stands_here && is_attacked) {
                        self.definition.transitions.push(choice.under(above));
                    }
                    if !stands_here {
                        self.definition.transitions_at_hole.push(choice.under(above));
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
    /// How many columns after that one the piece stands.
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
