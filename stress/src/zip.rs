//! Writes zip archives by the format's specification, so that a test can also state what is not true.

pub struct Entry {
    pub path: String,
    pub stored: Vec<u8>,
    pub method: u16,
    pub flags: u16,
    pub size: u32,
    pub checksum: u32,
}

impl Entry {
    pub fn stored(path: &str, bytes: &[u8]) -> Self {
        let (size, checksum) = (bytes.len() as u32, rawzip::crc32(bytes));
        Self { path: path.into(), stored: bytes.into(), method: 0, flags: 0, size, checksum }
    }

    pub fn deflated(path: &str, bytes: &[u8]) -> Self {
        Self { stored: miniz_oxide::deflate::compress_to_vec(bytes, 1), method: 8, ..Self::stored(path, bytes) }
    }
}

pub fn archive(entries: &[Entry]) -> Vec<u8> {
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    let (short, word) = (|number: usize| (number as u16).to_le_bytes(), |number: usize| (number as u32).to_le_bytes());
    for Entry { path, stored, method, flags, size, checksum } in entries {
        let kind = [20, *flags, *method, 0, 0].map(u16::to_le_bytes).concat();
        let sizes = [*checksum, stored.len() as u32, *size].map(u32::to_le_bytes).concat();
        let common = [&kind[..], &sizes, &short(path.len()), &[0; 2]].concat();
        directory.extend([b"PK\x01\x02\x14\0", &common[..], &[0; 10], &word(body.len()), path.as_bytes()].concat());
        body.extend([b"PK\x03\x04", &common[..], path.as_bytes(), stored].concat());
    }
    let count = short(entries.len());
    [&body, &directory, &b"PK\x05\x06\0\0\0\0"[..], &count, &count, &word(directory.len()), &word(body.len()), &[0; 2]]
        .concat()
}
