//! What the first characters of a name mean to the games, taken apart and put together again.

use crate::Game;

/// The highest serial that fits the four digits of a name.
pub(crate) const LAST_SERIAL: u32 = 9999;

/// What the first character of a material's name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lead {
    Plain,
    /// `!`
    Water,
    /// `!!`
    Sea,
    /// `>`
    Passable,
    /// `?`
    SkippedByRays,
    /// `#`
    FloodedRoof,
    /// `@`
    DryRoof,
    /// `^`
    OffWorld,
    Digit(u8),
}

impl Lead {
    /// Each with its sign and its name as a property's value. A longer sign comes before one that starts it.
    pub const SIGNS: [(Self, &str, &str); 8] = [
        (Self::Sea, "!!", "sea"),
        (Self::Water, "!", "water"),
        (Self::Passable, ">", "passable"),
        (Self::SkippedByRays, "?", "skipped_by_rays"),
        (Self::FloodedRoof, "#", "flooded_roof"),
        (Self::DryRoof, "@", "dry_roof"),
        (Self::OffWorld, "^", "off_world"),
        (Self::Plain, "", "plain"),
    ];

    fn split(name: &str) -> (Self, &str) {
        if let Some(digit @ b'0'..=b'9') = name.bytes().next() {
            return (Self::Digit(digit - b'0'), &name[1..]);
        }
        let signed = Self::SIGNS.iter().find_map(|&(lead, sign, _)| Some((lead, name.strip_prefix(sign)?)));
        signed.unwrap_or((Self::Plain, name))
    }

    pub fn sign(self) -> String {
        match self {
            Self::Digit(digit) => digit.to_string(),
            _ => Self::SIGNS.iter().filter(|(lead, ..)| *lead == self).map(|(_, sign, _)| *sign).collect(),
        }
    }

    pub fn works_in(self, game: Game) -> bool {
        game == Game::Two || !matches!(self, Self::Passable | Self::SkippedByRays | Self::DryRoof | Self::OffWorld)
    }

    pub fn is_solid(self, game: Game) -> bool {
        !(matches!(self, Self::Water | Self::Sea | Self::Passable) && self.works_in(game))
    }

    /// The number of its material modifier, 0 being the default.
    pub fn modifier(self) -> u8 {
        if let Self::Digit(digit) = self { digit + 1 } else { 0 }
    }
}

/// A material's name, taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MaterialName {
    pub lead: Lead,
    /// The opacity in percent that a backslash in second place asks for.
    pub blend: Option<u8>,
    stem: String,
}

impl MaterialName {
    pub fn parse(name: &str) -> Self {
        let second = name.chars().next().map_or(0, char::len_utf8);
        let Some(after) = name[second..].strip_prefix('\\') else {
            let (lead, stem) = Lead::split(name);
            return Self { lead, blend: None, stem: stem.to_owned() };
        };
        let blend = match after.bytes().next() {
            Some(b'2') => 25,
            Some(b'7') => 75,
            _ => 50,
        };
        let digits = after.bytes().take(2).take_while(u8::is_ascii_digit).count();
        let (lead, first) = Lead::split(&name[..second]);
        Self { lead, blend: Some(blend), stem: [first, &after[digits..]].concat() }
    }

    /// The name; `None` for a blended sea, since both signs need the second place.
    pub fn compose(&self) -> Option<String> {
        let mut name = self.lead.sign() + &self.stem;
        let plain = Self::parse(&name);
        if name.is_empty() || plain.lead != self.lead || plain.blend.is_some() {
            // The stem's own first character would be read as a sign.
            name = format!("{}_{}", self.lead.sign(), self.stem.trim_start_matches('\\'));
        }
        match self.blend {
            Some(_) if self.lead == Lead::Sea => return None,
            Some(percent) => name.insert_str(name.chars().next().map_or(0, char::len_utf8), &format!("\\{percent}")),
            None => {}
        }
        Some(name)
    }

    /// How opaque it is drawn in percent, if it is blended. `water` is the race's value for a lone `!`.
    pub fn opacity(&self, game: Game, water: u8) -> Option<u8> {
        self.blend.or((self.lead == Lead::Water && game == Game::One && water != 0).then_some(water))
    }
}

/// What an actor's name makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Scenery,
    /// `@`
    Duplicate,
    /// `%X Z`
    BillboardParent,
    /// `&`
    Accessory,
    /// `&%`
    Billboard,
    /// `&x`, then a digit
    StuckNoncar,
    /// `&NN`
    Noncar {
        number: u8,
        loose: bool,
    },
    /// `&£NN`
    Powerup(u8),
}

fn two_digits(tens: Option<char>, ones: Option<char>) -> Option<u8> {
    Some((tens?.to_digit(10)? * 10 + ones?.to_digit(10)?) as u8)
}

impl Role {
    pub fn of(name: &str) -> Self {
        let mut characters = name.chars();
        match std::array::from_fn::<_, 4, _>(|_| characters.next()) {
            [Some('@'), ..] => Self::Duplicate,
            [Some('%'), ..] => Self::BillboardParent,
            [Some('&'), Some('%'), ..] => Self::Billboard,
            [Some('&'), Some('x'), Some('0'..='9'), _] => Self::StuckNoncar,
            [Some('&'), Some('£'), tens, ones] => two_digits(tens, ones).map_or(Self::Accessory, Self::Powerup),
            [Some('&'), tens, ones, fourth] => match two_digits(tens, ones) {
                Some(number) => Self::Noncar { number, loose: fourth == Some('!') },
                None => Self::Accessory,
            },
            _ => Self::Scenery,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scenery => "scenery",
            Self::Duplicate => "duplicate",
            Self::BillboardParent => "billboard_parent",
            Self::Accessory => "accessory",
            Self::Billboard => "billboard",
            Self::StuckNoncar => "stuck_noncar",
            Self::Noncar { .. } => "noncar",
            Self::Powerup(_) => "powerup",
        }
    }

    pub fn is_accessory(self) -> bool {
        !matches!(self, Self::Scenery | Self::Duplicate | Self::BillboardParent)
    }

    /// Whether the game finds it by a serial.
    pub fn has_serial(self, game: Game) -> bool {
        matches!((self, game), (Self::Noncar { .. }, _) | (Self::Powerup(_), Game::Two))
    }

    fn sign(self) -> String {
        match self {
            Self::Scenery => String::new(),
            Self::Duplicate => "@".to_owned(),
            Self::BillboardParent => "%".to_owned(),
            Self::Accessory => "&".to_owned(),
            Self::Billboard => "&%".to_owned(),
            Self::StuckNoncar => "&x0".to_owned(),
            Self::Noncar { number, loose } => format!("&{number:02}{}", if loose { "!" } else { "" }),
            Self::Powerup(number) => format!("&£{number:02}"),
        }
    }

    /// An actor's name with its prefix changed to this role's.
    pub fn applied_to(self, name: &str) -> String {
        let stem: String = name.chars().skip(Self::of(name).sign().chars().count()).collect();
        let new = self.sign() + &stem;
        // A numbered name needs a fourth character before its digits.
        let lacks_letter = matches!(self, Self::Noncar { loose: false, .. }) && stem.starts_with(char::is_numeric);
        if Self::of(&new) == self && !lacks_letter { new } else { format!("{}_{stem}", self.sign()) }
    }
}

/// The four digits from the fifth place on.
pub(crate) fn serial(name: &str) -> Option<u32> {
    let mut digits = name.chars().skip(4);
    (0..4).try_fold(0, |serial, _| Some(serial * 10 + digits.next()?.to_digit(10)?))
}

/// Whether a name has the form that a preprocessor gives.
pub(crate) fn is_numbered(name: &str) -> bool {
    serial(name).is_some() && name.chars().skip(8).collect::<String>().eq_ignore_ascii_case(".ACT")
}

/// The name that a preprocessor gives: four characters of the old one, four digits and `.ACT`.
pub(crate) fn numbered(name: &str, serial: u32) -> String {
    let safe = |c: char| if c.is_whitespace() || ",/*?".contains(c) { '_' } else { c };
    format!("{:_<4}{serial:04}.ACT", name.chars().take(4).map(safe).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn material_names_come_apart_and_together() {
        let cases = [
            ("w\\50ow1.mat", Lead::Plain, Some(50)),
            ("!\\25flame.mat", Lead::Water, Some(25)),
            ("5\\75ice", Lead::Digit(5), Some(75)),
            ("!!sea", Lead::Sea, None),
            (">!clouds", Lead::Passable, None),
            ("£", Lead::Plain, None),
        ];
        for (name, lead, blend) in cases {
            let parsed = MaterialName::parse(name);
            assert_eq!((parsed.lead, parsed.blend, parsed.compose().as_deref()), (lead, blend, Some(name)));
        }
    }

    #[test]
    fn a_changed_prefix_never_uncovers_another() {
        let plain = MaterialName { lead: Lead::Plain, ..MaterialName::parse("!5ice") };
        assert_eq!(plain.compose().unwrap(), "_5ice");
        let water = MaterialName { lead: Lead::Water, ..MaterialName::parse(">!fog") };
        assert_eq!(water.compose().unwrap(), "!_!fog");
        assert_eq!(Role::Accessory.applied_to("43rd street"), "&_43rd street");
        assert_eq!(Role::Noncar { number: 7, loose: false }.applied_to("&54!0012.ACT"), "&07_0012.ACT");
    }
}
