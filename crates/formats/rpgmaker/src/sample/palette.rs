//! The tiles and characters of the sample project, by name. Autotiles have shape 0.

#![expect(missing_docs, reason = "the names say it all")]

const fn autotile(kind: u16) -> u16 {
    2048 + 48 * kind
}

pub const POND: u16 = autotile(0);
pub const DEEP_WATER: u16 = autotile(1);
pub const POOL: u16 = autotile(4);
pub const WATERFALL: u16 = autotile(5);
pub const LAVA: u16 = autotile(6);

pub const GRASS: u16 = autotile(16);
pub const PATH: u16 = autotile(17);
pub const COBBLES: u16 = autotile(18);
pub const SAND: u16 = autotile(19);
pub const FLAGSTONES: u16 = autotile(24);
pub const DARK_FLAGSTONES: u16 = autotile(25);
pub const PLANKS: u16 = autotile(26);
pub const MARBLE: u16 = autotile(27);
pub const CAVE_FLOOR: u16 = autotile(32);
pub const SANDSTONE_FLOOR: u16 = autotile(33);
pub const BRICK_FLOOR: u16 = autotile(35);

// These go on the overlay layer.
pub const TALL_GRASS: u16 = autotile(20);
pub const FLOWERS: u16 = autotile(21);
pub const HEDGE: u16 = autotile(23);
pub const RED_CARPET: u16 = autotile(28);
pub const TABLE: u16 = autotile(30);
pub const MOSS: u16 = autotile(31);
pub const GRAVEL: u16 = autotile(36);
pub const PIT: u16 = autotile(37);

pub const RED_ROOF: u16 = autotile(48);
pub const BLUE_ROOF: u16 = autotile(49);
pub const THATCH: u16 = autotile(50);
pub const TIMBER_WALL: u16 = autotile(56);
pub const STONE_HOUSE_WALL: u16 = autotile(57);

/// Walls, each as its top and its side.
pub const CRYPT_WALL: [u16; 2] = wall(0);
pub const CLIFF: [u16; 2] = wall(1);
pub const PANELLED_WALL: [u16; 2] = wall(2);
pub const BRICK_WALL: [u16; 2] = wall(3);
pub const SANDSTONE_WALL: [u16; 2] = wall(4);
pub const CAVE_WALL: [u16; 2] = wall(5);
pub const ICE_WALL: [u16; 2] = wall(6);
pub const MOSSY_WALL: [u16; 2] = wall(7);

const fn wall(column: u16) -> [u16; 2] {
    [autotile(80 + column), autotile(88 + column)]
}

pub const VOID: u16 = 1536;
pub const STEPS: u16 = 1537;
pub const BRIDGE: u16 = 1538;

// These go on the upper layer. A top goes in the cell above its foot.
pub const STAIRS_UP: u16 = 1;
pub const STAIRS_DOWN: u16 = 2;
pub const DOOR: u16 = 3;
pub const WINDOW: u16 = 4;
pub const TORCH: u16 = 5;
pub const BANNER: u16 = 6;
pub const CHAINS: u16 = 7;
pub const TREE_TOP: u16 = 8;
pub const PILLAR_TOP: u16 = 9;
pub const STATUE_TOP: u16 = 10;
pub const BOOKSHELF_TOP: u16 = 11;
pub const BED_TOP: u16 = 12;
pub const COFFIN_TOP: u16 = 13;
pub const TREE: u16 = 16;
pub const PILLAR: u16 = 17;
pub const STATUE: u16 = 18;
pub const BOOKSHELF: u16 = 19;
pub const BED: u16 = 20;
pub const COFFIN: u16 = 21;
pub const BARREL: u16 = 24;
pub const CRATE: u16 = 25;
pub const URN: u16 = 26;
pub const ROCK: u16 = 27;
pub const GRAVESTONE: u16 = 28;
pub const BRAZIER: u16 = 29;
pub const SIGN: u16 = 30;
pub const FENCE: u16 = 31;
pub const CRYSTAL: u16 = 32;
pub const WELL: u16 = 33;
pub const ALTAR: u16 = 34;
pub const BONES: u16 = 40;
pub const COINS: u16 = 41;
pub const MUSHROOMS: u16 = 42;
pub const COBWEB: u16 = 43;
pub const RUNE: u16 = 44;
pub const STOOL: u16 = 45;

/// The sheet of six people, a skeleton (index 6) and a ghost (index 7).
pub const PEOPLE: &str = "People";
/// The sheet of a chest, which opens from the first row to the last.
pub const CHEST: &str = "!$Chest";
