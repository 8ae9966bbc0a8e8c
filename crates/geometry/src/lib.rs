//! Internal to Mapwright: geometry algorithms that know no format.

pub mod atlas;
pub mod junction;
pub mod patch;
pub mod polygon;
pub mod region;
pub mod weld;

mod sets;
