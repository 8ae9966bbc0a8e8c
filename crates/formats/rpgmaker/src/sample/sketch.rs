//! Small figures from shaded boxes and balls.

use glam::{Vec2, Vec3};
use mapwright_art::noise::hash;
use mapwright_art::{pixel, rgb};
use mapwright_core::scene::Image;

/// A figure of up to one tile by two. Shapes are given as left, top, width and height.
pub(super) struct Sketch(Vec<Option<Vec3>>);

impl Sketch {
    pub fn new() -> Self {
        Self(vec![None; 32 * 64])
    }

    /// `light` gives the brightness at a place that runs from -1 to 1 across the shape, or `None` outside it.
    fn shape(
        &mut self,
        [left, top, width, height]: [i32; 4],
        color: u32,
        light: impl Fn(Vec2) -> Option<f32>,
    ) -> &mut Self {
        for y in top.max(0)..(top + height).min(64) {
            for x in left.max(0)..(left + width).min(32) {
                let place =
                    (Vec2::new((x - left) as f32, (y - top) as f32) + 0.5) / Vec2::new(width as f32, height as f32);
                if let Some(light) = light(place * 2.0 - 1.0) {
                    self.0[(y * 32 + x) as usize] = Some(rgb(color) * (light + 0.06 * hash(x, y, color) - 0.03));
                }
            }
        }
        self
    }

    pub fn flat(&mut self, area: [i32; 4], color: u32) -> &mut Self {
        self.shape(area, color, |_| Some(1.0))
    }

    /// An upright cylinder.
    pub fn post(&mut self, area: [i32; 4], color: u32) -> &mut Self {
        self.shape(area, color, |at| Some(1.12 - 0.27 * (at.x + 0.35).powi(2)))
    }

    pub fn ball(&mut self, area: [i32; 4], color: u32) -> &mut Self {
        self.shape(area, color, |at| (at.length() <= 1.0).then(|| 1.2 - 0.33 * (at + 0.4).length()))
    }

    /// A spike, as of a flame or crystal.
    pub fn spike(&mut self, area: [i32; 4], color: u32) -> &mut Self {
        self.shape(area, color, |at| (at.x.abs() <= (at.y + 1.0) * 0.8).then_some(if at.x < 0.0 { 1.12 } else { 0.88 }))
    }

    /// Puts the figure on a sheet with a dark outline, and with a shadow under its feet at the height `ground`.
    pub fn stamp(&self, sheet: &mut Image, [left, top]: [u32; 2], height: i32, ground: Option<f32>) {
        let at = |x: i32, y: i32| {
            ((0..32).contains(&x) && (0..height).contains(&y)).then(|| self.0[(y * 32 + x) as usize])?
        };
        let width = sheet.width;
        let pixels = sheet.pixels_mut();
        for (x, y) in (0..height).flat_map(|y| (0..32).map(move |x| (x, y))) {
            let outline = || [(0, -1), (-1, 0), (1, 0), (0, 1)].into_iter().find_map(|(dx, dy)| at(x + dx, y + dy));
            let is_shaded =
                ground.is_some_and(|ground| ((x as f32 - 16.0) / 12.0).hypot((y as f32 - ground) / 3.6) < 1.0);
            let color = at(x, y).or_else(|| outline().map(|inner| inner * 0.3 + 0.03)).map(pixel);
            pixels[((top + y as u32) * width + left + x as u32) as usize] =
                color.unwrap_or([0, 0, 0, 70 * u8::from(is_shaded)]);
        }
    }
}
