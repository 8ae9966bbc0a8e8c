//! The texels that a triangle needs.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3};

/// Calls `visit` for each texel in `rows` that filtering can read from inside the triangle, with the weights of the nearest
/// point of the triangle and the square of the distance to it. Texel centres are whole numbers.
pub(crate) fn cover(corners: [Vec2; 3], rows: Range<i32>, mut visit: impl FnMut(IVec2, Vec3, f32)) {
    const REACH: f32 = 0.999;
    let [low, high] = [f32::min, f32::max].map(|pick| pick(pick(corners[0].y, corners[1].y), corners[2].y));
    for y in rows.start.max((low - REACH).ceil() as i32)..=(rows.end - 1).min((high + REACH).floor() as i32) {
        let (left, right) = span(corners, y as f32 - REACH, y as f32 + REACH);
        for x in (left - REACH).ceil() as i32..=(right + REACH).floor() as i32 {
            let (weights, distance) = nearest(corners, IVec2::new(x, y).as_vec2());
            visit(IVec2::new(x, y), weights, distance);
        }
    }
}

/// How far left and right the triangle reaches between two heights.
fn span(corners: [Vec2; 3], top: f32, bottom: f32) -> (f32, f32) {
    let mut span = (f32::INFINITY, f32::NEG_INFINITY);
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
        if from.y.max(to.y) < top || from.y.min(to.y) > bottom {
            continue;
        }
        for end in [from, to] {
            let y = end.y.clamp(top, bottom);
            let x = if y == end.y { end.x } else { from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y) };
            span = (span.0.min(x), span.1.max(x));
        }
    }
    span
}

fn nearest(corners: [Vec2; 3], point: Vec2) -> (Vec3, f32) {
    let [a, b, c] = corners.map(|corner| corner - point);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let weights = areas / areas.element_sum();
    if areas.element_sum().abs() > 1e-6 && weights.min_element() >= 0.0 {
        return (weights, 0.0);
    }
    let on_edge = |(from, to, i, j): (Vec2, Vec2, usize, usize)| {
        let share = (from.dot(from - to) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
        (Vec3::AXES[i].lerp(Vec3::AXES[j], share), from.lerp(to, share).length_squared())
    };
    let [first, second, third] = [(a, b, 0, 1), (b, c, 1, 2), (c, a, 2, 0)].map(on_edge);
    [second, third].into_iter().fold(first, |best, next| if next.1 < best.1 { next } else { best })
}
