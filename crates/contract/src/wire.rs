//! Numbers and lists as bytes, the same on every platform.
//!
//! A number is seven bits to a byte, lowest first, with the top bit set on all but the last. Any
//! other value is its length and then its bytes, and a quantity's bytes are lowest first.

use alloc::vec::Vec;

use multiagent_kernel::Quantity;

/// Appends a number.
pub fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Appends some bytes, after their length.
pub fn put_bytes(bytes: &mut Vec<u8>, value: &[u8]) {
    put_number(bytes, value.len() as u64);
    bytes.extend_from_slice(value);
}

/// Appends a quantity, with no zero at its high end.
pub fn put_quantity(bytes: &mut Vec<u8>, quantity: &Quantity) {
    match u64::try_from(quantity) {
        Ok(small) => {
            put_bytes(bytes, &small.to_le_bytes()[..8 - small.leading_zeros() as usize / 8])
        }
        Err(_) => put_bytes(bytes, &quantity.to_le_bytes()),
    }
}

/// The bytes that are left to read. Each method gives nothing where they do not hold what it reads.
#[derive(Debug)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// So many bytes.
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let (taken, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(taken)
    }

    /// A number.
    pub fn number(&mut self) -> Option<u64> {
        let length = self.0.iter().take(10).position(|byte| *byte < 0x80)? + 1;
        let digits = self.take(length)?.iter().rev();
        digits.fold(0u128, |high, low| high << 7 | u128::from(low & 0x7f)).try_into().ok()
    }

    /// A number that is small enough for an id.
    pub fn index(&mut self) -> Option<usize> {
        self.number().filter(|it| *it < u64::from(u32::MAX))?.try_into().ok()
    }

    /// Some bytes, after their length.
    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.index()?;
        self.take(length)
    }

    /// A quantity.
    pub fn quantity(&mut self) -> Option<Quantity> {
        self.bytes().map(Quantity::from_le_bytes)
    }

    /// Some items, after their count. Each must take a byte at least.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.index()?).map(|_| item(self)).collect()
    }
}
