//! The only code that touches the disk: reading folders and archives alike, and saving safely.

mod archive;
mod assets;
mod journal;
mod location;
mod output;
mod save;
pub mod zip;

pub use archive::Archive;
pub use assets::Assets;
pub use journal::recover;
pub use location::{Location, is_lfs_pointer};
pub use output::{Content, OutputFile};
pub use save::{Backup, save, save_copy, save_each, save_file, save_streamed, split_path};
