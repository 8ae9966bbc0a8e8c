//! The lights file and the `.hdr` file.

use mapwright_core::Place;

use crate::*;

#[test]
fn lights_are_placed_in_the_levels_own_axes_and_measured_in_metres() {
    let text = "version = 1\r\nlevel_lights = false\r\n[[light]]\r\nkind = 'point'\r\nposition = [0, 0, 4]\r\ncolor = [0, 255, 0]";
    let nodes = [mesh(&[floor(1.0, 0.0)], grey()), sun(Vec3::NEG_Y)];
    let scene = Scene { native_axes: Scene::Z_UP, metres_per_unit: 0.5, ..scene(nodes) };
    let settings = Settings { lights: Lights::parse(text).unwrap(), ..Settings::default() };
    let baked = mapwright_light::bake(&scene, &settings, &Progress::default(), &mut Findings::default()).unwrap();
    assert_near(lights_at(&baked, Vec3::ZERO)[0].element_sum(), 0.25);
}

#[test]
fn a_bad_lights_file_names_its_fault() {
    for (text, cause) in [
        ("bounces = 1", "no version"),
        ("version = 2\nnew_key = 1", "version 2"),
        ("version = 1\nbounces = 65", "at most 64"),
        ("version = 1\n[[light]]\nkind = 'sun'", "light 1: this kind of light needs a `direction`"),
        ("version = 1\n[[light]]\nkind = 'sky'\nrange = 3", "has no `range`"),
        ("version = 1\n[[light]]\nkind = 'sky'\nstrength = nan", "`strength`"),
    ] {
        let error = Lights::parse(text).unwrap_err();
        assert!(error.finding().message.contains(cause), "{error}");
    }
    let error = Lights::parse("version = 1\n[[light]]\nkind = 'sky'\ncolour = 1").unwrap_err();
    assert_eq!(error.finding().place, Some(Place::Line(4)));
}

#[test]
fn another_reader_gets_the_light_back_from_an_hdr_file() {
    let atlas = bake([mesh(&[floor(5.0, 0.0)], grey()), bulb(40.0, vec3(1.0, 1.0, 2.0))]).atlas;
    let image = image::load_from_memory(&atlas.hdr()).unwrap().into_rgb32f();
    assert_eq!(image.dimensions(), (atlas.width, atlas.height));
    image.pixels().zip(&atlas.texels).for_each(|(pixel, light)| assert_near(pixel[0], light.x));
}
