//! Converting a real tile, and flooding more and more tiles.

use glam::DVec2;
use mapwright_core::files::{Backup, save_file};
use mapwright_testkit::corpus;
use mapwright_wow::{NewBody, Tile, TilePlace};

use crate::measure::Bench;

const FIRST: TilePlace = TilePlace { column: 20, row: 20 };

pub fn run(bench: &Bench) {
    bench.mapwright(
        "convert Northrend_37_25.adt to GLB",
        &[&"convert", &corpus("wow/adt/Northrend_37_25.adt"), &"out/tile.glb"],
    );
    let save = |name: String, bytes: Vec<u8>| save_file(&bench.path(&name), &bytes, Backup::None).unwrap();
    for side in [2, 5, 10] {
        for place in
            (0..side * side).map(|at| TilePlace { column: FIRST.column + at % side, row: FIRST.row + at / side })
        {
            let hills = |at: DVec2| 10.0 * (at.x / 40.0).sin() * (at.y / 50.0).cos();
            save(format!("{side}/Map_{place}.adt"), Tile::with_ground(place, hills).unwrap().encode());
        }
        let outline =
            [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| FIRST.point(corner * 128.0 * f64::from(side)));
        let sea = NewBody { outline: &outline, height: 2.0, liquid_type: "water", block_size: 200.0 };
        save("sea.wlw".into(), sea.build().unwrap().encode().unwrap());
        let label = format!("flood {} tiles", side * side);
        bench.mapwright(&label, &[&"wow", &"flood", &"sea.wlw", &"--tiles", &side.to_string(), &"-o", &"out"]);
    }
}
