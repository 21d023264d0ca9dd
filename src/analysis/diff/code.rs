//! Changes in code. The stored bytes say whether it differs, and the program and the listing say where.

use std::ops::Range;

use super::{Diff, Impact::Internal, heap, which};
use crate::{
    base::listing::{Listing, SpanKind},
    file::ShaderFile,
    front::code_extents,
    model::{
        Shader,
        program::{Instruction, Program},
    },
};

/// A line longer than this is shown by its first word and the words around its first difference.
const WIDTH: usize = 60;

/// Compares the code of two files.
pub(super) fn files(diff: &mut Diff, files: [&ShaderFile; 2]) {
    let shaders = files.map(ShaderFile::shader);
    if shaders.iter().all(|shader| shader.profile.is_none()) {
        return;
    }
    let extents @ [before, after] = &files.map(|file| code_extents(file.bytes()));
    if let Some(who) = which([before.is_empty(), after.is_empty()]) {
        return diff.skip("the code", format!("It is missing from {who}."));
    }
    let [first, second] = files;
    if words(first, before).map(|word| word.1).eq(words(second, after).map(|word| word.1)) {
        return;
    }
    let codes = files.map(|file| file.code().ok().filter(|code| code.listing.damage().is_empty()));
    if let [Some(a), Some(b)] = codes {
        if programs(diff, shaders, [&a.program, &b.program]) || first_line(diff, [&a.listing, &b.listing]) {
            return;
        }
        first_word(diff, "program.bytes", files, extents);
        diff.explain("The stored code differs where the listings do not show it, as in a constant's last digits.");
    } else {
        first_word(diff, "program.bytes", files, extents);
        let who = which(codes.map(|code| code.is_none())).unwrap_or_default();
        diff.skip("the instructions", format!("The stored code differs, and that of {who} does not decode."));
    }
}

/// Says that the code may hold changes to the interface that nothing declares.
pub(super) fn doubt_records(diff: &mut Diff, shaders: [&Shader; 2]) {
    let has_records = |shader: &&Shader| {
        shader.entries.iter().any(|entry| entry.state.payload_size.is_some() || entry.state.node.is_some())
    };
    if shaders.iter().all(has_records) {
        diff.skip("the fields of payloads and records", "Only their sizes are compared.".into());
    }
}

/// Compares two programs, and says whether it found an instruction that differs.
pub(super) fn programs(diff: &mut Diff, shaders: [&Shader; 2], programs @ [a, b]: [&Program; 2]) -> bool {
    heap::compare(diff, [&heap::accesses(a), &heap::accesses(b)], a.fingerprint == b.fingerprint);
    if a.fingerprint != b.fingerprint {
        doubt_records(diff, shaders);
    }
    diff.value("program.instructionCount", Internal, programs.map(|program| program.counts.instruction_count));
    diff.value("program.blockCount", Internal, programs.map(|program| program.counts.block_count));
    diff.value("program.groupSharedBytes", Internal, programs.map(|program| program.group_shared_bytes));
    for ((class, before), (_, after)) in a.counts.mix.named().zip(b.counts.mix.named()) {
        diff.value(format_args!("program.mix.{class}"), Internal, [before, after]);
    }
    let differs = |(a, b): &(&Instruction, &Instruction)| {
        (&a.opcode, &a.results, &a.operands) != (&b.opcode, &b.results, &b.operands)
    };
    let (found, start) = (a.instructions.iter().zip(&b.instructions).find(differs), diff.changes.len());
    if let Some((a, b)) = found {
        let text = [a, b]
            .map(|found| format!("{} {}", found.opcode, [&found.results[..], &found.operands].concat().join(", ")));
        diff.value("program.firstDifference", Internal, text);
    }
    diff.changes.len() > start
}

/// The lines of a listing that are not comments, without those.
fn lines(listing: &Listing) -> impl Iterator<Item = String> {
    let text = |line| listing.spans(line).filter(|span| span.0 != SpanKind::Comment).map(|span| span.1).collect();
    (0..listing.line_count()).map(text).map(|text: String| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Finds what the program model leaves out: predicates, modifiers, declarations, tables, preshaders and metadata.
fn first_line(diff: &mut Diff, listings: [&Listing; 2]) -> bool {
    let [before, after] = listings.map(|listing| lines(listing).map(Some).chain([None]));
    let Some((a, b)) = before.zip(after).find(|(a, b)| a != b) else { return false };
    let [old, new] = [&a, &b].map(|line| line.as_deref().unwrap_or_default());
    let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let excerpt = |line: &str| {
        if old.len().max(new.len()) <= WIDTH {
            return line.to_owned();
        }
        let cut = |from: usize, to: usize| line.get(line.floor_char_boundary(from)..line.floor_char_boundary(to));
        let first = cut(0, WIDTH).and_then(|start| start.split(' ').next()).unwrap_or_default();
        let from = line.floor_char_boundary(same.saturating_sub(WIDTH / 2));
        let from = from + cut(from, same).and_then(|lead| lead.find(' ')).map_or(0, |space| space + 1);
        let (head, from) = if from > first.len() + 1 { (format!("{first} … "), from) } else { (String::new(), 0) };
        let to = same + WIDTH / 3;
        format!("{head}{}{}", cut(from, to).unwrap_or_default(), if to < line.len() { "…" } else { "" })
    };
    // Metadata comes last, so all before it is the same.
    let is_metadata = [old, new].iter().all(|line| line.is_empty() || line.starts_with('!'));
    let path = if is_metadata { "program.metadata" } else { "program.firstDifference" };
    diff.maybe(path, Internal, [&a, &b].map(|line| line.as_deref().map(excerpt)));
    true
}

/// Each word in some of a file's bytes, after its offset.
fn words<'f>(file: &'f ShaderFile, extents: &'f [Range<usize>]) -> impl Iterator<Item = (usize, &'f [u8])> {
    extents.iter().flat_map(|extent| {
        (extent.start..).step_by(4).zip(file.bytes().get(extent.clone()).unwrap_or_default().chunks(4))
    })
}

/// Adds the first word that differs within the extents.
pub(super) fn first_word(diff: &mut Diff, path: &str, [a, b]: [&ShaderFile; 2], [old, new]: &[Vec<Range<usize>>; 2]) {
    let [before, after] = [words(a, old), words(b, new)].map(|words| words.map(Some).chain([None]));
    let Some((a, b)) = before.zip(after).find(|(a, b)| a.map(|word| word.1) != b.map(|word| word.1)) else { return };
    let text = |(offset, word): (usize, &[u8])| {
        format!("0x{} at byte {offset}", word.iter().rev().map(|byte| format!("{byte:02x}")).collect::<String>())
    };
    diff.maybe(path, Internal, [a, b].map(|word| word.map(text)));
}
