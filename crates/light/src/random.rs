//! Numbers that look random but follow from their place alone, so that threads do not matter.

use glam::Vec2;

pub(crate) const GOLDEN: f32 = 0.618_034;

pub(crate) fn hash(a: u32, b: u32) -> u32 {
    let mut bits = (u64::from(a) << 32 | u64::from(b)).wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    ((bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 32) as u32
}

/// A number from 0 up to 1.
pub(crate) fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// A point of a sequence that covers the unit square evenly (Roberts' R2), shifted by a seed.
pub(crate) fn spread(index: u32, seed: u32) -> Vec2 {
    let along = |step: u32, shift: u32| unit(index.wrapping_mul(step).wrapping_add(shift));
    Vec2::new(along(0xC13F_A9A9, seed), along(0x91E1_0DA5, seed.rotate_left(16)))
}

/// Like [`spread`], and independent of it at the same index.
pub(crate) fn spread_apart(index: u32, seed: u32) -> Vec2 {
    let along = |step: u32, shift: u32| unit(index.wrapping_mul(step).wrapping_add(shift));
    Vec2::new(along(0x9E37_79B9, seed.rotate_left(8)), along(0x6A09_E667, seed.rotate_left(24)))
}
