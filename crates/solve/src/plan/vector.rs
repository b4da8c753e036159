//! The costs of a path, in machine words while they fit.

use std::cmp::Ordering;

use dashu_base::BitTest;
use multiagent_kernel::Integer;

/// An amount for each sum, none of them negative. The order is lexicographic. Whatever gives an
/// `Option` gives nothing where the type is too small.
pub(super) trait CostVector: Clone + Ord {
    fn of(amounts: &[Integer]) -> Option<Self>;

    fn plus(&self, other: &Self) -> Option<Self>;

    /// Adds to one sum.
    fn raise(&mut self, sum: usize, amount: &Integer) -> Option<()>;

    /// Whether it is no higher than another in any sum.
    fn is_within(&self, other: &Self) -> bool;

    /// The order of vectors that each have a word to break ties.
    fn order(left: (&Self, u64), right: (&Self, u64)) -> Ordering {
        left.cmp(&right)
    }

    fn amounts(&self, sums: usize) -> Vec<Integer>;

    /// About how many bytes it holds outside itself.
    fn heap_bytes(&self) -> usize;
}

/// Up to `N` sums, with zeros for the rest.
impl<const N: usize> CostVector for [u64; N] {
    fn of(amounts: &[Integer]) -> Option<Self> {
        let mut vector = [0; N];
        for (sum, amount) in amounts.iter().enumerate() {
            *vector.get_mut(sum)? = amount.try_into().ok()?;
        }
        Some(vector)
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Option<Self> {
        let mut vector = *self;
        for (own, other) in vector.iter_mut().zip(other) {
            *own = own.checked_add(*other)?;
        }
        Some(vector)
    }

    #[inline]
    fn raise(&mut self, sum: usize, amount: &Integer) -> Option<()> {
        self[sum] = self[sum].checked_add(amount.try_into().ok()?)?;
        Some(())
    }

    #[inline(always)]
    fn is_within(&self, other: &Self) -> bool {
        self.iter().zip(other).all(|(own, other)| own <= other)
    }

    #[inline(always)]
    fn order(left: (&Self, u64), right: (&Self, u64)) -> Ordering {
        // One wide comparison has no branch for a heap to mispredict.
        let wide = |(vector, tie): (&Self, u64)| u128::from(vector[0]) << 64 | u128::from(tie);
        if N == 1 { wide(left).cmp(&wide(right)) } else { left.cmp(&right) }
    }

    fn amounts(&self, sums: usize) -> Vec<Integer> {
        self[..sums].iter().map(|&amount| amount.into()).collect()
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}

impl CostVector for Vec<Integer> {
    fn of(amounts: &[Integer]) -> Option<Self> {
        Some(amounts.to_vec())
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        Some(self.iter().zip(other).map(|(own, other)| own + other).collect())
    }

    fn raise(&mut self, sum: usize, amount: &Integer) -> Option<()> {
        self[sum] += amount;
        Some(())
    }

    fn is_within(&self, other: &Self) -> bool {
        self.iter().zip(other).all(|(own, other)| own <= other)
    }

    fn amounts(&self, _: usize) -> Vec<Integer> {
        self.clone()
    }

    fn heap_bytes(&self) -> usize {
        // An integer may have a quarter more room than it uses, and a few words on top.
        self.iter().map(|amount| 2 * size_of::<Integer>() + amount.bit_len() / 6).sum()
    }
}
