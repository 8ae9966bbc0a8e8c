//! Undo and redo, as a row of snapshots.

use crate::Snapshot;

/// A snapshot with the name of the level that is chosen in it.
#[derive(Clone)]
pub(crate) struct Shown {
    pub snapshot: Snapshot,
    pub level: Option<String>,
}

pub(crate) struct Step {
    pub shown: Shown,
    /// What led to it.
    pub label: String,
    /// The drag or stroke that made it, which may still go on.
    gesture: Option<String>,
    serial: u64,
}

pub(crate) struct History {
    steps: Vec<Step>,
    at: usize,
    /// The serial of the step that is on the disk.
    saved: u64,
    serials: u64,
}

impl History {
    pub fn new(shown: Shown) -> Self {
        Self {
            steps: vec![Step { shown, label: String::new(), gesture: None, serial: 0 }],
            at: 0,
            saved: 0,
            serials: 0,
        }
    }

    pub fn present(&self) -> &Step {
        &self.steps[self.at]
    }

    /// The state from which a gesture started, if the present step is its work.
    pub fn before(&self, gesture: Option<&str>) -> Option<&Shown> {
        (gesture.is_some() && self.present().gesture.as_deref() == gesture).then(|| &self.steps[self.at - 1].shown)
    }

    /// Adds a step, in place of the present one if the same gesture made that.
    pub fn record(&mut self, shown: Shown, label: &str, gesture: Option<&str>) {
        self.forget(gesture);
        self.steps.truncate(self.at + 1);
        self.serials += 1;
        let (label, gesture) = (label.to_owned(), gesture.map(str::to_owned));
        self.steps.push(Step { shown, label, gesture, serial: self.serials });
        self.at += 1;
    }

    /// Takes back what a gesture did, leaving nothing to redo.
    pub fn forget(&mut self, gesture: Option<&str>) {
        if self.before(gesture).is_some() {
            self.steps.truncate(self.at);
            self.at -= 1;
        }
    }

    pub fn to_undo(&self) -> Option<&Step> {
        (self.at > 0).then(|| self.present())
    }

    pub fn to_redo(&self) -> Option<&Step> {
        self.steps.get(self.at + 1)
    }

    pub fn undo(&mut self) {
        self.at = self.at.saturating_sub(1);
    }

    pub fn redo(&mut self) {
        self.at = (self.at + 1).min(self.steps.len() - 1);
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.present().serial;
    }

    pub fn is_saved(&self) -> bool {
        self.saved == self.present().serial
    }
}
