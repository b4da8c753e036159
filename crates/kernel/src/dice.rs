//! Random numbers that are a function of a seed and a counter, and the same on every platform.
//!
//! The generator is Philox4x64-10 (Salmon, Moraes, Dror and Shaw, 2011). It is not cryptographic.

use crate::Quantity;

/// The random words that belong to one draw.
///
/// The key is the seed. The counter's words are the block, the lane, and the number of the draw.
#[derive(Clone, Debug)]
pub struct Dice {
    key: [u64; 2],
    counter: [u64; 4],
    block: [u64; 4],
    used: usize,
}

impl Dice {
    /// The lane of Nature's draws. Others are free for choices that are no part of the model.
    pub const NATURE: u64 = 0;

    /// The words of a draw, from the first.
    #[inline]
    pub fn new(seed: u128, lane: u64, draw: u128) -> Self {
        let counter = [0, lane, draw as u64, (draw >> 64) as u64];
        Self { key: [seed as u64, (seed >> 64) as u64], counter, block: [0; 4], used: 4 }
    }

    /// The next word.
    #[inline]
    pub fn word(&mut self) -> u64 {
        if self.used == 4 {
            (self.block, self.used) = (philox(self.key, self.counter), 0);
            self.counter[0] += 1;
        }
        self.used += 1;
        self.block[self.used - 1]
    }

    /// A number below a bound of 1 or more, each exactly as likely as any other.
    ///
    /// It takes as many words as the bound has, the highest first, and multiplies. The high half is
    /// the answer, unless the low half is one of the few that would favour it (Lemire, 2019).
    pub fn below(&mut self, bound: &Quantity) -> Quantity {
        let words = bound.to_le_bytes().len().div_ceil(8);
        let span = Quantity::ONE << (64 * words);
        loop {
            let product =
                (0..words).fold(Quantity::ZERO, |high, _| (high << 64) + self.word()) * bound;
            if &product % &span >= &span % bound {
                return product >> (64 * words);
            }
        }
    }

    /// The same as [`Self::below`], for a bound of one word.
    #[inline]
    pub fn below_word(&mut self, bound: u64) -> u64 {
        loop {
            let (high, low) = multiply(self.word(), bound);
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return high;
            }
        }
    }
}

#[inline]
fn multiply(left: u64, right: u64) -> (u64, u64) {
    let product = u128::from(left) * u128::from(right);
    ((product >> 64) as u64, product as u64)
}

#[inline]
fn philox([mut key0, mut key1]: [u64; 2], mut words: [u64; 4]) -> [u64; 4] {
    for _ in 0..10 {
        let (high0, low0) = multiply(words[0], 0xD2E7_470E_E14C_6C93);
        let (high2, low2) = multiply(words[2], 0xCA5A_8263_9512_1157);
        words = [high2 ^ words[1] ^ key0, low2, high0 ^ words[3] ^ key1, low0];
        key0 = key0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        key1 = key1.wrapping_add(0xBB67_AE85_84CA_A73B);
    }
    words
}
