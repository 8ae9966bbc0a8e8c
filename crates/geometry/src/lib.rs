//! Internal to Mapwright: geometry algorithms that know no format.

pub mod polygon;
