//! All that a comparison reads of a shader, apart from its code. Serialised, it is what a lock file keeps.

use std::collections::BTreeSet;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{Diff, code, declarations, files, heap, library};
use crate::{
    base::{
        Error, Result, Severity,
        d3d::{
            ComponentType, Features, Interpolation, ResourceType, ShaderKind, ShaderModel, StageState, SystemValue,
            Version,
        },
        macros::apply,
    },
    file::ShaderFile,
    format::{
        container::{Digest, DigestState},
        root_signature::RootSignature,
        sm4::Interfaces,
    },
    model::{self, BitField, BufferKind, Form, Format, MatrixOrder, NamedRootSignature, Shader, Shape},
};

macro_rules! kept {
    ($($item:tt)*) => {
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase", deny_unknown_fields)]
        $($item)*
    };
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A mask of features, in hexadecimal.
#[apply(kept)]
struct Mask {
    mask: String,
}

impl Mask {
    fn of(features: Option<Features>) -> Option<Self> {
        features.filter(|own| own.0 != 0).map(|own| Self { mask: format!("{:#x}", own.0) })
    }

    fn read(own: Option<&Self>) -> Result<Option<Features>> {
        let number = |own: &Self| {
            u64::from_str_radix(own.mask.trim_start_matches("0x"), 16)
                .map_err(|_| Error::malformed("this is no mask of features"))
        };
        Ok(Some(Features(own.map_or(Ok(0), number)?)))
    }
}

/// A root signature is kept as its bytes, in base64.
fn root_text(root: &RootSignature) -> String {
    BASE64_STANDARD.encode(root.to_bytes())
}

fn root_of(text: &str) -> Result<RootSignature> {
    RootSignature::from_bytes(&BASE64_STANDARD.decode(text).map_err(|_| Error::malformed("this is no root signature"))?)
}

#[apply(kept)]
struct Element {
    semantic: String,
    indices: Vec<u32>,
    #[serde(skip_serializing_if = "is_default")]
    stream: u32,
    #[serde(rename = "type")]
    type_name: String,
    register: Option<u32>,
    column: Option<u32>,
    rows: u32,
    columns: u32,
    #[serde(skip_serializing_if = "is_default")]
    system_value: SystemValue,
    #[serde(skip_serializing_if = "is_default")]
    interpolation: Interpolation,
    /// The components of an output that the code writes.
    written: Option<u8>,
}

impl Element {
    fn of(own: &model::Element, is_read: bool) -> Self {
        let model::Element { stream, register, column, rows, columns, system_value, interpolation, .. } = *own;
        let (semantic, indices, type_name) = (own.semantic.clone(), own.indices.clone(), own.type_name.clone());
        let written = own.used_mask.filter(|_| !is_read);
        Self {
            semantic,
            indices,
            stream,
            type_name,
            register,
            column,
            rows,
            columns,
            system_value,
            interpolation,
            written,
        }
    }

    fn read(&self) -> model::Element {
        let Self {
            semantic,
            indices,
            stream,
            type_name,
            register,
            column,
            rows,
            columns,
            system_value,
            interpolation,
            written,
        } = self.clone();
        let used_mask = written;
        model::Element {
            semantic,
            indices,
            stream,
            type_name,
            register,
            column,
            rows,
            columns,
            system_value,
            interpolation,
            used_mask,
            ..Default::default()
        }
    }
}

#[apply(kept)]
struct Entry {
    /// Only a library's entries are known by name.
    name: Option<String>,
    symbol: Option<String>,
    stage: ShaderKind,
    state: StageState,
    features: Option<Mask>,
    /// Positions among the library's.
    bindings: Vec<usize>,
    lists_bindings: bool,
    root_signature: Option<String>,
    inputs: Vec<Element>,
    outputs: Vec<Element>,
    patch_constants: Vec<Element>,
    primitives: Vec<Element>,
}

impl Entry {
    fn of(own: &model::Entry, is_library: bool) -> Self {
        let mut state = StageState {
            auto_binding_space: None,
            group_shared_limit: None,
            group_shared_bytes: None,
            ..own.state.clone()
        };
        state.hull.iter_mut().for_each(|hull| hull.patch_constant_function = None);
        let [inputs, outputs, patch_constants, primitives] = crate::base::d3d::SignatureKind::ALL
            .map(|kind| own.signature(kind).iter().map(|element| Element::of(element, own.reads(kind))).collect());
        let bindings = own.bindings.clone().filter(|_| is_library);
        Self {
            name: own.name.clone().filter(|_| is_library),
            symbol: own.mangled_name.clone().filter(|_| is_library),
            stage: own.stage,
            state,
            features: Mask::of(own.features.filter(|_| is_library)),
            lists_bindings: bindings.is_some(),
            bindings: bindings.unwrap_or_default(),
            root_signature: own.root_signature.as_ref().map(root_text),
            inputs,
            outputs,
            patch_constants,
            primitives,
        }
    }

    fn read(&self) -> Result<model::Entry> {
        let [inputs, outputs, patch_constants, primitives] =
            [&self.inputs, &self.outputs, &self.patch_constants, &self.primitives]
                .map(|all| all.iter().map(Element::read).collect());
        Ok(model::Entry {
            name: self.name.clone(),
            mangled_name: self.symbol.clone(),
            stage: self.stage,
            state: self.state.clone(),
            features: Mask::read(self.features.as_ref())?,
            bindings: self.lists_bindings.then(|| self.bindings.clone()),
            root_signature: self.root_signature.as_deref().map(root_of).transpose()?,
            inputs,
            outputs,
            patch_constants,
            primitives,
            ..Default::default()
        })
    }
}

#[apply(kept)]
struct Field {
    offset: u32,
    name: String,
    /// A struct has none.
    #[serde(rename = "type")]
    type_name: Option<String>,
    order: Option<MatrixOrder>,
    dimensions: Vec<u32>,
    stride: Option<u32>,
    bit_fields: Vec<BitField>,
    default: Option<Vec<u32>>,
    has_float_default: bool,
    /// Only the later side of a comparison needs it, so a lock leaves it out.
    unread: bool,
    fields: Vec<Field>,
}

impl Field {
    fn of(own: &model::Field, with_usage: bool) -> Self {
        Self {
            offset: own.offset,
            name: own.name.clone(),
            type_name: own.shape.map(|_| own.type_name.clone()),
            order: own.shape.and_then(|shape| shape.order),
            dimensions: own.dimensions.clone(),
            stride: own.stride,
            bit_fields: own.bit_fields.clone(),
            default: own.default.clone(),
            has_float_default: own.default.is_some()
                && own.shape.is_some_and(|shape| shape.component_type == ComponentType::F32),
            unread: with_usage && own.used == Some(false),
            fields: own.fields.iter().map(|inner| Self::of(inner, with_usage)).collect(),
        }
    }

    fn read(&self) -> model::Field {
        let component_type = if self.has_float_default { ComponentType::F32 } else { ComponentType::default() };
        model::Field {
            offset: self.offset,
            name: self.name.clone(),
            type_name: self.type_name.clone().unwrap_or_default(),
            shape: self.type_name.as_ref().map(|_| Shape { order: self.order, component_type, ..Shape::default() }),
            dimensions: self.dimensions.clone(),
            stride: self.stride,
            bit_fields: self.bit_fields.clone(),
            default: self.default.clone(),
            used: self.unread.then_some(false),
            fields: self.fields.iter().map(Self::read).collect(),
            ..Default::default()
        }
    }
}

#[apply(kept)]
struct Buffer {
    name: String,
    kind: BufferKind,
    size: u32,
    fields: Vec<Field>,
}

impl Buffer {
    fn of(own: &model::Buffer, with_usage: bool) -> Self {
        let fields = own.fields.iter().map(|field| Field::of(field, with_usage)).collect();
        Self { name: own.name.clone(), kind: own.kind, size: own.size, fields }
    }

    fn read(&self, binding: Option<usize>) -> model::Buffer {
        let fields = self.fields.iter().map(Field::read).collect();
        model::Buffer {
            name: self.name.clone(),
            kind: self.kind,
            size: self.size,
            binding,
            fields,
            ..Default::default()
        }
    }
}

#[apply(kept)]
struct Binding {
    name: Option<String>,
    /// Only one with no name is known by it.
    id: Option<u32>,
    #[serde(rename = "type")]
    type_name: String,
    space: Option<u32>,
    register: Option<u32>,
    count: Option<u32>,
    resource: ResourceType,
    buffer: Option<Buffer>,
}

#[apply(kept)]
struct Function {
    name: String,
    symbol: String,
    kind: ShaderKind,
    dependencies: Vec<String>,
}

#[apply(kept)]
struct NamedRoot {
    name: String,
    local: bool,
    root_signature: String,
}

#[apply(kept)]
struct Unbound {
    buffer: Buffer,
}

/// What a program sees of a shader. Two builds that differ only in their code, names of locals or debug data have the same.
#[apply(kept)]
pub struct Interface {
    profile: Option<String>,
    /// The kind of program, and its model's two numbers.
    model: Option<(ShaderKind, u32, u32)>,
    format: Format,
    #[serde(skip_serializing_if = "is_default")]
    form: Form,
    digest: Option<DigestState>,
    stripped: bool,
    features: Option<Mask>,
    feature_level: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    interface_slots: u32,
    root_signature: Option<String>,
    entries: Vec<Entry>,
    bindings: Vec<Binding>,
    /// Direct3D 9's constants have no binding.
    constants: Vec<Unbound>,
    preshader_inputs: BTreeSet<String>,
    heap: Vec<heap::Access>,
    functions: Vec<Function>,
    subobjects: Vec<library::Declared>,
    library_root_signatures: Vec<NamedRoot>,
}

impl Interface {
    /// `with_usage` keeps which fields the code does not read. It fails on a damaged shader, which would pass for unchanged.
    pub fn of(file: &ShaderFile, with_usage: bool) -> Result<Self> {
        let shader = file.shader();
        if let Some(damage) = shader.diagnostics.iter().find(|found| found.severity == Severity::Error) {
            return Err(Error::malformed(format!("it is damaged: {}", damage.message)));
        }
        let is_library = shader.model.is_some_and(|model| model.kind == ShaderKind::LIBRARY);
        let heaps = (Features::RESOURCE_HEAP_INDEXING | Features::SAMPLER_HEAP_INDEXING).0;
        let mut all = shader.features.iter().chain(shader.functions.iter().map(|own| &own.features));
        let has_heap = shader.form == Form::Whole && all.any(|own| own.0 & heaps != 0);
        let mut heap = if has_heap { heap::accesses(&file.code()?.program) } else { Vec::new() };
        heap.sort();
        let mut bindings = Vec::from_iter(shader.bindings.iter().map(|own| Binding {
            name: own.name.clone(),
            id: own.name.is_none().then_some(own.id),
            type_name: own.type_name.clone(),
            space: own.space,
            register: own.register,
            count: own.count,
            resource: ResourceType { size: None, ..own.resource.clone() },
            buffer: None,
        }));
        let mut constants = Vec::new();
        for own in &shader.buffers {
            match own.binding.and_then(|at| bindings.get_mut(at)) {
                Some(binding) => binding.buffer = Some(Buffer::of(own, with_usage)),
                None => constants.push(Unbound { buffer: Buffer::of(own, with_usage) }),
            }
        }
        let function = |own: &model::Function| Function {
            name: own.name.clone(),
            symbol: own.mangled_name.clone(),
            kind: own.kind,
            dependencies: own.dependencies.clone(),
        };
        let named = |own: &NamedRootSignature| NamedRoot {
            name: own.name.clone(),
            local: own.local,
            root_signature: root_text(&own.root_signature),
        };
        Ok(Self {
            profile: shader.profile.clone(),
            model: shader.model.map(|model| (model.kind, model.version.major, model.version.minor)),
            format: shader.format,
            form: shader.form,
            digest: shader.digest.as_ref().map(|digest| digest.state),
            stripped: !shader.reflection,
            features: Mask::of(shader.features),
            feature_level: files::feature_level(file).map(String::from),
            interface_slots: shader.interfaces.as_ref().map_or(0, |own| own.slot_count),
            root_signature: shader.root_signature.as_ref().map(root_text),
            entries: shader.entries.iter().map(|own| Entry::of(own, is_library)).collect(),
            bindings,
            constants,
            preshader_inputs: files::preshader_inputs(file),
            heap,
            functions: shader.functions.iter().map(function).collect(),
            subobjects: library::declared(shader),
            library_root_signatures: shader.library_root_signatures.iter().map(named).collect(),
        })
    }

    /// A shader with this interface, and nothing else.
    pub(super) fn shader(&self) -> Result<Shader> {
        let binding = |own: &Binding| model::Binding {
            name: own.name.clone(),
            id: own.id.unwrap_or(0),
            type_name: own.type_name.clone(),
            space: own.space,
            register: own.register,
            count: own.count,
            resource: own.resource.clone(),
            ..Default::default()
        };
        let function = |own: &Function| model::Function {
            name: own.name.clone(),
            mangled_name: own.symbol.clone(),
            kind: own.kind,
            dependencies: own.dependencies.clone(),
            bindings: Vec::new(),
            payload_size: 0,
            attribute_size: 0,
            features: Features::default(),
            stages: Vec::new(),
            least_model: Version::default(),
        };
        let named = |own: &NamedRoot| {
            Ok(NamedRootSignature {
                name: own.name.clone(),
                local: own.local,
                root_signature: root_of(&own.root_signature)?,
            })
        };
        let bound = self.bindings.iter().enumerate().filter_map(|(at, own)| Some(own.buffer.as_ref()?.read(Some(at))));
        Ok(Shader {
            profile: self.profile.clone(),
            model: self.model.map(|(kind, major, minor)| ShaderModel { kind, version: Version { major, minor } }),
            format: self.format,
            form: self.form,
            digest: self.digest.map(|state| Digest {
                state,
                stored: String::new(),
                computed: String::new(),
                debug_variant: false,
            }),
            reflection: !self.stripped,
            features: Mask::read(self.features.as_ref())?,
            interfaces: Some(Interfaces {
                slot_count: self.interface_slots,
                classes: Vec::new(),
                instances: Vec::new(),
                slots: Vec::new(),
            }),
            root_signature: self.root_signature.as_deref().map(root_of).transpose()?,
            entries: self.entries.iter().map(Entry::read).collect::<Result<_>>()?,
            bindings: self.bindings.iter().map(binding).collect(),
            buffers: bound.chain(self.constants.iter().map(|own| own.buffer.read(None))).collect(),
            functions: self.functions.iter().map(function).collect(),
            library_root_signatures: self.library_root_signatures.iter().map(named).collect::<Result<_>>()?,
            ..Default::default()
        })
    }

    /// The changes of [`diff_files`](super::diff_files), but for those of the code and the build.
    pub fn diff(both @ [a, b]: [&Self; 2], is_same_code: bool) -> Result<Diff> {
        let shaders = [&a.shader()?, &b.shader()?];
        let mut diff = declarations(shaders);
        library::subobjects(&mut diff, both.map(|own| &own.subobjects[..]));
        files::feature_levels(&mut diff, both.map(|own| own.feature_level.as_deref()));
        files::preshaders(&mut diff, both.map(|own| &own.preshader_inputs));
        heap::compare(&mut diff, both.map(|own| &own.heap[..]), is_same_code);
        if !is_same_code {
            code::doubt_records(&mut diff, shaders);
        }
        Ok(diff)
    }
}
