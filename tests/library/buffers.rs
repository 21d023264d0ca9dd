//! Buffer layouts, against the listing's definitions and the reflection dump.

use dxlens::{
    bitcode::Module,
    container::Container,
    dxil::{ParameterQualifier, TypeAnnotations},
    shader::{Buffer, BufferKind, Field, MatrixOrder},
};

use crate::support::{Comparison, bytes, dump::Record, program, programs};

/// Adds the lines that the listing has for these fields, in the form of [`listed`].
fn describe(fields: &[Field], lines: &mut Vec<String>) {
    for field in fields {
        // The listing flattens arrays.
        let length = field.stride.map_or(String::new(), |_| format!("[{}]", field.dimensions.iter().product::<u32>()));
        let start = match field.shape.map(|shape| shape.order) {
            None => {
                lines.push(format!("struct {}", field.type_name));
                describe(&field.fields, lines);
                "}".into()
            }
            Some(None) => field.type_name.clone(),
            Some(Some(MatrixOrder::RowMajor)) => format!("row_major {}", field.type_name),
            Some(Some(_)) => format!("column_major {}", field.type_name),
        };
        lines.push(format!("{start} {}{length} @{}", field.name, field.offset));
    }
}

/// The title, the size and the members' lines of each buffer in a listing.
pub fn listed(listing: &str) -> Vec<(String, u32, Vec<String>)> {
    let section = listing.split_once("; Buffer Definitions:").unwrap().1.split_once("; Resource Bindings:").unwrap().0;
    let mut buffers: Vec<(String, u32, Vec<String>)> = Vec::new();
    for line in section.lines().filter_map(|line| line.strip_prefix("; ")) {
        let text = line.trim();
        if matches!(text, "" | "{" | "}" | "/* empty struct */") {
            continue;
        }
        if !line.starts_with(' ') {
            buffers.push((line.into(), 0, Vec::new()));
            continue;
        }
        let (_, size, lines) = buffers.last_mut().unwrap();
        if let Some((declaration, numbers)) = text.split_once("; Offset:") {
            let (offset, total) = numbers.split_once("Size:").unwrap_or((numbers, "0"));
            *size = total.trim().parse().unwrap();
            // The struct around the whole buffer is not a field.
            if *size != 0 && text.starts_with('}') {
                lines.remove(0);
            } else {
                lines.push(format!("{} @{}", declaration.trim_end().trim_end_matches(';'), offset.trim()));
            }
        } else if let Some((bytes, _)) = text.split_once(" x i8]") {
            *size = bytes[1..].parse().unwrap();
        } else {
            let text = text.replace("vector<float, 2>", "float2");
            let name =
                text.split(['.', ' ']).skip(1).skip_while(|word| matches!(*word, "hostlayout" | "struct" | "class"));
            lines.push(format!(
                "struct {}",
                name.filter(|word| word.parse::<u32>().is_err()).collect::<Vec<_>>().join(" ")
            ));
        }
    }
    buffers
}

#[test]
fn layouts_match_the_listing() {
    let mut compare = Comparison::default();
    for program in programs() {
        let theirs = listed(&program.listing);
        compare.equal(&program.name, program.shader.buffers.len(), theirs.len());
        for (buffer, theirs) in program.shader.buffers.iter().zip(theirs) {
            let title = match buffer.kind {
                BufferKind::Cbuffer => "cbuffer",
                BufferKind::Tbuffer => "tbuffer",
                _ => "Resource bind info for",
            };
            let mut lines = Vec::new();
            describe(&buffer.fields, &mut lines);
            compare.equal(&program.name, (format!("{title} {}", buffer.name), buffer.size, lines), theirs);
            let binding = &program.shader.bindings[buffer.binding.unwrap()];
            compare.equal(&program.name, buffer.name.as_str(), binding.name.as_deref().unwrap_or(""));
        }
    }
    compare.finish(300);
}

/// Compares the members of a reflected struct, or the bit fields of an integer, at any depth.
fn compare_members(compare: &mut Comparison, place: &str, field: &Field, reflected: &Record<'_>) {
    let members = reflected.all("ID3D12ShaderReflectionType");
    if !field.bit_fields.is_empty() {
        let ours = field.bit_fields.iter().map(|bits| [bits.bit, bits.width]).collect::<Vec<_>>();
        compare.equal(
            place,
            ours,
            members.iter().map(|bits| ["Offset", "Columns"].map(|key| bits.number(key).unwrap())).collect(),
        );
    }
    if let Some(shape) = field.shape {
        let elements = field.stride.map_or(0, |_| field.dimensions.iter().product());
        let theirs = ["Rows", "Columns", "Elements"].map(|key| reflected.number(key).unwrap());
        compare.equal(place, [shape.rows, shape.columns, elements], theirs);
    }
    for (ours, theirs) in field.fields.iter().zip(members) {
        compare_members(compare, &format!("{place}.{}", ours.name), ours, theirs);
    }
}

#[test]
fn sizes_shapes_and_use_match_the_reflection() {
    let mut compare = Comparison::default();
    for program in programs().iter().filter(|program| program.shader.reflection) {
        let dump = program.dump("reflect").unwrap();
        let dump = Record::parse(&dump);
        // A library's dump lists each buffer under every function that uses it, with the whole library's flags.
        for reflected in dump.all("ID3D12ShaderReflectionConstantBuffer") {
            let is_it = |buffer: &&Buffer| Some(buffer.name.as_str()) == reflected.name().split('[').next();
            let buffer = program.shader.buffers.iter().find(is_it).expect(&program.name);
            if buffer.kind == BufferKind::Structured {
                continue;
            }
            let variables = reflected.all("ID3D12ShaderReflectionVariable");
            compare.equal(format!("{}: {}", program.name, buffer.name), buffer.fields.len(), variables.len());
            for (field, variable) in buffer.fields.iter().zip(variables) {
                let place = format!("{}: {}.{}", program.name, buffer.name, field.name);
                let [offset, size] = ["StartOffset", "Size"].map(|key| variable.number(key).unwrap());
                compare.equal(&place, (field.name.as_str(), field.offset, field.size), (variable.name(), offset, size));
                if buffer.kind == BufferKind::Cbuffer
                    && !["ps_validator_1_0", "ps_validator_1_4"].contains(&&*program.name)
                {
                    compare.equal(&place, field.used, Some(variable.get("uFlags").unwrap().contains("D3D_SVF_USED")));
                } else {
                    compare.equal(&place, field.used, None);
                }
                compare_members(&mut compare, &place, field, variable.all("ID3D12ShaderReflectionType")[0]);
            }
        }
    }
    compare.finish(1000);
}

fn member<'a>(fields: &'a [Field], name: &str) -> &'a Field {
    fields.iter().find(|field| field.name == name).expect(name)
}

#[test]
fn arrays_keep_the_dimensions_and_strides_that_the_listing_hides() {
    let fields = &program("ps_cbuffer_layout").shader.buffers[0].fields;
    for (name, dimensions, stride) in [("grid", &[2, 3][..], 16), ("cells", &[2], 48), ("lamps", &[2], 96)] {
        assert_eq!((&member(fields, name).dimensions[..], member(fields, name).stride), (dimensions, Some(stride)));
    }
    assert_eq!(member(&program("cs_counters").shader.buffers[0].fields, "trail").stride, Some(4));
}

#[test]
fn template_arguments_are_named() {
    let fields = &program("cs_language2021").shader.buffers[0].fields[0].fields;
    assert_eq!(member(fields, "history").template_arguments, ["float2", "3"]);
    assert_eq!(member(fields, "shapes").template_arguments, ["Shape", "2"]);
}

#[test]
fn parameters_are_annotated() {
    let bytes = bytes("dxil/lib_mixed_entries.cso");
    let container = Container::parse(&bytes).unwrap();
    let module = Module::parse(container.part(b"DXIL").unwrap().program().unwrap().bitcode).unwrap();
    let annotations = TypeAnnotations::read(&module).unwrap();
    let is_rotate = |function: u32| module.text(module.functions[function as usize].name).contains("?Rotate@");
    let (_, parameters) = annotations.functions.iter().find(|row| is_rotate(row.0)).unwrap();
    // void Rotate(inout float2 p, float angle)
    assert_eq!(
        parameters.iter().map(|parameter| (parameter.qualifier, parameter.field.vector_size)).collect::<Vec<_>>(),
        [(ParameterQualifier::OUT, None), (ParameterQualifier::IN_OUT, Some(2)), (ParameterQualifier::IN, None)]
    );
}
