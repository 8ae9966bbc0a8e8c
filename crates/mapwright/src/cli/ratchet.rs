//! `mapwright ratchet`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use glam::DVec3;
use mapwright_core::text::{counted, some_of};
use mapwright_core::{Address, Error, Result};
use mapwright_ratchet::{Octant, Project};

use super::arguments::{Numbers, Opening};
use super::report::Report;
use crate::Level;

const EXAMPLES: &str = "Examples:
  mapwright ratchet octants MyMap tie/2371599
  mapwright ratchet visible MyMap --from 240,82,400";

/// Jobs for Ratchet & Clank's Forge projects
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Ratchet {
    #[command(subcommand)]
    job: Job,
    #[command(flatten)]
    opening: Opening,
}

#[derive(Subcommand)]
enum Job {
    /// List the level's octants, or those from which one tie or tfrag is drawn
    #[command(after_help = EXAMPLES)]
    Octants {
        /// The project's folder or scene
        path: PathBuf,
        /// A tie or tfrag
        address: Option<String>,
    },
    /// List the ties and tfrags that are drawn when the camera is at a point
    #[command(after_help = EXAMPLES)]
    Visible {
        /// The project's folder or scene
        path: PathBuf,
        /// The point, as `list` prints positions
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
        from: Numbers<f64>,
    },
}

impl Ratchet {
    pub fn run(self, report: &mut Report) -> Result<()> {
        match self.job {
            Job::Octants { path, address } => octants(&self.opening.open(&path, report)?, address, report),
            Job::Visible { path, from } => visible(&self.opening.open(&path, report)?, &from.0, report),
        }
    }
}

fn project(level: &Level) -> Result<&Project> {
    level.document.downcast().ok_or_else(|| {
        let message = format!("this is a {}, not a Forge project", level.document.format().title);
        Error::new("ratchet/not-forge", message).in_file(level.location.path())
    })
}

fn octants(level: &Level, address: Option<String>, report: &mut Report) -> Result<()> {
    let project = project(level)?;
    let octants = match address.map(Address::from) {
        None => project.octants(),
        Some(address) => project.octants_of(&level.document.require(&address)?.address)?.ok_or_else(|| {
            let error = Error::new("ratchet/missing-occlusion", "its occlusion list is missing");
            error.at(address).in_file(level.location.path())
        })?,
    };
    octants.iter().for_each(|octant| report.line(some_of(octant.0, 3).replace(' ', "")));
    report.line(counted(octants.len(), "octant"));
    report.data("octants", octants.iter().map(|octant| octant.0).collect::<Vec<_>>());
    Ok(())
}

fn visible(level: &Level, from: &[f64], report: &mut Report) -> Result<()> {
    let point = <[f64; 3]>::try_from(from).map(DVec3::from).ok().filter(|point| point.is_finite());
    let octant = Octant::around(point.ok_or_else(|| Error::new("usage/arguments", "--from takes X,Y,Z"))?);
    let seen = project(level)?.seen_from(octant, &mut report.findings)?;
    let rows: Vec<[String; 2]> = seen.iter().map(|entry| [entry.address.to_string(), entry.name.clone()]).collect();
    report.table(&rows);
    report.line(format!("{} drawn from the octant at {}", counted(seen.len(), "object"), some_of(octant.0, 3)));
    report.data("octant", octant.0);
    report.data("objects", seen);
    Ok(())
}
