//! The faces of a model as a mesh.

use std::sync::Arc;

use glam::Vec2;
use mapwright_core::scene::{Alpha, Bounds, Corner, Lighting, Material, Mesh, Surface, WHITE};
use rustc_hash::FxHashMap;

use super::to_scene;
use crate::art::Look;
use crate::entity::Entity;
use crate::faces::{Face, Faces};
use crate::level::Game;

/// What an entity's keys change about all of its faces.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Finish {
    blend: Option<(Alpha, u8)>,
    surface: Option<Surface>,
}

impl Finish {
    fn of(entity: &Entity) -> Self {
        let amount = entity.number("renderamt").unwrap_or(0.0) as u8;
        let share = entity.number("alpha").filter(|&share| share > 0.0 && share < 1.0);
        let blend = match entity.number("rendermode").unwrap_or(0.0) as u8 {
            1..=3 => Some((Alpha::Blend, amount)),
            5 => Some((Alpha::Add, amount)),
            10 => Some((Alpha::Blend, 0)),
            _ => share.map(|share| (Alpha::Blend, (share * 255.0) as u8)),
        };
        let surface = match entity.class() {
            "func_illusionary" | "func_detail_illusionary" => Some(Surface::Passable),
            "func_water" => Some(Surface::Liquid),
            _ => None,
        };
        Self { blend, surface }
    }

    fn applied(self, mut material: Material) -> Material {
        if let Some((alpha, opacity)) = self.blend {
            (material.alpha, material.color[3]) = (alpha, opacity);
        }
        Material { surface: self.surface.unwrap_or(material.surface), ..material }
    }
}

pub(super) struct Meshes<'a> {
    pub game: Game,
    faces: &'a Faces,
    looks: &'a [Look],
    materials: FxHashMap<(usize, Lighting, Finish), Arc<Material>>,
    built: FxHashMap<usize, (Arc<Mesh>, Bounds)>,
}

impl<'a> Meshes<'a> {
    pub fn new(faces: &'a Faces, looks: &'a [Look], game: Game) -> Self {
        Self { game, faces, looks, materials: FxHashMap::default(), built: FxHashMap::default() }
    }

    /// A model's mesh, and the box in the game's axes around all its faces, drawn or not.
    pub fn of(&mut self, model: usize, entity: &Entity) -> (Arc<Mesh>, Bounds) {
        if !self.built.contains_key(&model) {
            let built = self.build(model, entity);
            self.built.insert(model, built);
        }
        self.built[&model].clone()
    }

    fn build(&mut self, model: usize, entity: &Entity) -> (Arc<Mesh>, Bounds) {
        let (faces, finish) = (self.faces, Finish::of(entity));
        let mut mesh = Mesh::named(if model == 0 { "world".to_owned() } else { format!("*{model}") });
        let (mut bounds, mut numbers) = (Bounds::EMPTY, FxHashMap::default());
        for face in faces.list[faces.models[model].clone()].iter().filter(|face| faces.is_sound(face)) {
            bounds = bounds.union(Bounds::around(faces.corners(face).iter().map(|corner| corner.position)));
            let is_seen = face.vertices.len() >= 3 && !matches!(finish.blend, Some((_, 0)));
            let Some(base) = self.looks[face.texture].material.as_ref().filter(|_| is_seen) else { continue };
            let lighting = if base.lighting == Lighting::Full { Lighting::Full } else { face.lighting };
            let number = *numbers.entry((face.texture, lighting)).or_insert_with(|| {
                let made = || Arc::new(finish.applied(Material { lighting, ..base.clone() }));
                mesh.materials
                    .push(self.materials.entry((face.texture, lighting, finish)).or_insert_with(made).clone());
                mesh.materials.len() as u32 - 1
            });
            self.add(face, lighting, number, &mut mesh);
        }
        (Arc::new(mesh), bounds)
    }

    fn add(&self, face: &Face, lighting: Lighting, material: u32, mesh: &mut Mesh) {
        let size = if self.faces.in_texels { self.looks[face.texture].size } else { Vec2::ONE };
        let finite = |uv: Vec2| if uv.is_finite() { uv } else { Vec2::ZERO };
        let first = mesh.positions.len() as u32;
        for corner in self.faces.corners(face) {
            mesh.add_vertex(Corner {
                position: to_scene(corner.position),
                normal: to_scene(corner.normal),
                uv: finite(corner.uv / size),
                lightmap_uv: corner.lightmap_uv,
                color: if lighting == Lighting::Vertex { corner.color } else { WHITE },
            });
        }
        match face.triangles.clone() {
            Some(run) => {
                self.faces.triangles[run]
                    .iter()
                    .for_each(|t| mesh.add_indexed(&t.map(|at| first + at), material, None));
            }
            None => mesh.add_indexed(&(first..mesh.positions.len() as u32).collect::<Vec<_>>(), material, None),
        }
    }
}
