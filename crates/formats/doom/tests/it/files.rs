use mapwright_core::files::OutputFile;
use mapwright_core::scene::Image;
use mapwright_core::{Place, Severity};

use super::*;

fn sample() -> Vec<u8> {
    (mapwright_doom::FAMILY.sample.as_ref().unwrap().files)().unwrap()[0].bytes().unwrap().to_vec()
}

#[test]
fn the_sample_is_flawless() {
    let level = first_level(&Location::memory_file("keep.wad", sample()));
    kit::assert_keeps_contract(&*level);
    let mut findings = kit::findings(&*level);
    level.scene(&SceneRequest::default(), &mut findings).unwrap();
    assert_eq!(findings.to_vec(), []);
}

#[test]
fn damage_never_panics() {
    let text = two_rooms("", "heightfloor = 9;", "special = 181; arg0 = 2;", "");
    for bytes in [sample(), wad(&[("MAP01", b""), ("TEXTMAP", text.as_bytes())])] {
        assert!(kit::assert_survives_damage(&WAD, "a.wad", &bytes, 150) > 0);
    }
}

#[test]
fn udmf_is_read_as_people_save_it() {
    let text = two_rooms("", "heightfloor = 0x10;", "", "");
    let triangles = |text: &str| scene_of(&*udmf_level(text), false).triangle_count();
    for variant in [
        text.replace('\n', "\r\n\r\n"),
        format!("\u{feff}/* note */{text}"),
        text.to_uppercase(),
        format!("// note\n{text}").replace('\n', "\r"),
    ] {
        assert_eq!(triangles(&variant), triangles(&text));
    }
    let broken = wad(&[("MAP01", b""), ("TEXTMAP", b"namespace = \"zdoom\";\n\nvertex { x = 1 }")]);
    let findings = kit::findings(&*kit::open(&WAD, &Location::memory_file("a.wad", broken)).unwrap());
    assert_eq!((findings[0].severity, &findings[0].place), (Severity::Error, &Some(Place::Line(3))));
}

#[test]
fn a_pk3_has_png_flats_and_textures_composed_by_script() {
    let patch = Image::new("", 2, 1, vec![[255, 0, 0, 255], [0, 0, 255, 255]]);
    let files = [
        OutputFile::new("Maps/arena.wad", wad(&[("MAP01", b""), ("TEXTMAP", two_rooms("", "", "", "").as_bytes())])),
        OutputFile::new("flats/f.png", patch.png()),
        OutputFile::new("patches/deep/Part.png", patch.png()),
        OutputFile::text(
            "TEXTURES.txt",
            "WallTexture \"W\", 4, 2 { XScale 2 Patch PART, 0, 0 { FlipX } Patch PART, 3, 0 { Rotate 90 } }",
        ),
    ];
    let pk3 = Location::in_memory("mod.pk3", files);
    assert_eq!(kit::open(&WAD, &pk3).unwrap().levels()[0].name, "ARENA");
    let scene = scene_of(&*first_level(&pk3), false);
    let texture = |name: &str| {
        scene.meshes().flat_map(|(_, mesh)| &mesh.materials).find(|m| m.name == name).unwrap().texture.clone().unwrap()
    };
    let [red, blue, hole] = [patch.pixel(0, 0), patch.pixel(1, 0), [0; 4]];
    assert_eq!(texture("F").pixels(), [red, blue]);
    assert_eq!(texture("W").pixels(), [blue, red, hole, red, hole, hole, hole, blue]);
    assert_eq!(polygons(&scene, "W")[0][1].uv.x, 32.0);
}
