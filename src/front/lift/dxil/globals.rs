//! Group-shared memory, statics and constant tables.

use super::{Reader, Value, types::Known};
use crate::{
    base::{Result, limits::deeper},
    format::{
        bitcode::{Constant, Type as Llvm, ValueId, ValueKind},
        dxil::{demangle, mangled_types},
    },
    front::lift::{
        layouts::{Key, Level},
        places::Address,
    },
    model::ir::{Effect, Numeric, Scalar, Storage, Type, Variable},
};

const GROUP_SHARED: u32 = 3;

impl Reader<'_> {
    pub(super) fn declare_globals(&mut self) -> Result<()> {
        for (position, global) in (0..).zip(&self.module.variables) {
            let (symbol, key) = (self.module.text(global.name), Key::Global(position));
            self.to.budget.spend(symbol.len())?;
            if self.globals.contains_key(&position) || symbol.starts_with("llvm.") {
                continue;
            }
            let is_guessed = self.to.layouts.level(key) == Level::Declared;
            let mut mangled = mangled_types(&symbol).first().copied().unwrap_or_default();
            mangled.is_signed = self.to.layouts.sign(key).unwrap_or(mangled.is_signed);
            mangled.is_bool &= is_guessed;
            let mut ty = self.convert(global.ty, &Known::from(mangled), false, 0)?;
            // The compiler flattens an array of vectors, and says so in its name.
            if let Type::Array(length, stride, element) = &ty
                && let Type::Numeric(scalar @ Numeric { columns: 1, .. }) = **element
                && is_guessed
                && symbol.contains(".v")
                && (2..=4).contains(&mangled.length)
                && mangled.columns == 0
                && length % mangled.length == 0
            {
                ty = Type::Numeric(Numeric { columns: mangled.length, ..scalar })
                    .array(length / mangled.length, stride * mangled.length);
            }
            let storage = match global.address_space {
                GROUP_SHARED => Storage::GroupShared,
                _ if global.constant => Storage::Constant,
                _ => Storage::Static,
            };
            let variable = self.to.add_variable(plain_name(&symbol), ty, storage);
            let mut initial = Vec::new();
            if let Some(value) = global.initializer.filter(|_| storage != Storage::GroupShared) {
                self.scalars_of(value, &mut initial, 0)?;
            }
            self.to.out.variables[variable].initial = initial;
            self.globals.insert(position, variable);
        }
        Ok(())
    }

    /// Adds the scalars of a constant. Nothing is added for one that is all zeros, unless it is a part of another.
    fn scalars_of(&self, id: ValueId, out: &mut Vec<(Scalar, u64)>, depth: u32) -> Result<()> {
        let Some(&value) = self.module.value(id) else { return Ok(()) };
        let (lengths, inner) = self.module.peel_arrays(value.ty)?;
        let (scalar, lanes) = self.lanes_of(inner).unwrap_or((Scalar::UINT, 1));
        let before = out.len();
        match value.kind {
            ValueKind::Constant(Constant::Integer(value)) => out.push((scalar, scalar.wrap(value as u64))),
            ValueKind::Constant(Constant::Float(bits)) => out.push((scalar, bits)),
            ValueKind::Constant(Constant::Data(bits)) => {
                out.extend(self.module.numbers(bits).iter().map(|&bits| (scalar, bits)))
            }
            ValueKind::Constant(Constant::Aggregate(parts)) => {
                self.module
                    .numbers(parts)
                    .iter()
                    .try_for_each(|&part| self.scalars_of(ValueId::new(part), out, deeper(depth)?))?;
            }
            _ if depth > 0 => {
                let is_struct = matches!(self.module.ty(inner), Some(Llvm::Struct { .. }));
                let each = if is_struct { self.data_layout.room(inner, 0)?.size / 4 } else { lanes };
                let count = lengths.iter().fold(u64::from(each), |count, &length| count.saturating_mul(length));
                self.to.budget.spend(usize::try_from(count.saturating_mul(16)).unwrap_or(usize::MAX))?;
                out.extend((0..count).map(|_| (scalar, 0)));
                return Ok(());
            }
            _ => {}
        }
        self.to.budget.spend(16 * (out.len() - before) + 1)
    }

    pub(super) fn global(&mut self, position: u32) -> Option<Value> {
        let variable = *self.globals.get(&position)?;
        let Variable { declared, storage, .. } = &self.to.out.variables[variable];
        let effect = if *storage == Storage::Constant { Effect::Fixed } else { Effect::Read };
        let ty = declared.ty.clone();
        Some(Value::Address(Address {
            key: Some(Key::Global(position)),
            ..Address::new(self.to.f.variable(variable), ty, effect)
        }))
    }
}

/// A symbol without its mangling. Where a vector or a struct was split, the number of the piece stays.
pub fn plain_name(symbol: &str) -> String {
    let mut pieces = symbol.split('.').filter(|piece| !matches!(*piece, "v" | "1dim" | "hca" | "i" | ""));
    let first = pieces.next().unwrap_or_default();
    let local = || first.trim_start_matches(['\u{1}', '?']).split('@').next().map(String::from);
    let name = demangle(first).or_else(local).unwrap_or_default();
    pieces.take(4).fold(name, |name, piece| format!("{name}_{piece}"))
}
