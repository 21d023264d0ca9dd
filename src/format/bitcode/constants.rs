//! Values, and the constants among them.

use super::{
    Constant, Module, Pools, Type, TypeId, Value, ValueId, ValueKind, signed,
    stream::{BlockHeader, Stream},
};
use crate::base::Result;

pub(super) fn read(
    stream: &mut Stream<'_>,
    header: BlockHeader,
    values: &mut Vec<Value>,
    pools: &mut Pools,
) -> Result<()> {
    const SET_TYPE: u32 = 1;
    const C_STRING: u32 = 9;
    const IN_BOUNDS_ELEMENT_POINTER: u32 = 20;
    let mut ty = TypeId(u32::MAX);
    stream.each_record(header, |stream, code| {
        let operands = stream.operands();
        let constant = match code {
            SET_TYPE => return stream.leading("a constant's type").map(|([id], _)| ty = TypeId::new(id)),
            2 => Constant::Null,
            3 => Constant::Undefined,
            4 => stream.leading("an integer").map(|([value], _)| Constant::Integer(signed(value)))?,
            6 => stream.leading("a float").map(|([bits], _)| Constant::Float(bits))?,
            7 => Constant::Aggregate(pools.add_numbers(operands)),
            8 | 22 => Constant::Data(pools.add_numbers(operands)),
            C_STRING => Constant::Data(pools.add_numbers(&[operands, &[0]].concat())),
            11 => {
                let ([opcode, _, value], _) = stream.leading("a cast")?;
                Constant::Cast(super::narrow(opcode), ValueId::new(value))
            }
            12 | IN_BOUNDS_ELEMENT_POINTER => {
                // Pairs of a type and a value, perhaps after the type pointed to.
                let ids: Vec<u64> = operands.iter().skip(operands.len() % 2 + 1).step_by(2).copied().collect();
                let in_bounds = code == IN_BOUNDS_ELEMENT_POINTER;
                Constant::ElementPointer { in_bounds, operands: pools.add_numbers(&ids) }
            }
            code => Constant::Other(code, pools.add_numbers(operands)),
        };
        values.push(Value { ty, kind: ValueKind::Constant(constant) });
        Ok(())
    })
}

impl Value {
    /// The value of an integer constant, sign-extended.
    #[inline]
    pub fn integer(&self, module: &Module) -> Option<i64> {
        match self.kind {
            ValueKind::Constant(Constant::Integer(value)) => Some(value),
            ValueKind::Constant(Constant::Null) => matches!(module.ty(self.ty)?, Type::Integer(_)).then_some(0),
            _ => None,
        }
    }

    /// The value of a `float` or `double` constant.
    pub fn float(&self, module: &Module) -> Option<f64> {
        match (self.kind, module.ty(self.ty)?) {
            (ValueKind::Constant(Constant::Null), Type::Float | Type::Double) => Some(0.0),
            (ValueKind::Constant(Constant::Float(bits)), Type::Float) => Some(f32::from_bits(bits as u32).into()),
            (ValueKind::Constant(Constant::Float(bits)), Type::Double) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}
