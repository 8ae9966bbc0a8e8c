//! How a save survives a crash.
//!
//! A save writes a journal, stages each new file beside its target, keeps a second name for each old file, marks
//! the journal committed and only then renames. If it is killed, [`recover`] finishes a committed save and clears
//! away any other.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::Backup;
use super::location::or_here;
use crate::{Error, Result};

pub(super) const JOURNALS: &str = ".mapwright-saving";
const JOURNAL_VERSION: u32 = 1;
const COMMITTED: &str = "\ncommitted";

/// Finishes or rolls back any interrupted save that may have touched `path`. Returns whether there was one.
pub fn recover(path: &Path) -> Result<bool> {
    let Ok(path) = std::path::absolute(path) else { return Ok(false) };
    let mut found = false;
    for folder in path.ancestors() {
        for file in fs::read_dir(folder.join(JOURNALS)).into_iter().flatten().flatten() {
            found |= recover_journal(folder, &file.path()).map_err(|e| Error::io("recover", &file.path(), &e))?;
        }
    }
    Ok(found)
}

fn recover_journal(folder: &Path, path: &Path) -> io::Result<bool> {
    // A journal that is locked, still empty or out of our reach belongs to someone else.
    let Ok(mut file) = File::options().read(true).write(true).open(path) else { return Ok(false) };
    let mut text = String::new();
    if file.try_lock().is_err() || file.read_to_string(&mut text)? == 0 {
        return Ok(false);
    }
    let plan = text.strip_suffix(COMMITTED);
    let journal = serde_json::from_str::<Journal>(text.lines().next().unwrap_or_default()).ok();
    if journal.as_ref().is_some_and(|journal| journal.version != JOURNAL_VERSION) {
        return Err(io::Error::other("a later release of Mapwright began this save"));
    }
    if let Some(journal) = journal.filter(Journal::is_safe) {
        let journal = Journal { folder: folder.to_owned(), ..journal };
        if plan.is_some() {
            journal.entries.iter().try_for_each(|entry| journal.put_in_place(entry))?;
        }
        journal.tidy(plan.is_some());
    }
    remove_journal(path);
    Ok(true)
}

pub(super) fn stays_inside(path: &str) -> bool {
    let is_plain = |part: &str| !(matches!(part, "" | "." | "..") || cfg!(windows) && part.contains(':'));
    path.split(['/', '\\']).all(is_plain)
}

fn remove_journal(path: &Path) {
    _ = fs::remove_file(path);
    _ = path.parent().map(fs::remove_dir);
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub path: String,
    pub deleted: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    #[serde(skip)]
    folder: PathBuf,
    version: u32,
    id: String,
    backup: Backup,
    pub entries: Vec<Entry>,
}

impl Journal {
    pub fn new(folder: &Path, entries: Vec<Entry>, backup: Backup) -> Self {
        static SAVES: AtomicU64 = AtomicU64::new(0);
        let id = format!("{}-{}", std::process::id(), SAVES.fetch_add(1, Ordering::Relaxed));
        Self { folder: or_here(folder).to_owned(), version: JOURNAL_VERSION, id, backup, entries }
    }

    fn is_safe(&self) -> bool {
        stays_inside(&self.id) && self.entries.iter().all(|entry| stays_inside(&entry.path))
    }

    /// The file to change. A link stays a link, and what it points at is changed.
    fn target(&self, entry: &Entry) -> PathBuf {
        let path = self.folder.join(&entry.path);
        if path.is_symlink() && !entry.deleted { path.canonicalize().unwrap_or(path) } else { path }
    }

    fn beside(&self, entry: &Entry, role: &str) -> PathBuf {
        let target = self.target(entry);
        target.with_file_name(format!(".{}.{}.{role}", target.file_name().unwrap_or_default().display(), self.id))
    }

    /// Does the save. `write` gives the content of the entry of each index.
    pub fn run(&self, mut write: impl FnMut(usize, &mut dyn Write) -> Result<()>) -> Result<()> {
        let Some(first) = self.entries.first() else { return Ok(()) };
        let new_folders = self.missing_folders();
        let path = self.folder.join(JOURNALS).join(&self.id);
        let failed = |cause: io::Error| Error::io("write", &self.target(first), &cause);
        let result = self.begin(&path).map_err(failed).and_then(|mut journal| {
            let mut replaces = false;
            for (index, entry) in self.entries.iter().enumerate() {
                replaces |= self.stage(entry, &mut |out| write(index, out))?;
            }
            journal.write_all(COMMITTED.as_bytes()).map_err(failed)?;
            if replaces {
                journal.sync_all().map_err(failed)?;
            }
            self.swap()?;
            Ok(journal)
        });
        self.tidy(result.is_ok());
        remove_journal(&path);
        if result.is_err() {
            new_folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
        }
        result.map(drop)
    }

    /// The folders that this save will make, parents first.
    fn missing_folders(&self) -> std::collections::BTreeSet<PathBuf> {
        let missing = |entry| -> Vec<PathBuf> {
            let target = self.target(entry);
            target.ancestors().skip(1).take_while(|folder| !or_here(folder).exists()).map(Path::to_owned).collect()
        };
        self.entries.iter().flat_map(missing).collect()
    }

    fn begin(&self, path: &Path) -> io::Result<File> {
        let mut attempts = 0;
        let mut file = loop {
            attempts += 1;
            match fs::create_dir_all(self.folder.join(JOURNALS)).and_then(|()| File::create(path)) {
                // Another save removed the folder of journals just as we made it.
                Err(e)
                    if matches!(e.kind(), io::ErrorKind::NotFound | io::ErrorKind::AlreadyExists) && attempts < 20 => {}
                result => break result?,
            }
        };
        // Some network drives have no locks, and the save is still safe against crashes there.
        _ = file.lock();
        file.write_all(&serde_json::to_vec(self)?)?;
        Ok(file)
    }

    /// Writes the new file beside the target and gives the old one a second name. Returns whether there is an old one.
    fn stage(&self, entry: &Entry, write: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<bool> {
        let target = self.target(entry);
        let failed = |cause: io::Error| Error::io("write", &target, &cause);
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(failed(io::Error::other("it exists and is not an ordinary file")));
        }
        if !entry.deleted {
            target.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
            let mut out = BufWriter::new(File::create(self.beside(entry, "new")).map_err(failed)?);
            write(&mut out)?;
            let file = out.into_inner().map_err(|error| failed(error.into_error()))?;
            if let Some(old) = &old {
                file.sync_all().and_then(|()| file.set_permissions(old.permissions())).map_err(failed)?;
            }
        }
        if old.is_some() {
            let kept = self.beside(entry, "old");
            fs::hard_link(&target, &kept).or_else(|_| fs::copy(&target, &kept).map(drop)).map_err(failed)?;
        }
        Ok(old.is_some())
    }

    fn swap(&self) -> Result<()> {
        for (index, entry) in self.entries.iter().enumerate() {
            if let Err(cause) = self.put_in_place(entry) {
                for done in &self.entries[..index] {
                    let (kept, target) = (self.beside(done, "old"), self.target(done));
                    _ = if kept.exists() { fs::rename(kept, target) } else { fs::remove_file(target) };
                }
                return Err(Error::io("replace", &self.target(entry), &cause).advise("close the programs that use it"));
            }
        }
        Ok(())
    }

    /// Does nothing for an entry that is already in place, so that recovery can repeat it.
    fn put_in_place(&self, entry: &Entry) -> io::Result<()> {
        let (target, staged) = (self.target(entry), self.beside(entry, "new"));
        match entry.deleted {
            true if target.exists() && self.beside(entry, "old").exists() => fs::remove_file(target),
            false if staged.exists() => fs::rename(staged, target),
            _ => Ok(()),
        }
    }

    fn tidy(&self, saved: bool) {
        for entry in &self.entries {
            let kept = self.beside(entry, "old");
            if saved && self.backup == Backup::Keep {
                _ = fs::rename(&kept, self.target(entry).with_added_extension("bak"));
            }
            _ = fs::remove_file(kept);
            _ = fs::remove_file(self.beside(entry, "new"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::save::tests::{listing, two_files};

    #[test]
    fn a_killed_save_is_finished_or_rolled_back() {
        for (committed, expected) in [(false, ["a=1", "b=2"]), (true, ["a=new", "b=new"])] {
            let folder = two_files();
            let entries = ["a", "b"].map(|path| Entry { path: path.to_owned(), deleted: false });
            let journal = Journal::new(folder.path(), entries.into(), Backup::None);
            let mut file = journal.begin(&folder.path().join(JOURNALS).join(&journal.id)).unwrap();
            for entry in &journal.entries {
                journal
                    .stage(entry, &mut |out| out.write_all(b"new").map_err(|e| Error::io("write", folder.path(), &e)))
                    .unwrap();
            }
            if committed {
                file.write_all(COMMITTED.as_bytes()).unwrap();
                journal.put_in_place(&journal.entries[0]).unwrap();
            }
            assert!(!recover(&folder.path().join("a")).unwrap(), "a running save is left alone");
            drop(file);
            assert!(recover(&folder.path().join("a")).unwrap());
            assert_eq!(listing(folder.path()), expected);
        }
    }
}
