//! Baked light, and the pictures that it is stored as.

use glam::{Vec2, Vec3};
use mapwright_core::scene::{Image, linear_to_srgb};
use rayon::prelude::*;

/// Linear light, in which 1 shows a surface in its own colour.
#[derive(Clone, Debug)]
pub struct Atlas {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The texels, top row first.
    pub texels: Vec<Vec3>,
}

impl Atlas {
    /// The filtered light at a lightmap coordinate.
    pub fn at(&self, uv: Vec2) -> Vec3 {
        let size = Vec2::new(self.width as f32, self.height as f32);
        let place = (uv * size - 0.5).clamp(Vec2::ZERO, size - 1.001);
        let row = |down: usize| {
            let first = (place.y as usize + down) * self.width as usize + place.x as usize;
            self.texels[first].lerp(self.texels[first + 1], place.x.fract())
        };
        row(0).lerp(row(1), place.y.fract())
    }

    /// Whether even its brightest texel would pass for black on a screen.
    pub(crate) fn is_black(&self) -> bool {
        const DIMMEST_SEEN: u8 = 8;
        self.texels.iter().all(|light| linear_to_srgb(light.max_element()) < DIMMEST_SEEN)
    }

    /// The light in eight bits. What is too bright keeps some of its hue.
    pub(crate) fn image(&self, name: String) -> Image {
        let pixel = |light: &Vec3| {
            let [r, g, b] = (light / light.max_element().max(1.0).sqrt()).to_array().map(linear_to_srgb);
            [r, g, b, 255]
        };
        Image::new(name, self.width, self.height, self.texels.par_iter().map(pixel).collect())
    }

    /// The light as a Radiance `.hdr` file.
    pub fn hdr(&self) -> Vec<u8> {
        /// Shorter rows may not be stored by channel.
        const SHORTEST_CODED: u32 = 8;
        let row = |texels: &[Vec3]| {
            let pixels: Vec<[u8; 4]> = texels.iter().map(|&light| shared_exponent(light)).collect();
            if self.width < SHORTEST_CODED {
                return pixels.into_flattened();
            }
            let mut bytes = vec![2, 2, (self.width >> 8) as u8, self.width as u8];
            for (channel, run) in (0..4).flat_map(|channel| pixels.chunks(64).map(move |run| (channel, run))) {
                match run.iter().all(|pixel| pixel[channel] == run[0][channel]) {
                    true => bytes.extend([128 + run.len() as u8, run[0][channel]]),
                    false => bytes.extend([run.len() as u8].into_iter().chain(run.iter().map(|pixel| pixel[channel]))),
                }
            }
            bytes
        };
        let mut file =
            format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", self.height, self.width).into_bytes();
        file.par_extend(self.texels.par_chunks(self.width as usize).flat_map_iter(row));
        file
    }
}

fn shared_exponent(light: Vec3) -> [u8; 4] {
    if light.max_element() < 1e-30 {
        return [0; 4];
    }
    let exponent = (light.max_element().to_bits() >> 23) as i32 - 126;
    let [r, g, b] = (light * 2f32.powi(8 - exponent)).round().to_array().map(|channel| channel as u8);
    [r, g, b, (exponent + 128) as u8]
}
