//! Costly values, each made once.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

/// Values by key, each made by the first thread to ask for it. Clones share them.
#[derive(Debug)]
pub struct Memo<K, V>(Arc<Mutex<FxHashMap<K, Arc<OnceLock<V>>>>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The value of a key. Only those who want the same key wait for `make`, so it may ask for others. It must not
    /// use rayon, whose waiting thread could take up a job that wants this one.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        slot.get_or_init(make).clone()
    }
}

impl<K, V> Clone for Memo<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}
