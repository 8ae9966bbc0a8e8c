//! Internal to Mapwright: World of Warcraft liquids and terrain.

use mapwright_core::Family;

/// The entry for the table of formats.
pub static FAMILY: Family = Family { formats: &[], sample: None };
