//! Whether a player can start a transfer, and go on from where it leads.

use mapwright_core::Finding;

use super::Checker;
use crate::model::Database;
use crate::{
    Autotile, Command, Direction, Edition, Event, Flags, Graphic, Layer, Map, Page, Position, Priority, Reference,
    Sheet, Tile, Tileset, Trigger,
};

const BLOCKED: &str = "blocked on all sides";

impl Checker<'_> {
    pub(super) fn arrival(&self, Position { map: id, cell: [x, y] }: Position, on_foot: bool) -> Option<Finding> {
        let project = &self.level.project;
        if !project.has_map(id) {
            // A lone map has no project to ask.
            return project.database_file(Database::MapInfos).is_some().then(|| {
                Finding::error("rpgmaker/missing-map", format!("it leads to map {id}, which does not exist"))
                    .advise("the game stops when this runs; choose another map")
            });
        }
        let map = project.map(id).ok()?;
        if !map.tiles.contains(x, y) {
            let message = format!("it leads to {x},{y} on map {id}, which is only {}x{}", map.size()[0], map.size()[1]);
            return Some(Finding::error("rpgmaker/transfer-off-map", message).advise("choose a cell of that map"));
        }
        let obstacle = on_foot.then(|| self.obstacle(map, [x, y]))??;
        let message = format!("it leads to {x},{y} on map {id}, which is {obstacle}");
        let finding = Finding::warning("rpgmaker/transfer-into-wall", message);
        Some(finding.advise("choose a passable cell, unless an event moves the player on"))
    }

    /// A warning if the event sends the player on when stepped on, and nobody can step there.
    pub(super) fn blocked_exit(&self, map: &Map, event: &Event) -> Option<Finding> {
        let is_exit = |page: Page<'_>| {
            let mut references = page.commands().flat_map(Command::references);
            page.trigger() == Trigger::PlayerTouch && references.any(|to| matches!(to, Reference::Transfer(_)))
        };
        let [x, y] = event.position();
        // In XP, walking against a blocked cell starts its event.
        let is_underfoot = map.edition() != Edition::Xp
            && map.tiles.contains(x, y)
            && event.pages().any(is_exit)
            && event.pages().all(|page| page.priority() != Priority::Same && !page.moves());
        let is_for_boats = || map.tiles.tile(Layer::Ground, x as u32, y as u32).is_some_and(|it| it.sheet == Sheet::A1);
        (is_underfoot && !is_for_boats() && self.obstacle(map, [x, y]) == Some(BLOCKED)).then(|| {
            Finding::warning(
                "rpgmaker/blocked-exit",
                format!("its transfer waits for a step onto {x},{y}, which is {BLOCKED}"),
            )
            .advise("move it, or give its page `priority_type=same`, so that walking against it is enough")
        })
    }

    /// What keeps a player from leaving a cell, if the tileset is known.
    fn obstacle(&self, map: &Map, position: [i32; 2]) -> Option<&'static str> {
        let tileset = match self.tilesets.get(&map.tileset_id()) {
            Some(known) => known.as_ref()?,
            None => &self.level.project.tileset(map.tileset_id())?,
        };
        let pages = map.events().filter(|(_, event)| event.position() == position).flat_map(|(_, event)| event.pages());
        let mut floors =
            pages.filter(|page| page.priority() == Priority::Below).filter_map(|page| match page.graphic() {
                Graphic::Tile(id) => Some(Some(id)),
                _ => None,
            });
        let cell = position.map(|number| number as u32);
        let is_open = |floor| Direction::ALL.iter().any(|&side| tileset.is_open(&map.tiles, cell, side, floor));
        if floors.any(is_open) {
            return None;
        }
        if !is_open(None) {
            return Some(BLOCKED);
        }
        // The top of a wall is open only to more of itself. It is also what plateaus are made of, and those have exits.
        let top = wall_top(map, tileset, position)?;
        let is_exit = |event: &Event| event.references().iter().any(|to| matches!(to, Reference::Transfer(_)));
        let mut events_on_it =
            map.events().map(|(_, event)| event).filter(|event| wall_top(map, tileset, event.position()) == Some(top));
        (!events_on_it.any(is_exit)).then_some("the top of a wall, with no exit on it")
    }
}

/// The tile of a cell without its shape, if that is the bare top of a wall.
fn wall_top(map: &Map, tileset: &Tileset, [x, y]: [i32; 2]) -> Option<Tile> {
    const ALONE: u16 = 46;
    let layers = Layer::of_tiles(map.edition()).iter().rev().filter(|_| map.tiles.contains(x, y));
    let mut tiles = layers.filter_map(|&layer| map.tiles.tile(layer, x as u32, y as u32));
    let top = Tile { shape: ALONE, ..tiles.find(|tile| !tileset.flags(tile.id()).has(Flags::STAR))? };
    (top.autotile() == Some(Autotile::WallTop) && tileset.flags(top.id()).blocks(Direction::Up)).then_some(top)
}
