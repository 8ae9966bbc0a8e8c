//! A glTF file's JSON, its buffers, and the numbers in them.

use std::cell::Cell;

use mapwright_core::binary::{Reader, Scalar};
use mapwright_core::json::{self, Blob, Json};
use mapwright_core::{Error, Input, Result};

use crate::imported::{find_beside, missing};

/// How many numbers may be decoded for each byte of the buffers. Accessors can overlap, but not without end.
const NUMBERS_PER_BYTE: usize = 16;

/// A type of number: its size, the value that is 1 when normalised, and its decoder.
type Component = (usize, f64, fn(&[u8]) -> f64);

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::new("gltf/invalid", message)
}

pub(super) fn index(value: &Json) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

pub(super) fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn number(value: &Json, default: f32) -> f32 {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite()).unwrap_or(default)
}

pub(super) fn numbers<const N: usize>(value: &Json, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|at| number(&value[at], default[at]))
}

pub(super) struct File<'a> {
    pub root: Json,
    input: &'a Input<'a>,
    buffers: Vec<Vec<u8>>,
    numbers_left: Cell<usize>,
}

impl<'a> File<'a> {
    pub fn open(input: &'a Input<'a>) -> Result<Self> {
        let bytes = input.location.read()?;
        let (text, binary) = if bytes.starts_with(b"glTF") { chunks(&bytes)? } else { (&bytes[..], None) };
        let mut file = Self { root: json::parse(text)?, input, buffers: Vec::new(), numbers_left: Cell::new(0) };
        if !file.root["asset"]["version"].as_str().is_some_and(|version| version.starts_with("2.")) {
            return Err(invalid("this is not glTF 2"));
        }
        let (mut binary, mut seen) = (binary, rustc_hash::FxHashSet::default());
        let buffer = |buffer: &Json| match buffer["uri"].as_str() {
            Some(uri) if seen.insert(uri.to_owned()) || uri.starts_with("data:") => file.fetch(uri),
            Some(uri) => Err(invalid(format!("two buffers are the one file `{uri}`"))),
            None => Ok(binary.take().unwrap_or_default().to_vec()),
        };
        file.buffers = items(&file.root["buffers"]).iter().map(buffer).collect::<Result<_>>()?;
        file.numbers_left
            .set((1 << 22) + file.buffers.iter().map(Vec::len).sum::<usize>().saturating_mul(NUMBERS_PER_BYTE));
        Ok(file)
    }

    /// The item that `reference` numbers in one of the file's lists.
    pub fn get(&self, list: &str, reference: &Json) -> Result<&Json> {
        index(reference)
            .and_then(|at| self.root[list].get(at))
            .ok_or_else(|| invalid(format!("{list}[{reference}] does not exist")))
    }

    /// The bytes in a data URI, or those of the file that a relative one names.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            return json::from_json::<Blob>(&data.into()).map(|blob| blob.to_vec());
        }
        let path = unescape(uri);
        let file = find_beside(self.input.location, &path, self.input.assets);
        file.ok_or_else(|| missing("gltf/missing-file", &path).with_severity(mapwright_core::Severity::Error))?.read()
    }

    pub fn view(&self, reference: &Json) -> Result<&[u8]> {
        let view = self.get("bufferViews", reference)?;
        let (start, length) = (index(&view["byteOffset"]).unwrap_or(0), index(&view["byteLength"]).unwrap_or(0));
        let bytes = index(&view["buffer"]).and_then(|buffer| self.buffers.get(buffer)?.get(start..)?.get(..length));
        bytes.ok_or_else(|| invalid(format!("bufferViews[{reference}] lies outside its buffer")))
    }

    /// An accessor's elements. Components that it lacks are 1, and those that are not wanted are dropped.
    pub fn read<const N: usize>(&self, reference: &Json) -> Result<Vec<[f64; N]>> {
        let accessor = self.get("accessors", reference)?;
        let count = index(&accessor["count"]).unwrap_or(0);
        let left = self.numbers_left.get().checked_sub(count.saturating_mul(N));
        self.numbers_left.set(left.ok_or_else(|| invalid("the accessors claim far more data than the buffers hold"))?);
        let mut elements = match accessor.get("bufferView") {
            Some(_) => self.decode(accessor, accessor, count)?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = accessor.get("sparse") {
            let changed = index(&sparse["count"]).unwrap_or(0).min(count);
            let places = self.decode::<1>(&sparse["indices"], &sparse["indices"], changed)?;
            for ([at], value) in places.into_iter().zip(self.decode(&sparse["values"], accessor, changed)?) {
                *elements.get_mut(at as usize).ok_or_else(|| invalid("a sparse index is out of range"))? = value;
            }
        }
        Ok(elements)
    }

    /// Reads `count` elements of the type that `format` states from where `place` says.
    fn decode<const N: usize>(&self, place: &Json, format: &Json, count: usize) -> Result<Vec<[f64; N]>> {
        fn component<T: Scalar + Into<f64>>(most: f64) -> Component {
            (T::SIZE, most, |bytes| T::from_le(bytes).into())
        }
        let (size, most, read) = match format["componentType"].as_u64() {
            Some(5120) => component::<i8>(127.0),
            Some(5121) => component::<u8>(255.0),
            Some(5122) => component::<i16>(32767.0),
            Some(5123) => component::<u16>(65535.0),
            Some(5125) => component::<u32>(1.0),
            Some(5126) => component::<f32>(1.0),
            _ => return Err(invalid(format!("{} is no type of component", format["componentType"]))),
        };
        let width = ["VEC2", "VEC3", "VEC4"].iter().position(|name| format["type"] == *name).map_or(1, |at| at + 2);
        let divisor = if format["normalized"] == true { most } else { 1.0 };
        let stride =
            index(&self.get("bufferViews", &place["bufferView"])?["byteStride"]).unwrap_or(0).max(size * width);
        let bytes =
            self.view(&place["bufferView"])?.get(index(&place["byteOffset"]).unwrap_or(0)..).unwrap_or_default();
        let elements = bytes.chunks(stride).take(count).filter(|element| element.len() >= size * width);
        let element = |bytes: &[u8]| {
            std::array::from_fn(|at| if at < width { read(&bytes[at * size..][..size]) / divisor } else { 1.0 })
        };
        let elements: Vec<[f64; N]> = elements.map(element).collect();
        if elements.len() < count { Err(invalid("an accessor reaches beyond its buffer view")) } else { Ok(elements) }
    }
}

/// The JSON and the binary chunk of a `.glb`.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let mut reader = Reader::new(bytes);
    reader.le::<[u32; 3]>("the header")?;
    let mut chunk = |what| {
        let [length, _] = reader.le::<[u32; 2]>(what)?;
        Ok::<_, Error>((reader.bytes(length as usize, what)?, reader.is_empty()))
    };
    let (text, is_last) = chunk("the JSON chunk")?;
    Ok((text, if is_last { None } else { Some(chunk("the binary chunk")?.0) }))
}

fn unescape(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
