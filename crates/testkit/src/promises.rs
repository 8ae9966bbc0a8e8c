//! Lists of what was released, which may grow and never shrink.

use std::collections::BTreeSet;

use crate::workspace;

/// Asserts that these are the lines of `crates/mapwright/tests/promised/NAME.txt`. With `MAPWRIGHT_PROMISE` set, new
/// lines are added to it. Nothing takes a line away.
pub fn assert_promised(name: &str, offered: impl IntoIterator<Item = String>) {
    let path = workspace().join(format!("crates/mapwright/tests/promised/{name}.txt"));
    let promised: BTreeSet<String> = std::fs::read_to_string(&path).unwrap().lines().map(str::to_owned).collect();
    let offered: BTreeSet<String> = offered.into_iter().collect();
    let broken: Vec<_> = promised.difference(&offered).collect();
    assert!(broken.is_empty(), "these {name} were released, and must keep working: {broken:#?}");
    if std::env::var_os("MAPWRIGHT_PROMISE").is_some() {
        std::fs::write(path, offered.into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
    } else {
        let new: Vec<_> = offered.difference(&promised).collect();
        assert!(new.is_empty(), "these {name} are new; to keep them for good, run with MAPWRIGHT_PROMISE=1: {new:#?}");
    }
}
