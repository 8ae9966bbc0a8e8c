//! The editor's rotation, scale and offset of a texture, and the coordinates that they stand for.
//!
//! A point in the face's texture plane is turned by the rotation, divided by the scale, negated where flipped and
//! moved by the offset. That gives texels; the stored coordinates are in repeats.

use glam::{DMat2, DVec2, DVec3};
use mapwright_core::json::Real;
use mapwright_geometry::polygon::area_vector;

use crate::guesses::texture_plane;
use crate::map::Face;

/// How many texels a coordinate may be off and still follow the alignment.
const TOLERANCE: f64 = 0.25;

pub(crate) fn to_vector(pair: [Real; 2]) -> DVec2 {
    DVec2::from_array(pair.map(|Real(number)| number.into()))
}

pub(crate) fn to_reals(vector: DVec2) -> [Real; 2] {
    vector.to_array().map(|number| Real(number as f32 + 0.0))
}

fn in_plane(corners: &[DVec3]) -> Vec<DVec2> {
    let normal = area_vector(corners);
    corners.iter().map(|&corner| texture_plane(normal, corner)).collect()
}

/// Whether two faces take their textures from the same axis plane.
pub(crate) fn same_plane(a: &[DVec3], b: &[DVec3]) -> bool {
    let probe = DVec3::new(1.0, 2.0, 3.0);
    texture_plane(area_vector(a), probe) == texture_plane(area_vector(b), probe)
}

fn texels(face: &Face, point: DVec2) -> DVec2 {
    let scale = to_vector(face.scale);
    let scale = DVec2::select(scale.cmpeq(DVec2::ZERO), DVec2::ONE, scale);
    let signs = DVec2::from_array([face.flip_x, face.flip_y].map(|flip| if flip == 0 { 1.0 } else { -1.0 }));
    DVec2::from_angle(f64::from(face.rotation.0).to_radians()).rotate(point) / scale * signs + to_vector(face.offset)
}

/// The coordinates that a face's alignment gives its corners, for a texture of `size` texels.
pub(crate) fn coordinates(face: &Face, corners: &[DVec3], size: DVec2) -> Vec<DVec2> {
    in_plane(corners).into_iter().map(|point| texels(face, point) / size).collect()
}

/// Whether `uvs` are those of the face's alignment, give or take whole repeats.
pub(crate) fn agrees(face: &Face, corners: &[DVec3], uvs: &[DVec2], size: DVec2) -> bool {
    let errors: Vec<DVec2> =
        coordinates(face, corners, size).iter().zip(uvs).map(|(&ours, &given)| given - ours).collect();
    errors.iter().all(|&error| ((error - errors[0].round()) * size).abs().cmple(DVec2::splat(TOLERANCE)).all())
}

/// Gives a face the alignment nearest to `uvs`. It cannot express a shear, so ask [`agrees`] afterwards.
pub(crate) fn fit(face: &mut Face, corners: &[DVec3], uvs: &[DVec2], size: DVec2) {
    let points = in_plane(corners);
    let spanned = |values: &[DVec2], i: usize| DMat2::from_cols(values[i] - values[0], values[i + 1] - values[0]);
    let area = |i: &usize| spanned(&points, *i).determinant().abs();
    let Some(widest) = (1..points.len().saturating_sub(1)).max_by(|a, b| area(a).total_cmp(&area(b))) else { return };
    let gradients = DMat2::from_diagonal(size) * spanned(uvs, widest) * spanned(&points, widest).inverse();
    let (across, down) = (gradients.row(0), gradients.row(1));
    if !gradients.is_finite() || gradients.determinant().abs() < 1e-9 {
        return;
    }
    // Half a turn is the same as both flips, and a flip reads better in the editor.
    let direction = across.normalize() * if across.x < -1e-9 { -1.0 } else { 1.0 };
    let rates = DVec2::new(across.dot(direction), down.dot(direction.perp()));
    face.rotation = Real(-direction.to_angle().to_degrees() as f32 + 0.0);
    face.scale = to_reals(rates.abs().recip());
    (face.flip_x, face.flip_y) = ((rates.x < 0.0).into(), (rates.y < 0.0).into());
    face.offset = [Real(0.0); 2];
    face.offset = to_reals((uvs[0] * size - texels(face, points[0])).rem_euclid(size));
}

#[cfg(test)]
mod tests {
    use mapwright_testkit::Random;

    use super::*;

    #[test]
    fn an_alignment_is_found_again_from_its_coordinates() {
        let (mut random, size) = (Random(7), DVec2::new(64.0, 128.0));
        for _ in 0..200 {
            let mut real = |low, high| Real(random.between(low, high) as f32);
            let (rotation, scale, offset) =
                (real(0.0, 360.0), [real(0.3, 4.0), real(-4.0, -0.3)], [real(-99.0, 99.0); 2]);
            let original = Face { rotation, scale, offset, ..Face::default() };
            let corners = [(); 3].map(|()| DVec3::from_array([(); 3].map(|()| random.between(-900.0, 900.0).round())));
            let (uvs, mut face) = (coordinates(&original, &corners, size), Face::plain(Vec::new(), ""));
            assert!(!agrees(&face, &corners, &uvs, size));
            fit(&mut face, &corners, &uvs, size);
            assert!(agrees(&face, &corners, &uvs, size), "{original:?}");
        }
    }
}
