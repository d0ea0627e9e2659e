//! Tunes glibc's allocator, which by default neither uses huge pages nor gives memory back.
//! Other allocators are left alone.

pub use tuning::{give_memory_back, use_huge_pages};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(
    unsafe_code,
    reason = "the allocator has no safe interface; each function states what it was measured to save"
)]
mod tuning {
    use std::time::Duration;

    /// Makes the heap's first 512 MiB come from huge pages, where Linux offers them. Only pages in use take memory.
    ///
    /// A light bake takes a fifth less time with this, and one with large JPEGs less than half as long.
    pub fn use_huge_pages() {
        const HUGE_PAGE: usize = 2 << 20;
        const BLOCK: usize = 256 * HUGE_PAGE;
        const LARGEST_MMAP_THRESHOLD: i32 = 32 << 20;
        const DEFAULT_MMAP_MAX: i32 = 65_536;
        // SAFETY: no other thread runs yet. The advice covers only a block that is ours, and changes none of its bytes.
        unsafe {
            // One heap for all threads, which keeps the block once it is freed.
            libc::mallopt(libc::M_ARENA_MAX, 1);
            libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_MMAP_THRESHOLD);
            libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
            let mut address_space = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            libc::getrlimit(libc::RLIMIT_AS, &mut address_space);
            // Under a limit, the block could leave no room for the threads' stacks.
            if address_space.rlim_cur != libc::RLIM_INFINITY {
                return;
            }
            // Otherwise so large a block would be a mapping of its own, and no part of the heap.
            libc::mallopt(libc::M_MMAP_MAX, 0);
            let block = libc::malloc(BLOCK);
            libc::mallopt(libc::M_MMAP_MAX, DEFAULT_MMAP_MAX);
            if !block.is_null() {
                let first_page = block.map_addr(|start| start.next_multiple_of(HUGE_PAGE));
                libc::madvise(first_page, BLOCK - HUGE_PAGE, libc::MADV_HUGEPAGE);
                libc::free(block);
            }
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
                // SAFETY: `malloc_trim` takes the allocator's own locks, and releases only pages that are free.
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
