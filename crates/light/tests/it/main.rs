//! The tracer and the baker, on scenes whose answers are known.

mod answers;
mod artefacts;
mod files;
mod rays;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use mapwright_core::Findings;
use mapwright_core::scene::{Content, Corner, Falloff, Light, LightKind, Material, Mesh, Node, Scene};
use mapwright_light::{Baked, Lights, Progress, Settings};

const GREY: [u8; 4] = [188, 188, 188, 255];

fn grey() -> Material {
    Material::plain("grey", GREY)
}

/// The rectangle from a corner along two sides, facing along their cross product.
fn quad(corner: Vec3, u: Vec3, v: Vec3) -> [Corner; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|at| Corner::new(corner + u * at.x + v * at.y, at))
}

/// A square around the Y axis that faces up.
fn floor(half: f32, height: f32) -> [Corner; 4] {
    quad(vec3(-half, height, -half), Vec3::Z * 2.0 * half, Vec3::X * 2.0 * half)
}

/// A box that faces out.
fn block(low: Vec3, high: Vec3) -> Vec<[Corner; 4]> {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * (high - low));
    [(x, y), (y, z), (z, x)].into_iter().flat_map(|(u, v)| [quad(low, v, u), quad(high, -u, -v)]).collect()
}

/// A box that faces in.
fn room(low: Vec3, high: Vec3) -> Vec<[Corner; 4]> {
    block(low, high).into_iter().map(|[a, b, c, d]| [d, c, b, a]).collect()
}

fn mesh(quads: &[[Corner; 4]], material: Material) -> Node {
    let mut mesh = Mesh::default();
    let material = mesh.add_material(&Arc::new(material));
    quads.iter().for_each(|quad| mesh.add_polygon(quad, material, None));
    Node::mesh("mesh", mesh)
}

fn light(kind: LightKind, strength: f32) -> Light {
    Light { kind, color: Vec3::splat(strength), falloff: Falloff::INVERSE_SQUARE, radius: 0.0 }
}

fn shining(light: Light, from: Vec3, along: Vec3) -> Node {
    let place = Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::NEG_Z, along.normalize()), from);
    Node::new("light", "light", Content::Light(light)).placed(place)
}

fn bulb(strength: f32, at: Vec3) -> Node {
    shining(light(LightKind::Point, strength), at, Vec3::NEG_Y)
}

fn sun(along: Vec3) -> Node {
    shining(light(LightKind::Sun, 1.0), Vec3::ZERO, along)
}

fn scene(nodes: impl IntoIterator<Item = Node>) -> Scene {
    Scene { nodes: nodes.into_iter().collect(), ..Scene::new("test", 1.0) }
}

fn bake_with(nodes: impl IntoIterator<Item = Node>, lights: Lights) -> Baked {
    let settings = Settings { texel_size: Some(0.125), lights, ..Settings::default() };
    mapwright_light::bake(&scene(nodes), &settings, &Progress::default(), &mut Findings::default()).unwrap()
}

fn bake(nodes: impl IntoIterator<Item = Node>) -> Baked {
    bake_with(nodes, Lights::default())
}

/// The light at a point of each rectangle that holds it, read as a game would read it.
fn lights_at(baked: &Baked, point: Vec3) -> Vec<Vec3> {
    let mut found = Vec::new();
    for (placed, mesh) in baked.scene.meshes() {
        for polygon in &mesh.polygons {
            let corner = |number: usize| mesh.vertex(mesh.vertices_of(polygon)[number]);
            let [a, b, d] = [0, 1, 3].map(|number| placed.world.transform_point3(corner(number).position));
            let [u, v] = [b - a, d - a].map(|side| ((point - a).dot(side) / side.length_squared()).clamp(0.0, 1.0));
            if point.distance(a + (b - a) * u + (d - a) * v) < 1e-3 {
                let [a, b, d] = [0, 1, 3].map(|number| corner(number).lightmap_uv);
                found.push(baked.atlas.at(a + (b - a) * u + (d - a) * v));
            }
        }
    }
    found
}

fn light_at(baked: &Baked, point: Vec3) -> f32 {
    lights_at(baked, point)[0].y
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= expected * 0.02, "{found} is not within 2% of {expected}");
}
