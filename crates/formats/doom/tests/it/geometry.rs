use glam::{Vec2, Vec3};

use super::*;

const STEP: &str = "heightfloor = 24; heightceiling = 100;";

fn rooms(west: &str, east: &str, line: &str, side: &str) -> Scene {
    scene_of(&*udmf_level(&two_rooms(west, east, line, side)), false)
}

/// The texel at the top left corner of the shared wall, as seen from the west. The stand-in texture is 64 by 128.
fn top_left(scene: &Scene, texture: &str) -> (f32, Vec2) {
    let corners = polygons(scene, texture).remove(0);
    let corner = corners
        .iter()
        .filter(|corner| corner.position.z == -64.0)
        .max_by(|a, b| a.position.y.total_cmp(&b.position.y))
        .unwrap();
    (corner.position.y, corner.uv.rem_euclid(Vec2::ONE) * Vec2::new(64.0, 128.0))
}

#[test]
fn walls_are_pegged_as_in_the_game() {
    let pegged = rooms("", STEP, "", "offsetx = 5; offsety = 3;");
    assert_eq!(top_left(&pegged, "UP"), (128.0, Vec2::new(5.0, 103.0)));
    assert_eq!(top_left(&pegged, "LOW"), (24.0, Vec2::new(5.0, 3.0)));
    let unpegged = rooms("", STEP, "dontpegtop = true; dontpegbottom = true;", "");
    assert_eq!(top_left(&unpegged, "UP").1, Vec2::ZERO);
    assert_eq!(top_left(&unpegged, "LOW").1, Vec2::new(0.0, 104.0));
}

#[test]
fn a_wall_faces_its_sector_and_reads_from_left_to_right() {
    let corners = polygons(&rooms("", STEP, "", ""), "LOW").remove(0);
    let [a, b, c] = [0, 1, 2].map(|index| corners[index]);
    assert_eq!((b.position - a.position).cross(c.position - a.position).normalize(), Vec3::NEG_X);
    // Looking east, south is on the right, and south is the scene's +Z.
    assert_eq!((b.uv.x - a.uv.x) / (b.position.z - a.position.z), 1.0 / 64.0);
}

#[test]
fn a_see_through_middle_hangs_once() {
    let scene = rooms("heightceiling = 300;", "heightceiling = 300;", "", "texturemiddle = \"FENCE\"; offsety = -10;");
    let heights: Vec<f32> = polygons(&scene, "FENCE")[0].iter().map(|corner| corner.position.y).collect();
    assert_eq!(heights, [162.0, 290.0, 290.0, 162.0]);
}

#[test]
fn no_upper_wall_stands_between_two_skies() {
    let sky = "textureceiling = \"F_SKY1\";";
    assert_eq!(polygons(&rooms(sky, STEP, "", ""), "UP").len(), 1);
    assert_eq!(polygons(&rooms(sky, &format!("{STEP} {sky}"), "", ""), "UP").len(), 0);
}

#[test]
fn a_door_opens_only_when_asked() {
    let level = udmf_level(&two_rooms("", "heightceiling = 0;", "special = 12;", ""));
    let bottom = |open| polygons(&scene_of(&*level, open), "UP")[0][0].position.y;
    assert_eq!((bottom(false), bottom(true)), (0.0, 124.0));
}

#[test]
fn a_slope_meets_its_neighbour_and_carries_the_start() {
    let scene = rooms("", STEP, "special = 181; arg0 = 2;", "");
    assert!(polygons(&scene, "LOW").is_empty());
    let (start, eye_height) = scene.spawn().unwrap();
    assert_eq!((Vec3::from(start.translation), eye_height), (Vec3::new(96.0, 12.0, -32.0), 41.0));
    assert_eq!(start.transform_vector3(Vec3::NEG_Z), Vec3::NEG_Z);
}

#[test]
fn a_3d_floor_has_a_top_a_bottom_and_a_side() {
    let control = "heightfloor = 40; heightceiling = 56; textureceiling = \"TOP\";";
    let scene =
        rooms(control, "id = 7;", "special = 160; arg0 = 7; arg1 = 1; arg3 = 255;", "texturemiddle = \"SIDE\";");
    let (_, slab) = scene.meshes().find(|(placed, _)| placed.node.kind == "3d-floor").unwrap();
    let facings: Vec<Vec3> = slab.polygons.iter().map(|polygon| slab.area_vector(polygon)).collect();
    assert_eq!(facings, [Vec3::NEG_Y * 4096.0, Vec3::Y * 4096.0, Vec3::NEG_X * 1024.0]);
}

#[test]
fn an_unclosed_sector_still_gets_its_floor() {
    let whole = two_rooms("", "", "", "");
    let with_gap = whole.replace("linedef { v1 = 0; v2 = 1; sidefront = 0; }", "");
    let with_wrong_side = whole.replace("v1 = 0; v2 = 1; sidefront = 0;", "v1 = 0; v2 = 1; sidefront = 1;");
    for text in [with_gap, with_wrong_side] {
        let level = udmf_level(&text);
        assert!(kit::findings(&*level).contains("doom/unclosed-sector"));
        assert_eq!([0, 1].map(|sector| floor_area(&scene_of(&*level, false), sector)), [4096.0; 2]);
    }
}
