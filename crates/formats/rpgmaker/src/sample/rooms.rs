//! The sample's dungeon: a ruleset and a dozen rooms, each a map with tags in its note.

use mapwright_core::Result;
use mapwright_core::json::json;

use super::maps::{Author, draw};
use super::palette::*;
use crate::{Edition, Graphic, Layer, Map};

const DOOR_REGION: u16 = 63;
const LOOT_REGION: u16 = 2;

const RULES: &str = "<dungeon: crypt>
<floors: 3>
<grid: 4x3>
<layout: grid, tree, ring>
<dead ends: 2>
<hallway width: 2>
<need: treasure, 1-2>
<above: 3, 12, 15>
<below: 1, 27, 7>";

const HALLWAY: &str = "
#######
#WWWWW#
#WWWWW#
#.....#
#######";

/// A room's name, further tags, floor, wall and plan. Beside the letters of [`draw`], a space is margin, `+` marks a
/// door, `,` is where loot may lie, `@` marks the stairs, `C` is a chest, `1` to `3` are chests of which one appears,
/// and `G` and `Z` are a ghost and a skeleton who may be there.
type Room = (&'static str, &'static str, u16, [u16; 2], &'static str);

#[rustfmt::skip]
const ROOMS: [Room; 12] = [
    ("Landing", "<role: start>", FLAGSTONES, CRYPT_WALL, "
###########
#WnWWWWWnW#
#WWWWWWWWW#
#z.......z#
#...RRR...#
#...R@R...#
#...RRR...#
#.........#
###########"),
    ("Descent", "<role: exit>", DARK_FLAGSTONES, CRYPT_WALL, "
  #######  
  #WWWWW#  
###WWWWW###
#WWx....WW#
#WW.....WW#
#..S...S..#
#....@....#
#.........#
###y....###
  #######  "),
    ("Tombs", "", FLAGSTONES, CRYPT_WALL, "
#############
#WjWWWWWWWjW#
#WWWWWWWWWWW#
#x..........#
#...........#
#..K..K..K..#
#.......G...#
#..,,,,,,,..#
#u.........u#
#############"),
    ("Pillars", "", MARBLE, CRYPT_WALL, "
###########
#WWWnWnWWW#
#WWWWWWWWW#
#.........#
#.........#
#..P...P..#
#....Z....#
#.........#
#..P...P..#
#.........#
###########"),
    ("Cistern", "", FLAGSTONES, MOSSY_WALL, "
############
#WWWWWWWWWW#
#WWWWWWWWWW#
#Mm........#
#m..~~~~...#
#..~~~~~~..#
#..~~~~~~..#
#...~~~~..m#
#........mM#
############"),
    ("Library", "<max: 1>", PLANKS, PANELLED_WALL, "
###########
#WWWWWWWWW#
#WWWWWWWWW#
#LLL...LLL#
#.........#
#..stts...#
#..stts.G.#
#.........#
###########"),
    ("Store", "", BRICK_FLOOR, BRICK_WALL, "
#########
#WWWWWjW#
#WWWWWWW#
#kk...bb#
#k..,...#
#..,,,..#
#.......#
#bu...kk#
#########"),
    ("Grotto", "", CAVE_FLOOR, CAVE_WALL, "
   #######   
 ###WWWWW##  
##WWWWWWWW## 
#WWWY....WW##
#WW......WWW#
#r...vv....W#
#...vvvv....#
#....vv..Z..#
##.........Y#
 ###.M...####
   #######   "),
    ("Crossing", "<weight: 6>", DARK_FLAGSTONES, CRYPT_WALL, "
####..####
#WWW..WWW#
#WjW..WjW#
Wx.......W
W........W
....y.....
..........
#u......u#
####..####"),
    ("Forge", "<floors: 2+>", SANDSTONE_FLOOR, SANDSTONE_WALL, "
############
#WqWWWWWWqW#
#WWWWWWWWWW#
#..........#
#..ll..ll..#
#..ll..ll..#
#..........#
#z...Z....z#
############"),
    ("Vault", "<role: treasure>", MARBLE, ICE_WALL, "
####+####
#WWWWWWW#
#WWWWWWW#
#$.....$#
#.1.2.3.#
+.......+
#Y.....Y#
####+####"),
    ("Throne", "<role: boss>\n<floors: 3>", DARK_FLAGSTONES, CRYPT_WALL, "
###############
#WnWjWWWWWjWnW#
#WWWWWWWWWWWWW#
#.............#
#..S...A...S..#
#.....RRR.....#
#.z...RBR...z.#
#.....RRR.....#
#.y...RRR..C..#
#.....RRR.....#
###############"),
];

/// The ruleset and then its rooms, each with its name.
pub(super) fn maps(edition: Edition) -> Result<Vec<(&'static str, Map)>> {
    let mut ruleset = Author(framed(draw(edition, HALLWAY, FLAGSTONES, CRYPT_WALL)).0);
    ruleset.0.set_note(RULES);
    ruleset.event("<stairs: up>", [7, 7], Graphic::Tile(STAIRS_UP), &[])?;
    ruleset.event("<stairs: down>", [9, 7], Graphic::Tile(STAIRS_DOWN), &[])?;
    std::iter::once(Ok(("Catacombs", ruleset.0)))
        .chain(ROOMS.iter().map(|room| Ok((room.0, furnish(edition, room)?))))
        .collect()
}

/// The map in the middle of one of the editor's least size, and how far it moved.
fn framed(map: Map) -> (Map, [i32; 2]) {
    let offset = [(17 - map.tiles.width() as i32) / 2, (13 - map.tiles.height() as i32) / 2];
    (Map::new(map.tiles.reframed([17, 13], offset)), offset)
}

fn furnish(edition: Edition, &(_, tags, floor, wall, plan): &Room) -> Result<Map> {
    let (map, offset) = framed(draw(edition, &plan.replace([' ', '+'], "#").replace(['C', 'B'], "."), floor, wall));
    let mut room = Author(map);
    room.0.set_note(format!("<room: crypt>\n{tags}").trim());
    let letters = (0..)
        .zip(plan.lines().skip(1))
        .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, letter)| ([x + offset[0], y + offset[1]], letter)));
    for (at, letter) in letters.clone() {
        let [x, y] = at.map(|n| n as u32);
        match letter {
            ' ' => room.0.tiles.set(Layer::Ground, x, y, 0),
            '+' => room.0.tiles.set(Layer::Region, x, y, DOOR_REGION),
            ',' => room.0.tiles.set(Layer::Region, x, y, LOOT_REGION),
            '@' => _ = room.event("<stairs>", at, Graphic::None, &[])?,
            'C' => _ = room.chest(at, 1000)?,
            '1'..='3' => room.chest(at, 100 * (letter as u32 - '0' as u32))?.rename_last("Chest <one of: prize>"),
            'G' => _ = room.person("Ghost <chance: 50%>", at, 7, "Is it spring yet?")?,
            'Z' => _ = room.person("Skeleton <chance: 60%>", at, 6, "You are standing on my cousin.")?,
            'B' => _ = room.person("Bone king", at, 6, "Take the stairs, and tell nobody how small I am.")?,
            _ => {}
        }
    }
    if let Some((at, _)) = letters.into_iter().find(|&(_, letter)| letter == ',') {
        let tags = (108, json!([format!("<somewhere: {LOOT_REGION}> <chance: 70%>")]));
        room.event("Coins", at, Graphic::Tile(COINS), &[tags, (125, json!([0, 0, 10])), (214, json!([]))])?;
    }
    Ok(room.0)
}
