//! The grammar of the second game's smashables. Only what names other things is noted; the rest is stepped over.

use mapwright_core::Result;

use super::parser::Parser;
use super::parser::Shape::{Integer, Number, Word};
use crate::brender::Class;

/// What a trigger names; `None` for every noncar of a number, as `&43`.
pub(crate) fn trigger_class(trigger: &str) -> Option<Class> {
    let lower = trigger.to_ascii_lowercase();
    match trigger.as_bytes() {
        [b'&', b'0'..=b'9', _] => None,
        _ if trigger.starts_with('&') || lower.contains(".dat") || lower.contains(".act") => Some(Class::Model),
        _ => Some(Class::Material),
    }
}

pub(super) fn read(parser: &mut Parser<'_>) -> Result<()> {
    parser.field("flags", Integer)?;
    match trigger_class(parser.field("trigger", Word)?.word(0)) {
        Some(class) => parser.refer(class, true),
        None => parser.skip(1, "the noncar's flags")?,
    }
    let mode = parser.field("mode", Word)?.word(0).to_ascii_lowercase();
    match mode.as_str() {
        "decal" | "texturechange" => texture_levels(parser, mode == "texturechange")?,
        "nochange" | "remove" | "replacemodel" | "crush" => {
            parser.field("threshold", Number)?;
            consequences(parser)?;
        }
        _ => return Err(parser.unexpected("a smashable's mode")),
    }
    if mode == "replacemodel" {
        parser.reference(Class::Model, true)?;
        fire(parser)?;
    }
    parser.skip(4, "a smashable's reserved values")
}

fn texture_levels(parser: &mut Parser<'_>, has_collision_type: bool) -> Result<()> {
    parser.reference(Class::Pixelmap, false)?;
    parser.repeat("levels of damage", |parser| {
        parser.skip(2 + usize::from(has_collision_type), "a level's threshold, flags and collision type")?;
        consequences(parser)?;
        parser.repeat("pixelmaps", |parser| parser.reference(Class::Pixelmap, false))
    })
}

fn consequences(parser: &mut Parser<'_>) -> Result<()> {
    parser.skip_list(1, "sounds")?;
    parser.repeat("kinds of shrapnel", shrapnel)?;
    parser.repeat("explosions", |parser| {
        parser.skip(9, "an explosion")?;
        parser.skip_list(2, "frames")
    })?;
    if parser.keyword("a slick's material")? != "none" {
        parser.skip(2, "a slick")?;
        if parser.line("a slick")?.number(1).is_some_and(|number| number != 0.0) {
            parser.skip(2, "a slick's skid marks")?;
        }
    }
    parser.skip_list(11, "noncars to activate")?;
    parser.repeat("side effects", |parser| {
        parser.skip(1, "a delay")?;
        if let Some(class) = trigger_class(parser.line("what is smashed")?.word(0)) {
            parser.refer(class, false);
        }
        parser.skip(5, "a side effect")
    })?;
    let extensions = parser.integer("extension flags")?;
    parser.skip(1 + (extensions & 1) as usize, "the room to turn on")?;
    if parser.keyword("an award")? != "none" {
        parser.skip(4, "an award")?;
    }
    parser.skip_list(1, "variable changes")
}

fn shrapnel(parser: &mut Parser<'_>) -> Result<()> {
    const SPEEDS: usize = 6;
    match parser.keyword("a kind of shrapnel")?.as_str() {
        "shards" => {
            parser.skip(SPEEDS + 3, "shards")?;
            parser.reference(Class::Material, false)
        }
        "abstract" => {
            parser.repeat("materials", |parser| parser.reference(Class::Material, false))?;
            parser.skip(SPEEDS, "speeds")?;
            placement(parser)?;
            parser.skip(1, "a lifetime")
        }
        "ghostparts" => {
            parser.skip(SPEEDS, "speeds")?;
            placement(parser)?;
            parser.skip(2, "a lifetime and a count")?;
            let actors = parser.integer("the number of actors")?;
            parser.skip(actors.max(1) as usize, "an actor file")
        }
        "noncars" => {
            parser.skip(SPEEDS, "speeds")?;
            placement(parser)?;
            parser.skip(1, "a count")?;
            fire(parser)?;
            parser.skip(1, "an actor file")?;
            parser.repeat("actors", |parser| {
                parser.skip(2, "an actor and its noncar file")?;
                parser.layout.debris_noncars.push(parser.last());
                Ok(())
            })
        }
        _ => Err(parser.unexpected("a kind of shrapnel")),
    }
}

fn placement(parser: &mut Parser<'_>) -> Result<()> {
    let is_sphere = parser.keyword("where shrapnel starts")? == "sphereclumped";
    parser.skip(if is_sphere { 2 } else { 0 }, "a sphere")
}

fn fire(parser: &mut Parser<'_>) -> Result<()> {
    let chance = parser.integer("the chance of fire")?;
    parser.skip(if chance == 0 { 0 } else { 2 }, "a fire")
}
