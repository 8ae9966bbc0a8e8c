//! The family, through its formats and documents.

mod checks;
mod codecs;
mod corpus;
mod edits;
mod support;
mod tiled;
