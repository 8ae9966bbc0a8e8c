//! Rays on one thread, beside Embree.

use std::time::Instant;

use glam::{Vec2, Vec3};
use mapwright_core::scene::{Bounds, Scene};
use mapwright_light::trace::{Blocker, Ray, Tracer};
use mapwright_testkit::Random;

use crate::light_embree::Embree;
use crate::measure::figure;

const RAYS: usize = 1 << 18;

/// The rays of a batch start close together and go much the same way, as those of neighbouring texels do.
const BATCH: usize = 16;

/// The tracers take turns, and each slice of this many rays counts with its best time. So whatever else the
/// machine does hardly shows.
const SLICE: usize = 1 << 8;
const ROUNDS: usize = 5;

pub fn triangles_of(scene: &Scene) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for (placed, mesh) in scene.meshes() {
        let place = |vertex: u32| placed.world.transform_point3(mesh.positions[vertex as usize]);
        mesh.polygons
            .iter()
            .for_each(|polygon| mesh.triangulate(polygon, |corners| triangles.push(corners.map(place))));
    }
    triangles
}

/// Copies of some triangles side by side, until there are a million.
pub fn million(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 3]> {
    let (size, copies) = (Bounds::around(triangles.concat()).size(), 1_000_000usize.div_ceil(triangles.len()));
    let row = copies.isqrt();
    let shift = |copy: usize| size * Vec3::new((copy % row) as f32, 0.0, (copy / row) as f32);
    (0..copies)
        .flat_map(|copy| triangles.iter().map(move |corners| corners.map(|corner| corner + shift(copy))))
        .collect()
}

pub fn compare(name: &str, triangles: &[[Vec3; 3]]) {
    let numbered: Vec<_> = (0..).zip(triangles).map(|(number, &corners)| (number, corners, false)).collect();
    let (ours, embree) = (Tracer::new(&numbered), Embree::new(triangles));
    println!("  {name}, {} triangles", triangles.len());
    for (kind, batch) in [("scattered", 1), ("batched", BATCH)] {
        let (bounces, shadows) = rays(triangles, batch);
        let closest = |ray: &Ray| ours.closest(ray, &|_| true).is_some();
        race(&format!("closest hit, {kind}"), &bounces, closest, |ray| embree.closest(ray).is_some());
        let mut blocker = Blocker::default();
        let is_blocked = |ray: &Ray| {
            blocker = if batch == 1 { Blocker::default() } else { blocker };
            ours.is_blocked(ray, &|_| true, &mut blocker)
        };
        race(&format!("shadow, {kind}"), &shadows, is_blocked, |ray| embree.is_blocked(ray));
    }
}

/// Rays from random points of the surfaces: in random directions, and toward points above other surfaces.
fn rays(triangles: &[[Vec3; 3]], batch: usize) -> (Vec<Ray>, Vec<Ray>) {
    let mut random = Random(1);
    let lift = Bounds::around(triangles.concat()).size().length() * 1e-5;
    let solid: Vec<_> =
        triangles.iter().copied().filter(|[a, b, c]| (b - a).cross(c - a).try_normalize().is_some()).collect();
    let on = |[a, b, c]: &[Vec3; 3], at: Vec2| {
        let normal = (b - a).cross(c - a).normalize();
        (a.lerp(b.lerp(*c, at.y), at.x.sqrt()) + normal * lift, normal)
    };
    let pair = |random: &mut Random| Vec2::new(random.between(0.0, 0.9) as f32, random.between(0.0, 0.9) as f32);
    let (mut bounces, mut shadows) = (Vec::new(), Vec::new());
    for _ in 0..RAYS / batch {
        let (triangle, place, way) = (random.pick(&solid), pair(&mut random), pair(&mut random));
        let (below_lamp, up) = on(random.pick(&solid), pair(&mut random));
        for _ in 0..batch {
            let (origin, normal) = on(triangle, place + pair(&mut random) / 9.0);
            let ((x, y), way) = (normal.any_orthonormal_pair(), way + pair(&mut random) / 9.0);
            let across = Vec2::from_angle(way.y * std::f32::consts::TAU) * way.x.sqrt();
            bounces.push(Ray::endless(origin, x * across.x + y * across.y + normal * (1.0 - way.x).sqrt()));
            shadows.push(Ray::between(origin, below_lamp + up * lift * 300.0));
        }
    }
    (bounces, shadows)
}

fn race(label: &str, rays: &[Ray], mut ours: impl FnMut(&Ray) -> bool, mut embree: impl FnMut(&Ray) -> bool) {
    fn timed(slice: &[Ray], best: &mut f64, trace: &mut impl FnMut(&Ray) -> bool) {
        let start = Instant::now();
        std::hint::black_box(slice.iter().filter(|ray| trace(ray)).count());
        *best = best.min(start.elapsed().as_secs_f64());
    }
    let differing = rays.iter().filter(|ray| ours(ray) != embree(ray)).count();
    assert!(differing * 500 < rays.len(), "the tracers disagree on {differing} rays");
    let mut times = vec![[f64::MAX; 2]; rays.len() / SLICE];
    for _ in 0..ROUNDS {
        rays.chunks(SLICE).zip(&mut times).for_each(|(slice, best)| timed(slice, &mut best[0], &mut ours));
        rays.chunks(SLICE).zip(&mut times).for_each(|(slice, best)| timed(slice, &mut best[1], &mut embree));
    }
    let [ours, embree] = [0, 1].map(|side| rays.len() as f64 / 1e6 / times.iter().map(|best| best[side]).sum::<f64>());
    figure(&format!("  {label}"), format!("{ours:8.1} Mrays/s, Embree {embree:.1}: {:.2} times", ours / embree));
}
