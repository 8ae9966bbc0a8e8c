//! The grid of columns that a preprocessed track is cut into.

use std::fmt::{self, Display};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use mapwright_core::scene::Bounds;

use crate::brender::actor::{Actor, Tree};

/// What the name of a preprocessed track's root says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RootName {
    /// The number after `PP`, which only the second game knows.
    pub version: Option<u32>,
    pub columns: UVec2,
    pub margin: f32,
    /// How many serials there are; missing from the names that the oldest preprocessor gave.
    pub serials: Option<u32>,
}

impl RootName {
    pub fn parse(name: &str) -> Option<Self> {
        let mut words = name.split_whitespace().peekable();
        let version = words.next_if(|word| word.starts_with("PP")).map(|word| word[2..].parse().unwrap_or(0));
        let columns = UVec2::new(words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let margin = words.next()?.parse().ok().filter(|margin: &f32| margin.is_finite())?;
        Some(Self { version, columns, margin, serials: words.next().and_then(|word| word.parse().ok()) })
    }
}

impl Display for RootName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(version) = self.version {
            write!(f, "PP{version:02} ")?;
        }
        write!(f, "{} {} {:.3} {}", self.columns.x, self.columns.y, self.margin, self.serials.unwrap_or(0))
    }
}

/// The cells. The game does not store them, but works them out from the extent of the track.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub columns: UVec2,
    pub origin: Vec2,
    pub cell_size: Vec2,
}

impl Grid {
    pub fn new(columns: UVec2, margin: f32, extent: Bounds) -> Self {
        let columns = columns.max(UVec2::ONE);
        let cell_size = (extent.size().xz() + 2.0 * margin) / columns.as_vec2();
        Self { columns, origin: extent.min.xz() - margin, cell_size }
    }

    pub fn cell_of(&self, point: Vec3) -> UVec2 {
        ((point.xz() - self.origin) / self.cell_size).as_uvec2().min(self.columns - 1)
    }

    /// How far a box reaches beyond a cell, in cells.
    pub fn overhang(&self, cell: UVec2, bounds: Bounds) -> f32 {
        self.reach_beyond_cells(cell, cell + 1, bounds)
    }

    /// How far a box reaches beyond the whole grid, in cells.
    pub fn reach_beyond(&self, bounds: Bounds) -> f32 {
        self.reach_beyond_cells(UVec2::ZERO, self.columns, bounds)
    }

    fn reach_beyond_cells(&self, first: UVec2, end: UVec2, bounds: Bounds) -> f32 {
        let in_cells = |point: Vec3| (point.xz() - self.origin) / self.cell_size;
        (first.as_vec2() - in_cells(bounds.min)).max(in_cells(bounds.max) - end.as_vec2()).max_element().max(0.0)
    }
}

pub(crate) fn column_name(cell: UVec2) -> String {
    format!("{} {}", cell.x, cell.y)
}

/// An actor that the game draws and collides with, with all beneath it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Column {
    pub actor: usize,
    pub cell: UVec2,
    /// Whether it is the `%` parent of the cell's billboards.
    pub is_billboards: bool,
}

impl Column {
    fn of(actor: Actor<'_>, columns: UVec2) -> Option<Self> {
        let after_sign = actor.name().strip_prefix('%');
        let mut words = after_sign.unwrap_or(actor.name()).split_whitespace();
        let cell = UVec2::new(words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        cell.cmplt(columns).all().then_some(Self { actor: actor.number, cell, is_billboards: after_sign.is_some() })
    }

    /// All of a tree's columns, though its actors may be out of order.
    pub fn all(tree: Tree<'_>, columns: UVec2) -> impl Iterator<Item = Self> {
        let of = move |actor: Actor<'_>| actor.parent().and_then(|_| Self::of(actor, columns));
        tree.iter()
            .filter_map(move |actor| of(actor).filter(|_| actor.lineage().skip(1).all(|above| of(above).is_none())))
    }

    /// The column that each actor is or lies in. The game's search does not go below a match.
    pub fn of_each(tree: Tree<'_>, columns: UVec2) -> Vec<Option<Self>> {
        let mut all: Vec<Option<Self>> = Vec::with_capacity(tree.slots.len());
        for actor in tree.iter() {
            all.push(actor.parent().and_then(|parent| all[parent.number].or_else(|| Self::of(actor, columns))));
        }
        all
    }
}
