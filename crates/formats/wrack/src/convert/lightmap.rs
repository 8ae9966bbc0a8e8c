//! A scene's lightmap as Wrack's. That one lights every face and cannot brighten.

use glam::Vec2;
use mapwright_core::json::Blob;
use mapwright_core::scene::{Image, Lightmap, WHITE};

/// The rows of white that are added below, for faces that have no baked light.
const WHITE_ROWS: u32 = 4;

pub(super) struct Atlas {
    pub png: Blob,
    /// The share of the height that the scene's own lightmap takes.
    share: f32,
}

impl Atlas {
    pub fn new(Lightmap { image, gain }: &Lightmap, needs_white: bool) -> Self {
        let height = image.height + if needs_white { WHITE_ROWS } else { 0 };
        let atlas = Image::from_fn("lightmap", image.width, height, |x, y| match y.checked_sub(image.height) {
            // The first added row repeats the last, so that no white bleeds into it.
            None | Some(0) => {
                let [r, g, b, _] =
                    image.pixel(x, y.min(image.height - 1)).map(|value| (f32::from(value) * gain).round() as u8);
                [r, g, b, 255]
            }
            Some(_) => WHITE,
        });
        Self { png: Blob(atlas.png()), share: image.height as f32 / height as f32 }
    }

    /// The place in the atlas for one in the scene's lightmap, or for none.
    pub fn place(&self, uv: Option<Vec2>) -> Vec2 {
        let white = Vec2::new(0.5, self.share + (1.0 - self.share) * 0.625);
        uv.map_or(white, |uv| Vec2::new(uv.x, uv.y * self.share))
    }
}
