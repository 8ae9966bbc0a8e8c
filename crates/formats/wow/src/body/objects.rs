//! A body, its blocks and their control points as objects.

use glam::DVec3;
use mapwright_core::json::widen;
use mapwright_core::{Entry, Kind, Object, Property};

use super::file::Part;
use super::{BodyFile, Link};
use crate::liquid::TYPES;

pub(crate) fn kinds() -> Vec<Kind> {
    let template = vec![
        Property::link("beside", "block", None).help("the block to continue"),
        Property::integer("edge", 0, 0..=3).help("its edge to continue from"),
        Property::vector("position", [0.0; 3]).help("the middle of a block that is beside none"),
    ];
    vec![Kind::with_ids("body"), Kind::indexed("block").addable(template), Kind::with_ids("point")]
}

/// Numbers that are not finite cannot be given back, so their property cannot be set.
fn settable_if_finite(property: Property) -> Property {
    let is_finite = property.value.numbers().is_ok_and(|numbers| numbers.iter().all(|number| number.is_finite()));
    if is_finite { property } else { property.read_only() }
}

impl BodyFile {
    /// The mean of its finite control points.
    pub(super) fn position(&self, part: Part) -> DVec3 {
        let blocks = match part {
            Part::Point(block, point) => return self.body.point((block, point)),
            Part::Block(block) => &self.body.blocks[block..=block],
            Part::Body => &self.body.blocks,
        };
        let points = blocks.iter().flat_map(|block| block.net()).filter(|point| point.is_finite());
        let (sum, count) = points.fold((DVec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
        sum / f64::max(count, 1.0)
    }

    pub(super) fn shown_position(&self, part: Part) -> [f64; 3] {
        self.position(part).as_vec3().to_array().map(widen)
    }

    pub(super) fn entry(&self, part: Part) -> Entry {
        let entry = match part {
            Part::Body => Entry::new(self.address.clone(), "body", self.location.stem()),
            Part::Block(block) => Entry::new(self.block_address(block), "block", ""),
            Part::Point(block, point) => Entry::new(self.block_address(block).child("point", point), "point", ""),
        };
        entry.at(self.shown_position(part))
    }

    pub(super) fn liquid_type(&self) -> Property {
        match self.body.version {
            0 | 1 => Property::choice("liquid_type", self.body.liquid_type, TYPES),
            _ => Property::integer("liquid_type", self.body.liquid_type, 0..=u32::MAX.into()).help("a LiquidType id"),
        }
    }

    pub(super) fn describe(&self, part: Part) -> Object {
        let position = settable_if_finite(Property::vector("position", self.shown_position(part)).derived());
        let body = &self.body;
        let object = match part {
            Part::Point(..) => return Object::new(self.entry(part), vec![position]),
            Part::Body => {
                let version = Property::integer("version", body.version, 0..=2).read_only();
                let properties =
                    vec![position, self.liquid_type(), version, Property::count("blocks", body.blocks.len())];
                Object::new(self.entry(part), properties).with_opaque((body.constant, &body.second_list, &body.trailer))
            }
            Part::Block(index) => {
                let block = &body.blocks[index];
                let is_broken = |link: &Link| !link.is_none() && link.target(body.blocks.len()).is_none();
                let broken: Vec<Link> = block.links().filter(is_broken).collect();
                let properties = [position].into_iter().chain(self.block_properties(index)).collect();
                Object::new(self.entry(part), properties).with_opaque((block.unknown, broken))
            }
        };
        let by = Property::number("by", 0.0).help("yards; negative lowers it");
        object.with_action("raise", "Moves it up", vec![by])
    }

    fn block_properties(&self, index: usize) -> Vec<Property> {
        let block = &self.body.blocks[index];
        let target = |link: Link| link.target(self.body.blocks.len()).map(|(block, _)| self.block_address(block));
        let points = Property::reals("points", block.points.as_flattened().iter().map(|number| number.0));
        let mut properties = vec![
            settable_if_finite(points.help("X,Y,Z of the 16 control points; setting them moves no neighbour's")),
            settable_if_finite(
                Property::reals("grid", block.grid.map(|number| number.0)).help("column,row in the body"),
            ),
        ];
        for (corner, links) in block.corners.iter().enumerate() {
            properties.push(Property::links(
                format!("corner_{corner}"),
                "block",
                links.iter().copied().filter_map(target),
            ));
        }
        for (edge, &link) in block.edges.iter().enumerate() {
            properties.push(Property::link(format!("edge_{edge}"), "block", target(link)));
        }
        let sides = Property::vector("link_sides", block.links().map(|link| f64::from(link.1)).collect::<Vec<_>>());
        properties
            .push(sides.help("the other block's corner for each of 3 slots a corner, then its edge for each edge"));
        properties
    }
}
