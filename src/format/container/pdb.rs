//! DXC's PDB files: a multi-stream file whose stream 5 is a container.
//!
//! The file is an array of blocks. Its header names a block that lists the directory's blocks, and the directory
//! gives each stream's size and then each stream's blocks.

use crate::base::{Error, Result, reader::Reader};

pub(crate) const MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00";
const CONTAINER_STREAM: usize = 5;

/// The container in a DXC PDB, with the offset in the file at which it starts.
pub fn pdb_container(pdb: &[u8]) -> Result<(Vec<u8>, usize)> {
    let mut header = Reader::new(pdb, 0).at("the PDB's header", 32)?;
    let block_size = header.u32("block size")?;
    header.bytes("block counts", 8)?;
    let directory_size = header.u32("directory size")?;
    header.u32("reserved")?;
    let map = header.u32("directory map")?;
    if !block_size.is_power_of_two() || block_size < 512 {
        return Err(Error::malformed(format!("the PDB has blocks of {block_size} bytes")));
    }
    let block = |number: u32| Reader::new(pdb, 0).at("a block of the PDB", number.saturating_mul(block_size));
    // A stream that was deleted has the size -1.
    let blocks_in = |size: u32| if size == u32::MAX { 0 } else { size.div_ceil(block_size) };
    let gather = |list: &mut Reader<'_>, size: u32| {
        let numbers = list.words("a stream's blocks", blocks_in(size))?;
        if size as usize > pdb.len() && !numbers.is_empty() {
            return Err(Error::malformed(format!("the PDB is truncated: a stream of {size} bytes does not fit in it")));
        }
        let mut stream = Vec::new();
        for &number in &numbers {
            let length = block_size.min(size - stream.len() as u32);
            stream.extend(block(number)?.bytes("a block of the PDB", length.into())?);
        }
        Ok((stream, numbers.first().map_or(0, |&first| first as usize * block_size as usize)))
    };

    let (directory, _) = gather(&mut block(map)?, directory_size)?;
    let mut directory = Reader::new(&directory, 0);
    let count = directory.u32("stream count")?;
    let sizes = directory.words("stream sizes", count)?;
    let before: u64 = sizes.iter().take(CONTAINER_STREAM).map(|&size| u64::from(blocks_in(size))).sum();
    directory.bytes("the first streams' blocks", before * 4)?;
    let found = gather(&mut directory, sizes.get(CONTAINER_STREAM).copied().unwrap_or(0))?;
    if !found.0.starts_with(super::MAGIC) {
        return Err(Error::foreign(
            "this PDB holds no shader: FXC's, and those of programs, have only symbols. Open the shader that it belongs to",
        ));
    }
    Ok(found)
}
