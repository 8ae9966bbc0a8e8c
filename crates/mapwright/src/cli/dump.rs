//! `mapwright dump` and `mapwright build`.

use std::path::PathBuf;

use clap::Args;
use mapwright_core::files::{Backup, Location, save_file};
use mapwright_core::{Context, Result};

use super::arguments::{Opening, Saving};
use super::report::Report;

/// Write a binary file as readable JSON
#[derive(Args)]
#[command(after_help = "Example:\n  mapwright dump Data/Map001.rvdata2 map1.json")]
pub(super) struct Dump {
    /// The binary file
    file: PathBuf,
    /// The JSON file to write
    #[arg(value_name = "OUT.json")]
    output: PathBuf,
    #[command(flatten)]
    opening: Opening,
}

impl Dump {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let level = self.opening.open(&self.file, report)?;
        save_file(&self.output, level.dump()?.as_bytes(), Backup::Keep)?;
        report.files(&[self.output]);
        Ok(())
    }
}

/// Turn a dump back into the binary file, byte for byte
#[derive(Args)]
#[command(after_help = "Example:\n  mapwright build map1.json Data/Map001.rvdata2")]
pub(super) struct Build {
    /// What `dump` wrote, perhaps edited by hand
    #[arg(value_name = "IN.json")]
    input: PathBuf,
    /// The binary file to write
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    saving: Saving,
}

impl Build {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let bytes = crate::build(Location::on_disk(&self.input)?.read()?).in_file(&self.input)?;
        save_file(&self.output, &bytes, self.saving.backup())?;
        report.files(&[self.output]);
        Ok(())
    }
}
