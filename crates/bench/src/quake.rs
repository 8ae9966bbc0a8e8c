//! Reading a Quake 3 level beside assimp, and compiling brush sources.
//!
//! `ASSIMP_LIBRARY` names assimp 6's shared library, as from `micromamba create -p DIR -c conda-forge assimp`.

use std::process::Command;

use mapwright_core::files::{Location, OutputFile, zip};
use mapwright_core::{Findings, SceneRequest};
use mapwright_testkit as kit;

use crate::measure::{Bench, figure, time};

/// Prints the median seconds of an import with no post-processing, and so with no validation.
const ASSIMP: &str = "
import ctypes, sys, time
assimp = ctypes.CDLL(sys.argv[1])
assimp.aiImportFile.restype = ctypes.c_void_p
def once():
    start = time.perf_counter()
    scene = assimp.aiImportFile(sys.argv[2].encode(), 0)
    seconds = time.perf_counter() - start
    assert scene, 'assimp refused the level'
    assimp.aiReleaseImport(ctypes.c_void_p(scene))
    return seconds
print(sorted(once() for _ in range(11))[5])
";

pub fn run(bench: &Bench) {
    let library = std::env::var("ASSIMP_LIBRARY").expect("ASSIMP_LIBRARY names libassimp.so");
    for name in ["oacmpdm5", "oacmpdm8", "q3dm6ish"] {
        beside_assimp(bench, name, &library);
    }
    bench.mapwright("convert lq_e3m4.map to glTF", &[&"convert", &kit::corpus("quake/map/lq_e3m4.map"), &"out/a.glb"]);
    bench.mapwright("convert lq_e3m4.map to Wrack", &[&"convert", &kit::corpus("quake/map/lq_e3m4.map"), &"out/a.map"]);
    for side in [50, 158] {
        std::fs::write(bench.path("hall.map"), hall(side)).unwrap();
        bench
            .mapwright(&format!("convert a hall of {} pillars", side * side), &[&"convert", &"hall.map", &"out/a.glb"]);
    }
}

/// Assimp reads a level only from a pk3, so both get the same one, with the level alone in it.
fn beside_assimp(bench: &Bench, name: &str, library: &str) {
    let (loose, pk3) = (kit::corpus(&format!("quake3/{name}.bsp")), bench.path(&format!("{name}.pk3")));
    let member = OutputFile::new(format!("maps/{name}.bsp"), std::fs::read(&loose).unwrap());
    std::fs::write(&pk3, zip::pack(&[member]).unwrap()).unwrap();
    let read = |file: &Location| {
        kit::open(&mapwright_quake::BSP, file)
            .unwrap()
            .scene(&SceneRequest::default(), &mut Findings::default())
            .unwrap()
    };
    let from_file = time(&format!("read {name}.bsp into a scene"), || read(&Location::on_disk(&loose).unwrap()));
    let from_pk3 = time("  the same from a pk3", || {
        let file = Location::on_disk(&pk3).unwrap();
        read(&Location::mounted(&file, zip::mount(&file).unwrap()).files()[0])
    });
    let peer: f64 = kit::run(Command::new("python3").args(["-c", ASSIMP, library]).arg(&pk3)).trim().parse().unwrap();
    let ratios = format!("{:.1} times the file, {:.1} times the pk3", peer / from_file, peer / from_pk3);
    figure("  assimp, from the pk3", format!("{:8.2} ms: {ratios}", peer * 1000.0));
}

/// One floor with pillars on it, which is the hard case for removing buried faces.
fn hall(side: i32) -> String {
    let block = |[x, y, z]: [i32; 3], [a, b, c]: [i32; 3]| {
        let corner = |bits: usize| format!("( {} {} {} )", [x, a][bits & 1], [y, b][bits >> 1 & 1], [z, c][bits >> 2]);
        let sides = [[0, 2, 4], [1, 5, 3], [0, 4, 1], [2, 3, 6], [0, 1, 2], [4, 6, 5]];
        format!("{{\n{}}}\n", sides.map(|side| side.map(corner).join(" ") + " stone 0 0 0 1 1\n").concat())
    };
    let pillar = |index: i32| {
        let (x, y) = (index % side * 64, index / side * 64);
        block([x, y, 0], [x + 32, y + 32, 64 + index % 7 * 8])
    };
    let pillars: String = (0..side * side).map(pillar).collect();
    format!("{{\n\"classname\" \"worldspawn\"\n{}{pillars}}}\n", block([0, 0, -16], [side * 64, side * 64, 0]))
}
