//! Which bits of a state each field takes.
//!
//! A word holds 63 bits of fields, with no gaps between them. The bit just above a field is its
//! *fence*. When whole words are added or subtracted, some field goes out of range exactly if a
//! carry or a borrow crosses some fence, so one operation tests every field of a word. A field of
//! more than 63 bits takes whole words, lowest first, and only the last of them has a fence.

use std::ops::Range;

use dashu_base::BitTest;
use multiagent_kernel::Integer;

use super::{survey::Demand, width::NARROW};

/// The bits of a word that fields may take.
pub(super) const BITS: usize = 63;
/// Those bits, as a mask.
pub(super) const PAYLOAD: u64 = (1 << BITS) - 1;

/// A balance grows by one amount for each state on its path, and state ids have 32 bits, so no
/// field outgrows this much headroom.
pub(super) const FULL_HEADROOM: usize = 33;

/// The place of a field in a state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    /// Its first word.
    pub(super) word: usize,
    /// Its lowest bit in that word.
    pub(super) shift: usize,
    /// Its size.
    pub(super) bits: usize,
    /// Its bits in each of its words.
    pub(super) mask: u64,
}

impl Field {
    /// The words that it lies in.
    #[inline]
    pub(super) fn words(&self) -> Range<usize> {
        self.word..self.word + self.bits.div_ceil(BITS)
    }

    /// Whether it takes more than one word.
    #[inline]
    pub(super) fn is_long(&self) -> bool {
        self.bits > BITS
    }

    /// The most that it holds.
    pub(super) fn most(&self) -> Integer {
        (Integer::ONE << self.bits) - 1
    }

    /// Its value, if it is not long.
    #[inline]
    pub(super) fn read_short(&self, state: &[u64]) -> u64 {
        (state[self.word] & self.mask) >> self.shift
    }

    /// Its value.
    #[inline]
    pub(super) fn read(&self, state: &[u64]) -> Integer {
        if self.is_long() {
            state[self.words()].iter().rfold(Integer::ZERO, |high, &low| (high << BITS) | low)
        } else {
            self.read_short(state).into()
        }
    }

    /// A value as it lies in one of the field's words. A negative one is in two's complement, up to
    /// the top of the word.
    pub(super) fn placed(&self, value: &Integer, word: usize) -> u64 {
        let low = match i64::try_from(value) {
            Ok(small) if word == self.word => small.cast_unsigned(),
            _ => u64::try_from((value >> ((word - self.word) * BITS)) & Integer::from(PAYLOAD))
                .expect("the mask leaves 63 bits"),
        };
        (low << self.shift) & PAYLOAD
    }

    /// Adds a value to the field, which has to hold the sum and, if it is long, be zero.
    pub(super) fn add(&self, state: &mut [u64], value: &Integer) {
        for word in self.words() {
            state[word] += self.placed(value, word);
        }
    }

    /// Raises the field in `peak` to its value in `state`, if that is higher.
    pub(super) fn raise(&self, peak: &mut [u64], state: &[u64]) {
        let (peak, state) = (&mut peak[self.words()], &state[self.words()]);
        let own = |word: &u64| word & self.mask;
        if state.iter().rev().map(own).gt(peak.iter().rev().map(own)) {
            for (peak, word) in peak.iter_mut().zip(state) {
                *peak = (*peak & !self.mask) | own(word);
            }
        }
    }
}

/// The place of every field.
#[derive(Debug)]
pub(super) struct Layout {
    /// The fields, in the order of their bits.
    pub(super) fields: Vec<Field>,
    /// The fences of each word.
    pub(super) fences: Vec<u64>,
    /// The number of words, where a narrow [`super::Width`] suits the layout.
    pub(super) fixed: Option<usize>,
}

impl Layout {
    /// Gives each field that may grow at least `headroom` spare bits, and as many more as cost no
    /// further word.
    pub(super) fn new(demands: &[Demand], mut headroom: usize) -> Self {
        let words_with =
            |headroom| place(demands, headroom).last().map_or(1, |field| field.words().end);
        let words = words_with(headroom);
        for step in [32, 16, 8, 4, 2, 1] {
            if headroom + step <= FULL_HEADROOM && words_with(headroom + step) == words {
                headroom += step;
            }
        }
        let fields: Vec<_> = place(demands, headroom).collect();
        let mut fences = vec![0; words];
        for field in &fields {
            fences[field.words().end - 1] |= 1 << field.mask.bit_len();
        }
        let is_narrow = words <= NARROW && !fields.iter().any(Field::is_long);
        Self { fields, fences, fixed: is_narrow.then_some(words) }
    }

    /// The words in a state. There is at least one.
    #[inline]
    pub(super) fn words(&self) -> usize {
        self.fences.len()
    }

    /// Whether some field may be higher in `state` than in `peak`. It errs only towards yes, and
    /// only on long fields.
    #[inline(always)]
    pub(super) fn may_exceed(&self, state: &[u64], peak: &[u64]) -> bool {
        let words = state.iter().zip(peak).zip(&self.fences);
        let crossed = words.map(|((&word, &peak), fences)| {
            (peak.wrapping_sub(word) ^ peak ^ word) & (fences | !PAYLOAD)
        });
        crossed.fold(0, |all, crossed| all | crossed) != 0
    }

    /// Writes a state of this layout in another, whose fields have to hold it.
    pub(super) fn repack(&self, state: &[u64], other: &Self, repacked: &mut [u64]) {
        repacked.fill(0);
        for (from, to) in self.fields.iter().zip(&other.fields) {
            repacked[to.word] |= from.read_short(state) << to.shift;
            if from.is_long() {
                for (from, to) in from.words().zip(to.words()) {
                    repacked[to] |= state[from];
                }
            }
        }
    }
}

/// Puts each field in the word of the one before it, or else in the next.
fn place(demands: &[Demand], headroom: usize) -> impl Iterator<Item = Field> {
    let (mut word, mut shift) = (0, 0);
    demands.iter().map(move |demand| {
        let wanted = (demand.bits + headroom).min(demand.ceiling);
        // Headroom alone never makes a field long, since long fields are slower.
        let bits =
            if demand.bits > BITS { wanted.next_multiple_of(BITS) } else { wanted.min(BITS) };
        if shift > 0 && shift + bits > BITS {
            (word, shift) = (word + 1, 0);
        }
        let field = Field { word, shift, bits, mask: ((1 << bits.min(BITS)) - 1) << shift };
        (word, shift) = (field.words().end - 1, shift + bits);
        field
    })
}
