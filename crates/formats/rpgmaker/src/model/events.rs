//! A map's events, by id and in the order of the file.

use std::collections::BTreeMap;

use super::Event;

/// The greatest id that is given to an event.
pub(crate) const LAST_EVENT: u32 = 99_999;

#[derive(Clone, Debug, Default)]
pub(super) struct Events {
    /// For each id, its key in `in_order`.
    ranks: BTreeMap<u32, usize>,
    in_order: BTreeMap<usize, (u32, Event)>,
}

impl Events {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, &Event)> {
        self.in_order.values().map(|(id, event)| (*id, event))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Event> {
        self.in_order.values_mut().map(|(_, event)| event)
    }

    pub fn get(&self, id: u32) -> Option<&Event> {
        self.in_order.get(self.ranks.get(&id)?).map(|(_, event)| event)
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut Event> {
        self.in_order.get_mut(self.ranks.get(&id)?).map(|(_, event)| event)
    }

    pub fn fresh_id(&self) -> u32 {
        let next = self.ranks.last_key_value().map_or(1, |(last, _)| last + 1);
        if next <= LAST_EVENT { next } else { (1..).find(|id| !self.ranks.contains_key(id)).unwrap_or(next) }
    }

    /// A new id comes last, and one that is taken keeps its place. Returns the event that had it.
    pub fn insert(&mut self, id: u32, event: Event) -> Option<Event> {
        let end = self.in_order.last_key_value().map_or(0, |(last, _)| last + 1);
        self.in_order.insert(*self.ranks.entry(id).or_insert(end), (id, event)).map(|(_, old)| old)
    }

    pub fn remove(&mut self, id: u32) -> Option<Event> {
        self.in_order.remove(&self.ranks.remove(&id)?).map(|(_, event)| event)
    }
}
