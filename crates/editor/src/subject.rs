//! All that the editor needs from the rest of the program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mapwright_core::files::OutputFile;
use mapwright_core::{Document, Finding, Result};

use crate::{Job, JobInput, Product};

/// One state of a level. It never changes, so keeping it is all that undo takes.
pub type Snapshot = Arc<dyn Subject>;

/// An open file or project.
pub trait Subject: Send + Sync {
    /// Its model.
    fn document(&self) -> &dyn Document;

    /// The path that was opened.
    fn path(&self) -> &Path;

    /// The same file or project with another model.
    fn with(&self, document: Box<dyn Document>) -> Snapshot;

    /// One of its levels.
    fn choose(&self, name: &str) -> Result<Snapshot>;

    /// The whole file or project as it is on the disk now.
    fn reopen(&self) -> Result<Snapshot>;

    /// What is wrong with it.
    fn findings(&self) -> Vec<Finding>;

    /// A folder, and the files in it that a save writes. Those that are still as they were opened may be left out.
    fn files(&self) -> Result<(PathBuf, Vec<OutputFile>)>;

    /// The overlays to show until the user chooses.
    fn usual_overlays(&self) -> Vec<&'static str>;

    /// The long jobs that can be run on it.
    fn jobs(&self) -> Vec<Job>;

    /// Runs one of them, on a thread of its own. It writes no file.
    fn run(&self, job: &str, input: &JobInput) -> Result<Product>;
}
