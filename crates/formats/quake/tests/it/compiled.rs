//! Compiled levels and archives that the tests build.

use mapwright_core::binary::Put;
use mapwright_core::files::{Location, OutputFile};
use mapwright_core::scene::Scene;
use mapwright_quake::{BSP, PAK};
use mapwright_testkit as kit;

use crate::{scene_of, triangles};

fn bytes<T: mapwright_core::binary::Scalar>(value: T) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.put_le(value);
    bytes
}

fn padded(name: &str, length: usize) -> Vec<u8> {
    name.bytes().chain(std::iter::repeat(0)).take(length).collect()
}

/// A level of one floor triangle, 16 units a side, with a lightmap of 2 by 2.
fn level(header: Vec<u8>, count: usize, entry: usize, own: Vec<(usize, Vec<u8>)>) -> Vec<u8> {
    let shared = [
        (0, b"{\"classname\" \"worldspawn\"}\0".to_vec()),
        (3, bytes([0f32, 0.0, 0.0, 0.0, 16.0, 0.0, 16.0, 0.0, 0.0])),
        (12, bytes([0u16, 0, 0, 1, 1, 2, 0, 2])),
        (13, bytes([1i32, 2, -3])),
    ];
    let mut file = [header.clone(), vec![0; count * entry]].concat();
    for (number, lump) in shared.into_iter().chain(own) {
        let place = bytes([file.len() as u32, lump.len() as u32]);
        file[header.len() + number * entry..][..8].copy_from_slice(&place);
        file.extend(lump);
    }
    file
}

const AXES: [f32; 8] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];

fn quake() -> Vec<u8> {
    let lumps = vec![
        (2, [bytes([1u32, 8]), padded("floor", 16), bytes([16u32, 16, 40, 0, 0, 0]), vec![1; 256]].concat()),
        (6, [bytes(AXES), vec![0; 8]].concat()),
        (7, [bytes([0u32, 0, 3]), vec![0, 255, 255, 255], vec![0; 4]].concat()),
        (8, vec![10, 20, 30, 40]),
        (14, [vec![0; 60], bytes(1u32)].concat()),
    ];
    level(bytes(29u32), 15, 8, lumps)
}

fn source() -> Vec<u8> {
    let lumps = vec![
        (2, bytes([0u32, 0, 0, 0, 4, 4, 4, 4])),
        (6, [bytes(AXES), bytes(AXES.map(|factor| factor / 16.0)), vec![0; 8]].concat()),
        (7, [bytes([0u32, 0, 3, 0xffff, 0xffff_ff00, 0, 0, 0, 0, 1, 1]), vec![0; 12]].concat()),
        (14, [vec![0; 44], bytes(1u32)].concat()),
        (43, b"A/Floor\0".to_vec()),
        (44, bytes(0u32)),
        (53, [255, 255, 255, 0].repeat(4)),
    ];
    level([b"VBSP".to_vec(), bytes(19u32)].concat(), 64, 16, lumps)
}

fn light_at_corners(scene: &Scene) -> [[u8; 4]; 3] {
    let image = &scene.lightmap.as_ref().unwrap().image;
    let at = |uv: glam::Vec2| image.pixel((uv.x * image.width as f32) as u32, (uv.y * image.height as f32) as u32);
    triangles(scene)[0].corners.map(|corner| at(corner.lightmap_uv))
}

#[test]
fn a_level_in_a_pak_finds_its_palette_and_its_colours() {
    let (alone, findings) = scene_of(&BSP, &Location::memory_file("a.bsp", quake()));
    assert!(findings.contains("quake/no-palette"));
    assert_eq!(light_at_corners(&alone).map(|pixel| pixel[0]), [20, 30, 10]);
    assert!(triangles(&alone)[0].area_vector().y > 0.0);

    let lit = [b"QLIT\x01\0\0\0".to_vec(), (0..12).collect()].concat();
    let members = [("maps/a.bsp", quake()), ("MAPS/A.LIT", lit), ("gfx/palette.lmp", [9, 8, 7].repeat(256))];
    let (mut data, mut index) = (Vec::new(), Vec::new());
    for (name, member) in members {
        index.extend([padded(name, 56), bytes([12 + data.len() as u32, member.len() as u32])].concat());
        data.extend(member);
    }
    let pak = [b"PACK".to_vec(), bytes([12 + data.len() as u32, index.len() as u32]), data, index].concat();
    let pak = Location::memory_file("pak0.pak", pak);
    let root = Location::mounted(&pak, (PAK.archive.as_ref().unwrap().mount)(&pak).unwrap());
    let (scene, _) = scene_of(&BSP, &root.find("maps/a.bsp").unwrap());
    assert_eq!(light_at_corners(&scene)[0], [3, 4, 5, 255]);
    assert_eq!(triangles(&scene)[0].material.texture.as_ref().unwrap().pixel(0, 0), [9, 8, 7, 255]);
}

#[test]
fn a_source_level_takes_a_patched_material_from_a_vpk() {
    let red = bytes([0xf800u16, 0, 0, 0]);
    let header = [
        b"VTF\0".to_vec(),
        bytes([7u32, 1, 64, 0x4_0004, 0, 1]),
        vec![0; 24],
        bytes(13u32),
        vec![2, 255, 255, 255, 255, 0, 0, 0],
    ];
    let members = [
        ("vmt", "floor", b"patch { include \"materials/a/base.vmt\" replace { $basetexture \"A\\red\" } }".to_vec()),
        ("vmt", "base", b"\"LightmappedGeneric\" { \"$baseTexture\" \"none\" }".to_vec()),
        ("vtf", "red", [header.concat(), vec![0; 8], red].concat()),
    ];
    let (mut data, mut index) = (Vec::new(), Vec::new());
    for (extension, name, member) in members {
        index.extend(format!("{extension}\0materials/a\0{name}\0").bytes());
        index.extend([bytes([0, 0x7fff_0000, data.len() as u32, member.len() as u32]), vec![255, 255, 0, 0]].concat());
        data.extend(member);
    }
    index.push(0);
    let vpk =
        Location::memory_file("pak01_dir.vpk", [bytes([0x55aa_1234, 1, index.len() as u32]), index, data].concat());
    let root = Location::mounted(&vpk, (mapwright_quake::VPK.archive.as_ref().unwrap().mount)(&vpk).unwrap());
    let files = [root.contents().unwrap(), vec![OutputFile::new("maps/a.bsp", source())]].concat();
    let (scene, _) = scene_of(&BSP, &Location::in_memory("game", files).find("maps/a.bsp").unwrap());
    assert_eq!(triangles(&scene)[0].material.texture.as_ref().unwrap().pixel(3, 3), [255, 0, 0, 255]);
    assert_eq!(light_at_corners(&scene), [[128, 128, 128, 255]; 3]);
}

#[test]
fn compiled_levels_survive_damage() {
    for file in [quake(), source()] {
        assert!(kit::assert_survives_damage(&BSP, "a.bsp", &file, 1500) > 0);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_levels_survive_damage() {
    let names = ["quake3/lobby.bsp", "quake/pairs/hl.bsp", "quake/pairs/lobby-q2.bsp", "source/tf2-test2.bsp"];
    let sources =
        [("source/tf2-displacement.vmf", &mapwright_quake::VMF), ("quake3/patch_seam.map", &mapwright_quake::MAP)];
    for (name, format) in names.map(|name| (name, &BSP)).into_iter().chain(sources) {
        assert!(kit::assert_survives_damage(format, "a", &std::fs::read(kit::corpus(name)).unwrap(), 100) > 0);
    }
}
