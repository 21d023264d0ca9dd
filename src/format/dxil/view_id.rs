//! `dx.viewIdState`: an array of words that says what each output depends on.
//!
//! It starts with the number of input components. Each output stream, and then the patch constants or primitives,
//! gives its number of components, a mask if the shader uses `SV_ViewID`, and one mask for each component read.

use super::Tree;
use crate::{
    base::{
        Result,
        d3d::{Dependencies, ShaderKind, SignatureKind, components},
        limits,
        reader::Reader,
    },
    format::bitcode::{Constant, Module, Type, ValueKind},
};

/// The decoded `dx.viewIdState`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ViewIdState {
    /// How many input components it covers.
    pub inputs: u32,
    /// How many output components, in each stream.
    pub outputs: [u32; 4],
    /// How many components of patch constants or primitives.
    pub patch_constants_or_primitives: u32,
    /// What depends on what.
    pub dependencies: Dependencies,
}

impl ViewIdState {
    /// Reads the state of a module of this stage, if it has one. Its layout depends on the module's view id flag.
    pub fn read(module: &Module, stage: ShaderKind, uses_view_id: bool) -> Result<Option<Self>> {
        let tree = Tree::new(module);
        let Some(node) = tree.named("dx.viewIdState").next() else { return Ok(None) };
        let Some(array) = node.fields::<1>("dx.viewIdState")?.first().and_then(|item| item.value()) else {
            return Ok(None);
        };
        let bytes: Vec<u8> = match (array.kind, module.ty(array.ty)) {
            (ValueKind::Constant(Constant::Data(run)), _) => {
                module.numbers(run).iter().flat_map(|&word| (word as u32).to_le_bytes()).collect()
            }
            // All counts are zero.
            (ValueKind::Constant(Constant::Null), Some(Type::Array(..))) => return Ok(Some(Self::default())),
            _ => return Ok(None),
        };
        let state = Self::decode(Reader::new(&bytes, 0), stage, uses_view_id);
        state.map(Some).map_err(|error| tree.malformed(format!("dx.viewIdState: {}", error.message())))
    }

    fn decode(mut reader: Reader<'_>, stage: ShaderKind, uses_view_id: bool) -> Result<Self> {
        let count = |reader: &mut Reader<'_>| {
            let count = reader.u32("component count")?;
            limits::SIGNATURE_ROWS.check(count.into()).map(|()| count)
        };
        let mask =
            |reader: &mut Reader<'_>, bits: u32| reader.bytes("mask", u64::from(bits.div_ceil(32)) * 4).map(components);
        let table = |reader: &mut Reader<'_>, rows: u32, bits| (0..rows).map(|_| mask(reader, bits)).collect();
        let table: &dyn Fn(&mut Reader<'_>, u32, u32) -> Result<Vec<_>> = &table;

        let inputs = count(&mut reader)?;
        let mut dependencies = Dependencies::default();
        let mut written = |reader: &mut Reader<'_>, signature, stream| -> Result<u32> {
            let bits = count(reader)?;
            if uses_view_id {
                dependencies.add_mask(signature, stream, mask(reader, bits)?);
            }
            dependencies.add_table(SignatureKind::Input, signature, stream, table(reader, inputs, bits)?);
            Ok(bits)
        };
        let mut outputs = [0; 4];
        for (bits, stream) in outputs.iter_mut().zip(0..if stage == ShaderKind::GEOMETRY { 4 } else { 1 }) {
            *bits = written(&mut reader, SignatureKind::Output, stream)?;
        }
        let patch_constants_or_primitives = match stage {
            ShaderKind::HULL | ShaderKind::MESH => written(&mut reader, SignatureKind::third(stage), 0)?,
            ShaderKind::DOMAIN => {
                let ([bits, ..], rows) = (outputs, count(&mut reader)?);
                let rows_read = table(&mut reader, rows, bits)?;
                dependencies.add_table(SignatureKind::PatchConstant, SignatureKind::Output, 0, rows_read);
                rows
            }
            _ => 0,
        };
        Ok(Self { inputs, outputs, patch_constants_or_primitives, dependencies })
    }
}
