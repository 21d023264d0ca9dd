//! A shader's records as the file stores them, field by field.
//!
//! Nothing is described a second time here. Each part is read by its usual parser, with a trace attached.

use crate::{
    base::{
        ErrorKind, Result,
        d3d::ShaderKind,
        limits,
        reader::{StoredField, Trace},
    },
    format::{
        bitcode,
        container::{self, Container, Part, PartName},
        d3d9,
    },
    model::{PartInfo, Shader},
};

impl Shader {
    /// The tree of fields in one of [`parts`](Self::parts), or with `None` in the header and the part directory.
    ///
    /// `bytes` are those that the shader was read from. A field that cannot be read ends the list, with the cause.
    pub fn stored_fields(&self, bytes: &[u8], part: Option<&PartInfo>) -> Vec<StoredField> {
        let trace = Trace::default();
        let stage = self.model.map(|model| model.kind).unwrap_or_default();
        let result = match part {
            Some(PartInfo { name, offset, size }) => {
                let data = bytes.get(*offset..).and_then(|tail| tail.get(..*size)).unwrap_or_default();
                let name = PartName(name.as_bytes().try_into().unwrap_or_default());
                // The directory knows why the part ends where it does.
                let listed = super::directory(bytes)
                    .ok()
                    .and_then(|found| found.parts.into_iter().find(|part| part.offset == *offset));
                read_part(listed.unwrap_or(Part::new(name, *offset, data)), &trace, stage, 0)
            }
            None if bytes.starts_with(container::MAGIC) => Container::read(bytes, 0, Some(&trace)).map(drop),
            None => Ok(()),
        };
        if let Err(error) = result {
            let offset = error.offset().or(part.map(|part| part.offset)).unwrap_or(0);
            trace.push("unreadable".into(), offset..offset + 1, None);
            trace.explain(&error.message());
        }
        trace.into_fields()
    }
}

fn read_part(part: Part<'_>, trace: &Trace, stage: ShaderKind, depth: u32) -> Result<()> {
    let part = part.traced(trace);
    match part.name {
        PartName::D3D9 => {
            d3d9::Program::read(d3d9::Program::reader(part.data).traced(Some(trace)))?.damage.map_or(Ok(()), Err)
        }
        PartName::AON9 | PartName::XNAS | PartName::XNAP => part.level9()?.program.damage.map_or(Ok(()), Err),
        PartName::SFI0 => part.features().map(drop),
        PartName::HASH => part.shader_hash().map(drop),
        PartName::ILDN => part.debug_name().map(drop),
        PartName::ISG1
        | PartName::OSG1
        | PartName::PSG1
        | PartName::ISGN
        | PartName::OSGN
        | PartName::OSG5
        | PartName::PCSG => part.signature().map(drop),
        PartName::PSV0 => part.pipeline_state(stage).map(drop),
        PartName::RDAT => part.runtime_data()?.damage.into_iter().next().map_or(Ok(()), Err),
        PartName::RTS0 => part.root_signature().map(drop),
        PartName::SHDR | PartName::SHEX => part.tokens()?.damage.map_or(Ok(()), Err),
        PartName::RDEF => part.reflection().map(drop),
        PartName::STAT if !part.holds_module() => part.statistics().map(drop),
        PartName::IFCE => part.interfaces().map(drop),
        PartName::LIBH => part.library_header().map(drop),
        PartName::LFS0 => part.library_parameters().map(drop),
        PartName::VERS => part.compiler_version().map(drop),
        PartName::SRCI => part.source_info().map(drop),
        PartName::PDBI => part.pdb_info().map(drop),
        _ if part.holds_module() || part.name == PartName::DXIL || part.data.starts_with(bitcode::MAGIC) => {
            let (bitcode, offset) = part.bitcode()?;
            bitcode::outline(bitcode, offset, trace)
        }
        _ if part.data.starts_with(container::PDB_MAGIC) => {
            // Its container can be shown in place where its blocks are in order, as DXC writes them.
            let mut reader = part.reader();
            let (bytes, start) = match container::pdb_container(part.data) {
                Err(error) if error.kind() == ErrorKind::Foreign => {
                    reader.remainder("a PDB of symbols");
                    return Ok(());
                }
                found => found.map_err(|error| error.shifted(part.offset))?,
            };
            reader.bytes("the PDB's header, directory and first streams", start as u64)?;
            if !reader.rest().starts_with(&bytes) {
                return Ok(());
            }
            read_nested(reader.rest(), reader.offset(), trace, stage, depth)
        }
        _ if part.data.starts_with(container::MAGIC) => read_nested(part.data, part.offset, trace, stage, depth),
        _ => {
            part.reader().remainder("data");
            Ok(())
        }
    }
}

/// A container inside a part.
fn read_nested(bytes: &[u8], offset: usize, trace: &Trace, stage: ShaderKind, depth: u32) -> Result<()> {
    let depth = limits::deeper(depth)?;
    let mut end_of_last = 0;
    for part in Container::read(bytes, offset, Some(trace))?.parts {
        // Parts that overlap could list the same bytes without end.
        if part.offset >= end_of_last {
            end_of_last = part.offset + part.data.len();
            let group = trace.open("part", None, part.offset);
            trace.explain(&part.name);
            let result = read_part(part, trace, stage, depth);
            trace.close(group, end_of_last);
            result?;
        }
    }
    Ok(())
}
