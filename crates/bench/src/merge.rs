//! Diff and merge of the largest tile map and the largest scene.

use mapwright_core::json::{Json, parse};
use mapwright_testkit as kit;

use crate::measure::Bench;

pub fn run(bench: &Bench) {
    let run = |line: &str| bench.prepare(line);
    let measure = |what: &str, [base, ours, theirs]: [&str; 3], output: &str| {
        bench.mapwright(&format!("diff {what}"), &[&"diff", &base, &ours]);
        bench.mapwright(&format!("merge {what}"), &[&"merge", &base, &ours, &theirs, &"-o", &output]);
    };
    run("demo demo");
    run("edit demo/rpgmaker/Data/Map001.rvdata2 -o base.rvdata2 set settings width=500 height=500");
    run("edit base.rvdata2 paint ground 0,30,500,470 A2:0");
    run("edit base.rvdata2 -o ours.rvdata2 paint ground 50,50,200,200 A1:0");
    run("edit base.rvdata2 -o theirs.rvdata2 paint ground 250,100,200,200 A1:0");
    measure("a 500x500 map", ["base.rvdata2", "ours.rvdata2", "theirs.rvdata2"], "out/merged.rvdata2");

    let scene = kit::corpus_files("ratchet", &["unity"]).into_iter().max_by_key(|file| file.size()).unwrap();
    std::fs::write(bench.path("base.unity"), scene.read().unwrap()).unwrap();
    let ties: Json = parse(run("list base.unity --kind tie --json").as_bytes()).unwrap();
    for (tie, side) in ["ours", "theirs"].into_iter().enumerate() {
        run(&format!(
            "edit base.unity -o {side}.unity move {} --by 1,2,3",
            ties["objects"][tie]["address"].as_str().unwrap()
        ));
    }
    measure(&scene.name(), ["base.unity", "ours.unity", "theirs.unity"], "out/merged.unity");
}
