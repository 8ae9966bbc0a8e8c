//! From which cells of space an object can be seen.

use glam::{IVec3, Vec3};
use mapwright_core::scene::{Bounds, Scene};
use mapwright_core::{Address, Result};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Progress;
use crate::random::{hash, spread, unit};
use crate::trace::{Blocker, Ray};
use crate::world::{Triangle, World, blend, meshes};

/// How many lines of sight are tried between a cell and an object.
const RAYS: u32 = 64;

/// The cubes of a grid in which the camera can be.
#[derive(Clone, Copy, Debug)]
pub struct Cells<'a> {
    /// The middle of each, in the scene's space.
    pub centres: &'a [Vec3],
    /// The length of a side.
    pub size: f32,
}

/// For each object, the numbers of the cells from which it may be seen, ascending.
///
/// Every doubt counts as seen: only opaque surfaces hide anything, a cell also gets what its neighbours see, and an
/// object without a surface is seen from everywhere.
pub fn visibility(
    scene: &Scene,
    objects: &[Address],
    cells: Cells<'_>,
    progress: &Progress,
) -> Result<Vec<Vec<usize>>> {
    let world = World::new(scene, false);
    let owners: Vec<Option<&Address>> = meshes(scene).map(|(placed, _)| placed.owner.address.as_ref()).collect();
    let mut surfaces = FxHashMap::<_, Vec<&Triangle>>::default();
    for triangle in &world.triangles {
        surfaces.entry(owners[triangle.instance as usize]).or_default().push(triangle);
    }
    let origin = cells.centres.first().copied().unwrap_or_default();
    let grid: Vec<IVec3> =
        cells.centres.iter().map(|centre| ((centre - origin) / cells.size).round().as_ivec3()).collect();
    let seen_from = |object: &Address| {
        progress.advance(1.0 / objects.len() as f64)?;
        let Some(surface) = surfaces.get(&Some(object)) else { return Ok((0..grid.len()).collect()) };
        let target = Target::new(surface);
        let sees = |(centre, place): (&Vec3, &IVec3)| target.is_seen(&world, *centre, cells.size).then_some(*place);
        let seeing: FxHashSet<IVec3> = cells.centres.par_iter().zip(&grid).filter_map(sees).collect();
        let steps = || (0..27).map(|step| IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
        Ok((0..grid.len())
            .filter(|&cell| steps().any(|step| seeing.contains(&grid[cell].wrapping_add(step))))
            .collect())
    };
    objects.par_iter().map(seen_from).collect()
}

/// Points all over an object, each with its surface's normal.
struct Target {
    points: Vec<(Vec3, Vec3)>,
    bounds: Bounds,
    margin: f32,
}

impl Target {
    /// Half of the points go by area and half by triangle, so that neither a broad wall nor a fine spire is missed.
    fn new(surface: &[&Triangle]) -> Self {
        const POINTS: u32 = 1024;
        let running = |sum: &mut f32, triangle: &&Triangle| {
            *sum += triangle.area;
            Some(*sum)
        };
        let areas: Vec<f32> = surface.iter().scan(0.0, running).collect();
        let point = |index: u32| {
            let (choice, at) = (spread(index / 2, 0).x, spread(index, hash(index, 0)));
            let number = match index % 2 {
                0 => areas.partition_point(|&sum| sum < choice * areas[areas.len() - 1]),
                _ => (choice * surface.len() as f32) as usize,
            };
            let (triangle, root) = (surface[number.min(surface.len() - 1)], at.x.sqrt());
            (blend(triangle.corners, Vec3::new(1.0 - root, root * at.y, root * (1.0 - at.y))), triangle.facing)
        };
        let bounds = Bounds::around(surface.iter().flat_map(|triangle| triangle.corners));
        Self { points: (0..POINTS).map(point).collect(), bounds, margin: bounds.size().length() / 200.0 }
    }

    fn is_seen(&self, world: &World, centre: Vec3, size: f32) -> bool {
        if centre.distance(centre.clamp(self.bounds.min, self.bounds.max)) < size * 1.5 {
            return true;
        }
        // Each cell tries other points, and neighbours share what they find.
        let seed = centre.to_array().into_iter().fold(0, |seed, coordinate| hash(seed, coordinate.to_bits()));
        let mut blocker = Blocker::default();
        (0..RAYS).any(|index| {
            let eye = centre + (spread(index, seed).extend(unit(hash(seed, index))) - 0.5) * size;
            let (point, facing) = self.points[seed.wrapping_add(index) as usize % self.points.len()];
            let ray = Ray::between(eye, point + facing * self.margin.copysign(facing.dot(eye - point)));
            !world.tracer.is_blocked(&ray, &|_| false, &mut blocker)
        })
    }
}
