//! Saving a level in its own format.

use std::path::{Path, PathBuf};

use mapwright_core::files::{Backup, Location, OutputFile, save};
use mapwright_core::{Context, Error, Finding, Findings, Result, Saved};

use crate::Level;

/// What a job wrote.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// The files that it made or changed.
    pub files: Vec<PathBuf>,
    /// What it got past or left out.
    pub findings: Vec<Finding>,
}

impl Written {
    pub(crate) fn new(files: Vec<PathBuf>, findings: Findings) -> Self {
        Self { files, findings: findings.into_iter().collect() }
    }
}

impl Level {
    /// Writes it back where it came from: all of its changed files, or none. Returns those that changed.
    pub fn save(&self, backup: Backup) -> Result<Vec<PathBuf>> {
        let in_archive = || {
            let error = Error::new("edit/read-only", "a level inside an archive cannot be changed in place");
            error.in_file(self.location.path()).advise("give `-o OUT`, or `mapwright unpack` the archive first")
        };
        match self.encode()? {
            Saved::File(_) if self.document_is_archived() => Err(in_archive()),
            Saved::File(bytes) => save_one(self.location.disk_path().ok_or_else(in_archive)?, bytes, backup),
            Saved::Project { root, files } => save(root.disk_path().ok_or_else(in_archive)?, &files, backup),
        }
    }

    /// Writes it to another file or, for a project, a whole copy to another folder. Returns the files written.
    pub fn save_as(&self, path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let path = path.as_ref();
        let backup = self.backup_for(path);
        let (root, files) = match self.encode()? {
            Saved::File(bytes) if path.is_dir() => return save_one(&path.join(self.location.name()), bytes, backup),
            Saved::File(bytes) => return save_one(path, bytes, backup),
            Saved::Project { root, files } => (root, files),
        };
        let main = self.location.relative_to(&root).filter(|_| !self.location.is_folder());
        match main.filter(|main| root.find(main).is_some_and(|file| !file.is_folder())) {
            Some(main) if path.extension().is_some() && !path.is_dir() => {
                save_one(path, only_change(&root, &files, &main).in_file(path)?, backup)
            }
            _ => {
                let mut copy = root.contents()?;
                copy.retain(|old| !files.iter().any(|new| new.path.eq_ignore_ascii_case(&old.path)));
                copy.extend(files);
                save(path, &copy, backup)
            }
        }
    }

    pub(crate) fn encode(&self) -> Result<Saved> {
        let format = self.document.format();
        let read_only = || Error::new("edit/read-only", format!("a {} can be imported but not written", format.title));
        self.document
            .snapshot()
            .ok_or_else(read_only)
            .and_then(|document| document.write())
            .in_file(self.location.path())
    }

    /// The bytes of the one file that was opened, as they would be saved.
    pub(crate) fn own_bytes(&self) -> Result<Vec<u8>> {
        match self.encode()? {
            Saved::File(bytes) => Ok(bytes),
            Saved::Project { root, files } => {
                let main = self.location.relative_to(&root).filter(|_| !self.location.is_folder());
                let error = || {
                    Error::new("edit/several-files", "a project does not fit in one file")
                        .advise("name one of its files")
                };
                only_change(&root, &files, &main.ok_or_else(error)?)
            }
        }
    }

    /// Whether the path that was opened is only the archive around the document.
    fn document_is_archived(&self) -> bool {
        matches!(crate::formats::detect(&self.location), Ok(crate::formats::Detected::Archive(_)))
    }

    /// An output that is the input is a change in place.
    pub(crate) fn backup_for(&self, output: &Path) -> Backup {
        let is_input = output
            .canonicalize()
            .is_ok_and(|output| self.location.path().canonicalize().is_ok_and(|input| input == output));
        if is_input { Backup::Keep } else { Backup::None }
    }
}

/// The folder and the name of an output file.
pub(crate) fn split(path: &Path) -> Result<(&Path, &str)> {
    let parts = path.parent().zip(path.file_name().and_then(|name| name.to_str()));
    parts.ok_or_else(|| Error::new("file/unsafe-path", "this is not a name for a file").in_file(path))
}

fn save_one(path: &Path, bytes: Vec<u8>, backup: Backup) -> Result<Vec<PathBuf>> {
    let (folder, name) = split(path)?;
    save(folder, &[OutputFile::new(name, bytes)], backup)
}

/// The bytes of `main`, if no other file of the project changed.
fn only_change(root: &Location, files: &[OutputFile], main: &str) -> Result<Vec<u8>> {
    let stored = |path: &str| root.find(path).map(|file| file.read()).transpose();
    let mut bytes = stored(main)?;
    for file in files {
        if file.path.eq_ignore_ascii_case(main) {
            bytes = file.bytes().map(<[u8]>::to_vec);
        } else if stored(&file.path)?.as_deref() != file.bytes() {
            let error = Error::new(
                "edit/several-files",
                format!("`{}` changes too, so one file cannot hold the result", file.path),
            );
            return Err(error.advise("name a folder as the output"));
        }
    }
    bytes.ok_or_else(|| {
        Error::new("edit/several-files", "the edit deletes this file").advise("name a folder as the output")
    })
}
