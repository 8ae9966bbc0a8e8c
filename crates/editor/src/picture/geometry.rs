//! Meshes, lines and points as the buffers that the page hands to WebGL.

use glam::{Vec2, Vec3};
use mapwright_core::Address;
use mapwright_core::scene::{Bounds, Color, Corner, Mesh, Polygon};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Id, id_of};

/// A large mesh is cut into patches, so that changing one face does not send them all.
const POLYGONS_PER_PATCH: usize = 512;

/// Position, texture and lightmap coordinates as floats, normal and colour as bytes, and the source's number.
const VERTEX_BYTES: usize = 40;

/// Some of a mesh, all of one material.
pub(super) struct Patch {
    pub id: Id,
    /// The index of its material in the mesh.
    pub material: usize,
    pub vertices: Vec<u8>,
    pub indices: Vec<u8>,
    /// The objects that its vertices name, counting from 1; 0 names the node's.
    pub sources: Vec<Address>,
    pub bounds: Bounds,
}

impl Patch {
    fn new(material: usize) -> Self {
        Self { id: 0, material, vertices: Vec::new(), indices: Vec::new(), sources: Vec::new(), bounds: Bounds::EMPTY }
    }

    /// Points, or the ends of lines.
    pub fn of_points(points: impl IntoIterator<Item = Vec3>, color: Color) -> Self {
        let mut patch = Self::new(0);
        for point in points {
            let index = patch.add_vertex(Corner { color, ..Corner::new(point, Vec2::ZERO) }, 0);
            patch.indices.extend(index.to_le_bytes());
        }
        patch.named()
    }

    fn of_polygons(mesh: &Mesh, polygons: &[&Polygon]) -> Self {
        let mut patch = Self::new(polygons[0].material as usize);
        let mut known = FxHashMap::default();
        for polygon in polygons {
            let source = mesh.source_of(polygon).map_or(0, |address| patch.add_source(address));
            mesh.triangulate(polygon, |triangle| {
                for vertex in triangle {
                    let index = known.entry((vertex, source));
                    let index = *index.or_insert_with(|| patch.add_vertex(mesh.vertex(vertex), source));
                    patch.indices.extend(index.to_le_bytes());
                }
            });
        }
        patch.named()
    }

    fn add_source(&mut self, address: &Address) -> u32 {
        if self.sources.last() != Some(address) {
            self.sources.push(address.clone());
        }
        self.sources.len() as u32
    }

    fn add_vertex(&mut self, corner: Corner, source: u32) -> u32 {
        let Corner { position, uv, lightmap_uv, normal, color } = corner;
        let floats = [position.x, position.y, position.z, uv.x, uv.y, lightmap_uv.x, lightmap_uv.y];
        self.vertices.extend_from_slice(floats.map(f32::to_le_bytes).as_flattened());
        let normal = (normal.normalize_or_zero() * 127.0).extend(0.0).to_array().map(|part| part as i8 as u8);
        self.vertices.extend_from_slice([normal, color, source.to_le_bytes()].as_flattened());
        self.bounds = self.bounds.union(Bounds { min: position, max: position });
        (self.vertices.len() / VERTEX_BYTES - 1) as u32
    }

    fn named(self) -> Self {
        Self { id: id_of((xxh3_64(&self.vertices), xxh3_64(&self.indices), &self.sources)), ..self }
    }
}

pub(super) fn patches(mesh: &Mesh) -> Vec<Patch> {
    let mut polygons: Vec<&Polygon> = mesh.polygons.iter().collect();
    polygons.sort_by_key(|polygon| polygon.material);
    let runs = polygons.chunk_by(|a, b| a.material == b.material).flat_map(|run| run.chunks(POLYGONS_PER_PATCH));
    runs.map(|run| Patch::of_polygons(mesh, run)).collect()
}
