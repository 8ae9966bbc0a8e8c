//! The index of an archive, whatever its format.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::Result;

type Extract = dyn Fn(usize, u64) -> Result<Vec<u8>> + Send + Sync;

/// Named members that are unpacked on demand. Mount one with [`Location::mounted`](super::Location::mounted).
pub struct Archive {
    /// By lower-case path. Of two members with one path the later wins, as in the games.
    members: BTreeMap<String, Member>,
    extract: Box<Extract>,
}

pub(super) struct Member {
    pub path: String,
    pub size: u64,
    index: usize,
}

impl Archive {
    /// An archive of these paths and sizes; `extract` gets a member's position among them.
    pub fn new(
        members: impl IntoIterator<Item = (String, u64)>,
        extract: impl Fn(usize) -> Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self::streamed(members, move |index, _| extract(index))
    }

    /// Like [`Archive::new`], but `extract` is also told how many of the first bytes are wanted, and may stop there.
    pub(super) fn streamed(
        members: impl IntoIterator<Item = (String, u64)>,
        extract: impl Fn(usize, u64) -> Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        let member = |(index, (path, size)): (usize, (String, u64))| {
            let path = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/");
            (!path.is_empty()).then(|| (path.to_lowercase(), Member { path, size, index }))
        };
        Self { members: members.into_iter().enumerate().filter_map(member).collect(), extract: Box::new(extract) }
    }

    /// An archive of files that are already in memory.
    pub fn in_memory(files: impl IntoIterator<Item = (String, Arc<[u8]>)>) -> Self {
        let sized = files.into_iter().map(|(path, bytes)| ((path, bytes.len() as u64), bytes));
        let (members, contents): (Vec<_>, Vec<_>) = sized.unzip();
        Self::new(members, move |index| Ok(contents[index].to_vec()))
    }

    pub(super) fn member(&self, path: &str) -> Option<&Member> {
        self.members.get(&path.to_lowercase())
    }

    pub(super) fn read(&self, member: &Member, wanted: u64) -> Result<Vec<u8>> {
        (self.extract)(member.index, wanted)
    }

    /// The members at any depth below a folder, in order.
    pub(super) fn below(&self, folder: &str) -> impl Iterator<Item = &Member> {
        let prefix = if folder.is_empty() { String::new() } else { folder.to_lowercase() + "/" };
        self.members.range(prefix.clone()..).take_while(move |(path, _)| path.starts_with(&prefix)).map(|(_, m)| m)
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Archive of {} members", self.members.len())
    }
}
