//! Commands in words.

use mapwright_core::text::some_of;

use super::Command;
use crate::Edition;
use crate::marshal::dump;
use crate::value::Value;

#[rustfmt::skip]
const NAMES: &[(i32, &str)] = &[
    (0, "End of block"), (101, "Show text"), (102, "Show choices"), (103, "Input number"), (104, "Select item"),
    (105, "Show scrolling text"), (108, "Comment"), (109, "Skip"), (111, "If"), (112, "Loop"), (113, "Break loop"),
    (115, "Exit event processing"), (117, "Call common event"), (118, "Label"), (119, "Jump to label"),
    (121, "Control switches"), (122, "Control variables"), (123, "Control self switch"), (124, "Control timer"),
    (125, "Change gold"), (126, "Change items"), (127, "Change weapons"), (128, "Change armors"),
    (129, "Change party member"), (132, "Change battle BGM"), (133, "Change victory ME"), (134, "Change save access"),
    (135, "Change menu access"), (136, "Change encounter"), (137, "Change formation access"),
    (138, "Change window color"), (139, "Change defeat ME"), (140, "Change vehicle BGM"), (201, "Transfer player"),
    (202, "Set vehicle location"), (203, "Set event location"), (204, "Scroll map"), (205, "Set move route"),
    (206, "Get on or off vehicle"), (211, "Change transparency"), (212, "Show animation"), (213, "Show balloon icon"),
    (214, "Erase event"), (216, "Change player followers"), (217, "Gather followers"), (221, "Fade out screen"),
    (222, "Fade in screen"), (223, "Tint screen"), (224, "Flash screen"), (225, "Shake screen"), (230, "Wait"),
    (231, "Show picture"), (232, "Move picture"), (233, "Rotate picture"), (234, "Tint picture"),
    (235, "Erase picture"), (236, "Set weather"), (241, "Play BGM"), (242, "Fade out BGM"), (243, "Save BGM"),
    (244, "Resume BGM"), (245, "Play BGS"), (246, "Fade out BGS"), (249, "Play ME"), (250, "Play SE"), (251, "Stop SE"),
    (261, "Play movie"), (281, "Change map name display"), (282, "Change tileset"), (283, "Change battle back"),
    (284, "Change parallax"), (285, "Get location info"), (301, "Battle"), (302, "Shop"), (303, "Input name"),
    (311, "Change HP"), (312, "Change MP"), (313, "Change state"), (314, "Recover all"), (315, "Change EXP"),
    (316, "Change level"), (317, "Change parameter"), (318, "Change skill"), (319, "Change equipment"),
    (320, "Change name"), (321, "Change class"), (322, "Change actor graphic"), (323, "Change vehicle graphic"),
    (324, "Change nickname"), (325, "Change profile"), (326, "Change TP"), (331, "Change enemy HP"),
    (332, "Change enemy MP"), (333, "Change enemy state"), (334, "Enemy recover all"), (335, "Enemy appear"),
    (336, "Enemy transform"), (337, "Show battle animation"), (339, "Force action"), (340, "Abort battle"),
    (342, "Change enemy TP"), (351, "Open menu screen"), (352, "Open save screen"), (353, "Game over"),
    (354, "Return to title screen"), (355, "Script"), (356, "Plugin command"), (357, "Plugin command"), (401, "Text"),
    (402, "When"), (403, "When cancelled"), (404, "End of choices"), (405, "Text"), (408, "Comment"),
    (409, "End of skip"), (411, "Else"), (412, "End if"), (413, "Repeat above"), (601, "If win"), (602, "If escape"),
    (603, "If lose"), (604, "End of battle"), (605, "Shop item"), (655, "Script"), (657, "Plugin argument"),
];

/// Where XP differs.
#[rustfmt::skip]
const XP_NAMES: &[(i32, &str)] = &[
    (104, "Change text options"), (105, "Input button"), (106, "Wait"), (116, "Erase event"),
    (131, "Change window skin"), (202, "Set event location"), (203, "Scroll map"), (204, "Change map settings"),
    (205, "Tint fog"), (206, "Change fog opacity"), (207, "Show animation"), (208, "Change transparency"),
    (209, "Set move route"), (210, "Wait for move's completion"), (221, "Prepare for transition"),
    (222, "Execute transition"), (247, "Save BGM and BGS"), (248, "Restore BGM and BGS"), (338, "Deal damage"),
];

#[rustfmt::skip]
const STEPS: [&str; 45] = [
    "down", "left", "right", "up", "lower left", "lower right", "upper left", "upper right", "at random",
    "toward player", "away from player", "forward", "backward", "jump", "wait", "turn down", "turn left", "turn right",
    "turn up", "turn 90° right", "turn 90° left", "turn 180°", "turn 90° either way", "turn at random",
    "turn toward player", "turn away from player", "switch on", "switch off", "speed", "frequency",
    "walking animation on", "walking animation off", "stepping animation on", "stepping animation off",
    "direction fix on", "direction fix off", "through on", "through off", "transparent on", "transparent off",
    "graphic", "opacity", "blending", "play SE", "script",
];

pub(crate) fn describe(command: Command<'_>) -> String {
    let special = if command.edition == Edition::Xp { XP_NAMES } else { &[] };
    let code = command.code();
    let name = special.iter().chain(NAMES).find(|(known, _)| *known == code).map_or("", |(_, name)| name);
    let details = details(command, name).unwrap_or_else(|| listed(command.value.get("parameters")));
    let name = if name.is_empty() { &format!("Command {code}") } else { name };
    if details.is_empty() { name.to_owned() } else { format!("{name}: {details}") }
}

fn details(command: Command<'_>, name: &str) -> Option<String> {
    let int = |index| command.parameter(index).int();
    let shown = |index| brief(command.parameter(index));
    let pick = |index, words: &[&'static str]| words.get(int(index) as usize).copied().unwrap_or("?");
    let state = |index| pick(index, &["on", "off"]);
    let range =
        |noun| if int(0) == int(1) { format!("{noun} {}", int(0)) } else { format!("{noun} {} to {}", int(0), int(1)) };
    // A number that follows a parameter which says whether it is given or is the id of a variable.
    let operand = |mode, index| if int(mode) == 0 { shown(index) } else { format!("variable {}", int(index)) };
    let cell = |mode, x| format!("({}, {})", operand(mode, x), operand(mode, x + 1));
    let character = |index| match int(index) {
        ..0 => "player".to_owned(),
        0 => "this event".to_owned(),
        id => format!("event {id}"),
    };
    Some(match name {
        "Show text" if command.edition != Edition::Xp && shown(0).is_empty() => String::new(),
        "Show text" if command.edition != Edition::Xp => format!("face {} {}", shown(0), int(1)),
        "Show choices" => listed(command.parameter(0)),
        "When" => shown(1),
        "If" => match int(0) {
            0 => format!("switch {} is {}", int(1), state(2)),
            1 => format!("variable {} {} {}", int(1), pick(4, &["==", ">=", "<=", ">", "<", "!="]), operand(2, 3)),
            2 => format!("self switch {} is {}", shown(1), state(2)),
            6 => format!("{} faces {}", character(1), STEPS[(int(2) / 2).clamp(1, 4) as usize - 1]),
            7 => format!("gold {} {}", pick(2, &[">=", "<=", "<"]), int(1)),
            8..=10 => format!("the party has {} {}", ["item", "weapon", "armor"][int(0) as usize - 8], int(1)),
            11 => format!("button {} is pressed", shown(1)),
            12 => format!("script {}", shown(1)),
            _ => return None,
        },
        "Control switches" => format!("{} {}", range("switch"), state(2)),
        "Control self switch" => format!("{} {}", shown(0), state(1)),
        "Control variables" => {
            let value = match int(3) {
                0 | 1 => operand(3, 4),
                2 => format!("random {} to {}", int(4), int(5)),
                4 if command.edition.marks_text() => format!("script {}", shown(4)),
                _ => "game data".to_owned(),
            };
            format!("{} {} {value}", range("variable"), pick(2, &["=", "+=", "-=", "*=", "/=", "%="]))
        }
        "Change gold" => format!("{} {}", pick(0, &["+", "-"]), operand(1, 2)),
        "Change items" | "Change weapons" | "Change armors" => {
            format!("{} {} of number {}", pick(1, &["+", "-"]), operand(2, 3), int(0))
        }
        "Change party member" => format!("{} actor {}", pick(1, &["add", "remove"]), int(0)),
        "Transfer player" => format!("map {} {}", operand(0, 1), cell(0, 2)),
        "Set vehicle location" => {
            format!("{} to map {} {}", pick(0, &["boat", "ship", "airship"]), operand(1, 2), cell(1, 3))
        }
        "Set event location" if int(1) == 2 => format!("{} swaps with {}", character(0), character(2)),
        "Set event location" => format!("{} to {}", character(0), cell(1, 2)),
        "Set move route" => format!("{}: {}", character(0), some_of(command.steps().iter().map(step), 12)),
        "Show animation" | "Show balloon icon" => format!("{} on {}", int(1), character(0)),
        "Wait" => format!("{} frames", int(0)),
        "Battle" if command.edition != Edition::Xp && int(0) < 2 => format!("troop {}", operand(0, 1)),
        _ => return None,
    })
}

fn step(step: &Value) -> String {
    let name = STEPS.get((step.get("code").int() as usize).wrapping_sub(1)).unwrap_or(&"?");
    format!("{name} {}", listed(step.get("parameters"))).trim_end().to_owned()
}

fn listed(values: &Value) -> String {
    some_of(values.items().iter().map(brief), 12)
}

/// Text as it is, a sound by its name, a colour by its numbers.
fn brief(value: &Value) -> String {
    value.find("name").unwrap_or(value).as_text().map(Into::into).unwrap_or_else(|| {
        let json = dump::plain(value);
        json.get("numbers").or(json.get("$symbol")).or(json.get("$float")).unwrap_or(&json).to_string()
    })
}
