//! The program, run as a user runs it.

mod carmageddon;
mod cli;
mod doom;
mod ratchet;
mod rpgmaker;
mod sandbox;
mod wow;
