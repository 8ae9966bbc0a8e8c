//! Whether a floor can be played. No walk may cross stairs, since they lead away.

use mapwright_rpgmaker::Direction;

use crate::Cell;
use crate::placement::Placed;
use crate::survey::{Plane, plus, step};
use crate::walk::Terrain;

/// One walk must reach both stairs, every door and most of every room, and each room must join its own doors.
pub(crate) fn prove(rooms: &[Placed<'_>], terrain: &Terrain<'_>, stairs: [Cell; 2]) -> Result<(), String> {
    let steps_off = |cell: Cell| {
        let ways = Direction::ALL
            .into_iter()
            .filter(move |&way| terrain.is_open(cell, way) && terrain.is_open(step(cell, way, 1), way.opposite()));
        ways.map(move |way| step(cell, way, 1)).filter(move |next| !stairs.contains(next))
    };
    let mut marked = Plane::new(terrain.obstacles.size, false);
    stairs.iter().for_each(|&cell| marked[cell] = true);
    terrain.flood(steps_off(stairs[0]).next().ok_or("the start is shut in")?, &mut marked);
    let is_reached = |cell: Cell| marked[cell] && !stairs.contains(&cell);
    let is_cut_off = |placed: &&Placed<'_>| {
        let is_reached = |cell: Cell| is_reached(plus(cell, placed.origin));
        let cells = placed.room.main.iter().filter(|&&cell| !placed.is_walled_up(cell));
        cells.clone().filter(|&&cell| is_reached(cell)).count() * 2 < cells.count()
            || !placed.doors.iter().all(|door| door.lanes().any(is_reached))
    };
    if let Some(placed) = rooms.iter().find(is_cut_off).or_else(|| divided(rooms, terrain, stairs, &is_reached)) {
        return Err(format!(
            "one cannot walk into and through {}; see to the tiles' passage, or tag an event that opens `<passable>`",
            placed.room.label
        ));
    }
    if steps_off(stairs[1]).any(is_reached) { Ok(()) } else { Err("the exit cannot be reached".to_owned()) }
}

/// A room in which one cannot get from door to door. Where hallways form a loop, one walk reaches both sides anyway.
fn divided<'a, 'b>(
    rooms: &'a [Placed<'b>],
    terrain: &Terrain<'_>,
    stairs: [Cell; 2],
    is_reached: &dyn Fn(Cell) -> bool,
) -> Option<&'a Placed<'b>> {
    let mut marked = Plane::new(terrain.obstacles.size, true);
    let inside = rooms.iter().flat_map(|placed| placed.room.parts.cells().map(|cell| plus(cell, placed.origin)));
    inside.for_each(|cell| marked[cell] = stairs.contains(&cell));
    rooms.iter().find(|placed| {
        let mut doors = placed
            .doors
            .iter()
            .map(|door| door.lanes().map(|lane| plus(lane, placed.origin)).filter(|&lane| is_reached(lane)));
        let Some(first) = doors.next().and_then(|mut lanes| lanes.next()) else { return false };
        terrain.flood(first, &mut marked);
        !doors.all(|mut lanes| lanes.any(|lane| marked[lane]))
    })
}
