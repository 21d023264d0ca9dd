//! The root signatures in a file: its own, its entries', and its subobjects'.

use crate::{
    base::{
        Error,
        d3d::{Property, PropertyValue},
        reader::Reader,
    },
    format::{
        container::{Container, PartName, SubobjectKind, SubobjectValue},
        root_signature::RootSignature,
    },
    model::{NamedRootSignature, Shader},
};

/// The serialised root signature in an entry's properties.
fn stored_bytes(properties: &[Property]) -> Option<Vec<u8>> {
    const TAG: u32 = 12;
    let PropertyValue::List(outer) = &properties.iter().find(|property| property.tag == TAG)?.value else {
        return None;
    };
    let [PropertyValue::List(bytes)] = outer.as_slice() else { return None };
    bytes.iter().map(|byte| if let PropertyValue::Number(byte) = byte { Some(*byte as u8) } else { None }).collect()
}

pub(super) fn join(shader: &mut Shader, container: &Container<'_>) {
    shader.root_signature =
        container.find_part(PartName::RTS0).and_then(|part| shader.salvage(part, part.root_signature()));
    for entry in &mut shader.entries {
        match stored_bytes(&entry.properties).map(|bytes| RootSignature::from_bytes(&bytes)) {
            Some(Err(error)) => shader
                .diagnostics
                .push(Error::malformed(format!("an entry's root signature: {}", error.message())).into()),
            read => entry.root_signature = read.and_then(Result::ok),
        }
    }
    let Some(part) = container.find_part(PartName::RDAT).filter(|_| !cfg!(dxlens_lean)) else { return };
    for subobject in shader.subobjects.clone() {
        let SubobjectValue::RootSignature { offset, size } = subobject.value else { continue };
        let bytes = container.bytes.get(offset..).and_then(|tail| tail.get(..size)).unwrap_or_default();
        if let Some(root_signature) = shader.salvage(part, RootSignature::read(Reader::new(bytes, offset))) {
            let local = subobject.kind == SubobjectKind::LOCAL_ROOT_SIGNATURE;
            shader.library_root_signatures.push(NamedRootSignature { name: subobject.name, local, root_signature });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Entry;

    /// No compiler at hand writes this tag. `DxilMetadataHelper.h` makes it a tuple of one array of bytes.
    #[test]
    fn an_entry_has_the_root_signature_in_its_property() {
        let root: RootSignature = "UAV(u3, space = 200)".parse().unwrap();
        let bytes = root.to_bytes().into_iter().map(|byte| PropertyValue::Number(byte.into())).collect();
        let property = Property { tag: 12, name: None, value: PropertyValue::List(vec![PropertyValue::List(bytes)]) };
        let mut shader =
            Shader { entries: vec![Entry { properties: vec![property], ..Entry::default() }], ..Shader::default() };
        join(&mut shader, &Container::of_loose(&[]));
        assert_eq!(shader.entries[0].root_signature, Some(root));
    }
}
