//! A rate as bytes. They never leave memory, so they have no version and are never checked.

use multiagent_kernel::{Comparison, Quantity};

use crate::{
    Digits, Pairs,
    document::{Good, Guard, Outcome, Rate, Role, Supply},
};

pub(crate) trait Pack {
    fn pack(&self, bytes: &mut Vec<u8>);
    fn unpack(bytes: &mut &[u8]) -> Self;
}

/// Packs the fields in the order given. One that is left out does not compile.
macro_rules! by_fields {
    ($name:ident: $($field:ident),*) => {
        impl Pack for $name {
            fn pack(&self, bytes: &mut Vec<u8>) {
                $(self.$field.pack(bytes);)*
            }

            fn unpack(bytes: &mut &[u8]) -> Self {
                Self { $($field: Pack::unpack(bytes)),* }
            }
        }
    };
}

// The name comes first, so that it can be read alone.
by_fields!(Rate: name, args, intended, by, roles, consume, produce, outcomes, keep, guards, mints,
    burns, offers, clauses, supply);
by_fields!(Role: name, accounts);
by_fields!(Good: of, asset, amount);
by_fields!(Guard: of, asset, op, value);
by_fields!(Outcome: weight, produce);

/// Seven bits to a byte, lowest first, with the top bit set on all but the last.
impl Pack for usize {
    fn pack(&self, bytes: &mut Vec<u8>) {
        bytes.push(*self as u8 | if *self < 0x80 { 0 } else { 0x80 });
        if *self >= 0x80 {
            (self >> 7).pack(bytes);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        let low = usize::from(bytes[0]);
        *bytes = &bytes[1..];
        if low < 0x80 { low } else { low & 0x7f | Self::unpack(bytes) << 7 }
    }
}

fn pack_run(run: &[u8], bytes: &mut Vec<u8>) {
    run.len().pack(bytes);
    bytes.extend_from_slice(run);
}

fn run<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = usize::unpack(bytes);
    bytes.split_off(..length).expect("this many were packed")
}

pub(crate) fn text<'a>(bytes: &mut &'a [u8]) -> &'a str {
    str::from_utf8(run(bytes)).expect("a string was packed")
}

impl Pack for String {
    fn pack(&self, bytes: &mut Vec<u8>) {
        pack_run(self.as_bytes(), bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        text(bytes).to_owned()
    }
}

impl Pack for Digits<Quantity> {
    fn pack(&self, bytes: &mut Vec<u8>) {
        let small = usize::try_from(&self.0).ok();
        small.pack(bytes);
        if small.is_none() {
            pack_run(&self.0.to_le_bytes(), bytes);
        }
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        let small = Option::<usize>::unpack(bytes);
        Self(small.map_or_else(|| Quantity::from_le_bytes(run(bytes)), Quantity::from))
    }
}

impl Pack for bool {
    fn pack(&self, bytes: &mut Vec<u8>) {
        usize::from(*self).pack(bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        usize::unpack(bytes) == 1
    }
}

impl Pack for Comparison {
    fn pack(&self, bytes: &mut Vec<u8>) {
        (*self as usize).pack(bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        [Self::AtLeast, Self::AtMost, Self::Exactly][usize::unpack(bytes)]
    }
}

impl Pack for Supply {
    fn pack(&self, bytes: &mut Vec<u8>) {
        let (Self::Resource(text) | Self::Unlimited(text)) = self;
        matches!(self, Self::Resource(_)).pack(bytes);
        text.pack(bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        (if bool::unpack(bytes) { Self::Resource } else { Self::Unlimited })(String::unpack(bytes))
    }
}

impl Pack for Pairs {
    fn pack(&self, bytes: &mut Vec<u8>) {
        self.0.len().pack(bytes);
        self.0.iter().flat_map(|(key, value)| [key, value]).for_each(|text| text.pack(bytes));
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        let pairs = 0..usize::unpack(bytes);
        Self(pairs.map(|_| (String::unpack(bytes), String::unpack(bytes))).collect())
    }
}

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, bytes: &mut Vec<u8>) {
        self.is_some().pack(bytes);
        self.iter().for_each(|item| item.pack(bytes));
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        bool::unpack(bytes).then(|| T::unpack(bytes))
    }
}

impl<T: Pack> Pack for Vec<T> {
    fn pack(&self, bytes: &mut Vec<u8>) {
        self.len().pack(bytes);
        self.iter().for_each(|item| item.pack(bytes));
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        (0..usize::unpack(bytes)).map(|_| T::unpack(bytes)).collect()
    }
}
