//! A level as objects with properties.

mod actors;
mod items;
mod records;

use std::hash::Hash;

pub(crate) use actors::{NONE, WHY_FIXED};
pub(crate) use items::places_field;
use mapwright_core::{Address, Entry, Kind, Object, Property};

use crate::brender::{Body, Chunk, Class};
use crate::level::{Bond, Level, Part};

/// What an address names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Settings,
    Grid,
    Item(&'static str, usize),
    Actor(usize),
    Record(Class, usize),
    File(usize),
    Archive,
}

impl Target {
    pub fn of(level: &Level, address: &Address) -> Option<Self> {
        let (kind, number) = match address.segments()[..] {
            ["settings"] => return level.text().map(|_| Self::Settings),
            ["grid"] => return level.text()?.layout.grid.as_ref().map(|_| Self::Grid),
            ["archive"] => return level.archive.as_ref().map(|_| Self::Archive),
            [kind, number] => (kind, number.parse().ok()?),
            _ => return None,
        };
        if let Some(class) = Class::RECORDS.into_iter().find(|class| class.kind() == kind) {
            return (number < level.registry(class).own).then_some(Self::Record(class, number));
        }
        match kind {
            "actor" => level.tree().get(number).map(|_| Self::Actor(number)),
            "file" => files(level).nth(number).map(|_| Self::File(number)),
            _ => level
                .text()?
                .list(kind)
                .filter(|list| number < list.items.len())
                .map(|list| Self::Item(list.kind, number)),
        }
    }
}

/// The binary files that belong to the level.
fn files(level: &Level) -> impl Iterator<Item = &Part> {
    level.parts.iter().filter(|part| matches!(part.bond, Bond::Own | Bond::Linked) && part.binary().is_some())
}

pub(crate) fn kinds(level: &Level) -> Vec<Kind> {
    let mut kinds = Vec::from(["settings", "grid", "archive", "file"].map(Kind::with_ids));
    let actor = Kind::indexed("actor");
    kinds.push(if level.actor_part.is_some() { actor.addable(actors::template()) } else { actor });
    kinds.extend(Class::RECORDS.map(|class| Kind::indexed(class.kind())));
    let lists = level.text().into_iter().flat_map(|text| &text.layout.lists);
    kinds.extend(lists.map(|list| Kind { template: items::template(list.kind), ..Kind::indexed(list.kind) }));
    kinds
}

pub(crate) fn entries(level: &Level) -> Vec<Entry> {
    let mut targets = Vec::new();
    if let Some(text) = level.text() {
        targets.push(Target::Settings);
        targets.extend(text.layout.grid.as_ref().map(|_| Target::Grid));
        targets.extend(
            text.layout.lists.iter().flat_map(|list| (0..list.items.len()).map(|at| Target::Item(list.kind, at))),
        );
    }
    targets.extend((0..level.tree().slots.len()).map(Target::Actor));
    for class in Class::RECORDS {
        targets.extend((0..level.registry(class).own).map(|number| Target::Record(class, number)));
    }
    targets.extend((0..files(level).count()).map(Target::File));
    targets.extend(level.archive.as_ref().map(|_| Target::Archive));
    targets.into_iter().filter_map(|target| entry(level, target)).collect()
}

fn entry(level: &Level, target: Target) -> Option<Entry> {
    let numbered = |kind, number, name: &str| Entry::new(Address::new(kind, number), kind, name);
    Some(match target {
        Target::Settings | Target::Grid | Target::Item(..) => items::entry(level.text()?, target)?,
        Target::Actor(number) => actors::entry(level.tree().at(number)),
        Target::Record(class, number) => numbered(class.kind(), number, level.record(class, number)[0].body.name()),
        Target::File(number) => numbered("file", number, &files(level).nth(number)?.location.name()),
        Target::Archive => Entry::new("archive", "archive", ""),
    })
}

pub(crate) fn object(level: &Level, address: &Address) -> Option<Object> {
    let target = Target::of(level, address)?;
    let entry = entry(level, target)?;
    Some(match target {
        Target::Settings | Target::Grid | Target::Item(..) => items::object(level, target, entry)?,
        Target::Actor(number) => actors::object(level, level.tree().at(number), entry),
        Target::Record(class, number) => records::object(level, class, number, entry),
        Target::File(number) => file(files(level).nth(number)?, entry)?,
        Target::Archive => {
            let archive = level.archive.as_ref()?;
            let is_loaded = |name: &str| level.parts.iter().any(|part| part.location.name() == name);
            let others =
                archive.members.iter().map(|member| (&member.name, (!is_loaded(&member.name)).then_some(&member.data)));
            let members = Property::count("members", archive.members.len());
            Object::new(entry, vec![members]).with_opaque((archive.filler(), others.collect::<Vec<_>>()))
        }
    })
}

/// A file stands for what no other object shows: its header, or all but the names of one that only follows renames.
fn file(part: &Part, entry: Entry) -> Option<Object> {
    let file = part.binary()?;
    let mut is_shown = vec![false; file.chunks.len()];
    if part.bond == Bond::Own {
        file.records().for_each(|(_, chunks)| is_shown[chunks].fill(true));
    }
    let rest = file.chunks.iter().zip(is_shown).filter(|(_, is_shown)| !is_shown).map(|(chunk, _)| chunk);
    let properties = vec![Property::count("records", file.records().count())];
    Some(Object::new(entry, properties).with_opaque((unnamed(rest), file.trailer.clone())))
}

/// The bytes of chunks without the names in them.
fn unnamed<'a>(chunks: impl Iterator<Item = &'a Chunk>) -> impl Hash {
    let mut bytes = Vec::new();
    for mut chunk in chunks.cloned() {
        chunk.body.set_name("");
        if let Body::MaterialNames { names } = &mut chunk.body {
            *names = [].into();
        }
        // Only a name can fail to encode.
        _ = chunk.write(&mut bytes);
    }
    bytes
}

/// The mistakes in the chunks' declared lengths.
fn length_errors<'a>(chunks: impl Iterator<Item = &'a Chunk>) -> impl Hash {
    chunks.map(|chunk| chunk.length_error).filter(|&error| error != 0).collect::<Vec<_>>()
}
