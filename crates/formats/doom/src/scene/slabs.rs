//! ZDoom's 3D floors: a slab in the tagged sectors, as thick as its control sector is high.

use mapwright_core::scene::{Mesh, Node, Surface};
use rustc_hash::FxHashMap;

use super::Builder;
use super::flats::Sheet;
use super::paints::{Finish, light_on};
use super::walls::{Layout, Panel, Peg};
use crate::art::Usage;
use crate::map::{CEILING, FLOOR, LOWER, MIDDLE, Map, Paint, Side, UPPER, Wall};
use crate::specials::Special;

/// Bits of the special's second argument.
const ID_IN_LAST_ARGUMENT: i32 = 8;

/// Bits of its third: the sides show the neighbouring line's own upper or lower texture.
const USES_UPPER: i32 = 16;
const USES_LOWER: i32 = 32;

/// Far more than any real sector has.
const MOST_SLABS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Slab<'a> {
    control: &'a Side,
    finish: Finish,
    flags: i32,
}

pub(super) fn by_sector<'a>(map: &'a Map, tagged: &FxHashMap<i32, Vec<usize>>) -> Vec<Vec<Slab<'a>>> {
    let mut slabs = vec![Vec::new(); map.sectors.len()];
    for line in map.lines.iter().filter(|line| Special::of(line, map.dialect) == Special::ExtraFloor) {
        let [tag, kind, flags, opacity, high_byte] = line.arguments;
        let Some(control) = map.side(line, 0).filter(|_| opacity > 0) else { continue };
        let tag = if map.format == "Hexen" && kind & ID_IN_LAST_ARGUMENT == 0 { tag + high_byte * 256 } else { tag };
        let surface = [Surface::Solid, Surface::Solid, Surface::Liquid, Surface::Passable][(kind & 3) as usize];
        let slab = Slab { control, finish: Finish::SeeThrough { opacity: opacity.min(255) as u8, surface }, flags };
        for &sector in tagged.get(&tag).into_iter().flatten() {
            let room = slabs[sector].len() < MOST_SLABS;
            slabs[sector].extend(room.then_some(slab));
        }
    }
    slabs
}

impl Builder<'_> {
    pub fn slabs_of(&mut self, sector: usize, walls: &[Wall<'_>]) -> Option<Node> {
        self.mesh = Mesh::named(format!("3D floors of sector {sector}"));
        for slab in self.slabs[sector].clone() {
            let control = &self.map.sectors[slab.control.sector];
            for surface in [FLOOR, CEILING] {
                let paint = &control.flats[surface];
                let coat = self.paints.coat(&paint.texture, Usage::Flat, slab.finish);
                let color = light_on(paint, &self.map.sectors[sector]);
                self.sheet(
                    sector,
                    &Sheet { plane: control.plane(surface), faces_up: surface == CEILING, paint, coat, color },
                );
            }
            walls.iter().for_each(|wall| self.slab_side(slab, wall));
        }
        (!self.mesh.polygons.is_empty()).then(|| Node::mesh("3d-floor", std::mem::take(&mut self.mesh)))
    }

    /// A side faces out of the slab's sector, unless the slab goes on there.
    fn slab_side(&mut self, slab: Slab<'_>, wall: &Wall<'_>) {
        let goes_on =
            |behind: &usize| self.slabs[*behind].iter().any(|other| other.control.sector == slab.control.sector);
        let Some(outside) = wall.behind.filter(|behind| !goes_on(behind)) else { return };
        let Some(facing) =
            [0, 1].into_iter().filter_map(|which| self.map.side(wall.line, which)).find(|side| side.sector == outside)
        else {
            return;
        };
        let [control, inside, outside] =
            [slab.control.sector, wall.side.sector, outside].map(|sector| &self.map.sectors[sector]);
        let limits = |surface: usize| [control, inside, outside].map(|sector| sector.plane(surface));
        let own = &slab.control.parts[MIDDLE];
        let paint = match slab.flags {
            flags if flags & USES_UPPER != 0 => facing.parts[UPPER].clone(),
            flags if flags & USES_LOWER != 0 => facing.parts[LOWER].clone(),
            _ => Paint { offset: own.offset + facing.parts[MIDDLE].offset, ..own.clone() },
        };
        let panel = Panel::between([wall.ends[1], wall.ends[0]], &limits(FLOOR), &limits(CEILING));
        if let Some(panel) = panel.filter(|_| !paint.texture.is_empty()) {
            let coat = self.paints.coat(&paint.texture, Usage::Wall, slab.finish);
            let layout = Layout::new(&paint, &coat, Peg::Top(control.heights[CEILING]));
            self.panel(wall.index, &panel, &layout, &coat, light_on(&paint, outside));
        }
    }
}
