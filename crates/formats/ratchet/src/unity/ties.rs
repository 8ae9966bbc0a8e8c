//! What a block says of its place in the hierarchy. It is kept, since every run of edits to the tree reads that of all blocks.

use super::{Block, Id, class};

/// A link that a block lacks is 0.
#[derive(Debug)]
pub(crate) struct Ties {
    /// The game object of a component.
    pub game_object: Id,
    /// The parent of a transform or prefab instance, and its children.
    pub parent: Id,
    pub children: Vec<Id>,
    /// Its place among its siblings, in scenes from before Unity 2022.2.
    pub root_order: i64,
    /// The components of a game object, and whether it is switched on.
    pub components: Vec<Id>,
    pub is_active: bool,
    /// The GUID of a script's class.
    pub script: String,
}

impl Ties {
    pub fn of(block: &Block) -> Self {
        let members = |list: &str, key: &str| block.get(list).items().map(|item| item.get(key).link()).collect();
        let (parent, children) = match block.class {
            class::PREFAB_INSTANCE => {
                ("m_Modification.m_TransformParent", members("m_Modification.m_AddedGameObjects", "addedObject"))
            }
            _ => ("m_Father", block.get("m_Children").links().collect()),
        };
        Self {
            game_object: block.get("m_GameObject").link(),
            parent: block.get(parent).link(),
            children,
            root_order: block.get("m_RootOrder").integer(),
            components: members("m_Component", "component"),
            is_active: block.get("m_IsActive").raw() != "0",
            script: block.get("m_Script.guid").raw().to_owned(),
        }
    }
}
