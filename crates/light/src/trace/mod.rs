//! The ray tracer: a tree of boxes, eight to a node, with eight triangles to a leaf.

mod build;
mod walk;

use fearless_simd::{Level, dispatch};
use glam::Vec3;

const WIDTH: usize = 8;

/// Set in a link that leads to a leaf.
const LEAF: u32 = 1 << 31;

/// Set in the number of a triangle that may have holes.
const SEE_THROUGH: u32 = 1 << 31;

type Lanes = [f32; WIDTH];

#[derive(Clone)]
#[repr(C, align(64))]
struct Node {
    /// Low X, high X, low Y and so on. An unused lane is inside out, so that no ray meets it.
    planes: [Lanes; 6],
    links: [u32; WIDTH],
}

#[derive(Clone)]
#[repr(C, align(64))]
struct Leaf {
    /// By axis, then by corner. An unused lane is not a number.
    corners: [[Lanes; 3]; 3],
    triangles: [u32; WIDTH],
}

/// Triangles, arranged for finding what a ray meets.
pub struct Tracer {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    /// A length that rounding errors stay below.
    slack: f32,
    level: Level,
}

/// The points `origin + t * direction` for `t` between 0 and `reach`.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes; of length 1.
    pub direction: Vec3,
    /// How far.
    pub reach: f32,
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The triangle's number.
    pub triangle: u32,
    /// How far along the ray.
    pub distance: f32,
    /// The share of each corner.
    pub weights: Vec3,
    /// Whether the ray sees the corners counter-clockwise.
    pub is_front: bool,
}

/// Says whether a see-through triangle stops the ray at this place.
pub type Stops<'a> = &'a dyn Fn(&Hit) -> bool;

/// The leaf that stopped the last ray. A similar ray most likely ends there too, so it is tried first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blocker(Option<u32>);

impl Ray {
    /// A ray without an end.
    pub fn endless(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, reach: f32::MAX }
    }

    /// The ray from one point to another.
    pub fn between(origin: Vec3, end: Vec3) -> Self {
        let (direction, reach) = (end - origin).normalize_and_length();
        Self { origin, direction, reach }
    }
}

impl Tracer {
    /// Arranges triangles, each given with its number and whether it may have holes.
    pub fn new(triangles: &[(u32, [Vec3; 3], bool)]) -> Self {
        build::build(triangles)
    }

    /// The first thing that a ray meets. Of two faces back to back, it is the one that faces the ray.
    pub fn closest(&self, ray: &Ray, stops: Stops<'_>) -> Option<Hit> {
        dispatch!(self.level, simd => walk::closest(simd, self, ray, stops))
    }

    /// Whether a ray meets anything.
    pub fn is_blocked(&self, ray: &Ray, stops: Stops<'_>, blocker: &mut Blocker) -> bool {
        dispatch!(self.level, simd => walk::is_blocked(simd, self, ray, stops, blocker))
    }
}
