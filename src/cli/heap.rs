//! Tunes glibc's allocator, which by default neither uses huge pages nor gives memory back. Others are left alone.

pub use tuning::{give_memory_back, use_huge_pages};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(
    unsafe_code,
    reason = "the allocator has no safe interface; each function states what it was measured to save"
)]
mod tuning {
    use std::time::Duration;

    /// Makes the next 30 MB of allocations come from huge pages, where Linux offers them.
    ///
    /// A light bake touches about 2,000 fresh pages, and takes a fifth less time with this.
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

    /// Returns freed memory to the system. After a burst of work a service holds 17 MiB with this, and 690 without.
    pub fn give_memory_back() {
        // SAFETY: no other thread runs yet, and these calls only set numbers.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 4);
            libc::mallopt(libc::M_MXFAST, 0);
            libc::mallopt(libc::M_MMAP_THRESHOLD, 8 << 20);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
        }
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(Duration::from_secs(1));
                // SAFETY: it takes the allocator's own locks, and releases only pages that are free.
                unsafe { libc::malloc_trim(0) };
            }
        });
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod tuning {
    pub fn use_huge_pages() {}

    pub fn give_memory_back() {}
}
