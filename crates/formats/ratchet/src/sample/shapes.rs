//! The sample's models, as flat quads in the game's axes.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

/// How many units one repeat of a texture covers.
const TEXTURE_SIZE: f32 = 4.0;

pub(super) struct Quad {
    /// In the order of a strip, whose first triangle is counter-clockwise.
    pub corners: [Vec3; 4],
    pub texture: u8,
}

impl Quad {
    pub fn normal(&self) -> Vec3 {
        let [a, b, c, d] = self.corners;
        (d - a).cross(c - b).normalize_or(Vec3::Z)
    }

    /// The texture lies flat on it, level with its first edge.
    pub fn uv(&self, corner: usize) -> Vec2 {
        let across = (self.corners[1] - self.corners[0]).normalize_or(Vec3::X);
        let at = self.corners[corner];
        Vec2::new(at.dot(across), at.dot(across.cross(self.normal()))) / TEXTURE_SIZE
    }
}

/// A profile of radii, heights and textures, from the bottom up, turned about the vertical.
pub(super) fn lathe(sides: usize, profile: &[(f32, f32, u8)]) -> Vec<Quad> {
    let at = |side: usize, (radius, height, _): (f32, f32, u8)| {
        (Vec2::from_angle((side as f32 + 0.5) * TAU / sides as f32) * radius).extend(height)
    };
    let ring = |&[low, high]: &[(f32, f32, u8); 2]| {
        let quad = move |side| [at(side, low), at(side + 1, low), at(side, high), at(side + 1, high)];
        (0..sides).map(move |side| Quad { corners: quad(side), texture: high.2 })
    };
    profile.array_windows().flat_map(ring).collect()
}

/// A box with no bottom, standing on `base`.
fn block(base: Vec3, size: Vec3, texture: u8) -> Vec<Quad> {
    let corner = 0.5f32.sqrt();
    let mut quads = lathe(4, &[(corner, 0.0, texture), (corner, 1.0, texture)]);
    let lid = [(-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)].map(|(x, y)| Vec3::new(x, y, 1.0));
    quads.push(Quad { corners: lid, texture });
    quads.into_iter().map(|quad| Quad { corners: quad.corners.map(|at| base + at * size), ..quad }).collect()
}

pub(super) fn pylon(lod: usize) -> Vec<Quad> {
    let profile =
        [(1.9, -1.0, 0), (1.9, 0.8, 0), (1.2, 1.5, 0), (0.9, 6.0, 0), (1.5, 6.6, 0), (1.5, 7.4, 1), (0.01, 8.4, 0)];
    lathe([12, 8, 4][lod], &profile)
}

pub(super) fn platform(lod: usize) -> Vec<Quad> {
    lathe([16, 12, 6][lod], &[(7.5, -2.5, 0), (6.5, 0.6, 0), (6.0, 0.6, 1), (0.01, 0.6, 0)])
}

pub(super) fn barrier(lod: usize) -> Vec<Quad> {
    let mut quads = block(Vec3::NEG_Z, Vec3::new(8.0, 1.2, 3.4), 0);
    if lod == 0 {
        quads.extend([-4.0, 4.0].into_iter().flat_map(|x| block(Vec3::new(x, 0.0, -1.0), Vec3::new(1.4, 1.8, 4.2), 1)));
    }
    quads
}

pub(super) fn tree() -> Vec<Quad> {
    let crown = [(2.2, 1.6, 1), (0.9, 3.4, 1), (1.7, 3.3, 1), (0.6, 4.9, 1), (1.1, 4.8, 1), (0.01, 6.6, 1)];
    lathe(7, &[&[(0.45, -0.5, 0), (0.3, 1.7, 0)][..], &crown].concat())
}

pub(super) fn flag() -> Vec<Quad> {
    let mut quads = lathe(8, &[(0.9, 0.0, 0), (0.12, 0.4, 0), (0.12, 5.0, 0), (0.01, 5.3, 0)]);
    quads.extend(block(Vec3::new(1.3, 0.0, 3.3), Vec3::new(2.4, 0.1, 1.5), 1));
    quads
}

pub(super) fn node() -> Vec<Quad> {
    lathe(
        6,
        &[(1.8, 0.0, 0), (1.5, 0.7, 0), (0.5, 0.9, 0), (0.5, 2.0, 1), (1.2, 2.2, 0), (1.2, 2.9, 1), (0.01, 3.1, 0)],
    )
}

pub(super) fn health_box() -> Vec<Quad> {
    block(Vec3::ZERO, Vec3::splat(1.3), 1)
}
