//! Which blocks meet where, and so which control points are one.

use glam::DVec3;

use super::{Block, Body, Link};

/// The control point at each corner.
pub(super) const CORNERS: [usize; 4] = [0, 3, 15, 12];

/// The control points of each edge, from its own corner to the next. A neighbour's edge runs the other way.
pub(super) const EDGES: [[usize; 4]; 4] = [[0, 1, 2, 3], [3, 7, 11, 15], [15, 14, 13, 12], [12, 8, 4, 0]];

/// How the column and row change across each edge.
pub(super) const STEPS: [[f32; 2]; 4] = [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]];

/// How far apart linked points may be and still count as one. Real files have seams of 0.2 yards.
pub(super) const WELD_DISTANCE: f64 = 1.0;

pub(super) fn opposite(edge: usize) -> usize {
    (edge + 2) % 4
}

/// A control point: its block, and its number in that.
pub(super) type PointId = (usize, usize);

fn are_near(a: DVec3, b: DVec3) -> bool {
    a.distance(b) <= WELD_DISTANCE
}

impl Body {
    pub(super) fn point(&self, (block, point): PointId) -> DVec3 {
        self.blocks[block].point(point)
    }

    /// Each of a block's points with a point of another block that a link says is the same.
    pub(super) fn linked_points(&self, index: usize) -> impl Iterator<Item = (PointId, PointId)> {
        let (block, count) = (&self.blocks[index], self.blocks.len());
        let at_corners = (0..4).flat_map(move |corner| {
            let others = block.corners[corner].into_iter().filter_map(move |link| link.target(count));
            others.map(move |(other, its)| ((index, CORNERS[corner]), (other, CORNERS[its])))
        });
        let neighbours = (0..4).filter_map(move |edge| Some((edge, block.edges[edge].target(count)?)));
        at_corners.chain(neighbours.flat_map(move |(edge, (other, its))| {
            (0..4).map(move |along| ((index, EDGES[edge][along]), (other, EDGES[its][3 - along])))
        }))
    }

    /// For each point, counted 16 to a block, the first of those that are one with it.
    pub(super) fn welds(&self) -> Vec<usize> {
        fn root(firsts: &mut [usize], mut at: usize) -> usize {
            while firsts[at] != at {
                firsts[at] = firsts[firsts[at]];
                at = firsts[at];
            }
            at
        }
        let mut firsts: Vec<usize> = (0..16 * self.blocks.len()).collect();
        let pairs = (0..self.blocks.len()).flat_map(|index| self.linked_points(index));
        for (a, b) in pairs.filter(|&(a, b)| are_near(self.point(a), self.point(b))) {
            let [a, b] = [a, b].map(|(block, point)| root(&mut firsts, 16 * block + point));
            firsts[a.max(b)] = a.min(b);
        }
        (0..firsts.len()).map(|at| root(&mut firsts, at)).collect()
    }

    /// Links a block, both ways, with those of the others that it touches.
    pub(super) fn connect(&mut self, index: usize, others: impl IntoIterator<Item = usize>) {
        for other in others.into_iter().filter(|&other| other != index) {
            for (own, its) in (0..4).flat_map(|own| (0..4).map(move |its| (own, its))) {
                let meet = |own: usize, its: usize| {
                    are_near(self.point((index, CORNERS[own % 4])), self.point((other, CORNERS[its % 4])))
                };
                let (shares_corner, shares_edge) = (meet(own, its), meet(own, its + 1) && meet(own + 1, its));
                let free =
                    |block: usize, corner: usize| self.blocks[block].corners[corner].iter().position(|l| l.is_none());
                if let Some((own_slot, its_slot)) = free(index, own).zip(free(other, its)).filter(|_| shares_corner) {
                    self.blocks[index].corners[own][own_slot] = Link::to(other, its);
                    self.blocks[other].corners[its][its_slot] = Link::to(index, own);
                }
                if shares_edge && self.blocks[index].edges[own].is_none() && self.blocks[other].edges[its].is_none() {
                    self.blocks[index].edges[own] = Link::to(other, its);
                    self.blocks[other].edges[its] = Link::to(index, own);
                }
            }
        }
    }

    /// Makes a block meet its neighbours exactly. They move only where they disagree among themselves.
    pub(super) fn close_seams(&mut self, index: usize) {
        for ((_, own), its) in self.linked_points(index).collect::<Vec<_>>() {
            let point = self.point(its);
            if point.is_finite() {
                self.blocks[index].set_point(own, point);
            }
        }
        let welds = self.welds();
        for (at, &first) in welds.iter().enumerate().filter(|(_, first)| welds[16 * index..][..16].contains(first)) {
            self.blocks[at / 16].points[at % 16] = self.blocks[first / 16].points[first % 16];
        }
    }

    pub(super) fn insert_block(&mut self, index: usize, block: Block) {
        let links = self.blocks.iter_mut().flat_map(Block::links_mut);
        links.filter(|link| link.0 >= index as i32).for_each(|link| link.0 = link.0.saturating_add(1));
        self.blocks.insert(index, block);
    }

    pub(super) fn remove_block(&mut self, index: usize) {
        self.blocks.remove(index);
        let index = index as i32;
        for block in &mut self.blocks {
            for links in block.corners.iter_mut().filter(|links| links.iter().any(|link| link.0 == index)) {
                // The used slots come first.
                links.sort_by_key(|link| link.is_none() || link.0 == index);
            }
            for link in block.links_mut().filter(|link| link.0 >= index) {
                *link = if link.0 == index { Link::NONE } else { Link(link.0 - 1, link.1) };
            }
        }
    }
}
