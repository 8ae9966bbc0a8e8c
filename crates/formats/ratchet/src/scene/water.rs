//! The water or lava that a tristrip moby draws: each of its splines is a strip of triangles.

use std::sync::Arc;

use glam::{Affine3A, Vec3Swizzles};
use mapwright_core::scene::{Corner, Material, Mesh, Node, Surface};

use crate::Project;
use crate::index::Item;
use crate::kinds::{DEADLOCKED, Kind};
use crate::pvar::{Pvars, WATER_GROUP, WATER_STRIP};

const OPACITY: u8 = 200;

/// The surface as a child of its moby, which stands at `placed`.
pub(super) fn surface(project: &Project, moby: Item, placed: Affine3A) -> Option<Node> {
    let class = Some(project.class(moby)).filter(|_| moby.game == DEADLOCKED)?;
    let water = [WATER_STRIP, WATER_GROUP].into_iter().find(|water| water.class == class)?;
    let pvars = Pvars::of(project, moby);
    let source = pvars.target_at(water.link).filter(|source| source.is_active)?;
    let splines =
        if source.kind == Kind::Area { project.members(source, "Splines", Kind::Spline) } else { vec![source] };
    let &[r, g, b] = pvars.built().get(water.color..)?.first_chunk()?;
    let material =
        Material { surface: Surface::Liquid, two_sided: true, ..Material::plain("water", [r, g, b, OPACITY]) };
    let mut mesh = Mesh::named("water");
    let material = mesh.add_material(&Arc::new(material));
    let to_local = placed.inverse();
    for spline in splines {
        let points: Vec<_> = project.spline_points(spline).into_iter().map(super::point).collect();
        for &[a, b, c] in points.array_windows() {
            let upward = if (b - a).cross(c - a).y < 0.0 { [a, c, b] } else { [a, b, c] };
            mesh.add_polygon(
                &upward.map(|at| Corner::new(to_local.transform_point3(at), at.xz() / 8.0)),
                material,
                None,
            );
        }
    }
    let is_drawable = !mesh.polygons.is_empty() && mesh.positions.iter().all(|at| at.is_finite());
    is_drawable.then(|| Node::mesh("water", mesh))
}
