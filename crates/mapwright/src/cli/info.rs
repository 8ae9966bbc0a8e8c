//! `mapwright info`.

use std::path::PathBuf;

use clap::Args;
use mapwright_core::json::{Json, json, widen};
use mapwright_core::scene::{Bounds, Scene};
use mapwright_core::text::{counted, some_of};
use mapwright_core::{Findings, Result, SceneRequest};
use serde_json::Map;

use super::arguments::Opening;
use super::report::Report;
use crate::Level;
use crate::level::level_label;

/// Show a level's format, version, counts and bounds
#[derive(Args)]
#[command(after_help = "Example:\n  mapwright info freedoom1.wad --map E1M1")]
pub(super) struct Info {
    /// A file, a project's folder or an archive
    path: PathBuf,
    #[command(flatten)]
    opening: Opening,
}

impl Info {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let level = self.opening.open(&self.path, report)?;
        let facts: Map<_, _> =
            level.document.info().0.into_iter().map(|(name, fact)| (name.to_owned(), fact)).collect();
        let mut rows = vec![["format".to_owned(), level.document.format().title.to_owned()]];
        rows.extend(facts.iter().map(|(name, fact)| [name.replace('_', " "), in_words(fact)]));
        report.data("format", level.format());
        report.data("facts", facts);

        let counts = count_kinds(&level);
        rows.push(["objects".to_owned(), some_of(counts.iter().map(|&(kind, count)| tally(count, kind)), 100)]);
        report.data(
            "counts",
            counts.into_iter().map(|(kind, count)| (kind.to_owned(), count.into())).collect::<Map<_, Json>>(),
        );

        let maps = level.document.levels();
        rows.push(["maps".to_owned(), some_of(maps.iter().map(level_label), 100)]);
        report.data("maps", &maps);
        if let Some(scene) =
            maps.is_empty().then(|| level.scene(&SceneRequest::default(), &mut Findings::default()).ok()).flatten()
        {
            rows.extend(describe_scene(&level, &scene, report));
        }
        rows.retain(|[_, value]| !value.is_empty());
        report.table(&rows);
        Ok(())
    }
}

fn in_words(fact: &Json) -> String {
    match fact {
        Json::String(text) => text.clone(),
        Json::Null => String::new(),
        Json::Array(items) => some_of(items.iter().map(in_words), 100),
        other => other.to_string(),
    }
}

/// Some kinds, such as `settings`, are plural already.
fn tally(count: usize, kind: &str) -> String {
    let noun = kind.replace('_', " ");
    if noun.ends_with('s') { format!("{count} {noun}") } else { counted(count, &noun) }
}

fn count_kinds(level: &Level) -> Vec<(&'static str, usize)> {
    let entries = level.objects();
    let count = |kind: &'static str| (kind, entries.iter().filter(|entry| entry.kind == kind).count());
    level.document.kinds().into_iter().map(|kind| count(kind.name)).filter(|&(_, count)| count > 0).collect()
}

fn describe_scene(level: &Level, scene: &Scene, report: &mut Report) -> Vec<[String; 2]> {
    let overlays = level.overlay_names(scene);
    let mut rows = Vec::new();
    if !scene.bounds().is_empty() {
        let to_native = scene.native_axes.inverse();
        let bounds = Bounds::around(scene.bounds().corners().map(|corner| to_native * corner));
        let [min, max] = [bounds.min, bounds.max].map(|corner| corner.to_array().map(|number| widen(number) + 0.0));
        rows.push(["triangles".to_owned(), scene.triangle_count().to_string()]);
        rows.push(["bounds".to_owned(), format!("{} to {}", some_of(min, 3), some_of(max, 3))]);
        report.data("triangles", scene.triangle_count());
        report.data("bounds", json!({ "min": min, "max": max }));
    }
    rows.push(["overlays".to_owned(), overlays.join(", ")]);
    report.data("overlays", overlays);
    rows
}
