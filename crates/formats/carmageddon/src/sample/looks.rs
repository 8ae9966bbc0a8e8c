//! The sample's materials, which between them use every prefix.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use mapwright_art::textures::{bricks, ground, liquid, paint, planks, plates, slabs, stones};
use mapwright_art::{font, noise, pixel, rgb};
use mapwright_core::scene::{Alpha, Image, Material};

use crate::Game;

pub(super) type Look = Arc<Material>;

pub(super) struct Looks {
    pub road: Look,
    pub grass: Look,
    pub sand: Look,
    pub ice: Look,
    pub pond: Look,
    pub sea: Look,
    pub quay: Look,
    pub bricks: Look,
    pub roof: Look,
    pub glass: Look,
    pub flooded: Look,
    pub tunnel: Look,
    pub mist: Look,
    pub net: Look,
    pub brink: Look,
    pub steel: Look,
    pub wood: Look,
    pub stripes: Look,
    pub banner: Look,
    pub tree: Look,
}

fn look(name: &str, recipe: impl Fn(Vec2) -> Vec3) -> Material {
    let texture: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    Material::textured(name, Arc::new(paint(&format!("Q{texture}"), [64, 64], recipe)))
}

fn road(at: Vec2) -> Vec3 {
    match (at.x - 0.5).abs() {
        ..0.016 if at.y < 0.5 => rgb(0xf0d060),
        0.44.. => rgb(if at.y < 0.5 { 0xd84038 } else { 0xf0f0e8 }),
        _ => ground(rgb(0x3c3e44), rgb(0x55575e))(at),
    }
}

fn tree() -> Material {
    let image = Image::from_fn("QTREE", 64, 64, |x, y| {
        let at = (Vec2::new(x as f32, y as f32) + 0.5) / 64.0;
        let leaves = noise::clouds(at, [8, 8], 3);
        let crown = 0.06 + (at.y * 3.6).fract() * 0.16 + at.y * 0.28 + (leaves - 0.5) * 0.12;
        match (at.x - 0.5).abs() {
            side if at.y < 0.83 && side < crown.min(at.y) => {
                pixel(rgb(0x1c4a28).lerp(rgb(0x62a848), leaves * (1.4 - at.x)))
            }
            ..0.05 if at.y > 0.5 => pixel(rgb(0x5c4028)),
            _ => [0; 4],
        }
    });
    Material { alpha: Alpha::Cutout, two_sided: true, ..Material::textured("TREE", Arc::new(image)) }
}

fn banner() -> Material {
    let mut image = paint("QBANNER", [64, 16], |_| rgb(0xc03028));
    font::draw_centred(&mut image, "QUAY", 2, [255, 244, 220, 255]);
    Material::textured("BANNER", Arc::new(image))
}

impl Looks {
    pub fn new(game: Game) -> Self {
        let both_sides = |material| Arc::new(Material { two_sided: true, ..material });
        let concrete = || slabs([rgb(0xa8a49c), rgb(0x9c988f)], 2);
        Self {
            road: look("ROAD", road).into(),
            grass: look("0GRASS", ground(rgb(0x3f7a34), rgb(0x6aa548))).into(),
            sand: look("1SAND", ground(rgb(0xc8ac74), rgb(0xe4d09c))).into(),
            ice: look("2\\75ICE", liquid(rgb(0xa8d4e8), rgb(0xf4fcff))).into(),
            pond: look("!POND", liquid(rgb(0x2878a8), rgb(0x90d4e8))).into(),
            sea: look("!!SEA", liquid(rgb(0x184878), rgb(0x4890b8))).into(),
            quay: look("QUAY", stones(rgb(0x948c80), 4)).into(),
            bricks: look("BRICKS", bricks(rgb(0xa8543c), 4, 8)).into(),
            roof: look("ROOF", plates(rgb(0x58707c), 2)).into(),
            glass: both_sides(look("G\\50LASS", slabs([rgb(0x9cd8e0), rgb(0xb8e8ec)], 4))),
            flooded: both_sides(look("#CULVERT", concrete())),
            tunnel: both_sides(look(game.pick("TUNNEL", "@TUNNEL"), concrete())),
            mist: both_sides(look(game.pick("!\\25MIST", ">\\25MIST"), ground(rgb(0xd8e0e8), rgb(0xffffff)))),
            net: both_sides(look(game.pick("FENCE", "?FENCE"), planks(rgb(0xe8e4d8), 8))),
            brink: look(game.pick("JETTY", "^JETTY"), planks(rgb(0x8a6a48), 6)).into(),
            steel: look("STEEL", plates(rgb(0xe0a828), 1)).into(),
            wood: look("CRATE", planks(rgb(0xb08850), 4)).into(),
            stripes: look("CONE", |at| rgb(if (0.35..0.6).contains(&at.y) { 0xf8f8f0 } else { 0xf06818 })).into(),
            banner: banner().into(),
            tree: tree().into(),
        }
    }
}
