//! What edits did to the addresses of a document.

use rustc_hash::FxHashMap;

use super::shifts::{Shift, Shifts};
use crate::{Address, Findings};

/// A change of addresses. The parts of an object follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Renumbering {
    /// An object is gone.
    Removed(Address),
    /// An object has another address.
    Moved {
        /// The old one.
        from: Address,
        /// The new one.
        to: Address,
    },
    /// The index of an object, and of each later sibling, changed by the same amount.
    Shifted {
        /// The old address of the first that moved; it ends in its index.
        first: Address,
        /// What was added to each index.
        by: i64,
    },
}

impl Renumbering {
    fn follow(&self, address: Address) -> Option<Address> {
        match self {
            Self::Removed(gone) => address.below(gone).is_none().then_some(address),
            Self::Moved { from, to } => {
                Some(address.below(from).map(|rest| format!("{to}{rest}").into()).unwrap_or(address))
            }
            Self::Shifted { first, by } => Some(shifted(&address, first, *by).unwrap_or(address)),
        }
    }
}

fn shifted(address: &Address, first: &Address, by: i64) -> Option<Address> {
    let (siblings, first) = first.as_str().rsplit_once('/')?;
    let tail = address.as_str().strip_prefix(siblings)?.strip_prefix('/')?;
    let (index, rest) = tail.split_at(tail.find('/').unwrap_or(tail.len()));
    let index: i64 = index.parse().ok()?;
    (index >= first.parse().ok()?).then(|| format!("{siblings}/{}{rest}", index + by).into())
}

/// The kind and the number in `kind/number`.
fn numbered(address: &Address) -> Option<(&str, i64)> {
    let (kind, number) = address.as_str().split_once('/')?;
    Some((kind, number.parse().ok()?))
}

/// What a run of edits did.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The objects that were made, as they are addressed now.
    pub created: Vec<Address>,
    /// Every change of address, in order.
    pub renumberings: Vec<Renumbering>,
    /// What the user should know: a dropped octree, a cleared link.
    pub findings: Findings,
    /// The renumberings of each kind's own list once more, since a merge follows every object of a level.
    lists: FxHashMap<String, Shifts>,
    /// Whether an object went to another address, which those cannot say.
    has_moves: bool,
}

impl Outcome {
    /// Records a change of addresses.
    pub fn renumber(&mut self, renumbering: Renumbering) {
        self.created = self.created.drain(..).filter_map(|address| renumbering.follow(address)).collect();
        let shift = match &renumbering {
            Renumbering::Removed(gone) => numbered(gone).map(|(kind, index)| (kind, Shift::removing(index))),
            Renumbering::Shifted { first, by } => numbered(first).map(|(kind, at)| (kind, Shift::starting_at(at, *by))),
            Renumbering::Moved { .. } => None,
        };
        if let Some((kind, shift)) = shift {
            self.lists.entry(kind.to_owned()).or_default().push(self.renumberings.len(), shift);
        }
        self.has_moves |= matches!(renumbering, Renumbering::Moved { .. });
        self.renumberings.push(renumbering);
    }

    /// Records that an indexed object is gone and that its later siblings closed the gap.
    pub fn removed_index(&mut self, address: &Address) {
        self.renumber(Renumbering::Removed(address.clone()));
        self.renumber(Renumbering::Shifted { first: address.clone(), by: -1 });
    }

    /// Records that an indexed object was made, and that the siblings from its index on made room.
    pub fn inserted_index(&mut self, address: Address) {
        self.renumber(Renumbering::Shifted { first: address.clone(), by: 1 });
        self.created.push(address);
    }

    /// The present address of what had `address` before the edits; `None` if it is gone.
    pub fn follow(&self, address: &Address) -> Option<Address> {
        self.follow_since(0, address)
    }

    /// Like [`Outcome::follow`], for an address as it was after the first `renumberings`.
    pub fn follow_since(&self, renumberings: usize, address: &Address) -> Option<Address> {
        let Some((kind, index)) = numbered(address).filter(|_| !self.has_moves) else {
            return self.replay(renumberings, address);
        };
        let now = self.lists.get(kind).map_or(Some(index), |list| list.follow_since(renumberings, index))?;
        Some(if now == index { address.clone() } else { Address::new(kind, now) })
    }

    fn replay(&self, since: usize, address: &Address) -> Option<Address> {
        self.renumberings[since..].iter().try_fold(address.clone(), |address, renumbering| renumbering.follow(address))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_way_to_follow_an_index_agrees_with_the_plain_one() {
        let (mut outcome, mut random) = (Outcome::default(), crate::Random(1));
        let mut address = || Address::new(["face", "vertex"][random.below(2)], random.between(0.0, 90.0) as u32);
        for step in 0..150 {
            match step % 5 {
                0 | 3 => outcome.removed_index(&address()),
                1 => outcome.renumber(Renumbering::Removed(address())),
                _ => outcome.inserted_index(address()),
            }
            for since in 0..=outcome.renumberings.len() {
                let address = address();
                assert_eq!(outcome.follow_since(since, &address), outcome.replay(since, &address));
            }
        }
    }

    #[test]
    fn addresses_and_their_parts_follow_removals_and_insertions() {
        let mut outcome = Outcome::default();
        outcome.inserted_index("page/4".into());
        outcome.removed_index(&"page/1".into());
        let follow = |address: &str| outcome.follow(&address.into()).map(|address| address.to_string());
        assert_eq!(follow("page/0").as_deref(), Some("page/0"));
        assert_eq!(follow("page/1/command/2"), None);
        assert_eq!(follow("page/2/command/2").as_deref(), Some("page/1/command/2"));
        assert_eq!(follow("page/10").as_deref(), Some("page/10"));
        assert_eq!(outcome.created, ["page/3".into()]);
    }
}
