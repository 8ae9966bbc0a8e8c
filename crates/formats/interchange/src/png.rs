//! Plain pictures, as the other side of a game's own picture files.

use std::sync::Arc;

use mapwright_core::files::OutputFile;
use mapwright_core::scene::{Image, ImageFiles, Scene};
use mapwright_core::{
    Address, Document, Entry, Error, Export, Findings, Format, Info, Kind, Object, Reading, Result, SceneRequest,
    Verdict,
};

pub(crate) static PNG: Format = Format {
    verified: "pictures made by the tests",
    reading: Some(Reading {
        detect: |probe| Verdict::of(probe.head.starts_with(b"\x89PNG"), false),
        open: |input, _| Ok(Box::new(Picture(Arc::new(Image::load(input.location)?)))),
        options: &[],
    }),
    export: Some(export),
    is_level: false,
    ..Format::named("png", "PNG picture", &["png"])
};

/// One picture gets the name that was asked for; several go into a folder of that name.
fn export(job: &Export<'_>, findings: &mut Findings) -> Result<Vec<OutputFile>> {
    match &job.source.pictures(findings)[..] {
        [] => Err(Error::new("convert/unsupported", "this is not a file of pictures")
            .advise("`mapwright render` draws a level")),
        [picture] => Ok(vec![OutputFile::new(job.file_name, picture.png())]),
        several => {
            let mut files = ImageFiles::default();
            several.iter().for_each(|picture| _ = files.add(picture));
            Ok(files.files(job.stem()))
        }
    }
}

struct Picture(Arc<Image>);

impl Document for Picture {
    fn format(&self) -> &'static Format {
        &PNG
    }

    fn info(&self) -> Info {
        Info::default().with("width", self.0.width).with("height", self.0.height)
    }

    fn kinds(&self) -> Vec<Kind> {
        Vec::new()
    }

    fn entries(&self) -> Vec<Entry> {
        Vec::new()
    }

    fn object(&self, _: &Address) -> Option<Object> {
        None
    }

    fn check(&self, _: &mut Findings) {}

    fn scene(&self, _: &SceneRequest, _: &mut Findings) -> Result<Scene> {
        Err(Error::new("convert/unsupported", "a picture is not a level"))
    }

    fn pictures(&self, _: &mut Findings) -> Vec<Arc<Image>> {
        vec![self.0.clone()]
    }
}
