//! What `dxc -dumpbin` prints: comments about the container, then the module.

mod buffers;
mod parts;
mod records;

use super::{Decoded, DxCall, Records};
use crate::{
    base::{
        Result,
        d3d::{ComponentType, ResourceKind},
        listing::{Listing, SpanKind},
    },
    format::{
        bitcode::{Body, Constant, Instruction, Module, Printer, ValueId, ValueKind},
        container::{Container, PartName},
    },
};

/// The listing. A part that cannot be read is left out.
pub(crate) fn listing(container: &Container<'_>, code: &Decoded, is_plain: bool) -> Result<Listing> {
    let mut out = Listing::with_capacity(code.module.size, is_plain);
    let own = Records::read(&code.module).ok();
    parts::write(&mut out, container, own.as_ref().map(|records| records.model.kind).unwrap_or_default());
    if let Some(own) = own.filter(|records| records.dxil_version.is_some()) {
        let stat = container.find_part(PartName::STAT).and_then(|part| {
            let module = part.bitcode().and_then(|(bitcode, offset)| Module::read(bitcode, offset)).ok()?;
            Records::read(&module).ok().map(|records| (module, records))
        });
        let (module, reflected) = stat.as_ref().map_or((&code.module, &own), |(module, records)| (module, records));
        records::write_signatures(&mut out, &own);
        if let Err(error) = buffers::write(&mut out, module, reflected) {
            out.comment(format_args!("; {error}"));
        }
        records::write_bindings(&mut out, reflected);
        records::write_view_id(&mut out, module, reflected);
        parts::write_subobjects(&mut out, container);
    }
    let mut printer = Printer::new(&code.module, out);
    printer.module(&code.bodies, &annotate)?;
    printer.out.end_line();
    Ok(printer.out)
}

/// Text with spaces after it. LLVM counts a column's width in bytes, not in characters.
fn padded(text: &str, width: usize) -> String {
    [text, &" ".repeat(width.saturating_sub(text.len()))].concat()
}

/// The integers in a constant struct, with zeros after them.
pub(crate) fn constant_fields<const N: usize>(module: &Module, body: &Body, id: ValueId) -> Option<[u32; N]> {
    let parts = match body.value(module, id)?.kind {
        ValueKind::Constant(Constant::Aggregate(parts)) => module.numbers(parts),
        ValueKind::Constant(Constant::Null) => &[],
        _ => return None,
    };
    Some(std::array::from_fn(|at| {
        parts.get(at).and_then(|&part| body.value(module, ValueId::new(part))?.integer(module)).unwrap_or(0) as u32
    }))
}

fn annotate(out: &mut Listing, module: &Module, body: &Body, instruction: &Instruction) {
    let Some(operation) = DxCall::of(module, body, instruction) else { return };
    let Some(name) = operation.name() else {
        return out.put_numbered(SpanKind::Comment, "  ; invalid DXIL opcode #", operation.number.0);
    };
    out.start(SpanKind::Comment).extend(["  ; ", name, "(", operation.parameters(), ")"]);
    if name == "AnnotateHandle"
        && let Some(properties) = body.operands(instruction).nth(3).and_then(|id| constant_fields(module, body, id))
    {
        out.start(SpanKind::Comment).extend(["  resource: ", &resource_type(properties)]);
    }
}

/// What a handle's annotation says that its resource is.
pub(crate) fn resource_type([basic, extra]: [u32; 2]) -> String {
    let (kind, flag) = (ResourceKind(basic & 0xff), |bit: u32| basic >> bit & 1 != 0);
    let when = |bit, word| if flag(12) && flag(bit) { word } else { "" };
    let access = [
        when(14, "globallycoherent "),
        when(16, "reordercoherent "),
        if flag(13) { when(13, "ROV") } else { when(12, "RW") },
    ]
    .concat();
    match kind {
        ResourceKind::SAMPLER => if flag(15) { "SamplerComparisonState" } else { "SamplerState" }.into(),
        ResourceKind::CBUFFER | ResourceKind::TBUFFER | ResourceKind::ACCELERATION_STRUCTURE => kind.to_string(),
        ResourceKind::RAW_BUFFER => format!("{access}ByteAddressBuffer"),
        ResourceKind::STRUCTURED_BUFFER => format!("{access}{kind}<stride={extra}{}>", when(15, ", counter")),
        ResourceKind::FEEDBACK_TEXTURE_2D | ResourceKind::FEEDBACK_TEXTURE_2D_ARRAY => {
            format!(
                "{kind}<{}>",
                ["MinMip", "MipRegionUsed"].get(extra as usize).unwrap_or(&"<invalid sampler feedback type>")
            )
        }
        ResourceKind(1..=10) => {
            let count =
                Some(extra >> 8 & 0xff).filter(|&count| count > 1).map(|count| format!("{count}x")).unwrap_or_default();
            let component = match extra & 0xff {
                code @ 1..=16 => ComponentType(code).to_string().to_uppercase().replace("NORM_", "Norm"),
                _ => "<invalid CompType>".into(),
            };
            format!("{access}{kind}<{count}{component}>")
        }
        _ => "<invalid resource properties>".into(),
    }
}
