//! RPG Maker's array of 16-bit numbers in up to three dimensions.

use mapwright_core::binary::Reader;

use crate::value::{Symbol, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table {
    pub dimensions: u32,
    pub size: [u32; 3],
    /// X runs fastest, then Y.
    pub cells: Vec<u16>,
}

impl Table {
    /// The table that a value is, if it is one and its counts agree.
    pub fn of(value: &Value) -> Option<Self> {
        let Value::User(class, bytes) = value.plain() else { return None };
        let mut reader = Reader::new(bytes);
        let [dimensions, x, y, z, count] = reader.le::<[u32; 5]>("a table").ok()?;
        let (cells, rest) = reader.rest().as_chunks();
        let is_whole = rest.is_empty() && cells.len() == count as usize && x.checked_mul(y)?.checked_mul(z)? == count;
        (class.bytes() == b"Table" && is_whole).then(|| Self {
            dimensions,
            size: [x, y, z],
            cells: cells.iter().map(|&cell| u16::from_le_bytes(cell)).collect(),
        })
    }

    pub fn to_value(&self) -> Value {
        let [x, y, z] = self.size;
        let header = [self.dimensions, x, y, z, self.cells.len() as u32].into_iter().flat_map(u32::to_le_bytes);
        Value::User(Symbol::new("Table"), header.chain(self.cells.iter().flat_map(|cell| cell.to_le_bytes())).collect())
    }
}
