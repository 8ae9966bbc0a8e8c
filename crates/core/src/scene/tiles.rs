//! Flat maps of tiles, reduced to rectangles copied from sheets.

use std::sync::Arc;

use super::{Color, Image};
use crate::Address;

/// A flat map. Positions are in pixels from its top left corner.
#[derive(Clone, Debug)]
pub struct TileMap {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The side of a cell in pixels.
    pub tile_size: u32,
    /// What [`Piece::sheet`] indexes.
    pub sheets: Vec<Arc<Image>>,
    /// The looks that cells can have, each drawn from its cell's corner. Look 0 is empty.
    pub looks: Vec<Vec<Piece>>,
    /// The colour behind everything.
    pub background: Color,
    /// A sheet that is repeated behind the layers.
    pub backdrop: Option<u32>,
    /// From the bottom up.
    pub layers: Vec<TileLayer>,
}

/// A rectangle of a sheet, and where it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Its sheet. What lies outside the sheet is transparent.
    pub sheet: u32,
    /// Its top left corner in the sheet.
    pub source: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
    /// Where that corner is drawn. The piece of a look stays inside its cell.
    pub offset: [i32; 2],
    /// Multiplies its alpha.
    pub opacity: u8,
}

/// One layer: first its cells, then its sprites.
#[derive(Clone, Debug)]
pub struct TileLayer {
    /// What it is, as `--hide` takes it.
    pub kind: &'static str,
    /// The look of each cell, row by row; empty for a layer of sprites only.
    pub cells: Vec<u32>,
    /// Pictures that are not bound to a cell, in the order to draw them.
    pub sprites: Vec<Sprite>,
}

/// A picture at any place on the map.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// The object that it shows.
    pub address: Option<Address>,
    /// What to draw, with its offset from the map's corner.
    pub piece: Piece,
}
