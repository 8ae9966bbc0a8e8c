//! Whether what a command names exists.

use mapwright_core::{Finding, Severity};

use super::Checker;
use crate::model::Database;
use crate::objects::Target;
use crate::{Autotile, Command, Direction, Edition, Flags, Graphic, Layer, Map, Position, Priority, Reference, Tile};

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
        (on_foot && self.is_solid(map, [x, y])?).then(|| {
            Finding::warning(
                "rpgmaker/transfer-into-wall",
                format!("it leads to {x},{y} on map {id}, which is a wall or blocked"),
            )
            .advise("choose a passable cell, unless an event moves the player on")
        })
    }

    /// Whether no side of a cell is open, or it is the bare top of a wall, which is open only to more of itself. `None` if the tileset is not known.
    fn is_solid(&self, map: &Map, position: [i32; 2]) -> Option<bool> {
        let tileset = match self.tilesets.get(&map.tileset_id()) {
            Some(known) => known.as_ref()?,
            None => &self.level.project.tileset(map.tileset_id())?,
        };
        let pages = map.events().filter(|(_, event)| event.position() == position).flat_map(|(_, event)| event.pages());
        let floors = pages.filter(|page| page.priority() == Priority::Below).filter_map(|page| match page.graphic() {
            Graphic::Tile(id) => Some(Some(id)),
            _ => None,
        });
        let cell = position.map(|number| number as u32);
        let is_open = |floor| Direction::ALL.iter().any(|&side| tileset.is_open(&map.tiles, cell, side, floor));
        let mut tiles =
            Layer::of_tiles(map.edition()).iter().rev().filter_map(|&layer| map.tiles.tile(layer, cell[0], cell[1]));
        let is_wall_top = tiles.find(|tile| !tileset.flags(tile.id()).has(Flags::STAR)).is_some_and(|top| {
            let alone = Tile { shape: 46, ..top };
            top.autotile() == Some(Autotile::WallTop) && tileset.flags(alone.id()).blocks(Direction::Up)
        });
        Some(!floors.chain((!is_wall_top).then_some(None)).any(is_open))
    }
}
