//! RPG Maker's jobs, from the command line.

use crate::sandbox::{Sandbox, codes};

const VILLAGE: &str = "rpgmaker/Data/Map001.rvdata2";

#[test]
fn a_map_comes_back_from_a_dump_and_from_tiled() {
    let sandbox = Sandbox::with_samples();
    sandbox.line(0, &format!("dump {VILLAGE} map.json"));
    sandbox.line(0, "build map.json built.rvdata2");
    sandbox.line(0, "convert rpgmaker map.tmx --map village");
    sandbox.line(0, &format!("convert map.tmx tiled.rvdata2 --base {VILLAGE}"));
    assert!(["built.rvdata2", "tiled.rvdata2"].iter().all(|name| sandbox.read(name) == sandbox.read(VILLAGE)));
    assert_eq!(codes(&sandbox.line(2, "convert map.tmx alone.rvdata2")), ["usage/option"]);
}

#[test]
fn an_edit_in_place_touches_only_the_files_that_it_must() {
    let sandbox = Sandbox::with_samples();
    let report = sandbox.line(0, "edit rpgmaker --map 2 do settings shift by=0,-1");
    assert!(codes(&report).contains(&"rpgmaker/saved-games"));
    let has_backup = |name| sandbox.path(&format!("rpgmaker/Data/{name}.rvdata2.bak")).exists();
    assert_eq!(["Map001", "Map002", "Map003", "System"].map(has_backup), [true, true, false, false]);
    sandbox.line(0, "check rpgmaker --strict");
}

#[test]
fn reminders_come_only_when_they_apply() {
    let sandbox = Sandbox::with_samples();
    assert_eq!(codes(&sandbox.line(0, "edit rpgmaker --dry-run set map/1/event/1 name=New")), [""; 0]);
    let rename = r#"{"op": "set", "address": "map/1/event/1", "values": {"name": "New"}}"#;
    let bump = r#"{"op": "do", "address": "project", "action": "bump_version"}"#;
    sandbox.write("both.json", format!(r#"{{"version": 1, "operations": [{rename}, {bump}]}}"#));
    assert_eq!(codes(&sandbox.line(0, "edit rpgmaker --script both.json")), ["rpgmaker/close-editor"]);
}

#[test]
fn a_packed_game_draws_as_its_folder_does() {
    let sandbox = Sandbox::with_samples();
    sandbox.line(0, "pack rpgmaker game/Game.rgss3a");
    for (source, picture) in [("rpgmaker", "a.png"), ("game/Game.rgss3a", "b.png"), ("game", "c.png")] {
        assert!(codes(&sandbox.line(0, &format!("render {source} {picture} --map 2"))).is_empty());
        assert!(sandbox.read(picture) == sandbox.read("a.png"));
    }
}

#[test]
fn a_lone_map_is_drawn_in_flat_colours() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("lone.rvdata2", sandbox.read(VILLAGE));
    let report = sandbox.line(0, "render lone.rvdata2 map.png --overlay regions,shadows,passability,events,grid");
    assert_eq!(codes(&report), ["rpgmaker/missing-picture", "rpgmaker/missing-tileset"]);
}
