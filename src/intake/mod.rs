//! Finds the shaders in whatever a user hands over. A file is told by its content, never by its name.
//!
//! ```
//! # fn list(file: &[u8]) {
//! dxlens::intake::walk(&file, &mut |found| {
//!     println!("{:?}: {:?}", found.origin.path, found.bytes.map(<[u8]>::len));
//!     std::ops::ControlFlow::Continue(())
//! });
//! # }
//! ```

mod arrays;
mod carve;
mod dump;
mod encoded;
mod foreign;
mod root_text;
mod saved;
mod source;
mod stream;
mod tar;
mod text;
mod walk;
mod zip;

#[doc(hidden)]
pub use saved::{SavedNames, zip_of};

use std::{borrow::Cow, ops::ControlFlow};

pub(crate) use foreign::HLSL;
pub use root_text::whole_text;
pub(crate) use root_text::{Compiled, compile};
pub use source::Source;
pub use text::decode_text;
pub use walk::walk;

use self::{
    source::Window,
    stream::{Codec, Unpacked},
};
pub use crate::front::open;
pub use crate::model::Origin;
use crate::{
    base::{Diagnostic, Error, Result, limits},
    format::{
        container, d3d9,
        root_signature::{self, RootSignature, Signs, Text, TextOptions},
    },
};

/// Bytes that a text spells out.
struct Blob {
    name: Option<String>,
    bytes: Result<Vec<u8>>,
}

/// A shader in a file, or a piece of the file that cannot be opened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found<'a> {
    /// Where it lies.
    pub origin: Origin,
    /// How to read it again.
    pub place: Place,
    /// The shader, or what is wrong.
    pub bytes: Result<&'a [u8]>,
    /// Whether it failed only because it is some other kind of file, as most in a game's folder are.
    pub is_unrelated: bool,
    /// If it is a root signature that was read from text, what is to be said of that.
    pub(crate) of_text: Option<Vec<Diagnostic>>,
    pub(crate) head: Option<crate::format::container::Head>,
}

impl<'a> Found<'a> {
    /// For bytes that were found earlier, or elsewhere. Its place is that of a whole file.
    pub fn new(origin: Origin, bytes: Result<&'a [u8]>) -> Self {
        let place = Place { length: bytes.as_ref().map_or(0, |bytes| bytes.len() as u64), ..Place::default() };
        Self { origin, place, bytes, is_unrelated: false, of_text: None, head: None }
    }

    /// Hashes several shaders at once, so that the summary or the row of each is sooner read.
    #[doc(hidden)]
    pub fn hash_together(all: &mut [Self]) {
        let files = Vec::from_iter(all.iter().map(|own| own.bytes.as_deref().unwrap_or_default()));
        for (head, own) in crate::format::container::heads(&files).into_iter().zip(all) {
            own.head = head;
        }
    }
}

/// The least of a file that must be read to get one of its shaders again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Place {
    start: u64,
    length: u64,
    is_deflated: bool,
    index: usize,
}

impl Place {
    /// The bytes of the file that hold the shader.
    pub fn range(&self) -> std::ops::Range<u64> {
        self.start..self.start.saturating_add(self.length)
    }

    /// The shader, given the bytes of its [`range`](Self::range).
    pub fn read(&self, stored: &[u8]) -> Result<Vec<u8>> {
        let file: &dyn Source = &stored;
        let stored = Window::new(file);
        let most = stream::allowance(stored.size());
        let inflated = self.is_deflated.then(|| Unpacked::measure(&stored, Codec::Deflate, most));
        pick(inflated.as_ref().map_or(file, |inflated| inflated as &dyn Source), Some(self.index))
            .map(|picked| picked.bytes)
    }
}

/// One shader of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picked {
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// Where it lay.
    pub origin: Origin,
    /// Whether it was taken as the first of several.
    pub is_first_of_several: bool,
    pub(crate) of_text: Option<Vec<Diagnostic>>,
}

/// The shader with this index, from 0, or else the first. If there is none, the error says what the file is.
pub fn pick(source: &dyn Source, index: Option<usize>) -> Result<Picked> {
    let (mut picked, mut count, mut failure) = (None::<Picked>, 0, None);
    walk(source, &mut |Found { origin, bytes, is_unrelated, of_text, .. }| {
        count += usize::from(bytes.is_ok());
        match (bytes, &mut picked) {
            (Ok(_), Some(first)) => first.is_first_of_several = true,
            (Ok(bytes), None) if count > index.unwrap_or(0) => {
                picked = Some(Picked { bytes: bytes.to_vec(), origin, is_first_of_several: false, of_text })
            }
            // The first failure is the cause, unless a later one says more.
            (Err(error), _) if failure.as_ref().is_none_or(|&(_, _, was_unrelated)| was_unrelated && !is_unrelated) => {
                failure = Some((error, origin, is_unrelated))
            }
            _ => {}
        }
        if picked.as_ref().is_some_and(|found| index.is_some() || found.is_first_of_several) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    picked.ok_or_else(|| match failure.filter(|_| count == 0) {
        Some((error, origin, _)) if origin.label().is_empty() => error,
        Some((error, origin, _)) => {
            Error::new(error.kind(), format!("it holds no shader that opens. {}: {error}", origin.label()))
        }
        None => Error::foreign(format!(
            "there is no shader {}: the file holds {count}, numbered from 0",
            index.unwrap_or(0)
        )),
    })
}

/// Whether these first twelve bytes are those of a container, a part without one, or a Direct3D 9 shader.
pub(crate) fn is_bare(start: &[u8]) -> bool {
    start.starts_with(container::MAGIC) || container::is_loose(start) || d3d9::is_program(start)
}

/// Whether a file of `size` bytes is one shader and nothing else, which [`Shader::read`](crate::Shader::read) takes as it is.
///
/// Its first 40 bytes are enough to tell, but a Direct3D 9 shader states no size, and only small files are taken for one.
pub fn is_single(start: &[u8], size: u64) -> bool {
    let most = if d3d9::is_program(start) { 64 << 10 } else { carve::stated_size(start).unwrap_or(size) };
    is_bare(start) && !carve::is_effect(start) && !carve::is_false_start(start) && size <= most
}

/// Whether a file is an archive, compressed or not, or unpacks to more than `most` bytes.
#[doc(hidden)]
pub fn is_bulky(bytes: &[u8], most: u64) -> bool {
    let unpacked = Codec::of(bytes).map(|codec| stream::head(&Window::new(&bytes), codec, most + 1));
    let start = unpacked.as_deref().unwrap_or(bytes);
    zip::is_zip(start) || tar::is_tar(start) || unpacked.is_some_and(|bytes| bytes.len() as u64 > most)
}

/// The bytes of the first shader in a file. If there is none, the error says what the file is and what to do.
pub fn extract(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if is_single(bytes, bytes.len() as u64) {
        return limits::SHADER_BYTES.check(bytes.len() as u64).map(|()| bytes.into());
    }
    pick(&bytes, Some(0)).map(|picked| picked.bytes.into())
}

/// The root signature in HLSL source, if it has one. `name` picks a macro or a subobject.
pub fn root_signature_in_source(source: &str, name: Option<&str>) -> Option<Result<RootSignature>> {
    let is_found = || Text::read(source, TextOptions::default()).is_ok_and(|text| !text.choices().is_empty());
    let signs = root_signature::signs(source);
    (signs == Signs::RootSignature || signs == Signs::Perhaps && is_found()).then(|| RootSignature::parse(source, name))
}
