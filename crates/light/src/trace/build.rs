//! Builds the tree: binary splits by the binned surface area heuristic (Wald 2007), then the cheapest way to gather
//! them into wide nodes (Ylitie, Karras and Laine 2017).

use fearless_simd::Level;
use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::{LEAF, Leaf, Node, SEE_THROUGH, Tracer, WIDTH};

const BINS: usize = 32;

/// What visiting a node costs, where a leaf costs 1.
const NODE_COST: f32 = 0.4;

/// Below this depth splits are even, which bounds the walk's stack whatever the triangles are.
const DEEPEST_UNEVEN: usize = 40;

/// The fewest triangles that are worth a second thread.
const PARALLEL: usize = 4096;

#[derive(Clone, Copy)]
struct Aabb {
    min: Vec3A,
    max: Vec3A,
}

impl Aabb {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    fn point(point: Vec3A) -> Self {
        Self { min: point, max: point }
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn centre(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    fn area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb,
    index: usize,
}

struct Branch<'a> {
    bounds: Aabb,
    /// The least cost of this branch when it may take 1, 2 and so on lanes of its parent.
    costs: [f32; WIDTH],
    content: Content<'a>,
}

enum Content<'a> {
    Items(&'a [Item]),
    Halves(Box<[Branch<'a>; 2]>),
}

pub(super) fn build(triangles: &[(u32, [Vec3; 3], bool)]) -> Tracer {
    let item = |(index, (_, corners, _)): (usize, &(u32, [Vec3; 3], bool))| {
        let bounds = corners.iter().fold(Aabb::EMPTY, |bounds, &corner| bounds.union(Aabb::point(corner.into())));
        corners.iter().all(|corner| corner.is_finite()).then_some(Item { bounds, index })
    };
    let mut items: Vec<Item> = triangles.par_iter().enumerate().filter_map(item).collect();
    let reach = items.iter().map(|item| item.bounds.max.max(-item.bounds.min).max_element()).fold(0.0, f32::max);
    let slack = reach * 8.0 * f32::EPSILON;
    let mut tracer = Tracer { nodes: Vec::new(), leaves: Vec::new(), slack, level: Level::new() };
    tracer.add_node(&branch(&mut items, 0), triangles);
    tracer
}

fn branch(items: &mut [Item], depth: usize) -> Branch<'_> {
    let bounds = items.iter().fold(Aabb::EMPTY, |bounds, item| bounds.union(item.bounds));
    let count = items.len();
    if count <= WIDTH {
        return Branch { bounds, costs: [bounds.area(); WIDTH], content: Content::Items(items) };
    }
    let middle = (depth < DEEPEST_UNEVEN).then(|| partition(items)).flatten().unwrap_or(count / 2);
    let (left, right) = items.split_at_mut(middle);
    let halves: [Branch<'_>; 2] = match count >= PARALLEL {
        true => rayon::join(|| branch(left, depth + 1), || branch(right, depth + 1)).into(),
        false => [branch(left, depth + 1), branch(right, depth + 1)],
    };
    let mut costs = [bounds.area() * NODE_COST + share(&halves, WIDTH).0; WIDTH];
    for lanes in 2..=WIDTH {
        costs[lanes - 1] = costs[lanes - 2].min(share(&halves, lanes).0);
    }
    Branch { bounds, costs, content: Content::Halves(Box::new(halves)) }
}

/// The least cost of two halves in so many lanes, and how many the first then takes.
fn share([left, right]: &[Branch<'_>; 2], lanes: usize) -> (f32, usize) {
    let options = (1..lanes).map(|taken| (left.costs[taken - 1] + right.costs[lanes - taken - 1], taken));
    options.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, 1))
}

/// Moves the items on one side of the best plane to the front, and returns how many those are.
fn partition(items: &mut [Item]) -> Option<usize> {
    let centres = items.iter().fold(Aabb::EMPTY, |all, item| all.union(Aabb::point(item.bounds.centre())));
    let used = BINS.min(4 + items.len() / 2);
    let scale = used as f32 / (centres.max - centres.min).max(Vec3A::splat(1e-20));
    let bins_of =
        |item: &Item| ((item.bounds.centre() - centres.min) * scale).as_uvec3().min([used as u32 - 1; 3].into());
    let mut bins = [[(Aabb::EMPTY, 0usize); BINS]; 3];
    let join = |a: (Aabb, usize), b: (Aabb, usize)| (a.0.union(b.0), a.1 + b.1);
    for item in items.iter() {
        for (bins, bin) in bins.iter_mut().zip(bins_of(item).to_array()) {
            bins[bin as usize] = join(bins[bin as usize], (item.bounds, 1));
        }
    }
    let cost = |(bounds, count): (Aabb, usize)| bounds.area() * count.div_ceil(WIDTH) as f32;
    let mut best = (f32::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let mut above = *bins;
        (1..used).rev().for_each(|bin| above[bin - 1] = join(above[bin - 1], above[bin]));
        let mut below = (Aabb::EMPTY, 0);
        for bin in 1..used {
            below = join(below, bins[bin - 1]);
            let total = cost(below) + cost(above[bin]);
            if below.1 > 0 && above[bin].1 > 0 && total < best.0 {
                best = (total, Some((axis, bin as u32)));
            }
        }
    }
    let ((axis, bin), mut front) = (best.1?, 0);
    for at in 0..items.len() {
        if bins_of(&items[at])[axis] < bin {
            items.swap(front, at);
            front += 1;
        }
    }
    Some(front)
}

/// Collects the branches that fill so many lanes.
fn spread<'a, 'b>(branch: &'b Branch<'a>, lanes: usize, children: &mut Vec<&'b Branch<'a>>) {
    match &branch.content {
        Content::Halves(halves) if lanes == WIDTH || branch.costs[lanes - 1] < branch.costs[0] => {
            let taken = share(halves, lanes).1;
            spread(&halves[0], taken, children);
            spread(&halves[1], lanes - taken, children);
        }
        _ => children.push(branch),
    }
}

impl Tracer {
    fn add_node(&mut self, branch: &Branch<'_>, triangles: &[(u32, [Vec3; 3], bool)]) -> u32 {
        let mut children = Vec::with_capacity(WIDTH);
        spread(branch, WIDTH, &mut children);
        // A shadow ray takes the lanes in order, and the quickest to test come first.
        children.sort_by(|a, b| (a.costs[0] / a.bounds.area()).total_cmp(&(b.costs[0] / b.bounds.area())));
        let inside_out = |plane: usize| [[f32::INFINITY, f32::NEG_INFINITY][plane % 2]; WIDTH];
        let at = self.nodes.len();
        self.nodes.push(Node { planes: std::array::from_fn(inside_out), links: [0; WIDTH] });
        for (lane, child) in children.into_iter().enumerate() {
            self.nodes[at].links[lane] = match child.content {
                Content::Items(items) => self.add_leaf(items, triangles),
                Content::Halves(_) => self.add_node(child, triangles),
            };
            for axis in 0..3 {
                self.nodes[at].planes[2 * axis][lane] = child.bounds.min[axis] - self.slack;
                self.nodes[at].planes[2 * axis + 1][lane] = child.bounds.max[axis] + self.slack;
            }
        }
        at as u32
    }

    fn add_leaf(&mut self, items: &[Item], triangles: &[(u32, [Vec3; 3], bool)]) -> u32 {
        let mut leaf = Leaf { corners: [[[f32::NAN; WIDTH]; 3]; 3], triangles: [0; WIDTH] };
        for (lane, item) in items.iter().enumerate() {
            let (number, corners, has_holes) = triangles[item.index];
            leaf.triangles[lane] = number | if has_holes { SEE_THROUGH } else { 0 };
            for (axis, lanes) in leaf.corners.iter_mut().enumerate() {
                (0..3).for_each(|corner| lanes[corner][lane] = corners[corner][axis]);
            }
        }
        self.leaves.push(leaf);
        (self.leaves.len() as u32 - 1) | LEAF
    }
}
