//! Lists a zip archive's entries, and inflates one.

use rawzip::{
    CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipLocator,
    extra_fields::ExtraFieldId,
};

use super::source::Window;
use crate::base::{Error, ErrorKind, Result, limits};

pub(super) fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

fn damaged(error: rawzip::Error) -> Error {
    if matches!(error.kind(), rawzip::ErrorKind::MissingEndOfCentralDirectory) {
        let message =
            "the zip archive is cut off: its directory, which comes last, is missing. Copy or download it again";
        return Error::new(ErrorKind::Truncated, message);
    }
    Error::malformed(format!("the zip archive is damaged or cut off: {error}"))
}

/// An entry's name. Many tools write UTF-8 without saying so, and Windows writes its console's code page.
fn name(record: &ZipFileHeaderRecord<'_>) -> String {
    let path = record.file_path();
    let stored = path.as_bytes();
    // The field has a version, and the checksum of the name that it stands for, which a later tool may have changed.
    let unicode =
        record.extra_fields().filter(|field| field.0 == ExtraFieldId::INFO_ZIP_UNICODE_PATH).find_map(|field| {
            field
                .1
                .strip_prefix(&[1])?
                .strip_prefix(&rawzip::crc32(stored).to_le_bytes())
                .filter(|name| !name.is_empty())
        });
    String::from_utf8(unicode.unwrap_or(stored).into())
        .unwrap_or_else(|_| oem_cp::decode_string_complete_table(stored, &oem_cp::code_table::DECODING_TABLE_CP437))
}

pub(super) struct Entry {
    pub path: String,
    wayfinder: ZipArchiveEntryWayfinder,
    /// Whether it is deflated, or else why it cannot be read.
    pub is_deflated: Result<bool>,
    checksum: u32,
}

impl Entry {
    pub fn size(&self) -> u64 {
        self.wayfinder.uncompressed_size_hint()
    }

    /// An error unless it unpacked to no more than its size, and to its checksum.
    pub fn verify(&self, size: u64, checksum: u32) -> Result<()> {
        if size > self.size() {
            return Err(too_long(self.size()));
        }
        if checksum == self.checksum {
            Ok(())
        } else {
            Err(Error::malformed("this entry is damaged: its checksum does not match"))
        }
    }
}

fn too_long(size: u64) -> Error {
    Error::malformed(format!("this entry inflates to more than the {size} bytes that its archive states"))
}

pub(super) struct Archive<'w> {
    archive: ZipArchive<&'w Window<'w>>,
    pub entries: Vec<Entry>,
}

impl<'w> Archive<'w> {
    /// Reads the directory, without folders and without what macOS adds.
    pub fn open(file: &'w Window<'w>) -> Result<Self> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let archive =
            ZipLocator::new().locate_in_reader(file, &mut buffer, file.size()).map_err(|failure| damaged(failure.1))?;
        let (mut records, mut entries, mut stored) = (archive.entries(&mut buffer), Vec::new(), 0_u64);
        while let Some(record) = records.next_entry().map_err(damaged)? {
            limits::SHADERS.check(entries.len() as u64 + 1)?;
            stored = stored.saturating_add(record.compressed_size_hint());
            let path = name(&record).replace('\\', "/");
            let is_deflated = match record.compression_method() {
                _ if record.is_dir() || path.ends_with('/') || path.starts_with("__MACOSX/") => continue,
                _ if record.flags().is_encrypted() => {
                    Err(Error::foreign("this entry is encrypted. Unpack the archive, then open its folder"))
                }
                CompressionMethod::STORE => Ok(false),
                CompressionMethod::DEFLATE => {
                    let size = record.uncompressed_size_hint();
                    super::stream::check_inflation(size, super::stream::allowance(record.compressed_size_hint()))
                        .map(|()| true)
                }
                other => Err(Error::foreign(format!(
                    "this entry is compressed with method {other}, not with Deflate. Unpack the archive, then open its folder"
                ))),
            };
            entries.push(Entry { path, wayfinder: record.wayfinder(), is_deflated, checksum: record.crc32() });
        }
        if stored > file.size() {
            return Err(Error::malformed(
                "the zip archive's entries overlap or are cut off, so that it could inflate without end",
            ));
        }
        Ok(Self { archive, entries })
    }

    /// Where an entry's stored bytes start, and how many they are.
    pub fn locate(&self, entry: &Entry) -> Result<(u64, u64)> {
        let (start, end) = self.archive.get_entry(entry.wayfinder).map_err(damaged)?.compressed_data_range();
        let is_inside = start <= end && end <= self.archive.get_ref().size();
        if is_inside { Ok((start, end - start)) } else { Err(Error::malformed("this entry lies outside its archive")) }
    }
}

/// Inflates an entry to at most `size` bytes.
pub(super) fn inflate(stored: &[u8], size: u64) -> Result<Vec<u8>> {
    miniz_oxide::inflate::decompress_to_vec_with_limit(stored, size.min(limits::SHADER_BYTES.max) as usize).map_err(
        |error| match error.status {
            miniz_oxide::inflate::TINFLStatus::HasMoreOutput => too_long(size),
            _ => Error::malformed(format!("this entry cannot be inflated: {error}")),
        },
    )
}
