//! `Aon9`: the Direct3D 9 program that a Shader Model 4 container carries for feature levels 9_1 to 9_3.
//!
//! `XNAS` and `XNAP` have the same layout, and hold a program for XNA and its position-only prepass.

use super::{Program, header::title};
use crate::{
    base::{Result, listing::Listing, macros::open_enum, reader::Reader},
    format::container::Part,
};

open_enum! {
    /// The type that a constant buffer holds in a component, which the runtime converts to a float.
    Conversion {
        FLOAT = 0 "FLT",
        BOOL = 1 "BOOL",
        INT = 2 "INT",
        UINT = 3 "UINT",
    }
}

/// Rows of a constant buffer that are copied to `c` registers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BufferMapping {
    /// The constant buffer's register.
    pub buffer: u16,
    /// Its first row.
    pub start: u16,
    /// How many rows are copied.
    pub count: u16,
    /// The first `c` register.
    pub target: u16,
    /// The type of each component.
    pub conversions: [Conversion; 4],
}

/// One component of a constant buffer that is copied to an `i` or `b` register.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ComponentMapping {
    /// The constant buffer's register.
    pub buffer: u16,
    /// Its row.
    pub row: u16,
    /// The component, with 0 for x.
    pub component: u16,
    /// The `i` or `b` register.
    pub target: u16,
}

/// A texture and a sampler that make one Direct3D 9 sampler.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SamplerMapping {
    /// The `t` register.
    pub texture: u8,
    /// The `s` register.
    pub sampler: u8,
    /// The Direct3D 9 sampler.
    pub target: u8,
}

/// A `c` register that the runtime fills itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RuntimeConstant {
    /// What it holds: 0 is the offset that a vertex shader adds to its position.
    pub kind: u16,
    /// The `c` register.
    pub target: u16,
}

/// A Direct3D 9 program, and where its constants and samplers come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level9 {
    /// The sources of `c` registers.
    pub floats: Vec<BufferMapping>,
    /// The sources of `i` registers.
    pub integers: Vec<ComponentMapping>,
    /// The sources of `b` registers.
    pub booleans: Vec<ComponentMapping>,
    /// The sources of samplers.
    pub samplers: Vec<SamplerMapping>,
    /// The constants that no buffer supplies.
    pub runtime_constants: Vec<RuntimeConstant>,
    /// The program. Its offsets count from the container's first byte.
    pub program: Program,
}

impl Part<'_> {
    /// Reads an `Aon9`, `XNAS` or `XNAP` part.
    pub fn level9(&self) -> Result<Level9> {
        let reader = &mut self.reader();
        reader.u32("size")?;
        reader.u32("version")?;
        let (size, offset) = (reader.stated("program size")?, reader.stated("program offset")?);
        let floats = table(reader, "float mapping", 12, |it| {
            let (buffer, start, count) = (it.u16("buffer")?, it.u16("first row")?, it.u16("row count")?);
            let target = it.u16("target register")?;
            let conversions = [it.named8("x")?, it.named8("y")?, it.named8("z")?, it.named8("w")?];
            Ok(BufferMapping { buffer, start, count, target, conversions })
        })?;
        let integers = table(reader, "integer mapping", 8, component_mapping)?;
        let booleans = table(reader, "boolean mapping", 8, component_mapping)?;
        let samplers = table(reader, "sampler mapping", 4, |it| {
            let (texture, sampler, target) = (it.u8("texture")?, it.u8("sampler")?, it.u8("target sampler")?);
            it.u8("padding").map(|_| SamplerMapping { texture, sampler, target })
        })?;
        let runtime_constants = table(reader, "runtime constant", 4, |it| {
            Ok(RuntimeConstant { kind: it.u16("kind")?, target: it.u16("target register")? })
        })?;
        let program = reader.at_item("program", offset, 4)?.group("program", |it| {
            let size = size.map(|size| size.min(it.rest().len() as u64));
            Program::read(it.take("program", size)?)
        })?;
        Ok(Level9 { floats, integers, booleans, samplers, runtime_constants, program })
    }
}

/// Reads a table's count and offset, then its records.
fn table<T>(
    reader: &mut Reader<'_>,
    name: &'static str,
    stride: u64,
    read: fn(&mut Reader<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let place = reader.group("table", |reader| {
        reader.name_group(name);
        Ok((reader.stated16("count")?, reader.stated16("offset")?))
    })?;
    reader.list(name, place, stride, read)
}

fn component_mapping(it: &mut Reader<'_>) -> Result<ComponentMapping> {
    let (buffer, row, component) = (it.u16("buffer")?, it.u16("row")?, it.u16("component")?);
    Ok(ComponentMapping { buffer, row, component, target: it.u16("target register")? })
}

impl Level9 {
    /// The lines that FXC prints for an `Aon9` part, between the signatures and the Shader Model 4 code.
    pub fn listing(&self) -> Listing {
        let mut out = Listing::default();
        self.write(&mut out, "Level9");
        out
    }

    /// Starts with the `//` line above its first title, and ends with its count of instruction slots.
    pub(crate) fn write(&self, out: &mut Listing, target: &str) {
        if self.floats.len() + self.integers.len() + self.booleans.len() > 0 {
            title(out, "Constant buffer to DX9 shader constant mappings");
        }
        for (set, mappings) in [('b', &self.booleans), ('i', &self.integers)] {
            let head = ["Target Reg Buffer  Source Reg Component", "---------- ------- ---------- ---------"];
            rows(out, head, mappings, |ComponentMapping { buffer, row, component, target }| {
                format!("{set}{target:<9} cb{buffer:<5} {row:10} {component:9}")
            });
        }
        let head = [
            "Target Reg Buffer  Start Reg # of Regs        Data Conversion",
            "---------- ------- --------- --------- ----------------------",
        ];
        rows(out, head, &self.floats, |BufferMapping { buffer, start, count, target, conversions: [x, y, z, w] }| {
            format!("c{target:<9} cb{buffer:<5} {start:9} {count:9}  ({x:>4},{y:>4},{z:>4},{w:>4})")
        });
        if !self.samplers.is_empty() {
            title(out, "Sampler/Resource to DX9 shader sampler mappings");
        }
        let head =
            ["Target Sampler Source Sampler  Source Resource", "-------------- --------------- ----------------"];
        rows(out, head, &self.samplers, |SamplerMapping { texture, sampler, target }| {
            format!("s{target:<13} s{sampler:<14} t{texture:<16}")
        });
        if !self.runtime_constants.is_empty() {
            title(out, "Runtime generated constant mappings");
        }
        let head = [
            "Target Reg                               Constant Description",
            "---------- --------------------------------------------------",
        ];
        rows(out, head, &self.runtime_constants, |RuntimeConstant { kind, target }| {
            format!("c{target:<9} {:>50}", if *kind == 0 { "Vertex Shader position offset" } else { "unknown" })
        });
        title(out, &format!("{target} shader bytecode"));
        self.program.write(out, false);
    }
}

fn rows<T>(out: &mut Listing, head: [&str; 2], items: &[T], row: impl Fn(&T) -> String) {
    if !items.is_empty() {
        let lines = head.map(String::from).into_iter().chain(items.iter().map(row));
        lines.for_each(|line| out.comment(format_args!("// {line}")));
        out.comment("//");
    }
}
