//! Filtered look-ups in repeating textures.

use std::sync::OnceLock;

use glam::{Vec2, Vec4};
use mapwright_core::scene::{Color, Image};

/// An image with its smaller versions, which are made when first needed.
pub(crate) struct Texture<'a> {
    image: &'a Image,
    halves: OnceLock<Vec<Image>>,
}

/// A colour with channels from 0 to 1.
#[inline]
pub(crate) fn unpack(color: Color) -> Vec4 {
    Vec4::from_array(color.map(f32::from)) * (1.0 / 255.0)
}

impl<'a> Texture<'a> {
    pub fn new(image: &'a Image) -> Self {
        Self { image, halves: OnceLock::new() }
    }

    pub fn size(&self) -> Vec2 {
        Vec2::new(self.image.width as f32, self.image.height as f32)
    }

    /// The texel at `uv`.
    #[inline]
    pub fn nearest(&self, uv: Vec2) -> Color {
        let texel = wrap(uv) * self.size();
        self.image.pixel((texel.x as u32).min(self.image.width - 1), (texel.y as u32).min(self.image.height - 1))
    }

    /// The colour of a pixel at `uv`, over which `uv` changes by `across` and `down`.
    #[inline]
    pub fn filtered(&self, uv: Vec2, across: Vec2, down: Vec2, pixelated: bool) -> Vec4 {
        let (a, b) = ((across * self.size()).length_squared(), (down * self.size()).length_squared());
        if a.max(b) <= 1.0 {
            return if pixelated { unpack(self.nearest(uv)) } else { bilinear(self.image, uv) };
        }
        // Two taps along the longer side keep floors sharp where one tap would blur them.
        let (long, stretch) = if a > b { (across, a / 4.0) } else { (down, b / 4.0) };
        let texels_squared = stretch.max(a.min(b)).max(1.0);
        let level = (texels_squared.to_bits() >> 23).saturating_sub(126) as usize / 2;
        let image = match level {
            0 => self.image,
            _ => self.halves().get(level - 1).or(self.halves().last()).unwrap_or(self.image),
        };
        (bilinear(image, uv - long / 4.0) + bilinear(image, uv + long / 4.0)) / 2.0
    }

    fn halves(&self) -> &[Image] {
        self.halves.get_or_init(|| std::iter::successors(halve(self.image), halve).collect())
    }
}

/// The fraction of `uv`. `floor` is a library call on a plain x86-64, and this is the hottest path.
#[inline]
fn wrap(uv: Vec2) -> Vec2 {
    let fraction = uv - uv.as_ivec2().as_vec2();
    Vec2::select(fraction.cmplt(Vec2::ZERO), fraction + 1.0, fraction)
}

/// The blend of the four texels around `uv`.
#[inline]
pub(crate) fn bilinear(image: &Image, uv: Vec2) -> Vec4 {
    let texel = wrap(uv) * Vec2::new(image.width as f32, image.height as f32) + 0.5;
    let pair = |at: f32, size: u32| {
        let second = (at as u32).min(size);
        (if second == 0 { size - 1 } else { second - 1 }, if second == size { 0 } else { second }, at - second as f32)
    };
    let ((left, right, across), (top, bottom, down)) = (pair(texel.x, image.width), pair(texel.y, image.height));
    let row = |y| unpack(image.pixel(left, y)).lerp(unpack(image.pixel(right, y)), across);
    row(top).lerp(row(bottom), down)
}

fn halve(image: &Image) -> Option<Image> {
    let average = |x: u32, y: u32| {
        let texel =
            |dx: u32, dy: u32| image.pixel((2 * x + dx).min(image.width - 1), (2 * y + dy).min(image.height - 1));
        let texels = [texel(0, 0), texel(1, 0), texel(0, 1), texel(1, 1)].map(unpack);
        // Weighted by alpha, so that the colour of a hole does not bleed into its rim.
        let sum: Vec4 = texels.iter().map(|texel| texel.with_w(1.0) * (texel.w + 1e-4)).sum();
        ((sum / sum.w).with_w(sum.w / 4.0) * 255.0 + 0.5).to_array().map(|channel| channel as u8)
    };
    (image.width > 1 || image.height > 1)
        .then(|| Image::from_fn("", image.width.div_ceil(2), image.height.div_ceil(2), average))
}
