//! `mapwright bake`.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::{Args, ValueEnum};
use mapwright_core::Result;
use mapwright_core::files::Backup;
use mapwright_light::Progress;

use super::arguments::{Exporting, Opening};
use super::report::Report;
use crate::{BakeOptions, Quality};

const EXAMPLES: &str = "Examples:
  mapwright bake freedoom1.wad e1m1.map --map E1M1
  mapwright bake mymap.map lit.map --lights lights.toml --quality final
  mapwright bake house.glb lit.glb --quality draft";

/// Light a level with shadows and bounced light, into a lightmap
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Bake {
    /// A file, a project's folder or an archive
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A Wrack map (.map, .wpk), a glTF file (.glb, .gltf) or only the atlas (.hdr)
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Trade time for finer texels and less noise
    #[arg(long, default_value = "normal")]
    quality: QualityName,
    /// Add the lights of this file
    #[arg(long, value_name = "FILE.toml")]
    lights: Option<PathBuf>,
    /// The side of a texel, in the level's units [default: by quality]
    #[arg(long, value_name = "N")]
    texel_size: Option<f32>,
    #[command(flatten)]
    exporting: Exporting,
    #[command(flatten)]
    opening: Opening,
}

#[derive(Clone, Copy, ValueEnum)]
enum QualityName {
    Draft,
    Normal,
    Final,
}

impl Bake {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let level = self.opening.open(&self.input, report)?;
        let options = BakeOptions::new().quality(match self.quality {
            QualityName::Draft => Quality::Draft,
            QualityName::Normal => Quality::Normal,
            QualityName::Final => Quality::Final,
        });
        let options = self.lights.into_iter().fold(options, BakeOptions::lights);
        let mut options = self.texel_size.into_iter().fold(options, BakeOptions::texel_size);
        options.convert = self.exporting.options();
        let (written, baked) = watch(report, &options.progress, || level.bake_to(&self.output, &options))?;
        let (width, height) = (baked.atlas.width, baked.atlas.height);
        report.line(format!("baked light on {width}x{height} texels, each {:.3} units wide", baked.texel_size));
        report.data("lightmap", [width, height]);
        report.data("texel_size", baked.texel_size);
        report.written(written, Backup::Keep);
        Ok(())
    }
}

/// Runs a job while a bar shows its progress.
pub(super) fn watch<T>(report: &Report, progress: &Progress, job: impl FnOnce() -> T) -> T {
    const STEPS: usize = 1000;
    let bar = report.progress(STEPS);
    std::thread::scope(|scope| {
        let (_running, stopped) = mpsc::channel::<()>();
        scope.spawn(move || {
            while stopped.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * STEPS as f64) as u64);
            }
        });
        job()
    })
}
