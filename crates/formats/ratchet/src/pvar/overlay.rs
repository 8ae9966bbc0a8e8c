//! Forge's `pvar_overlay.json`.

use mapwright_core::json::{self, Json};
use mapwright_core::text::from_hex;
use mapwright_core::{Error, Result};

use super::layout::{ANY_GAME, Key, Layout};
use super::variable::{DataType, Variable};
use crate::kinds::Kind;

/// The longest PVars, and the most fields in a whole overlay once its arrays are spelled out.
const MOST_BYTES: usize = 1 << 20;
const MOST_FIELDS: usize = 1 << 17;

const CLASS_KEYS: [(&str, Kind); 3] =
    [("MobyOClass", Kind::Moby), ("AmbientSoundType", Kind::Sound), ("CameraType", Kind::Camera)];

pub(super) fn parse(bytes: &[u8]) -> Result<Vec<(Key, Layout)>> {
    let overlay: Json = json::parse(bytes)?;
    let entries = overlay.as_array().ok_or_else(|| wrong("an overlay is a list of classes"))?;
    let mut room = MOST_FIELDS;
    let mut layouts = Vec::new();
    for entry in entries {
        let Some((kind, class)) = CLASS_KEYS.iter().find_map(|&(key, kind)| Some((kind, entry[key].as_i64()?))) else {
            continue;
        };
        let mut variables = Vec::new();
        flatten(&entry["Overlay"], "", 0, &mut variables, &mut room)?;
        let layout = Layout {
            name: text(&entry["Name"]).to_owned(),
            length: size(&entry["Length"]).unwrap_or(0),
            default: from_hex(text(&entry["Default"])).unwrap_or_default(),
            pointers: text(&entry["Pointers"]).split(',').filter_map(|offset| offset.trim().parse().ok()).collect(),
            variables,
        };
        layouts.push(((kind, entry["RCVersion"].as_i64().unwrap_or(ANY_GAME).max(ANY_GAME), class), layout));
    }
    Ok(layouts)
}

fn wrong(message: &str) -> Error {
    Error::new("ratchet/bad-overlay", message)
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn size(json: &Json) -> Option<usize> {
    json.as_u64().map(|size| size.min(MOST_BYTES as u64) as usize)
}

/// Adds a variable for each element of each field, going into structs.
fn flatten(fields: &Json, path: &str, base: usize, variables: &mut Vec<Variable>, room: &mut usize) -> Result<()> {
    for field in fields.as_array().into_iter().flatten() {
        let count = size(&field["Count"]).unwrap_or(1);
        let (data_type, stride) = (data_type(field), stride(field));
        for index in 0..count {
            *room = room.checked_sub(1).ok_or_else(|| wrong("the overlay has too many fields"))?;
            let suffix = if count > 1 { format!("[{index}]") } else { String::new() };
            let key = format!("{path}.{}{suffix}", text(&field["Name"]));
            let offset = (base + size(&field["Offset"]).unwrap_or(0)).saturating_add(index.saturating_mul(stride));
            match data_type.clone() {
                _ if offset > MOST_BYTES => {}
                Some(data_type) => variables.push(described(Variable::new(key, offset, data_type), field)),
                None => flatten(&field["Fields"], &key, offset, variables, room)?,
            }
        }
    }
    Ok(())
}

fn described(variable: Variable, field: &Json) -> Variable {
    let is_enum = text(&field["DataType"]).eq_ignore_ascii_case("enum");
    let options = field["Options"].as_object().filter(|_| is_enum).into_iter().flatten();
    Variable {
        min: field["Min"].as_f64(),
        max: field["Max"].as_f64(),
        choices: options.filter_map(|(name, number)| Some((number.as_i64()?, name.clone()))).collect(),
        help: text(&field["Tooltip"]).to_owned(),
        ..variable
    }
}

fn stride(field: &Json) -> usize {
    let members = field["Fields"].as_array().into_iter().flatten();
    let end_of_members = || members.map(|member| size(&member["Offset"]).unwrap_or(0) + stride(member)).max();
    size(&field["DataSize"]).or_else(|| data_type(field).map(|known| known.size())).or_else(end_of_members).unwrap_or(4)
}

/// `None` for a struct, a heading, and the types whose meaning only Forge knows.
fn data_type(field: &Json) -> Option<DataType> {
    let integer = |usual: usize, is_signed: bool| {
        let size = size(&field["DataSize"]).unwrap_or(usual);
        matches!(size, 1 | 2 | 4).then_some(DataType::Integer { size, is_signed: is_signed && size == usual })
    };
    match text(&field["DataType"]).to_lowercase().as_str() {
        "bool" => Some(DataType::Bool),
        "byte" | "team" => integer(1, false),
        "sbyte" => integer(1, true),
        "padmask" => integer(2, false),
        "integer" | "enum" | "mask" | "fxtex" | "levelfxtex" | "mobygroupid" | "tiegroupid" => integer(4, true),
        "float" => Some(DataType::Floats(1)),
        "vector2" => Some(DataType::Floats(2)),
        "vector3" => Some(DataType::Floats(3)),
        "colorrgb" => Some(DataType::Color(3)),
        "colorrgba" => Some(DataType::Color(4)),
        "mobyref" | "mobyrefarray" => Some(DataType::Link(Kind::Moby)),
        "cuboidref" => Some(DataType::Link(Kind::Cuboid)),
        "splineref" => Some(DataType::Link(Kind::Spline)),
        "arearef" => Some(DataType::Link(Kind::Area)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_of_structs_get_forges_keys_and_offsets() {
        let overlay = br#"[{"RCVersion": -5, "CameraType": 7, "Length": 32, "Overlay": [
            {"Name": "Title", "DataType": "Header"},
            {"Name": "Stop", "DataType": "STRUCT", "Offset": 8, "Count": 2, "Fields": [
                {"Name": "At", "DataType": "CuboidRef", "Offset": 0},
                {"Name": "Wait (s)", "DataType": "float", "Offset": 4}]}]}]"#;
        let [(key, layout)] = &parse(overlay).unwrap()[..] else { panic!("one entry is expected") };
        assert_eq!(*key, (Kind::Camera, ANY_GAME, 7));
        assert_eq!(layout.variables.iter().map(|variable| variable.offset).collect::<Vec<_>>(), [8, 12, 16, 20]);
        assert_eq!(
            (&*layout.variables[3].key, &*layout.variables[3].name),
            (".Stop[1].Wait (s)", "pvar_stop_1_wait_s")
        );
    }

    #[test]
    fn nested_counts_cannot_exhaust_memory() {
        let overlay = br#"[{"MobyOClass": 1, "Overlay": [{"Count": 999999, "DataSize": 0, "Fields": [
            {"DataType": "Byte", "Count": 999999}]}]}]"#;
        assert_eq!(parse(overlay).unwrap_err().finding().code, "ratchet/bad-overlay");
    }
}
