//! `mapwright dungeon`.

use std::path::PathBuf;

use clap::Args;
use mapwright_core::files::{Backup, save_file};
use mapwright_core::text::counted;
use mapwright_core::{Result, Severity};
use mapwright_dungeon::{Floor, Request};

use super::arguments::{Opening, Saving};
use super::report::Report;
use crate::check::new_faults;

/// Generate dungeon floors from the rooms of an RPG Maker project
#[derive(Args)]
#[command(after_help = "Example:\n  mapwright dungeon MyGame --seed 7 --preview floors.png")]
pub(super) struct Dungeon {
    /// The project's folder
    project: PathBuf,
    /// The name in the ruleset's `<dungeon: NAME>`, where there are several
    #[arg(long, value_name = "NAME")]
    ruleset: Option<String>,
    /// Decides all that is left to chance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many versions of each floor to make; the stairs pick one at random
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=999))]
    variants: u32,
    /// Write a whole copy of the project here, and leave the input alone
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Draw the first floors
    #[arg(long, value_name = "OUT.png")]
    preview: Option<PathBuf>,
    /// Change no map
    #[arg(long)]
    dry_run: bool,
    /// Replace generated maps even if they were edited since
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    opening: Opening,
}

impl Dungeon {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let Self { ruleset, seed, variants, force, .. } = self;
        let request = Request { ruleset, seed, variants, force, ..Request::default() };
        let project = self.opening.open(&self.project, report)?;
        let dungeon = project.dungeon(&request, &mut report.findings)?;
        let faults = new_faults(&project, &dungeon.level);
        report.findings.extend(faults.into_iter().filter(|fault| fault.severity == Severity::Warning));
        let preview = self.preview.as_ref().map(|_| dungeon.preview(&mut report.findings)).transpose()?;
        let mut files =
            if self.dry_run { Vec::new() } else { self.saving.save(&dungeon.level, self.output.as_deref())? };
        for (path, picture) in self.preview.into_iter().zip(preview) {
            save_file(&path, &picture.png(), Backup::None)?;
            files.insert(0, path);
        }
        report.table(&dungeon.floors.iter().map(row).collect::<Vec<_>>());
        report.data("floors", &dungeon.floors);
        if let Some(map) = dungeon.gateway {
            report.line(format!("the gateway is map/{map}: a transfer to its cell 0,0 leads the player in"));
            report.data("gateway", map);
        }
        if self.dry_run && files.is_empty() {
            report.data("files", files);
        } else {
            report.saved(&files, self.saving.backup());
        }
        if self.dry_run {
            report.line("this was a dry run: no map was changed");
        }
        Ok(())
    }
}

fn row(floor: &Floor) -> [String; 5] {
    let cell = |what: &str, [x, y]: [i32; 2]| format!("{what} {x},{y}");
    [
        format!("floor {}", floor.floor),
        format!("map/{}", floor.map),
        counted(floor.rooms.len(), "room"),
        cell("start", floor.start),
        cell("exit", floor.exit),
    ]
}
