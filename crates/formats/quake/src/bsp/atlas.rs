//! The lightmaps of all faces as one picture.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use mapwright_core::Result;
use mapwright_core::scene::{Color, Image, Lighting, Lightmap};
use mapwright_geometry::atlas;

use crate::faces::Faces;

/// A stored 128 shows a texture as it is, so that light can also brighten.
pub(super) const GAIN: f32 = 2.0;

pub(super) struct Cell {
    pub size: UVec2,
    pub pixels: Vec<Color>,
}

impl Cell {
    /// For a face that no light reaches, which the compilers give no lightmap.
    pub fn dark() -> Self {
        Self { size: UVec2::ONE, pixels: vec![[0, 0, 0, 255]] }
    }
}

#[derive(Default)]
pub(super) struct Atlas {
    pub cells: Vec<Cell>,
    /// Faces and their cells. Until [`Atlas::finish`] their coordinates count samples, the first being at 0.
    pub users: Vec<(usize, usize)>,
}

impl Atlas {
    /// Gives a cell of its own to the face that was added last.
    pub fn add(&mut self, faces: &Faces, cell: Cell) {
        self.users.push((faces.list.len() - 1, self.cells.len()));
        self.cells.push(cell);
    }

    /// Packs the cells, each with its border repeated so that filtering never reads a neighbour.
    pub fn finish(self, faces: &mut Faces) -> Result<()> {
        // A level that was lit with no lights is better shown as one that was not lit.
        if self.cells.iter().flat_map(|cell| &cell.pixels).all(|pixel| pixel[..3] == [0; 3]) {
            self.users.iter().for_each(|&(face, _)| faces.list[face].lighting = Lighting::Shaded);
            return Ok(());
        }
        let packing = atlas::pack(&self.cells.iter().map(|cell| (cell.size + 2).to_array()).collect::<Vec<_>>());
        let [width, height] = packing.size;
        Image::check_size(width, height)?;
        let mut pixels = vec![[0, 0, 0, 255]; width as usize * height as usize];
        for (cell, &[left, top]) in self.cells.iter().zip(&packing.corners) {
            let columns = cell.size.x as usize;
            for row in 0..cell.size.y + 2 {
                let from = &cell.pixels[(row.clamp(1, cell.size.y) - 1) as usize * columns..][..columns];
                let to = &mut pixels[((top + row) * width + left) as usize..][..columns + 2];
                to[1..=columns].copy_from_slice(from);
                (to[0], to[columns + 1]) = (from[0], from[columns - 1]);
            }
        }
        let size = UVec2::from(packing.size).as_vec2();
        for (face, cell) in self.users {
            let (corner, last) = (UVec2::from(packing.corners[cell]).as_vec2(), self.cells[cell].size.as_vec2() - 0.5);
            for vertex in &mut faces.vertices[faces.list[face].vertices.clone()] {
                let inside = if vertex.lightmap_uv.is_finite() { vertex.lightmap_uv } else { Vec2::ZERO };
                vertex.lightmap_uv = (corner + 1.5 + inside.clamp(Vec2::splat(-0.5), last)) / size;
            }
        }
        faces.lightmap = Some(Lightmap { image: Arc::new(Image::new("lightmap", width, height, pixels)), gain: GAIN });
        Ok(())
    }
}

/// An opaque pixel. Light that is too bright keeps its hue.
pub(super) fn saturate([r, g, b]: [u32; 3]) -> Color {
    match r.max(g).max(b) {
        ..=255 => [r as u8, g as u8, b as u8, 255],
        most => [(r * 255 / most) as u8, (g * 255 / most) as u8, (b * 255 / most) as u8, 255],
    }
}
