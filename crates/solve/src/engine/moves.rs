//! The moves of a net as arithmetic on the words of one layout.

use multiagent_kernel::{Integer, Move, MoveId, Net, Stop, Term};

use super::{
    Width,
    layout::{BITS, Field, Layout, PAYLOAD},
    lists::Lists,
    meter::Meter,
    survey::{Home, Survey},
    triggers::Triggers,
};

/// What a move asks of one word and does to it. Each amount is a sum over the word's fields.
#[derive(Clone, Copy, Debug, Default)]
struct Part {
    /// The word meets its lower bounds if subtracting this crosses no fence.
    least: u64,
    /// It meets its upper bounds if adding this crosses no fence.
    clearance: u64,
    /// The result fits its fields and the limit on digits if adding this crosses no fence.
    growth: u64,
    /// What a firing adds, modulo 2^63.
    delta: u64,
    /// The fences of the word. There are none where a long field goes on into the next part.
    fences: u64,
    word: u32,
    /// Whether the move adds more than any balance may hold, which `growth` cannot express.
    excessive: bool,
}

/// Every move of a net, for one layout.
#[derive(Debug)]
pub(crate) struct Moves {
    /// The parts of each move, in the order of their words.
    parts: Lists<Part>,
    triggers: Triggers,
    count: usize,
    /// The words in a state.
    pub(crate) words: usize,
    /// What to give to [`super::with_width`].
    pub(crate) fixed: Option<usize>,
}

impl Moves {
    pub(super) fn new(
        net: &Net,
        survey: &Survey,
        layout: &Layout,
        largest: &Integer,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let compiler = Compiler { homes: &survey.homes, layout, largest };
        let mut parts = Lists::with_room(net.moves.len() * layout.fixed.unwrap_or(0));
        let (mut own, mut possible) = (Vec::new(), Vec::new());
        let mut live = survey.live.iter().peekable();
        for id in net.move_ids() {
            own.clear();
            own.extend((0..layout.fixed.unwrap_or(0)).map(|word| compiler.blank(word)));
            if live.next_if_eq(&&id).is_some() && compiler.is_possible(&net[id]) {
                net[id].terms.iter().for_each(|term| compiler.compile(term, &mut own));
                possible.push(id);
            }
            meter.tick(8 * (own.len() + net[id].terms.len()))?;
            own.sort_unstable_by_key(|part| part.word);
            own.dedup_by(|part, kept| kept.absorb(part));
            parts.push(&own);
        }
        let triggers = Triggers::new(net, survey, layout, &possible, meter)?;
        let count = possible.len();
        Ok(Self { parts, triggers, count, words: layout.words(), fixed: layout.fixed })
    }

    /// The most moves that a state can enable.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The most words that finding the enabled moves of one state has to look at.
    pub(crate) fn work(&self) -> usize {
        self.words + self.count + self.parts.items().len()
    }

    /// Lists, once each and in no particular order, moves among which are all that a state enables.
    #[inline(always)]
    pub(crate) fn candidates<'a>(
        &'a self,
        state: &[u64],
        buffer: &'a mut Vec<MoveId>,
    ) -> &'a [MoveId] {
        self.triggers.candidates(state, buffer)
    }

    /// Whether a state enables a move that is a candidate in some state.
    #[inline(always)]
    pub(crate) fn admits<W: Width>(&self, state: &[u64], id: MoveId) -> bool {
        let (mut crossed, mut borrow, mut carry) = (0, 0, 0);
        for (word, part) in self.parts::<W>(id) {
            let held = state[word];
            let lowered = held.wrapping_sub(part.least + borrow);
            let raised = held + part.clearance + carry;
            crossed |=
                ((lowered ^ held ^ part.least) | (raised ^ held ^ part.clearance)) & part.fences;
            (borrow, carry) = (part.passed_on::<W>(lowered), part.passed_on::<W>(raised));
        }
        crossed == 0
    }

    /// Whether the result of an enabled move fits the layout and the limit on digits.
    #[inline(always)]
    pub(super) fn fits<W: Width>(&self, state: &[u64], id: MoveId) -> bool {
        let (mut crossed, mut carry) = (0, 0);
        for (word, part) in self.parts::<W>(id) {
            let raised = state[word] + part.growth + carry;
            crossed |= (raised ^ state[word] ^ part.growth) & part.fences;
            crossed |= u64::from(part.excessive);
            carry = part.passed_on::<W>(raised);
        }
        crossed == 0
    }

    /// Fires a move. The result means something only if the move is enabled and fits.
    #[inline(always)]
    pub(crate) fn fire<W: Width>(&self, state: &mut [u64], id: MoveId) {
        let mut carry = 0;
        for (word, part) in self.parts::<W>(id) {
            let sum = state[word] + part.delta + carry;
            (state[word], carry) = (sum & PAYLOAD, part.passed_on::<W>(sum));
        }
    }

    /// Undoes [`Self::fire`], whatever its result meant.
    #[inline(always)]
    pub(crate) fn unfire<W: Width>(&self, state: &mut [u64], id: MoveId) {
        let mut borrow = 0;
        for (word, part) in self.parts::<W>(id) {
            let rest = state[word].wrapping_sub(part.delta + borrow);
            (state[word], borrow) = (rest & PAYLOAD, part.passed_on::<W>(rest));
        }
    }

    #[inline(always)]
    fn parts<W: Width>(&self, id: MoveId) -> impl Iterator<Item = (usize, &Part)> {
        let parts = match W::FIXED {
            Some(words) => &self.parts.items()[id.index() * words..(id.index() + 1) * words],
            None => self.parts.get(id.index()),
        };
        let word = |at, part: &Part| if W::FIXED.is_some() { at } else { part.word as usize };
        parts.iter().enumerate().map(move |(at, part)| (word(at, part), part))
    }
}

impl Part {
    /// The carry or borrow that a result hands to the next word of a long field.
    #[inline(always)]
    fn passed_on<W: Width>(&self, result: u64) -> u64 {
        if W::FIXED.is_none() && self.fences == 0 { result >> BITS } else { 0 }
    }

    /// Takes in another part, if it is of the same word.
    fn absorb(&mut self, other: &Self) -> bool {
        if self.word == other.word {
            self.least += other.least;
            self.clearance += other.clearance;
            self.growth += other.growth;
            self.delta = (self.delta + other.delta) & PAYLOAD;
            self.excessive |= other.excessive;
        }
        self.word == other.word
    }
}

struct Compiler<'a> {
    homes: &'a [Home],
    layout: &'a Layout,
    largest: &'a Integer,
}

impl Compiler<'_> {
    fn blank(&self, word: usize) -> Part {
        let fences = self.layout.fences[word];
        Part { fences, word: word.try_into().expect("the limits keep it small"), ..Part::default() }
    }

    /// Whether the fields are wide enough for what a move needs. If not, no state enables it yet.
    fn is_possible(&self, candidate: &Move) -> bool {
        candidate.terms.iter().all(|term| match self.homes[term.slot.index()] {
            Home::Own { field } => term.least <= self.layout.fields[field].most(),
            Home::Constant | Home::Shared { .. } => true,
        })
    }

    fn compile(&self, term: &Term, parts: &mut Vec<Part>) {
        match self.homes[term.slot.index()] {
            // A live move admits every constant that it reads.
            Home::Constant => return,
            Home::Own { field } => self.push(&self.layout.fields[field], term, true, parts),
            Home::Shared { field, code } => {
                // A move that gives the slot a token takes it from the group, so the slot is empty
                // and its upper bound needs no test.
                let least = &term.least * code;
                let most = term.least.is_one().then(|| least.clone());
                let coded = Term { slot: term.slot, least, most, delta: &term.delta * code };
                self.push(&self.layout.fields[field], &coded, false, parts);
            }
        }
        if term.delta > *self.largest {
            parts.last_mut().expect("a slot that changes has a field").excessive = true;
        }
    }

    fn push(&self, field: &Field, term: &Term, can_overflow: bool, parts: &mut Vec<Part>) {
        let full = field.most();
        let clearance = |most: &Integer| (&full - most).clamp(Integer::ZERO, full.clone());
        let growth = if can_overflow && term.delta > Integer::ZERO {
            clearance(&((&full).min(self.largest) - &term.delta))
        } else {
            Integer::ZERO
        };
        let clearance = term.most.as_ref().map_or(Integer::ZERO, clearance);
        parts.extend(field.words().map(|word| Part {
            least: field.placed(&term.least, word),
            clearance: field.placed(&clearance, word),
            growth: field.placed(&growth, word),
            delta: field.placed(&term.delta, word),
            ..self.blank(word)
        }));
    }
}
