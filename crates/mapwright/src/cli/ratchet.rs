//! `mapwright ratchet`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use glam::DVec3;
use mapwright_core::text::{counted, some_of};
use mapwright_core::{Address, Error, Findings, Result, SceneRequest, Severity};
use mapwright_light::{Cells, Progress, visibility};
use mapwright_ratchet::{Octant, Project};
use serde_json::json;

use super::arguments::{Numbers, Opening, Saving};
use super::report::Report;
use crate::Level;

const EXAMPLES: &str = "Examples:
  mapwright ratchet octants MyMap tie/2371599
  mapwright ratchet visible MyMap --from 240,82,400
  mapwright ratchet occlusion MyMap tie/2371599";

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
    Occlusion(Occlusion),
}

/// Work out from which octants ties and tfrags are seen, and write their occlusion lists
#[derive(Args)]
#[command(after_help = EXAMPLES)]
struct Occlusion {
    /// The project's folder or scene
    #[arg(value_name = "PROJECT")]
    path: PathBuf,
    /// The ties and tfrags to work out [default: those that have no list]
    #[arg(value_name = "ADDRESS")]
    addresses: Vec<String>,
    /// Replace the list of every tie and tfrag
    #[arg(long, conflicts_with = "addresses")]
    all: bool,
    /// Write a copy of the project here, and leave it as it is
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Only report
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    saving: Saving,
}

impl Ratchet {
    pub fn run(self, report: &mut Report) -> Result<()> {
        match self.job {
            Job::Octants { path, address } => octants(&self.opening.open(&path, report)?, address, report),
            Job::Visible { path, from } => visible(&self.opening.open(&path, report)?, &from.0, report),
            Job::Occlusion(job) => job.run(&self.opening.open(&job.path, report)?, report),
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

impl Occlusion {
    fn run(&self, level: &Level, report: &mut Report) -> Result<()> {
        let project = project(level)?;
        let (objects, octants) = (self.objects(level, project)?, project.octants());
        if octants.is_empty() && !objects.is_empty() {
            let error = Error::new("ratchet/no-octants", "the level has no octants for the camera to be in");
            return Err(error
                .in_file(level.location.path())
                .advise("add an occlusion volume around the playable area"));
        }
        let lists = seen_from(level, &objects, &octants, report)?;
        let row = |(address, list): (&Address, &Vec<Octant>)| {
            [address.to_string(), format!("seen from {} of {}", list.len(), counted(octants.len(), "octant"))]
        };
        report.table(&objects.iter().zip(&lists).map(row).collect::<Vec<_>>());
        let entry =
            |(address, list): (&Address, &Vec<Octant>)| json!({ "address": address, "seen_from_octants": list.len() });
        report.data("objects", objects.iter().zip(&lists).map(entry).collect::<Vec<_>>());
        if objects.is_empty() {
            report.line("every tie and tfrag has a list; name those to work out again, or give --all");
        }
        if self.dry_run {
            return Ok(());
        }
        let operations: Vec<_> =
            objects.into_iter().zip(&lists).map(|(at, list)| Project::set_octants(at, list)).collect();
        let edited = level.edit(&operations)?;
        report.findings.extend(edited.findings);
        report.files(&match &self.output {
            Some(output) => edited.level.save_as(output)?,
            None => edited.level.save(self.saving.backup())?,
        });
        Ok(())
    }

    /// The objects that are named, or else those that need a list.
    fn objects(&self, level: &Level, project: &Project) -> Result<Vec<Address>> {
        let named = self.addresses.iter().map(|name| Ok(level.document.require(&name.as_str().into())?.address));
        let mut objects = named.collect::<Result<Vec<_>>>()?;
        objects.iter().try_for_each(|address| project.octants_of(address).map(drop))?;
        for address in project.occluded().filter(|_| self.addresses.is_empty()) {
            if self.all || project.octants_of(&address)?.is_none() {
                objects.push(address);
            }
        }
        Ok(objects)
    }
}

/// For each object, the octants from which it may be seen.
fn seen_from(level: &Level, objects: &[Address], octants: &[Octant], report: &mut Report) -> Result<Vec<Vec<Octant>>> {
    let mut met = Findings::default();
    let mut scene = level.scene(&SceneRequest::default(), &mut met)?;
    report.findings.extend(met.into_iter().filter(|finding| finding.severity != Severity::Hint));
    // Mobys move, and shrubs vanish with distance, so neither can be trusted to hide anything.
    scene.nodes.retain(|group| matches!(group.kind, "tie" | "tfrag"));
    let centres: Vec<_> = octants.iter().map(|octant| scene.native_axes * octant.centre().as_vec3()).collect();
    let (cells, progress) = (Cells { centres: &centres, size: Octant::SIZE as f32 }, Progress::default());
    let lists = super::bake::watch(report, &progress, || visibility(&scene, objects, cells, &progress))?;
    Ok(lists.into_iter().map(|cells| cells.into_iter().map(|cell| octants[cell]).collect()).collect())
}
