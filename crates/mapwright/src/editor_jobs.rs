//! The long jobs that the editor's page can start.

use mapwright_core::files::{OutputFile, zip};
use mapwright_core::{Error, Findings, Property, Result};
use mapwright_editor::{Job, JobInput, Product};

use crate::{ConvertOptions, Level, formats};

/// The ids of the formats to export to, the usual one first.
const SPATIAL_FORMATS: [&str; 5] = ["glb", "gltf", "obj", "wrack", "html"];
const TILE_FORMATS: [&str; 2] = ["tmx", "html"];

pub(crate) fn offered(level: &Level) -> Vec<Job> {
    vec![export_job(level)]
}

pub(crate) fn run(level: &Level, job: &str, input: &JobInput) -> Result<Product> {
    match job {
        "export" => export(level, input),
        _ => Err(Error::new("edit/unsupported", format!("there is no job `{job}`"))),
    }
}

fn export_formats(level: &Level) -> Vec<&'static mapwright_core::Format> {
    let is_tiled = level.document.kinds().iter().any(|kind| kind.name == "tiles");
    let ids = if is_tiled { &TILE_FORMATS[..] } else { &SPATIAL_FORMATS };
    ids.iter().filter_map(|id| formats::all().find(|format| format.id == *id)).collect()
}

fn export_job(level: &Level) -> Job {
    let choices: Vec<_> = (0..).zip(export_formats(level).iter().map(|format| format.title)).collect();
    Job {
        name: "export",
        help: "Converts the level as it is now, unsaved edits included. Several files come as one zip.",
        parameters: vec![Property::choice("format", 0, &choices)],
        takes_lamps: false,
        is_preview: false,
    }
}

fn export(level: &Level, input: &JobInput) -> Result<Product> {
    let chosen = export_formats(level).get(input.values.get("format")?.integer::<usize>()?).copied();
    let format = chosen.ok_or_else(|| Error::new("format/unknown", "that is not one of the formats on offer"))?;
    let (stem, mut findings) = (level.name_for_files(), Findings::default());
    let files =
        level.export(format, &format!("{stem}.{}", format.extensions[0]), &ConvertOptions::new(), &mut findings)?;
    let (name, bytes) = match &files[..] {
        [only @ OutputFile { path, .. }] if !path.contains('/') => {
            (path.clone(), only.bytes().unwrap_or_default().into())
        }
        _ => (format!("{stem}.zip"), zip::pack(&files)?),
    };
    Ok(Product::Download { name, bytes, findings: findings.to_vec() })
}
