//! Command lists of the console's vector interface, which carry the arrays of a mesh.

use mapwright_core::Result;
use mapwright_core::binary::{Reader, Scalar};

const SET_MASK: u8 = 0x20;
const SET_ROW: u8 = 0x30;
const SET_COLUMN: u8 = 0x31;
const UNPACK: u8 = 0x60;

/// An array of vectors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unpack<'a> {
    /// How many components a vector has, and how many bits each.
    pub shape: (usize, usize),
    pub bytes: &'a [u8],
}

impl Unpack<'_> {
    pub fn values<T: Scalar>(self) -> Vec<T> {
        self.bytes.chunks_exact(T::SIZE).map(T::from_le).collect()
    }
}

#[derive(Debug, Default)]
pub(super) struct Commands<'a> {
    pub unpacks: Vec<Unpack<'a>>,
    /// What the last row command adds to unpacked vectors.
    pub row: [i32; 4],
}

impl<'a> Commands<'a> {
    pub fn parse(mut list: Reader<'a>) -> Result<Self> {
        let mut commands = Self::default();
        while !list.is_empty() {
            let [_, _, count, opcode] = list.le::<[u8; 4]>("a command")?;
            match opcode & 0x7f {
                SET_MASK => _ = list.bytes(4, "a mask")?,
                SET_ROW => commands.row = list.le("a row")?,
                SET_COLUMN => _ = list.bytes(16, "a column")?,
                UNPACK.. => {
                    let shape = (usize::from(opcode >> 2 & 3) + 1, 32 >> (opcode & 3));
                    let length = shape.0 * shape.1 * if count == 0 { 256 } else { count.into() } / 8;
                    let bytes = &list.bytes(length.next_multiple_of(4), "an array")?[..length];
                    commands.unpacks.push(Unpack { shape, bytes });
                }
                _ => {}
            }
        }
        Ok(commands)
    }

    pub fn unpack(&self, index: usize) -> Result<Unpack<'a>> {
        super::item(&self.unpacks, index, "array")
    }
}
