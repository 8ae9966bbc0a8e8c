//! Where a level's textures and other parts are sought.

use super::Location;

/// Folders, mounted archives and lone files (such as WADs), in the order to search them.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    roots: Vec<Location>,
}

impl Assets {
    /// Places to search in this order.
    pub fn new(roots: impl IntoIterator<Item = Location>) -> Self {
        Self { roots: roots.into_iter().collect() }
    }

    /// These places, searched after `usual` ones.
    pub fn after(&self, usual: impl IntoIterator<Item = Location>) -> Self {
        Self::new(usual.into_iter().chain(self.roots.iter().cloned()))
    }

    /// Every place.
    pub fn roots(&self) -> &[Location] {
        &self.roots
    }

    /// The first match for a relative path. A lone file matches its own name.
    pub fn find(&self, relative: &str) -> Option<Location> {
        self.roots.iter().find_map(|root| {
            root.find(relative).or_else(|| {
                let is_it = root.path().file_name()?.eq_ignore_ascii_case(relative) && !root.is_folder();
                is_it.then(|| root.clone())
            })
        })
    }

    /// The first match for a relative path with one of these extensions added.
    pub fn find_any(&self, stem: &str, extensions: &[&str]) -> Option<Location> {
        extensions.iter().find_map(|extension| self.find(&format!("{stem}.{extension}")))
    }
}
