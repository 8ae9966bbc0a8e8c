//! Which faces use each vertex, so that a long run of edits does not search the whole map for each.

use crate::map::{Face, Map};

const NONE: u32 = u32::MAX;

/// A linked list of faces for each vertex. An entry may be out of date, and is checked when it is read.
#[derive(Clone, Default)]
pub(crate) struct Users {
    /// For each vertex, its last entry.
    heads: Vec<u32>,
    /// For each entry, a face and the entry before it.
    faces: Vec<u32>,
    earlier: Vec<u32>,
}

impl Users {
    pub fn of(map: &Map) -> Self {
        let mut users = Self::default();
        (0..map.faces.len()).for_each(|face| users.note(map, face));
        users
    }

    /// Takes in a face that is new or has other vertices.
    pub fn note(&mut self, map: &Map, face: usize) {
        self.heads.resize(map.vertices.len(), NONE);
        for &vertex in &map.faces[face].vertices {
            let Some(head) = self.heads.get_mut(vertex as usize) else { continue };
            self.earlier.push(std::mem::replace(head, self.faces.len() as u32));
            self.faces.push(face as u32);
        }
    }

    /// The faces that have one of these vertices, in order.
    pub fn faces_using(&self, faces: &[Face], vertices: &[usize]) -> Vec<usize> {
        let mut found = Vec::new();
        for &vertex in vertices {
            let mut entry = self.heads.get(vertex).copied().unwrap_or(NONE);
            while entry != NONE {
                let face = self.faces[entry as usize] as usize;
                found.extend(
                    faces.get(face).is_some_and(|face| face.vertices.contains(&(vertex as u32))).then_some(face),
                );
                entry = self.earlier[entry as usize];
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
