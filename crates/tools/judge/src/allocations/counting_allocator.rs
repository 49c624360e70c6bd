mod cfkit_counting_allocator {
    extern crate std;

    use std::alloc::{GlobalAlloc, Layout, System};
    use std::io::Write;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    /// The peak is reported again once it has grown by this much, since a program may exit at any moment.
    const STEP: usize = 1 << 20;

    static IN_USE: AtomicUsize = AtomicUsize::new(0);
    static NEXT_REPORT: AtomicUsize = AtomicUsize::new(STEP);

    struct Counting;

    #[global_allocator]
    static ALLOCATOR: Counting = Counting;

    fn add(bytes: usize) {
        let in_use = IN_USE.fetch_add(bytes, Relaxed) + bytes;
        if in_use >= NEXT_REPORT.load(Relaxed) {
            // This comes first, since reporting allocates too.
            NEXT_REPORT.store(in_use + STEP, Relaxed);
            let _ = std::io::stderr().write_all(std::format!("\0allocated {in_use:020}").as_bytes());
        }
    }

    unsafe impl GlobalAlloc for Counting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            add(layout.size());
            unsafe { System.alloc(layout) }
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            add(layout.size());
            unsafe { System.alloc_zeroed(layout) }
        }

        unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
            IN_USE.fetch_sub(layout.size(), Relaxed);
            add(new_size);
            unsafe { System.realloc(pointer, layout, new_size) }
        }

        unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
            IN_USE.fetch_sub(layout.size(), Relaxed);
            unsafe { System.dealloc(pointer, layout) }
        }
    }
}
