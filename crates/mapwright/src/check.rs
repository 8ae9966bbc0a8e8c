//! Checking many files at once, and mending what is safe.

use std::path::PathBuf;

use mapwright_core::files::{Backup, Location};
use mapwright_core::{Finding, Findings, Format, Operation, Place, Result, Severity};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::{self, Detected};
use crate::open::locate;
use crate::{Level, OpenOptions};

/// One fix can uncover another, but not without end.
const FIX_ROUNDS: usize = 8;

#[derive(Default)]
pub(crate) struct Checked {
    pub levels: usize,
    pub findings: Findings,
    /// The labels of the fixes that were made, each with its file.
    pub fixed: Vec<(PathBuf, String)>,
}

/// Checks each path, and every level at any depth in a folder that is no project. `fix` says how to save repairs.
pub(crate) fn check_paths(paths: &[PathBuf], options: &OpenOptions, fix: Option<Backup>) -> Result<Checked> {
    let (opener, mut checked, mut targets) = (options.opener()?, Checked::default(), Vec::new());
    for path in paths {
        let location = locate(path, &mut checked.findings)?;
        match formats::detect(&location)? {
            Detected::Unknown(_) if location.is_folder() => gather(&location, &[], &mut targets, &mut checked.findings),
            Detected::Unknown(error) | Detected::Refused(error) => return Err(error),
            Detected::Readable(format) => take(location, format, &mut targets, &mut checked.findings),
            _ => targets.push(location),
        }
    }
    let check = |location: &Location| {
        let mut labels = Vec::new();
        let level = options.open_with(&opener, location.clone(), Findings::default());
        let level = level.and_then(|level| match fix {
            Some(backup) => mend(level, backup, &mut labels),
            None => Ok(level),
        });
        (level.map_or_else(|error| vec![error.into()], |level| level.check()), labels)
    };
    // Two levels can share a file, so repairs are made one after another.
    let results: Vec<_> =
        if fix.is_some() { targets.iter().map(check).collect() } else { targets.par_iter().map(check).collect() };
    let mut seen = FxHashSet::default();
    for (location, (findings, labels)) in targets.iter().zip(results) {
        // Several files can open as one level, such as a race's text and its actors.
        checked
            .findings
            .extend(findings.into_iter().filter(|finding| seen.insert((finding.code, finding.to_string()))));
        checked.fixed.extend(labels.into_iter().map(|label| (location.path().to_owned(), label)));
    }
    Ok(Checked { levels: targets.len(), ..checked })
}

/// What `check` finds in an edited level more often than before the edit. The edit was done, so none is an error.
pub(crate) fn new_faults(before: &Level, after: &Level) -> Vec<Finding> {
    let mut faults = after.check();
    let old = if faults.is_empty() { Vec::new() } else { before.check() };
    let tally = |all: &[Finding]| {
        let mut counts = FxHashMap::<_, usize>::default();
        all.iter().for_each(|finding| *counts.entry(finding.code).or_default() += finding.count);
        counts
    };
    let (old_counts, new_counts) = (tally(&old), tally(&faults));
    let known: FxHashSet<_> = old.iter().map(|finding| (&finding.message, finding.count)).collect();
    faults.retain(|fault| {
        new_counts.get(fault.code) > old_counts.get(fault.code) && !known.contains(&(&fault.message, fault.count))
    });
    let earlier: FxHashMap<_, _> = old.iter().map(|finding| (&finding.message, finding)).collect();
    for fault in &mut faults {
        fault.severity = fault.severity.min(Severity::Warning);
        earlier.get(&fault.message).into_iter().for_each(|old| keep_new_places(fault, old));
    }
    faults
}

/// Drops the places that a folded finding had before, where they can be told from the new ones.
fn keep_new_places(fault: &mut Finding, old: &Finding) {
    let is_old = |place: &&Place| old.place.iter().chain(&old.also).any(|known| known == *place);
    let new: Vec<Place> = fault.place.iter().chain(&fault.also).filter(|place| !is_old(place)).cloned().collect();
    if new.len() + old.count == fault.count {
        (fault.count, fault.place, fault.also) = (new.len(), new.first().cloned(), new.into_iter().skip(1).collect());
    }
}

fn take(level: Location, format: &Format, targets: &mut Vec<Location>, findings: &mut Findings) {
    targets.push(level.clone());
    if !format.loose_files.is_empty() {
        gather(&level, format.loose_files, targets, findings);
    }
}

/// Collects the levels in a folder, but for its own files of the formats `except`.
fn gather(folder: &Location, except: &[&Format], targets: &mut Vec<Location>, findings: &mut Findings) {
    for child in folder.children().into_iter().filter(|child| !child.is_skipped_folder() && child.extension() != "bak")
    {
        match formats::detect(&child) {
            Ok(Detected::Readable(format)) if !format.is_level => {}
            Ok(Detected::Readable(format)) if except.iter().any(|own| own.id == format.id) => {}
            Ok(Detected::Readable(format)) => take(child, format, targets, findings),
            Ok(Detected::Archive(_)) => targets.push(child),
            Ok(Detected::Unknown(_)) if child.is_folder() => gather(&child, &[], targets, findings),
            Ok(Detected::Unknown(_)) => {}
            Ok(Detected::Refused(error)) | Err(error) => {
                findings.push(Finding::from(error).with_severity(Severity::Warning))
            }
        }
    }
}

fn mend(mut level: Level, backup: Backup, labels: &mut Vec<String>) -> Result<Level> {
    let mut made = Vec::new();
    for _ in 0..FIX_ROUNDS {
        let fixes: Vec<_> = level.check().into_iter().filter_map(|finding| finding.fix).collect();
        // Fixes that get in each other's way are made one a round.
        let mut attempts = std::iter::once(&fixes[..]).chain(fixes.chunks(1)).filter(|fixes| !fixes.is_empty());
        let Some((edited, fixes)) = attempts.find_map(|fixes| {
            let operations: Vec<Operation> = fixes.iter().flat_map(|fix| fix.operations.clone()).collect();
            Some((level.edit(&operations).ok()?, fixes))
        }) else {
            break;
        };
        made.extend(fixes.iter().map(|fix| fix.label.clone()));
        level = edited.level;
    }
    if !made.is_empty() {
        level.save(backup)?;
    }
    labels.extend(made);
    Ok(level)
}
