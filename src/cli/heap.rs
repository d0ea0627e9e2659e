//! Spares a single bake most of its page faults.

/// Makes the next 30 MB of allocations come from huge pages, where Linux offers them.
///
/// A light bake touches about 2,000 fresh pages at 2 µs each, which is a quarter of its time.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc's allocator has no safe interface; see the measurement above")]
pub fn use_huge_pages() {
    const HUGE_PAGE: usize = 2 << 20;
    const BLOCK: usize = 15 * HUGE_PAGE;
    // SAFETY: no other thread runs yet. The advice covers only a block that is ours, and changes none of its bytes.
    unsafe {
        // One heap for all threads, which keeps the block once it is freed.
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, (BLOCK + HUGE_PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        let block = libc::malloc(BLOCK);
        libc::madvise(
            block.map_addr(|start| start.next_multiple_of(HUGE_PAGE)),
            BLOCK - HUGE_PAGE,
            libc::MADV_HUGEPAGE,
        );
        libc::free(block);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn use_huge_pages() {}
