//! The grammars of noncar files and of the list of powerups.

use mapwright_core::Result;

use super::lines::Lines;
use super::parser::Parser;
use super::parser::Shape::{Integer, Number, Numbers, Sentence, Word};
use crate::Game;

/// A first value from this on is a version, and not the noncar's number.
const FIRST_VERSION: f64 = 100.0;

pub(super) fn is_noncar(lines: &Lines) -> bool {
    let numbers = lines.counted().take(6).map(|line| (0..4).take_while(|&word| line.number(word).is_some()).count());
    matches!(numbers.collect::<Vec<_>>()[..], [1, 3, 3, 3, 3, 1] | [1, 1, 3, 3, 1, 0])
}

pub(super) fn noncar(parser: &mut Parser<'_>) -> Result<()> {
    let has_shapes = parser.peek().and_then(|line| line.number(0)).is_some_and(|first| first >= FIRST_VERSION);
    if has_shapes {
        parser.field("version", Integer)?;
    }
    parser.fields(&[("number", Integer), ("centre_of_mass", Numbers(3)), ("attached_centre_of_mass", Numbers(3))])?;
    if has_shapes {
        parser.repeat("shapes", shape)?;
    } else {
        parser.points("box", 2)?;
        parser.repeat("extra points", |parser| parser.points("extra_points", 1))?;
    }
    parser.field("mass", Number)?;
    parser.note("attached_mass", Number, 1)?;
    parser.fields(&[("inertia_box", Numbers(3)), ("snap_angle", Number), ("torque", Number)])
}

fn shape(parser: &mut Parser<'_>) -> Result<()> {
    match parser.keyword("a shape")?.as_str() {
        "box" | "sphere" => parser.skip(2, "a shape's size"),
        "polyhedron" | "wireframe_polyhedron" => parser.repeat("points", |parser| parser.points("shape_points", 1)),
        "wireframe" => (0..2).try_for_each(|_| parser.skip_list(1, "points and lines")),
        _ => Err(parser.unexpected("a shape")),
    }
}

pub(super) fn powerups(parser: &mut Parser<'_>, game: Game) -> Result<()> {
    parser.list("powerup", |parser| {
        if parser.field("message", Sentence)?.content() == "dummy" {
            return Ok(());
        }
        parser.fields(&[("icon", Word), ("fizzle", Integer), ("duration", Integer)])?;
        if game == Game::Two {
            parser.field("initial_value", Integer)?;
        }
        parser.field("action", Integer)?;
        for name in ["real_parameters", "integer_parameters"] {
            parser.repeat(name, |parser| parser.field(name, Numbers(1)).map(drop))?;
        }
        parser.fields(&["group", "pratcam", "network_flags"].map(|name| (name, Integer)))
    })
}
