//! Components as objects with properties.

use std::hash::{Hash, Hasher};

use glam::DVec3;
use mapwright_core::json::widen;
use mapwright_core::{Entry, Object, Property, Type, Value};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3Default;

use crate::index::Item;
use crate::kinds::Kind;
use crate::placement::{to_euler, to_rows};
use crate::pvar::{self, Pvars};
use crate::roles::ROLES;
use crate::stored::XYZ;
use crate::unity::{Block, class};
use crate::{Project, collider};

/// Keys that hold the tree together, that the properties of a node show, or that only remember the inspector's state.
const NODE_KEYS: [&str; 11] = [
    "m_GameObject",
    "m_Component",
    "m_Children",
    "m_Father",
    "m_RootOrder",
    "m_Name",
    "m_IsActive",
    "m_LocalPosition",
    "m_LocalRotation",
    "m_LocalScale",
    "m_LocalEulerAnglesHint",
];

/// Keys of Forge's components that properties with code of their own show.
const SHOWN_KEYS: [&str; 8] = [
    "Reflection",
    "ColorDataValue",
    "CuboidType",
    "Type",
    "Subtype",
    "_octants",
    collider::IDS_KEY,
    collider::MODEL_KEY,
];

/// A point with no more digits than the scene can store.
fn coordinates(point: DVec3) -> [f64; 3] {
    point.as_vec3().clamp(glam::Vec3::MIN, glam::Vec3::MAX).to_array().map(widen)
}

/// The colour of a tie whose vertices all have the same.
pub(crate) fn uniform_color(data: &[u8]) -> Option<[u8; 4]> {
    let (&[r, g, b], rest) = data.split_first_chunk()?;
    rest.iter().all(|&byte| byte == 0xff).then_some([r, g, b, 255])
}

impl Project {
    pub(crate) fn entry(&self, item: Item) -> Entry {
        let entry = Entry::new(item.address(), item.kind.name(), self.label(item));
        if item.kind == Kind::Settings { entry } else { entry.at(coordinates(self.position(item))) }
    }

    /// Its name, with that of its class where the name is only a number.
    pub(crate) fn label(&self, item: Item) -> String {
        let name = if item.kind == Kind::Settings { self.title() } else { self.node(item).name(&self.file) };
        let layout = self.layouts.get(item.kind, item.game, self.class(item));
        match layout.filter(|layout| !layout.name.is_empty() && name.starts_with(|c: char| c.is_ascii_digit())) {
            Some(layout) => format!("{name} {}", layout.name),
            None => name,
        }
    }

    pub(crate) fn describe(&self, item: Item) -> Object {
        let mut opaque = Xxh3Default::new();
        self.hash_unshown(item, &mut opaque);
        let mut object = Object::new(self.entry(item), self.properties(item));
        if item.kind.is_instanced() {
            object = object.with_action("reset_reflection", "Drops its shear and keeps its position", Vec::new());
        }
        if item.kind.has_pvars() {
            Pvars::of(self, item).unexplained().hash(&mut opaque);
            object = object.with_action("sync_pvars", "Writes its named PVars into their bytes", Vec::new());
        }
        if item.kind.is_occluded() {
            let count = self.with_list(item, |text| {
                text.lines().for_each(|line| line.trim().hash(&mut opaque));
                text.matches('{').count()
            });
            object.properties.extend(count.ok().flatten().map(|count| Property::count("seen_from_octants", count)));
            let octants = Property::new("octants", Value::Vector(Vec::new()), Type::Vector { length: None });
            let parameters = vec![octants.help("X,Y,Z of a point in each")];
            object = object.with_action("set_octants", "Replaces the octants from which it is drawn", parameters);
        }
        object.with_opaque(opaque.finish())
    }

    pub(crate) fn properties(&self, item: Item) -> Vec<Property> {
        let mut properties = self.node_properties(item);
        properties
            .extend(item.number.map(|number| Property::count("index", number as usize).help("in the built level")));
        properties.extend(item.kind.stored().iter().map(|stored| self.stored_property(item.id, stored)));
        match item.kind {
            Kind::Tie => properties.extend(self.tie_colors(item)),
            Kind::Cuboid => properties.push(Property::flags("roles", self.roles(item), ROLES)),
            kind if kind.has_pvars() => properties.extend(Pvars::of(self, item).properties()),
            _ => {}
        }
        if item.kind.is_instanced() {
            properties.extend(self.collider_properties(item));
            let matrix = Property::reals("matrix", to_rows(self.placed(item))).derived();
            properties.push(matrix.help("three rows that place it in the world; setting them splits them"));
            let reflection = Property::reals("reflection", to_rows(self.reflection(item)));
            properties.push(reflection.help("three rows: what its transform cannot hold"));
        }
        properties
    }

    /// The properties of its game object. Only the first object on it stores them.
    fn node_properties(&self, item: Item) -> Vec<Property> {
        let node = self.node(item);
        let mut properties = vec![
            Property::text("name", node.name(&self.file)),
            Property::bool("active", node.is_switched_on(&self.file)),
        ];
        if let Some(parent) = self.index.parent(item) {
            properties.push(Property::link("parent", parent.kind.name(), Some(parent.address())).read_only());
        }
        if item.kind != Kind::Settings {
            properties.push(Property::vector("position", coordinates(self.position(item))).derived());
            let rotation = Property::vector("rotation", to_euler(self.local(item).rotation)).derived();
            properties.push(rotation.help("degrees within its parent, as in Unity's inspector"));
        }
        if node.prefab.is_some() {
            return properties.into_iter().map(|property| property.derived().read_only()).collect();
        }
        let stored = |key| self.file.get(node.id, key);
        properties.extend([
            Property::reals("local_position", stored("m_LocalPosition").reals(XYZ)),
            Property::reals("local_rotation", stored("m_LocalRotation").reals(["x", "y", "z", "w"]))
                .help("a quaternion"),
            Property::reals("local_scale", stored("m_LocalScale").reals(XYZ)),
        ]);
        if item.owns_node { properties } else { properties.into_iter().map(Property::derived).collect() }
    }

    fn tie_colors(&self, item: Item) -> [Property; 2] {
        let data = self.file.get(item.id, "ColorData").bytes();
        let [r, g, b] = data.first_chunk().copied().unwrap_or([128; 3]);
        [
            Property::color("color", [r, g, b, 255])
                .derived()
                .help("128 is full; setting it colours every vertex alike"),
            Property::bool("uniform_color", uniform_color(&data).is_some()).derived().read_only(),
        ]
    }

    fn hash_unshown(&self, item: Item, hasher: &mut impl Hasher) {
        let is_shown = |block: &Block, key: &str| {
            let in_table = |stored: &crate::stored::Stored| stored.key == key && stored.shows_all_of(block.get(key));
            let is_own =
                || SHOWN_KEYS.contains(&key) || pvar::KEYS.contains(&key) || item.kind.stored().iter().any(in_table);
            NODE_KEYS.contains(&key) || (block.id == item.id && is_own())
        };
        for block in self.blocks_of(item) {
            for (key, value) in block.entries().filter(|(key, _)| !is_shown(block, key)) {
                key.hash(hasher);
                value.raw().lines().for_each(|line| line.hash(hasher));
            }
        }
    }

    /// The blocks that an object answers for. A mesh goes with its user, and other loose blocks with the settings.
    fn blocks_of(&self, item: Item) -> Vec<&Block> {
        let is_own = |&id: &i64| id == item.id || (item.owns_node && self.index.get(id).is_none());
        let own = self.node(item).blocks.iter().copied().filter(is_own);
        let mut blocks: Vec<&Block> = own.map(|id| self.file.block(id)).collect();
        let used = blocks.iter().map(|block| self.file.block(block.get("m_Mesh").link()));
        blocks.extend(used.filter(|block| block.class == class::MESH).collect::<Vec<_>>());
        if item.kind == Kind::Settings {
            let in_tree: FxHashSet<_> = self.index.tree.nodes.iter().flat_map(|node| &node.blocks).collect();
            let is_loose = |block: &&Block| {
                !matches!(block.class, class::MESH | class::SCENE_ROOTS) && !in_tree.contains(&block.id)
            };
            blocks.extend(self.file.blocks().filter(is_loose));
        }
        blocks
    }
}
