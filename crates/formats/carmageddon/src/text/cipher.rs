//! The line ciphers of the first game's text files.

type Key = [u8; 16];

const DEMO_KEY: Key = [0x58, 0x50, 0x3A, 0x76, 0xCB, 0xB6, 0x85, 0x65, 0x15, 0xCD, 0x5B, 0x07, 0xB1, 0x68, 0xDE, 0x3A];
const KEY: Key = [0x6C, 0x1B, 0x99, 0x5F, 0xB9, 0xCD, 0x5F, 0x13, 0xCB, 0x04, 0x20, 0x0E, 0x5E, 0x1C, 0xA1, 0x0E];
const COMMENT_KEY: Key =
    [0x67, 0xA8, 0xD6, 0x26, 0xB6, 0xDD, 0x45, 0x1B, 0x32, 0x7E, 0x22, 0x13, 0x15, 0xC2, 0x94, 0x37];

/// How many bytes are enough to tell the ciphers apart.
const SAMPLE_BYTES: usize = 16 << 10;

/// One of the three ciphers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cipher {
    /// That of the first demo.
    Demo,
    /// That of the first release.
    One,
    /// That of the Splat Pack.
    Two,
}

impl Cipher {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Demo, Self::One, Self::Two];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["demo", "1", "2"][self as usize]
    }

    /// The cipher that makes these lines, given without their `@`, most like text; `None` if none does.
    pub(crate) fn detect<'a>(lines: impl Iterator<Item = &'a [u8]> + Clone) -> Option<Self> {
        let likeness = |byte: u8| match byte {
            b'0'..=b'9' | b'a'..=b'z' | b' ' | b'\t' | b',' | b'.' | b'/' | b'-' => 2,
            b'A'..=b'Z' => 1,
            b'!'..=b'~' => -2,
            _ => -6,
        };
        let score = |cipher: Self| -> i32 {
            lines.clone().flat_map(|line| cipher.decipher(line)).take(SAMPLE_BYTES).map(likeness).sum()
        };
        let scores = Self::ALL.map(|cipher| (score(cipher), cipher));
        scores.into_iter().filter(|&(score, _)| score > 0).max_by_key(|&(score, _)| score).map(|(_, cipher)| cipher)
    }

    pub(crate) fn decipher(self, line: &[u8]) -> Vec<u8> {
        self.apply(line, |_, output| output)
    }

    pub(crate) fn encipher(self, line: &[u8]) -> Vec<u8> {
        self.apply(line, |input, _| input)
    }

    /// Both directions take the same steps; `plain` says which side is watched for the start of a comment.
    fn apply(self, line: &[u8], plain: fn(u8, u8) -> u8) -> Vec<u8> {
        let tab = if self == Self::Two { 0x80 } else { 0x9F };
        let mut key = if self == Self::Demo { &DEMO_KEY } else { &KEY };
        let mut previous = 0;
        let step = |(at, &input): (usize, &u8)| {
            let offset = if input == b'\t' { tab } else { input }.wrapping_sub(32);
            let output = match self {
                Self::Two if offset >= 0x80 => input,
                _ => ((offset ^ key[(line.len() + at * 7) % 16]) & 0x7F) + 32,
            };
            let output = if output == tab { b'\t' } else { output };
            if [previous, plain(input, output)] == *b"//" && self != Self::Demo {
                key = &COMMENT_KEY;
            }
            previous = plain(input, output);
            output
        };
        line.iter().enumerate().map(step).collect()
    }
}

#[cfg(test)]
mod tests {
    use mapwright_core::text::from_hex;

    use super::*;

    #[test]
    fn each_cipher_gives_its_known_line_and_is_told_from_the_others() {
        let plain = b"VERSION 6\t// Hi";
        let known =
            ["2c407a984e3583789341595e969339", "589a4e2a47564a8c257e6271462a81", "589a4e2a47564a8c25616271462a81"];
        for (cipher, hex) in Cipher::ALL.into_iter().zip(known) {
            let line = from_hex(hex).unwrap();
            assert_eq!((cipher.encipher(plain), cipher.decipher(&line)), (line.clone(), plain.to_vec()));
            assert_eq!(Cipher::detect([&line[..]].into_iter()), Some(cipher));
        }
    }
}
