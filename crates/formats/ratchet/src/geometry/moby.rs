//! Moby classes: the finest mesh, in its resting pose.

use glam::Vec2;
use mapwright_core::Result;
use mapwright_core::binary::{Reader, field_le};

use super::vif::Commands;
use super::{Model, Vertex, class_scale, damaged, direction, field, follow, item};

/// How many records after a vertex its place in the cache is stored.
const ID_DELAY: usize = 7;
const NO_DRAW: u8 = 0x80;

pub(crate) fn decode(bytes: &[u8]) -> Result<Model> {
    let file = Reader::new(bytes);
    if field::<u32>(&file, 0, "the header")? == 0 {
        return Ok(Model::default());
    }
    let count = field::<u8>(&file, 4, "the header")?.into();
    let scale = class_scale(&file, 0x24)?;
    let mut decoder = Decoder { model: Model::default(), cache: vec![None; 512], texture: 0, scale };
    for entry in follow(&file, 0, "the packet table")?.le_list::<[u8; 16]>(count, "the packet table")? {
        let part = |offset, units: usize, what| {
            file.at(field_le::<u32>(&entry, offset) as usize, what)?.section(16 * units, what)
        };
        let commands = Commands::parse(part(0, field_le::<u16>(&entry, 4).into(), "a packet")?)?;
        let mut vertices = decoder.vertices(&part(8, entry[12].into(), "the vertices")?)?;
        for (vertex, uv) in vertices.iter_mut().zip(commands.unpack(0)?.values::<[i16; 2]>()) {
            vertex.uv = Vec2::from(uv.map(f32::from)) / 4096.0;
        }
        decoder.add_triangles(&commands, &vertices)?;
    }
    Ok(decoder.model)
}

/// The cache and the texture last from packet to packet.
struct Decoder {
    model: Model,
    cache: Vec<Option<Vertex>>,
    texture: i32,
    scale: f32,
}

impl Decoder {
    fn vertices(&mut self, block: &Reader<'_>) -> Result<Vec<Vertex>> {
        let [moves, two_bones, three_bones, plain, repeats, _, table, _] =
            field::<[u16; 8]>(block, 0, "the vertex counts")?.map(usize::from);
        let records = block.at(table, "the vertices")?.rest().as_chunks::<16>().0;
        let overflow = records.last().map_or([0; 6], |last| field_le::<[u16; 6]>(last, 4));
        let ids = records.iter().map(|record| field_le::<u16>(record, 0)).chain(overflow).skip(ID_DELAY);
        let stored = records.get(..two_bones + three_bones + plain).ok_or_else(|| damaged("vertices are missing"))?;
        let decode = |record: &[u8; 16]| Vertex {
            normal: direction(record[8], record[9]),
            ..Vertex::new(field_le(record, 10), self.scale, [0; 2])
        };
        let mut vertices: Vec<Vertex> = stored.iter().map(decode).collect();
        for (&vertex, id) in vertices.iter().zip(ids) {
            self.cache[usize::from(id & 0x1ff)] = Some(vertex);
        }
        let mut list = block.at((16 + 2 * moves).next_multiple_of(8), "the repeated vertices")?;
        for id in list.le_list::<u16>(repeats, "the repeated vertices")? {
            vertices.push(self.cache[usize::from(id >> 7)].ok_or_else(|| damaged("it repeats an unknown vertex"))?);
        }
        Ok(vertices)
    }

    fn add_triangles(&mut self, commands: &Commands<'_>, vertices: &[Vertex]) -> Result<()> {
        let mut list = Reader::new(commands.unpack(1)?.bytes);
        let [_, _, first_hidden, _] = list.le::<[u8; 4]>("the indices")?;
        let records = commands.unpacks.get(2).map_or(&[][..], |unpack| unpack.bytes);
        let mut hidden = std::iter::once(first_hidden).chain(records.chunks_exact(16).map(|row| row[12]));
        let mut textures = records.chunks_exact(0x40).map(|record| field_le::<i32>(record, 0x20));
        let mut strip: Vec<(u8, i32)> = Vec::new();
        for &index in list.rest() {
            if index != 0 {
                strip.push((index, self.texture));
            } else if let Some(index @ 1..) = hidden.next() {
                self.texture = textures.next().unwrap_or(self.texture);
                strip.push((index | NO_DRAW, self.texture));
            } else {
                // The console stops with three indices still in its pipeline.
                strip.truncate(strip.len().saturating_sub(3));
                break;
            }
        }
        let vertex = |index: u8| item(vertices, usize::from(index & !NO_DRAW).wrapping_sub(1), "vertex");
        for &[(a, _), (b, _), (c, texture)] in strip.array_windows() {
            if c & NO_DRAW == 0 {
                self.model.add_facing_normals([vertex(a)?, vertex(b)?, vertex(c)?], texture)?;
            }
        }
        Ok(())
    }
}
