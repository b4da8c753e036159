//! Hints to the processor and the operating system. They change the time and nothing else.
//!
//! This is the crate's only `unsafe` code.

#![allow(unsafe_code)]

/// Starts to load a value into the cache.
#[inline(always)]
pub(super) fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which changes no memory and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 processor has the instruction, which changes no memory and never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly));
    }
    let _ = address;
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
