//! Dense ids, one type for each kind of thing so that they cannot be mixed up.

macro_rules! dense_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// The id at a position. The stated limits keep every position far below 2^32.
            #[inline]
            pub const fn new(index: usize) -> Self {
                assert!(index <= u32::MAX as usize);
                Self(index as u32)
            }

            /// The position that this id stands for.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use dense_id;

dense_id! {
    /// An asset: a good, a fact, a permission or a counter.
    AssetId
}
dense_id! {
    /// An account: an owner, a place or a scope.
    AccountId
}
dense_id! {
    /// One asset in one account.
    SlotId
}
dense_id! {
    /// A rate of the rate book.
    RateId
}
dense_id! {
    /// A declared invariant.
    InvariantId
}
