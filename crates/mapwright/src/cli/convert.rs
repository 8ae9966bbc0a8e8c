//! `mapwright convert`.

use std::path::PathBuf;

use clap::Args;
use mapwright_core::Result;
use mapwright_core::files::Backup;

use super::arguments::{Exporting, Opening};
use super::report::{Report, Status};
use crate::{ConvertOptions, Written};

const EXAMPLES: &str = "Examples:
  mapwright convert freedoom1.wad e1m1.map --map E1M1 --template start.map
  mapwright convert freedoom2.wad levels --all --format glb
  mapwright convert mymap.wad mymap.obj --assets doom2.wad";

/// Convert a level to another format
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Convert {
    /// A file, a project's folder or an archive
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, whose extension chooses the format (`.map` is Wrack); with --all, a folder
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The format to write, as `mapwright formats` names it
    #[arg(long)]
    format: Option<String>,
    /// Convert every level
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    exporting: Exporting,
    #[command(flatten)]
    opening: Opening,
}

impl Convert {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let level = self.opening.open(&self.input, report)?;
        let options = self.format.into_iter().fold(self.exporting.options(), ConvertOptions::format);
        if self.all {
            let progress = report.progress(level.maps().len());
            report_all(level.convert_all(&self.output, &options, &|| progress.inc(1))?, report);
        } else {
            report.written(level.convert(&self.output, &options)?, Backup::Keep);
        }
        Ok(())
    }
}

/// Reports a job on every level, which failed if any level did.
pub(super) fn report_all((written, failures): (Written, usize), report: &mut Report) {
    report.written(written, Backup::None);
    report.data("failed", failures);
    if failures > 0 {
        report.status = Status::Failed;
    }
}
