//! Copying objects within a scene, and in from another.

use glam::DVec3;
use mapwright_core::{Address, Error, Outcome, Result};
use rustc_hash::FxHashMap;

use super::fresh::FreshIds;
use super::in_prefab;
use crate::Project;
use crate::index::Item;
use crate::kinds::Kind;
use crate::pvar::{Bookmarks, Pvars};
use crate::unity::{self, Id, Node, class};

impl Project {
    /// Copies an object with all below it, to the end of its parent's children. Links within the copy stay within it.
    pub(super) fn copy(&mut self, item: Item, to: Option<&[f64]>, outcome: &mut Outcome) -> Result<()> {
        let source = self.clone();
        let nodes = &source.index.tree.nodes[item.node..source.node(item).end];
        let mut fresh = FreshIds::new(format!("copy {} {to:?}", item.id));
        let ids: FxHashMap<Id, Id> = blocks(nodes).map(|id| (id, fresh.take(&source.file, None))).collect();
        let parent = source.node(item).parent.map(|parent| source.index.tree.nodes[parent].id);
        let copy = self.graft(&source, item, nodes, parent, &ids, outcome)?;
        if let Some(to) = to {
            self.move_to(self.about_to_move(copy, outcome), DVec3::from_slice(to))?;
        }
        for spline in source.index.items.iter().filter(|spline| spline.kind == Kind::Spline && item.kind == Kind::Point)
        {
            if let Some(at) = source.file.get(spline.id, "Vertices").links().position(|point| point == item.id) {
                self.file_mut().insert_item(spline.id, "Vertices", Some(at), unity::link(copy.id))?;
            }
        }
        Ok(())
    }

    /// Brings in one game object, without its children, which are objects of their own. Its blocks keep their ids
    /// where those are free, so that the scenes stay comparable.
    pub(super) fn import(&mut self, source: &Self, item: Item, at: &Address, outcome: &mut Outcome) -> Result<()> {
        let nodes = std::slice::from_ref(source.node(item));
        let mut fresh = FreshIds::new(format!("import {at}"));
        let mut ids = FxHashMap::from_iter([(item.id, fresh.take(&self.file, at.id(item.kind.name())))]);
        for id in blocks(nodes).filter(|&id| id != item.id) {
            ids.insert(id, fresh.take(&self.file, Some(id)));
        }
        let used = blocks(nodes).flat_map(|id| source.file.block(id).targets()).map(|&id| source.file.block(id));
        for mesh in used.filter(|block| block.class == class::MESH) {
            if !self.file.contains(mesh.id) {
                self.file_mut().insert(mesh.relinked(|id| id));
            }
        }
        let parent = source.index.parent(item).and_then(|parent| self.index.of_kind(parent.id, parent.kind));
        let new = self.graft(source, item, nodes, parent.map(|parent| self.node(parent).id), &ids, outcome)?;
        match parent.is_none() && source.node(item).parent.is_some() {
            true => self.place_node(new, source.world(item)),
            false => Ok(()),
        }
    }

    /// Adds the blocks of `nodes` of `source`, the first of which holds `item`, under the given new ids.
    fn graft(
        &mut self,
        source: &Self,
        item: Item,
        nodes: &[Node],
        parent: Option<Id>,
        ids: &FxHashMap<Id, Id>,
        outcome: &mut Outcome,
    ) -> Result<Item> {
        let items: Vec<Item> =
            source.index.below(item.node).iter().copied().filter(|i| ids.contains_key(&i.id)).collect();
        if nodes.iter().any(|node| node.prefab.is_some()) {
            return Err(in_prefab(item));
        }
        if items.iter().any(|item| item.kind == Kind::Settings) {
            return Err(Error::new("edit/unsupported", "a map has only one `settings`"));
        }
        let existing = self.file.clone();
        let map = |id: Id| ids.get(&id).copied().unwrap_or(if existing.contains(id) { id } else { 0 });
        let mut bookmarks = Bookmarks::of(self);
        bookmarks.add_copies(source, &items, map);
        for id in blocks(nodes) {
            self.file_mut().insert(source.file.block(id).relinked(map));
        }
        let root = map(nodes[0].id);
        if nodes.len() == 1 {
            self.file_mut().put_raw(root, "m_Children", " []")?;
        }
        self.attach(root, parent)?;
        self.reindex(bookmarks, outcome)?;
        let copies: Vec<Item> = items.iter().map(|item| self.by_id(map(item.id))).collect::<Result<_>>()?;
        self.make_unique(&copies)?;
        for (&original, &copy) in items.iter().zip(&copies) {
            self.finish_copy(source, original, copy)?;
        }
        let copy = self.by_id(map(item.id))?;
        outcome.created.push(copy.address());
        Ok(copy)
    }

    fn finish_copy(&mut self, source: &Self, original: Item, copy: Item) -> Result<()> {
        for key in ["Vertices", "Cuboids", "Splines"].into_iter().filter(|_| copy.kind != Kind::Group) {
            self.file_mut().remove_items(copy.id, key, |entry| entry.link() == 0);
        }
        if copy.kind.has_pvars() {
            self.put_pvar_bytes(copy.id, &Pvars::of(self, copy).built())?;
        }
        let has_file = copy.kind.is_occluded() && source.inline_list(original).is_none();
        match has_file.then(|| source.octants_of(&original.address())).transpose()?.flatten() {
            Some(octants) => self.put_list(copy, &octants),
            None => Ok(()),
        }
    }
}

fn blocks(nodes: &[Node]) -> impl Iterator<Item = Id> {
    nodes.iter().flat_map(|node| &node.blocks).copied()
}
