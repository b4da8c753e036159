//! An index from a state to the moves that it might enable.
//!
//! Most moves need some field not to be zero, or a shared field to hold one code. Each is listed
//! under one such *trigger*, so the cost of a state follows its non-zero fields and not the net.

use std::cmp::Reverse;

use dashu_base::BitTest;
use multiagent_kernel::{MoveId, Net, Stop, Term};

use super::{
    layout::Layout,
    lists::Lists,
    meter::Meter,
    survey::{Demand, Home, Survey},
};

/// Up to this many moves, testing them all is faster than an index.
const FEW: usize = 32;

/// A field that moves are listed under.
#[derive(Clone, Copy, Debug, Default)]
struct Trigger {
    mask: u64,
    /// The list of value `v` is `base + min(v, top)`.
    base: u32,
    top: u32,
}

#[derive(Debug)]
pub(super) struct Triggers {
    /// List 0 holds the moves that have no trigger.
    lists: Lists<MoveId>,
    /// For each word, the bits of its triggers.
    masks: Vec<u64>,
    /// For each of those bits, its trigger.
    by_bit: Vec<[Trigger; 64]>,
}

impl Triggers {
    pub(super) fn new(
        net: &Net,
        survey: &Survey,
        layout: &Layout,
        moves: &[MoveId],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut index = Self { lists: Lists::new(), masks: Vec::new(), by_bit: Vec::new() };
        if moves.len() <= FEW {
            index.lists.push(moves);
            return Ok(index);
        }
        index.masks.resize(layout.words(), 0);
        index.by_bit.resize(layout.words(), [Trigger::default(); 64]);

        let (mut entries, mut last_list) = (Vec::with_capacity(moves.len()), 0);
        for &id in moves {
            meter.tick(net[id].terms.len())?;
            let options = net[id].terms.iter().filter_map(|term| option(net, survey, layout, term));
            let list = options.max().map_or(0, |(_, field, value)| {
                let (top, field) = (survey.demands[field].slots as u32, layout.fields[field]);
                let triggers = &mut index.by_bit[field.word][field.shift..field.mask.bit_len()];
                if index.masks[field.word] & field.mask == 0 {
                    index.masks[field.word] |= field.mask;
                    triggers.fill(Trigger { mask: field.mask, base: last_list, top });
                    last_list += top;
                }
                triggers[0].base as usize + value as usize
            });
            entries.push((list, id));
        }
        index.lists = Lists::grouped(last_list as usize + 1, &entries);
        Ok(index)
    }

    #[inline(always)]
    pub(super) fn candidates<'a>(
        &'a self,
        state: &[u64],
        buffer: &'a mut Vec<MoveId>,
    ) -> &'a [MoveId] {
        if self.masks.is_empty() {
            return self.lists.items();
        }
        buffer.clear();
        self.lists.append_to(0, buffer);
        for ((&word, mask), triggers) in state.iter().zip(&self.masks).zip(&self.by_bit) {
            let mut held = word & mask;
            while held != 0 {
                let Trigger { mask, base, top } = triggers[held.trailing_zeros() as usize];
                let value = ((held & mask) >> mask.trailing_zeros()).min(top.into());
                self.lists.append_to(base as usize + value as usize, buffer);
                held &= !mask;
            }
        }
        buffer
    }
}

/// A term as a trigger: a guess at how seldom it holds, its field, and the value to list it under.
fn option(
    net: &Net,
    survey: &Survey,
    layout: &Layout,
    term: &Term,
) -> Option<(impl Ord + use<>, usize, u64)> {
    let (field, value) = match survey.homes[term.slot.index()] {
        Home::Constant => return None,
        Home::Own { field } => (field, 1),
        Home::Shared { field, code } => (field, code),
    };
    let opens_empty = net.opening[term.slot.index()].is_zero();
    // A slot that has held much is a stock, and is empty less often than a flag.
    let Demand { slots, bits, .. } = survey.demands[field];
    let rarity = (slots, opens_empty, Reverse(bits), !term.delta.is_zero());
    (!term.least.is_zero() && !layout.fields[field].is_long()).then_some((rarity, field, value))
}
