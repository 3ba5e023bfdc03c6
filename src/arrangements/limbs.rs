//! Natural numbers as slices of words, the lowest first.
//!
//! Several numbers of one length may lie side by side in a slice. As long as each result fits that length, no
//! carry passes from one to the next, so the slice is treated as one long number.

pub(super) const LIMB_BITS: usize = u64::BITS as usize;

/// `target += source`, over the shorter of the two. Returns the carry.
#[inline]
pub(super) fn add(target: &mut [u64], source: &[u64]) -> bool {
    let mut carry = false;
    for (target, &source) in target.iter_mut().zip(source) {
        (*target, carry) = target.carrying_add(source, carry);
    }
    carry
}

/// `target += factor · source`, over the shorter of the two. Returns the carry.
#[inline]
fn add_limb_multiple(target: &mut [u64], source: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (target, &source) in target.iter_mut().zip(source) {
        (*target, carry) = source.carrying_mul_add(factor, *target, carry);
    }
    carry
}

/// `target += factor · source`, for slices of one length. Every result must fit.
#[inline]
pub(super) fn add_multiple(target: &mut [u64], source: &[u64], factor: &[u64]) {
    if factor == [1] {
        add(target, source);
        return;
    }
    for (shift, &limb) in factor.iter().enumerate().take(target.len()) {
        add_limb_multiple(&mut target[shift..], source, limb);
    }
}

/// `sum += left · right`. The result must fit.
#[inline]
pub(super) fn add_product(sum: &mut [u64], left: &[u64], right: &[u64]) {
    let (left, right) = (trimmed(left), trimmed(right));
    for (shift, &limb) in left.iter().enumerate() {
        let carry = add_limb_multiple(&mut sum[shift..], right, limb);
        add_word(&mut sum[shift + right.len()..], carry);
    }
}

/// `sum += word`. The result must fit.
#[inline]
fn add_word(sum: &mut [u64], mut word: u64) {
    for limb in sum {
        let overflows;
        (*limb, overflows) = limb.overflowing_add(word);
        if !overflows {
            return;
        }
        word = 1;
    }
}

/// The number without its leading zero limbs.
#[inline]
fn trimmed(number: &[u64]) -> &[u64] {
    &number[..number.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1)]
}

/// The word that starts at this bit.
#[inline]
pub(super) fn word_at(number: &[u64], bit: usize) -> u64 {
    let limb = |index: usize| u128::from(number.get(index).copied().unwrap_or(0));
    ((limb(bit / LIMB_BITS + 1) << LIMB_BITS | limb(bit / LIMB_BITS)) >> (bit % LIMB_BITS)) as u64
}

/// `sum += word · 2^bit`. The result must fit.
#[inline]
pub(super) fn add_word_at(sum: &mut [u64], word: u64, bit: usize) {
    let shifted = u128::from(word) << (bit % LIMB_BITS);
    let Some((low, higher)) = sum.get_mut(bit / LIMB_BITS..).and_then(<[u64]>::split_first_mut) else { return };
    let overflows;
    (*low, overflows) = low.overflowing_add(shifted as u64);
    // The shift is below 64, so the high word is below 2^63.
    add_word(higher, (shifted >> LIMB_BITS) as u64 + u64::from(overflows));
}
