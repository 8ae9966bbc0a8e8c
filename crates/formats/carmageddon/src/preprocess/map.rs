//! The overhead map of a new race.

use glam::{Vec2, Vec3, Vec3Swizzles};
use mapwright_core::scene::{Bounds, Color, Image};

use super::draft::Face;
use crate::text::Text;

const BORDER: f32 = 6.0;
const BACKGROUND: Color = [12, 16, 24, 255];

pub(super) struct Map {
    pub image: Image,
    scale: f32,
    offset: Vec2,
}

impl Map {
    /// Draws the highest face over each pixel in its paint's colour.
    pub fn draw(scenery: &[Face], colors: &[Color], [width, height]: [u32; 2]) -> Self {
        let (bounds, size) =
            (Bounds::around(scenery.iter().flat_map(|face| face.points)), Vec2::new(width as f32, height as f32));
        let scale = ((size - 2.0 * BORDER) / bounds.size().xz().max(Vec2::ONE)).min_element();
        let offset = size / 2.0 - bounds.centre().xz() * scale;
        let mut pixels = vec![(f32::MIN, BACKGROUND); (width * height) as usize];
        for face in scenery.iter().filter(|face| face.cross().y > 0.0) {
            let [a, b, c] = face.points.map(|point| point.xz() * scale + offset);
            let (low, high) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).min(size - 1.0).as_uvec2());
            let light = 0.55 + 0.45 * face.cross().normalize_or_zero().dot(Vec3::new(-0.36, 0.86, -0.36));
            let [r, g, blue, _] =
                face.paint.map_or([170; 4], |paint| colors[paint]).map(|channel| (f32::from(channel) * light) as u8);
            for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                let at = Vec2::new(x as f32, y as f32) + 0.5;
                let weights =
                    Vec3::new((b - at).perp_dot(c - at), (c - at).perp_dot(a - at), (a - at).perp_dot(b - at))
                        / (b - a).perp_dot(c - a);
                let (top, pixel) =
                    (weights.dot(face.points.map(|point| point.y).into()), &mut pixels[(y * width + x) as usize]);
                if weights.min_element() >= 0.0 && top > pixel.0 {
                    *pixel = (top, [r, g, blue, 255]);
                }
            }
        }
        Self {
            image: Image::new("map", width, height, pixels.into_iter().map(|(_, color)| color).collect()),
            scale,
            offset,
        }
    }

    /// Stores how the world lies on the map, and where on it the checkpoints are.
    pub fn register(&self, text: &mut Text) {
        let layout = text.layout.clone();
        let rows = [Vec3::X * self.scale, Vec3::ZERO, Vec3::Y * self.scale, self.offset.extend(0.0)];
        text.set_points(&layout.settings, "map_matrix", &rows);
        for item in text.items("checkpoint").to_vec() {
            let centre = Bounds::around(text.points(&item, "corners")).centre().xz() * self.scale + self.offset;
            // The large map is the small one doubled, 40 rows down on a screen of 480.
            let (small, large) = (centre - Vec2::new(4.0, 5.0), centre * 2.0 + Vec2::new(-9.0, 27.0));
            for (field, axis) in
                [("map_x", 0), ("map_y", 1)].into_iter().filter_map(|(name, axis)| Some((item.field(name)?, axis)))
            {
                text.set_numbers(field, &[small[axis], large[axis]].map(|pixel| f64::from(pixel.round().max(0.0))));
            }
        }
    }
}
