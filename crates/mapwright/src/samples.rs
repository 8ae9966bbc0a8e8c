//! The built-in levels.

use std::path::{Path, PathBuf};

use mapwright_core::files::{Backup, OutputFile, save};
use mapwright_core::{Result, Sample};
use rayon::prelude::*;

use crate::formats::FAMILIES;

pub(crate) fn samples() -> Vec<&'static Sample> {
    FAMILIES.iter().filter_map(|family| family.sample.as_ref()).collect()
}

/// The file or folder of a sample that is to be opened.
pub(crate) fn entry_of(sample: &Sample, folder: &Path) -> PathBuf {
    let own = folder.join(sample.folder);
    if sample.entry.is_empty() { own } else { own.join(sample.entry) }
}

/// Writes a small level of our own for each game into `folder`, and returns the paths to open.
/// A sample that was changed there is kept with `.bak` appended.
pub fn write_samples(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let files_of = |sample: &&Sample| {
        let inside = |file: OutputFile| OutputFile { path: format!("{}/{}", sample.folder, file.path), ..file };
        Ok((sample.files)()?.into_iter().map(inside).collect())
    };
    let files: Vec<Vec<OutputFile>> = samples().par_iter().map(files_of).collect::<Result<_>>()?;
    save(folder.as_ref(), &files.concat(), Backup::Keep)?;
    Ok(samples().into_iter().map(|sample| entry_of(sample, folder.as_ref())).collect())
}
