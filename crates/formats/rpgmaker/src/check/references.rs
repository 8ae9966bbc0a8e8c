//! Whether what a command names exists.

use mapwright_core::{Finding, Severity};

use super::Checker;
use crate::model::Database;
use crate::objects::Target;
use crate::{
    Autotile, Command, Direction, Edition, Event, Flags, Graphic, Layer, Map, Position, Priority, Reference, Tile,
    Tileset,
};

impl Checker<'_> {
    /// `map` is the one that the command runs on, if that is known.
    pub(super) fn command(&self, target: Target, map: Option<&Map>) -> Vec<Finding> {
        let edition = self.level.project.edition();
        let references = self.level.value(target).map(|value| Command { edition, value }.references());
        references.into_iter().flatten().filter_map(|reference| self.reference(reference, map)).collect()
    }

    pub(super) fn reference(&self, reference: Reference, map: Option<&Map>) -> Option<Finding> {
        let warning = |code, message| Some(Finding::warning(code, message).advise("change or delete the command"));
        match reference {
            Reference::Transfer(to) => self.arrival(to, true),
            Reference::Vehicle(to) => self.arrival(to, false).map(|finding| finding.with_severity(Severity::Warning)),
            Reference::Event(id) if map?.event(id).is_none() => {
                warning("rpgmaker/missing-event", format!("it names event {id}, which this map does not have"))
            }
            Reference::Cell([x, y]) if !map?.tiles.contains(x, y) => {
                warning("rpgmaker/cell-off-map", format!("it names {x},{y}, which is off the map"))
            }
            Reference::CommonEvent(id) if self.lacks(Database::CommonEvents, id) => {
                warning("rpgmaker/missing-common-event", format!("it calls common event {id}, which does not exist"))
            }
            Reference::Tileset(id) => self.tileset(id),
            Reference::Picture(folder, name) => self.picture(folder, &name),
            _ => None,
        }
    }

    /// Whether a file is there to be asked, and has no such record.
    fn lacks(&self, file: Database, id: u32) -> bool {
        matches!(self.level.project.try_database(file), Some(Ok(records)) if records.record(id).is_none())
    }

    pub(super) fn tileset(&self, id: u32) -> Option<Finding> {
        (self.level.project.edition() != Edition::Vx && self.lacks(Database::Tilesets, id)).then(|| {
            Finding::error("rpgmaker/missing-tileset", format!("tileset {id} does not exist")).advise("choose another")
        })
    }

    /// Only a hint while the stock art, where it may well be, was not looked at.
    pub(super) fn picture(&self, folder: &'static str, name: &str) -> Option<Finding> {
        let pictures = &self.level.project.pictures;
        (!name.is_empty() && pictures.is_searchable() && pictures.find(folder, name).is_none()).then(|| {
            let is_certain = pictures.has_stock_art() || self.level.project.edition() == Edition::Mv;
            let severity = if is_certain { Severity::Warning } else { Severity::Hint };
            let finding = crate::scene::missing_picture(format!("the picture {folder}/{name} was not found"))
                .with_severity(severity);
            // Naming the project folds the uses of one picture on all maps into one finding.
            if self.level.is_file() { finding } else { finding.in_file(self.level.project.root().path()) }
        })
    }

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
            return Some("blocked on all sides");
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
