//! Which of a room's events appear, and their copies.

use std::collections::BTreeMap;

use mapwright_core::Random;
use mapwright_rpgmaker::{Event, Map, Position, Reference};

use crate::Cell;
use crate::placement::Placed;
use crate::room::RoomEvent;
use crate::survey::{Part, plus};

/// An event that appears, with its cell in its room.
pub(crate) type Present<'a> = (&'a RoomEvent, Cell);

pub(crate) fn roll<'a>(placed: &Placed<'a>, random: &mut Random) -> Vec<Present<'a>> {
    let room = placed.room;
    let mut groups = BTreeMap::<&str, Vec<(&RoomEvent, u32)>>::new();
    let mut chosen = Vec::new();
    for event in room.events.iter().filter(|event| !event.marks_stairs) {
        match &event.group {
            Some(group) => groups.entry(group).or_default().push((event, event.weight)),
            None => chosen.push(event),
        }
    }
    chosen.extend(groups.values().filter_map(|members| random.weighted(members).copied()));
    chosen.retain(|event| random.chance(event.chance));
    let (roaming, standing): (Vec<_>, Vec<_>) = chosen.into_iter().partition(|event| event.region.is_some());
    let mut present: Vec<Present<'_>> = standing
        .into_iter()
        .filter(|event| !placed.is_walled_up(event.cell))
        .map(|event| (event, event.cell))
        .collect();
    for event in roaming {
        let is_free = |cell: &Cell| !placed.is_walled_up(*cell) && present.iter().all(|(_, taken)| taken != cell);
        let free: Vec<Cell> = room.in_region(event.region.unwrap_or(0)).filter(is_free).collect();
        present.extend((!free.is_empty()).then(|| (event, *random.pick(&free))));
    }
    // An event that controls a room often stands in its margin, so it moves to the room's own solid cells.
    let mut spare = room.parts.cells().filter(|&cell| room.parts[cell] == Part::Ceiling).chain(room.parts.cells());
    for index in 0..present.len() {
        if room.parts[present[index].1] == Part::Margin {
            present[index].1 = spare.find(|cell| present.iter().all(|(_, taken)| taken != cell)).unwrap_or_default();
        }
    }
    present.sort_by_key(|(event, _)| event.event.id());
    present
}

/// Copies a room's events onto the floor with the id `floor`. What they say of their room follows it.
pub(crate) fn copy_into(map: &mut Map, floor: u32, placed: &Placed<'_>, present: &[Present<'_>]) {
    let (room, first) = (placed.room, map.fresh_event_id());
    let mut ids: BTreeMap<u32, u32> = present.iter().map(|(event, _)| event.event.id()).zip(first..).collect();
    let moved = |cell: Cell| {
        [0, 1].map(|axis| {
            cell[axis].saturating_add(room.shift[axis]).clamp(0, room.parts.size[axis] - 1) + placed.origin[axis]
        })
    };
    for &(original, cell) in present {
        let mut copy = original.event.deep_copy();
        copy.set_position(plus(cell, placed.origin));
        copy.rewrite(&mut |reference| match reference {
            Reference::Event(id) => {
                let next = first + ids.len() as u32;
                *id = *ids.entry(*id).or_insert(next);
            }
            Reference::Cell(cell) => *cell = moved(*cell),
            Reference::Transfer(to) | Reference::Vehicle(to) if to.map == room.id => {
                *to = Position { map: floor, cell: moved(to.cell) }
            }
            _ => {}
        });
        map.put_event(ids[&original.event.id()], copy);
    }
    // A command that names an event which did not appear gets an empty one, and not some other room's.
    let absent: Vec<u32> = ids.into_values().filter(|&id| map.event(id).is_none()).collect();
    for id in absent {
        let solid = room.parts.cells().filter(|&cell| room.parts[cell] == Part::Ceiling).chain(room.parts.cells());
        let free = solid
            .map(|cell| plus(cell, placed.origin))
            .find(|&cell| map.events().all(|(_, event)| event.position() != cell));
        map.put_event(id, Event::new(map.edition(), "Absent", free.unwrap_or(placed.origin)));
    }
}
