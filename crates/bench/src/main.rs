//! Mapwright's benchmarks, each beside its peer: `cargo run --release -p mapwright-bench [GROUP...]`.

mod carmageddon;
mod doom;
mod dungeon;
mod editor;
mod light;
mod light_embree;
mod light_rays;
mod measure;
mod merge;
mod quake;
mod ratchet;
mod rpgmaker;
mod wow;

use std::process::Command;

use measure::Bench;

/// A group's name, and the function that runs it.
type Group = (&'static str, fn(&Bench));

const GROUPS: &[Group] = &[
    ("carmageddon", carmageddon::run),
    ("dungeon", dungeon::run),
    ("light", light::run),
    ("merge", merge::run),
    ("doom", doom::run),
    ("quake", quake::run),
    ("editor", editor::run),
    ("ratchet", ratchet::run),
    ("wow", wow::run),
    ("rpgmaker", rpgmaker::run),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names: Vec<&str> = GROUPS.iter().map(|&(name, _)| name).collect();
    assert!(wanted.iter().all(|name| names.contains(&name.as_str())), "the groups are {names:?}");
    let mut build = Command::new(env!("CARGO"));
    build
        .args(["build", "--release", "--quiet", "-p", "mapwright", "-p", "mapwright-bench"])
        .current_dir(mapwright_testkit::workspace());
    mapwright_testkit::run(&mut build);
    for (name, run) in GROUPS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        println!("\n{name}");
        run(&Bench::new());
    }
}
