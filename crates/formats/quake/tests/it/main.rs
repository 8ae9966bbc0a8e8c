//! The family's formats, through their documents.

mod brushes;
mod compiled;
mod pairs;

use std::sync::Arc;

use glam::Vec3;
use mapwright_core::files::Location;
use mapwright_core::scene::{Corner, Material, Scene};
use mapwright_core::{Findings, Format, SceneRequest};

fn scene_of(format: &Format, file: &Location) -> (Scene, Findings) {
    let (document, mut findings) = (mapwright_testkit::open(format, file).unwrap(), Findings::default());
    (document.scene(&SceneRequest::default(), &mut findings).unwrap(), findings)
}

struct Triangle {
    corners: [Corner; 3],
    material: Arc<Material>,
}

impl Triangle {
    fn area_vector(&self) -> Vec3 {
        let [a, b, c] = self.corners.map(|corner| corner.position);
        (b - a).cross(c - a) / 2.0
    }
}

fn triangles(scene: &Scene) -> Vec<Triangle> {
    let mut all = Vec::new();
    for (placed, mesh) in scene.meshes() {
        let corner =
            |at| Corner { position: placed.world.transform_point3(mesh.vertex(at).position), ..mesh.vertex(at) };
        for polygon in &mesh.polygons {
            let material = mesh.material_of(polygon);
            mesh.triangulate(polygon, |t| all.push(Triangle { corners: t.map(corner), material: material.clone() }));
        }
    }
    all
}
