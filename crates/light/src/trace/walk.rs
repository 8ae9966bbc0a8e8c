//! Walks the tree with one ray. Triangles are tested as in "Watertight Ray/Triangle Intersection" (Woop, Benthin and
//! Wald 2013): two that share an edge compute the same number for it, so no ray slips between them.
//!
//! Everything is inlined into the dispatch, which is what compiles it for each instruction set.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3;

use super::{Blocker, Hit, LEAF, Lanes, Leaf, Node, Ray, SEE_THROUGH, Stops, Tracer};

/// The most nodes from the root to a leaf: 40 uneven splits and then even ones. A power of two.
const DEPTH: usize = 64;

/// A ray, in the form that the tests want.
struct Probe<S: Simd> {
    simd: S,
    inverse: [f32x8<S>; 3],
    scaled_origin: [f32x8<S>; 3],
    /// For each axis, 1 if the ray enters boxes from the high side.
    enters_high: [usize; 3],
    /// The axes in an order that ends with the one along which the ray mostly runs.
    axes: [usize; 3],
    origin: [f32x8<S>; 3],
    /// What turns the ray into that last axis.
    shear: [f32x8<S>; 3],
}

/// Where a ray crosses the triangles of a leaf.
struct Crossings<S: Simd> {
    lanes: u32,
    distances: f32x8<S>,
    edges: [f32x8<S>; 3],
    sum: f32x8<S>,
}

#[inline(always)]
fn splat<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> [f32x8<S>; 3] {
    [f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)]
}

#[inline(always)]
fn pop_lane(lanes: &mut u32) -> usize {
    let lane = lanes.trailing_zeros() as usize & 7;
    *lanes &= lanes.wrapping_sub(1);
    lane
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(simd: S, ray: &Ray) -> Self {
        let (direction, origin) = (glam::Vec3A::from(ray.direction), glam::Vec3A::from(ray.origin));
        let size = direction.abs();
        let inverse = size.max(glam::Vec3A::splat(1e-18)).copysign(direction).recip();
        let signs = inverse.is_negative_bitmask() as usize;
        let longest = size.cmpge(glam::Vec3A::splat(size.max_element())).bitmask().trailing_zeros().min(2) as usize;
        // Running against the axis would mirror the triangles, so the other two change places.
        let [x, y, z] =
            [[1, 2, 0], [2, 1, 0], [2, 0, 1], [0, 2, 1], [0, 1, 2], [1, 0, 2]][2 * longest + (signs >> longest & 1)];
        let (along, from, inverse_z) = (direction.to_array(), origin.to_array(), inverse.to_array()[z]);
        Self {
            simd,
            inverse: splat(simd, inverse.to_array()),
            scaled_origin: splat(simd, (origin * inverse).to_array()),
            enters_high: [signs & 1, signs >> 1 & 1, signs >> 2 & 1],
            axes: [x, y, z],
            origin: splat(simd, [from[x], from[y], from[z]]),
            shear: splat(simd, [-along[x] * inverse_z, -along[y] * inverse_z, inverse_z]),
        }
    }

    #[inline(always)]
    fn load(&self, lanes: &Lanes) -> f32x8<S> {
        f32x8::load_array_ref(self.simd, lanes)
    }

    #[inline(always)]
    fn plane(&self, node: &Node, axis: usize, far: usize) -> f32x8<S> {
        let plane = self.load(&node.planes[2 * axis + (self.enters_high[axis] ^ far)]);
        plane.mul_sub(self.inverse[axis], self.scaled_origin[axis])
    }

    /// The boxes that the ray meets, and where it enters each.
    #[inline(always)]
    fn boxes(&self, node: &Node, reach: f32x8<S>) -> (u32, f32x8<S>) {
        let near = self.plane(node, 0, 0).max(self.plane(node, 1, 0)).max(self.plane(node, 2, 0).max(0.0));
        let far = self.plane(node, 0, 1).min(self.plane(node, 1, 1)).min(self.plane(node, 2, 1).min(reach));
        (near.simd_le(far).to_bitmask() as u32, near)
    }

    /// A corner of each triangle, as seen along the ray.
    #[inline(always)]
    fn corner(&self, leaf: &Leaf, corner: usize) -> [f32x8<S>; 3] {
        let x = self.load(&leaf.corners[self.axes[0]][corner]) - self.origin[0];
        let y = self.load(&leaf.corners[self.axes[1]][corner]) - self.origin[1];
        let z = self.load(&leaf.corners[self.axes[2]][corner]) - self.origin[2];
        [z.mul_add(self.shear[0], x), z.mul_add(self.shear[1], y), z]
    }

    #[inline(always)]
    fn triangles(&self, leaf: &Leaf, reach: f32x8<S>) -> Crossings<S> {
        let (a, b, c) = (self.corner(leaf, 0), self.corner(leaf, 1), self.corner(leaf, 2));
        // A fused multiply here would round the two sides of an edge differently.
        let (u, v, w) = (c[0] * b[1] - c[1] * b[0], a[0] * c[1] - a[1] * c[0], b[0] * a[1] - b[1] * a[0]);
        let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
        let sum = u + v + w;
        if inside.to_bitmask() == 0 {
            return Crossings { lanes: 0, distances: reach, edges: [u, v, w], sum };
        }
        let distances = u.mul_add(a[2], v.mul_add(b[2], w * c[2])) * self.shear[2] / sum;
        let lanes = (inside & distances.simd_gt(0.0) & distances.simd_lt(reach)).to_bitmask() as u32;
        Crossings { lanes, distances, edges: [u, v, w], sum }
    }

    #[inline(always)]
    fn is_blocked_by(&self, leaf: &Leaf, reach: f32x8<S>, stops: Stops<'_>) -> bool {
        let mut crossings = self.triangles(leaf, reach);
        while crossings.lanes != 0 {
            let lane = pop_lane(&mut crossings.lanes);
            if leaf.triangles[lane] & SEE_THROUGH == 0 || ask(stops, crossings.hit(leaf, lane)) {
                return true;
            }
        }
        false
    }
}

/// Kept out of line, so that the walk's values stay in registers.
#[cold]
#[inline(never)]
fn ask(stops: Stops<'_>, hit: Hit) -> bool {
    stops(&hit)
}

impl<S: Simd> Crossings<S> {
    #[inline(always)]
    fn hit(&self, leaf: &Leaf, lane: usize) -> Hit {
        let [u, v, w] = &self.edges;
        Hit {
            triangle: leaf.triangles[lane] & !SEE_THROUGH,
            distance: self.distances[lane],
            weights: Vec3::new(u[lane], v[lane], w[lane]) * self.sum[lane].recip(),
            is_front: self.sum[lane] > 0.0,
        }
    }
}

#[inline(always)]
pub(super) fn is_blocked<S: Simd>(simd: S, tracer: &Tracer, ray: &Ray, stops: Stops<'_>, last: &mut Blocker) -> bool {
    let (probe, reach) = (Probe::new(simd, ray), f32x8::splat(simd, ray.reach));
    if let Some(leaf) = last.0.and_then(|leaf| tracer.leaves.get(leaf as usize))
        && probe.is_blocked_by(leaf, reach, stops)
    {
        return true;
    }
    last.0 = None;
    // For each level, a node and those of its lanes that are still to visit.
    let (mut stack, mut depth) = ([(0u32, 0u32); DEPTH], 0);
    let mut link = 0;
    loop {
        let (mut parent, mut lanes) = (link, 0);
        if link & LEAF == 0 {
            lanes = probe.boxes(&tracer.nodes[link as usize], reach).0;
        } else if probe.is_blocked_by(&tracer.leaves[(link & !LEAF) as usize], reach, stops) {
            last.0 = Some(link & !LEAF);
            return true;
        }
        if lanes == 0 {
            if depth == 0 {
                return false;
            }
            depth -= 1;
            (parent, lanes) = stack[depth % DEPTH];
        }
        link = tracer.nodes[parent as usize].links[pop_lane(&mut lanes)];
        stack[depth % DEPTH] = (parent, lanes);
        depth += usize::from(lanes != 0);
    }
}

#[inline(always)]
pub(super) fn closest<S: Simd>(simd: S, tracer: &Tracer, ray: &Ray, stops: Stops<'_>) -> Option<Hit> {
    let probe = Probe::new(simd, ray);
    let (mut best, mut reach) = (None, ray.reach);
    let mut pending = Pending::new();
    let mut link = 0;
    loop {
        let limit = f32x8::splat(simd, reach);
        if link & LEAF == 0 {
            let node = &tracer.nodes[link as usize];
            let (lanes, entries) = probe.boxes(node, limit);
            if lanes != 0 {
                link = pending.nearest_of(node, lanes, entries.as_array());
                continue;
            }
        } else {
            let leaf = &tracer.leaves[(link & !LEAF) as usize];
            let mut crossings = probe.triangles(leaf, limit);
            while crossings.lanes != 0 {
                let lane = pop_lane(&mut crossings.lanes);
                let hit = crossings.hit(leaf, lane);
                let rank = hit.distance + if hit.is_front { 0.0 } else { tracer.slack };
                if (rank < reach || best.is_none()) && (leaf.triangles[lane] & SEE_THROUGH == 0 || ask(stops, hit)) {
                    (best, reach) = (Some(hit), rank);
                }
            }
        }
        match pending.pop_within(reach) {
            Some(next) => link = next,
            None => return best,
        }
    }
}

/// Links that wait, each below the distance at which the ray enters it, so that they compare as whole numbers.
struct Pending {
    near: [u64; Self::NEAR],
    /// What overflows; only a freak of a tree needs it.
    far: Vec<u64>,
    count: usize,
}

impl Pending {
    const NEAR: usize = 32;

    #[inline(always)]
    fn new() -> Self {
        Self { near: [0; Self::NEAR], far: Vec::new(), count: 0 }
    }

    /// Returns the link that the ray enters first, and keeps the others, the nearest on top.
    #[inline(always)]
    fn nearest_of(&mut self, node: &Node, mut lanes: u32, entries: &Lanes) -> u32 {
        let entry = |lane: usize| u64::from(entries[lane].to_bits()) << 32 | u64::from(node.links[lane]);
        let first = pop_lane(&mut lanes);
        if lanes == 0 {
            return node.links[first];
        }
        if self.count > Self::NEAR - 8 {
            self.spill();
        }
        let (a, b) = (entry(first), entry(pop_lane(&mut lanes)));
        let (mut nearest, base) = (a.min(b), self.count);
        self.near[base % Self::NEAR] = a.max(b);
        self.count += 1;
        while lanes != 0 {
            let next = entry(pop_lane(&mut lanes));
            let top = (self.count - 1) % Self::NEAR;
            let (other, second) = (nearest.max(next), self.near[top]);
            nearest = nearest.min(next);
            self.near[top] = other.max(second);
            self.near[self.count % Self::NEAR] = other.min(second);
            self.count += 1;
        }
        nearest as u32
    }

    #[cold]
    fn spill(&mut self) {
        self.far.extend_from_slice(&self.near[..self.count]);
        self.count = 0;
    }

    #[inline(always)]
    fn pop_within(&mut self, reach: f32) -> Option<u32> {
        loop {
            let entry = match self.count.checked_sub(1) {
                Some(top) => {
                    self.count = top;
                    self.near[top % Self::NEAR]
                }
                None => self.far.pop()?,
            };
            if f32::from_bits((entry >> 32) as u32) <= reach {
                return Some(entry as u32);
            }
        }
    }
}
