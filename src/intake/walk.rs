//! Goes through a file of any form, and hands over each shader in it.

use std::ops::{ControlFlow, Range};

use super::{
    Blob, Found, Place, arrays,
    carve::{self, Carver},
    decode_text, dump, encoded, foreign, root_text,
    source::{SLICE, Source, Window},
    stream::{self, Codec, Unpacked},
    tar::{self, Content},
    text::is_text,
    zip::{self, Archive},
};
use crate::{
    base::{Diagnostic, Error, ErrorKind, Result, limits},
    format::{container, d3d9},
    model::Origin,
};

/// How much of a file's start tells its form.
const HEAD: usize = 4096;

/// Where the bytes that are being looked at came from.
#[derive(Clone, Default)]
struct Context {
    path: Option<String>,
    array: Option<String>,
    archives: u64,
    /// Whether they were decoded from a text. Most of what is holds no shader, and is passed over in silence.
    is_decoded: bool,
    /// Whether that text is a compiler's listing, whose constants can look like a part without its container.
    is_listed: bool,
    /// Whether they are all that a gzip or Zstandard file holds. With a tar archive, that makes one level.
    is_unpacked: bool,
    /// The stored bytes that they were unpacked from, and the index of the first shader in those.
    unit: Option<(Place, usize)>,
    /// If they are a root signature that was read from text, what is to be said of that.
    of_text: Option<Vec<Diagnostic>>,
}

impl Context {
    /// That of an archive's entry.
    fn entry(&self, path: &str) -> Self {
        let path = self.path.as_ref().map_or_else(|| path.into(), |outer| format!("{outer}/{path}"));
        let (array, unit) = (self.array.clone(), self.unit);
        Self { path: Some(path), array, archives: self.archives + 1, unit, ..Self::default() }
    }
}

/// Why a file was left early.
enum Stop {
    Failed(Error),
    /// The file is plainly something else, such as a picture or a text.
    Unrelated(Error),
    /// The caller has seen enough, or a limit of the whole walk is passed.
    Everything(Option<Error>),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Outcome = std::result::Result<(), Stop>;

struct Walker<'v> {
    visit: &'v mut dyn FnMut(Found<'_>) -> ControlFlow<()>,
    shaders: usize,
    /// Shaders and failures.
    results: usize,
    /// How many bytes may be inflated, and how many have been.
    allowance: u64,
    inflated: u64,
    /// What to say of a text that spells out only shaders for another API.
    other_api: Option<&'static str>,
}

/// Calls `visit` for each shader in a file, and for each entry or array that cannot be opened, until it breaks.
///
/// A file that holds nothing gives one call, whose error says what the file is.
pub fn walk(source: &dyn Source, visit: &mut dyn FnMut(Found<'_>) -> ControlFlow<()>) {
    let allowance = stream::allowance(source.size());
    let mut walker = Walker { visit, shaders: 0, results: 0, allowance, inflated: 0, other_api: None };
    let outcome = walker.file(&Window::new(source), &Context::default());
    if let Err(Stop::Everything(Some(error))) = walker.settle(outcome, &Context::default()) {
        let _ = walker.settle(Err(error.into()), &Context::default());
    }
}

impl Walker<'_> {
    fn hand_over(
        &mut self,
        context: &Context,
        offset: u64,
        place: Place,
        bytes: Result<&[u8]>,
        is_unrelated: bool,
    ) -> Outcome {
        let index = bytes.is_ok().then_some(self.shaders);
        self.shaders += usize::from(bytes.is_ok());
        self.results += 1;
        let origin = Origin { path: context.path.clone(), array: context.array.clone(), offset, index };
        if (self.visit)(Found { origin, place, bytes, is_unrelated, of_text: context.of_text.clone(), head: None })
            .is_break()
        {
            Err(Stop::Everything(None))
        } else {
            Ok(())
        }
    }

    /// Reports why a file was left, unless the whole walk ends.
    fn settle(&mut self, outcome: Outcome, context: &Context) -> Outcome {
        match outcome {
            Err(Stop::Failed(error)) => self.hand_over(context, 0, Place::default(), Err(error), false),
            Err(Stop::Unrelated(error)) => self.hand_over(context, 0, Place::default(), Err(error), true),
            other => other,
        }
    }

    fn shader(&mut self, context: &Context, offset: u64, stored: Place, bytes: &[u8]) -> Outcome {
        limits::SHADERS.check(self.shaders as u64 + 1).map_err(|error| Stop::Everything(Some(error)))?;
        let place = context.unit.map_or(stored, |(unit, first)| Place { index: self.shaders - first, ..unit });
        self.hand_over(context, offset, place, Ok(bytes), false)
    }

    /// A shader that is stored as it is.
    fn stored(&mut self, file: &Window<'_>, context: &Context, start: u64, length: u64) -> Outcome {
        let place = Place { start: file.range.start + start, length, ..Place::default() };
        match limits::SHADER_BYTES.check(length) {
            Ok(()) => file.with(start, length, |bytes| self.shader(context, start, place, bytes))?,
            Err(error) => self.hand_over(context, start, place, Err(error), false),
        }
    }

    /// The context for what is unpacked from all of `file`.
    fn unpacking(&self, file: &Window<'_>, context: &Context, is_deflated: bool) -> Context {
        let own = Place { start: file.range.start, length: file.size(), is_deflated, index: 0 };
        Context { unit: context.unit.or(Some((own, self.shaders))), ..context.clone() }
    }

    fn file(&mut self, file: &Window<'_>, context: &Context) -> Outcome {
        limits::PACK_BYTES.check(file.size())?;
        // The sample is taken now, since going back in a large compressed file means unpacking it again.
        let (sample, before, size) = (file.with(0, foreign::SAMPLE_BYTES, <[u8]>::to_vec)?, self.results, file.size());
        let start = sample.get(..HEAD).unwrap_or(&sample);
        let is_container = start.starts_with(container::MAGIC) && !carve::is_false_start(start);
        if tar::is_tar(start) {
            self.tar(file, context)?;
        } else if zip::is_zip(start) {
            self.zip(file, context)?;
        } else if let Some(codec) = Codec::of(start) {
            return self.compressed(file, context, codec);
        } else if start.starts_with(container::PDB_MAGIC) {
            limits::SHADER_BYTES.check(size)?;
            let (bytes, offset) = file
                .with(0, size, container::pdb_container)?
                .map_err(|error| foreign::cut_pdb(start, size).unwrap_or(error))?;
            self.shader(&self.unpacking(file, context, false), offset as u64, Place::default(), &bytes)?;
        } else if container::is_loose(start)
            && !(start.starts_with(container::MAGIC)
                || context.is_listed
                || context.is_decoded && start.get(4..12) == Some(&[0; 8]))
        {
            self.stored(file, context, 0, size)?;
        } else if is_text(start) && !is_container && !context.is_decoded {
            limits::TEXT_BYTES.check(size)?;
            let context = self.unpacking(file, context, false);
            file.with(0, size, |bytes| self.text(&decode_text(bytes)?, &context))??;
        } else if foreign::may_hold_shaders(start) {
            self.binary(file, context, start)?;
        }
        if self.results > before {
            return Ok(());
        }
        if context.is_decoded {
            self.other_api = self.other_api.or(foreign::other_api(start));
            return Ok(());
        }
        let (error, is_recognised) = foreign::explain(&sample, size);
        Err(if is_recognised { Stop::Failed(error) } else { Stop::Unrelated(error) })
    }

    /// A shader at the start is taken even if it is damaged. Those further in must prove that they are shaders.
    fn binary(&mut self, file: &Window<'_>, context: &Context, start: &[u8]) -> Outcome {
        let (size, before, is_effect) = (file.size(), self.results, carve::is_effect(start));
        // What only starts like a shader is taken for a damaged one if the file holds no other.
        let (first, is_doubtful) = if carve::is_false_start(start) {
            (None, true)
        } else if start.starts_with(container::MAGIC) && !is_effect {
            (Some(carve::stated_size(start).filter(|stated| (36..size).contains(stated)).unwrap_or(size)), false)
        } else if d3d9::is_program(start) {
            let length = file.with(0, 4 * SLICE, d3d9::program_length)?.0;
            (length.map(|length| length as u64), !context.is_decoded)
        } else {
            (None, false)
        };
        first.map_or(Ok(()), |length| self.stored(file, context, 0, length))?;
        let mut carver = Carver::new(file, first.unwrap_or(0));
        while let Some(range) = carver.next(file)? {
            self.stored(file, context, range.start, range.end - range.start)?;
        }
        if is_doubtful && self.results == before {
            return self.stored(file, context, 0, size);
        }
        match carve::stated_size(start).filter(|&stated| is_effect && stated > size) {
            Some(stated) => {
                let message = format!("the effect is cut off: it has {size} of {stated} bytes");
                Err(Error::new(ErrorKind::Truncated, message).into())
            }
            None => Ok(()),
        }
    }

    fn text(&mut self, text: &str, context: &Context) -> Outcome {
        let (before, is_listing) = (self.results, foreign::is_listing(text));
        let context = &Context { is_listed: is_listing, ..context.clone() };
        self.other_api = None;
        self.blobs(&mut arrays::find(text), context)?;
        for is_swapped in [false, true] {
            if self.results == before {
                self.blobs(&mut dump::find(text, is_swapped).into_iter(), context)?;
            }
        }
        if self.results == before {
            let text = encoded::unescape(text);
            self.blobs(&mut encoded::hexadecimal(&text).chain(encoded::base64(&text)), context)?;
        }
        if let Some(message) = self.other_api.take().filter(|_| self.results == before) {
            return Err(Error::foreign(message).into());
        }
        let is_printed = is_listing || foreign::is_root_signature_dump(text);
        if self.results == before && !is_printed {
            for (array, compiled) in root_text::alone(text)? {
                let context = Context { array, ..context.clone() };
                let outcome = compiled.map_err(Stop::from).and_then(|(bytes, diagnostics)| {
                    self.shader(&Context { of_text: Some(diagnostics), ..context.clone() }, 0, Place::default(), &bytes)
                });
                self.settle(outcome, &context)?;
            }
        }
        Ok(())
    }

    fn blobs(&mut self, blobs: &mut dyn Iterator<Item = Blob>, context: &Context) -> Outcome {
        for Blob { name, bytes } in blobs {
            let context = Context { array: name, is_decoded: true, is_unpacked: false, ..context.clone() };
            let outcome =
                bytes.map_err(Stop::from).and_then(|bytes| self.file(&Window::new(&bytes.as_slice()), &context));
            self.settle(outcome, &context)?;
        }
        Ok(())
    }

    /// Pays for bytes that are inflated. The whole walk has one allowance.
    fn inflate(&mut self, size: u64) -> Outcome {
        self.inflated = self.inflated.saturating_add(size);
        stream::check_inflation(self.inflated, self.allowance).map_err(|error| Stop::Everything(Some(error)))
    }

    fn compressed(&mut self, file: &Window<'_>, context: &Context, codec: Codec) -> Outcome {
        limits::ARCHIVE_NESTING.check(context.archives + 1)?;
        let unpacked = Unpacked::measure(file, codec, self.allowance.saturating_sub(self.inflated));
        self.inflate(unpacked.cost)?;
        let inner =
            Context { archives: context.archives + 1, is_unpacked: true, ..self.unpacking(file, context, false) };
        let Some(flaw) = unpacked.flaw.clone() else { return self.file(&Window::new(&unpacked), &inner) };
        self.settle(Err(flaw.into()), context)?;
        // What lies before the flaw may still hold shaders. If it does not, the flaw has said why.
        match self.file(&Window::new(&unpacked), &inner) {
            Err(Stop::Failed(_) | Stop::Unrelated(_)) => Ok(()),
            outcome => outcome,
        }
    }

    fn tar(&mut self, file: &Window<'_>, context: &Context) -> Outcome {
        let context = Context { archives: context.archives - u64::from(context.is_unpacked), ..context.clone() };
        limits::ARCHIVE_NESTING.check(context.archives + 1)?;
        tar::entries(file, &mut |path, content| {
            let context = context.entry(path);
            let outcome = match content {
                Content::File(range) => self.tar_entry(file, range, &context),
                Content::Other => Err(Stop::Unrelated(Error::foreign("this entry is a link or a device, not a file"))),
                Content::Unreadable(error) => Err(error.into()),
            };
            self.settle(outcome, &context)
        })
    }

    fn tar_entry(&mut self, file: &Window<'_>, range: Range<u64>, context: &Context) -> Outcome {
        let stored = file.part(range.start, range.end - range.start);
        if stored.size() > SLICE {
            return self.file(&stored, context);
        }
        // A small one is in the slice that was read for its header.
        let context = self.unpacking(&stored, context, false);
        file.with(range.start, stored.size(), |bytes| self.file(&Window::new(&bytes), &context))?
    }

    fn zip(&mut self, file: &Window<'_>, context: &Context) -> Outcome {
        limits::ARCHIVE_NESTING.check(context.archives + 1)?;
        let archive = Archive::open(file)?;
        // All that it would inflate to is paid for first, so that the refusal comes at once.
        self.inflate(archive.entries.iter().filter(|entry| entry.is_deflated == Ok(true)).map(zip::Entry::size).sum())?;
        for entry in &archive.entries {
            let context = context.entry(&entry.path);
            let outcome = self.zip_entry(file, &archive, entry, &context);
            self.settle(outcome, &context)?;
        }
        Ok(())
    }

    fn zip_entry(
        &mut self,
        file: &Window<'_>,
        archive: &Archive<'_>,
        entry: &zip::Entry,
        context: &Context,
    ) -> Outcome {
        let (is_deflated, (start, length)) = (entry.is_deflated.clone()?, archive.locate(entry)?);
        let stored = file.part(start, length);
        if !is_deflated && length > SLICE {
            return self.file(&stored, context);
        }
        let context = self.unpacking(&stored, context, is_deflated);
        if is_deflated && entry.size().max(length) > SLICE {
            let unpacked = Unpacked::measure(&stored, Codec::Deflate, entry.size());
            unpacked.flaw.clone().map_or_else(|| entry.verify(unpacked.cost, unpacked.checksum), Err)?;
            return self.file(&Window::new(&unpacked), &context);
        }
        let bytes = file.with(start, length, |stored| {
            if is_deflated { zip::inflate(stored, entry.size()) } else { Ok(stored.to_vec()) }
        })??;
        entry.verify(bytes.len() as u64, rawzip::crc32(&bytes))?;
        self.file(&Window::new(&bytes.as_slice()), &context)
    }
}
