//! A list in memory pages of its own.

use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;
use memmap2::MmapMut;

/// The size of a large page.
const LARGE: usize = 2 << 20;

/// A fixed list that lies in large pages where the system gives them. Rays jump all over a tree, and with small pages
/// most steps in a big one wait for an address to be translated.
pub(super) struct Pages<T> {
    memory: MmapMut,
    bytes: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn new(items: Vec<T>) -> Self {
        let bytes = size_of_val(&*items);
        let mut memory = MmapMut::map_anon(bytes.max(1).next_multiple_of(LARGE)).expect("memory for the tree");
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        memory[..bytes].copy_from_slice(bytemuck::cast_slice(&items));
        Self { memory, bytes, item: PhantomData }
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.memory[..self.bytes])
    }
}
