//! What must hold for every format.

use std::collections::HashSet;

use mapwright_core::files::Location;
use mapwright_core::{Document, Findings, Format, SceneRequest};

use crate::{Random, findings, open};

/// Asserts that every entry is an object of a declared kind with an address of its own, and that every editable
/// property takes its own value back.
pub fn assert_keeps_contract(document: &dyn Document) {
    let kinds: HashSet<&str> = document.kinds().iter().map(|kind| kind.name).collect();
    let mut seen = HashSet::new();
    for entry in document.entries() {
        let address = &entry.address;
        assert!(seen.insert(address.clone()), "{address} is listed twice");
        assert!(kinds.contains(entry.kind), "the kind of {address} is not declared");
        let object = document.object(address).unwrap_or_else(|| panic!("{address} is listed but not found"));
        assert_eq!((&object.address, object.kind), (address, entry.kind));
        let mut names = HashSet::new();
        for property in &object.properties {
            assert!(names.insert(&property.name), "{address} has two of {}", property.name);
            if property.editable {
                let back = property.coerce(&property.value.to_json());
                assert_eq!(back.ok().as_ref(), Some(&property.value), "{} of {address}", property.name);
            }
        }
    }
}

/// Opens `rounds` seeded corruptions of a file, and takes each that opens through check, scene and write.
/// A panic fails the test. Returns how many were refused.
pub fn assert_survives_damage(format: &Format, name: &str, bytes: &[u8], rounds: u64) -> usize {
    let is_refused = |&seed: &u64| {
        let damaged = damage(bytes, &mut Random(seed));
        open(format, &Location::memory_file(name, damaged)).map(|document| exercise(&*document)).is_err()
    };
    (0..rounds).filter(is_refused).count()
}

/// A file cut short, or with a few bytes changed.
pub fn damage(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    const PATTERNS: [&[u8]; 7] = [&[0; 4], &[255; 4], &[255, 255, 255, 127], &[0, 128], &[0, 0, 192, 127], b"9", b"\n"];
    let mut bytes = bytes.to_vec();
    for _ in 0..=random.below(3) {
        // Headers are where one byte matters most.
        let reach = if random.below(3) == 0 { bytes.len().min(256) } else { bytes.len() };
        let at = random.below(reach.max(1));
        let patch = match random.below(8) {
            0 => {
                bytes.truncate(at);
                continue;
            }
            1..=3 => random.bytes(1),
            _ => random.pick(&PATTERNS).to_vec(),
        };
        bytes.iter_mut().skip(at).zip(patch).for_each(|(old, new)| *old = new);
    }
    bytes
}

fn exercise(document: &dyn Document) {
    document.info();
    findings(document);
    for entry in document.entries() {
        document.object(&entry.address);
    }
    if let Some(snapshot) = document.snapshot() {
        _ = snapshot.write();
    }
    match document.levels().first() {
        Some(level) => _ = document.level(&level.name, &mut Findings::default()).map(|level| exercise(&*level)),
        None => _ = document.scene(&SceneRequest::default(), &mut Findings::default()).map(|scene| scene.bounds()),
    }
}
