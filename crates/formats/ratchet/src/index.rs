//! The objects of a scene, and the numbers that the game will know them by.

use mapwright_core::{Address, Result};
use rustc_hash::FxHashMap;

use crate::kinds::Kind;
use crate::unity::{Id, Node, SceneFile, Tree, class};

/// An object: one of Forge's components, or a game object that has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    /// The id of the component; for a group, that of its node.
    pub id: Id,
    pub kind: Kind,
    /// Its place in the tree.
    pub node: usize,
    /// Whether it is its node's first object, which stands for the name and the transform too.
    pub owns_node: bool,
    pub is_active: bool,
    /// Its `RCVersion`, or 0.
    pub game: i64,
    /// Its index in the built level, if PVars can point at it.
    pub number: Option<i32>,
}

impl Item {
    pub fn address(&self) -> Address {
        if self.kind == Kind::Settings { "settings".into() } else { Address::new(self.kind.name(), self.id) }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    pub tree: Tree,
    /// Depth first.
    pub items: Vec<Item>,
    pub settings: Option<Id>,
    by_id: FxHashMap<Id, usize>,
    numbered: FxHashMap<(Kind, i64), Vec<Id>>,
}

impl Index {
    pub fn of(file: &SceneFile) -> Result<Self> {
        let tree = Tree::of(file)?;
        let mut index = Self::default();
        for (at, node) in tree.nodes.iter().enumerate() {
            let first = index.items.len();
            for &id in node.blocks.iter().filter(|&&id| file.block(id).class == class::SCRIPT) {
                let kind = Kind::of_script(&file.block(id).ties().script);
                if let Some(kind) = kind.filter(|&kind| kind != Kind::Settings || index.settings.is_none()) {
                    let game = if kind.has_pvars() { file.get(id, "RCVersion").integer() } else { 0 };
                    index.add(id, kind, game, at, node);
                }
            }
            if index.items.len() == first {
                index.add(node.id, Kind::Group, 0, at, node);
            }
        }
        Ok(Self { tree, ..index })
    }

    fn add(&mut self, id: Id, kind: Kind, game: i64, at: usize, node: &Node) {
        let number = (kind.is_numbered() && node.is_active).then(|| {
            let peers = self.numbered.entry((kind, game)).or_default();
            peers.push(id);
            peers.len() as i32 - 1
        });
        if kind == Kind::Settings {
            self.settings = Some(id);
        }
        let owns_node = self.items.last().is_none_or(|last| last.node != at);
        self.by_id.insert(id, self.items.len());
        self.items.push(Item { id, kind, node: at, owns_node, is_active: node.is_active, game, number });
    }

    pub fn get(&self, id: Id) -> Option<Item> {
        self.by_id.get(&id).map(|&at| self.items[at])
    }

    pub fn of_kind(&self, id: Id, kind: Kind) -> Option<Item> {
        self.get(id).filter(|item| item.kind == kind)
    }

    pub fn find(&self, address: &Address) -> Option<Item> {
        match address.as_str().split_once('/') {
            Some((kind, id)) => self.of_kind(id.parse().ok()?, Kind::named(kind)?),
            None => self.get(self.settings.filter(|_| address.as_str() == "settings")?),
        }
    }

    /// The objects of a kind that will be in the built level.
    pub fn active(&self, kind: Kind) -> impl Iterator<Item = Item> {
        self.items.iter().copied().filter(move |item| item.kind == kind && item.is_active)
    }

    /// The objects on a node and on all below it.
    pub fn below(&self, node: usize) -> &[Item] {
        let first = |node| self.items.partition_point(|item| item.node < node);
        &self.items[first(node)..first(self.tree.nodes[node].end)]
    }

    pub fn parent(&self, item: Item) -> Option<Item> {
        self.below(self.tree.nodes[item.node].parent?).first().copied()
    }

    /// What an index in the PVars of an object of `game` points at. Each game counts its own mobys.
    pub fn numbered(&self, kind: Kind, game: i64, number: i32) -> Option<Id> {
        let peers = self.numbered.get(&(kind, if kind == Kind::Moby { game } else { 0 }))?;
        peers.get(usize::try_from(number).ok()?).copied()
    }

    /// The index that the PVars of an object of `game` must hold to point at `target`; -1 if none can.
    pub fn number(&self, kind: Kind, game: i64, target: Id) -> i32 {
        let target = self.of_kind(target, kind).filter(|target| kind != Kind::Moby || target.game == game);
        target.and_then(|target| target.number).unwrap_or(-1)
    }
}
