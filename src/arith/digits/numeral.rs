//! The digits of one integer.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::arith::kernel::{Buffer, LINE_BYTES};

/// An integer's digits, the lowest first. Each is at most 0.57 times the base in magnitude, and the last is not 0. So
/// zero has no digits, and the last digit has the number's sign. Other equal numbers may differ in their digits.
#[derive(Clone)]
pub(crate) struct Numeral(Storage);

#[derive(Clone)]
enum Storage {
    Short(Vec<i64>),
    /// A buffer has huge pages. Without them, page faults take a third of the time of a count with millions of digits.
    Long {
        buffer: Arc<Buffer>,
        length: usize,
    },
}

/// How many digits there are without the leading zeros.
fn significant_length(digits: &[i64]) -> usize {
    digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1)
}

impl Numeral {
    pub(super) fn new(mut digits: Vec<i64>) -> Self {
        digits.truncate(significant_length(&digits));
        Self(Storage::Short(digits))
    }

    /// The numeral whose digits `write` puts into a slice of this many zeros.
    pub(super) fn written(length: usize, write: impl FnOnce(&mut [i64])) -> Self {
        const LONG_BYTES: usize = 1 << 20;
        let bytes = length * size_of::<i64>();
        let Some(Ok(mut buffer)) = (bytes >= LONG_BYTES).then(|| Buffer::zeroed(bytes.div_ceil(LINE_BYTES))) else {
            // Asking for zeroed memory would bypass the allocator's quick path for short blocks.
            #[expect(clippy::slow_vector_initialization)]
            let mut digits = Vec::with_capacity(length);
            digits.resize(length, 0);
            write(&mut digits);
            return Self::new(digits);
        };
        write(&mut buffer.view_mut()[..length]);
        Self(Storage::Long { length: significant_length(buffer.view()), buffer: Arc::new(buffer) })
    }

    pub(super) fn copied(digits: &[i64]) -> Self {
        Self::written(digits.len(), |copy| copy.copy_from_slice(digits))
    }

    pub fn is_negative(&self) -> bool {
        self.last().is_some_and(|&digit| digit < 0)
    }

    /// Cuts the digits into numerals of `length` digits each, the lowest first.
    pub fn parts(&self, length: usize) -> Vec<Self> {
        self.chunks(length).map(Self::copied).collect()
    }
}

impl Deref for Numeral {
    type Target = [i64];

    #[inline]
    fn deref(&self) -> &[i64] {
        match &self.0 {
            Storage::Short(digits) => digits,
            Storage::Long { buffer, length } => &buffer.view()[..*length],
        }
    }
}

impl Default for Numeral {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl PartialEq for Numeral {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Numeral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
