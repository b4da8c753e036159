//! The number of words in a state as a type, so that the loops over a few words unroll.

/// How many words a state has.
pub(crate) trait Width {
    /// The number, where it is known when compiling. Every field then lies within one word, and
    /// every move has a part for every word.
    const FIXED: Option<usize>;

    /// Room for one state: in registers, where the number is fixed.
    type State: AsRef<[u64]> + AsMut<[u64]>;

    /// A state of zeros.
    fn blank(words: usize) -> Self::State;

    /// `words` itself, as a constant where that can be.
    #[inline(always)]
    fn words(words: usize) -> usize {
        Self::FIXED.unwrap_or(words)
    }
}

/// The most words that [`with_width`] has a [`Narrow`] for.
pub(super) const NARROW: usize = 4;

/// Exactly `N` words.
pub(crate) struct Narrow<const N: usize>;

impl<const N: usize> Width for Narrow<N> {
    const FIXED: Option<usize> = Some(N);
    type State = [u64; N];

    #[inline(always)]
    fn blank(_: usize) -> [u64; N] {
        [0; N]
    }
}

/// Any number of words, with fields of any size. It is right for every layout.
pub(crate) struct Wide;

impl Width for Wide {
    const FIXED: Option<usize> = None;
    type State = Vec<u64>;

    fn blank(words: usize) -> Vec<u64> {
        vec![0; words]
    }
}

/// Evaluates an expression with `$W` as the [`Width`] whose `FIXED` is `$fixed`.
macro_rules! with_width {
    ($fixed:expr, $W:ident => $body:expr) => {
        with_width!($fixed, $W => $body, 1 2 3 4)
    };
    ($fixed:expr, $W:ident => $body:expr, $($words:literal)*) => {
        match $fixed {
            $(Some($words) => {
                type $W = $crate::engine::Narrow<$words>;
                $body
            })*
            _ => {
                type $W = $crate::engine::Wide;
                $body
            }
        }
    };
}
pub(crate) use with_width;
