//! A level as the editor's subject.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mapwright_core::files::{Location, OutputFile};
use mapwright_core::{Document, Finding, Findings, Result};
use mapwright_editor::{Job, JobInput, Product, Snapshot, Source, Subject};

use crate::{Level, editor_jobs};

/// The overlays that show what there is to select, and hide nothing.
const USUAL_OVERLAYS: [&str; 5] = ["blocks", "events", "links", "points", "splines"];

impl Level {
    /// The whole file or project for the editor's list, to be opened at the level that `map` means.
    pub(crate) fn source(&self, title: String, map: Option<&str>) -> Result<Source> {
        let root = self.read_again()?;
        let level = map.and_then(|name| root.level_named(name)).map(|level| level.name);
        Ok(Source { title, root: Arc::new(root), level })
    }

    fn read_again(&self) -> Result<Self> {
        let (location, mut findings) = (Location::on_disk(self.location.path())?, Findings::default());
        let document = self.opener.open(&location, &mut findings)?.into();
        Ok(Self { document, location, findings, ..self.clone() })
    }
}

impl Subject for Level {
    fn document(&self) -> &dyn Document {
        &*self.document
    }

    fn path(&self) -> &Path {
        self.location.path()
    }

    fn with(&self, document: Box<dyn Document>) -> Snapshot {
        Arc::new(self.with_document(document))
    }

    fn choose(&self, name: &str) -> Result<Snapshot> {
        Ok(Arc::new(self.select(name)?))
    }

    fn reopen(&self) -> Result<Snapshot> {
        Ok(Arc::new(self.read_again()?))
    }

    fn findings(&self) -> Vec<Finding> {
        self.check()
    }

    fn files(&self) -> Result<(PathBuf, Vec<OutputFile>)> {
        self.files_in_place()
    }

    fn usual_overlays(&self) -> Vec<&'static str> {
        USUAL_OVERLAYS.to_vec()
    }

    fn jobs(&self) -> Vec<Job> {
        editor_jobs::offered(self)
    }

    fn run(&self, job: &str, input: &JobInput) -> Result<Product> {
        editor_jobs::run(self, job, input)
    }
}
