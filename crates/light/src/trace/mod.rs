//! The ray tracer: a tree of boxes, eight to a node, with eight triangles to a leaf.
//!
//! The walks and their tests are inlined into a dispatch, which is what compiles them for each instruction set.

mod build;
mod bundle;
mod pages;
mod probe;
mod split;
mod tree;
mod walk;

use fearless_simd::{Level, dispatch};
use glam::Vec3;

use self::pages::Pages;
use self::tree::{Leaf, Node, Tree};

/// The most rays that are traced together.
pub const BUNDLE: usize = 16;

/// A number, the corners, and whether it may have holes.
type Triangle = (u32, [Vec3; 3], bool);

/// Triangles, arranged for finding what a ray meets.
pub struct Tracer {
    nodes: Pages<Node>,
    leaves: Pages<Leaf>,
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
    pub fn new(triangles: &[Triangle]) -> Self {
        build::build(triangles)
    }

    /// The first thing that a ray meets. Of two faces back to back, it is the one that faces the ray.
    pub fn closest(&self, ray: &Ray, stops: Stops<'_>) -> Option<Hit> {
        dispatch!(self.level, simd => walk::closest(simd, self.tree(), ray, stops))
    }

    /// The same for each of 1 to [`BUNDLE`] rays. It is faster if they start close together and go much the same way.
    pub fn closest_of_each(&self, rays: &[Ray], stops: Stops<'_>) -> [Option<Hit>; BUNDLE] {
        dispatch!(self.level, simd => bundle::closest(simd, self.tree(), rays, stops))
    }

    /// Whether a ray meets anything.
    pub fn is_blocked(&self, ray: &Ray, stops: Stops<'_>, blocker: &mut Blocker) -> bool {
        dispatch!(self.level, simd => walk::is_blocked(simd, self.tree(), ray, stops, blocker))
    }

    #[inline(always)]
    fn tree(&self) -> Tree<'_> {
        Tree { nodes: &self.nodes, leaves: &self.leaves, slack: self.slack }
    }
}
