//! Models, materials and pixelmaps as objects.

use mapwright_core::{Entry, Object, Property};

use super::{length_errors, unnamed};
use crate::brender::material::{self, Material};
use crate::brender::model::Model;
use crate::brender::pixelmap::{self, Pixelmap};
use crate::brender::{Body, Chunk, Class};
use crate::level::Level;
use crate::prefix::{Lead, MaterialName};

pub(super) fn object(level: &Level, class: Class, number: usize, entry: Entry) -> Object {
    let record = level.record(class, number);
    let mut properties = vec![Property::text("name", record[0].body.name())];
    match class {
        Class::Material => {
            properties.extend(meanings(level, record[0].body.name()).map(Property::derived));
            properties.extend(stored(record));
            // What is left once every property has its usual value is what no property shows.
            let mut rest = record.to_vec();
            Material::named("", crate::Game::Two).store(&mut rest);
            return Object::new(entry, properties).with_opaque((unnamed(rest.iter()), length_errors(record.iter())));
        }
        Class::Model => {
            let model = Model::new(record);
            properties.extend([
                Property::data("materials", model.material_names.into()).help("The names that its faces choose from"),
                Property::count("vertices", model.vertices.len()),
                Property::count("faces", model.faces.len()),
            ]);
        }
        Class::Pixelmap | Class::Actor => {
            let map = Pixelmap::new(record);
            properties.extend([
                Property::count("width", map.size[0].into()),
                Property::count("height", map.size[1].into()),
                Property::choice("pixel_type", map.pixel_type, &pixelmap::TYPES).derived().read_only(),
                Property::bool("has_palette", map.has_palette()).derived().read_only(),
            ]);
        }
    }
    Object::new(entry, properties).with_opaque(unnamed(record.iter()))
}

/// Setting one of these renames the material wherever it is used.
fn meanings(level: &Level, name: &str) -> [Property; 4] {
    let MaterialName { lead, blend, .. } = MaterialName::parse(name);
    let surfaces: Vec<(i64, &str)> = (0..).zip(Lead::SIGNS.map(|(.., name)| name)).collect();
    let surface = Lead::SIGNS.iter().position(|&(known, ..)| known == lead).unwrap_or(Lead::SIGNS.len() - 1);
    [
        Property::bool("solid", lead.is_solid(level.game)).help("Whether cars collide with it"),
        Property::choice("surface", surface as i64, &surfaces).help("What the sign in first place makes of it"),
        Property::integer("modifier", lead.modifier(), 0..=10)
            .help("The digit in first place plus one; 0 is the default"),
        Property::choice("blend", blend.unwrap_or(0), &[(0, "none"), (25, "25"), (50, "50"), (75, "75")])
            .help("The opacity in percent that a backslash in second place asks for"),
    ]
}

fn stored(record: &[Chunk]) -> [Property; 9] {
    let material = Material::new(record);
    let two_sided = Property::bool("two_sided", material.is_two_sided()).derived();
    let is_old = matches!(record[0].body, Body::OldMaterial { .. });
    [
        Property::text("texture", material.texture.unwrap_or_default()),
        Property::text("shade_table", material.shade_table.unwrap_or_default()),
        Property::color("color", material.color).help("The first game draws `index_base` in its place"),
        Property::flags("flags", material.flags, &material::FLAGS).help(if is_old { "16 bits" } else { "32 bits" }),
        two_sided,
        Property::reals("lighting", material.lighting.map(|real| real.0)).help("Ambient, diffuse, specular, power"),
        Property::reals("uv_matrix", material.uv_matrix.map(|real| real.0)),
        Property::integer("index_base", material.index_base, 0..=255)
            .help("Its colour in the palette, without a texture"),
        Property::integer("index_range", material.index_range, 0..=255),
    ]
}
