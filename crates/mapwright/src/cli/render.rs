//! `mapwright render`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use mapwright_core::files::Backup;
use mapwright_core::{Address, Result};

use super::arguments::{Opening, SceneFlags, size};
use super::convert::report_all;
use super::report::Report;
use crate::{RenderOptions, View};

const EXAMPLES: &str = "Examples:
  mapwright render freedoom1.wad e1m1.png --map E1M1 --view spawn
  mapwright render MyGame pictures --all --overlay regions,grid";

/// Draw a level as a PNG picture
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Render {
    /// A file, a project's folder or an archive
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The picture to write; with --all, a folder
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Leave out a kind of object; can be repeated
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    hide: Vec<String>,
    /// Draw every level
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(flatten)]
    scene: SceneFlags,
    #[command(flatten)]
    opening: Opening,
}

#[derive(Args)]
pub(super) struct PictureFlags {
    /// Where to look from
    #[arg(long, default_value = "iso")]
    view: ViewName,
    /// The size in pixels [default: 1920x1080, or a tile map's own]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Show only this object and what is around it
    #[arg(long, value_name = "ADDRESS")]
    zoom: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ViewName {
    Top,
    Iso,
    Spawn,
}

impl PictureFlags {
    pub fn options(&self) -> RenderOptions {
        let view = match self.view {
            ViewName::Top => View::Top,
            ViewName::Iso => View::Iso,
            ViewName::Spawn => View::Spawn,
        };
        let mut options = RenderOptions::new().view(view);
        (options.size, options.zoom) = (self.size, self.zoom.as_deref().map(Address::from));
        options
    }
}

impl Render {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let level = self.opening.open(&self.input, report)?;
        let mut options = self.hide.into_iter().fold(self.picture.options(), RenderOptions::hide);
        options.request = self.scene.request();
        if !self.all {
            report.written(level.render(&self.output, &options)?, Backup::None);
            return Ok(());
        }
        let progress = report.progress(level.maps().len());
        let all = level.for_each_level(&|| progress.inc(1), |_, level, stem, findings| {
            let written = level.render(self.output.join(format!("{stem}.png")), &options)?;
            findings.extend(written.findings);
            Ok(written.files)
        });
        report_all(all?, report);
        Ok(())
    }
}
