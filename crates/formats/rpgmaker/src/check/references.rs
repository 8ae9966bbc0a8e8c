//! Whether what a command names exists.

use mapwright_core::{Finding, Severity};

use super::Checker;
use crate::model::Database;
use crate::objects::Target;
use crate::{Command, Edition, Map, Reference};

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
}
