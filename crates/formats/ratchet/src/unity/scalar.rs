//! How values are spelled.

use std::fmt::Write;

use super::Id;

pub(crate) fn link(id: Id) -> String {
    format!("{{fileID: {id}}}")
}

/// What follows the colon of a key in column `indent` whose value is this list.
pub(crate) fn list(indent: usize, items: impl IntoIterator<Item = String>) -> String {
    let lines: String = items.into_iter().map(|item| format!("\n{:indent$}- {item}", "")).collect();
    if lines.is_empty() { " []".to_owned() } else { lines }
}

/// A list of links under one of a block's own keys.
pub(crate) fn links(ids: impl IntoIterator<Item = Id>) -> String {
    list(2, ids.into_iter().map(link))
}

/// Text as one line of ASCII, in quotes unless it is plainly safe.
pub(crate) fn quoted(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || " ._-()[]|,/+".contains(c);
    let starts_like_syntax = text.starts_with(['[', ']', '|', ',']) || text == "-" || text.starts_with("- ");
    if text.chars().all(is_safe) && text == text.trim() && !starts_like_syntax {
        return text.to_owned();
    }
    let mut out = String::from('"');
    for c in text.chars() {
        _ = match c {
            '"' | '\\' => write!(out, "\\{c}"),
            '\n' => write!(out, "\\n"),
            ' '..='~' => write!(out, "{c}"),
            '\0'..='\u{ffff}' => write!(out, "\\u{:04X}", u32::from(c)),
            _ => write!(out, "\\U{:08X}", u32::from(c)),
        };
    }
    out + "\""
}

pub(super) fn unquoted(raw: &str) -> String {
    let inside = |quote: char| raw.strip_prefix(quote)?.strip_suffix(quote).map(unfolded);
    match (inside('\''), inside('"')) {
        (Some(text), _) => text.replace("''", "'"),
        (_, Some(text)) => unescaped(&text),
        _ => unfolded(raw),
    }
}

/// One line break is a space, and each blank line is a line break.
fn unfolded(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let mut out = lines[0].to_owned();
    let mut after_blank = false;
    for (index, line) in lines.iter().enumerate().skip(1) {
        out.truncate(out.trim_end_matches([' ', '\r']).len());
        let is_blank = line.trim().is_empty() && index + 1 < lines.len();
        match (is_blank, after_blank) {
            (true, _) => out.push('\n'),
            (false, true) => {}
            (false, false) => out.push(' '),
        }
        out.push_str(line.trim_start());
        after_blank = is_blank;
    }
    out
}

fn unescaped(text: &str) -> String {
    let mut units: Vec<u16> = Vec::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let escape = if c == '\\' { chars.next() } else { None };
        let mut hex =
            |digits| u32::from_str_radix(&chars.by_ref().take(digits).collect::<String>(), 16).unwrap_or(0xfffd);
        let code = match escape {
            Some('n') => '\n'.into(),
            Some('r') => '\r'.into(),
            Some('t') => '\t'.into(),
            Some('0') => 0,
            Some('x') => hex(2),
            Some('u') => hex(4),
            Some('U') => hex(8),
            other => other.unwrap_or(c).into(),
        };
        // Half of a surrogate pair is no character, but joins its other half below.
        match char::from_u32(code) {
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
    }
    String::from_utf16_lossy(&units)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_comes_back_from_one_line_of_ascii() {
        for text in ["", "Blue base", " padded ", "a: b # c", "it's \"so\"\\\n", "[]", "- x", "基地 🚩", "{fileID: 1}"]
        {
            let line = quoted(text);
            assert!(line.is_ascii() && !line.contains('\n'));
            assert_eq!(unquoted(&line), text);
        }
        assert_eq!(unquoted(r#""\uD83D\uDEA9 \xE9""#), "🚩 é");
    }
}
