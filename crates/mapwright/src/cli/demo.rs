//! `mapwright demo`.

use std::path::{Path, PathBuf};

use clap::Args;
use mapwright_core::{Result, Sample};

use super::report::Report;
use crate::samples::{entry_of, samples};
use crate::{Level, RenderOptions, write_samples};

/// Write the sample levels, run the main jobs on them, and say what to try next
#[derive(Args)]
pub(super) struct Demo {
    /// The folder to fill
    #[arg(value_name = "DIR", default_value = "mapwright-demo")]
    folder: PathBuf,
}

impl Demo {
    pub fn run(self, report: &mut Report) -> Result<()> {
        write_samples(&self.folder)?;
        let mut rows = Vec::new();
        for sample in samples() {
            rows.push(draw(sample, &self.folder)?.map(|path| path.display().to_string()));
        }
        report.table(&rows);
        Ok(())
    }
}

fn draw(sample: &Sample, folder: &Path) -> Result<[PathBuf; 2]> {
    let (entry, picture) = (entry_of(sample, folder), folder.join(format!("{}.png", sample.folder)));
    let level = sample.level.iter().try_fold(Level::open(&entry)?, |level, name| level.select(name))?;
    level.render(&picture, &RenderOptions::new())?;
    Ok([entry, picture])
}
