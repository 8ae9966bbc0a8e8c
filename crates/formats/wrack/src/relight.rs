//! Takes a new lightmap into a map, and changes nothing else.

use glam::Vec3;
use mapwright_core::json::{Blob, Real};
use mapwright_core::scene::Scene;
use mapwright_core::{Error, Result};
use rustc_hash::FxHashMap;

use crate::guesses;
use crate::map::{Map, Vertex};

/// `lit` is the map's own scene with new lightmap coordinates. The first face to use a vertex keeps it; a later one
/// that needs other coordinates there gets a copy at the end of the list.
pub(crate) fn set_lightmap(map: &mut Map, lit: &Scene) -> Result<()> {
    let lightmap = lit.lightmap.as_ref().ok_or_else(|| Error::new("bake/no-geometry", "there is no lightmap"))?;
    let places = places(lit);
    let mut faces = map.faces.to_vec();
    let vertices = map.vertices_mut();
    let (mut is_taken, mut copies) = (vec![false; vertices.len()], FxHashMap::default());
    for (number, face) in faces.iter_mut().enumerate() {
        for index in &mut face.vertices {
            let Some(is_taken) = is_taken.get_mut(*index as usize) else {
                // A copy could take the missing vertex's number.
                let error = Error::new("wrack/bad-index", format!("face {number} names a missing vertex"));
                return Err(error.advise("`mapwright check` shows how to mend it"));
            };
            let vertex = vertices[*index as usize];
            let Some(&uv) = places.get(&(number, vertex.position)) else { continue };
            let relit = Vertex { lightmap_uv: uv.map(Real), ..vertex };
            *index = *copies.entry((*index, uv.map(f32::to_bits))).or_insert_with(|| {
                if std::mem::replace(is_taken, true) {
                    vertices.push(relit);
                    return vertices.len() as u32 - 1;
                }
                vertices[*index as usize] = relit;
                *index
            });
        }
    }
    (map.faces, map.lightmap) = (faces.into(), Blob(lightmap.image.png()));
    Ok(())
}

/// The lightmap coordinates of each face at each of its corners.
fn places(lit: &Scene) -> FxHashMap<(usize, [i16; 3]), [f32; 2]> {
    let whole = |position: Vec3| (guesses::AXES * position).to_array().map(|coordinate| coordinate as i16);
    let mut places = FxHashMap::default();
    for (_, mesh) in lit.meshes() {
        for polygon in &mesh.polygons {
            let Some(face) = mesh.source_of(polygon).and_then(|source| source.id("face")) else { continue };
            for corner in mesh.vertices_of(polygon).iter().map(|&vertex| mesh.vertex(vertex)) {
                places.insert((face, whole(corner.position)), corner.lightmap_uv.to_array());
            }
        }
    }
    places
}
