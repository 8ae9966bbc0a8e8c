//! Ruby's Marshal format, version 4.8, and its spelling as JSON.

pub(crate) mod build;
pub(crate) mod dump;
mod links;
mod read;
mod table;
mod write;

pub(crate) use read::read;
pub(crate) use table::Table;
pub(crate) use write::write;

use crate::value::{Rare, Value};

/// The first two bytes of every file.
pub(crate) const HEADER: [u8; 2] = [4, 8];

/// The deepest nesting of values. Real files reach about 12.
const DEPTH: usize = 120;

/// Ruby numbers a self-storing object after its instance variables, and every other object before its contents.
fn is_numbered_last(value: &Value) -> bool {
    matches!(value, Value::Rare(rare) if matches!(**rare, Rare::Annotated { inner: Value::User(..), .. }))
}

/// What the editors store after a float's digits: a NUL, then the two lowest bytes of the double.
fn mantissa_suffix(number: f64) -> Vec<u8> {
    match number.to_bits().to_be_bytes() {
        [.., high, 0] => vec![0, high],
        [.., high, low] => vec![0, high, low],
    }
}
