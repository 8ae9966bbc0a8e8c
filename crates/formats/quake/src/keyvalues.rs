//! Valve's text format of nested blocks, in which keys repeat: VMF and VMT.

use mapwright_core::{Result, limits};

use crate::tokens::Tokens;

const CONSOLES: [&str; 4] = ["[$X360]", "[$PS3]", "[$GAMECONSOLE]", "[!$WIN32]"];

#[derive(Debug, Default)]
pub(crate) struct Block<'a> {
    pub name: &'a str,
    pub line: usize,
    pub values: Vec<(&'a str, &'a str)>,
    pub children: Vec<Block<'a>>,
}

impl<'a> Block<'a> {
    /// A nameless block of everything in the text.
    pub fn parse(text: &'a str) -> Result<Self> {
        Self::read("", &mut Tokens::new(text, b"{}"), 0, true)
    }

    /// The same for a text written by hand, whose last blocks the games do not need closed.
    pub fn parse_unclosed(text: &'a str) -> Result<Self> {
        Self::read("", &mut Tokens::new(text, b"{}"), 0, false)
    }

    fn read(name: &'a str, tokens: &mut Tokens<'a>, depth: usize, must_close: bool) -> Result<Self> {
        if depth > limits::DEPTH {
            return Err(tokens.error(format!("blocks are nested more than {} deep", limits::DEPTH)));
        }
        let mut block = Self { name, line: tokens.line, ..Self::default() };
        while (must_close && depth > 0) || tokens.peek().is_some() {
            let key = tokens.word("a key or `}`")?;
            if key.is("}") {
                break;
            }
            // A condition follows the value that it is about.
            if !key.quoted && key.text.starts_with('[') {
                if CONSOLES.iter().any(|console| key.is(console)) {
                    block.values.pop();
                }
                continue;
            }
            match tokens.word("a value")? {
                value if value.is("{") => block.children.push(Self::read(key.text, tokens, depth + 1, must_close)?),
                value if value.is("}") => break,
                value => block.values.push((key.text, value.text)),
            }
        }
        Ok(block)
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.values.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|&(_, value)| value)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name.eq_ignore_ascii_case(name))
    }
}
