//! One thing under edit, with its history: a level, or a project whose levels are edited together.

use mapwright_core::{Address, LevelName, Operation, Outcome, Result, apply_operations};
use serde::Deserialize;

use crate::disk::Disk;
use crate::history::{History, Shown};
use crate::{Lamp, Snapshot};

pub(crate) struct Desk {
    /// The index of the source that it came from.
    pub source: usize,
    /// The present step, seen from the level that the user is in.
    pub shown: Shown,
    pub history: History,
    pub disk: Disk,
    pub lamps: Vec<Lamp>,
}

/// How operations enter the history.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Change {
    /// What the undo button calls it.
    pub label: String,
    /// Changes of one gesture make one step.
    pub gesture: Option<String>,
    /// Whether the operations say all that the gesture does, so that they apply to the state before it.
    pub restart: bool,
}

impl Desk {
    /// Opens the level of this name, or else the first.
    pub fn open(source: usize, root: &Snapshot, wanted: Option<&str>) -> Result<Self> {
        let shown = choose(root, wanted)?;
        let disk = Disk::of(&*shown.snapshot);
        Ok(Self { source, history: History::new(shown.clone()), shown, disk, lamps: Vec::new() })
    }

    /// The levels that share this desk, as the edits have left them.
    pub fn levels(&self) -> Option<Vec<LevelName>> {
        self.shown.snapshot.document().whole().map(|whole| whole.levels())
    }

    pub fn is_editable(&self) -> bool {
        self.shown.snapshot.document().snapshot().is_some()
    }

    pub fn is_unsaved(&self) -> bool {
        !self.history.is_saved() && self.is_editable()
    }

    /// Turns to another level of the project.
    pub fn turn_to(&mut self, level: Option<&str>) -> Result<()> {
        self.shown = seen_from(&self.history.present().shown, level)?;
        Ok(())
    }

    /// The state that a gesture started from, or the present one if it has done nothing yet.
    pub fn start_of(&self, gesture: Option<&str>) -> Shown {
        let Some(before) = self.history.before(gesture) else { return self.shown.clone() };
        seen_from(before, self.shown.level.as_deref()).unwrap_or_else(|_| before.clone())
    }

    pub fn edit(&mut self, operations: &[Operation], change: &Change) -> Result<Outcome> {
        let gesture = change.gesture.as_deref();
        let base = if change.restart { self.start_of(gesture) } else { self.shown.clone() };
        if operations.is_empty() {
            self.history.forget(gesture.filter(|_| change.restart));
            self.shown = base;
            return Ok(Outcome::default());
        }
        let (document, outcome) = apply_operations(base.snapshot.document(), operations)?;
        self.record(Shown { snapshot: base.snapshot.with(document), level: base.level }, &change.label, gesture);
        Ok(outcome)
    }

    pub fn record(&mut self, shown: Shown, label: &str, gesture: Option<&str>) {
        self.history.record(shown.clone(), label, gesture);
        self.shown = shown;
    }

    /// Goes to the level in which the step was made, so that the user sees what is undone.
    pub fn undo(&mut self) {
        let Some(level) = self.history.to_undo().map(|step| step.shown.level.clone()) else { return };
        self.history.undo();
        let present = &self.history.present().shown;
        self.shown = seen_from(present, level.as_deref()).unwrap_or_else(|_| present.clone());
    }

    pub fn redo(&mut self) {
        if self.history.to_redo().is_some() {
            self.history.redo();
            self.shown = self.history.present().shown.clone();
        }
    }
}

/// Where the addresses are after an edit: what it made, or else what is left of the selection.
pub(crate) fn selection_after(outcome: &Outcome, selection: &[Address]) -> Vec<Address> {
    let created = outcome.created();
    if created.is_empty() { selection.iter().filter_map(|address| outcome.follow(address)).collect() } else { created }
}

fn choose(root: &Snapshot, wanted: Option<&str>) -> Result<Shown> {
    let levels = root.document().levels();
    let Some(level) = levels.iter().find(|level| Some(&*level.name) == wanted).or(levels.first()) else {
        return Ok(Shown { snapshot: root.clone(), level: None });
    };
    Ok(Shown { level: Some(level.name.clone()), ..choose(&root.choose(&level.name)?, None)? })
}

fn seen_from(shown: &Shown, level: Option<&str>) -> Result<Shown> {
    match shown.snapshot.document().whole().zip(level) {
        Some((whole, name)) => {
            Ok(Shown { snapshot: shown.snapshot.with(whole).choose(name)?, level: Some(name.to_owned()) })
        }
        None => Ok(shown.clone()),
    }
}
