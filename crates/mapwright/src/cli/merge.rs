//! `mapwright merge`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use mapwright_core::Result;
use mapwright_core::files::{Backup, save_copy};

use super::arguments::{Opening, Saving};
use super::report::{Report, Status};
use crate::Side;
use crate::compare::folders::{self, MergedFiles};
use crate::store::without_backups;

/// Merge what two sides did to a level or project
#[derive(Args)]
#[command(after_help = "Example:\n  mapwright merge base.map mine.map theirs.map -o merged.map")]
pub(super) struct Merge {
    /// The version that both started from
    #[arg(id = "ancestor", value_name = "BASE")]
    base: PathBuf,
    /// The version that stays where there is a conflict
    ours: PathBuf,
    /// The version to bring in
    theirs: PathBuf,
    /// The file or folder to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Settle conflicts for one side
    #[arg(long, value_name = "SIDE")]
    prefer: Option<SideName>,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    opening: Opening,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideName {
    Ours,
    Theirs,
}

impl Merge {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let prefer = self.prefer.map(|side| [Side::Ours, Side::Theirs][side as usize]);
        let paths = [&self.base, &self.ours, &self.theirs];
        let backup = self.saving.backup();
        let (merged, files) = match self.opening.folders(paths)? {
            Some([base, ours, theirs]) => {
                let merged = folders::merge([&base, &ours, &theirs], prefer, &self.opening.options().opener()?)?;
                let files = save_copy(&self.output, &without_backups(&ours), &merged.files, backup)?;
                (merged, files)
            }
            None => self.merge_levels(prefer, backup)?,
        };
        show(&merged, report);
        report.saved(&files, self.saving.backup());
        Ok(())
    }

    fn merge_levels(&self, prefer: Option<Side>, backup: Backup) -> Result<(MergedFiles, Vec<PathBuf>)> {
        let open = |path: &Path| self.opening.options().open(path);
        let (base, (ours, theirs)) =
            rayon::join(|| open(&self.base), || rayon::join(|| open(&self.ours), || open(&self.theirs)));
        let merged = ours?.merge(&base?, &theirs?, prefer)?;
        let files = merged.level.write_to(&self.output, backup)?;
        Ok((
            MergedFiles {
                files: Vec::new(),
                conflicts: merged.conflicts,
                settled: merged.settled,
                renumbered: merged.renumbered,
            },
            files,
        ))
    }
}

pub(super) fn show(merged: &MergedFiles, report: &mut Report) {
    report.renumbered("their ", &merged.renumbered);
    merged.settled.iter().for_each(|conflict| report.line(format!("settled: {conflict}")));
    merged.conflicts.iter().for_each(|conflict| report.line(format!("conflict: {conflict}")));
    report.data("conflicts", &merged.conflicts);
    report.data("settled", &merged.settled);
    if !merged.conflicts.is_empty() {
        report.status = Status::Found;
    }
}
