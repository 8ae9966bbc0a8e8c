//! The tree as it lies in memory.

use bytemuck_derive::{Pod, Zeroable};
use fearless_simd::Simd;

pub(super) const WIDTH: usize = 8;

/// Set in a link that leads to a leaf.
pub(super) const LEAF: u32 = 1 << 31;

/// Set in the number of a triangle that may have holes.
pub(super) const SEE_THROUGH: u32 = 1 << 31;

pub(super) type Lanes = [f32; WIDTH];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Node {
    pub links: [u32; WIDTH],
    /// Low X, high X, low Y and so on. An unused lane is inside out, so that no ray meets it.
    pub planes: [Lanes; 6],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Leaf {
    /// By axis, then by corner. An unused lane is not a number.
    pub corners: [[Lanes; 3]; 3],
    pub triangles: [u32; WIDTH],
}

/// What a walk reads. The root is the first node.
#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub nodes: &'a [Node],
    pub leaves: &'a [Leaf],
    /// A length that rounding errors stay below.
    pub slack: f32,
}

impl Tree<'_> {
    #[inline(always)]
    pub fn node(&self, link: u32) -> &Node {
        &self.nodes[link as usize]
    }

    #[inline(always)]
    pub fn leaf(&self, link: u32) -> &Leaf {
        &self.leaves[(link & !LEAF) as usize]
    }

    /// Starts loading what a link leads to, so that it is in the cache when its turn comes.
    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd, link: u32) {
        let node = self.nodes.as_ptr().wrapping_add(link as usize).cast();
        let leaf = self.leaves.as_ptr().wrapping_add((link & !LEAF) as usize).cast();
        prefetch(simd, std::hint::select_unpredictable(link & LEAF == 0, node, leaf));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch(simd: impl Simd, start: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn four_lines(_sse: Sse2, start: *const i8) {
            for line in 0..4 {
                _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(64 * line));
            }
        }
    );
    if let Some(sse) = simd.level().as_sse2() {
        four_lines(sse, start);
    }
}

/// Safe Rust has no such instruction for other processors.
#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: impl Simd, _: *const i8) {}
