//! `mapwright demo`.

use std::path::{Path, PathBuf};

use clap::Args;
use mapwright_core::{Result, Sample};
use rayon::prelude::*;

use super::report::Report;
use crate::samples::{entry_of, samples};
use crate::{BakeOptions, ConvertOptions, Level, Quality, RenderOptions, write_samples};

/// The sample that the main job is run on.
const KEEP: &str = "doom/keep.wad";

/// Write the sample levels, run the main jobs on them, and say what to try next
#[derive(Args)]
#[command(after_help = "Example:\n  mapwright demo samples")]
pub(super) struct Demo {
    /// The folder to fill
    #[arg(value_name = "DIR", default_value = "mapwright-demo")]
    folder: PathBuf,
}

/// A file that was made, and what it is.
type Made = (PathBuf, String);

impl Demo {
    pub fn run(self, report: &mut Report) -> Result<()> {
        write_samples(&self.folder)?;
        let pictures = samples().par_iter().map(|sample| draw(sample, &self.folder)).collect::<Result<Vec<_>>>()?;
        let made = [convert_and_light(&self.folder)?, pictures.concat()].concat();
        report.table(&made.iter().map(|(path, what)| [path.display().to_string(), what.clone()]).collect::<Vec<_>>());
        report.data("files", made.iter().map(|(path, _)| path.to_string_lossy()).collect::<Vec<_>>());
        let path = |name: &str| self.folder.join(name).display().to_string();
        report.line("");
        report.line("Try next:");
        report.table(&[
            [format!("  mapwright open {}", path("wrack/keep.map")), "edit it in the browser".into()],
            [format!("  mapwright list {} settings", path("wrack/keep.map")), "see an object's properties".into()],
            [format!("  mapwright check {}", self.folder.display()), "check every level".into()],
            [format!("  mapwright dungeon {} --preview floors.png", path("rpgmaker")), "generate floors".into()],
        ]);
        Ok(())
    }
}

fn convert_and_light(folder: &Path) -> Result<Vec<Made>> {
    let [model, lit, picture] = ["keep.glb", "wrack/keep-lit.map", "doom-lit.png"].map(|name| folder.join(name));
    let keep = Level::open(folder.join(KEEP))?;
    keep.convert(&model, &ConvertOptions::new())?;
    keep.bake(&lit, &BakeOptions::new().quality(Quality::Draft))?;
    Level::open(&lit)?.render(&picture, &RenderOptions::new())?;
    let words = ["the Doom sample as glTF", "the same as a Wrack map with baked light", "a picture of that"];
    Ok([model, lit, picture].into_iter().zip(words.map(String::from)).collect())
}

fn draw(sample: &Sample, folder: &Path) -> Result<Vec<Made>> {
    let (entry, picture) = (entry_of(sample, folder), folder.join(format!("{}.png", sample.folder)));
    let level = sample.level.iter().try_fold(Level::open(&entry)?, |level, name| level.select(name))?;
    level.render(&picture, &RenderOptions::new())?;
    Ok(vec![(entry, format!("sample: {}", level.document.format().title)), (picture, "its picture".to_owned())])
}
