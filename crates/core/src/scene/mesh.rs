//! Polygons that remember which object they came from.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Bounds, Color, Material, WHITE};
use crate::Address;

/// Flat, convex polygons over shared vertices. Each optional list is empty or has one item for each position.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Its name in the game.
    pub name: String,
    /// The vertices, all finite.
    pub positions: Vec<Vec3>,
    /// Optional; without them, or where one is zero, a polygon is flat-shaded.
    pub normals: Vec<Vec3>,
    /// Optional; in repeats of the texture.
    pub uvs: Vec<Vec2>,
    /// Optional; from 0 to 1 across the scene's lightmap.
    pub lightmap_uvs: Vec<Vec2>,
    /// Optional.
    pub colors: Vec<Color>,
    /// The vertex of each corner of each polygon, counter-clockwise.
    pub corners: Vec<u32>,
    /// The polygons.
    pub polygons: Vec<Polygon>,
    /// What [`Polygon::material`] indexes.
    pub materials: Vec<Arc<Material>>,
    /// What [`Polygon::source`] indexes.
    pub sources: Vec<Address>,
}

/// A run of [`Mesh::corners`]. Corners may lie in line, to meet a neighbour's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Polygon {
    /// Its first corner.
    pub first: u32,
    /// How many it has; at least 3.
    pub count: u32,
    /// Its material.
    pub material: u32,
    /// Its object, if that is not the node's.
    pub source: Option<u32>,
}

/// Everything about one vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// Where it is.
    pub position: Vec3,
    /// Zero for flat shading.
    pub normal: Vec3,
    /// Its place in the texture.
    pub uv: Vec2,
    /// Its place in the lightmap.
    pub lightmap_uv: Vec2,
    /// Its tint or light.
    pub color: Color,
}

impl Corner {
    /// A white, flat-shaded corner.
    pub fn new(position: Vec3, uv: Vec2) -> Self {
        Self { position, normal: Vec3::ZERO, uv, lightmap_uv: Vec2::ZERO, color: WHITE }
    }

    /// The corner a fraction `t` of the way to `other`.
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let channel = |i: usize| (f32::from(self.color[i]) * (1.0 - t) + f32::from(other.color[i]) * t).round() as u8;
        Self {
            position: self.position.lerp(other.position, t),
            normal: self.normal.lerp(other.normal, t),
            uv: self.uv.lerp(other.uv, t),
            lightmap_uv: self.lightmap_uv.lerp(other.lightmap_uv, t),
            color: std::array::from_fn(channel),
        }
    }
}

impl Mesh {
    /// An empty mesh.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The index of a material, which is added if it is new. It searches, so keep the answer when there are many.
    pub fn add_material(&mut self, material: &Arc<Material>) -> u32 {
        let known = self.materials.iter().rposition(|known| Arc::ptr_eq(known, material));
        known.unwrap_or_else(|| {
            self.materials.push(material.clone());
            self.materials.len() - 1
        }) as u32
    }

    /// The index of an address, which is added unless it was the last one added.
    pub fn add_source(&mut self, address: Address) -> u32 {
        if self.sources.last() != Some(&address) {
            self.sources.push(address);
        }
        self.sources.len() as u32 - 1
    }

    /// Adds a vertex. An optional list begins with the first vertex that needs it.
    pub fn add_vertex(&mut self, corner: Corner) -> u32 {
        fn add<T: Copy + PartialEq>(list: &mut Vec<T>, index: usize, value: T, default: T) {
            if value != default || !list.is_empty() {
                list.resize(index, default);
                list.push(value);
            }
        }
        let index = self.positions.len();
        self.positions.push(corner.position);
        add(&mut self.normals, index, corner.normal, Vec3::ZERO);
        add(&mut self.uvs, index, corner.uv, Vec2::ZERO);
        add(&mut self.lightmap_uvs, index, corner.lightmap_uv, Vec2::ZERO);
        add(&mut self.colors, index, corner.color, WHITE);
        index as u32
    }

    /// Adds a polygon over existing vertices, if it has three or more.
    pub fn add_indexed(&mut self, vertices: &[u32], material: u32, source: Option<u32>) {
        if vertices.len() >= 3 {
            self.polygons.push(Polygon {
                first: self.corners.len() as u32,
                count: vertices.len() as u32,
                material,
                source,
            });
            self.corners.extend_from_slice(vertices);
        }
    }

    /// Adds a polygon with vertices of its own, if it has three or more.
    pub fn add_polygon(&mut self, corners: &[Corner], material: u32, source: Option<u32>) {
        if corners.len() >= 3 {
            let vertices: Vec<u32> = corners.iter().map(|&corner| self.add_vertex(corner)).collect();
            self.add_indexed(&vertices, material, source);
        }
    }

    /// Everything about a vertex, with defaults for the lists that are empty.
    #[inline]
    pub fn vertex(&self, index: u32) -> Corner {
        let index = index as usize;
        Corner {
            position: self.positions[index],
            normal: self.normals.get(index).copied().unwrap_or_default(),
            uv: self.uvs.get(index).copied().unwrap_or_default(),
            lightmap_uv: self.lightmap_uvs.get(index).copied().unwrap_or_default(),
            color: self.colors.get(index).copied().unwrap_or(WHITE),
        }
    }

    /// The vertices of a polygon.
    pub fn vertices_of(&self, polygon: &Polygon) -> &[u32] {
        &self.corners[polygon.first as usize..][..polygon.count as usize]
    }

    /// The material of a polygon.
    pub fn material_of(&self, polygon: &Polygon) -> &Arc<Material> {
        &self.materials[polygon.material as usize]
    }

    /// The object of a polygon, if that is not the node's.
    pub fn source_of(&self, polygon: &Polygon) -> Option<&Address> {
        self.sources.get(polygon.source? as usize)
    }

    /// A polygon's normal times its area. All corners count, since the first three may be in line.
    pub fn area_vector(&self, polygon: &Polygon) -> Vec3 {
        let vertices = self.vertices_of(polygon);
        let from_first = |vertex: u32| self.positions[vertex as usize] - self.positions[vertices[0] as usize];
        vertices[1..].windows(2).map(|pair| from_first(pair[0]).cross(from_first(pair[1]))).sum::<Vec3>() / 2.0
    }

    /// Calls `visit` with the `count - 2` triangles of a polygon. Corners that lie in line stay corners of
    /// triangles with area, so that the neighbours they meet show no crack.
    pub fn triangulate(&self, polygon: &Polygon, mut visit: impl FnMut([u32; 3])) {
        let vertices = self.vertices_of(polygon);
        let area = |[a, b, c]: [u32; 3]| {
            let [a, b, c] = [a, b, c].map(|vertex| self.positions[vertex as usize]);
            (b - a).cross(c - a).length()
        };
        let fan = || vertices[1..].windows(2).map(|pair| [vertices[0], pair[0], pair[1]]);
        if vertices.len() == 3 {
            return fan().for_each(visit);
        }
        let mut left: f32 = fan().map(area).sum();
        let negligible = left * 1e-5;
        if vertices.len() > 256 || fan().all(|triangle| area(triangle) > negligible) {
            return fan().for_each(visit);
        }
        let mut ring = vertices.to_vec();
        while ring.len() > 3 {
            let ear = |at: usize| [ring[(at + ring.len() - 1) % ring.len()], ring[at], ring[(at + 1) % ring.len()]];
            // An ear that took all of the area would leave the rest in line.
            let is_good = |&at: &usize| area(ear(at)) > negligible && left - area(ear(at)) > negligible;
            let at = (0..ring.len()).find(is_good).unwrap_or(0);
            left -= area(ear(at));
            visit(ear(at));
            ring.remove(at);
        }
        visit([ring[0], ring[1], ring[2]]);
    }

    /// How many triangles its polygons make.
    pub fn triangle_count(&self) -> usize {
        self.polygons.iter().map(|polygon| polygon.count as usize - 2).sum()
    }

    /// The box around its vertices.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.positions.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_in_line_give_no_flat_triangle() {
        let outline = [[0, 0], [1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [0, 2], [0, 1]];
        let mut mesh = Mesh::default();
        mesh.add_polygon(&outline.map(|[x, y]| Corner::new(Vec3::new(x as f32, y as f32, 0.0), Vec2::ZERO)), 0, None);
        let mut areas = Vec::new();
        mesh.triangulate(&mesh.polygons[0], |triangle| {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
            areas.push((b - a).cross(c - a).z / 2.0);
        });
        assert_eq!((areas.len(), areas.iter().sum::<f32>()), (6, 6.0));
        assert!(areas.iter().all(|&area| area > 0.0));
        assert_eq!(mesh.area_vector(&mesh.polygons[0]), Vec3::Z * 6.0);
    }

    #[test]
    fn an_optional_list_is_empty_or_complete() {
        let mut mesh = Mesh::default();
        let plain = Corner::new(Vec3::ONE, Vec2::ZERO);
        mesh.add_polygon(&[plain, Corner { color: [1, 2, 3, 4], ..plain }, plain], 0, None);
        assert_eq!(mesh.colors, [WHITE, [1, 2, 3, 4], WHITE]);
        assert!(mesh.normals.is_empty());
    }
}
