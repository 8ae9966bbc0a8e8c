//! VMF files inside others.

use glam::{Vec3, Vec3A};
use mapwright_quake::VMF;
use mapwright_testkit as kit;

use crate::{among, scene_of, triangles};

/// A block whose keys and values are given as `key=value;...`.
fn block(name: &str, keys: &str, inside: &str) -> String {
    let pairs = keys.split(';').filter_map(|pair| pair.split_once('='));
    let lines: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{name}\n{{\n{lines}{inside}}}\n")
}

/// A world with a cube from 0 to 8.
pub fn room() -> String {
    let corner = |bits: usize| format!("({} {} {})", (bits & 1) * 8, (bits >> 1 & 1) * 8, (bits >> 2) * 8);
    let side = |corners: [usize; 3]| {
        let plane = corners.map(corner).join(" ");
        block("side", &format!("plane={plane};material=a/wall;uaxis=[1 2 3 4] 1;vaxis=[3 1 -2 5] 2"), "")
    };
    let sides = [[0, 2, 4], [1, 5, 3], [0, 4, 1], [2, 3, 6], [0, 1, 2], [4, 6, 5]].map(side);
    block("world", "classname=worldspawn", &block("solid", "", &sides.concat()))
}

fn holding(instances: &[&str]) -> String {
    let entities = instances.iter().map(|keys| block("entity", &format!("classname=func_instance;{keys}"), ""));
    block("world", "classname=worldspawn", "") + &entities.collect::<String>()
}

#[test]
fn an_instance_is_turned_moved_and_named_by_each_that_holds_it() {
    let lamp = "classname=light_spot;targetname=lamp;origin=16 0 0;angles=-45 0 0;pitch=-45;_light=$tint";
    let part = room() + &block("entity", lamp, "");
    let middle = holding(&["file=parts/Part;origin=0 0 50;targetname=in;replace01=$tint $outer"]);
    let level = holding(&["file=parts\\middle.vmf;origin=100 0 0;angles=0 90 0;fixup_style=1;replace01=$outer 9 8 7"]);
    let files = [("maps/a.vmf", &level), ("maps/parts/middle.vmf", &middle), ("maps/parts/part.vmf", &part)];
    let file = among(&files.map(|(path, text)| (path, text.as_bytes())));
    let (scene, findings) = scene_of(&VMF, &file);
    assert!(!findings.contains("quake/instance-left-out"), "{findings:?}");

    let alone = triangles(&scene_of(&VMF, &among(&[("a.vmf", part.as_bytes())])).0);
    let placed = triangles(&scene);
    assert_eq!(placed.len(), 12);
    for corner in alone.iter().flat_map(|triangle| triangle.corners) {
        let at = Vec3::new(100.0 + corner.position.z, 50.0 + corner.position.y, -corner.position.x);
        let twin = placed.iter().flat_map(|triangle| triangle.corners).find(|twin| twin.position == at).unwrap();
        assert!(twin.uv.abs_diff_eq(corner.uv, 1e-5));
    }
    let lamp = scene.nodes.iter().find(|node| node.name == "light_spot").unwrap().transform;
    assert_eq!(lamp.translation, Vec3A::new(100.0, 50.0, -16.0));
    assert!(lamp.matrix3.z_axis.abs_diff_eq(Vec3A::new(0.0, 1.0, 1.0).normalize(), 1e-5));
    let lamp = format!("{:?}", kit::open(&VMF, &file).unwrap().object(&"entity/3".to_owned().into()).unwrap());
    assert!(lamp.contains("\"in-lamp-InstanceAuto2\"") && lamp.contains("\"9 8 7\""), "{lamp}");
}

#[test]
fn an_instance_that_cannot_be_used_is_named_with_the_cause() {
    let level = holding(&["file=a.vmf", "file=gone.vmf", "file=cut.vmf", "file=1.vmf"]);
    let mut files = vec![("a.vmf".to_owned(), level), ("cut.vmf".to_owned(), room()[..60].to_owned())];
    // Each holds the next one twice.
    let doubling = |number: u32| holding(&[&*format!("file={}", number + 1); 2]);
    files.extend((1..30).map(|number| (format!("{number}.vmf"), doubling(number))));
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_bytes())).collect();
    let findings = format!("{:?}", scene_of(&VMF, &among(&files)).1);
    for cause in ["contains itself", "`gone.vmf` is left out: it is not found", "the text ends", "16 deep", "64 MB"] {
        assert!(findings.contains(cause), "{cause}");
    }
}
