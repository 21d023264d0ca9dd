//! How a shader was built: `VERS`, and the source in `SRCI` and `PDBI`.
//!
//! `SRCI` has a section each for names, contents and arguments. `PDBI` holds the same in the tables of `RDAT`. Both
//! are usually compressed with zlib.

use std::{borrow::Cow, collections::BTreeSet};

use miniz_oxide::inflate::TINFLStatus;

use super::{Part, runtime_data::tables};
use crate::base::{
    Error, Result,
    d3d::Version,
    limits,
    macros::{apply, flag_set, model},
    reader::Reader,
    stated::Stated,
};

flag_set! {
    /// How the compiler itself was built.
    CompilerFlags {
        DEBUG = 0 "debug",
        INTERNAL = 1 "internal",
    }
}

/// The `VERS` part.
#[apply(model)]
pub struct CompilerVersion {
    /// The release.
    pub version: Version,
    /// How the compiler was built.
    pub flags: CompilerFlags,
    /// The number of commits in its history.
    pub commit_count: u32,
    /// The last of them.
    pub commit: String,
    /// The builder's own name for the version.
    pub custom: String,
}

/// One embedded file.
#[apply(model)]
pub struct SourceFile {
    /// Its path, as the compiler saw it.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl SourceFile {
    /// A file with this path and this text.
    pub fn new(name: String, text: &str) -> Self {
        Self { name, text: text.trim_start_matches('\u{feff}').into() }
    }
}

/// What the compiler was given.
#[apply(model)]
#[derive(Default)]
pub struct Source {
    /// The main file, then those that it includes.
    pub files: Vec<SourceFile>,
    /// Each macro defined on the command line, as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The command line, as stored.
    pub arguments: Vec<String>,
    /// The libraries that were linked.
    pub libraries: Vec<String>,
}

impl Source {
    pub(crate) fn new(files: Vec<SourceFile>, mut defines: Vec<String>, arguments: Vec<String>) -> Self {
        // DXC lists each define twice.
        let mut seen = BTreeSet::new();
        defines.retain(|define| seen.insert(define.clone()));
        Self { files, defines, arguments, libraries: Vec::new() }
    }

    /// `options` alternates between the name of an option and its value. Either may be empty.
    fn from_options(files: Vec<SourceFile>, options: &[String]) -> Self {
        let pairs = options.as_chunks().0.iter();
        let defines = pairs.clone().filter(|[name, _]| name == "D").map(|[_, value]| value.clone()).collect();
        let words = pairs.flat_map(|[name, value]| [format!("-{name}"), value.clone()]);
        Self::new(files, defines, words.filter(|word| !word.is_empty() && word != "-").collect())
    }
}

/// Reads a compression type, two sizes, `between` more fields, and the data.
fn read_packed<'a>(reader: &mut Reader<'a>, between: &[&'static str]) -> Result<Cow<'a, [u8]>> {
    let start = *reader;
    let compression = reader.u16("compression")?;
    reader.explained(if compression == 1 { "zlib" } else { "" });
    let (stored, size) = (reader.stated("stored size")?, reader.stated("unpacked size")?);
    between.iter().try_for_each(|name| reader.u32(name).map(drop))?;
    let data = reader.bytes("data", stored)?;
    size.within(limits::SOURCE_BYTES)?;
    match compression {
        0 => Ok(data.into()),
        1 => miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(data, size.get() as usize).map(Cow::from).map_err(
            |error| {
                let cause = Error::malformed(format!("the source cannot be unpacked: {error}"));
                match error.status {
                    TINFLStatus::HasMoreOutput => size.blame(cause),
                    TINFLStatus::FailedCannotMakeProgress => stored.blame(cause),
                    _ => cause.at(reader.offset() - data.len()),
                }
            },
        ),
        _ => Err(start.malformed(format!("the source has the unknown compression {compression}"))),
    }
}

/// A record whose first field is its size, that field included.
fn sized<'a>(reader: &mut Reader<'a>, name: &'static str) -> Result<Reader<'a>> {
    let size = reader.stated("size")?;
    reader.take(name, size.map(|size| size.saturating_sub(4)))
}

/// Reads a `SRCI` list. `more` are the fields between a text's length and the text.
fn read_texts(reader: &mut Reader<'_>, count: Stated, more: &[&'static str]) -> Result<Vec<String>> {
    let read = |reader: &mut Reader<'_>| {
        let mut entry = sized(reader, "file")?;
        entry.u32("flags")?;
        let length = entry.stated("length")?;
        more.iter().try_for_each(|name| entry.u32(name).map(drop))?;
        entry.text("text", length).map(String::from)
    };
    (0..reader.room_for("files", count, 12)?).map(|_| reader.group("file", read)).collect()
}

impl Part<'_> {
    /// Reads a `VERS` part.
    pub fn compiler_version(&self) -> Result<CompilerVersion> {
        let mut reader = self.reader();
        let version = Version::new(reader.u16("major version")?.into(), reader.u16("minor version")?.into());
        let (flags, commit_count) = (reader.named("flags")?, reader.u32("commit count")?);
        let length = reader.stated("size of the strings")?;
        let mut strings = reader.take("strings", length)?;
        let (commit, custom) = (strings.terminated("commit").into(), strings.terminated("custom version").into());
        Ok(CompilerVersion { version, flags, commit_count, commit, custom })
    }

    /// Reads a `SRCI` part.
    pub fn source_info(&self) -> Result<Source> {
        let mut reader = self.reader();
        reader.u32("size")?;
        reader.u16("flags")?;
        let (mut names, mut texts, mut options) = (Vec::new(), Vec::new(), Vec::new());
        let count = reader.stated16("section count")?;
        for _ in 0..count.value {
            reader.room_for("a section", count.map(|_| 1), 8)?;
            reader.group("section", |reader| {
                let mut section = sized(reader, "section")?;
                section.u16("flags")?;
                let kind = section.u16("type")?;
                section.explained(["contents", "names", "arguments"].get(usize::from(kind)).unwrap_or(&"unknown"));
                match kind {
                    0 => {
                        section.u32("size")?;
                        section.u16("flags")?;
                        let count = section.traced(None).at("file count", 20)?.stated("file count")?;
                        let data = read_packed(&mut section, &["file count"])?;
                        let contents = read_texts(&mut Reader::new(&data, 0), count, &[]);
                        texts = contents.map_err(|error| count.blame(Error::malformed(error.message())))?;
                    }
                    1 => {
                        section.u32("flags")?;
                        let count = section.stated("file count")?;
                        section.u16("size of the names")?;
                        names = read_texts(&mut section, count, &["length of the contents"])?;
                    }
                    2 => {
                        section.u32("flags")?;
                        let (size, count) = (section.stated("size")?, section.stated("argument count")?);
                        let mut pairs = section.take("arguments", size)?;
                        for _ in 0..count.within(limits::ARGUMENTS)?.value.min(size.value) {
                            options.extend(["option", "value"].map(|name| pairs.terminated(name).into_owned()));
                        }
                    }
                    _ => drop(section.remainder("data")),
                }
                Ok(())
            })?;
        }
        let files = names.into_iter().zip(texts).map(|(name, text)| SourceFile::new(name, &text)).collect();
        Ok(Source::from_options(files, &options))
    }

    /// Reads a `PDBI` part.
    pub fn pdb_info(&self) -> Result<Source> {
        let mut reader = self.reader();
        reader.u16("version")?;
        let data = read_packed(&mut reader, &[])?;
        let (mut files, mut libraries, mut options) = (Vec::new(), Vec::new(), Vec::new());
        let damage = tables::each_table(Reader::new(&data, 0), |table, pools| {
            match table.kind {
                0x1_0001 => {
                    let lists = table.records("build", |record| {
                        record.bytes("files and libraries", 8)?;
                        pools.read_strings(record, "arguments")
                    });
                    options = lists?.into_iter().next().unwrap_or_default();
                }
                0x1_0002 => {
                    files = table.records("file", |record| {
                        Ok(SourceFile::new(pools.read_string(record, "name")?, &pools.read_string(record, "text")?))
                    })?;
                }
                0x1_0003 => libraries = table.records("library", |record| pools.read_string(record, "name"))?,
                _ => {}
            }
            Ok(())
        });
        match damage.unwrap_or_else(|error| vec![error]).first() {
            Some(error) => Err(self.reader().malformed(error.message())),
            None => Ok(Source { libraries, ..Source::from_options(files, &options) }),
        }
    }
}
