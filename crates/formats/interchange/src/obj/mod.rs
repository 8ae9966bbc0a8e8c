//! Wavefront OBJ with its MTL file.

mod write;

use mapwright_core::Format;

pub(crate) static OBJ: Format =
    Format { verified: "Blender", export: Some(write::obj), ..Format::named("obj", "Wavefront OBJ", &["obj"]) };
