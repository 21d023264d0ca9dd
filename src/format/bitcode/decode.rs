//! The records of instructions.
//!
//! An operand counts back from the instruction's own value id. Where its type does not follow from another operand's,
//! and it is not yet defined, its type comes after it. A result's type is not stored if it can be worked out.

use std::collections::BTreeMap;

use super::{
    Access, BasicBlock, Body, Instruction, Module, Operation, Run, Type, TypeId, Value, ValueId, ValueKind,
    module::alignment_bytes, narrow, signed,
};
use crate::base::{Error, Result};

/// Types that an instruction has and no operand names: a kind, and its two parts.
pub(super) type MadeTypes = BTreeMap<(u8, u32, u32), TypeId>;

pub(super) struct Decoder<'m> {
    pub module: &'m mut Module,
    pub made: &'m mut MadeTypes,
    pub body: Body,
}

struct Record<'r>(&'r [u64]);

impl Record<'_> {
    #[inline]
    fn next(&mut self) -> Result<u64> {
        self.0
            .split_off_first()
            .copied()
            .ok_or_else(|| Error::malformed("an instruction's record has too few operands"))
    }

    fn or_zero(&mut self) -> u64 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    fn ty(&mut self) -> Result<TypeId> {
        self.next().map(TypeId::new)
    }

    fn order(&mut self, access: Access) -> Result<Access> {
        Ok(Access { ordering: self.next()? as u8, single_thread: self.next()? == 0, ..access })
    }

    fn access(&mut self, is_atomic: bool) -> Result<Access> {
        let access =
            Access { alignment: alignment_bytes(self.next()?), volatile: self.next()? != 0, ..Access::default() };
        if is_atomic { self.order(access) } else { Ok(access) }
    }
}

#[cold]
fn wrong_type() -> Error {
    Error::malformed("an instruction's operand has a type that the instruction cannot take")
}

impl Decoder<'_> {
    #[inline]
    fn next_id(&self) -> u32 {
        (self.module.values.len() + self.body.values.len()) as u32
    }

    /// Takes an operand whose type is known.
    #[inline]
    fn value(&mut self, record: &mut Record<'_>) -> Result<ValueId> {
        let id = self.next_id().wrapping_sub(record.next()? as u32);
        self.body.words.push(id);
        Ok(ValueId(id))
    }

    /// Takes an operand, and gives its type.
    #[inline]
    fn typed(&mut self, record: &mut Record<'_>) -> Result<TypeId> {
        let id = self.value(record)?;
        self.body.value(self.module, id).map_or_else(|| record.ty(), |value| Ok(value.ty))
    }

    /// The id of a type, which is added if the table lacks it.
    fn intern(&mut self, key: (u8, u32, u32), make: impl FnOnce(&mut Module) -> Type) -> TypeId {
        *self.made.entry(key).or_insert_with(|| {
            let ty = make(self.module);
            self.module.types.push(ty);
            TypeId(self.module.types.len() as u32 - 1)
        })
    }

    fn pointer(&mut self, target: TypeId, space: u32) -> TypeId {
        self.module
            .pointer_to(target, space)
            .unwrap_or_else(|| self.intern((0, target.0, space), |_| Type::Pointer(target, space)))
    }

    fn vector(&mut self, length: u32, element: TypeId) -> TypeId {
        self.intern((1, length, element.0), |_| Type::Vector(length, element))
    }

    fn boolean(&mut self) -> TypeId {
        self.intern((2, 0, 0), |_| Type::Integer(1))
    }

    /// The type of a struct's field, or of an array's or a vector's element.
    fn member(&self, ty: TypeId, index: Option<u64>) -> Result<TypeId> {
        match self.module.ty(ty) {
            Some(Type::Array(_, element) | Type::Vector(_, element)) => Some(element),
            Some(Type::Struct { fields: Some(fields), .. }) => {
                index.and_then(|at| self.module.numbers(fields).get(narrow(at) as usize)).map(|&id| TypeId::new(id))
            }
            _ => None,
        }
        .ok_or_else(wrong_type)
    }

    pub fn instruction(&mut self, code: u32, operands: &[u64], bit: u32) -> Result<()> {
        let start = self.body.words.len();
        let mut numbers = Vec::new();
        let (operation, ty) = self.operation(code, &mut Record(operands), &mut numbers)?;
        let result = ty.filter(|&ty| self.module.ty(ty) != Some(Type::Void)).map(|ty| {
            let id = ValueId(self.next_id());
            self.body.values.push(Value { ty, kind: ValueKind::Instruction(self.body.instructions.len() as u32) });
            id
        });
        let body = &mut self.body;
        let operands = Run { start: start as u32, length: (body.words.len() - start) as u32 };
        let stored = Run { start: body.words.len() as u32, length: numbers.len() as u32 };
        body.words.extend(numbers);
        body.instructions.push(Instruction { operation, result, bit, location: None, operands, numbers: stored });
        if matches!(operation, Operation::Return | Operation::Branch | Operation::Switch | Operation::Unreachable) {
            let first = body.blocks.last().map_or(0, |last| last.instructions.end);
            body.blocks.push(BasicBlock { instructions: first..body.instructions.len(), ..BasicBlock::default() });
        }
        Ok(())
    }

    /// Reads a record. Gives what the instruction does, and the type of its result.
    #[inline]
    fn operation(
        &mut self,
        code: u32,
        record: &mut Record<'_>,
        numbers: &mut Vec<u32>,
    ) -> Result<(Operation, Option<TypeId>)> {
        let start = self.body.words.len();
        let rotate = |body: &mut Body| body.words.get_mut(start..).unwrap_or_default().rotate_right(1);
        Ok(match code {
            2 => {
                let (ty, _) = (self.typed(record)?, self.value(record)?);
                (Operation::Binary(record.next()? as u8, record.or_zero() as u8), Some(ty))
            }
            3 => {
                let (_, ty) = (self.typed(record)?, record.ty()?);
                (Operation::Cast(record.next()? as u8), Some(ty))
            }
            43 => self.element_pointer(record)?,
            29 => {
                let (ty, ..) = (self.typed(record)?, self.value(record)?, self.typed(record)?);
                rotate(&mut self.body);
                (Operation::Select, Some(ty))
            }
            6 => {
                let (vector, _) = (self.typed(record)?, self.typed(record)?);
                (Operation::ExtractElement, Some(self.member(vector, None)?))
            }
            7 => (Operation::InsertElement, Some((self.typed(record)?, self.value(record)?, self.typed(record)?).0)),
            8 => {
                let (vector, _, mask) = (self.typed(record)?, self.value(record)?, self.typed(record)?);
                let Some(Type::Vector(length, _)) = self.module.ty(mask) else { return Err(wrong_type()) };
                (Operation::Shuffle, Some(self.vector(length, self.member(vector, None)?)))
            }
            9 | 28 => {
                let (compared, _, boolean) = (self.typed(record)?, self.value(record)?, self.boolean());
                let ty = if let Some(Type::Vector(length, _)) = self.module.ty(compared) {
                    self.vector(length, boolean)
                } else {
                    boolean
                };
                (Operation::Compare(record.next()? as u8, record.or_zero() as u8), Some(ty))
            }
            10 if record.0.is_empty() => (Operation::Return, None),
            10 => self.typed(record).map(|_| (Operation::Return, None))?,
            11 => {
                numbers.push(narrow(record.next()?));
                if !record.0.is_empty() {
                    numbers.push(narrow(record.next()?));
                    self.value(record)?;
                }
                (Operation::Branch, None)
            }
            12 => {
                let (.., default) = (record.ty()?, self.value(record)?, record.next()?);
                numbers.push(narrow(default));
                // A case's value has an absolute id.
                for &[value, target] in record.0.as_chunks().0 {
                    self.body.words.push(narrow(value));
                    numbers.push(narrow(target));
                }
                (Operation::Switch, None)
            }
            15 => (Operation::Unreachable, None),
            16 => {
                let ty = record.ty()?;
                for &[distance, source] in record.0.as_chunks().0 {
                    self.body.words.push(self.next_id().wrapping_sub(signed(distance) as u32));
                    numbers.push(narrow(source));
                }
                (Operation::Phi, Some(ty))
            }
            19 => {
                let (ty, _, count, flags) = (record.ty()?, record.ty()?, record.next()?, record.next()?);
                // Bit 6 says that the type is the variable's, not its address's.
                let ty = if flags & 64 != 0 { ty } else { self.module.pointee(ty).ok_or_else(wrong_type)? };
                self.body.words.push(narrow(count));
                (Operation::Allocate(ty, alignment_bytes(flags & 31)), Some(self.pointer(ty, 0)))
            }
            20 | 41 => {
                let address = self.typed(record)?;
                let has_type = record.0.len() % 2 == 1;
                let ty = if has_type { record.ty()? } else { self.module.pointee(address).ok_or_else(wrong_type)? };
                (Operation::Load(record.access(code == 41)?), Some(ty))
            }
            44 | 45 => {
                self.typed(record)?;
                self.typed(record)?;
                rotate(&mut self.body);
                (Operation::Store(record.access(code == 45)?), None)
            }
            26 => {
                let whole = self.typed(record)?;
                numbers.extend(record.0.iter().copied().map(narrow));
                (
                    Operation::ExtractValue,
                    Some(record.0.iter().try_fold(whole, |ty, &index| self.member(ty, Some(index)))?),
                )
            }
            27 => {
                let (whole, _) = (self.typed(record)?, self.typed(record)?);
                numbers.extend(record.0.iter().copied().map(narrow));
                (Operation::InsertValue, Some(whole))
            }
            34 => self.call(record)?,
            36 => (Operation::Fence(record.order(Access::default())?), None),
            46 => {
                let (_, ty, _) = (self.typed(record)?, self.typed(record)?, self.value(record)?);
                let access = Access { volatile: record.next()? != 0, ..Access::default() };
                let (access, boolean) = (record.order(access)?, self.boolean());
                let pair = |module: &mut Module| Type::Struct {
                    name: None,
                    fields: Some(module.pools.add_numbers(&[ty.0.into(), boolean.0.into()])),
                    packed: false,
                };
                (
                    Operation::CompareExchange(access, record.or_zero() as u8, record.or_zero() != 0),
                    Some(self.intern((3, ty.0, 0), pair)),
                )
            }
            38 => {
                let (address, _, operation) = (self.typed(record)?, self.value(record)?, record.next()?);
                let access = Access { volatile: record.next()? != 0, ..Access::default() };
                (
                    Operation::AtomicUpdate(record.order(access)?, operation as u8),
                    Some(self.module.pointee(address).ok_or_else(wrong_type)?),
                )
            }
            _ => return Err(Error::malformed(format!("instruction code {code} is not one that DXIL allows"))),
        })
    }

    fn element_pointer(&mut self, record: &mut Record<'_>) -> Result<(Operation, Option<TypeId>)> {
        let (in_bounds, source, base) = (record.next()? != 0, record.ty()?, self.typed(record)?);
        let Some(Type::Pointer(_, space)) = self.module.ty(base) else { return Err(wrong_type()) };
        // The first index steps over whole objects.
        let mut ty = None;
        while !record.0.is_empty() {
            self.typed(record)?;
            let index =
                self.body.words.last().and_then(|&id| self.body.value(self.module, ValueId(id))?.integer(self.module));
            ty = Some(ty.map_or(Ok(source), |ty| self.member(ty, index.map(|index| index as u64)))?);
        }
        Ok((Operation::ElementPointer(in_bounds, source), Some(self.pointer(ty.unwrap_or(source), space))))
    }

    #[inline]
    fn call(&mut self, record: &mut Record<'_>) -> Result<(Operation, Option<TypeId>)> {
        const HAS_TYPE: u32 = 1 << 15;
        let (attributes, convention) = (narrow(record.next()?), narrow(record.next()?));
        let stated = if convention & HAS_TYPE != 0 { Some(record.ty()?) } else { None };
        let callee = self.typed(record)?;
        let ty = stated.or_else(|| self.module.pointee(callee)).ok_or_else(wrong_type)?;
        let Some(Type::Function { result, parameters, variadic }) = self.module.ty(ty) else {
            return Err(wrong_type());
        };
        for _ in 0..self.module.numbers(parameters).len() {
            self.value(record)?;
        }
        while variadic && !record.0.is_empty() {
            self.typed(record)?;
        }
        Ok((Operation::Call(attributes, convention, ty), Some(result)))
    }
}
