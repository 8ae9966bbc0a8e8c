//! The repository's own text, for the tests that hold it to something.

use std::collections::BTreeSet;

use mapwright_core::files::Location;
use mapwright_testkit as kit;

/// The files of one extension at or below a path of the repository, with their text.
pub fn files(path: &str, extension: &str) -> Vec<(Location, String)> {
    let all = Location::on_disk(kit::workspace().join(path)).unwrap();
    let all = if all.is_folder() { all.files() } else { vec![all] };
    let with_text = |file: Location| (file.clone(), String::from_utf8(file.read().unwrap()).unwrap());
    all.into_iter().filter(|file| file.extension() == extension).map(with_text).collect()
}

/// Every code that the program can give.
pub fn finding_codes() -> BTreeSet<String> {
    const MAKERS: [&str; 5] = ["Error::new(", "Finding::error(", "Finding::warning(", "Finding::hint(", ".error("];
    let is_product = |file: &Location| {
        let path = file.path().strip_prefix(kit::workspace()).unwrap();
        path.iter().any(|part| part == "src") && !path.starts_with("crates/bench")
    };
    let mut codes = BTreeSet::new();
    for (_, source) in files("crates", "rs").into_iter().filter(|(file, _)| is_product(file)) {
        let source = source.split("#[cfg(test)]").next().unwrap();
        let calls = MAKERS.iter().flat_map(|maker| source.split(maker).skip(1));
        let literals = calls.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next());
        codes.extend(literals.filter(|code| code.contains('/')).map(str::to_owned));
    }
    codes
}
