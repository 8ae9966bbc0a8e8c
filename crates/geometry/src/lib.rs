//! Internal to Mapwright: geometry algorithms that know no format.

pub mod junction;
pub mod polygon;
pub mod region;
pub mod weld;
