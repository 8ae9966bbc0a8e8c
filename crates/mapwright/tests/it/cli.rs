//! What holds for every command.

use crate::sandbox::{Sandbox, codes};

#[test]
fn every_failure_is_a_finding_with_status_2() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.xyz", "not a level");
    assert_eq!(codes(&sandbox.line(2, "info missing.wad")), ["file/not-found"]);
    assert_eq!(codes(&sandbox.line(2, "info notes.xyz")), ["format/unknown"]);
    assert_eq!(codes(&sandbox.line(2, "render a.wad a.png --size big")), ["usage/arguments"]);
    let output = sandbox.run(&["info", "notes.xyz"]);
    assert!(output.stdout.is_empty() && output.stderr.starts_with(b"error[format/unknown]: notes.xyz: "));
}

#[test]
fn every_sample_passes_the_check() {
    let report = Sandbox::with_samples().line(0, "check .");
    assert!(report["checked"].as_u64() > Some(0));
}

#[test]
fn a_folder_survives_pack_and_unpack() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/maps/Ünï code.txt", "text");
    sandbox.line(0, "pack mod mod.zip");
    sandbox.line(0, "unpack mod.zip again");
    assert_eq!(sandbox.read("again/maps/Ünï code.txt"), b"text");
}
