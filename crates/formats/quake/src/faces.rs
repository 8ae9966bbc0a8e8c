//! The surfaces of a level, whichever file they came from. Z is up.

use std::ops::Range;

use glam::{Vec2, Vec3};
use mapwright_core::scene::{Corner, Lighting, Lightmap};

/// No game's world reaches this far from the origin.
pub(crate) const WORLD_EXTENT: f32 = 1_048_576.0;

/// How far the triangles of a curved surface may stray from it.
pub(crate) const PATCH_TOLERANCE: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Faces {
    pub list: Vec<Face>,
    pub vertices: Vec<Corner>,
    /// Counter-clockwise, counting from their face's first vertex.
    pub triangles: Vec<[u32; 3]>,
    /// Runs of `list` that do not overlap.
    pub models: Vec<Range<usize>>,
    pub lightmap: Option<Lightmap>,
    /// Whether texture coordinates are still to be divided by the size of the picture.
    pub in_texels: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub texture: usize,
    pub lighting: Lighting,
    pub vertices: Range<usize>,
    /// `None` if the vertices are a counter-clockwise ring.
    pub triangles: Option<Range<usize>>,
}

impl Faces {
    pub fn add_ring(&mut self, texture: usize, lighting: Lighting, ring: impl IntoIterator<Item = Corner>) {
        let first = self.vertices.len();
        self.vertices.extend(ring);
        self.list.push(Face { texture, lighting, vertices: first..self.vertices.len(), triangles: None });
    }

    pub fn add_mesh(
        &mut self,
        texture: usize,
        lighting: Lighting,
        vertices: impl IntoIterator<Item = Corner>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) {
        let (first, first_triangle) = (self.vertices.len(), self.triangles.len());
        self.vertices.extend(vertices);
        self.triangles.extend(triangles);
        let triangles = Some(first_triangle..self.triangles.len());
        self.list.push(Face { texture, lighting, vertices: first..self.vertices.len(), triangles });
    }

    pub fn corners(&self, face: &Face) -> &[Corner] {
        &self.vertices[face.vertices.clone()]
    }

    /// Whether every corner is a place in the world.
    pub fn is_sound(&self, face: &Face) -> bool {
        self.corners(face).iter().all(|corner| corner.position.abs().cmple(Vec3::splat(WORLD_EXTENT)).all())
    }
}

/// Two rows that each take a point to one coordinate of a picture: three factors and an offset.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Projection(pub [[f64; 4]; 2]);

impl Projection {
    pub fn stored(rows: [[f32; 4]; 2]) -> Self {
        Self(rows.map(|row| row.map(f64::from)))
    }

    /// The sum is rounded once, as the compilers do it; otherwise a lightmap's size can come out one off.
    pub fn at(&self, point: Vec3) -> Vec2 {
        let point = point.as_dvec3();
        self.0.map(|[x, y, z, offset]| (point.x * x + point.y * y + point.z * z + offset) as f32).into()
    }
}
