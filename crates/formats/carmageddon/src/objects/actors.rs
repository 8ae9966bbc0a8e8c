//! Actors as objects, with the meanings of their names as properties.

use glam::Affine3A;
use mapwright_core::json::widen;
use mapwright_core::{Address, Entry, Object, Property};

use super::{length_errors, unnamed};
use crate::brender::actor::{self, Actor};
use crate::brender::{Body, Chunk};
use crate::level::Level;
use crate::prefix::{self, Role};

/// The value of `noncar` and `powerup` for an actor that is neither.
pub(crate) const NONE: i64 = -1;

pub(crate) const WHY_FIXED: &str =
    "Cars would still collide with scenery at its old place; move it in Blender and preprocess the track again";

const TYPES: [(i64, &str); 7] =
    [(0, "none"), (1, "model"), (2, "light"), (3, "camera"), (5, "bounds"), (6, "bounds_correct"), (7, "clip_plane")];
const STYLES: [(i64, &str); 5] = [(0, "inherit"), (1, "hidden"), (2, "points"), (3, "edges"), (4, "faces")];

pub(super) fn template() -> Vec<Property> {
    vec![
        Property::text("name", "&prop"),
        Property::text("model", "").help("For a noncar or powerup, by default that of another of its number"),
        Property::vector("position", [0.0; 3]),
        Property::integer("noncar", NONE, NONE..=99),
        Property::integer("powerup", NONE, NONE..=99),
    ]
}

pub(super) fn entry(actor: Actor<'_>) -> Entry {
    Entry::new(Address::new("actor", actor.number), "actor", actor.name()).at(actor
        .world()
        .translation
        .to_array()
        .map(widen))
}

pub(super) fn object(level: &Level, actor: Actor<'_>, entry: Entry) -> Object {
    let (actor_type, render_style) = actor.modes();
    let mut properties = vec![Property::text("name", actor.name())];
    properties.extend(meanings(level, actor.name()));
    let position = Property::reals("position", actor.world().translation.to_array());
    let is_fixed = level.is_fixed(actor);
    if actor.parent_world() == Affine3A::IDENTITY && !is_fixed {
        properties.push(position);
    } else {
        let position = if is_fixed { position.read_only().help(WHY_FIXED) } else { position };
        let offset = Property::reals("offset", actor.local().translation.to_array());
        properties.extend([position.derived(), offset.help("Its position in its parent")]);
    }
    properties.extend([
        Property::reals("axes", actor.local().matrix3.to_cols_array()).help("Its X, Y and Z axes in its parent"),
        Property::text("model", actor.model().unwrap_or_default()),
        Property::text("material", actor.material().unwrap_or_default()).help("For faces that have none"),
        Property::choice("type", actor_type, &TYPES),
        Property::choice("render_style", render_style, &STYLES),
    ]);
    properties.extend(actor.bounds().map(|bounds| Property::reals("bounds", bounds.map(|real| real.0))));
    properties.extend(
        actor.parent().map(|parent| Property::link("parent", "actor", Some(Address::new("actor", parent.number)))),
    );
    let is_shown = |chunk: &&Chunk| {
        use Body::{ActorMaterial, ActorModel, AttachTransform, Bounds};
        matches!(chunk.body, ActorModel { .. } | ActorMaterial { .. } | Bounds { .. } | AttachTransform {})
            || actor::transform(&chunk.body).is_some()
    };
    let opaque =
        (unnamed(actor.own().filter(|chunk| !is_shown(chunk))), length_errors(actor.own().chain([actor.head()])));
    let mut object = Object::new(entry, properties).with_opaque(opaque);
    let role = Role::of(actor.name());
    if role.is_accessory() && level.root_name().is_some() {
        object =
            object.with_action("place", "Hang it under the column, or the `%` parent, of its position", Vec::new());
        if role.has_serial(level.game) {
            object = object.with_action("renumber", "Give it the lowest free serial", Vec::new());
        }
    }
    object
}

/// Setting one of these renames the actor.
fn meanings(level: &Level, name: &str) -> Vec<Property> {
    let role = Role::of(name);
    let (noncar, loose) =
        if let Role::Noncar { number, loose } = role { (number.into(), loose) } else { (NONE, false) };
    let powerup = if let Role::Powerup(number) = role { number.into() } else { NONE };
    let mut properties = vec![
        Property::text("role", role.name()).read_only(),
        Property::bool("accessory", role.is_accessory()).help("`&`: kept apart from the track's mesh"),
        Property::integer("noncar", noncar, NONE..=99).help("`&NN`: the number of its physics; -1 for none"),
        Property::bool("loose", loose).help("`!` in fourth place: a noncar that is not fixed down"),
        Property::integer("powerup", powerup, NONE..=99).help("`&£NN`: its entry in POWERUP.TXT; -1 for none"),
        Property::bool("billboard", role == Role::Billboard).help("`&%`: it faces the camera, in the first game"),
    ];
    let serial = prefix::serial(name).filter(|_| role.has_serial(level.game));
    properties.extend(serial.map(|serial| Property::count("serial", serial as usize)));
    let meant = match role {
        Role::Noncar { number, .. } if level.race().is_some() => Some(level.describe_noncar(number)),
        Role::Powerup(number) if level.powerups.is_some() => Some(level.describe_powerup(number)),
        _ => None,
    };
    properties.extend(meant.map(|meant| Property::text("meaning", meant).read_only()));
    properties.into_iter().map(Property::derived).collect()
}
