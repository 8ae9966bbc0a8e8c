//! Surfaces of quadratic Bézier patches, divided so that neighbours share their edge points.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::sets::Sets;

const MOST_STEPS: usize = 16;

/// Points row by row. The first three numbers of each are its position; the others are carried along.
#[derive(Clone, Debug)]
pub struct Grid<const N: usize> {
    /// How many points a row has.
    pub width: usize,
    /// The points.
    pub points: Vec<[f32; N]>,
}

impl<const N: usize> Grid<N> {
    /// How many rows it has.
    pub fn height(&self) -> usize {
        self.points.len() / self.width
    }

    /// The position of a point.
    pub fn position(&self, column: usize, row: usize) -> Vec3 {
        Vec3::from_slice(&self.points[row * self.width + column])
    }

    /// The direction that the surface faces at a point: along the row, crossed with down the column.
    pub fn normal(&self, column: usize, row: usize) -> Vec3 {
        let around = |at: usize, count: usize| (at.saturating_sub(1), (at + 1).min(count - 1));
        let ((left, right), (up, down)) = (around(column, self.width), around(row, self.height()));
        let along = self.position(right, row) - self.position(left, row);
        along.cross(self.position(column, down) - self.position(column, up)).normalize_or_zero()
    }

    /// Counter-clockwise triangles over the points, with alternating diagonals and none without area.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let cells = (0..self.height() - 1).flat_map(|row| (0..self.width - 1).map(move |column| (column, row)));
        let halves = cells.flat_map(|(column, row)| {
            let [a, b, c, d] = [0, 1, self.width + 1, self.width].map(|step| (row * self.width + column + step) as u32);
            if (column + row).is_multiple_of(2) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
        });
        halves.filter(|triangle| {
            let [a, b, c] = triangle.map(|index| Vec3::from_slice(&self.points[index as usize]));
            (b - a).cross(c - a) != Vec3::ZERO
        })
    }

    fn transposed(&self) -> Self {
        let columns = (0..self.width).flat_map(|column| self.points.iter().skip(column).step_by(self.width));
        Self { width: self.height(), points: columns.copied().collect() }
    }

    /// The grid with the curves of each row turned into points, each span in its number of steps.
    fn divided(&self, steps: &[usize]) -> Self {
        let mut points = Vec::new();
        for row in self.points.chunks_exact(self.width) {
            for (span, &count) in row.windows(3).step_by(2).zip(steps) {
                points.extend((0..count).map(|step| on_curve(span, step as f32 / count as f32)));
            }
            points.push(row[self.width - 1]);
        }
        Self { width: steps.iter().sum::<usize>() + 1, points }
    }
}

/// The sum is symmetric, so a neighbour that runs the other way gets the same bits.
fn on_curve<const N: usize>(span: &[[f32; N]], t: f32) -> [f32; N] {
    let s = 1.0 - t;
    std::array::from_fn(|i| (span[0][i] * (s * s) + span[2][i] * (t * t)) + span[1][i] * (2.0 * s * t))
}

/// Turns grids of control points, whose sides are odd and at least 3, into grids of points within about
/// `tolerance` of the surface. Spans that share a curve, in any of the grids, get the same number of steps.
pub fn tessellate<const N: usize>(patches: &[Grid<N>], tolerance: f32) -> Vec<Grid<N>> {
    let (mut needs, mut alike, mut owners) = (Vec::new(), Sets::default(), FxHashMap::default());
    for grid in patches.iter().flat_map(|patch| [patch.clone(), patch.transposed()]) {
        for left in (0..grid.width - 1).step_by(2) {
            let (span, mut bulge) = (alike.add(), 0f32);
            for row in 0..grid.height() {
                let [a, b, c] = [0, 1, 2].map(|step| grid.position(left + step, row));
                bulge = bulge.max((a + c - 2.0 * b).length() / 4.0);
                let [a, b, c] = [a, b, c].map(|point| (point * 8.0).round().as_ivec3().to_array());
                if row.is_multiple_of(2) && (a != b || b != c) {
                    alike.join(span, *owners.entry([a.min(c), b, a.max(c)]).or_insert(span));
                }
            }
            needs.push(((bulge / tolerance).sqrt().ceil() as usize).clamp(1, MOST_STEPS).next_power_of_two());
        }
    }
    for span in 0..needs.len() {
        let root = alike.root(span);
        needs[root] = needs[root].max(needs[span]);
    }
    let mut steps = (0..needs.len()).map(|span| needs[alike.root(span)]);
    let mut divide = |grid: &Grid<N>| grid.divided(&steps.by_ref().take(grid.width / 2).collect::<Vec<_>>());
    let surface = |patch| {
        let columns = divide(patch).transposed();
        divide(&columns).transposed()
    };
    patches.iter().map(surface).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gentle_patch_is_divided_like_its_sharp_neighbour() {
        let row = |y: f32, bulge: f32| [[0.1, y, 0.0], [50.3, y, bulge], [100.7, y, 0.0]];
        let sharp = Grid { width: 3, points: [row(0.0, 5.0), row(10.0, 100.0), row(20.0, 200.0)].concat() };
        let mut gentle = Grid { width: 3, points: [row(-20.0, 5.0), row(-10.0, 5.0), row(0.0, 5.0)].concat() };
        assert_eq!(tessellate(&[gentle.clone()], 1.0)[0].width, 3);
        gentle.points.reverse();
        let surfaces = tessellate(&[sharp, gentle], 1.0);
        let [a, b] = [0, 1].map(|index| &surfaces[index].points[..surfaces[index].width]);
        assert_eq!(a.len(), 17);
        assert!(a.iter().eq(b.iter().rev()));
    }
}
