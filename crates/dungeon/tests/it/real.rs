use super::*;

/// Interiors of `ace-spring-end` that share a tileset, and the one whose walls the hallways take.
const ROOMS: [u32; 7] = [5, 6, 13, 15, 20, 26, 27];
const STYLE: u32 = 6;

#[test]
#[ignore = "needs the corpus"]
fn rooms_cut_from_a_real_game_give_whole_walls() {
    let mut base =
        Project::open(&Location::on_disk(kit::corpus("rpgmaker/ace-spring-end")).unwrap(), &Assets::default()).unwrap();
    for (source, note) in
        ROOMS.map(|id| (id, "<room: house>")).into_iter().chain([(STYLE, "<dungeon: house> <floors: 1>")])
    {
        let original = base.map(source).unwrap();
        let mut map = original.with_tiles(original.tiles.clone());
        map.set_note(note);
        base.add_map("cut", 0, map).unwrap();
    }
    let ruleset = base.map_ids().max().unwrap();
    for (seed, layout) in (0..60).zip(LAYOUTS.iter().cycle()) {
        let tags = format!("<layout: {layout}> <hallway width: {}> <dead ends: 2>", 1 + seed / 30);
        let (project, floors) = run(&tagged(&base, ruleset, &tags), &seeded(seed)).unwrap();
        judge::assert_sound(&project, &floors[0], &format!("{tags}, seed {seed}"));
    }
}
