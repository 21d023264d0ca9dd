//! Says which binding, field or element each variable and member is.

use std::collections::HashMap;

use crate::{
    base::d3d::SignatureKind,
    model::{
        Element, Field, Shader,
        ir::{Data, Module, Role, Storage, Type},
        program::Declared,
    },
};

/// Each field with its number, where those in a struct are numbered after it.
fn numbered(fields: &[Field], first: usize) -> impl Iterator<Item = (usize, &Field)> {
    fn count(field: &Field) -> usize {
        1 + field.fields.iter().map(count).sum::<usize>()
    }
    fields.iter().scan(first, |next, field| Some((std::mem::replace(next, *next + count(field)), field)))
}

fn struct_in(ty: &Type) -> Option<usize> {
    match ty {
        Type::Array(.., element) | Type::Object(_, element, _) => struct_in(element),
        Type::Struct(id) => Some(*id),
        _ => None,
    }
}

/// Notes that an item is a field, and likewise for its members.
fn note_field(module: &mut Module, item: Data, buffer: usize, (field, own): (usize, &Field)) {
    note_members(module, &item, buffer, numbered(&own.fields, field + 1));
    module.subjects.entry(item).or_default().push(Declared::Field { buffer, field });
}

/// The members of a layout that was made up have other names than the fields, and so are none of them.
fn note_members<'f>(module: &mut Module, item: &Data, buffer: usize, fields: impl Iterator<Item = (usize, &'f Field)>) {
    let Some(owner) = module.item(item).and_then(|declared| struct_in(&declared.ty)) else { return };
    let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
    let members = module.structs[owner].members.iter().enumerate().rev();
    members.for_each(|(at, member)| by_name.entry(member.name.clone()).or_default().push(at));
    for field in fields.filter(|field| field.1.size > 0) {
        let Field { name, type_name, .. } = field.1;
        let other = if name.is_empty() { Some("bits") } else { (name == type_name).then_some("base") };
        let at = [Some(&**name), other].into_iter().flatten().find_map(|name| by_name.get_mut(name)?.pop());
        at.into_iter().for_each(|at| note_field(module, Data::Member(owner, at), buffer, field));
    }
}

/// The stored elements that one is declared for. An array may join the rows that follow its first.
pub(super) fn of_element(shader: &Shader, entry: usize, signature: SignatureKind, declared: &Element) -> Vec<Declared> {
    let stored = shader.entries.get(entry).map_or(&[][..], |own| own.signature(signature));
    let is_joined = |own: &Element| {
        let first = own.register.zip(own.column).map(|(row, column)| row.saturating_mul(4).saturating_add(column));
        declared.rows > own.rows && own.stream == declared.stream && first.is_some_and(|first| declared.holds(first))
    };
    let found = stored.iter().enumerate().filter(|(_, own)| own.id == declared.id || is_joined(own));
    found.map(|(element, _)| Declared::Element { entry, signature, element }).collect()
}

/// Notes all but the elements and the later bindings of a joined array, which are noted where they are declared.
pub(super) fn note(shader: &Shader, module: &mut Module) {
    let (mut bound, mut uniforms) = (HashMap::new(), HashMap::<String, Vec<usize>>::new());
    for (id, variable) in module.variables.iter().enumerate() {
        if let Storage::Resource(binding) | Storage::Block(binding) = variable.storage {
            module.subjects.entry(Data::Variable(id)).or_default().insert(0, Declared::Binding { binding });
            bound.insert(binding, id);
        } else if variable.storage == Storage::Uniform {
            uniforms.entry(variable.declared.name.clone()).or_default().push(id);
        }
    }
    for (buffer, own) in shader.buffers.iter().enumerate() {
        match (own.binding.and_then(|binding| bound.get(&binding).copied()), &own.fields[..]) {
            // The one variable of a `ConstantBuffer<T>`, or the element of a structured buffer.
            (Some(id), [only])
                if !matches!(module.variables[id].storage, Storage::Block(_))
                    && (only.shape.is_none() || only.name == "$Element") =>
            {
                note_field(module, Data::Variable(id), buffer, (0, only));
            }
            (Some(id), fields) => note_members(module, &Data::Variable(id), buffer, numbered(fields, 0)),
            (None, fields) => {
                for field in numbered(fields, 0) {
                    // One that lies in several register sets may be declared once for each.
                    let ids = uniforms.get(&field.1.name).into_iter().flatten().take(3);
                    ids.for_each(|&id| note_field(module, Data::Variable(id), buffer, field));
                }
            }
        }
    }
    for (at, function) in module.functions.iter().enumerate().filter(|pair| !pair.1.declared.semantic.is_empty()) {
        if let Role::Entry(entry) = function.role
            && shader.entries.get(entry).is_some_and(|own| own.outputs.len() == 1)
        {
            let only = Declared::Element { entry, signature: SignatureKind::Output, element: 0 };
            module.subjects.insert(Data::Function(at), vec![only]);
        }
    }
}
