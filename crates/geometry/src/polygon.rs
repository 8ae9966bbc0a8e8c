//! Measuring and triangulating polygons.

use glam::{DVec2, DVec3};

/// Each corner with the next, around the ring.
pub fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// The area of a ring, positive if it runs counter-clockwise.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|(a, b)| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

/// The normal of a counter-clockwise ring times its area. All corners count, since the first three may be in line.
pub fn area_vector(ring: &[DVec3]) -> DVec3 {
    edges(ring).map(|(a, b)| (a - ring[0]).cross(b - ring[0])).sum::<DVec3>() / 2.0
}

/// Whether a point is inside a ring, by the even-odd rule.
pub fn contains(ring: &[DVec2], point: DVec2) -> bool {
    let crosses = |&(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges(ring).filter(crosses).count() % 2 == 1
}

/// How far the corner farthest from a ring's mean plane is from it.
pub fn bend(ring: &[DVec3]) -> f64 {
    let normal = area_vector(ring).normalize_or_zero();
    let centre = ring.iter().sum::<DVec3>() / ring.len() as f64;
    ring.iter().map(|&corner| (corner - centre).dot(normal).abs()).fold(0.0, f64::max)
}

/// Whether a flat ring turns one way only, once around. Corners may lie in line.
pub fn is_convex(ring: &[DVec3]) -> bool {
    let normal = area_vector(ring).normalize_or_zero();
    let sides: Vec<DVec3> = edges(ring).filter_map(|(a, b)| (b - a).try_normalize()).collect();
    let turns = edges(&sides).map(|(a, b)| a.cross(b).dot(normal).atan2(a.dot(b)));
    turns.map(f64::abs).sum::<f64>() < std::f64::consts::TAU + 1e-9
}

/// Counter-clockwise triangles that fill an outline but not its holes. `hole_starts` says where in `points` each
/// hole begins; the outline comes first.
pub fn triangulate(points: &[DVec2], hole_starts: &[usize]) -> Vec<[usize; 3]> {
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(|point| point.to_array()), hole_starts, &mut indices);
    let orient = |&[a, b, c]: &[usize; 3]| match (points[b] - points[a]).perp_dot(points[c] - points[a]) < 0.0 {
        true => [a, c, b],
        false => [a, b, c],
    };
    indices.as_chunks().0.iter().map(orient).collect()
}

/// Triangles that fill a ring in space, which may be bent or concave, and that face as it does.
pub fn triangulate_ring(ring: &[DVec3]) -> Vec<[usize; 3]> {
    let Some(normal) = area_vector(ring).try_normalize() else { return Vec::new() };
    // Dropping an axis, unlike projecting, keeps whole numbers exact.
    let axis = normal.abs().max_position();
    let (u, v) = if normal[axis] > 0.0 { ((axis + 1) % 3, (axis + 2) % 3) } else { ((axis + 2) % 3, (axis + 1) % 3) };
    triangulate(&ring.iter().map(|corner| DVec2::new(corner[u], corner[v])).collect::<Vec<_>>(), &[])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ring(corners: &[[i32; 2]]) -> Vec<DVec3> {
        corners.iter().map(|&[x, z]| DVec3::new(x.into(), 0.0, z.into())).collect()
    }

    #[test]
    fn a_concave_ring_is_filled_and_keeps_its_facing() {
        let ell = ring(&[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]);
        assert!(!is_convex(&ell));
        let areas = triangulate_ring(&ell).into_iter().map(|triangle| area_vector(&triangle.map(|i| ell[i])));
        assert_eq!(areas.sum::<DVec3>(), DVec3::NEG_Y * 3.0);
    }

    #[test]
    fn corners_in_line_are_convex_and_a_star_is_not() {
        assert!(is_convex(&ring(&[[0, 0], [1, 0], [2, 0], [2, 2]])));
        assert!(!is_convex(&ring(&[[0, 10], [6, -8], [-10, 3], [10, 3], [-6, -8]])));
    }
}
