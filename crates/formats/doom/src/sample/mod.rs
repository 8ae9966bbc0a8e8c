//! A small keep of our own, in Doom's format, with its own palette and textures.

mod keep;
mod pictures;
mod plan;

use mapwright_core::Result;
use mapwright_core::binary::Put;
use mapwright_core::files::OutputFile;

type Lumps = Vec<(String, Vec<u8>)>;

pub(crate) fn files() -> Result<Vec<OutputFile>> {
    let lumps = [keep::plan().lumps(), pictures::lumps()].concat();
    let mut wad = b"IWAD".to_vec();
    wad.put_le(
        [lumps.len(), 12 + lumps.iter().map(|(_, bytes)| bytes.len()).sum::<usize>()].map(|number| number as u32),
    );
    let mut directory = Vec::new();
    for (name, bytes) in &lumps {
        directory.put_le([wad.len() as u32, bytes.len() as u32]);
        directory.put_le(padded(name));
        wad.extend_from_slice(bytes);
    }
    Ok(vec![OutputFile::new("keep.wad", [wad, directory].concat())])
}

fn padded(name: &str) -> [u8; 8] {
    std::array::from_fn(|index| name.as_bytes().get(index).copied().unwrap_or(0))
}
