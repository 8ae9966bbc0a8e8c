//! Where a door stands when it is open.

use glam::{Affine3A, Quat, Vec3};

use crate::entity::{Entity, rotation};
use crate::level::Game;

/// The open place of an entity of this size that is closed at `place`. What is no door stays.
pub(super) fn opened(entity: &Entity, game: Game, place: Affine3A, size: Vec3) -> Affine3A {
    let travel = |direction: Vec3, lip: f32| direction * (direction.abs().dot(size) - lip);
    let turn = rotation(entity.vector("movedir").unwrap_or_else(|| entity.angles()));
    match entity.class() {
        "func_door" => {
            let usual = if matches!(game, Game::HalfLife | Game::Source) { 0.0 } else { 8.0 };
            let lip = entity.number("lip").filter(|&lip| lip != 0.0 || game == Game::Quake3).unwrap_or(usual);
            Affine3A::from_translation(travel(turn * Vec3::X, lip)) * place
        }
        "func_door_secret" => {
            let aside = match () {
                () if entity.has_flag(4) => Vec3::NEG_Z,
                () if entity.has_flag(2) => turn * Vec3::Y,
                () => turn * Vec3::NEG_Y,
            };
            Affine3A::from_translation(travel(aside, 0.0) + travel(turn * Vec3::X, 0.0)) * place
        }
        "func_door_rotating" => {
            let axis = [(64, Vec3::X), (128, Vec3::Y)].into_iter().find(|&(flag, _)| entity.has_flag(flag));
            let degrees = entity.number("distance").unwrap_or(90.0) * if entity.has_flag(2) { -1.0 } else { 1.0 };
            place
                * Affine3A::from_quat(Quat::from_axis_angle(
                    axis.map_or(Vec3::Z, |(_, axis)| axis),
                    degrees.to_radians(),
                ))
        }
        _ => place,
    }
}
