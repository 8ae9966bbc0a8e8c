//! The text formats, as people and their editors save them.

use mapwright_core::{Format, Probe, Verdict};
use mapwright_quake::{MAP, VMF};

use crate::brushes::cube;
use crate::instances::room;
use crate::{among, png, scene_of, triangles};

fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("a byte-order mark", format!("\u{feff}{text}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", text.chars().map(|c| u8::try_from(c).unwrap()).collect()),
        ("upper case", text.to_uppercase().into()),
        ("blank lines", format!("\n{text}").replace('\n', " \t\n\n").into()),
        ("no last newline", text.trim_end().into()),
        ("a DOS end mark", format!("{text}\x1a").into()),
    ]
}

/// Checks that no variant of any of the texts changes the scene. The first text is the level.
fn assert_variants_agree(format: &Format, texts: &[(&str, &str)], picture: (&str, &[u8])) {
    let seen = |files: &[(&str, &[u8])]| {
        let location = &among(files);
        assert_eq!((format.reading.as_ref().unwrap().detect)(&Probe { location, head: files[0].1 }), Verdict::Yes);
        let (scene, findings) = scene_of(format, location);
        assert!(findings.is_empty(), "{findings:?}");
        let nodes = scene.nodes.iter().map(|node| format!("{} {}\n", node.name, node.transform));
        let faces = triangles(&scene).into_iter().map(|face| format!("{:?} {:?}\n", face.corners, face.material));
        nodes.chain(faces).collect::<String>().to_lowercase()
    };
    let files: Vec<_> = texts.iter().map(|&(path, text)| (path, text.as_bytes())).chain([picture]).collect();
    let expected = seen(&files);
    assert!(expected.contains("alpha: cutout") && expected.contains("café"), "{expected}");
    for (number, (path, text)) in texts.iter().enumerate() {
        for (change, bytes) in variants(text) {
            let mut files = files.clone();
            files[number].1 = &bytes;
            assert_eq!(seen(&files), expected, "{path} with {change}");
        }
    }
}

#[test]
fn a_map_and_its_shaders_are_read_however_they_are_saved() {
    let row = |x| format!("( ( {x} 0 0 0 0 ) ( {x} 8 8 0 1 ) ( {x} 16 0 1 1 ) )\n");
    let patch = format!("{{\npatchDef2\n{{\ngrille\n( 3 3 0 0 0 )\n(\n{})\n}}\n}}\n", [20, 30, 40].map(row).concat());
    let map = format!(
        "// Game: Quake 3\n{{\n\"classname\" \"worldspawn\"\n{}}}\n// entity 1\n{{\n\"classname\" \"func_group\"\n{patch}}}\n\
         {{\n\"classname\" \"info_player_start\"\n\"angle\" \"90\"\n}}\n",
        cube(0, "grille").replace('\r', "")
    );
    let shader = "// Décor\ntextures/grille\n{\ncull none\n{\nmap textures/café.tga\nalphaFunc GE128\n}\n}\n";
    let texts = [("a.map", map.as_str()), ("scripts/a.shader", shader)];
    assert_variants_agree(&MAP, &texts, ("textures/café.png", &png(2, [9; 4])));
}

#[test]
fn a_vmf_and_its_materials_are_read_however_they_are_saved() {
    // The last brace is missing, as it is in many materials that the games take.
    let material = "// Décor\nLightmappedGeneric\n{\n$basetexture \"a\\other\" [$X360]\n\
                    \"$basetexture\" \"a\\café.tga\"\n$alphatest 1\n";
    let mut vtf = [&b"VTF\0\x07\0\0\0\x01\0\0\0\x40\0\0\0\x01\0\x01\0"[..], &[0; 48]].concat();
    vtf[57] = 255;
    let level = room();
    let texts = [("a.vmf", level.as_str()), ("materials/a/wall.vmt", material)];
    assert_variants_agree(&VMF, &texts, ("materials/a/café.vtf", &vtf));
}
