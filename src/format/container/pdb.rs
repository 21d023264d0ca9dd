//! PDB files: multi-stream files. In DXC's, stream 5 is a container.
//!
//! The file is an array of blocks. Its header names a block that lists the directory's blocks, and the directory
//! gives each stream's size and then each stream's blocks.

use crate::base::{
    Error, Result,
    reader::Reader,
    stated::{End, Stated},
};

pub(crate) const MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00";
const CONTAINER_STREAM: usize = 5;

/// A stream's bytes, and the offset in the file at which it starts.
type Stream = (Vec<u8>, usize);

struct Blocks<'a> {
    file: Reader<'a>,
    size: u64,
}

impl<'a> Blocks<'a> {
    fn block(&self, number: Stated) -> Result<Reader<'a>> {
        self.file.at_item("a block of the PDB", number.map(|number| number * self.size), 1)
    }

    /// A stream that was deleted has the size -1.
    fn count(&self, size: Stated) -> Stated {
        size.map(|size| if size == u64::from(u32::MAX) { 0 } else { size.div_ceil(self.size) })
    }

    /// Reads the numbers of a stream's blocks, and joins those.
    fn gather(&self, list: &mut Reader<'_>, size: Stated) -> Result<Stream> {
        let count = list.room_for("a stream's blocks", self.count(size), 4)?;
        if count > 0 {
            self.file.room_for("a stream of the PDB is truncated", size, 1)?;
        }
        let (mut stream, mut start) = (Vec::new(), None);
        for _ in 0..count {
            let mut block = self.block(list.stated("block number")?)?;
            start.get_or_insert(block.offset());
            stream.extend(block.bytes("a block of the PDB", self.size.min(size.value - stream.len() as u64))?);
        }
        Ok((stream, start.unwrap_or(0)))
    }
}

/// Shows `visit` the streams from number `first` on, until it has an answer.
pub(crate) fn find_stream<T>(pdb: &[u8], first: usize, visit: impl Fn(Stream) -> Option<T>) -> Result<Option<T>> {
    let mut header = Reader::new(pdb, 0).ending(End::Cut(pdb.len())).at("the PDB's header", 32)?;
    let size = header.stated("block size")?;
    header.u32("free block map")?;
    let total = u64::from(header.u32("block count")?) * size.value;
    let directory_size = header.stated("directory size")?;
    header.u32("reserved")?;
    let map = header.stated("directory map")?;
    if !size.value.is_power_of_two() || size.value < 512 {
        return Err(size.blame(Error::malformed(format!("the PDB has blocks of {} bytes", size.value))));
    }
    let end = if total > pdb.len() as u64 { End::Cut(pdb.len()) } else { End::Unknown };
    let blocks = Blocks { file: Reader::new(pdb, 0).ending(end), size: size.value };

    let (directory, start) = blocks.gather(&mut blocks.block(map)?, directory_size)?;
    let mut directory = Reader::new(&directory, start);
    let count = directory.stated("stream count")?;
    let mut left = pdb.len() as u64;
    for (number, size) in directory.records("stream", count, 4, |it| it.stated("stream size"))?.into_iter().enumerate()
    {
        if number < first {
            directory.take("a stream's blocks", blocks.count(size).map(|count| count * 4))?;
            continue;
        }
        let stream = blocks.gather(&mut directory, size)?;
        // Streams share no blocks, so together they are no larger than the file.
        left = left.checked_sub(stream.0.len() as u64).ok_or_else(|| Error::malformed("the PDB's streams overlap"))?;
        if let Some(answer) = visit(stream) {
            return Ok(Some(answer));
        }
    }
    Ok(None)
}

/// The container in a DXC PDB, with the offset in the file at which it starts.
pub fn pdb_container(pdb: &[u8]) -> Result<(Vec<u8>, usize)> {
    find_stream(pdb, CONTAINER_STREAM, Some)?.filter(|found| found.0.starts_with(super::MAGIC)).ok_or_else(|| {
        Error::foreign(
            "this PDB holds no shader: FXC's, and those of programs, have only symbols. Open the shader that it belongs to",
        )
    })
}
