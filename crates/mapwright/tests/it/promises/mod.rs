//! What a release offered keeps working, and what was stored with it still opens.

mod library;
mod names;
mod reports;
mod stored;
