//! A walk and a look at the walls, written from the game's rules and sharing nothing with the generator.

use std::collections::{HashMap, HashSet};

use mapwright_dungeon::Floor;
use mapwright_rpgmaker::{Layer, Priority, Project};

/// Each step with the flag that blocks leaving that way, and the one that blocks entering.
const STEPS: [([i32; 2], u16, u16); 4] = [([0, 1], 1, 8), ([-1, 0], 2, 4), ([1, 0], 4, 2), ([0, -1], 8, 1)];

fn reachable(project: &Project, floor: &Floor) -> HashSet<[i32; 2]> {
    let map = project.map(floor.map).unwrap();
    let tileset = project.tileset(map.tileset_id()).unwrap();
    let events: HashMap<[i32; 2], bool> = map
        .events()
        .map(|(_, event)| {
            (event.position(), event.pages().any(|page| page.priority() == Priority::Same && !page.is_through()))
        })
        .collect();
    assert_eq!(events.len(), map.events().len(), "two events share a cell");
    let passes = |[x, y]: [i32; 2], bit: u16| {
        let flags = [Layer::Upper, Layer::Middle, Layer::Overlay, Layer::Ground]
            .map(|layer| tileset.flags(map.tiles.get(layer, x as u32, y as u32)).0);
        map.tiles.contains(x, y) && flags.iter().find(|&flags| flags & 0x10 == 0).is_some_and(|flags| flags & bit == 0)
    };
    let (mut seen, mut pending) = (HashSet::from([floor.start]), vec![floor.start]);
    while let Some(from) = pending.pop() {
        for ([dx, dy], leaving, entering) in STEPS {
            let to = [from[0] + dx, from[1] + dy];
            if passes(from, leaving)
                && passes(to, entering)
                && events.get(&to) != Some(&true)
                && seen.insert(to)
                && to != floor.exit
            {
                pending.push(to);
            }
        }
    }
    seen
}

/// `C` for ceiling, `W` for a wall's face, `.` for anything else.
fn part(id: u16) -> char {
    match id {
        5888.. if (id - 5888) / 48 % 16 < 8 => 'C',
        5888.. => 'W',
        _ => '.',
    }
}

pub fn assert_sound(project: &Project, floor: &Floor, context: &str) {
    let (tiles, seen) = (&project.map(floor.map).unwrap().tiles, reachable(project, floor));
    assert!(floor.start != floor.exit && seen.contains(&floor.exit), "{context}: no way to the exit");
    for room in &floor.rooms {
        assert!(
            room.area.cells().filter(|&(x, y)| seen.contains(&[x as i32, y as i32])).count() > 8,
            "{context}: {room:?} is shut off"
        );
    }
    assert!(
        seen.iter().all(|&[x, y]| part(tiles.get(Layer::Ground, x as u32, y as u32)) == '.'),
        "{context}: one can walk on a wall"
    );
    for x in 0..tiles.width() {
        let column: String = (0..tiles.height()).map(|y| part(tiles.get(Layer::Ground, x, y))).collect();
        let is_whole = column.starts_with('C')
            && column.ends_with('C')
            && ["C.", "WC", ".W"].iter().all(|broken| !column.contains(broken));
        assert!(is_whole, "{context}: column {x} is {column}");
    }
}
