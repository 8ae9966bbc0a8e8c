//! New ids. They are drawn from a hash of the edit, so the same edit gives the same bytes, and edits on two branches
//! are unlikely to take the same id.

use mapwright_core::Result;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use crate::Project;
use crate::index::Item;
use crate::kinds::Kind;
use crate::unity::{Id, SceneFile};

/// Unity numbers the objects of a scene with 31 bits.
const ID_RANGE: u64 = (1 << 31) - 1024;

/// A source of ids that are free in one scene.
pub(super) struct FreshIds {
    seed: String,
    drawn: u64,
    taken: FxHashSet<Id>,
}

impl FreshIds {
    pub fn new(seed: String) -> Self {
        Self { seed, drawn: 0, taken: FxHashSet::default() }
    }

    /// `wanted` if it is free, else a new id.
    pub fn take(&mut self, file: &SceneFile, wanted: Option<Id>) -> Id {
        let mut id = wanted.unwrap_or(0);
        while id == 0 || file.contains(id) || !self.taken.insert(id) {
            self.drawn += 1;
            id = 1024 + (xxh3_64_with_seed(self.seed.as_bytes(), self.drawn) % ID_RANGE) as Id;
        }
        id
    }
}

fn uuid(id: Id, attempt: u64) -> String {
    let hex = format!("{:032x}", xxh3_128_with_seed(&id.to_le_bytes(), attempt));
    format!("{}-{}-4{}-a{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

impl Project {
    /// Gives new objects a moby uid, an occlusion id and a list's name wherever another object has theirs.
    pub(super) fn make_unique(&mut self, new: &[Item]) -> Result<()> {
        self.make_numbers_unique(new, "Uid", |kind| kind == Kind::Moby)?;
        self.make_numbers_unique(new, "_occlusionId", Kind::is_occluded)?;
        let mut taken: FxHashSet<String> =
            self.others(new, Kind::is_occluded).filter_map(|item| self.list_uid(item.id)).collect();
        for item in new.iter().filter(|item| item.kind.is_occluded()) {
            let Some(mut uid) = self.list_uid(item.id) else { continue };
            for attempt in 0.. {
                if taken.insert(uid.clone()) && (attempt == 0 || !self.lists.contains(&uid)) {
                    break;
                }
                uid = uuid(item.id, attempt);
            }
            self.file_mut().put(item.id, "_uid.value", uid)?;
        }
        Ok(())
    }

    pub(super) fn new_list_uid(id: Id) -> String {
        uuid(id, u64::MAX)
    }

    fn make_numbers_unique(&mut self, new: &[Item], key: &str, has_one: fn(Kind) -> bool) -> Result<()> {
        let number = |project: &Self, item: &Item| project.file.get(item.id, key).integer();
        let mut taken: FxHashSet<i64> = self.others(new, has_one).map(|item| number(self, item)).collect();
        // The lowest free number, since the game keeps these in 16 bits.
        let mut free = 0;
        for item in new.iter().filter(|item| has_one(item.kind)) {
            if !taken.insert(number(self, item)) {
                while !taken.insert(free) {
                    free += 1;
                }
                self.file_mut().put(item.id, key, free)?;
            }
        }
        Ok(())
    }

    fn others(&self, new: &[Item], wanted: fn(Kind) -> bool) -> impl Iterator<Item = &Item> + use<'_> {
        let new: FxHashSet<Id> = new.iter().map(|item| item.id).collect();
        self.index.items.iter().filter(move |item| wanted(item.kind) && !new.contains(&item.id))
    }
}
