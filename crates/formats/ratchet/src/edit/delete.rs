//! Removing objects, and every link to them.

use mapwright_core::{Error, Finding, Outcome, Renumbering, Result};
use rustc_hash::FxHashSet;

use super::in_prefab;
use crate::Project;
use crate::index::Item;
use crate::kinds::Kind;
use crate::pvar::Bookmarks;
use crate::unity::{Field, Id, class};

/// The lists that close up when an entry goes. In any other an entry's place may matter, so it is only cleared.
const CLOSING_LISTS: [&str; 6] = ["m_Children", "m_Roots", "m_Component", "Cuboids", "Splines", "Vertices"];

impl Project {
    /// Removes an object with all below it. A second component of a game object goes alone.
    pub(super) fn delete(&mut self, item: Item, outcome: &mut Outcome) -> Result<()> {
        let index = self.index.clone();
        let nodes = if item.owns_node { &index.tree.nodes[item.node..self.node(item).end] } else { &[] };
        let items = if item.owns_node { index.below(item.node) } else { std::slice::from_ref(&item) };
        if items.iter().any(|item| item.kind == Kind::Settings) {
            return Err(Error::new("edit/unsupported", "the map's `settings` cannot be deleted"));
        }
        let is_prefab = |item: Item| self.node(item).prefab.is_some();
        if index.parent(item).is_some_and(is_prefab) || (is_prefab(item) && item.kind != Kind::Group) {
            return Err(in_prefab(item));
        }
        self.warn_of_tfrags(item, outcome);
        let bookmarks = Bookmarks::of(self);
        let mut gone: FxHashSet<Id> = nodes.iter().flat_map(|node| &node.blocks).copied().chain([item.id]).collect();
        gone.extend(self.meshes_used_only_by(&gone));
        self.remove_lists(items, &gone);
        self.file_mut().remove(&gone);
        self.unlink(&gone, outcome);
        items.iter().for_each(|item| outcome.renumber(Renumbering::Removed(item.address())));
        self.reindex(bookmarks, outcome)
    }

    fn meshes_used_only_by(&self, gone: &FxHashSet<Id>) -> FxHashSet<Id> {
        let used = gone.iter().flat_map(|&id| self.file.block(id).targets()).copied();
        let mut meshes: FxHashSet<Id> = used.filter(|&id| self.file.block(id).class == class::MESH).collect();
        for id in self.file.blocks().filter(|block| !gone.contains(&block.id)).flat_map(|block| block.targets()) {
            meshes.remove(id);
        }
        meshes
    }

    fn remove_lists(&mut self, items: &[Item], gone: &FxHashSet<Id>) {
        let staying = self.index.items.iter().filter(|item| item.kind.is_occluded() && !gone.contains(&item.id));
        let kept: FxHashSet<String> = staying.filter_map(|item| self.list_uid(item.id)).collect();
        for item in items.iter().filter(|item| item.kind.is_occluded()) {
            if let Some(uid) = self.list_uid(item.id).filter(|uid| !kept.contains(uid)) {
                self.lists.remove(&uid);
            }
        }
    }

    fn unlink(&mut self, gone: &FxHashSet<Id>, outcome: &mut Outcome) {
        let links_to_gone = |targets: &[Id]| targets.iter().any(|id| gone.contains(id));
        let is_gone = |entry: Field<'_>| links_to_gone(&[entry.link(), entry.get("component").link()]);
        let holders: Vec<Id> = self.file.blocks().filter(|b| links_to_gone(b.targets())).map(|b| b.id).collect();
        for id in holders {
            CLOSING_LISTS.iter().for_each(|key| self.file_mut().remove_items(id, key, is_gone));
            if !links_to_gone(self.file.block(id).targets()) {
                continue;
            }
            let cleared = self.file.block(id).relinked(|target| if gone.contains(&target) { 0 } else { target });
            self.file_mut().replace(cleared);
            // Links in PVars are reported by name when their indices are put right.
            if !self.index.get(id).is_some_and(|holder| holder.kind.has_pvars()) {
                let name = self.file.get(self.file.get(id, "m_GameObject").link(), "m_Name").text();
                let message = format!("a component of `{name}` has lost the target of a link");
                outcome.findings.push(Finding::warning("ratchet/link-cleared", message));
            }
        }
    }
}
