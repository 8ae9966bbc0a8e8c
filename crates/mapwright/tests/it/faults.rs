//! What happens to a user's files when the system fails.

#![cfg(unix)]

use std::io::Read;
use std::process::{Command, Stdio};

use mapwright_core::files::Location;

use crate::sandbox::Sandbox;

fn snapshot(sandbox: &Sandbox) -> Vec<mapwright_core::files::OutputFile> {
    Location::on_disk(sandbox.path("rpgmaker")).unwrap().contents().unwrap()
}

/// Runs the program with files limited to a few kilobytes. `trap` says whether passing that fails a write, as a full
/// disk does, or kills the process in the middle of its save.
fn run_with_little_space(sandbox: &Sandbox, trap: &str) -> Option<i32> {
    let script = format!("{trap} ulimit -c 0; ulimit -f 16; exec \"$0\" dungeon rpgmaker --seed 2");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_mapwright")])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap()
        .status
        .code()
}

#[test]
fn a_full_disk_or_a_kill_leaves_the_project_as_it_was() {
    let sandbox = Sandbox::with_samples();
    sandbox.line(0, "dungeon rpgmaker --no-backup");
    let before = snapshot(&sandbox);
    assert_eq!(run_with_little_space(&sandbox, "trap '' XFSZ;"), Some(2));
    assert!(snapshot(&sandbox) == before);
    assert_eq!(run_with_little_space(&sandbox, ""), None);
    assert_eq!(crate::sandbox::codes(&sandbox.line(0, "info rpgmaker")), ["file/recovered"]);
    assert!(snapshot(&sandbox) == before);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::with_samples();
    sandbox.line(0, "convert doom/keep.wad keep.map");
    let mut child = sandbox
        .command()
        .args(["list", "keep.map", "--json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 1]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
