//! Source's static props, turned back into the entities that they were before compiling.

use mapwright_core::Result;
use mapwright_core::binary::{Reader, field_le};

use super::lumps::{Directory, damaged, unpacked};
use crate::entity::Entity;
use crate::tokens::name_in;

/// Every version of the record begins with origin, angles and model.
const COMMON_FIELDS: usize = 26;

pub(super) fn read(directory: &Directory<'_>) -> Result<Vec<Entity>> {
    let lump = directory.bytes(35, "game lumps")?;
    let mut entries = lump.get(4..).unwrap_or_default().as_chunks::<16>().0.iter();
    let Some(entry) = entries.find(|entry| entry.starts_with(b"prps")) else { return Ok(Vec::new()) };
    // The length is the one after unpacking, so a packed lump is read until its stream ends.
    let [offset, length] = field_le::<[u32; 2]>(entry, 8).map(|number| number as usize);
    let bytes = unpacked(Reader::new(directory.file).at(offset, "their lump")?.rest())?;
    let mut reader = Reader::new(&bytes).section(length, "their lump")?;
    let mut list = |size: usize, what| {
        let count = reader.le::<u32>(what)? as usize;
        reader.bytes(count.saturating_mul(size), what)
    };
    let names = list(128, "the names of models")?.as_chunks::<128>().0;
    list(2, "the leaves")?;
    let count = reader.le::<u32>("the number of props")? as usize;
    let Some(size) = reader.rest().len().checked_div(count) else { return Ok(Vec::new()) };
    if size < COMMON_FIELDS {
        return Err(damaged(format!("{count} props do not fit into {} bytes", reader.rest().len())));
    }
    let prop = |record: &[u8]| {
        let mut entity = Entity::default();
        let name = names.get(usize::from(field_le::<u16>(record, 24)));
        entity.add("classname", "prop_static");
        entity.add("model", name.map(|name| name_in(name)).unwrap_or_default());
        for (key, offset) in [("origin", 0), ("angles", 12)] {
            entity.set(key, &field_le::<[f32; 3]>(record, offset));
        }
        entity
    };
    Ok(reader.rest().chunks_exact(size).take(count).map(prop).collect())
}
