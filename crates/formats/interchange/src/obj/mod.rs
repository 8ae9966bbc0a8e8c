//! Wavefront OBJ with its MTL file.

mod read;
mod write;

use mapwright_core::{Format, Reading};

pub(crate) static OBJ: Format = Format {
    verified: "Blender",
    reading: Some(Reading { detect: read::detect, open: read::open, options: &[] }),
    is_level: false,
    export: Some(write::obj),
    ..Format::named("obj", "Wavefront OBJ", &["obj"])
};
