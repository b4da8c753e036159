//! Which bits of a state each field takes.
//!
//! A word holds 63 bits of fields, with no gaps between them. The bit just above a field is its
//! *fence*. When whole words are added or subtracted, some field goes out of range exactly if a
//! carry or a borrow crosses some fence, so one operation tests every field of a word. A field of
//! more than 63 bits takes whole words, lowest first, and only the last of them has a fence.

use std::ops::Range;

use dashu_base::BitTest;
use multiagent_kernel::Integer;

use super::{lists::Lists, survey::Demand, width::NARROW};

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
    fn new(word: usize, shift: usize, bits: usize) -> Self {
        Self { word, shift, bits, mask: ((1 << bits.min(BITS)) - 1) << shift }
    }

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
    /// Gives each field that may grow at least `headroom` spare bits, and shares out as many more
    /// as cost no further word.
    pub(super) fn new(demands: &[Demand], mut headroom: usize) -> Self {
        let sizes = |headroom| demands.iter().map(move |demand| size(demand, headroom));
        let words_with = |headroom| place(sizes(headroom)).last().map_or(1, |it| it.words().end);
        let words = words_with(headroom);
        for step in [32, 16, 8, 4, 2, 1] {
            if headroom + step <= FULL_HEADROOM && words_with(headroom + step) == words {
                headroom += step;
            }
        }
        let mut fields: Vec<_> = place(sizes(headroom)).collect();
        let mut rest = demands;
        for neighbours in fields.chunk_by_mut(|left, right| left.word == right.word) {
            fill_word(neighbours, rest.split_off(..neighbours.len()).expect("one for each field"));
        }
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

    /// How to write a state of this layout in another, whose fields have to hold it.
    pub(super) fn repacking(&self, other: &Self) -> Repacking {
        let mut shifts = Vec::new();
        for (old, new) in self.fields.iter().zip(&other.fields) {
            let (mask, rotation) = (old.mask, (64 + new.shift - old.shift) as u32 % 64);
            let words = old.words().zip(new.words());
            shifts.extend(words.map(|(from, to)| (to, Shift { from, rotation, mask })));
        }
        shifts.dedup_by(|(to, next), (kept_to, kept)| {
            let is_same = (to, next.from, next.rotation) == (kept_to, kept.from, kept.rotation);
            kept.mask |= if is_same { next.mask } else { 0 };
            is_same
        });
        Repacking(Lists::grouped(other.words(), &shifts))
    }
}

/// A change of layout: for each new word, where its bits come from. Neighbouring fields mostly move
/// together, so the lists are short.
pub(super) struct Repacking(Lists<Shift>);

/// Some bits of an old word, and how far they move.
#[derive(Clone, Copy)]
struct Shift {
    from: usize,
    rotation: u32,
    mask: u64,
}

impl Repacking {
    /// The steps for one state.
    pub(super) fn work(&self) -> usize {
        self.0.items().len()
    }

    #[inline]
    pub(super) fn apply(&self, state: &[u64], repacked: &mut [u64]) {
        let moved = |shift: &Shift| (state[shift.from] & shift.mask).rotate_left(shift.rotation);
        for (at, word) in repacked.iter_mut().enumerate() {
            *word = self.0.get(at).iter().fold(0, |word, shift| word | moved(shift));
        }
    }
}

/// The bits of a field. Headroom alone never makes it long, since long fields are slower.
fn size(demand: &Demand, headroom: usize) -> usize {
    let wanted = (demand.bits + headroom).min(demand.ceiling);
    if demand.bits > BITS { wanted.next_multiple_of(BITS) } else { wanted.min(BITS) }
}

/// Puts each field in the word of the one before it, or else in the next.
fn place(sizes: impl Iterator<Item = usize>) -> impl Iterator<Item = Field> {
    let (mut word, mut shift) = (0, 0);
    sizes.map(move |bits| {
        if shift > 0 && shift + bits > BITS {
            (word, shift) = (word + 1, 0);
        }
        let field = Field::new(word, shift, bits);
        (word, shift) = (field.words().end - 1, shift + bits);
        field
    })
}

/// Gives the unused bits of a word to its narrowest fields, which are the likeliest to overflow.
fn fill_word(fields: &mut [Field], demands: &[Demand]) {
    for _ in fields.iter().map(|field| field.bits).sum()..BITS {
        let growing =
            fields.iter_mut().zip(demands).filter(|(it, demand)| it.bits < demand.ceiling);
        let Some((narrowest, _)) = growing.min_by_key(|(field, _)| field.bits) else { break };
        narrowest.bits += 1;
    }
    let mut shift = 0;
    for field in fields {
        *field = Field::new(field.word, shift, field.bits);
        shift += field.bits;
    }
}
