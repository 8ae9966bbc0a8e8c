//! glTF 2.0, as one `.glb` or as `.gltf` with its files beside it.

mod buffer;
mod materials;
mod read;
mod shear;
mod write;

use mapwright_core::{Format, Reading};

/// glTF measures light in lumens. With this factor Blender shows an exported light as bright as we draw it.
const LUMENS_PER_UNIT: f32 = 683.0 * std::f32::consts::PI;

const VERIFIED: &str = "the Khronos validator and Blender";

pub(crate) static GLB: Format = Format {
    verified: VERIFIED,
    reading: Some(Reading {
        detect: read::detect_binary,
        open: |input, findings| read::open(&GLB, input, findings),
        options: &[],
    }),
    is_level: false,
    export: Some(write::glb),
    holds_lightmap: true,
    ..Format::named("glb", "glTF, binary", &["glb"])
};

pub(crate) static GLTF: Format = Format {
    verified: VERIFIED,
    reading: Some(Reading {
        detect: read::detect_text,
        open: |input, findings| read::open(&GLTF, input, findings),
        options: &[],
    }),
    is_level: false,
    export: Some(write::gltf),
    holds_lightmap: true,
    ..Format::named("gltf", "glTF, text", &["gltf"])
};
