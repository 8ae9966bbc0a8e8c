//! A model's chunks, seen as triangles.

use std::borrow::Cow;

use glam::{Vec2, Vec3};
use mapwright_core::json::Real;
use mapwright_core::scene::Bounds;

use super::actor::vector;
use super::{Body, Chunk, Face};

/// The flag that keeps the engine from welding vertices.
pub(crate) const DO_NOT_WELD: u16 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Model<'a> {
    pub name: &'a str,
    pub vertices: &'a [[Real; 3]],
    pub faces: Cow<'a, [Face]>,
    pub material_names: &'a [String],
    pivot: Vec3,
    uvs: &'a [[Real; 2]],
    face_materials: &'a [u16],
}

/// A face whose vertices exist and are finite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub vertices: [u16; 3],
    pub points: [Vec3; 3],
    pub smoothing: u16,
    /// Its place in the model's names; `None` if it takes the actor's material.
    pub material: Option<usize>,
}

impl<'a> Model<'a> {
    pub fn new(record: &'a [Chunk]) -> Self {
        let mut model = Self { name: record[0].body.name(), ..Self::default() };
        for chunk in record {
            match &chunk.body {
                Body::NewModel { pivot, .. } | Body::Pivot { pivot } => model.pivot = vector(*pivot),
                Body::Vertices { vertices } => model.vertices = vertices,
                Body::Uvs { uvs } => model.uvs = uvs,
                Body::Faces { faces } => model.faces = Cow::Borrowed(faces),
                Body::OldFaces { faces } => {
                    let mask = |group: u8| group.checked_sub(1).map_or(u16::MAX, |bit| 1 << (bit % 16));
                    model.faces = faces.iter().map(|face| Face(face.0, mask(face.1), face.2)).collect();
                }
                Body::MaterialNames { names } => model.material_names = names,
                Body::FaceMaterials { indices } => model.face_materials = &indices.0,
                _ => {}
            }
        }
        model
    }

    /// Where a vertex is, if it exists and is finite.
    pub fn point(&self, vertex: usize) -> Option<Vec3> {
        Some(vector(*self.vertices.get(vertex)?) - self.pivot).filter(|point| point.is_finite())
    }

    pub fn uv(&self, vertex: usize) -> Vec2 {
        self.uvs.get(vertex).map(|[u, v]| Vec2::new(u.0, v.0)).filter(|uv| uv.is_finite()).unwrap_or_default()
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.faces.iter().enumerate().filter_map(|(number, &Face(vertices, smoothing, _))| {
            let [a, b, c] = vertices.map(|vertex| self.point(vertex.into()));
            let material = self.face_materials.get(number).and_then(|&from_one| usize::from(from_one).checked_sub(1));
            let material = material.filter(|&index| index < self.material_names.len());
            Some(Triangle { vertices, points: [a?, b?, c?], smoothing, material })
        })
    }

    /// The name of a triangle's own material.
    pub fn material_of(&self, triangle: &Triangle) -> Option<&'a str> {
        triangle.material.map(|index| self.material_names[index].as_str())
    }

    /// Whether any face has no material of its own.
    pub fn takes_actors_material(&self) -> bool {
        let is_none = |&from_one: &u16| !(1..=self.material_names.len()).contains(&from_one.into());
        self.face_materials.len() < self.faces.len() || self.face_materials.iter().any(is_none)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around((0..self.vertices.len()).filter_map(|vertex| self.point(vertex)))
    }
}
