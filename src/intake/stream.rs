//! Unpacks gzip, Zstandard and Deflate. What is large is never held whole: it is unpacked again as it is read.

use std::{
    cell::{Cell, RefCell},
    io::{self, BufRead, BufReader, Read},
};

use flate2::bufread::{DeflateDecoder, GzDecoder};
use ruzstd::decoding::{
    BlockDecodingStrategy, FrameDecoder,
    errors::{FrameDecoderError, ReadFrameHeaderError},
};

use super::source::{Source, Window};
use crate::base::{Error, ErrorKind, Result, limits};

/// Up to this many unpacked bytes are kept in memory.
const KEPT: u64 = 64 << 20;
/// How often a larger stream may be started again, for a form that is not read from front to back.
const REWINDS: u32 = 4;

/// How many bytes a file of this size may unpack to.
pub(super) fn allowance(size: u64) -> u64 {
    size.saturating_mul(limits::INFLATION.max).saturating_add(limits::SHADER_BYTES.max).min(limits::PACK_BYTES.max)
}

/// Refuses `size` unpacked bytes that pass an allowance, by the limit that set it.
pub(super) fn check_inflation(size: u64, allowance: u64) -> Result<()> {
    let limit = if allowance < limits::PACK_BYTES.max { limits::INFLATION } else { limits::PACK_BYTES };
    if size > allowance { Err(limit.passed()) } else { Ok(()) }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    Gzip,
    Zstandard,
    /// A zip's entry, which has no header of its own.
    Deflate,
}

impl Codec {
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b] | [0x1f, 0x8b, 8, ..] => Some(Self::Gzip),
            // The second is a skippable frame, with which `pzstd` starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstandard),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Gzip => "the gzip data",
            Self::Zstandard => "the Zstandard data",
            Self::Deflate => "this entry",
        }
    }
}

/// Reads a window from front to back.
struct Stored<'w> {
    file: &'w Window<'w>,
    position: u64,
}

impl Read for Stored<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = rawzip::ReaderAt::read_at(self.file, buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}

type Input<'w> = BufReader<Stored<'w>>;

/// A gzip member, a Zstandard frame, or the gap before one.
enum Member<'w> {
    Gap(Input<'w>),
    Gzip(GzDecoder<Input<'w>>),
    Deflate(DeflateDecoder<Input<'w>>),
    /// With the error that ended it early, which is given once its bytes have been read.
    Frame(Input<'w>, Option<io::Error>),
}

/// The unpacked bytes of all members, one after another.
struct Stream<'w> {
    codec: Codec,
    member: Option<Member<'w>>,
    frame: FrameDecoder,
    /// How many bytes have been given, and how many of those are from members that ended well.
    position: u64,
    verified: u64,
}

fn frame_error(error: FrameDecoderError, input: &mut Input<'_>) -> io::Error {
    let mut causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    // A frame's last block may be read whole and still be wrong, so the end of the input does not tell.
    let is_cut = causes.any(|cause| cause.is::<io::Error>()) && input.fill_buf().is_ok_and(<[u8]>::is_empty);
    if is_cut { io::ErrorKind::UnexpectedEof.into() } else { io::Error::other(error.to_string()) }
}

impl<'w> Stream<'w> {
    fn new(file: &'w Window<'w>, codec: Codec) -> Self {
        let input = BufReader::new(Stored { file, position: 0 });
        let first =
            if codec == Codec::Deflate { Member::Deflate(DeflateDecoder::new(input)) } else { Member::Gap(input) };
        Self { codec, member: Some(first), frame: FrameDecoder::new(), position: 0, verified: 0 }
    }

    /// What follows a gap, if anything does.
    fn begin(&mut self, mut input: Input<'w>) -> io::Result<Option<Member<'w>>> {
        // Tapes and block devices pad with zeros.
        let zeros = input.fill_buf()?.iter().take_while(|&&byte| byte == 0).count();
        if zeros > 0 {
            input.consume(zeros);
            return Ok(Some(Member::Gap(input)));
        }
        if input.buffer().is_empty() {
            return Ok(None);
        }
        if self.codec == Codec::Gzip {
            return Ok(Some(Member::Gzip(GzDecoder::new(input))));
        }
        match self.frame.init(&mut input) {
            Ok(()) => Ok(Some(Member::Frame(input, None))),
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                let skipped = io::copy(&mut input.by_ref().take(length.into()), &mut io::sink())?;
                if skipped < length.into() {
                    Err(io::ErrorKind::UnexpectedEof.into())
                } else {
                    Ok(Some(Member::Gap(input)))
                }
            }
            Err(error) => Err(frame_error(error, &mut input)),
        }
    }

    /// What follows a member that has given all its bytes.
    fn advance(&mut self, member: Member<'w>) -> io::Result<Option<Member<'w>>> {
        let input = match member {
            Member::Gap(input) => return self.begin(input),
            Member::Frame(_, Some(error)) => return Err(error),
            Member::Frame(mut input, None) if !self.frame.is_finished() => {
                let error = self.frame.decode_blocks(&mut input, BlockDecodingStrategy::UptoBlocks(1)).err();
                if error.is_some() {
                    // The decoder holds back a window of bytes until the frame ends. An empty last block frees them.
                    let _ = self.frame.decode_blocks(&[1, 0, 0, 0, 0, 0, 0][..], BlockDecodingStrategy::All);
                }
                let error = error.map(|error| frame_error(error, &mut input));
                return Ok(Some(Member::Frame(input, error)));
            }
            Member::Frame(input, None) => {
                if self
                    .frame
                    .get_checksum_from_data()
                    .is_some_and(|sum| Some(sum) != self.frame.get_calculated_checksum())
                {
                    return Err(io::Error::other("its checksum does not match"));
                }
                Some(input)
            }
            Member::Gzip(decoder) => Some(decoder.into_inner()),
            Member::Deflate(_) => None,
        };
        self.verified = self.position;
        Ok(input.map(Member::Gap))
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = match &mut self.member {
                Some(Member::Gzip(decoder)) => decoder.read(buffer)?,
                Some(Member::Deflate(decoder)) => decoder.read(buffer)?,
                Some(Member::Frame(..)) => self.frame.read(buffer)?,
                Some(Member::Gap(_)) | None => 0,
            };
            self.position += count as u64;
            match self.member.take_if(|_| count == 0 && !buffer.is_empty()) {
                Some(member) => self.member = self.advance(member)?,
                None => return Ok(count),
            }
        }
    }
}

/// The first `most` bytes that a file unpacks to, or as many as can be had.
pub(super) fn head(file: &Window<'_>, codec: Codec, most: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = Stream::new(file, codec).take(most).read_to_end(&mut bytes);
    bytes
}

/// What a compressed file holds.
pub(super) struct Unpacked<'w> {
    file: &'w Window<'w>,
    size: u64,
    /// All its bytes, if they are few.
    kept: Option<Vec<u8>>,
    /// Otherwise the stream, and its bytes since the start of the last read, which the next may overlap.
    reading: RefCell<(Stream<'w>, Vec<u8>)>,
    rewinds: Cell<u32>,
    /// How many bytes were unpacked to measure it. If they are more than was allowed, it has no others.
    pub cost: u64,
    /// The CRC-32 of those.
    pub checksum: u32,
    /// Why it ends early. It has all that lies before a cut, but nothing of a damaged member.
    pub flaw: Option<Error>,
}

impl<'w> Unpacked<'w> {
    /// Goes through it once, but no further than just past `most` bytes.
    pub fn measure(file: &'w Window<'w>, codec: Codec, most: u64) -> Self {
        let (mut stream, mut kept, mut sum) = (Stream::new(file, codec), Some(Vec::new()), flate2::Crc::new());
        let mut buffer = vec![0; 32 << 10];
        let failure = loop {
            match stream.read(&mut buffer) {
                Ok(count) if count > 0 && stream.position <= most => {
                    let bytes = buffer.get(..count).unwrap_or_default();
                    kept.take_if(|_| stream.position > KEPT);
                    kept.iter_mut().for_each(|kept| kept.extend_from_slice(bytes));
                    if codec == Codec::Deflate {
                        sum.update(bytes);
                    }
                }
                outcome => break outcome.err(),
            }
        };
        let (cost, name) = (stream.position, codec.name());
        let (size, flaw) = match failure {
            _ if cost > most => (0, None),
            None => (cost, None),
            Some(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                let message = format!("{name} is cut off after {} bytes. Copy or download it again", file.size());
                (cost, Some(Error::new(ErrorKind::Truncated, message)))
            }
            Some(error) => (stream.verified, Some(Error::malformed(format!("{name} cannot be unpacked: {error}")))),
        };
        kept.iter_mut().for_each(|kept| kept.truncate(size as usize));
        let reading = RefCell::new((Stream::new(file, codec), Vec::new()));
        Self { file, size, kept, reading, rewinds: Cell::new(0), cost, checksum: sum.sum(), flaw }
    }
}

impl Source for Unpacked<'_> {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (stream, recent) = &mut *self.reading.try_borrow_mut().map_err(io::Error::other)?;
        if offset < stream.position - recent.len() as u64 {
            if self.rewinds.replace(self.rewinds.get().saturating_add(1)) >= REWINDS {
                return Err(io::Error::other("this is too large to read while it is compressed. Unpack it first"));
            }
            (*stream, *recent) = (Stream::new(self.file, stream.codec), Vec::new());
        }
        let (ahead, behind) = (offset.saturating_sub(stream.position), stream.position.saturating_sub(offset));
        recent.drain(..recent.len() - behind as usize);
        io::copy(&mut stream.take(ahead), &mut io::sink())?;
        stream.take(buffer.len().saturating_sub(recent.len()) as u64).read_to_end(recent)?;
        recent.as_slice().read_exact(buffer)
    }

    fn in_memory(&self) -> Option<&[u8]> {
        self.kept.as_deref()
    }
}
