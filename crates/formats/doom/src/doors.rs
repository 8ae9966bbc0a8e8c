//! Opening every door, as the game would once its line is used.

use crate::map::{CEILING, Dialect, FLOOR, Map};
use crate::specials::Special;

/// How far below the lowest neighbouring ceiling an open door stops.
const DOOR_LIP: f64 = 4.0;

/// The tags of the sectors that open when a boss dies, and the sector special of a door on a timer.
const BOSS_TAG: i32 = 666;
const TIMED_DOOR: i32 = 14;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Opens {
    Never,
    /// It is opened only if it is shut: a wall or bars that sink into the floor.
    Down,
    Up,
}

/// Raises every door, and lowers every shut sector that a line can lower.
pub(crate) fn open_all(map: &mut Map) {
    let is_shut = |sector: usize| map.sectors[sector].heights[CEILING] <= map.sectors[sector].heights[FLOOR];
    let mut changes = Vec::new();
    for ((sector, opens), walls) in how_each_opens(map).into_iter().enumerate().zip(map.walls_by_sector()) {
        let neighbours =
            walls.iter().filter_map(|wall| wall.behind).filter(|&other| other != sector && !is_shut(other));
        let lowest =
            |surface: usize| neighbours.clone().map(|other| map.sectors[other].heights[surface]).reduce(f64::min);
        let [floor, ceiling] = map.sectors[sector].heights;
        let opened = match opens {
            Opens::Up => lowest(CEILING).map(|lowest| [floor, ceiling.max(lowest - DOOR_LIP)]),
            Opens::Down if is_shut(sector) => lowest(FLOOR).map(|lowest| [floor.min(lowest), ceiling]),
            Opens::Down | Opens::Never => None,
        };
        changes.extend(opened.map(|heights| (sector, heights)));
    }
    changes.into_iter().for_each(|(sector, heights)| map.sectors[sector].heights = heights);
}

fn how_each_opens(map: &Map) -> Vec<Opens> {
    let mut by_tag = rustc_hash::FxHashMap::from_iter([(BOSS_TAG, Opens::Down)]);
    let mut opens = vec![Opens::Never; map.sectors.len()];
    for line in &map.lines {
        let special = Special::of(line, map.dialect);
        let way = match special {
            Special::Door { .. } => Opens::Up,
            Special::LowerFloor | Special::Lift => Opens::Down,
            _ => continue,
        };
        let known = match (special, line.arguments[0]) {
            (Special::Door { manual: true }, _) | (_, 0) => map.sector_of(line, 1).map(|behind| &mut opens[behind]),
            (_, tag) => Some(by_tag.entry(tag).or_insert(way)),
        };
        known.into_iter().for_each(|known| *known = way.max(*known));
    }
    for (sector, opens) in map.sectors.iter().zip(&mut opens) {
        let timed = (map.dialect == Dialect::Doom && sector.special == TIMED_DOOR).then_some(Opens::Up);
        *opens = sector.tags.iter().filter_map(|tag| by_tag.get(tag).copied()).chain(timed).fold(*opens, Opens::max);
    }
    opens
}
