//! Hostile archives and compressed files.

use super::{Case, linear, parts::program, refused};
use crate::compress::{gzip, tar, tar_header, zstandard};

pub const CASES: &[Case] = &[
    refused("a gigabyte of zeros in Zstandard", "INFLATION", |_| zstandard(8192, &[])),
    refused("two gigabytes of zeros in gzip, in gzip", "INFLATION", |_| gzip(&gzip(&vec![0; 1 << 20]).repeat(2048))),
    refused("a tar of frames that are damaged after 32 MB", "INFLATION", |_| {
        let mut frame = zstandard(256, &[]);
        // A window of 64 MB holds all of it back, and the last block is of a reserved kind.
        frame[5] = 16 << 3;
        *frame.iter_mut().nth_back(2).expect("a frame ends with a block") = 7;
        tar(&[("a.zst", b'0', frame.as_slice()); 100])
    }),
    refused("a Zstandard window of a terabyte", "window", |_| b"\x28\xb5\x2f\xfd\0\xf0\x01\0\0".into()),
    refused("gzip 100 deep", "ARCHIVE_NESTING", |_| (0..100).fold(program(&[], &[]), |inner, _| gzip(&inner))),
    refused("a tar entry of 8 GB in 512 bytes", "cut off", |_| tar_header("a", b'0', (8 << 30) - 1)),
    refused("a tar name of 100 MB", "1 MiB of headers", |_| {
        [zstandard(0, &tar_header("././@LongLink", b'L', 100 << 20)), zstandard(808, &[])].concat()
    }),
    refused("a dump whose star stands for 4 GB", "not a compiled", |_| {
        format!("0000000{}\n*\nfffffff0\n", " 0101".repeat(8)).into()
    }),
    linear("members of a gzip file", 1000, |count| gzip(&program(&[], &[])).repeat(count as usize)),
    linear("frames of a Zstandard file", 1000, |count| zstandard(0, &program(&[], &[])).repeat(count as usize)),
    linear("entries of a compressed tar", 1000, |count| {
        gzip(&tar(&vec![("a.cso", b'0', program(&[], &[]).as_slice()); count as usize]))
    }),
];
