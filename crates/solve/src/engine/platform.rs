//! What the processor and the operating system offer for speed. It changes only the time.
//!
//! This is the crate's only `unsafe` code.

#![allow(unsafe_code)]

/// Starts to load a value into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which writes nothing and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 processor has the instruction, which writes nothing and never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly));
    }
    let _ = address;
}

/// A bit for each lane whose bits under a mask equal a value.
#[inline(always)]
pub(super) fn equal_lanes(lanes: &[u32; 16], mask: u32, value: u32) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and each load reads four of the sixteen lanes.
    unsafe {
        use std::arch::x86_64::*;

        let [mask, value] = [mask, value].map(|word| _mm_set1_epi32(word.cast_signed()));
        let equal = |first: usize| {
            let four = _mm_loadu_si128(lanes[first..first + 4].as_ptr().cast());
            _mm_cmpeq_epi32(_mm_and_si128(four, mask), value)
        };
        let halves = [_mm_packs_epi32(equal(0), equal(4)), _mm_packs_epi32(equal(8), equal(12))];
        _mm_movemask_epi8(_mm_packs_epi16(halves[0], halves[1])).cast_unsigned()
    }
    #[cfg(not(target_arch = "x86_64"))]
    equal_lanes_anywhere(lanes, mask, value)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn equal_lanes_anywhere(lanes: &[u32; 16], mask: u32, value: u32) -> u32 {
    lanes.iter().rfold(0, |bits, lane| bits << 1 | u32::from(lane & mask == value))
}

/// Asks for huge pages behind the capacity of a vector, which saves page faults and TLB misses.
pub(super) fn prefer_huge_pages<T>(vector: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        use std::ffi::{c_int, c_void};

        const HUGE_PAGE: usize = 2 << 20;
        const MADV_HUGEPAGE: c_int = 14;
        unsafe extern "C" {
            fn madvise(address: *mut c_void, length: usize, advice: c_int) -> c_int;
        }

        let start = vector.as_mut_ptr().cast::<c_void>();
        let first = start.addr().next_multiple_of(HUGE_PAGE);
        let end = (start.addr() + vector.capacity() * size_of::<T>()) / HUGE_PAGE * HUGE_PAGE;
        if first < end {
            // SAFETY: the range lies inside the vector's allocation, and this advice leaves its
            // contents as they are. If it is refused, the pages stay small.
            unsafe { madvise(start.with_addr(first), end - first, MADV_HUGEPAGE) };
        }
    }
    let _ = vector;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_compare_the_same_on_every_processor() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1_000 {
            let lanes = [(); 16].map(|()| rng.u32(..));
            let mask = u32::MAX << rng.u32(24..32);
            let value = lanes[rng.usize(..16)] & mask;
            assert_eq!(equal_lanes(&lanes, mask, value), equal_lanes_anywhere(&lanes, mask, value));
        }
    }
}
