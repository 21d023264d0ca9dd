//! Writes gzip, Zstandard and tar by their specifications, apart from the libraries that read them.

/// One gzip member.
pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let trailer = [rawzip::crc32(bytes), bytes.len() as u32].map(u32::to_le_bytes).concat();
    [&b"\x1f\x8b\x08\0\0\0\0\0\0\x03"[..], &miniz_oxide::deflate::compress_to_vec(bytes, 1), &trailer].concat()
}

/// The largest block of a Zstandard frame.
const BLOCK: usize = 128 << 10;

/// One Zstandard frame: `zeros` full blocks of zeros, at four bytes each, and then `bytes` as they are.
pub fn zstandard(zeros: usize, bytes: &[u8]) -> Vec<u8> {
    let header = |size: usize, flags: usize| (size << 3 | flags).to_le_bytes().into_iter().take(3);
    // No size and no checksum, and a window of one block.
    let mut frame = b"\x28\xb5\x2f\xfd\0\x38".to_vec();
    (0..zeros).for_each(|_| frame.extend(header(BLOCK, 2).chain([0])));
    bytes.chunks(BLOCK).for_each(|block| frame.extend(header(block.len(), 0).chain(block.iter().copied())));
    frame.extend(header(0, 1));
    frame
}

/// The block before a tar entry. `kind` is `0` for a file, `2` for a link, `5` for a folder and `L` for a long name.
pub fn tar_header(path: &str, kind: u8, size: u64) -> Vec<u8> {
    let mut block = vec![0; 512];
    let put = |block: &mut [u8], at: usize, text: &str| block[at..at + text.len()].copy_from_slice(text.as_bytes());
    put(&mut block, 0, path);
    put(&mut block, 124, &format!("{size:011o}\0{:011o}\0        {}", 0, char::from(kind)));
    put(&mut block, 257, "ustar  ");
    let sum: u32 = block.iter().copied().map(u32::from).sum();
    put(&mut block, 148, &format!("{sum:06o}\0"));
    block
}

/// A tar archive of entries with their paths and kinds.
pub fn tar(entries: &[(&str, u8, &[u8])]) -> Vec<u8> {
    let mut archive = Vec::new();
    for &(path, kind, bytes) in entries {
        archive.extend(tar_header(path, kind, bytes.len() as u64));
        archive.extend(bytes);
        archive.resize(archive.len().next_multiple_of(512), 0);
    }
    [archive, vec![0; 1024]].concat()
}
