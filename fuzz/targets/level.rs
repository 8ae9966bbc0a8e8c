//! The fuzz target. Built without `cargo fuzz`, it runs the cases whose files it is given.

#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|case: &[u8]| drop(mapwright_fuzz::run(case)));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        let outcome = mapwright_fuzz::run(&std::fs::read(&path)?);
        println!("{path}: {}", outcome.map_or_else(|error| error.to_string(), |()| "opens".to_owned()));
    }
    Ok(())
}
