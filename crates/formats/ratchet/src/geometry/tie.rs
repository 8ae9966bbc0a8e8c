//! Tie classes: strips at three levels of detail.

use mapwright_core::Result;
use mapwright_core::binary::{Reader, field_le};

use super::{Model, Slots, Vertex, class_scale, field, follow};

const MATERIAL_SIZE: i32 = 0x50;

/// How many bytes of colour each instance must have.
pub(crate) fn color_size(bytes: &[u8]) -> Result<usize> {
    field::<u16>(&Reader::new(bytes), 0x3a, "the header").map(usize::from)
}

/// Decodes a detail level, or the nearest finer one if the class lacks it.
pub(crate) fn decode(bytes: &[u8], lod: u8) -> Result<Model> {
    let file = Reader::new(bytes);
    let counts: [u8; 3] = field(&file, 0x0c, "the header")?;
    let lod = (0..=usize::from(lod.min(2))).rfind(|&lod| counts[lod] > 0).unwrap_or(0);
    let scale = class_scale(&file, 0x40)?;
    let table = follow(&file, 4 * lod, "the packet table")?;
    let mut model = Model::default();
    for packet in 0..usize::from(counts[lod]) {
        let entry: [u8; 16] = field(&table, 16 * packet, "the packet table")?;
        add_packet(&mut model, &follow(&table, 16 * packet, "a packet")?, entry, scale)?;
    }
    Ok(model)
}

fn add_packet(model: &mut Model, data: &Reader<'_>, entry: [u8; 16], scale: f32) -> Result<()> {
    let [changes, materials]: [[i32; 4]; 2] = field(data, 0, "a packet")?;
    let changes = &changes[..usize::from(entry[4]).clamp(1, 4) - 1];
    let slots = vertices(data, entry, scale)?;
    let count = field::<u8>(data, 0x23, "a packet")?.into();
    for [length, _, slot, flip] in data.at(0x2c, "the strips")?.le_list::<[u8; 4]>(count, "the strips")? {
        let material = materials[changes.iter().filter(|&&change| change <= slot.into()).count()];
        for (index, &[a, b, c]) in slots.primitive(slot.into(), length.into())?.array_windows().enumerate() {
            let keeps_order = (index % 2 == 1) == (flip != 0);
            model.add(if keeps_order { [a, b, c] } else { [c, b, a] }, material / MATERIAL_SIZE)?;
        }
    }
    Ok(())
}

fn vertices(data: &Reader<'_>, entry: [u8; 16], scale: f32) -> Result<Slots> {
    let [start, size] = [entry[8], entry[9]].map(|units| 16 * usize::from(units));
    let mut block = data.at(start, "the vertices")?.section(size, "the vertices")?;
    let small_count = usize::from(field::<u8>(data, 0x28, "a packet")?.saturating_sub(4) / 2);
    let small = block.bytes(16 * small_count, "the vertices")?.chunks(16).map(|record| (record, 0, 8));
    let large = block.rest().chunks_exact(24).map(|record| (record, 8, 16));
    let mut slots = Slots::default();
    for (record, position, uv) in small.chain(large) {
        let vertex = Vertex::new(field_le(record, position), scale, field_le(record, uv));
        slots.put(field_le(record, 6), vertex);
        slots.put(field_le(record, uv + 6), vertex);
    }
    Ok(slots)
}
