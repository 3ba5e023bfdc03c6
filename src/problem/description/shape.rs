//! The geometry of one piece: the cells of a tile, and the offsets of an attack.

/// A tile fits in a square of this side, and an offset is less than it.
pub(crate) const MAX_EXTENT: usize = 8;

/// So many columns to the right, and rows down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Offset {
    pub rows: i8,
    pub columns: i8,
}

impl Offset {
    pub const fn new(columns: i8, rows: i8) -> Self {
        Self { rows, columns }
    }

    pub fn opposite(self) -> Self {
        Self::new(-self.columns, -self.rows)
    }

    /// This offset or its opposite, whichever points to a cell that comes later in reading order.
    pub fn forward(self) -> Self {
        self.max(self.opposite())
    }

    /// With left and right exchanged.
    pub fn mirrored(self) -> Self {
        Self::new(-self.columns, self.rows)
    }

    /// With rows and columns exchanged.
    pub fn turned(self) -> Self {
        Self::new(self.rows, self.columns)
    }
}

/// The cells of a tile, pushed into the top left corner. Cell (column, row) is bit 8·column + row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Polyomino(u64);

impl Polyomino {
    /// There must be a cell, and all must fit in a square of [`MAX_EXTENT`].
    pub fn new(cells: impl Iterator<Item = Offset> + Clone) -> Self {
        let left = cells.clone().map(|cell| cell.columns).min().unwrap_or(0);
        let top = cells.clone().map(|cell| cell.rows).min().unwrap_or(0);
        let bit = |cell: Offset| 1 << (MAX_EXTENT as i8 * (cell.columns - left) + cell.rows - top);
        Self(cells.map(bit).fold(0, |bits, bit| bits | bit))
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// From the top left corner, column by column.
    pub fn cells(self) -> impl Iterator<Item = Offset> + Clone {
        let without_lowest = |bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        let positions = std::iter::successors(Some(self.0), without_lowest).map(|bits| bits.trailing_zeros() as i8);
        positions.map(|position| Offset::new(position / MAX_EXTENT as i8, position % MAX_EXTENT as i8))
    }

    pub fn area(self) -> u32 {
        self.0.count_ones()
    }

    pub fn width(self) -> usize {
        self.0.ilog2() as usize / MAX_EXTENT + 1
    }

    pub fn height(self) -> usize {
        let occupied_rows = self.0.to_le_bytes().into_iter().fold(0, |rows, column| rows | column);
        occupied_rows.ilog2() as usize + 1
    }

    pub fn mirrored(self) -> Self {
        Self::new(self.cells().map(Offset::mirrored))
    }

    pub fn turned(self) -> Self {
        Self::new(self.cells().map(Offset::turned))
    }

    /// The distinct shapes that rotations and reflections give, this one first.
    pub fn orientations(self) -> Vec<Self> {
        let mut all = Vec::new();
        let mut shape = self;
        // Transposing and mirroring in alternation visits all eight symmetries of the square.
        for change in [Self::turned, Self::mirrored].repeat(4) {
            if !all.contains(&shape) {
                all.push(shape);
            }
            shape = change(shape);
        }
        all
    }
}
