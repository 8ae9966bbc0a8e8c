//! Compiled levels of Quake 3.

use glam::{UVec2, Vec2, Vec3};
use mapwright_core::binary::field_le;
use mapwright_core::scene::{Corner, Image, Lighting, WHITE};
use mapwright_core::{Context, Finding, Findings, Input, Result};
use mapwright_geometry::patch::{Grid, tessellate};
use rustc_hash::FxHashMap;

use super::Variant;
use super::atlas::{Atlas, Cell, saturate};
use super::lumps::{Budget, Directory, Table, damaged};
use crate::art::{Texture, Textures};
use crate::entity;
use crate::faces::{Faces, PATCH_TOLERANCE};
use crate::level::{Contents, Shape};
use crate::tokens::name_in;

const PAGE: u32 = 128;
const PATCH: u32 = 2;
const FLARE: u32 = 4;

/// Position, texture and lightmap coordinates, normal and colour.
type Point = [f32; 13];

struct Tables<'a> {
    shaders: Table<'a>,
    vertices: Table<'a>,
    indices: Table<'a>,
    surfaces: Table<'a>,
    pages: Table<'a>,
}

pub(super) fn read(file: &[u8], variant: Variant, input: &Input<'_>, findings: &mut Findings) -> Result<Contents> {
    let directory = Directory::read(file, 8, 17)?;
    let entities = entity::parse(&directory.bytes(0, "entities")?).within(|| "the entities")?;
    let tables = Tables {
        shaders: directory.table(1, 72, "shaders")?,
        vertices: directory.table(10, 44, "vertices")?,
        indices: directory.table(11, 4, "indices")?,
        surfaces: directory.table(13, 104, "surfaces")?,
        pages: directory.table(14, (PAGE * PAGE * 3) as usize, "lightmaps")?,
    };
    let models = directory.table(7, 40, "models")?.models(24, &tables.surfaces)?;
    let mut faces = Faces { models, vertices: Vec::with_capacity(tables.vertices.len() * 2), ..Faces::default() };
    let textures = tables.read_surfaces(&mut faces, &mut Budget(file.len() * 2))?;
    tables.light(&mut faces, input, findings)?;
    let (game, variant) = (variant.game, variant.name.into());
    Ok(Contents { game, variant, entities, textures, shape: Shape::Compiled(faces), pack: None })
}

fn point(record: &[u8]) -> Point {
    std::array::from_fn(|i| if i < 10 { field_le(record, i * 4) } else { record[30 + i].into() })
}

/// Light is stored at a quarter of its brightness.
fn corner(point: &Point) -> Corner {
    Corner {
        position: Vec3::from_slice(point),
        uv: Vec2::from_slice(&point[3..]),
        lightmap_uv: Vec2::from_slice(&point[5..]),
        normal: Vec3::from_slice(&point[7..]).normalize_or_zero(),
        color: saturate([10, 11, 12].map(|channel| (point[channel] * 4.0) as u32)),
    }
}

impl Tables<'_> {
    fn control_points(&self, record: &[u8], budget: &mut Budget) -> Result<Grid<13>> {
        let ([first, count], [width, height]): ([u32; 2], [u32; 2]) = (field_le(record, 12), field_le(record, 96));
        if [width, height].iter().any(|side| *side < 3 || side % 2 == 0) || width.checked_mul(height) != Some(count) {
            return Err(damaged(format!("a patch of {width} by {height} cannot be made of {count} points")));
        }
        budget.spend((count as usize).saturating_mul(44))?;
        Ok(Grid { width: width as usize, points: self.vertices.run(first, count)?.map(point).collect() })
    }

    fn read_surfaces(&self, faces: &mut Faces, budget: &mut Budget) -> Result<Vec<Texture>> {
        let patches = self.surfaces.iter().enumerate().filter(|(_, record)| field_le::<u32>(record, 8) == PATCH);
        let patches = patches.map(|(index, record)| self.control_points(record, budget).within(|| surface(index)));
        let mut grids = tessellate(&patches.collect::<Result<Vec<_>>>()?, PATCH_TOLERANCE).into_iter();
        let (mut textures, mut numbers) = (Textures::default(), vec![None; self.shaders.len()]);
        for (index, record) in self.surfaces.iter().enumerate() {
            let [shader, _, kind]: [u32; 3] = field_le(record, 0);
            let entry = self.shaders.get(shader).within(|| surface(index))?;
            let texture = *numbers[shader as usize].get_or_insert_with(|| {
                let [flags, contents] = field_le(entry, 64);
                let texture = Texture::named(&name_in(&entry[..64])).with_quake3_flags(contents, flags);
                textures.add(texture)
            });
            match (kind == PATCH).then(|| grids.next()).flatten() {
                Some(grid) => {
                    faces.add_mesh(texture, Lighting::Vertex, grid.points.iter().map(corner), grid.triangles())
                }
                None if kind == FLARE => faces.add_ring(texture, Lighting::Full, []),
                None => self.read_triangles(record, texture, faces, budget).within(|| surface(index))?,
            }
        }
        Ok(textures.list)
    }

    fn read_triangles(&self, record: &[u8], texture: usize, faces: &mut Faces, budget: &mut Budget) -> Result<()> {
        let [first, count, first_index, index_count]: [u32; 4] = field_le(record, 12);
        let (vertices, indices) = (self.vertices.run(first, count)?, self.indices.run(first_index, index_count)?);
        budget.spend(vertices.len() * 4 + indices.len())?;
        let indices: Vec<u32> = indices.map(|index| field_le(index, 0)).collect();
        if let Some(index) = indices.iter().find(|&&index| index >= count) {
            return Err(damaged(format!("a triangle uses vertex {index} of {count}")));
        }
        let triangles = indices.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b]);
        faces.add_mesh(texture, Lighting::Vertex, vertices.map(|record| corner(&point(record))), triangles);
        Ok(())
    }

    /// A page from the level, or from the folder named after it.
    fn page(&self, number: u32, input: &Input<'_>, findings: &mut Findings) -> Option<Cell> {
        let doubled = |rgb: &[u8]| saturate([0, 1, 2].map(|channel| u32::from(rgb[channel]) * 2));
        if let Ok(page) = self.pages.get(number) {
            let pixels = page.as_chunks::<3>().0.iter().map(|rgb| doubled(rgb)).collect();
            return Some(Cell { size: UVec2::splat(PAGE), pixels });
        }
        let named =
            |extension| super::companion(input, &format!("{}/lm_{number:04}.{extension}", input.location.stem()));
        let Some(file) = ["tga", "png", "jpg"].into_iter().find_map(named) else {
            let hint = Finding::hint("quake/missing-lightmap", "a lightmap is not found, so vertex light is used");
            findings.push(hint.advise("keep the folder of `lm_0000.tga` beside the level, if it has one"));
            return None;
        };
        let image = findings.tolerate(Image::load(&file))?;
        let pixels = image.pixels().iter().map(|pixel| doubled(pixel)).collect();
        Some(Cell { size: UVec2::new(image.width, image.height), pixels })
    }

    /// Only pages in use go into the atlas, which leaves out those that hold directions.
    fn light(&self, faces: &mut Faces, input: &Input<'_>, findings: &mut Findings) -> Result<()> {
        let (mut atlas, mut cells) = (Atlas::default(), FxHashMap::default());
        let is_lit = self.pages.len() > 0 || faces.vertices.iter().any(|vertex| vertex.color[..3] != [0; 3]);
        for (index, (face, record)) in faces.list.iter_mut().zip(self.surfaces.iter()).enumerate() {
            let cell = u32::try_from(field_le::<i32>(record, 28)).ok().and_then(|number| {
                *cells.entry(number).or_insert_with(|| {
                    atlas.cells.push(self.page(number, input, findings)?);
                    Some(atlas.cells.len() - 1)
                })
            });
            let size = cell.map(|cell| atlas.cells[cell].size.as_vec2());
            for vertex in &mut faces.vertices[face.vertices.clone()] {
                vertex.lightmap_uv = size.map_or(Vec2::ZERO, |size| vertex.lightmap_uv * size - 0.5);
            }
            atlas.users.extend(cell.map(|cell| (index, cell)));
            face.lighting = match cell {
                Some(_) => Lighting::Lightmap,
                None if is_lit => continue,
                None => Lighting::Shaded,
            };
            faces.vertices[face.vertices.clone()].iter_mut().for_each(|vertex| vertex.color = WHITE);
        }
        atlas.finish(faces)
    }
}

fn surface(index: usize) -> String {
    format!("surface {index}")
}
