//! The program, run as a user runs it.

mod bake;
mod carmageddon;
mod cli;
mod docs;
mod doom;
mod dungeon;
mod editor;
mod faults;
mod merge;
mod merge_laws;
mod quake;
mod ratchet;
mod rpgmaker;
mod sandbox;
mod wow;
