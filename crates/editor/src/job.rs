//! Work that takes too long to wait for.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use mapwright_core::json::Json;
use mapwright_core::{Error, Finding, Property, Result, Values};
use serde::{Deserialize, Serialize};

use crate::Snapshot;

/// Something that the page offers to run.
#[derive(Clone, Debug, Serialize)]
pub struct Job {
    /// What [`Subject::run`](crate::Subject::run) is given, and the word on its button.
    pub name: &'static str,
    /// What it does.
    pub help: &'static str,
    /// What it takes, with the defaults. One named `seed` gets a button that draws a new one.
    pub parameters: Vec<Property>,
    /// Whether the user can place lamps for it.
    pub takes_lamps: bool,
    /// Whether running it again takes back the last run first.
    pub is_preview: bool,
}

/// A light that the user placed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lamp {
    /// Where it is, in the format's own coordinates.
    pub position: [f32; 3],
    /// Its sRGB colour.
    pub color: [u8; 3],
    /// How far it reaches, in the level's units.
    pub range: f32,
}

/// What a job is given.
pub struct JobInput {
    /// A checked value for every parameter.
    pub values: Values,
    /// The lamps that the user placed.
    pub lamps: Vec<Lamp>,
    /// Where to say how far it is.
    pub progress: Arc<Progress>,
}

/// What a job made, with what it got past.
#[expect(missing_docs, reason = "each variant's text explains its fields")]
pub enum Product {
    /// A file for the browser to save.
    Download { name: String, bytes: Vec<u8>, findings: Vec<Finding> },
    /// A new state, which can be undone. `level` names it, if it is another level of the project.
    Changed { snapshot: Snapshot, level: Option<String>, findings: Vec<Finding> },
}

/// How the editor watches and stops a job. One that never calls [`Progress::watch`] shows no fraction, and when it
/// is cancelled it runs to its end unheeded.
#[derive(Default)]
pub struct Progress {
    watched: OnceLock<Watched>,
    is_cancelled: AtomicBool,
}

struct Watched {
    fraction: Box<dyn Fn() -> f64 + Send + Sync>,
    cancel: Box<dyn Fn() + Send + Sync>,
}

impl Progress {
    /// Says how to learn how much is done, from 0 to 1, and how to stop the work.
    pub fn watch(&self, fraction: impl Fn() -> f64 + Send + Sync + 'static, cancel: impl Fn() + Send + Sync + 'static) {
        self.watched.get_or_init(|| Watched { fraction: Box::new(fraction), cancel: Box::new(cancel) });
        if self.is_cancelled.load(SeqCst) {
            self.cancel();
        }
    }

    fn cancel(&self) {
        self.is_cancelled.store(true, SeqCst);
        self.watched.get().inspect(|watched| (watched.cancel)());
    }
}

/// A job on its thread. Dropping it cancels it.
pub(crate) struct Running {
    pub job: Job,
    /// The session's revision when it began.
    pub revision: u64,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<Product>>>,
}

impl Running {
    pub fn start(
        snapshot: Snapshot,
        job: Job,
        given: &serde_json::Map<String, Json>,
        lamps: Vec<Lamp>,
        revision: u64,
    ) -> Result<Self> {
        let value = |parameter: &Property| {
            let value = given.get(&*parameter.name).map(|json| parameter.coerce(json)).transpose()?;
            Ok((parameter.name.to_string(), value.unwrap_or_else(|| parameter.value.clone())))
        };
        let values = Values(job.parameters.iter().map(value).collect::<Result<_>>()?);
        let (name, progress) = (job.name, Arc::<Progress>::default());
        let input = JobInput { values, lamps, progress: progress.clone() };
        let thread = Some(crate::server::spawn(move || snapshot.run(name, &input))?);
        Ok(Self { job, revision, progress, thread })
    }

    pub fn fraction(&self) -> f64 {
        self.progress.watched.get().map_or(0.0, |watched| (watched.fraction)())
    }

    /// The result, once and as soon as there is one.
    pub fn take_result(&mut self) -> Option<Result<Product>> {
        let joined = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(joined.unwrap_or_else(|_| Err(Error::new("editor/internal", "the job stopped on a fault of Mapwright's"))))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
