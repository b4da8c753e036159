//! A list of pairs of quantities as one quantity, so that a slot can hold it.
//!
//! Each number is seven bits to a byte, lowest first, with the top bit set on all but its last. A
//! byte of 1 closes the list, and the bytes are those of the quantity, lowest first. The empty list is 0.

use alloc::vec::Vec;

use crate::Quantity;

pub(crate) fn pack(pairs: &[[Quantity; 2]]) -> Quantity {
    let mut bytes = Vec::new();
    for number in pairs.iter().flatten() {
        let mut rest = number.clone();
        while rest > Quantity::from(0x7fu8) {
            bytes.push((&rest & 0x7fu8) | 0x80);
            rest >>= 7;
        }
        bytes.push(&rest & 0x7fu8);
    }
    bytes.extend((!pairs.is_empty()).then_some(1));
    Quantity::from_le_bytes(&bytes)
}

/// Any quantity gives some list. It is the one that was packed only if packing it gives the quantity.
pub(crate) fn unpack(packed: &Quantity) -> Vec<[Quantity; 2]> {
    let bytes = packed.to_le_bytes();
    let numbers = bytes[..bytes.len().saturating_sub(1)].split_inclusive(|byte| *byte < 0x80);
    let mut numbers = numbers
        .map(|digits| digits.iter().rfold(Quantity::ZERO, |high, low| (high << 7) + (low & 0x7f)));
    core::iter::from_fn(|| Some([numbers.next()?, numbers.next()?])).collect()
}
