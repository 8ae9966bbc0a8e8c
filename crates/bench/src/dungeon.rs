//! Generating one floor.

use mapwright_core::Findings;
use mapwright_core::files::{Assets, Location};
use mapwright_dungeon::{Request, generate};
use mapwright_rpgmaker::{Edition, Project, sample_dungeon};

use crate::measure::{Bench, figure, time};

const RULESET: u32 = 4;

pub fn run(_: &Bench) {
    let files = sample_dungeon(Edition::Ace).unwrap();
    let mut base = Project::open(&Location::in_memory("sample", files), &Assets::default()).unwrap();
    let note = format!("{}<floors: 1><grid: 6x6><layout: grid>", base.map(RULESET).unwrap().note());
    base.map_mut(RULESET).unwrap().set_note(&note);
    let generated = || {
        let mut project = base.clone();
        let floors = generate(&mut project, &Request::default(), &mut Findings::default()).unwrap();
        project.map(floors[0].map).unwrap().size()
    };
    time("read the rooms and generate a floor of 36", generated);
    figure("its size", format!("{:?}", generated()));
}
