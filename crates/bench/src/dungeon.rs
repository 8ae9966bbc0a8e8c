//! Generating one floor.

use mapwright_core::Findings;
use mapwright_core::files::{Assets, Location};
use mapwright_dungeon::{Request, generate};
use mapwright_rpgmaker::{Edition, Project, sample_dungeon};

use crate::measure::{Bench, figure, time};

const RULESET: u32 = 4;

/// Makes the sample's ruleset ask for floors of 36 rooms.
pub fn ask_for_floors(sample: &mut Project, floors: u32) {
    let note = format!("{}<floors: {floors}><grid: 6x6><layout: grid>", sample.map(RULESET).unwrap().note());
    sample.map_mut(RULESET).unwrap().set_note(&note);
}

pub fn run(_: &Bench) {
    let files = sample_dungeon(Edition::Ace).unwrap();
    let mut base = Project::open(&Location::in_memory("sample", files), &Assets::default()).unwrap();
    ask_for_floors(&mut base, 1);
    let generated = || {
        let mut project = base.clone();
        let floors = generate(&mut project, &Request::default(), &mut Findings::default()).unwrap().floors;
        project.map(floors[0].map).unwrap().size()
    };
    time("read the rooms and generate a floor of 36", generated);
    figure("its size", format!("{:?}", generated()));
}
