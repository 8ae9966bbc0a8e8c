//! The compilers as judges of our own clipping: a source must give the faces of its compiled level.

use glam::{Vec2, Vec3};
use mapwright_core::Format;
use mapwright_core::files::{Location, zip};
use mapwright_core::scene::{Content, Surface};
use mapwright_quake::{BSP, MAP, VMF};
use mapwright_testkit::corpus;
use rayon::prelude::*;

use crate::{Triangle, scene_of, triangles};

/// How much of each corner makes up the point of the triangle's plane nearest to `point`, if that is inside.
fn weights(triangle: &Triangle, point: Vec3) -> Option<Vec3> {
    let ([a, b, c], area) = (triangle.corners.map(|corner| corner.position - point), triangle.area_vector());
    let weights =
        Vec3::new(b.cross(c).dot(area), c.cross(a).dot(area), a.cross(b).dot(area)) / (2.0 * area.length_squared());
    weights.cmpge(Vec3::splat(-0.001)).all().then_some(weights)
}

/// Compilers round corners to an eighth of a unit, which leaves slivers that face any way.
fn width(triangle: &Triangle) -> f32 {
    let [a, b, c] = triangle.corners.map(|corner| corner.position);
    2.0 * triangle.area_vector().length() / a.distance(b).max(b.distance(c)).max(c.distance(a))
}

fn blocks(triangle: &Triangle, from: Vec3, to: Vec3) -> bool {
    let [start, end] = [from, to].map(|point| (point - triangle.corners[0].position).dot(triangle.area_vector()));
    start * end < 0.0 && weights(triangle, from.lerp(to, start / (start - end))).is_some()
}

/// Without the picture only the compiled level may know its size, which is some power of two.
fn agree(ours: Vec2, theirs: Vec2, triangle: &Triangle) -> bool {
    let is_missing = triangle.material.texture.as_ref().is_none_or(|image| image.is_placeholder);
    let scaled = |axis: usize| (-5..=5).any(|power| (ours[axis] * 2f32.powi(power) - theirs[axis]).abs() < 0.02);
    let gap = ours - theirs;
    (gap - gap.round()).abs().max_element() < 0.02 || (is_missing && scaled(0) && scaled(1))
}

/// How many triangles that an entity sees are not in the source, how many more wear their texture otherwise,
/// and how many there are in all.
fn compare(compiled: &Location, format: &Format, source: &Location, needs_picture: bool) -> [usize; 3] {
    let scene = scene_of(&BSP, compiled).0;
    let (theirs, ours) = (triangles(&scene), triangles(&scene_of(format, source).0));
    let eyes = scene.nodes.iter().filter(|node| matches!(node.content, Content::Marker(_)));
    let eyes: Vec<Vec3> = eyes.map(|node| Vec3::from(node.transform.translation) + Vec3::Y * 24.0).take(24).collect();
    let names: std::collections::HashSet<String> = ours.iter().map(|t| t.material.name.to_lowercase()).collect();
    let boxes: Vec<_> =
        ours.iter().map(|t| mapwright_core::scene::Bounds::around(t.corners.map(|c| c.position))).collect();
    let fault = |triangle: &Triangle| {
        let (normal, name) = (triangle.area_vector().normalize(), triangle.material.name.to_lowercase());
        let centre = triangle.corners.iter().map(|corner| corner.position).sum::<Vec3>() / 3.0;
        let uv = triangle.corners.iter().map(|corner| corner.uv).sum::<Vec2>() / 3.0;
        let near = ours
            .iter()
            .zip(&boxes)
            .filter(|(_, b)| (b.min - 1.0).cmple(centre).all() && (b.max + 1.0).cmpge(centre).all());
        let under = near.filter_map(|(ours, _)| {
            let (facing, [a, b, c]) = (ours.area_vector().normalize(), ours.corners);
            let is_level = facing.dot(normal) > 0.9 && facing.dot(centre - a.position).abs() < 1.0;
            weights(ours, centre).filter(|_| is_level).map(|w| (ours, a.uv * w.x + b.uv * w.y + c.uv * w.z))
        });
        let under: Vec<_> = under.collect();
        let is_missing = triangle.material.texture.as_ref().is_none_or(|image| image.is_placeholder);
        let is_free = triangle.material.surface == Surface::Sky || (needs_picture && is_missing);
        let is_right = under.iter().any(|&(ours, at)| is_free || agree(at, uv, ours));
        // Models that the compiler copied in have no brush.
        let is_model = needs_picture && !names.contains(&name);
        let sees = |&eye: &Vec3| {
            (eye - centre).dot(normal) > 0.0 && !theirs.iter().any(|t| blocks(t, eye, centre + normal * 0.2))
        };
        let is_fault = !is_right && !is_model && (eyes.is_empty() || eyes.iter().any(sees));
        is_fault
            .then(|| println!("{name} at {centre} {uv}: {:?}", under.first().map(|(t, uv)| (&t.material.name, uv))))
            .map(|()| under.is_empty())
    };
    let faults: Vec<bool> = theirs.par_iter().filter(|t| width(t) > 0.5).filter_map(fault).collect();
    let absent = faults.iter().filter(|&&absent| absent).count();
    [absent, faults.len() - absent, theirs.len()]
}

#[test]
#[ignore = "needs the corpus"]
fn every_visible_compiled_face_lies_on_one_of_the_source() {
    let file = |name: &str, extension| Location::on_disk(corpus(&format!("{name}.{extension}"))).unwrap();
    let pk3 = Location::on_disk("/usr/share/games/openarena/baseoa/z_oacmp-volume1-v3.pk3").unwrap();
    let pk3 = Location::mounted(&pk3, zip::mount(&pk3).unwrap());
    let mut results = Vec::new();
    for name in ["lobby-q1", "lobby-bsp2", "lobby-q2", "hl", "q1_cube"].map(|name| format!("quake/pairs/{name}")) {
        results.push((compare(&file(&name, "bsp"), &MAP, &file(&name, "map"), false), name));
    }
    for name in ["lobby", "test2", "displacement"].map(|name| format!("source/tf2-{name}")) {
        results.push((compare(&file(&name, "bsp"), &VMF, &file(&name, "vmf"), false), name));
    }
    results.push((compare(&file("quake3/lobby", "bsp"), &MAP, &file("quake3/lobby", "map"), true), "lobby".into()));
    for name in ["oacmpdm5", "oacmpdm8"] {
        let [compiled, source] =
            [format!("maps/{name}.bsp"), format!("sources/maps/{name}.map")].map(|p| pk3.find(&p).unwrap());
        results.push((compare(&compiled, &MAP, &source, true), name.into()));
    }
    // In the two large levels the compiler kept a few triangles that lie inside a brush, or where surfaces overlap.
    let allowed = |name: &str| match name {
        "oacmpdm5" => 7,
        "oacmpdm8" => 2,
        _ => 0,
    };
    assert!(
        results.iter().all(|([absent, unlike, all], name)| absent + unlike <= allowed(name) && *all > 0),
        "{results:?}"
    );
}
