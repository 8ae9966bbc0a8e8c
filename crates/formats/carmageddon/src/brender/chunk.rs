//! The chunks of a BRender file. One table gives their reader, their writer and their JSON.

use std::sync::Arc;

use mapwright_core::Result;
use mapwright_core::binary::{Put, Reader};
use mapwright_core::json::{Blob, Real};
use serde::{Deserialize, Serialize};

use super::field::{Block, Face, Field, Indices};

type Point = [Real; 3];

macro_rules! chunks {
    ($($id:literal $name:ident { $($field:ident: $type:ty),* })*) => {
        /// What a chunk says.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "chunk", rename_all = "snake_case")]
        pub(crate) enum Body {
            $($name { $($field: $type),* },)*
            Unknown { id: u32, data: Blob },
        }

        impl Body {
            /// Like the engine, this goes by the layout, and trusts `length` only where it knows none.
            fn read(id: u32, length: u32, reader: &mut Reader<'_>) -> Result<Self> {
                Ok(match id {
                    $($id => Self::$name {
                        $($field: Field::read(reader, concat!(stringify!($field), " of chunk ", stringify!($id)))?),*
                    },)*
                    _ => Self::Unknown { id, data: reader.bytes(length as usize, "an unknown chunk")?.into() },
                })
            }

            /// Appends the payload and returns the id.
            fn write(&self, out: &mut Vec<u8>) -> Result<u32> {
                match self {
                    $(Self::$name { $($field),* } => {
                        $($field.write(out)?;)*
                        Ok($id)
                    })*
                    Self::Unknown { id, data } => {
                        out.extend_from_slice(data);
                        Ok(*id)
                    }
                }
            }
        }
    };
}

chunks! {
    0x00 End {}
    0x12 FileInfo { kind: u32, version: u32 }

    0x1B OldModel { name: String }
    0x36 Model { flags: u16, name: String }
    0x40 NewModel { flags: u16, pivot: Point, crease_angle: u16, radius: Real, bounds: [Real; 6], name: String }
    0x15 Pivot { pivot: Point }
    0x17 Vertices { vertices: Arc<[Point]> }
    0x18 Uvs { uvs: Arc<[[Real; 2]]> }
    0x19 OldFaces { faces: Arc<[Face<u8>]> }
    0x35 Faces { faces: Arc<[Face]> }
    0x16 MaterialNames { names: Arc<[String]> }
    0x1A FaceMaterials { indices: Indices }
    0x41 VertexColors { colors: Arc<[[u8; 4]]> }
    0x42 VertexNormals { normals: Arc<[Point]> }
    0x43 FaceColors { colors: Arc<[[u8; 4]]> }
    0x44 FacePlanes { planes: Arc<[[Real; 4]]> }

    0x04 OldMaterial {
        color: [u8; 4], lighting: [Real; 4], flags: u16, uv_matrix: [Real; 6], index_base: u8, index_range: u8,
        name: String
    }
    0x3C Material {
        color: [u8; 4], lighting: [Real; 4], flags: u32, uv_matrix: [Real; 6], index_base: u8, index_range: u8,
        fog_range: [Real; 2], fog_color: [u8; 3], subdivide_tolerance: i32, name: String
    }
    0x3E NewMaterial {
        color: [u8; 4], lighting: [Real; 4], flags: u32, uv_matrix: [Real; 6], mode: u16, index_base: u8,
        index_range: u8, fog_range: [Real; 2], fog_color: [u8; 3], subdivide_tolerance: i32, name: String
    }
    0x1C Texture { name: String }
    0x1E BlendTable { name: String }
    0x1F ShadeTable { name: String }
    0x20 ScreenDoor { name: String }
    0x3B FogTable { name: String }

    0x03 OldPixelmap { pixel_type: u8, row_bytes: u16, size: [u16; 2], origin: [u16; 2], name: String }
    0x3D Pixelmap { pixel_type: u8, row_bytes: u16, size: [u16; 2], origin: [u16; 2], mip_offset: u16, name: String }
    0x21 Pixels { pixels: Block }
    0x22 AttachPalette {}

    0x23 Actor { actor_type: u8, render_style: u8, name: String }
    0x24 ActorModel { name: String }
    0x26 ActorMaterial { name: String }
    0x2B Matrix { matrix: [Real; 12] }
    0x2C RigidMatrix { matrix: [Real; 12] }
    0x2D Quaternion { rotation: [Real; 4], translation: Point }
    0x2E Euler { order: u8, angles: [u16; 3], translation: Point }
    0x2F LookUp { look: Point, up: Point, translation: Point }
    0x30 Translation { translation: Point }
    0x31 Identity {}
    0x32 Bounds { bounds: [Real; 6] }
    0x33 Light { light_type: u8, color: [u8; 3], attenuation: Point, cone: [u16; 2], name: String }
    0x34 Camera { camera_type: u8, field_of_view: u16, near: Real, far: Real, aspect: Real, name: String }
    0x38 Plane { plane: [Real; 4] }
    0x25 AttachTransform {}
    0x27 AttachLight {}
    0x28 AttachCamera {}
    0x29 AttachBounds {}
    0x37 AttachPlane {}
    0x2A AttachChild {}
}

/// One chunk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chunk {
    #[serde(flatten)]
    pub body: Body,
    /// The declared length less the true one. The games' own tools often miscounted.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub length_error: i32,
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

impl From<Body> for Chunk {
    fn from(body: Body) -> Self {
        Self { body, length_error: 0 }
    }
}

impl Chunk {
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let [id, declared] = reader.be::<[u32; 2]>("a chunk's header")?;
        let start = reader.position();
        let body = Body::read(id, declared, reader)?;
        Ok(Self { body, length_error: declared.wrapping_sub((reader.position() - start) as u32).cast_signed() })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) -> Result<()> {
        let header = out.len();
        out.put_be([0u32; 2]);
        let id = self.body.write(out)?;
        let declared = ((out.len() - header - 8) as u32).wrapping_add_signed(self.length_error);
        out[header..header + 8].copy_from_slice([id, declared].map(u32::to_be_bytes).as_flattened());
        Ok(())
    }
}

/// The chunks that hold one name, as a pattern that binds it.
macro_rules! named {
    ($name:ident) => {
        Body::OldModel { $name }
            | Body::Model { $name, .. }
            | Body::NewModel { $name, .. }
            | Body::OldMaterial { $name, .. }
            | Body::Material { $name, .. }
            | Body::NewMaterial { $name, .. }
            | Body::OldPixelmap { $name, .. }
            | Body::Pixelmap { $name, .. }
            | Body::Actor { $name, .. }
            | Body::ActorModel { $name }
            | Body::ActorMaterial { $name }
            | Body::Texture { $name }
            | Body::ShadeTable { $name }
    };
}

impl Body {
    /// The name that it gives or refers to; empty if it has none.
    pub(crate) fn name(&self) -> &str {
        if let named!(name) = self { name } else { "" }
    }

    pub(crate) fn set_name(&mut self, new: &str) {
        if let named!(name) = self {
            new.clone_into(name);
        }
    }
}
