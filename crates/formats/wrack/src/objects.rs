//! The parts of a map that a person can point at.

use glam::DVec3;
use mapwright_core::text::counted;
use mapwright_core::{Address, Entry, Kind, Object, Property, Type, Value};

use crate::fields::{Record, snap};
use crate::map::{Face, Group, Map, Thing, Vertex, Zone};

/// An address that is known to exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Settings,
    Script,
    Lightmap,
    Octree,
    Vertex(usize),
    Face(usize),
    Zone(usize),
    Group(usize),
    Thing(usize),
}

impl Part {
    pub fn find(map: &Map, address: &Address) -> Option<Self> {
        let index = |kind: &str, count: usize| address.id(kind).filter(|&index| index < count);
        match address.as_str().split('/').next()? {
            "vertex" => index("vertex", map.vertices.len()).map(Self::Vertex),
            "face" => index("face", map.faces.len()).map(Self::Face),
            "zone" => index("zone", map.zones.len()).map(Self::Zone),
            "group" => index("group", map.groups.len()).map(Self::Group),
            "thing" => index("thing", map.things.len()).map(Self::Thing),
            _ => Self::singles(map).find(|part| part.kind() == address.as_str()),
        }
    }

    fn singles(map: &Map) -> impl Iterator<Item = Self> {
        [Self::Settings, Self::Script, Self::Lightmap].into_iter().chain(map.octree.as_ref().map(|_| Self::Octree))
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Settings => "settings",
            Self::Script => "script",
            Self::Lightmap => "lightmap",
            Self::Octree => "octree",
            Self::Vertex(_) => "vertex",
            Self::Face(_) => "face",
            Self::Zone(_) => "zone",
            Self::Group(_) => "group",
            Self::Thing(_) => "thing",
        }
    }

    pub fn index(self) -> Option<usize> {
        match self {
            Self::Vertex(i) | Self::Face(i) | Self::Zone(i) | Self::Group(i) | Self::Thing(i) => Some(i),
            _ => None,
        }
    }

    pub fn address(self) -> Address {
        self.index().map_or_else(|| self.kind().into(), |index| Address::new(self.kind(), index))
    }

    /// The existing faces that it consists of, each once.
    pub fn faces(self, map: &Map) -> Vec<usize> {
        let listed = match self {
            Self::Face(index) => return vec![index],
            Self::Zone(index) => &map.zones[index].faces,
            Self::Group(index) => &map.groups[index].faces,
            _ => return Vec::new(),
        };
        existing(listed.iter().copied(), map.faces.len())
    }

    /// The existing vertices that it consists of, each once.
    pub fn vertices(self, map: &Map) -> Vec<usize> {
        match self {
            Self::Vertex(index) => vec![index],
            _ => existing(
                self.faces(map).into_iter().flat_map(|face| &map.faces[face].vertices).copied(),
                map.vertices.len(),
            ),
        }
    }

    /// The middle of the box around its vertices, in whole numbers.
    pub fn position(self, map: &Map) -> Option<DVec3> {
        let points = self.vertices(map).into_iter().map(|vertex| [map.vertices[vertex].point(); 2]);
        points.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).map(|[low, high]| snap((low + high) / 2.0))
    }

    fn entry(self, map: &Map) -> Entry {
        let name = match self {
            Self::Settings => map.settings.name.text().into_owned(),
            Self::Script => counted(map.script.len(), "byte"),
            Self::Lightmap => counted(map.lightmap.len(), "byte"),
            Self::Octree => counted(map.octree.as_ref().map_or(0, |octree| octree.nodes.len()), "node"),
            Self::Vertex(_) => String::new(),
            Self::Face(index) => map.faces[index].texture.text().into_owned(),
            Self::Zone(_) | Self::Group(_) => counted(self.faces(map).len(), "face"),
            Self::Thing(index) => map.things[index].name.text().into_owned(),
        };
        self.position(map)
            .iter()
            .fold(Entry::new(self.address(), self.kind(), name), |entry, at| entry.at(at.to_array()))
    }
}

fn existing(indices: impl Iterator<Item = u32>, count: usize) -> Vec<usize> {
    let mut indices: Vec<usize> = indices.map(|index| index as usize).filter(|&index| index < count).collect();
    indices.sort_unstable();
    indices.dedup();
    indices
}

pub(crate) fn kinds() -> Vec<Kind> {
    let corners = Property::new("corners", Value::Vector(Vec::new()), Type::Vector { length: None })
        .help("x,y,z of each corner, clockwise from the front, in place of `vertices`");
    let room = vec![
        Property::vector("min", [-128.0, 0.0, -128.0]),
        Property::vector("max", [128.0, 128.0, 128.0]),
        Property::text("texture", ""),
    ];
    let singles = ["settings", "script", "lightmap", "octree"].map(Kind::with_ids);
    let indexed = [
        ("vertex", Vertex::default().properties()),
        ("face", [vec![corners], Face::plain(Vec::new(), "").properties()].concat()),
        ("zone", Zone::default().properties()),
        ("group", Group::default().properties()),
        ("thing", Thing::default().properties()),
        ("room", room),
    ];
    singles.into_iter().chain(indexed.map(|(name, template)| Kind::indexed(name).addable(template))).collect()
}

pub(crate) fn entries(map: &Map) -> Vec<Entry> {
    let parts = Part::singles(map)
        .chain((0..map.vertices.len()).map(Part::Vertex))
        .chain((0..map.faces.len()).map(Part::Face))
        .chain((0..map.zones.len()).map(Part::Zone))
        .chain((0..map.groups.len()).map(Part::Group))
        .chain((0..map.things.len()).map(Part::Thing));
    parts.map(|part| part.entry(map)).collect()
}

fn with_face_actions(object: Object) -> Object {
    object.with_action("retexture", "give all its faces one texture", vec![Property::text("texture", "")]).with_action(
        "delete_with_faces",
        "delete it and all its faces",
        Vec::new(),
    )
}

pub(crate) fn object(map: &Map, part: Part) -> Object {
    fn of(entry: Entry, record: &impl Record, unknown: &[u8]) -> Object {
        let middle = entry.position.clone().filter(|_| entry.kind != "vertex");
        let middle =
            middle.map(|middle| Property::vector("position", middle).derived().help("the middle of its vertices"));
        Object::new(entry, middle.into_iter().chain(record.properties()).collect())
            .with_opaque((record.inexact_bytes(), unknown))
    }
    let entry = part.entry(map);
    match part {
        Part::Settings => of(entry, &map.settings, &map.trailing),
        Part::Script => of(entry, &map.script, &[]),
        Part::Lightmap => of(entry, &map.lightmap, &[]),
        Part::Octree => Object::new(entry, Vec::new()).with_opaque(&map.octree),
        Part::Vertex(index) => {
            let to = Property::vector("to", map.vertices[index].point().to_array());
            of(entry, &map.vertices[index], &[]).with_action(
                "drag",
                "move it with every vertex in the same place",
                vec![to],
            )
        }
        Part::Face(index) => {
            let face = &map.faces[index];
            let repeats = Property::vector("repeats", [1.0, 1.0]);
            of(entry, face, &[&face.unknown[..], &[face.after_tag]].concat())
                .with_action("fit", "stretch the texture over the face", vec![repeats])
                .with_action("flip", "make it face the other way", Vec::new())
        }
        Part::Zone(index) => with_face_actions(of(entry, &map.zones[index], &[])),
        Part::Group(index) => with_face_actions(of(entry, &map.groups[index], &[])),
        Part::Thing(index) => of(entry, &map.things[index], &[]),
    }
}
