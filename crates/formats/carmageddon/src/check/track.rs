//! The structure that a preprocessor leaves: the root's name and the columns.

use std::collections::BTreeSet;

use glam::Affine3A;
use mapwright_core::scene::Bounds;
use mapwright_core::text::counted;
use mapwright_core::{Address, Finding, Operation};

use super::Checker;
use super::accessories::action;
use crate::Game;
use crate::columns::{Grid, RootName};
use crate::level::is_in_accessory;
use crate::prefix::Role;

const PREPROCESS: &str = "run `mapwright carmageddon preprocess` on it";

impl Checker<'_> {
    pub(super) fn root(&mut self) {
        let Some(root) = self.level.tree().get(0) else { return };
        let finding = match (self.level.root_name(), self.level.game) {
            (None, _) => {
                let message = "the track is not preprocessed, so it has no noncars, blends or billboards, and is slow";
                Finding::warning("carmageddon/not-preprocessed", message).advise(PREPROCESS)
            }
            (Some(RootName { version: Some(_), .. }), Game::One) => {
                let rest = root.name().trim_start().split_once(char::is_whitespace).map_or("", |(_, rest)| rest);
                let message = "the first game does not know `PP01`, and takes the track as not preprocessed";
                Finding::error("carmageddon/pp01-in-c1", message)
                    .with_fix("remove `PP01`", vec![Operation::set(Address::new("actor", 0), [("name", rest)])])
            }
            (Some(RootName { serials: None, .. } | RootName { version: Some(0 | 2..), .. }), _) => {
                Finding::error("carmageddon/old-preprocessor", "the game stops at this form of the root's name")
                    .advise(PREPROCESS)
            }
            _ => return,
        };
        self.at_actor(0, finding);
    }

    /// The game spreads its grid over all actors, so one far from the track puts the rest out of their columns.
    /// Reports such actors, and returns the grid by which to judge the rest, and them.
    fn blame_strays(&mut self, grid: Grid) -> (Grid, BTreeSet<usize>) {
        let (level, bounds, columns) = (self.level, self.level.actor_bounds(), self.level.columns());
        let extent = |counts: &dyn Fn(usize) -> bool| {
            (0..bounds.len())
                .filter(|&actor| counts(actor))
                .map(|actor| bounds[actor])
                .fold(Bounds::EMPTY, Bounds::union)
        };
        let scenery = extent(&|actor| !is_in_accessory(level.tree().at(actor)));
        let Some(root) = level.root_name().filter(|_| !scenery.is_empty()) else { return (grid, BTreeSet::new()) };
        let around_scenery = Grid::new(root.columns, root.margin, scenery);
        let is_stray = |actor: usize| !bounds[actor].is_empty() && around_scenery.reach_beyond(bounds[actor]) >= 0.5;
        let meant = Grid::new(root.columns, root.margin, extent(&|actor| !is_stray(actor)));
        let misfits = |grid: Grid| {
            let others = (0..bounds.len()).filter(|&actor| !bounds[actor].is_empty() && !is_stray(actor));
            others
                .filter(|&actor| columns[actor].is_some_and(|it| grid.overhang(it.cell, bounds[actor]) >= 1.0))
                .count()
        };
        let displaced = misfits(grid).saturating_sub(misfits(meant));
        if displaced == 0 {
            return (grid, BTreeSet::new());
        }
        let message = format!(
            "it lies so far off the track that the game's columns stretch, and no longer fit {}",
            counted(displaced, "other actor")
        );
        let finding =
            Finding::warning("carmageddon/off-track", message).advise(format!("move it back, or {PREPROCESS}"));
        let strays: BTreeSet<usize> = (0..bounds.len()).filter(|&actor| is_stray(actor)).collect();
        strays.iter().for_each(|&actor| self.at_actor(actor, finding.clone()));
        (meant, strays)
    }

    pub(super) fn columns(&mut self) {
        let level = self.level;
        // With a model missing, the extent and so the grid would not be the game's.
        let Some(grid) = level.grid().filter(|_| level.wanted(crate::brender::Class::Model).is_empty()) else { return };
        let (grid, strays) = self.blame_strays(grid);
        let placed = level.tree().iter().zip(level.columns()).zip(level.actor_bounds());
        for ((actor, column), bounds) in placed.filter(|(_, bounds)| !bounds.is_empty()) {
            let finding = match column {
                None => {
                    Finding::warning("carmageddon/outside-columns", "it is in no column, so the game does not draw it")
                }
                Some(_) if strays.contains(&actor.number) => continue,
                Some(column) if grid.overhang(column.cell, bounds) >= 1.0 => Finding::warning(
                    "carmageddon/overhang",
                    "it reaches a whole cell beyond its column, where cars pass through it and it may vanish",
                ),
                _ if !is_in_accessory(actor) && !actor.world().abs_diff_eq(Affine3A::IDENTITY, 1e-4) => {
                    Finding::warning(
                        "carmageddon/moved-scenery",
                        "without `&`, cars collide with it where it was before it was moved",
                    )
                }
                _ => continue,
            };
            let is_misplaced =
                column.is_none_or(|column| column.cell != grid.cell_of(actor.world().translation.into()));
            let can_move = is_misplaced && Role::of(actor.name()).is_accessory();
            let finding = if can_move {
                finding.with_fix("hang it under its own column", action(actor, "place"))
            } else {
                finding.advise(PREPROCESS)
            };
            self.at_actor(actor.number, finding);
        }
    }
}
