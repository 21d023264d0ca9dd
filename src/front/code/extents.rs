//! Where a shader stores what runs, apart from its reflection and its debug data.

use std::ops::Range;

use crate::format::{
    container::{Container, PartName},
    d3d9,
};

/// The bytes of a bare shader that are its code. They are found whether or not they decode.
pub(crate) fn code_extents(bytes: &[u8]) -> Vec<Range<usize>> {
    if d3d9::is_program(bytes) {
        return d3d9::Program::parse(bytes).map(|program| tokens(bytes, &program)).unwrap_or_default();
    }
    let Ok(container) = crate::front::directory(bytes) else { return Vec::new() };
    let functions: Vec<_> = container.library_parts().filter_map(|part| part.container().ok()).collect();
    [&container].into_iter().chain(&functions).flat_map(parts).collect()
}

fn parts(container: &Container<'_>) -> Vec<Range<usize>> {
    // A PDB has only the debug module.
    let module = container.find_part(PartName::DXIL).or_else(|| container.find_part(PartName::ILDB));
    let names = [PartName::SHEX, PartName::SHDR, PartName::AON9, PartName::XNAS, PartName::XNAP];
    let all = module.into_iter().chain(container.parts.iter().filter(|part| names.contains(&part.name)));
    all.map(|part| part.offset..part.offset + part.data.len()).collect()
}

/// Every token but those of comments. A preshader lies in a comment, and is kept.
fn tokens(bytes: &[u8], program: &d3d9::Program) -> Vec<Range<usize>> {
    let instructions = program.instructions.iter().map(|found| found.offset..found.offset + found.size);
    let (mut extents, mut at) = (Vec::from_iter(Some(0..4)), 4);
    for next in instructions.chain(Some(program.size..program.size)) {
        while let Some(&[0xfe, 0xff, low, high, ..]) = bytes.get(at..next.start) {
            let end = (at + 4 + 4 * usize::from(u16::from_le_bytes([low, high]) & 0x7fff)).min(next.start);
            extents.extend(bytes.get(at + 4..end).filter(|data| data.starts_with(b"PRES")).map(|_| at..end));
            at = end;
        }
        extents.push(at..next.end);
        at = next.end;
    }
    extents
}
