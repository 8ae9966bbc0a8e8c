//! Internal to Mapwright: Wrack maps.

use mapwright_core::Family;

/// The entry for the table of formats.
pub static FAMILY: Family = Family { formats: &[], sample: None };
