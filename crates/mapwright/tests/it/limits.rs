//! Files that ask for too much are refused with a finding, in 1 GiB of memory.

#![cfg(unix)]

use mapwright_core::files::{OutputFile, zip};

use crate::sandbox::Sandbox;

/// A WAD whose lumps are all the same megabyte.
fn wad_of_shared_lumps() -> Vec<u8> {
    const SIZE: u32 = 1 << 20;
    let entry = [&12_u32.to_le_bytes()[..], &SIZE.to_le_bytes(), b"THINGS\0\0"].concat();
    [&b"PWAD"[..], &2000_u32.to_le_bytes(), &(12 + SIZE).to_le_bytes(), &vec![0; SIZE as usize], &entry.repeat(2000)]
        .concat()
}

fn zip_of_zeros() -> Vec<u8> {
    let zeros = OutputFile::new("", vec![0; 45 << 20]);
    zip::pack(&["a.bsp", "b.bsp"].map(|name| OutputFile { path: name.to_owned(), ..zeros.clone() })).unwrap()
}

/// An array in which each item holds the one before it twice.
fn marshal_of_links() -> Vec<u8> {
    let items = (1..60).flat_map(|before| [b'[', 7, b'@', before + 5, b'@', before + 5]);
    [4, 8, b'[', 65, b'[', 0].into_iter().chain(items).collect()
}

#[test]
fn every_kind_of_excess_is_refused_by_its_code() {
    let nested = |start: &str, level: &str| (start.to_owned() + &level.repeat(200_000)).into_bytes();
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}]}"#;
    let cases: [(&str, Vec<u8>, &str); 11] = [
        ("count.wad", b"PWAD\xff\xff\xff\x7f\x0c\0\0\0".into(), "file/truncated"),
        ("shared.wad", wad_of_shared_lumps(), "file/too-large"),
        ("zeros.pk3", zip_of_zeros(), "file/too-large"),
        ("count.rvdata2", b"\x04\x08[\x04\xff\xff\xff\x3f".into(), "file/truncated"),
        ("deep.rvdata2", nested("\x04\x08", "[\x06"), "rpgmaker/bad-marshal"),
        ("links.rvdata2", marshal_of_links(), "rpgmaker/bad-marshal"),
        ("deep.json", nested("{\"tilesetId\":", "["), "json/invalid"),
        ("deep.vmf", nested("world\n{\n", "a {\n"), "quake/syntax"),
        ("deep.tmx", nested("<map>", "<a>"), "rpgmaker/bad-tmx"),
        ("loop.gltf", gltf.into(), "gltf/invalid"),
        ("tangle.obj", nested("v 0 0 0\nf", " 1"), "obj/invalid"),
    ];
    for (name, bytes, code) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(name, bytes);
        let output = sandbox.limited("ulimit -d 1048576", &format!("info {name}"));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(&format!("error[{code}]: {name}")), "{name}: {said}");
    }
}
