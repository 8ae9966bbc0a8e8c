//! The program, run as a user runs it.

mod cli;
mod doom;
mod ratchet;
mod rpgmaker;
mod sandbox;
mod wow;
