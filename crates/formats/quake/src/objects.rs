//! Entities as objects.

use mapwright_core::{Address, Entry, Object, Property};
use rustc_hash::FxHashMap;

use crate::entity::Entity;
use crate::tokens::array;

pub(crate) const ENTITY: &str = "entity";

pub(crate) fn address(index: usize) -> Address {
    Address::new(ENTITY, index)
}

pub(crate) fn entry(index: usize, entity: &Entity) -> Entry {
    let entry = Entry::new(address(index), ENTITY, entity.class());
    match entity.get("origin").and_then(array::<3>) {
        Some(origin) => entry.at(origin),
        None => entry,
    }
}

/// Each key is a property. The values of a key that repeats, as Source's outputs do, stand on a line each.
pub(crate) fn object(index: usize, entity: &Entity) -> Object {
    let (mut joined, mut places) = (Vec::<(&str, Vec<&str>)>::new(), FxHashMap::default());
    for (key, value) in entity.keys() {
        let place = *places.entry(key).or_insert(joined.len());
        match joined.get_mut(place) {
            Some((_, values)) => values.push(value),
            None => joined.push((key, vec![value])),
        }
    }
    let properties = joined.iter().map(|(key, values)| Property::text(key.to_string(), values.join("\n")).read_only());
    Object::new(entry(index, entity), properties.collect())
}
