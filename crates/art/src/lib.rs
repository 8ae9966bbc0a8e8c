//! Internal to Mapwright: generated textures and lettering for the samples.
//!
//! Everything here is a pure function of its arguments, and every texture tiles.

pub mod font;
pub mod noise;
pub mod textures;

use glam::Vec3;
use mapwright_core::scene::Color;

/// The colour `0xrrggbb`, with channels from 0 to 1, ready to be mixed and shaded.
pub const fn rgb(hex: u32) -> Vec3 {
    let [_, r, g, b] = hex.to_be_bytes();
    Vec3::new(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0)
}

/// The opaque pixel for a colour, clamped.
pub fn pixel(color: Vec3) -> Color {
    let [r, g, b] = (color * 255.0).round().to_array().map(|channel| channel as u8);
    [r, g, b, 255]
}
