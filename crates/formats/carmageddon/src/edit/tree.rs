//! Taking actors out of the tree and putting them in, and keeping a preprocessed track's columns right.

use glam::{Affine3A, Vec3};
use mapwright_core::scene::Bounds;
use mapwright_core::{Address, Error, Outcome, Renumbering, Result};

use super::bad_value;
use crate::Game;
use crate::brender::actor::{self, NewActor, TYPE_NONE};
use crate::brender::{Body, Chunk};
use crate::columns::column_name;
use crate::level::Level;
use crate::prefix::Role;

fn address(number: usize) -> Address {
    Address::new("actor", number)
}

fn count_actors(chunks: &[Chunk]) -> usize {
    chunks.iter().filter(|chunk| matches!(chunk.body, Body::Actor { .. })).count()
}

impl Level {
    pub(super) fn actor_chunks(&mut self) -> Result<&mut Vec<Chunk>> {
        let part = self.actor_part;
        part.and_then(|part| self.chunks_mut(part))
            .ok_or_else(|| Error::new("edit/unsupported", "there is no actor file"))
    }

    pub(super) fn head_mut(&mut self, number: usize) -> Result<&mut Body> {
        let at = self.tree().slots[number].chunks.start;
        Ok(&mut self.actor_chunks()?[at].body)
    }

    /// Replaces, adds or removes an actor's one chunk of a sort.
    pub(super) fn put_own(&mut self, number: usize, is_sort: fn(&Body) -> bool, new: Option<Body>) -> Result<()> {
        let (tree, slot) = (self.tree(), self.tree().slots[number].clone());
        let last = |is: fn(&Body) -> bool| slot.own.iter().copied().rfind(|&at| is(&tree.chunks[at].body));
        let before_new = last(|body| matches!(body, Body::AttachTransform {} | Body::ActorMaterial { .. }));
        match (last(is_sort), new) {
            (Some(at), Some(new)) => {
                self.actor_chunks()?[at].body = new;
                return Ok(());
            }
            (Some(at), None) => _ = self.actor_chunks()?.remove(at),
            (None, Some(new)) => {
                let at = before_new.unwrap_or(slot.chunks.start) + 1;
                let attach = actor::transform(&new).map(|_| Body::AttachTransform {});
                self.actor_chunks()?.splice(at..at, [new].into_iter().chain(attach).map(Chunk::from));
            }
            (None, None) => return Ok(()),
        }
        self.index_actors()
    }

    /// The chunks of an actor and its descendants, without the one that closes it.
    pub(super) fn subtree_chunks(&self, number: usize) -> Vec<Chunk> {
        let chunks = &self.tree().slots[number].chunks;
        self.tree().chunks[chunks.start..chunks.end - 1].to_vec()
    }

    /// Puts actors under a parent, before its child `before` or else last. Returns the number of the first.
    fn splice_in(&mut self, parent: usize, before: Option<usize>, chunks: Vec<Chunk>) -> Result<usize> {
        let slots = self.tree().slots;
        let at = before.map_or(slots[parent].chunks.end - 1, |sibling| slots[sibling].chunks.start);
        let number = before.unwrap_or(slots[parent].after);
        self.actor_chunks()?.splice(at..at, chunks.into_iter().chain([Body::AttachChild {}.into()]));
        self.index_actors().map(|()| number)
    }

    /// Like `splice_in`, and reports the change of numbers.
    pub(super) fn insert_actors(
        &mut self,
        parent: usize,
        before: Option<usize>,
        chunks: Vec<Chunk>,
        outcome: &mut Outcome,
    ) -> Result<usize> {
        let by = count_actors(&chunks) as i64;
        let number = self.splice_in(parent, before, chunks)?;
        outcome.renumber(Renumbering::Shifted { first: address(number), by });
        Ok(number)
    }

    /// Takes out an actor with its descendants. `fate` says what becomes of each address.
    pub(super) fn remove_actors(
        &mut self,
        number: usize,
        fate: impl Fn(usize) -> Renumbering,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let slot = self.tree().slots[number].clone();
        if slot.parent.is_none() {
            return Err(Error::new("edit/unsupported", "the root actor must stay"));
        }
        (number..slot.after).for_each(|each| outcome.renumber(fate(each)));
        outcome.renumber(Renumbering::Shifted { first: address(slot.after), by: number as i64 - slot.after as i64 });
        self.actor_chunks()?.drain(slot.chunks);
        self.index_actors()
    }

    /// Gives an actor another parent and keeps its own transform. Returns its new number.
    pub(super) fn reparent(&mut self, number: usize, parent: usize, outcome: &mut Outcome) -> Result<usize> {
        let slot = &self.tree().slots[number];
        let count = slot.after - number;
        if slot.parent == Some(parent) {
            return Ok(number);
        }
        if (number..slot.after).contains(&parent) {
            return Err(bad_value("an actor cannot hang under itself"));
        }
        let (chunks, parked) = (self.subtree_chunks(number), |offset: usize| Address::new("parked", offset));
        self.remove_actors(
            number,
            |each| Renumbering::Moved { from: address(each), to: parked(each - number) },
            outcome,
        )?;
        let new = self.insert_actors(if parent > number { parent - count } else { parent }, None, chunks, outcome)?;
        (0..count).for_each(|offset| {
            outcome.renumber(Renumbering::Moved { from: parked(offset), to: address(new + offset) })
        });
        Ok(new)
    }

    /// Hangs an accessory under the column, or the `%` parent, of its position. Returns its new number.
    pub(super) fn place(&mut self, number: usize, outcome: &mut Outcome) -> Result<usize> {
        let actor = self.tree().at(number);
        let is_accessory = |actor: actor::Actor<'_>| Role::of(actor.name()).is_accessory();
        let is_free = is_accessory(actor) && !actor.lineage().skip(1).any(is_accessory);
        let Some(grid) = is_free.then(|| self.grid()).flatten() else { return Ok(number) };
        let (world, is_billboards) =
            (actor.world(), Role::of(actor.name()) == Role::Billboard && self.game == Game::One);
        let cell = grid.cell_of(world.translation.into());
        let mut columns = self.columns().into_iter().flatten();
        let (mut number, parent) =
            match columns.find(|column| (column.cell, column.is_billboards) == (cell, is_billboards)) {
                Some(column) => (number, column.actor),
                None => {
                    let name = format!("{}{}", if is_billboards { "%" } else { "" }, column_name(cell));
                    (number, self.insert_actors(0, None, NewActor::named(name).chunks(), outcome)?)
                }
            };
        if self.tree().slots[number].parent != Some(parent) {
            number += usize::from(self.move_model_to_child(parent, outcome)?.is_some_and(|child| child <= number));
            number = self.reparent(number, parent, outcome)?;
            self.set_world(number, world)?;
        }
        self.grow_bounds_over(number).map(|()| number)
    }

    /// A column with children keeps its own faces in its first child. Returns that child's number, if one was made.
    fn move_model_to_child(&mut self, column: usize, outcome: &mut Outcome) -> Result<Option<usize>> {
        let actor = self.tree().at(column);
        let Some(model) = actor.model() else { return Ok(None) };
        let child = NewActor { model: Some(model.to_owned()), ..NewActor::named(format!("{column:08}")) };
        let first = actor.children().next().map(|first| first.number);
        self.put_own(column, |body| matches!(body, Body::ActorModel { .. }), None)?;
        if let Body::Actor { actor_type, .. } = self.head_mut(column)? {
            *actor_type = TYPE_NONE;
        }
        self.insert_actors(column, first, child.chunks(), outcome).map(Some)
    }

    /// Widens the boxes above an actor so that they hold it.
    pub(super) fn grow_bounds_over(&mut self, number: usize) -> Result<()> {
        let all = self.actor_bounds();
        let needed = self.tree().at(number).subtree().map(|actor| all[actor.number]).fold(Bounds::EMPTY, Bounds::union);
        let above = self.tree().at(number).lineage().filter(|actor| actor.world() == Affine3A::IDENTITY);
        let boxes: Vec<_> =
            above.filter_map(|actor| Some((actor.number, actor.bounds()?.map(|real| real.0)))).collect();
        for (holder, sides) in boxes {
            let grown = Bounds { min: Vec3::from_slice(&sides), max: Vec3::from_slice(&sides[3..]) }.union(needed);
            self.put_own(holder, |body| matches!(body, Body::Bounds { .. }), Some(actor::bounds_chunk(grown)))?;
        }
        Ok(())
    }
}
