//! Internal to Mapwright: pictures of scenes, without a GPU.

pub mod comparison;
pub mod tiles;

mod band;
mod camera;
mod overlay;
mod picture;
mod shade;
mod texture;
mod triangle;

pub use camera::{Camera, View};
pub use overlay::OVERLAYS;
pub use picture::{BACKDROP, draw};
