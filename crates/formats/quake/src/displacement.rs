//! Source's displacements: a face of four corners that is replaced by a grid of moved points.

use glam::{Vec2, Vec3};
use mapwright_core::scene::{Corner, Lighting};
use mapwright_geometry::patch::Grid;

use crate::faces::{Faces, Projection};

#[derive(Clone, Debug)]
pub(crate) struct Displacement {
    /// The grid begins at the corner nearest to this.
    pub start: Vec3,
    /// How far each point is moved, row by row, in a square.
    pub moves: Vec<Vec3>,
}

impl Displacement {
    /// How many points a side has.
    pub fn side(power: u32) -> Option<usize> {
        (1..=4).contains(&power).then(|| (1 << power) + 1)
    }

    /// Adds the grid over a clockwise face. Its lightmap coordinates run from 0 to `light_extent`.
    pub fn add_to(
        &self,
        faces: &mut Faces,
        mut corners: [Vec3; 4],
        (texture, projection): (usize, &Projection),
        (lighting, light_extent): (Lighting, Vec2),
    ) {
        let distance = |&index: &usize| corners[index].distance_squared(self.start);
        let first = (0..4).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        corners.rotate_left(first);
        let side = self.moves.len().isqrt();
        let share = |index: usize| Vec2::new((index % side) as f32, (index / side) as f32) / (side - 1) as f32;
        let flat = |at: Vec2| corners[0].lerp(corners[1], at.y).lerp(corners[3].lerp(corners[2], at.y), at.x);
        let points = self.moves.iter().enumerate().map(|(index, &by)| (flat(share(index)) + by).to_array());
        let grid = Grid { width: side, points: points.collect() };
        let vertices = grid.points.iter().enumerate().map(|(index, &point)| Corner {
            normal: grid.normal(index % side, index / side),
            lightmap_uv: share(index) * light_extent,
            ..Corner::new(point.into(), projection.at(flat(share(index))))
        });
        faces.add_mesh(texture, lighting, vertices, grid.triangles());
    }
}
