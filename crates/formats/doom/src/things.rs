//! What Doom's thing numbers are.

use glam::Vec3;

pub(crate) const PLAYER_START: i32 = 1;
pub(crate) const DEATHMATCH_START: i32 = 11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Start,
    Monster,
    Pickup,
    Key,
    Other,
}

const STARTS: &[(i32, &str)] = &[
    (1, "player 1 start"),
    (2, "player 2 start"),
    (3, "player 3 start"),
    (4, "player 4 start"),
    (11, "deathmatch start"),
    (14, "teleport destination"),
];

#[rustfmt::skip]
const MONSTERS: &[(i32, &str)] = &[
    (7, "spider mastermind"), (9, "shotgun guy"), (16, "cyberdemon"), (58, "spectre"), (64, "arch-vile"),
    (65, "chaingunner"), (66, "revenant"), (67, "mancubus"), (68, "arachnotron"), (69, "hell knight"),
    (71, "pain elemental"), (72, "commander keen"), (84, "ss guard"), (88, "boss brain"), (3001, "imp"),
    (3002, "demon"), (3003, "baron of hell"), (3004, "zombieman"), (3005, "cacodemon"), (3006, "lost soul"),
];

#[rustfmt::skip]
const PICKUPS: &[(i32, &str)] = &[
    (8, "backpack"), (17, "cell pack"), (82, "super shotgun"), (83, "megasphere"), (2001, "shotgun"),
    (2002, "chaingun"), (2003, "rocket launcher"), (2004, "plasma gun"), (2005, "chainsaw"), (2006, "bfg"),
    (2007, "clip"), (2008, "shells"), (2010, "rocket"), (2011, "stimpack"), (2012, "medikit"), (2013, "soulsphere"),
    (2014, "health bonus"), (2015, "armor bonus"), (2018, "green armor"), (2019, "blue armor"),
    (2022, "invulnerability"), (2023, "berserk"), (2024, "invisibility"), (2025, "radiation suit"),
    (2026, "computer map"), (2045, "light goggles"), (2046, "box of rockets"), (2047, "cell"),
    (2048, "box of bullets"), (2049, "box of shells"),
];

const KEYS: &[(i32, &str)] = &[
    (5, "blue keycard"),
    (6, "yellow keycard"),
    (13, "red keycard"),
    (38, "red skull key"),
    (39, "yellow skull key"),
    (40, "blue skull key"),
];

/// A thing that glows.
#[derive(Clone, Copy)]
pub(crate) struct Lamp {
    kind: i32,
    name: &'static str,
    pub color: Vec3,
    /// Of the flame or bulb, above the thing's foot.
    pub height: f32,
    pub range: f32,
}

const FIRE: Vec3 = Vec3::new(1.0, 0.55, 0.22);
const BULB: Vec3 = Vec3::new(0.85, 0.92, 1.0);
const BLUE: Vec3 = Vec3::new(0.25, 0.4, 1.0);
const GREEN: Vec3 = Vec3::new(0.3, 1.0, 0.3);

const LAMPS: [Lamp; 12] = {
    const fn lamp(kind: i32, name: &'static str, color: Vec3, height: f32, range: f32) -> Lamp {
        Lamp { kind, name, color, height, range }
    }
    [
        lamp(34, "candle", FIRE, 16.0, 128.0),
        lamp(35, "candelabra", FIRE, 56.0, 320.0),
        lamp(44, "tall blue torch", BLUE, 64.0, 384.0),
        lamp(45, "tall green torch", GREEN, 64.0, 384.0),
        lamp(46, "tall red torch", FIRE, 64.0, 384.0),
        lamp(55, "short blue torch", BLUE, 44.0, 288.0),
        lamp(56, "short green torch", GREEN, 44.0, 288.0),
        lamp(57, "short red torch", FIRE, 44.0, 288.0),
        lamp(70, "burning barrel", FIRE, 44.0, 320.0),
        lamp(85, "tall techno lamp", BULB, 64.0, 384.0),
        lamp(86, "short techno lamp", BULB, 48.0, 320.0),
        lamp(2028, "floor lamp", Vec3::new(1.0, 0.9, 0.65), 44.0, 320.0),
    ]
};

/// The thing numbers of one game. Only the starts are the same in all of them.
#[derive(Clone, Copy)]
pub(crate) struct Catalogue {
    pub is_doom: bool,
}

impl Catalogue {
    pub fn lamp(self, kind: i32) -> Option<Lamp> {
        LAMPS.into_iter().find(|lamp| self.is_doom && lamp.kind == kind)
    }

    pub fn describe(self, kind: i32) -> (Category, String) {
        let tables = [
            (Category::Start, STARTS),
            (Category::Monster, MONSTERS),
            (Category::Pickup, PICKUPS),
            (Category::Key, KEYS),
            (Category::Other, &[(2035, "barrel")]),
        ];
        let mut tables = tables.into_iter().filter(|&(category, _)| self.is_doom || category == Category::Start);
        let known =
            tables.find_map(|(category, table)| Some((category, table.iter().find(|entry| entry.0 == kind)?.1)));
        let known = known.or(self.lamp(kind).map(|lamp| (Category::Other, lamp.name)));
        known.map_or_else(|| (Category::Other, format!("type {kind}")), |(category, name)| (category, name.to_owned()))
    }
}
