//! Fills the model from a container's DXIL modules.
//!
//! There are up to three. `DXIL` is what runs, so entries and resources come from it. `STAT` has the names and
//! layouts that were stripped from it, and `ILDB` has everything. Each stands in for one that is missing or damaged.

mod buffers;

use std::mem::take;

use super::{Scope, entry_stage, type_name};
use crate::{
    base::{
        DiagnosticKind, Result,
        d3d::{ComponentType, MinPrecision, ShaderFlags, ShaderKind, SignatureKind, Version},
    },
    format::{
        bitcode::{Module, TypeId},
        container::{Container, Part, PartName},
        dxil::{EntryPoint, Records, Resource, SignatureElement, Tree, ViewIdState, demangle, source},
    },
    model::{Binding, Element, Entry, FunctionAttribute, Shader},
};
use buffers::Buffers;

/// A module that could be read.
struct Source<'a> {
    part: Part<'a>,
    module: Module,
    records: Records,
}

impl<'a> Source<'a> {
    fn read(shader: &mut Shader, part: &Part<'a>) -> Option<Self> {
        let (bitcode, offset) = shader.salvage(part, part.bitcode())?;
        if let Ok(header) = part.program() {
            shader.model.get_or_insert(header.model);
            shader.dxil_version.get_or_insert(header.dxil_version);
        }
        let module = shader.salvage(part, Module::read(bitcode, offset))?;
        let records = shader.salvage(part, Records::read(&module))?;
        Some(Self { part: *part, module, records })
    }

    fn has_names(&self) -> bool {
        self.part.name != PartName::DXIL || self.records.resources.iter().any(|resource| !resource.name.is_empty())
    }
}

/// Returns whether any module could be read.
pub(super) fn join(shader: &mut Shader, container: &Container<'_>, scope: Scope) -> bool {
    let order = if scope != Scope::Everything {
        [PartName::STAT, PartName::DXIL, PartName::ILDB]
    } else {
        [PartName::DXIL, PartName::STAT, PartName::ILDB]
    };
    let mut parts = order.into_iter().filter_map(|name| container.find_part(name));
    let Some(mut program) = parts.find_map(|part| Source::read(shader, part)) else { return false };
    let mut reflection = None;
    if scope == Scope::Everything && program.part.name == PartName::DXIL {
        reflection = parts.find_map(|part| Source::read(shader, part));
    }
    shader.reflection = reflection.is_some() || program.has_names();
    read_entries(shader, &mut program);
    shader.payload_qualifiers = program.module.named("dx.dxrPayloadAnnotations").len() > 0;

    let resources = take(&mut program.records.resources);
    let declared = reflection.as_mut().map(|source| take(&mut source.records.resources));
    let named = reflection.as_ref().unwrap_or(&program);
    let tree = Tree::new(&named.module);
    let variables = read_bindings(shader, &program, resources, declared);
    let described = describe_types(shader, &tree, &variables);
    shader.salvage(&named.part, described);
    if scope != Scope::Interface {
        let laid_out = read_buffers(shader, &tree, &variables);
        shader.salvage(&named.part, laid_out);
    }
    if scope == Scope::Everything {
        // For validator 1.0 they are in `STAT` alone.
        read_dependencies(shader, if program.module.named("dx.viewIdState").len() > 0 { &program } else { named });
        // A debug module has the source, and it may not have been needed so far.
        let debug = parts.find(|part| part.name == PartName::ILDB).and_then(|part| Source::read(shader, part));
        let last = debug.as_ref().unwrap_or(named);
        if !cfg!(dxlens_lean) {
            shader.source = shader.salvage(&last.part, source(&last.module)).flatten();
        }
    }
    true
}

fn read_dependencies(shader: &mut Shader, program: &Source<'_>) {
    let uses_view_id = shader.flags.is_some_and(|flags| flags.contains(ShaderFlags::VIEW_ID));
    let state = ViewIdState::read(&program.module, program.records.model.kind, uses_view_id);
    if let (Some(Some(state)), [entry]) = (shader.salvage(&program.part, state), shader.entries.as_mut_slice()) {
        entry.dependencies = Some(state.dependencies);
    }
}

fn read_entries(shader: &mut Shader, program: &mut Source<'_>) {
    let records = &mut program.records;
    if let Some(header) = shader.model.replace(records.model).filter(|header| *header != records.model) {
        let message = format!("the program header says {header}, but the metadata says {}", records.model);
        shader.warn(DiagnosticKind::PROFILE_DIFFERS, &program.part, program.part.offset, message);
    }
    shader.compiler = records.compiler.take();
    shader.dxil_version = records.dxil_version.or(shader.dxil_version);
    shader.validator_version = records.validator_version;
    let flags = records.entry_points.first().and_then(|first| first.flags).unwrap_or_default();
    shader.flags = Some(flags);

    let is_library = records.model.kind == ShaderKind::LIBRARY;
    let context = Context {
        kind: records.model.kind,
        native_16_bit: has_native_16_bit(shader),
        usage_is_stored: !is_library && tracks_usage(shader),
    };
    for mut point in take(&mut records.entry_points) {
        if is_library && point.function.is_none() && point.name.is_empty() {
            shader.auto_binding_space = point.state.auto_binding_space;
            shader.properties = point.properties;
            continue;
        }
        if !is_library {
            point.flags.get_or_insert_default();
        }
        shader.entries.push(context.entry(point));
    }
}

/// Whether the compiler recorded which components and variables the code uses.
fn tracks_usage(shader: &Shader) -> bool {
    shader.validator_version.is_some_and(|version| version == Version::new(0, 0) || version >= Version::new(1, 5))
}

fn has_native_16_bit(shader: &Shader) -> bool {
    shader.flags.is_some_and(|flags| flags.contains(ShaderFlags::NATIVE_LOW_PRECISION))
}

/// What an entry's meaning depends on in the rest of its module.
struct Context {
    kind: ShaderKind,
    native_16_bit: bool,
    /// Whether an element with no usage mask is unused. If not, its use is unknown.
    usage_is_stored: bool,
}

impl Context {
    fn entry(&self, point: EntryPoint) -> Entry {
        let elements = |stored: Vec<_>| stored.into_iter().map(|element| self.element(element)).collect();
        let (name, mangled_name) = match demangle(&point.name) {
            Some(plain) => (plain, Some(point.name)),
            None => (point.name, None),
        };
        let mut entry = Entry {
            name: Some(name).filter(|name| !name.is_empty()),
            mangled_name,
            stage: entry_stage(point.kind.unwrap_or(self.kind)),
            state: point.state,
            flags: point.flags,
            attributes: point.attributes.into_iter().map(|(name, value)| FunctionAttribute { name, value }).collect(),
            properties: point.properties,
            inputs: elements(point.inputs),
            outputs: elements(point.outputs),
            ..Entry::default()
        };
        *entry.signature_mut(SignatureKind::third(entry.stage)) = elements(point.patch_constants_or_primitives);
        entry
    }

    fn element(&self, stored: SignatureElement) -> Element {
        let register = u32::try_from(stored.start_row).ok();
        Element {
            member: None,
            span: None,
            register_name: None,
            id: stored.id,
            semantic: stored.semantic,
            indices: stored.indices,
            stream: stored.stream,
            register,
            column: register.and(u32::try_from(stored.start_column).ok()),
            rows: stored.rows,
            columns: stored.columns,
            system_value: stored.system_value,
            component_type: stored.component_type,
            min_precision: match (stored.component_type.split_norm().0, self.native_16_bit) {
                (ComponentType::F16, false) => MinPrecision::FLOAT_16,
                (ComponentType::I16, false) => MinPrecision::INT_16,
                (ComponentType::U16, false) => MinPrecision::UINT_16,
                _ => MinPrecision::DEFAULT,
            },
            type_name: stored.component_type.hlsl(stored.columns, self.native_16_bit),
            interpolation: stored.interpolation,
            used_mask: stored.used_mask.or(self.usage_is_stored.then_some(0)),
            row_masks: None,
            dynamic_mask: stored.dynamic_mask,
            tags: stored.tags,
            part: None,
            offset: None,
            opens: None,
        }
    }
}

/// Lists the program's resources under the names that the reflection module `declared`, if there is one.
///
/// Returns the type of each binding's variable, as the module with the names numbers it.
fn read_bindings(
    shader: &mut Shader,
    program: &Source<'_>,
    mut resources: Vec<Resource>,
    mut declared: Option<Vec<Resource>>,
) -> Vec<Option<TypeId>> {
    let key = |resource: &Resource| (resource.ty.class, resource.id);
    resources.sort_by_cached_key(key);
    if let Some(declared) = &mut declared {
        declared.sort_by_cached_key(key);
    }
    let assigned = |number: u32| (number != u32::MAX).then_some(number);
    let part = program.part.name.to_string();
    let mut variables = Vec::with_capacity(resources.len());
    shader.bindings.reserve(resources.len());
    for mut resource in resources {
        if let Some(declared) = &mut declared {
            let twin = declared.binary_search_by_key(&key(&resource), key).ok().and_then(|at| declared.get_mut(at));
            resource.variable_type = twin.as_ref().and_then(|twin| twin.variable_type);
            if let Some(twin) = twin.filter(|twin| !twin.name.is_empty()) {
                resource.name = take(&mut twin.name);
            }
        }
        variables.push(resource.variable_type);
        shader.bindings.push(Binding {
            span: None,
            name: Some(resource.name).filter(|name| !name.is_empty()),
            space: assigned(resource.space),
            register: assigned(resource.lower_bound),
            count: assigned(resource.range_size),
            id: resource.id,
            type_name: String::new(),
            variable_type: None,
            listing: resource.ty.listing_names(),
            resource: resource.ty,
            tags: resource.tags,
            part: Some(part.clone()),
        });
    }
    variables
}

/// Gives every binding its HLSL type. One whose variable cannot be read is named after its kind.
fn describe_types(shader: &mut Shader, tree: &Tree<'_>, variables: &[Option<TypeId>]) -> Result<()> {
    let native_16_bit = has_native_16_bit(shader);
    let mut outcome = Ok(());
    for (binding, id) in shader.bindings.iter_mut().zip(variables) {
        let variable = id.map_or(Ok(Default::default()), |id| type_name::Variable::read(tree, id));
        let variable = variable.map_err(|error| outcome = Err(error)).unwrap_or_default();
        binding.type_name = type_name::of(&binding.resource, &variable, native_16_bit);
        binding.variable_type = variable.name;
    }
    outcome
}

/// Lays out every binding that is a buffer. One that cannot be laid out is left out.
///
/// A debug module does not say which variables are used.
fn read_buffers(shader: &mut Shader, tree: &Tree<'_>, variables: &[Option<TypeId>]) -> Result<()> {
    let buffers = Buffers::new(tree, tracks_usage(shader) && tree.named("llvm.dbg.cu").len() == 0)?;
    let mut outcome = Ok(());
    for (index, (binding, variable)) in shader.bindings.iter().zip(variables).enumerate() {
        match variable.map_or(Ok(None), |variable| buffers.of(index, binding, variable)) {
            Ok(buffer) => shader.buffers.extend(buffer),
            Err(error) => outcome = Err(error),
        }
    }
    outcome
}
