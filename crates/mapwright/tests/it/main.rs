//! The program, run as a user runs it.

mod cli;
mod ratchet;
mod rpgmaker;
mod sandbox;
