//! One input of the fuzzer.

use mapwright_core::files::OutputFile;

/// What stands before the name of each file.
const SEPARATOR: &[u8] = b"\n>>>> ";

/// A path to open, and some files. If the path is in a sample's folder, the files are laid over that sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The file or folder to open.
    pub open: String,
    /// The files, the one that matters most first.
    pub files: Vec<OutputFile>,
}

impl Case {
    /// A file with nothing around it.
    pub fn alone(name: &str, bytes: Vec<u8>) -> Self {
        Self { open: name.to_owned(), files: vec![OutputFile::new(name, bytes)] }
    }

    /// The path to open, then each file's name on a line of its own, and its bytes.
    pub fn encode(&self) -> Vec<u8> {
        let part =
            |file: &OutputFile| [SEPARATOR, file.path.as_bytes(), b"\n", file.bytes().unwrap_or_default()].concat();
        self.open.bytes().chain(self.files.iter().flat_map(part)).collect()
    }

    /// The reverse of [`Case::encode`].
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let finder = memchr::memmem::Finder::new(SEPARATOR);
        let mut ends = finder.find_iter(bytes).chain([bytes.len()]);
        let mut start = ends.next()?;
        let open = str::from_utf8(&bytes[..start]).ok()?.to_owned();
        let file = |end: usize| {
            let part = &bytes[std::mem::replace(&mut start, end) + SEPARATOR.len()..end];
            let (name, content) = part.split_at(memchr::memchr(b'\n', part)?);
            Some(OutputFile::new(str::from_utf8(name).ok()?, &content[1..]))
        };
        Some(Self { open, files: ends.map(file).collect::<Option<_>>()? })
    }
}
