//! Internal to Mapwright: pictures of scenes, without a GPU.

pub mod tiles;
