//! File names for the images of an export.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Image;
use crate::files::OutputFile;
use crate::text::file_name;

/// Numbers the distinct images of an export, and gives each a safe file name of its own.
#[derive(Debug, Default)]
pub struct ImageFiles {
    list: Vec<(String, Arc<Image>)>,
    numbers: FxHashMap<*const Image, usize>,
    names: UniqueNames,
}

impl ImageFiles {
    /// The image's number; it is added if it is new.
    pub fn add(&mut self, image: &Arc<Image>) -> usize {
        *self.numbers.entry(Arc::as_ptr(image)).or_insert_with(|| {
            self.list.push((self.names.claim(&image.name) + ".png", image.clone()));
            self.list.len() - 1
        })
    }

    /// The image's file name; it is added if it is new.
    pub fn name(&mut self, image: &Arc<Image>) -> &str {
        let number = self.add(image);
        &self.list[number].0
    }

    /// Every file name and image, by number.
    pub fn list(&self) -> &[(String, Arc<Image>)] {
        &self.list
    }

    /// The PNG files, inside `folder`.
    pub fn files(&self, folder: &str) -> Vec<OutputFile> {
        self.list.par_iter().map(|(name, image)| image.to_file(format!("{folder}/{name}"))).collect()
    }
}

/// Makes names safe for files, and distinct in any letter case.
#[derive(Debug, Default)]
pub struct UniqueNames {
    taken: FxHashSet<String>,
    repeats: FxHashMap<String, usize>,
}

impl UniqueNames {
    /// The name, with a number added if it was given before.
    pub fn claim(&mut self, wanted: &str) -> String {
        let base = file_name(wanted);
        let repeats = self.repeats.entry(base.to_lowercase()).or_default();
        loop {
            *repeats += 1;
            let name = if *repeats == 1 { base.clone() } else { format!("{base}_{repeats}") };
            if self.taken.insert(name.to_lowercase()) {
                return name;
            }
        }
    }
}
