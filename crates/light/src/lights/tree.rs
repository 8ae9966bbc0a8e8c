//! A tree of lights, so that the many that are far away can be treated as a few (Walter et al., "Lightcuts", 2005).

use std::collections::BinaryHeap;
use std::ops::Range;

use glam::Vec3;
use mapwright_core::scene::Bounds;

use super::source::Source;

/// A group's light is tabled at distances of 2 to the power of `NEAREST`, and on by doubling.
const NEAREST: i32 = -8;
const DISTANCES: usize = 32;

struct Group {
    bounds: Bounds,
    /// The most light that its sources give together at each distance, whatever their falloffs.
    most: [f32; DISTANCES],
    sources: Range<usize>,
    halves: Option<[usize; 2]>,
}

#[derive(Default)]
pub(crate) struct Tree {
    /// Suns first.
    sources: Vec<Source>,
    suns: usize,
    /// The root is last.
    groups: Vec<Group>,
}

/// One source, or several that are sampled as one.
#[derive(Clone, Copy)]
pub(crate) enum Cluster {
    Sun(usize),
    Group(usize),
}

impl Tree {
    pub fn new(mut sources: Vec<Source>) -> Self {
        sources.sort_by_key(|source| source.bounds().is_some());
        let suns = sources.partition_point(|source| source.bounds().is_none());
        let mut tree = Self { sources, suns, groups: Vec::new() };
        if suns < tree.sources.len() {
            tree.add(suns..tree.sources.len());
        }
        tree
    }

    fn add(&mut self, range: Range<usize>) -> usize {
        let sources = &mut self.sources[range.clone()];
        let bounds = sources.iter().filter_map(Source::bounds).fold(Bounds::EMPTY, Bounds::union);
        let (most, halves) = if let [only] = sources {
            (std::array::from_fn(|step| only.most_at(2f32.powi(step as i32 + NEAREST))), None)
        } else {
            let axis = bounds.size().max_position();
            let along = |source: &Source| source.bounds().map_or(0.0, |bounds| bounds.centre()[axis]);
            sources.select_nth_unstable_by(range.len() / 2, |a, b| along(a).total_cmp(&along(b)));
            let middle = range.start + range.len() / 2;
            let [a, b] = [self.add(range.start..middle), self.add(middle..range.end)];
            (std::array::from_fn(|step| self.groups[a].most[step] + self.groups[b].most[step]), Some([a, b]))
        };
        self.groups.push(Group { bounds, most, sources: range, halves });
        self.groups.len() - 1
    }

    /// At most `most` clusters, and the suns, that hold every source whose light can reach a region. Each comes
    /// with a bound on its light.
    pub fn cut(&self, region: Bounds, most: usize) -> Vec<(Cluster, f32)> {
        let mut cut: Vec<_> = (0..self.suns).map(|sun| (Cluster::Sun(sun), self.sources[sun].most_at(0.0))).collect();
        let mut open = BinaryHeap::new();
        let mut fresh: Vec<usize> = self.groups.len().checked_sub(1).into_iter().collect();
        loop {
            for group in fresh.drain(..) {
                match (self.bound(group, region), self.groups[group].halves) {
                    (..=0.0, _) => {}
                    (bound, None) => cut.push((Cluster::Group(group), bound)),
                    (bound, Some(_)) => open.push((bound.to_bits(), group)),
                }
            }
            let has_room = cut.len() + open.len() < most + self.suns;
            let Some((_, group)) = has_room.then(|| open.pop()).flatten() else { break };
            fresh.extend(self.groups[group].halves.into_iter().flatten());
        }
        cut.extend(open.into_iter().map(|(bound, group)| (Cluster::Group(group), f32::from_bits(bound))));
        cut
    }

    fn bound(&self, group: usize, region: Bounds) -> f32 {
        let Group { bounds, most, sources, .. } = &self.groups[group];
        let distance = (bounds.min - region.max).max(region.min - bounds.max).max(Vec3::ZERO).length();
        if sources.len() == 1 {
            return self.sources[sources.start].most_at(distance.max(region.size().max_element() / 8.0));
        }
        let at = |distance: f32| {
            most[((distance.to_bits() >> 23) as i32 - 127 - NEAREST).clamp(0, DISTANCES as i32 - 1) as usize]
        };
        // Not all of a group can be at its nearest point.
        at(distance.max(bounds.size().max_element() / 4.0)).max(at(distance) * 1e-6)
    }

    /// One source of a cluster, chosen by a number from 0 to 1, and how likely that choice was.
    pub fn pick(&self, cluster: Cluster, point: Vec3, mut choice: f32) -> (&Source, f32) {
        let mut group = match cluster {
            Cluster::Sun(sun) => return (&self.sources[sun], 1.0),
            Cluster::Group(group) => group,
        };
        let mut chance = 1.0;
        while let Some([a, b]) = self.groups[group].halves {
            let [first, second] = [a, b].map(|half| self.bound(half, Bounds { min: point, max: point }));
            let share = if first + second > 0.0 { first / (first + second) } else { 0.5 };
            (group, chance, choice) = match choice < share {
                true => (a, chance * share, choice / share),
                false => (b, chance * (1.0 - share), ((choice - share) / (1.0 - share)).min(0.999_999)),
            };
        }
        (&self.sources[self.groups[group].sources.start], chance)
    }

    /// Whether samples of a cluster differ only by its shadows.
    pub fn is_steady(&self, cluster: Cluster) -> bool {
        let Cluster::Group(group) = cluster else { return true };
        matches!(self.sources[self.groups[group].sources.clone()], [Source::Bulb(_)])
    }
}
