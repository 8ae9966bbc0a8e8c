//! A level's files: noticing that another program changed them, and saving any step of the history over them.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use mapwright_core::files::{Backup, Content, Location, OutputFile, save};
use mapwright_core::{Error, Result, Saved};
use xxhash_rust::xxh3::Xxh3Default;

use crate::Subject;

type Files = BTreeMap<PathBuf, Content>;

pub(crate) struct Disk {
    /// Its files, or its project's folder.
    pub watched: Vec<PathBuf>,
    /// Their stamp when they were last read or written.
    pub stamp: u64,
    /// Each file that a save has written, as it was before.
    originals: Files,
}

impl Disk {
    pub fn of(subject: &dyn Subject) -> Self {
        let mut others = subject.document().other_files();
        if let Some(Ok(Saved::Project { root, .. })) = subject.document().snapshot().map(|document| document.write()) {
            others.push(root);
        }
        let others = others.iter().filter_map(Location::disk_path);
        let mut watched: Vec<PathBuf> = others.chain([subject.path()]).map(Path::to_owned).collect();
        watched.dedup();
        Self { stamp: stamp(&watched), watched, originals: Files::new() }
    }

    pub fn has_changed(&self) -> bool {
        stamp(&self.watched) != self.stamp
    }

    /// A snapshot leaves out the files that it has not changed, though the save of a step that is now undone may
    /// have written them. Those get their first bytes back.
    pub fn save(&mut self, subject: &dyn Subject) -> Result<Vec<PathBuf>> {
        let (folder, files) = subject.files()?;
        let folder = std::path::absolute(folder.join(".")).map_err(|cause| Error::io("find", &folder, &cause))?;
        let own: Files = files.into_iter().map(|file| (folder.join(file.path), file.content)).collect();
        for path in own.keys() {
            if !self.originals.contains_key(path) {
                self.originals.insert(path.clone(), as_stored(path)?);
            }
        }
        let written = save_together(&folder, self.originals.clone().into_iter().chain(own.clone()).collect())?;
        self.originals.retain(|path, _| own.contains_key(path));
        self.stamp = stamp(&self.watched);
        Ok(written)
    }
}

/// Writes all of the files or none, from the nearest folder above `folder` that holds them all.
fn save_together(folder: &Path, files: Files) -> Result<Vec<PathBuf>> {
    let root = folder.ancestors().find(|root| files.keys().all(|path| path.starts_with(root))).unwrap_or(folder);
    let relative = |(path, content): (PathBuf, Content)| {
        let parts: Vec<_> =
            path.strip_prefix(root).unwrap_or(&path).iter().map(|part| part.to_string_lossy()).collect();
        OutputFile { path: parts.join("/"), content }
    };
    save(root, &files.into_iter().map(relative).collect::<Vec<_>>(), Backup::Keep)
}

fn as_stored(path: &Path) -> Result<Content> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Content::Bytes(bytes.into())),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Content::Deleted),
        Err(cause) => Err(Error::io("read", path, &cause)),
    }
}

/// A hash of the names, sizes and times of these files, and of the files in these folders.
pub(crate) fn stamp(paths: &[PathBuf]) -> u64 {
    let locations = paths.iter().filter_map(|path| Location::on_disk(path).ok());
    let files = locations.flat_map(|location| if location.is_folder() { location.files() } else { vec![location] });
    let mut hasher = Xxh3Default::new();
    for file in files.filter(|file| file.extension() != "bak") {
        let facts = std::fs::metadata(file.path()).map(|facts| (facts.len(), facts.modified().ok()));
        (file.path(), facts.ok()).hash(&mut hasher);
    }
    hasher.finish()
}
