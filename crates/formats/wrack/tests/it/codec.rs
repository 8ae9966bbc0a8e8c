use mapwright_core::binary::Put;
use mapwright_core::json::{parse, pretty};
use mapwright_core::{Place, Value};
use mapwright_testkit::Random;

use super::*;

/// Writes a map with random bytes in every field, straight from the published layout and without our writer.
struct Generator(Random, Vec<u8>);

impl Generator {
    fn raw(&mut self, length: usize) -> &mut Self {
        self.1.extend(self.0.bytes(length));
        self
    }

    fn texts(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            let length = self.0.below(9);
            self.1.put_le(length as u16);
            self.raw(length);
        }
        self
    }

    fn list(&mut self, item_size: usize) -> &mut Self {
        let count = self.0.below(6);
        self.1.put_le(count as u32);
        self.raw(count * item_size)
    }

    fn node(&mut self, depth: u32) {
        let subdivided = if depth < 2 { self.0.below(3) as u8 } else { 0 };
        self.list(4).1.push(subdivided);
        (0..if subdivided == 0 { 0 } else { 8 }).for_each(|_| self.node(depth + 1));
    }

    fn map(seed: u64) -> Vec<u8> {
        let mut out = Self(Random(seed), b"MMAP\x19\0\0\0".to_vec());
        out.texts(4).raw(8).texts(4).raw(21);
        let counts = [(); 5].map(|()| 1 + out.0.below(3) as u32);
        out.1.put_le(counts);
        out.raw(22 * counts[0] as usize);
        (0..counts[1]).for_each(|_| _ = out.list(4).raw(4).texts(1).raw(36).texts(1).raw(4).texts(5).raw(16));
        (0..counts[2]).for_each(|_| _ = out.list(4).raw(4));
        (0..counts[3]).for_each(|_| _ = out.list(4));
        (0..counts[4]).for_each(|_| _ = out.texts(1).list(1));
        out.list(1).1.push(seed as u8 % 3);
        if !seed.is_multiple_of(3) {
            out.raw(24).node(0);
        }
        out.list(1);
        out.1
    }
}

#[test]
fn every_field_survives_write_dump_and_build() {
    for seed in 0..200 {
        let bytes = [Generator::map(seed), Random(seed).bytes(seed as usize % 4)].concat();
        let map = open(&bytes);
        assert_eq!(bytes_of(&*map), bytes, "seed {seed}");
        assert_eq!(build(&parse(pretty(&dump(&*map)).as_bytes()).unwrap()), bytes, "seed {seed}");
    }
}

#[test]
fn every_truncation_names_its_place() {
    for bytes in (0..6).map(Generator::map) {
        for length in 0..bytes.len() {
            let error = kit::open(&MAP, &Location::memory_file("cut.map", &bytes[..length])).err().unwrap();
            assert_eq!(error.finding().code, "file/truncated");
            assert!(matches!(error.finding().place, Some(Place::Offset(offset)) if offset <= length));
        }
    }
}

#[test]
fn damage_never_panics() {
    for bytes in [Generator::map(1), build(&room_with_octree())] {
        assert!(kit::assert_survives_damage(&MAP, "a.map", &bytes, 500) > 0);
    }
}

#[test]
fn a_face_is_78_bytes_and_its_fx_colour_is_stored_blue_first() {
    let add =
        json!({ "op": "add", "kind": "face", "values": { "corners": "0,0,0, 0,0,8, 8,0,0", "fx_color": "#010203" } });
    let bytes = bytes_of(&*kit::edit(&*open(&empty_bytes()), add).unwrap());
    assert_eq!(bytes.len(), 82 + 3 * 22 + 78 + 3 * 4);
    assert_eq!(bytes[bytes.len() - 9 - 12..][..4], [3, 2, 1, 255]);
    assert_eq!(open(&bytes).object(&"face/0".into()).unwrap().get("fx_color"), Some(&Value::Color([1, 2, 3, 255])));
}

#[test]
fn nodes_that_form_no_tree_are_not_built() {
    let mut map = room_with_octree();
    map["octree"]["nodes"][0]["subdivided"] = 1.into();
    assert_eq!(MAP.build.unwrap()(&map).unwrap_err().finding().code, "wrack/bad-octree");
}
