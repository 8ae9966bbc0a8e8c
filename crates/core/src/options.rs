//! Settings that only some formats have. Each format declares its own, and the command line offers them as flags.

use std::collections::BTreeMap;

use crate::Result;
use crate::files::Location;

/// What an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// Nothing: it is given or not.
    Flag,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A path, shown in the help under this name.
    Path(&'static str),
}

/// One option of a format.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    /// The flag without its dashes.
    pub name: &'static str,
    /// What it takes.
    pub kind: OptionKind,
    /// One line for `--help`, starting with the game's name.
    pub help: &'static str,
}

/// The options that a user gave.
#[derive(Clone, Debug, Default)]
pub struct Options(BTreeMap<String, String>);

impl Options {
    /// Gives an option. A flag's value is `true`.
    pub fn set(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    /// The option's value, if given.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Whether a flag is on.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }

    /// The file or folder that an option names, if given.
    pub fn location(&self, name: &str) -> Result<Option<Location>> {
        self.get(name).map(Location::on_disk).transpose()
    }

    /// Every given name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}
