//! The 256 colours of 8-bit pictures. Index 0 is the colour key.

use glam::IVec3;
use mapwright_core::scene::{Color, Image};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    colors: [Color; 256],
    /// Whether the game already has it, so that a picture need not carry it.
    pub is_the_games: bool,
}

fn rgb([r, g, b, _]: Color) -> IVec3 {
    IVec3::new(r.into(), g.into(), b.into())
}

impl Palette {
    pub fn new(colors: &[Color]) -> Self {
        let color = |index: usize| colors.get(index).copied().unwrap_or([0, 0, 0, 255]);
        Self { colors: std::array::from_fn(color), is_the_games: true }
    }

    /// A palette made for these pictures by median cut, which is exact if they have up to 255 colours.
    pub fn fitted<'a>(images: impl IntoIterator<Item = &'a Image>) -> Self {
        let pixels = images.into_iter().flat_map(Image::pixels).filter(|pixel| pixel[3] >= 128);
        let mut distinct: Vec<Color> = pixels.map(|&[r, g, b, _]| [r, g, b, 255]).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let mut boxes = vec![(spread(&distinct), &mut distinct[..])];
        while boxes.len() < 255 {
            let widest = (0..boxes.len()).max_by_key(|&at| boxes[at].0.max_element());
            let Some(at) = widest.filter(|&at| boxes[at].1.len() > 1) else { break };
            let (extent, colors) = boxes.swap_remove(at);
            colors.sort_by_key(|color| color[extent.max_position()]);
            let (low, high) = colors.split_at_mut(colors.len() / 2);
            boxes.extend([low, high].map(|half| (spread(half), half)));
        }
        let mean = |colors: &[Color]| {
            let sum = |channel: usize| colors.iter().map(|color| usize::from(color[channel])).sum::<usize>();
            std::array::from_fn(|channel| (sum(channel) / colors.len().max(1)) as u8)
        };
        let colors: Vec<Color> = [[0, 0, 0, 255]].into_iter().chain(boxes.iter().map(|(_, all)| mean(all))).collect();
        Self { is_the_games: false, ..Self::new(&colors) }
    }

    pub fn color(&self, index: u8) -> Color {
        self.colors[usize::from(index)]
    }

    /// The nearest colour that is not the key.
    pub fn nearest(&self, color: Color) -> u8 {
        const SENSITIVITY: IVec3 = IVec3::new(3, 4, 2);
        let distance = |&index: &u8| {
            let difference = rgb(self.color(index)) - rgb(color);
            (difference * difference).dot(SENSITIVITY)
        };
        (1..=255).min_by_key(distance).unwrap_or(1)
    }

    /// The index of each pixel. There is no dithering, which would crawl on a road seen at speed.
    pub fn reduce(&self, image: &Image) -> Vec<u8> {
        let mut known = FxHashMap::default();
        let index = |&pixel: &Color| match pixel[3] {
            ..128 => 0,
            _ => *known.entry(pixel).or_insert_with(|| self.nearest(pixel)),
        };
        image.pixels().iter().map(index).collect()
    }
}

fn spread(colors: &[Color]) -> IVec3 {
    let all = || colors.iter().copied().map(rgb);
    all().reduce(IVec3::max).unwrap_or_default() - all().reduce(IVec3::min).unwrap_or_default()
}
