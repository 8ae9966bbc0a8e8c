//! One data file of any edition.

use std::sync::Arc;

use mapwright_core::files::is_lfs_pointer;
use mapwright_core::json::{Blob, Json, from_json, to_json};
use mapwright_core::{Error, Result, text};

use crate::value::Value;
use crate::{Edition, json, marshal};

#[derive(Clone, Debug)]
pub(crate) struct DataFile {
    pub value: Value,
    pub envelope: Envelope,
}

/// What a file holds beside its value.
#[derive(Clone, Debug)]
pub(crate) enum Envelope {
    /// Saved games have further values after the first.
    Marshal { trailer: Blob },
    /// The text that it was read from, for its layout.
    Json { text: Option<Arc<[u8]>> },
}

impl DataFile {
    pub fn new(edition: Edition, value: Value) -> Self {
        let envelope = if edition.is_json() {
            Envelope::Json { text: None }
        } else {
            Envelope::Marshal { trailer: Blob::default() }
        };
        Self { value, envelope }
    }

    pub fn read(edition: Edition, bytes: &[u8]) -> Result<Self> {
        if is_lfs_pointer(bytes) {
            let error = Error::new("rpgmaker/lfs-pointer", "this is a Git LFS pointer and not the file itself");
            return Err(error.advise("run `git lfs pull`"));
        }
        if edition.is_json() {
            text::require_plain(bytes)?;
            return Ok(Self { value: json::read(bytes)?, envelope: Envelope::Json { text: Some(bytes.into()) } });
        }
        let (value, trailer) = marshal::read(bytes)?;
        Ok(Self { value, envelope: Envelope::Marshal { trailer: trailer.into() } })
    }

    pub fn write(&self) -> Result<Vec<u8>> {
        match &self.envelope {
            Envelope::Marshal { trailer } => Ok([&marshal::write(&self.value)?, &**trailer].concat()),
            Envelope::Json { text: Some(text) } => json::patch(text, &self.value),
            Envelope::Json { text: None } => Ok(json::fresh(&self.value)),
        }
    }

    pub fn dump(&self) -> Result<Json> {
        let Envelope::Marshal { trailer } = &self.envelope else {
            return Err(Error::new("dump/unsupported", "the files of MV and MZ are JSON already"));
        };
        let (value, marked) = marshal::dump::exact(&self.value);
        let mut members = vec![("strings", Json::from(if marked { "utf8" } else { "bare" })), ("value", value)];
        members.extend((!trailer.is_empty()).then_some(("trailer", to_json(trailer)?)));
        Ok(members.into_iter().collect())
    }

    /// The file that a dump describes.
    pub fn build(dump: &Json) -> Result<Vec<u8>> {
        let (Some(value), Some(strings @ ("utf8" | "bare"))) = (dump.get("value"), dump["strings"].as_str()) else {
            return Err(Error::new("rpgmaker/bad-dump", "a dump needs `value`, and `strings` as \"utf8\" or \"bare\""));
        };
        let trailer = from_json::<Option<Blob>>(&dump["trailer"])?.unwrap_or_default();
        let value = marshal::build::exact(value, strings == "utf8")?;
        let bytes = Self { value, envelope: Envelope::Marshal { trailer } }.write()?;
        // A hand edit can describe what Marshal cannot hold, such as a wrapped integer.
        marshal::read(&bytes)?;
        Ok(bytes)
    }
}
