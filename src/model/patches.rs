//! A close upper bound on the count of attacking pieces. Cutting a board into patches only adds arrangements, so its
//! count is at most the product of their counts, and the patches are small enough to count directly.

use num_bigint::BigUint;

use super::{Instance, Model, Side};
use crate::problem::size;
use crate::profile_dp::{Bits, DirectBoard, DirectSide};
use crate::runtime::Context;
use crate::runtime::memo::Memo;

/// On a narrower board, the primes that this bound saves take less time than it does.
const LEAST_WIDTH: u32 = 28;
/// The sides that are tried, until one has few enough profiles.
const PATCH_SIDES: [u64; 2] = [12, 6];
const MOST_PROFILES: usize = 1500;

/// No count passes 2^this. Holes and wrapped sides only remove arrangements, so they are ignored.
pub(super) fn bits(instance: &Instance) -> Option<f64> {
    if instance.width.length < LEAST_WIDTH.into() {
        return None;
    }
    PATCH_SIDES.into_iter().find_map(|side| {
        let mut bits = 0.0;
        for (columns, across) in patch_lengths(&instance.width, side) {
            for (rows, down) in patch_lengths(&instance.height, side) {
                bits += across * down * patch_bits(&instance.model, [columns, rows], side)?;
            }
        }
        Some(bits)
    })
}

/// The lengths that a side is cut into, each with how often it occurs.
fn patch_lengths(side: &Side, length: u64) -> impl Iterator<Item = (u64, f64)> {
    let (whole, rest) = (size(&(&side.length / length)), size(&(&side.length % length)) as u64);
    [(length, whole), (rest, 1.0)].into_iter().filter(|&(length, times)| length > 0 && times > 0.0)
}

/// The bits of a patch's count, if the whole patch of that `side` can be counted too. So the side that serves
/// does not depend on the height, and the bound never falls as that grows.
fn patch_bits(model: &Model, sides: [u64; 2], side: u64) -> Option<f64> {
    static KNOWN: Memo<(Model, [u64; 2]), Option<f64>> = Memo::new();
    let remembered = |sides: [u64; 2]| {
        KNOWN
            .get_or((model.clone(), sides), |(model, sides)| (count(model, *sides).map(|count| size(&count).log2()), 0))
    };
    let whole = remembered([side, side])?;
    Some(remembered(sides).unwrap_or(whole))
}

fn count(model: &Model, sides: [u64; 2]) -> Option<BigUint> {
    let [width, height] = sides.map(|cells| DirectSide { cells, wraps: false });
    let piece = model.piece();
    Bits::new(&piece, width, height)?;
    let board = DirectBoard {
        piece,
        may_stay_empty: true,
        width,
        height,
        holes: Default::default(),
        graded_up_to: None,
        modulus: None,
        weights: None,
        most_profiles: MOST_PROFILES,
    };
    board.count(Context::alone()).ok()?.pop()?.to_biguint()
}

#[cfg(test)]
mod tests {
    use crate::model::Instance;
    use crate::problem::Problem;

    #[test]
    fn the_bound_is_close_and_never_falls() {
        let instance = |height: u64| Instance::new(&Problem::of("wazirs".parse().unwrap(), 28u32, height));
        // A006506(28) has 141 digits, and begins with 2.54.
        let true_bits = 2.54e140f64.log2();
        assert!((true_bits..1.05 * true_bits).contains(&instance(28).exact_bits()));
        assert!((0..50).map(|height| instance(height).exact_bits()).is_sorted());
    }
}
