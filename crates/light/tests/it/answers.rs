//! Light that can be worked out by hand.

use std::f32::consts::{PI, TAU};

use mapwright_core::scene::{Alpha, Image, Lighting, Surface, srgb_to_linear};

use crate::*;

#[test]
fn a_plane_under_a_sun_gets_its_cosine_up_to_the_rim() {
    let baked = bake([mesh(&[floor(2.0, 0.0)], grey()), sun(vec3(3.0, -4.0, 0.0))]);
    for point in [Vec3::ZERO, vec3(2.0, 0.0, 2.0), vec3(-2.0, 0.0, 0.3)] {
        assert_near(light_at(&baked, point), 0.8);
    }
}

#[test]
fn a_bulb_falls_with_the_inverse_square_or_to_its_range() {
    let real = bake([mesh(&[floor(4.0, 0.0)], grey()), bulb(3.0, Vec3::Y * 2.0)]);
    let ranged = Light { falloff: Falloff::Linear { range: 5.0 }, ..light(LightKind::Point, 1.0) };
    let ranged = bake([mesh(&[floor(4.0, 0.0)], grey()), shining(ranged, Vec3::Y * 2.0, Vec3::X)]);
    for x in [0.0, 0.7, 2.0, 3.5] {
        let distance = f32::hypot(x, 2.0);
        assert_near(light_at(&real, Vec3::X * x), 3.0 * 2.0 / distance.powi(3));
        assert_near(light_at(&ranged, Vec3::X * x), (1.0 - distance / 5.0).powi(2) * 2.0 / distance);
    }
    assert_eq!(light_at(&ranged, vec3(4.0, 0.0, 4.0)), 0.0);
}

#[test]
fn a_spot_lights_only_its_cone() {
    let spot = light(LightKind::Spot { inner: 0.4, outer: 0.5 }, 4.0);
    let baked = bake([mesh(&[floor(2.0, 0.0)], grey()), shining(spot, Vec3::Y * 2.0, Vec3::NEG_Y)]);
    assert_near(light_at(&baked, Vec3::ZERO), 1.0);
    assert!(light_at(&baked, Vec3::X * 1.3) < 1e-3);
}

#[test]
fn a_closed_glowing_box_sums_its_bounces_in_each_colour() {
    let color = [220, 188, 120, 255];
    let albedo = Vec3::from([0, 1, 2].map(|channel| srgb_to_linear(color[channel])));
    let walls =
        mesh(&room(Vec3::ZERO, Vec3::splat(2.0)), Material { emission: Vec3::ONE, ..Material::plain("", color) });
    for bounces in [0, 1, 3, 30] {
        let baked = bake_with([walls.clone()], Lights { bounces, ..Lights::default() });
        let expected: Vec3 = (0..=bounces).map(|bounce| albedo.powf(bounce as f32 + 1.0)).sum();
        let points = (0..25).map(|at| vec3((at % 5) as f32 * 0.45 + 0.1, 0.0, (at / 5) as f32 * 0.45 + 0.1));
        let mean = points.map(|point| lights_at(&baked, point)[0]).sum::<Vec3>() / 25.0;
        (0..3).for_each(|channel| assert_near(mean[channel], expected[channel]));
    }
}

#[test]
fn a_small_glowing_panel_gives_its_form_factor() {
    let glowing = Material { emission: Vec3::splat(100.0), lighting: Lighting::Full, ..Material::plain("", [255; 4]) };
    let panel = quad(vec3(-0.1, 2.0, -0.1), Vec3::X * 0.2, Vec3::Z * 0.2);
    let baked = bake([mesh(&[floor(2.0, 0.0)], grey()), mesh(&[panel], glowing)]);
    assert_near(light_at(&baked, Vec3::ZERO), 100.0 * 0.04 / (PI * 4.0));
}

#[test]
fn a_wall_hides_half_the_sky_and_keeps_ambient_light_off() {
    let wall =
        mesh(&block(vec3(0.0, 0.0, -500.0), vec3(1.0, 500.0, 500.0)), Material { lighting: Lighting::Full, ..grey() });
    let under =
        |kind| bake([mesh(&[floor(3.0, 0.0)], grey()), wall.clone(), shining(light(kind, 1.0), Vec3::ZERO, Vec3::X)]);
    let sky = under(LightKind::Sky);
    assert_near((0..10).map(|z| light_at(&sky, vec3(-1.0, 0.0, z as f32 / 4.0))).sum(), 5.0);
    let ambient = under(LightKind::Ambient);
    assert_near(light_at(&ambient, Vec3::X * -2.5), 1.0);
    assert!(light_at(&ambient, Vec3::X * -0.1) < 0.75);
}

#[test]
fn a_wide_sun_has_a_soft_edge_and_shines_through_a_sky_ceiling() {
    let roof = mesh(
        &[quad(vec3(0.0, 4.0, -9.0), Vec3::X * 9.0, Vec3::Z * 18.0)],
        Material { lighting: Lighting::Full, ..grey() },
    );
    let sky = mesh(&[floor(20.0, 6.0)], Material { surface: Surface::Sky, ..grey() });
    let sun = shining(Light { radius: 0.2, ..light(LightKind::Sun, 1.0) }, Vec3::ZERO, Vec3::NEG_Y);
    let baked = bake([mesh(&[floor(2.0, 0.0)], grey()), roof, sky, sun]);
    let across = |x| (-8..8).map(|z| light_at(&baked, vec3(x, 0.0, z as f32 / 5.0))).sum::<f32>() / 16.0;
    assert_near(across(-1.2), 1.0);
    assert!((0.45..0.55).contains(&across(0.0)));
    assert!((0.15..0.25).contains(&across(0.4)) && across(1.2) < 1e-3);
}

#[test]
fn see_through_textures_cast_their_shadows() {
    let half = Arc::new(Image::from_fn("half", 2, 1, |x, _| [0, 0, 0, 255 * x as u8]));
    let under = |material| {
        let pane = mesh(&[floor(2.0, 1.0)], Material { lighting: Lighting::Full, two_sided: true, ..material });
        bake([mesh(&[floor(2.0, 0.0)], grey()), pane, sun(Vec3::NEG_Y)])
    };
    let fence = under(Material { alpha: Alpha::Cutout, ..Material::textured("", half) });
    assert_near(light_at(&fence, Vec3::NEG_Z), 1.0);
    assert_eq!(light_at(&fence, Vec3::Z), 0.0);
    let glass = under(Material::plain("", [0, 0, 0, 51]));
    let points = (0..900).map(|at| vec3((at % 30) as f32, 0.0, (at / 30) as f32) / 8.0 - vec3(1.9, 0.0, 1.9));
    assert_near(points.map(|point| light_at(&glass, point)).sum::<f32>() / 900.0, 0.8);
}

#[test]
fn a_thousand_bulbs_add_up() {
    let place = |number: u16| (Vec2::from_angle(f32::from(number) * TAU / 1000.0) * 3.0).extend(4.0);
    let bulbs = (0..1000).map(place).map(|at| bulb(0.01, vec3(at.x, at.z, at.y)));
    let baked = bake(bulbs.chain([mesh(&[floor(1.0, 0.0)], grey())]));
    assert_near(light_at(&baked, Vec3::ZERO), 10.0 * 0.8 / 25.0);
}
