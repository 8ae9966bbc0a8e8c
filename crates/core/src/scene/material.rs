//! How a surface looks and behaves.

use std::sync::Arc;

use glam::Vec3;

use super::{Color, Image, WHITE};

/// How a surface looks and behaves. It shows `color` times the texture times the vertex colour times its light.
#[derive(Clone, Debug)]
pub struct Material {
    /// Its name in the game.
    pub name: String,
    /// Its colour and opacity.
    pub color: Color,
    /// Its texture, which repeats.
    pub texture: Option<Arc<Image>>,
    /// Whether the texture is pixel art that should not be blurred from close by.
    pub pixelated: bool,
    /// What its alpha means.
    pub alpha: Alpha,
    /// Whether its back is drawn.
    pub two_sided: bool,
    /// Where its light comes from.
    pub lighting: Lighting,
    /// The linear light that it gives off, times its own colour; for baking.
    pub emission: Vec3,
    /// What it is to a player.
    pub surface: Surface,
}

/// What alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// Below a half, there is a hole.
    Cutout,
    /// How much it covers what is behind.
    Blend,
    /// How much of it is added to what is behind.
    Add,
}

/// Where a surface's light comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lighting {
    /// The level has none, so the viewer shades it. Vertex colours are a tint.
    Shaded,
    /// The vertex colours are its light.
    Vertex,
    /// The scene's lightmap.
    Lightmap,
    /// It is always at full brightness.
    Full,
}

/// What a surface is to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    /// A wall or floor.
    Solid,
    /// Seen, but walked through.
    Passable,
    /// The top of water, slime or lava.
    Liquid,
    /// A window on the sky. Its texture, if any, is a panorama.
    Sky,
}

impl Material {
    /// A solid, shaded surface of one colour, blended if the colour is not opaque.
    pub fn plain(name: impl Into<String>, color: Color) -> Self {
        Self {
            name: name.into(),
            color,
            texture: None,
            pixelated: false,
            alpha: if color[3] == 255 { Alpha::Opaque } else { Alpha::Blend },
            two_sided: false,
            lighting: Lighting::Shaded,
            emission: Vec3::ZERO,
            surface: Surface::Solid,
        }
    }

    /// A solid, shaded, opaque surface with a texture.
    pub fn textured(name: impl Into<String>, texture: Arc<Image>) -> Self {
        Self { texture: Some(texture), ..Self::plain(name, WHITE) }
    }
}
