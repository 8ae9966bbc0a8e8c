//! One difference between two versions.

use std::fmt;

use mapwright_core::{Address, Area, Value};
use serde::Serialize;

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// An object or file is new.
    Added,
    /// An object or file is gone.
    Removed,
    /// An object has another position.
    Moved,
    /// A property has another value; without a property, data that none shows has.
    Changed,
    /// Cells hold something else.
    Repainted,
    /// The bytes differ, and the content does not.
    Encoding,
}

/// One difference between two versions of a level.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// The file, below the folders that were compared, if the address does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The object in the new version, or in the old one if it is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<Address>,
    /// The property, or the layer of cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The old value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Value>,
    /// The new value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Value>,
    /// The rectangle around the cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    /// All of that in words.
    pub text: String,
}

impl Change {
    #[doc(hidden)]
    pub fn new(kind: ChangeKind, address: Option<&Address>, text: impl Into<String>) -> Self {
        Self {
            kind,
            file: None,
            address: address.cloned(),
            property: None,
            from: None,
            to: None,
            area: None,
            text: text.into(),
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_place(f, self.file.as_deref(), self.address.as_ref())?;
        f.write_str(&self.text)
    }
}

/// Starts a line about an object.
pub(crate) fn write_place(f: &mut fmt::Formatter<'_>, file: Option<&str>, address: Option<&Address>) -> fmt::Result {
    file.into_iter().chain(address.map(Address::as_str)).try_for_each(|place| write!(f, "{place}: "))
}
