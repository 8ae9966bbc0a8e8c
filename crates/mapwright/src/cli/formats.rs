//! `mapwright formats`.

use mapwright_core::json::json;
use mapwright_core::{Format, Result};

use super::report::Report;
use crate::formats;

fn abilities(format: &Format) -> [(&'static str, bool); 3] {
    let packs = format.archive.as_ref().is_some_and(|archive| archive.pack.is_some());
    [
        ("read", format.reading.is_some() || format.archive.is_some()),
        ("write", format.export.is_some() || format.editable || packs),
        ("edit", format.editable),
    ]
}

pub(super) fn run(report: &mut Report) -> Result<()> {
    let mut rows = vec![["FORMAT", "WHAT IT IS", "CAN", "VERIFIED ON"].map(String::from)];
    let mut described = Vec::new();
    for format in formats::all() {
        let can: Vec<&str> = abilities(format).into_iter().filter(|(_, can)| *can).map(|(name, _)| name).collect();
        rows.push([format.id, format.title, &can.join(" "), format.verified].map(String::from));
        let mut entry = json!({ "id": format.id, "title": format.title, "extensions": format.extensions });
        abilities(format).into_iter().for_each(|(name, can)| entry[name] = can.into());
        entry["verified"] = format.verified.into();
        described.push(entry);
    }
    report.table(&rows);
    report.data("formats", described);
    Ok(())
}
