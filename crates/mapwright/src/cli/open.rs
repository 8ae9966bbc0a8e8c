//! `mapwright open`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Args;
use mapwright_core::json::json;
use mapwright_core::{Result, Sample};
use mapwright_editor::{Server, Source};

use super::arguments::Opening;
use super::report::{JSON_VERSION, Report};
use crate::Level;
use crate::samples::{entry_of, samples, write_missing_samples};

const SAMPLES: &str = "mapwright-demo";

/// Edit a level in the browser
#[derive(Args)]
#[command(after_help = "Examples:\n  mapwright open\n  mapwright open MyGame --map 3")]
pub(super) struct Open {
    /// A file, a project's folder or an archive [default: the samples, in `mapwright-demo`]
    path: Option<PathBuf>,
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    opening: Opening,
}

impl Open {
    pub fn run(self, report: &mut Report) -> Result<()> {
        let sources = match &self.path {
            Some(path) => {
                let level = self.opening.open(&std::path::absolute(path).unwrap_or_else(|_| path.clone()), report)?;
                vec![level.source(level.location.name(), self.opening.map.as_deref())?]
            }
            None => sample_sources(Path::new(SAMPLES))?,
        };
        let server = Server::bind(sources, self.port.unwrap_or(0))?;
        let address = server.address();
        // The report would come only at the end, and the address is needed now.
        let first_line = match report.wants_json {
            true => json!({ "version": JSON_VERSION, "address": address, "findings": &*report.findings }).to_string(),
            false => address.clone(),
        };
        _ = writeln!(std::io::stdout(), "{first_line}");
        _ = writeln!(std::io::stderr(), "The editor is running. Save your work, then press Ctrl+C to stop it.");
        if !self.no_browser {
            std::thread::spawn(move || show_in_browser(&address));
        }
        server.run();
        Ok(())
    }
}

/// Those that can be edited come first.
fn sample_sources(folder: &Path) -> Result<Vec<Source>> {
    write_missing_samples(folder)?;
    let source = |sample: &Sample| Level::open(entry_of(sample, folder))?.source(game(sample).into(), sample.level);
    let mut sources = samples().into_iter().map(source).collect::<Result<Vec<_>>>()?;
    sources.sort_by_key(|source| !source.root.document().format().editable);
    Ok(sources)
}

fn game(sample: &Sample) -> &'static str {
    match sample.folder {
        "ratchet" => "Ratchet & Clank",
        "rpgmaker" => "RPG Maker",
        "wow" => "World of Warcraft",
        plain => plain,
    }
}

fn show_in_browser(address: &str) {
    let (program, arguments): (_, &[&str]) = match std::env::consts::OS {
        "windows" => ("rundll32", &["url.dll,FileProtocolHandler"]),
        "macos" => ("open", &[]),
        _ => ("xdg-open", &[]),
    };
    let status =
        Command::new(program).args(arguments).arg(address).stdout(Stdio::null()).stderr(Stdio::null()).status();
    if !status.is_ok_and(|status| status.success()) {
        _ = writeln!(std::io::stderr(), "No browser could be started: open the address above yourself.");
    }
}
