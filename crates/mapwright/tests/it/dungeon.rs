//! `mapwright dungeon`.

use std::process::Command;

use mapwright_testkit as kit;

use crate::sandbox::{Sandbox, codes};

#[test]
fn a_copy_gets_the_floors_and_an_edited_floor_is_not_replaced() {
    let sandbox = Sandbox::with_samples();
    let before = sandbox.read("rpgmaker/Data/MapInfos.rvdata2");
    let report = sandbox.line(0, "dungeon rpgmaker --seed 3 -o game --preview floors.png");
    assert_eq!(report["floors"].as_array().unwrap().len(), 3);
    assert_eq!(sandbox.read("rpgmaker/Data/MapInfos.rvdata2"), before);
    sandbox.line(0, "check game --strict");
    assert_eq!(sandbox.line(0, "dungeon game --seed 3")["files"].as_array().unwrap().len(), 0);
    sandbox.line(0, &format!("edit game set map/{}/event/1 name=Mine", report["floors"][0]["map"]));
    assert_eq!(codes(&sandbox.line(2, "dungeon game")), ["dungeon/edited"]);
    sandbox.line(0, "dungeon game --force");
}

#[test]
#[ignore = "needs ruby"]
fn ruby_loads_the_floors() {
    const COUNT_STAIRS: &str = "
require ARGV.shift
load_data(File.binread('Data/MapInfos.rvdata2')).each_key do |id|
  events = load_data(File.binread('Data/Map%03d.rvdata2' % id)).instance_variable_get(:@events)
  puts id if events.each_value.any? { _1.instance_variable_get(:@name) == 'Stairs down' }
end";
    let sandbox = Sandbox::with_samples();
    let floors = sandbox.line(0, "dungeon rpgmaker --variants 2")["floors"].clone();
    let mut ruby = Command::new("ruby");
    ruby.args(["-e", COUNT_STAIRS]).arg(kit::workspace().join("tools/rgss.rb")).current_dir(sandbox.path("rpgmaker"));
    assert_eq!(
        kit::run(&mut ruby),
        floors.as_array().unwrap().iter().map(|floor| format!("{}\n", floor["map"])).collect::<String>()
    );
}
