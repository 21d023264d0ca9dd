//! Goes through a file of any form, and hands over each shader in it.

use std::ops::ControlFlow;

use super::{
    Blob, Found, Place, arrays,
    carve::{self, Carver},
    decode_text, encoded, foreign,
    source::{Source, Window},
    zip::{self, Archive},
};
use crate::{
    base::{Error, Result, limits},
    format::{
        container, d3d9,
        root_signature::{self, RootSignature},
    },
    model::Origin,
};

/// How much of a file's start tells its form.
const HEAD: u64 = 4096;

/// Where the bytes that are being looked at came from.
#[derive(Clone, Default)]
struct Context {
    path: Option<String>,
    array: Option<String>,
    archives: u64,
    /// Whether they were decoded from a text. Most of what is holds no shader, and is passed over in silence.
    is_decoded: bool,
    /// The stored bytes that they were unpacked from, and the index of the first shader in those.
    unit: Option<(Place, usize)>,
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
    /// How many more bytes may be inflated.
    allowance: u64,
    inflated: u64,
}

/// Calls `visit` for each shader in a file, and for each entry or array that cannot be opened, until it breaks.
///
/// A file that holds nothing gives one call, whose error says what the file is.
pub fn walk(source: &dyn Source, visit: &mut dyn FnMut(Found<'_>) -> ControlFlow<()>) {
    let allowance = source.size().saturating_mul(limits::INFLATION.max).saturating_add(limits::SHADER_BYTES.max);
    let mut walker = Walker { visit, shaders: 0, results: 0, allowance, inflated: 0 };
    let outcome = walker.file(&Window::new(source), &Context::default());
    if let Err(Stop::Everything(Some(error))) = walker.settle(outcome, &Context::default()) {
        let _ = walker.settle(Err(error.into()), &Context::default());
    }
}

fn is_text(start: &[u8]) -> bool {
    let is_plain = |&byte: &u8| byte >= b' ' || byte.is_ascii_whitespace() || matches!(byte, 0x1a | 0x1b);
    // FXC ends some texts with a zero.
    encoding_rs::Encoding::for_bom(start).is_some() || start.strip_suffix(&[0]).unwrap_or(start).iter().all(is_plain)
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
        if (self.visit)(Found { origin, place, bytes, is_unrelated }).is_break() {
            Err(Stop::Everything(None))
        } else {
            Ok(())
        }
    }

    /// Reports why a file was left, unless the whole walk ends.
    fn settle(&mut self, outcome: Outcome, context: &Context) -> Outcome {
        match outcome {
            Err(Stop::Failed(error)) => self.hand_over(context, 0, Place::default(), Err(error), false),
            Err(Stop::Unrelated(error)) if !context.is_decoded => {
                self.hand_over(context, 0, Place::default(), Err(error), true)
            }
            Err(Stop::Unrelated(_)) => Ok(()),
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
        let (start, before, size) = (file.with(0, HEAD, <[u8]>::to_vec)?, self.results, file.size());
        if zip::is_zip(&start) {
            self.archive(file, context)?;
        } else if start.starts_with(container::PDB_MAGIC) {
            limits::SHADER_BYTES.check(size)?;
            let (bytes, offset) = file.with(0, size, container::pdb_container)??;
            self.shader(&self.unpacking(file, context, false), offset as u64, Place::default(), &bytes)?;
        } else if container::is_loose(&start)
            && !start.starts_with(container::MAGIC)
            && !(context.is_decoded && start.get(4..12) == Some(&[0; 8]))
        {
            self.stored(file, context, 0, size)?;
        } else if is_text(&start) && !start.starts_with(container::MAGIC) && !context.is_decoded {
            limits::TEXT_BYTES.check(size)?;
            let context = self.unpacking(file, context, false);
            file.with(0, size, |bytes| self.text(&decode_text(bytes)?, &context))??;
        } else if foreign::may_hold_shaders(&start) {
            self.binary(file, context, &start)?;
        }
        if self.results > before {
            return Ok(());
        }
        let (message, is_recognised) = file.with(0, foreign::SAMPLE_BYTES, foreign::explain)?;
        Err(if is_recognised && !context.is_decoded { Stop::Failed } else { Stop::Unrelated }(Error::foreign(message)))
    }

    /// A shader at the start is taken even if it is damaged. Those further in must prove that they are shaders.
    fn binary(&mut self, file: &Window<'_>, context: &Context, start: &[u8]) -> Outcome {
        let size = file.size();
        let first = if start.starts_with(container::MAGIC) && !carve::is_effect(start) {
            Some(carve::stated_size(start).filter(|stated| (36..size).contains(stated)).unwrap_or(size))
        } else if d3d9::is_program(start) {
            let length = file.with(0, 4 * super::source::SLICE, d3d9::program_length)?.0;
            length.map(|length| length as u64).or((!context.is_decoded).then_some(size))
        } else {
            None
        };
        first.map_or(Ok(()), |length| self.stored(file, context, 0, length))?;
        let mut carver = Carver::new(file, first.unwrap_or(0));
        while let Some(range) = carver.next(file)? {
            self.stored(file, context, range.start, range.end - range.start)?;
        }
        Ok(())
    }

    fn text(&mut self, text: &str, context: &Context) -> Outcome {
        let before = self.results;
        self.blobs(&mut arrays::find(text), context)?;
        if self.results == before {
            let text = encoded::unescape(text);
            self.blobs(&mut encoded::hexadecimal(&text).chain(encoded::base64(&text)), context)?;
        }
        if self.results == before && root_signature::is_root_signature_text(text) {
            self.shader(context, 0, Place::default(), &text.parse::<RootSignature>()?.to_bytes())?;
        }
        Ok(())
    }

    fn blobs(&mut self, blobs: &mut dyn Iterator<Item = Blob>, context: &Context) -> Outcome {
        for Blob { name, bytes } in blobs {
            let context = Context { array: name, is_decoded: true, ..context.clone() };
            let outcome =
                bytes.map_err(Stop::from).and_then(|bytes| self.file(&Window::new(&bytes.as_slice()), &context));
            self.settle(outcome, &context)?;
        }
        Ok(())
    }

    fn archive(&mut self, file: &Window<'_>, context: &Context) -> Outcome {
        limits::ARCHIVE_NESTING.check(context.archives + 1)?;
        let archive = Archive::open(file)?;
        // All that it would inflate to is paid for first, so that the refusal comes at once.
        let size =
            archive.entries.iter().filter(|entry| entry.is_deflated == Ok(true)).map(zip::Entry::size).sum::<u64>();
        self.inflated += size;
        let is_allowed = if self.inflated > self.allowance {
            Err(limits::INFLATION.passed())
        } else {
            limits::PACK_BYTES.check(self.inflated)
        };
        is_allowed.map_err(|error| Stop::Everything(Some(error)))?;
        for entry in &archive.entries {
            let path = context.path.iter().chain([&entry.path]).map(String::as_str).collect::<Vec<_>>().join("/");
            let context =
                Context { path: Some(path), archives: context.archives + 1, is_decoded: false, ..context.clone() };
            let outcome = self.entry(file, &archive, entry, &context);
            self.settle(outcome, &context)?;
        }
        Ok(())
    }

    fn entry(&mut self, file: &Window<'_>, archive: &Archive<'_>, entry: &zip::Entry, context: &Context) -> Outcome {
        let (is_deflated, (start, length)) = (entry.is_deflated.clone()?, archive.locate(entry)?);
        let stored = file.part(start, length);
        if !is_deflated && length > super::source::SLICE {
            return self.file(&stored, context);
        }
        limits::SHADER_BYTES.check(length)?;
        let bytes = file.with(start, length, |stored| {
            if is_deflated { zip::inflate(stored, entry.size()) } else { Ok(stored.to_vec()) }
        })??;
        if rawzip::crc32(&bytes) != entry.checksum {
            return Err(Error::malformed("this entry is damaged: its checksum does not match").into());
        }
        self.file(&Window::new(&bytes.as_slice()), &self.unpacking(&stored, context, is_deflated))
    }
}
