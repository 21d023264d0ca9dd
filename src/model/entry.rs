//! Entry points and their signatures.

use crate::base::{
    Span,
    d3d::{
        ComponentType, Dependencies, Features, Interpolation, MinPrecision, Property, ShaderFlags, ShaderKind,
        SignatureKind, StageState, SystemValue, Version,
    },
    macros::{apply, model},
};

/// A string attribute of an entry's function, such as `fp32-denorm-mode`.
#[apply(model)]
pub struct FunctionAttribute {
    /// Its key.
    pub name: String,
    /// Its value, which may be empty.
    pub value: String,
}

/// A function that the pipeline can run.
#[apply(model)]
#[derive(Default)]
pub struct Entry {
    /// Its name as the author wrote it. `None` where the file stores none.
    pub name: Option<String>,
    /// Its stored name, where that is mangled.
    pub mangled_name: Option<String>,
    /// Its stage. A kind that dxlens does not know is `unknown`, with its number among the properties.
    pub stage: ShaderKind,
    /// What it declares besides its signatures.
    #[serde(flatten)]
    pub state: StageState,
    /// Its flags. In a library, those that it stores itself.
    pub flags: Option<ShaderFlags>,
    /// The string attributes of its function.
    pub attributes: Vec<FunctionAttribute>,
    /// Every property, as stored.
    pub properties: Vec<Property>,
    /// What it reads for each vertex, control point or pixel.
    pub inputs: Vec<Element>,
    /// What it writes for each.
    pub outputs: Vec<Element>,
    /// What a hull shader writes, or a domain shader reads, for each patch.
    pub patch_constants: Vec<Element>,
    /// What a mesh shader writes for each primitive.
    pub primitives: Vec<Element>,
    /// What each output is computed from. `None` where the file does not say.
    pub dependencies: Option<Dependencies>,
    /// What only Shader Model 4 and 5 declare.
    pub tokens: Option<super::TokenState>,
    /// In a library, the positions of the bindings that it uses, itself or in what it calls. `None` where not known.
    pub bindings: Option<Vec<usize>>,
    /// In a library, the root signature of its own attribute.
    pub root_signature: Option<crate::format::root_signature::RootSignature>,
    /// In a library, the features that it needs.
    pub features: Option<Features>,
    /// In a library, the least shader model that can run it.
    pub least_model: Option<Version>,
    /// Its signatures, if it was read from source.
    #[doc(hidden)]
    #[serde(skip)]
    pub declared: Vec<Declaration>,
}

impl Entry {
    /// The inputs that a vertex shader takes from the input layout, each with its position.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = (usize, &Element)> {
        let is_generated =
            |own: &Element| [SystemValue::VERTEX_ID, SystemValue::INSTANCE_ID].contains(&own.system_value);
        self.inputs.iter().enumerate().filter(move |own| own.1.register.is_some() && !is_generated(own.1))
    }

    /// The elements of one signature.
    pub fn signature(&self, kind: SignatureKind) -> &[Element] {
        match kind {
            SignatureKind::Input => &self.inputs,
            SignatureKind::Output => &self.outputs,
            SignatureKind::PatchConstant => &self.patch_constants,
            SignatureKind::Primitive => &self.primitives,
        }
    }

    pub(crate) fn signature_mut(&mut self, kind: SignatureKind) -> &mut Vec<Element> {
        match kind {
            SignatureKind::Input => &mut self.inputs,
            SignatureKind::Output => &mut self.outputs,
            SignatureKind::PatchConstant => &mut self.patch_constants,
            SignatureKind::Primitive => &mut self.primitives,
        }
    }

    /// The elements that an input feeds, or that an output is computed from, by signature and position.
    pub fn related(&self, kind: SignatureKind, element: &Element) -> Vec<(SignatureKind, usize)> {
        let mut related = Vec::new();
        for table in self.dependencies.iter().flat_map(|all| &all.tables) {
            let is_fed = |(_, outputs): &&(u32, Vec<u32>)| outputs.iter().any(|&output| element.holds(output));
            let (other, stream, mut components): (_, _, Vec<u32>) = if table.from == kind {
                let rows = table.feeds.iter().filter(|row| element.holds(row.0));
                (table.to, table.stream, rows.flat_map(|row| row.1.clone()).collect())
            } else if (table.to, table.stream) == (kind, element.stream) {
                (table.from, 0, table.feeds.iter().filter(is_fed).map(|row| row.0).collect())
            } else {
                continue;
            };
            components.sort_by_cached_key(|&component| u64::from(component));
            components.dedup();
            let is_hit = |found: &Element| found.stream == stream && components.iter().any(|&at| found.holds(at));
            let found = self.signature(other).iter().enumerate().filter(|pair| is_hit(pair.1));
            related.extend(found.map(|(position, _)| (other, position)));
        }
        related
    }

    /// Whether an output depends on `SV_ViewID`.
    pub fn depends_on_view(&self, kind: SignatureKind, element: &Element) -> bool {
        let mut masks = self.dependencies.iter().flat_map(|all| &all.view_id);
        masks.any(|mask| {
            (mask.signature, mask.stream) == (kind, element.stream)
                && mask.components.iter().any(|&at| element.holds(at))
        })
    }

    /// Whether the entry reads this signature. If not, it writes it.
    pub fn reads(&self, kind: SignatureKind) -> bool {
        kind == SignatureKind::Input || (kind == SignatureKind::PatchConstant && self.stage == ShaderKind::DOMAIN)
    }
}

/// One value in a signature: a rectangle of registers and components.
///
/// In each of its masks, bit 0 is the element's own first component, wherever that is packed.
#[apply(model)]
#[derive(Default)]
pub struct Element {
    /// The number by which the code refers to it.
    pub id: u32,
    /// The semantic, without its index.
    pub semantic: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// The geometry shader stream.
    pub stream: u32,
    /// Its first register. `None` if it is not allocated.
    pub register: Option<u32>,
    /// The register that Direct3D 9 code names it by, such as `oT0` or `t1`.
    pub register_name: Option<String>,
    /// Its first component, with 0 for x. `None` if it is not allocated.
    pub column: Option<u32>,
    /// How many registers it spans.
    pub rows: u32,
    /// How many components it takes in each.
    pub columns: u32,
    /// What it means to the pipeline.
    pub system_value: SystemValue,
    /// The type of each component.
    pub component_type: ComponentType,
    /// The minimum precision.
    pub min_precision: MinPrecision,
    /// The HLSL type of one row, such as `float3`.
    pub type_name: String,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// The components that the code reads, or writes. `None` where the file does not say.
    pub used_mask: Option<u8>,
    /// The same for each row of an array, where the file tells them apart and they differ. `used_mask` is their union.
    pub row_masks: Option<Vec<u8>>,
    /// The components whose row the code picks at run time.
    pub dynamic_mask: u8,
    /// Its trailing tags, as stored.
    pub tags: Vec<Property>,
    /// The name of its member or parameter. Absent if it was not read from source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub member: Option<String>,
    /// Where HLSL source declares it. Absent if it was not read from source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub span: Option<Span>,
    /// The signature part that lists it too.
    pub part: Option<String>,
    /// Where its first row lies in that part, from the shader's first byte.
    pub offset: Option<usize>,
    /// What it is the start of in the source, if that is known.
    #[doc(hidden)]
    #[serde(skip)]
    pub opens: Option<Opening>,
}

/// A signature as HLSL source declares it. FXC lists another order, and each row by itself.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub kind: SignatureKind,
    pub elements: Vec<Element>,
    /// DXC makes one element of a member in all the structs of an array, and FXC one for each.
    pub has_struct_arrays: bool,
}

/// What makes FXC start a new register.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// An array of any length. A matrix is none.
    Array,
    /// The first member of a struct.
    Struct,
}

impl Element {
    /// All of its components, in the form of its masks.
    pub fn own_mask(&self) -> u8 {
        (1 << self.columns.min(4)) - 1
    }

    /// The components of one row, from 0, that the code reads or writes.
    pub fn used_in_row(&self, row: usize) -> Option<u8> {
        self.row_masks.as_ref().and_then(|masks| masks.get(row).copied()).or(self.used_mask)
    }

    /// Whether it has the component whose number is four times the register, plus the column.
    pub fn holds(&self, component: u32) -> bool {
        let row = self.register.and_then(|first| (component / 4).checked_sub(first));
        row.is_some_and(|row| row < self.rows) && self.in_register(15) >> (component % 4) & 1 != 0
    }

    /// Moves one of its masks to where the components lie in the register, with bit 0 for x.
    pub fn in_register(&self, mask: u8) -> u8 {
        (mask & self.own_mask()) << self.column.unwrap_or(0).min(4) & 15
    }

    /// The semantic with its indices, such as `TEXCOORD1` or `SV_TessFactor0…3`.
    pub fn label(&self) -> String {
        let numbered = matches!(
            self.system_value,
            SystemValue::NONE | SystemValue::TARGET | SystemValue::CLIP_DISTANCE | SystemValue::CULL_DISTANCE
        );
        match self.indices.as_slice() {
            [] => self.semantic.clone(),
            [0] if !numbered => self.semantic.clone(),
            [index] => format!("{}{index}", self.semantic),
            [first, .., last] if last.checked_sub(*first) == Some(self.indices.len() as u32 - 1) => {
                format!("{}{first}…{last}", self.semantic)
            }
            indices => format!("{}{}", self.semantic, indices.iter().map(u32::to_string).collect::<Vec<_>>().join(",")),
        }
    }
}
