//! Declarations and instructions.

use super::operands::{self, Style, literal};
use crate::{
    base::{
        d3d::{
            InputPrimitive, InstructionClass, Partitioning, TessellatorDomain, TessellatorOutput, Topology, Version,
            component_letters,
        },
        listing::{
            Listing,
            SpanKind::{self, *},
        },
        reader::until_zero,
    },
    format::sm4::{Instruction, Opcode as Op, Operand, Program, opcodes::Literals, program::MESSAGE},
};

/// Deeper code is not indented further, so that the text stays linear in the program's size.
const MOST_INDENTS: usize = 128;

/// The word at `position` of a list with commas.
fn pick(list: &'static str, position: u32) -> &'static str {
    list.split(',').nth(position as usize).unwrap_or_default()
}

pub(super) fn return_type(code: u32) -> &'static str {
    pick(",unorm,snorm,sint,uint,float,mixed,double,<continued>,<unused>", code)
}

fn return_types(nibbles: u32) -> String {
    format!("({})", [0, 4, 8, 12].map(|shift| return_type(nibbles >> shift & 15)).join(","))
}

fn dimension(code: u32) -> &'static str {
    pick(
        "unknown,buffer,texture1d,texture2d,texture2dms,texture3d,texturecube,texture1darray,texture2darray,\
         texture2dmsarray,texturecubearray,raw_buffer,structured_buffer",
        code,
    )
}

fn system_value(code: u32) -> &'static str {
    pick(
        "undefined,position,clip_distance,cull_distance,rendertarget_array_index,viewport_array_index,vertex_id,\
         primitive_id,instance_id,is_front_face,sampleIndex,finalQuadUeq0EdgeTessFactor,finalQuadVeq0EdgeTessFactor,\
         finalQuadUeq1EdgeTessFactor,finalQuadVeq1EdgeTessFactor,finalQuadUInsideTessFactor,finalQuadVInsideTessFactor,\
         finalTriUeq0EdgeTessFactor,finalTriVeq0EdgeTessFactor,finalTriWeq0EdgeTessFactor,finalTriInsideTessFactor,\
         finalLineDetailTessFactor,finalLineDensityTessFactor",
        code & 0xffff,
    )
}

/// The words whose bits are set in an instruction's first word.
fn set_words(instruction: &Instruction, words: &[(u32, &'static str)]) -> Vec<&'static str> {
    words.iter().filter(|word| instruction.bits(word.0, 1) != 0).map(|word| word.1).collect()
}

pub(super) fn write(out: &mut Listing, program: &Program) {
    out.show(Keyword, program.model);
    out.end_line();
    let style =
        Style { literals: Literals::Integer, has_ranges: program.model.version >= Version::new(5, 1), converted: None };
    let mut depth = 0usize;
    for instruction in &program.instructions {
        let opcode = instruction.opcode;
        depth = depth.saturating_sub(matches!(opcode, Op::ELSE | Op::ENDIF | Op::ENDLOOP | Op::ENDSWITCH).into());
        out.mark_instruction();
        out.put(Plain, &"  ".repeat(depth.min(MOST_INDENTS)));
        if instruction.is_raw {
            let words: Vec<String> = [&instruction.token]
                .into_iter()
                .chain(&instruction.words)
                .map(|word| format!("{word:#010x}"))
                .collect();
            out.show(Opcode, format_args!("opcode_{}", opcode.0));
            out.show(Number, format_args!(" {}", words.join(", ")));
        } else if opcode == Op::CUSTOMDATA {
            write_custom_data(out, instruction, style);
        } else if opcode.class() == InstructionClass::Declaration {
            write_declaration(out, instruction, style);
        } else {
            write_instruction(out, instruction, style);
        }
        out.end_line();
        depth += usize::from(matches!(opcode, Op::IF | Op::ELSE | Op::LOOP | Op::SWITCH));
    }
}

fn mnemonic(instruction: &Instruction) -> String {
    let mut name = instruction.opcode.to_string();
    if instruction.opcode.is_conditional() {
        name += pick("_z,_nz", instruction.bits(18, 1));
    }
    let extension = |kind| instruction.extensions.iter().copied().find(|word| word & 0x3f == kind);
    // A barrier's group bit is the saturation bit, and is printed as both.
    name += pick(",_sat", instruction.bits(13, 1));
    name.extend(extension(1).map(|_| "_aoffimmi").into_iter().chain(extension(2).map(|_| "_indexable")));
    name += &match instruction.bits(19, 4) {
        0 => String::new(),
        15 => " [precise]".into(),
        mask => format!(" [precise({})]", component_letters(mask as u8)),
    };
    if let Some(offsets) = extension(1) {
        let [u, v, w] = [9, 13, 17].map(|low| (offsets << (28 - low)) as i32 >> 28);
        name += &format!("({u},{v},{w})");
    }
    name.extend(extension(2).map(|word| match word >> 6 & 31 {
        12 => format!("({}, stride={})", dimension(12), word >> 11 & 0xfff),
        code => format!("({})", dimension(code)),
    }));
    name.extend(extension(3).map(|word| return_types(word >> 6)));
    match instruction.opcode {
        Op::RESINFO => name += pick(",_rcpfloat,_uint", instruction.bits(11, 2)),
        Op::SAMPLEINFO => name += pick(",_uint", instruction.bits(11, 1)),
        Op::SYNC => {
            name += pick(",_ugroup,_uglobal,_uglobal", instruction.bits(13, 2));
            name.extend(set_words(instruction, &[(12, "_g"), (11, "_t")]));
        }
        _ => {}
    }
    name
}

fn write_instruction(out: &mut Listing, instruction: &Instruction, style: Style) {
    let (shape, literals, _) = instruction.opcode.row();
    out.put(Opcode, &mnemonic(instruction));
    out.put(Plain, if instruction.opcode == Op::SYNC { "" } else { " " });
    let target = instruction.operands.first().map(|first| first.precision);
    for (number, (operand, role)) in instruction.operands.iter().zip(shape.chars()).enumerate() {
        out.put(Plain, if number == 0 { "" } else { ", " });
        operands::write(out, operand, Style { literals, converted: target.filter(|_| "cD".contains(role)), ..style });
    }
    if instruction.opcode == Op::FCALL {
        out.show(Plain, format_args!("[{}]", instruction.word(0)));
    }
}

fn write_custom_data(out: &mut Listing, instruction: &Instruction, style: Style) {
    let text =
        |skip: usize| instruction.words.iter().skip(skip).flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    match instruction.token >> 11 {
        0 => out.show(Comment, format_args!("// COMMENT: {}", until_zero(&text(0)))),
        3 => {
            out.put(Opcode, "dcl_immediateConstantBuffer");
            out.put(Plain, " { ");
            for (number, row) in instruction.words.chunks(4).enumerate() {
                if number > 0 {
                    out.put(Plain, ",");
                    out.end_line();
                    out.show(Plain, format_args!("{:30}", ""));
                }
                let values: Vec<String> = row.iter().map(|&bits| literal(bits, Literals::Guessed)).collect();
                out.show(Number, format_args!("{{ {}}}", values.join(", ")));
            }
            out.put(Plain, " }");
        }
        MESSAGE => {
            const ERROR_ID: u32 = 0x20_0103;
            out.put(Opcode, if instruction.word(0) == ERROR_ID { "errorf " } else { "printf " });
            out.show(
                SpanKind::Text,
                format_args!("\"{}\"", until_zero(&text(5)).replace('\\', "\\\\").replace('\u{8}', "\\b")),
            );
            for operand in &instruction.operands {
                out.put(Plain, ", ");
                operands::write(out, operand, Style { literals: Literals::Guessed, ..style });
            }
        }
        _ => out.put(Comment, "undecipherable custom data"),
    }
}

/// What follows a declaration's name: the words before its operand, and those after.
fn declaration_words(instruction: &Instruction, style: Style) -> (String, String) {
    let (first, second) = (instruction.word(0), instruction.word(1));
    let list = |prefix: &str, skip: usize| {
        instruction.words.iter().skip(skip).map(|id| format!("{prefix}{id}")).collect::<Vec<_>>().join(", ")
    };
    let field = |width| instruction.bits(11, width);
    let mode = || {
        let modes = "undefined,constant,linear,linear centroid,linear noperspective,linear noperspective centroid,linear sample,linear noperspective sample";
        format!("{} ", pick(modes, field(4)))
    };
    let only = |text: String| (text, String::new());
    let after = |text: String| (String::new(), text);
    match instruction.opcode {
        Op::DCL_RESOURCE | Op::DCL_UAV_TYPED => only(return_types(first) + " "),
        Op::DCL_CONSTANTBUFFER => {
            let size = if style.has_ranges { format!("[{first}]") } else { String::new() };
            after(format!("{size}, {}", pick("immediateIndexed,dynamicIndexed", field(1))))
        }
        Op::DCL_SAMPLER => after(format!(", mode_{}", crate::base::d3d::SamplerKind(field(4)))),
        Op::DCL_INDEXRANGE => after(format!(" {first}")),
        Op::DCL_OUTPUTTOPOLOGY => {
            only(if matches!(field(6), 1 | 3 | 5) { format!("{} ", Topology(field(6))) } else { "??? ".into() })
        }
        Op::DCL_INPUTPRIMITIVE => {
            let primitive = InputPrimitive(field(6));
            only(primitive.control_points().map_or_else(|| format!("{primitive} "), |count| format!("patch{count} ")))
        }
        Op::DCL_INPUT_SGV | Op::DCL_INPUT_SIV | Op::DCL_OUTPUT_SGV | Op::DCL_OUTPUT_SIV => {
            after(format!(", {}", system_value(first)))
        }
        Op::DCL_INPUT_PS => only(mode()),
        Op::DCL_INPUT_PS_SGV | Op::DCL_INPUT_PS_SIV => {
            (if field(4) == 0 { String::new() } else { mode() }, format!(", {}", system_value(first)))
        }
        Op::DCL_INDEXABLE_TEMP => only(format!("x{first}[{second}], {}", instruction.word(2))),
        Op::DCL_GLOBAL_FLAGS => {
            let flags = [
                (11, "refactoringAllowed"),
                (12, "enableDoublePrecisionFloatOps"),
                (14, "enableRawAndStructuredBuffers"),
                (13, "forceEarlyDepthStencil"),
                (15, "skipOptimization"),
                (16, "enableMinimumPrecision"),
                (17, "enable11_1DoubleExtensions"),
                (18, "enable11_1ShaderExtensions"),
                (19, "allResourcesBound"),
            ];
            only(set_words(instruction, &flags).join(" | "))
        }
        Op::DCL_FUNCTION_BODY => only(format!("fb{first}")),
        Op::DCL_FUNCTION_TABLE => only(format!("ft{first} = {{{}}}", list("fb", 2))),
        Op::DCL_INTERFACE => {
            only(format!("fp{first}[{}][{second}] = {{{}}}", instruction.word(2) >> 16, list("ft", 3)))
        }
        Op::DCL_INPUT_CONTROL_POINT_COUNT | Op::DCL_OUTPUT_CONTROL_POINT_COUNT => only(field(6).to_string()),
        Op::DCL_TESSELLATOR_DOMAIN => only(format!("domain_{}", TessellatorDomain(field(2)))),
        Op::DCL_TESSELLATOR_PARTITIONING => only(format!("partitioning_{}", Partitioning(field(3)))),
        Op::DCL_TESSELLATOR_OUTPUT_PRIMITIVE => only(format!("output_{}", TessellatorOutput(field(3)))),
        Op::DCL_HS_MAX_TESSFACTOR => only(format!("l({})", literal(first, Literals::Float))),
        Op::DCL_UAV_STRUCTURED | Op::DCL_RESOURCE_STRUCTURED | Op::DCL_TGSM_RAW => after(format!(", {first}")),
        Op::DCL_TGSM_STRUCTURED => after(format!(", {first}, {second}")),
        _ if instruction.operands.is_empty() => only(list("", 0)),
        _ => Default::default(),
    }
}

fn write_declaration(out: &mut Listing, instruction: &Instruction, style: Style) {
    let mut name = instruction.opcode.to_string();
    if matches!(instruction.opcode, Op::DCL_RESOURCE | Op::DCL_UAV_TYPED) {
        name += &format!("_{}", dimension(instruction.bits(11, 5)));
    }
    match instruction.opcode {
        Op::DCL_RESOURCE if name.contains("ms") => name += &format!("({})", instruction.bits(16, 7)),
        Op::DCL_UAV_TYPED | Op::DCL_UAV_RAW | Op::DCL_UAV_STRUCTURED => {
            name.extend(set_words(instruction, &[(16, "_glc"), (23, "_opc"), (17, "_rov")]))
        }
        Op::DCL_INTERFACE => name.extend(set_words(instruction, &[(11, "_dynamicindexed")])),
        _ => {}
    }
    let (before, after) = declaration_words(instruction, style);
    out.put(Opcode, &name);
    if instruction.opcode == Op::DCL_GLOBAL_FLAGS && before.is_empty() {
        // FXC puts no space before this word.
        return out.put(Keyword, "none");
    }
    out.show(Keyword, format_args!(" {before}"));
    let Some(operand) = instruction.operands.first() else { return };
    let is_range = style.has_ranges && operand.kind.class().is_some();
    if is_range {
        let last = operand.index(2).filter(|&last| last != u32::MAX).map_or("*".into(), |last| last.to_string());
        operands::write_register(
            out,
            &Operand { indices: operand.indices.iter().take(1).cloned().collect(), ..operand.clone() },
            style,
        );
        out.show(Plain, format_args!("[{}:{last}]", operand.index(1).unwrap_or(0)));
    } else if instruction.opcode == Op::DCL_CONSTANTBUFFER {
        operands::write_register(out, operand, Style { has_ranges: true, ..style });
    } else {
        operands::write(out, operand, style);
    }
    out.put(Keyword, &after);
    if is_range {
        out.show(Keyword, format_args!(", space={}", instruction.words.last().unwrap_or(&0)));
    }
}
