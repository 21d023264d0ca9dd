//! LLVM's own instructions.

use super::{Reader, Value, body::Ahead, globals::plain_name, types::Known};
use crate::{
    format::{
        bitcode::{Constant, Instruction, Operation, Type as Llvm, TypeId, ValueId, ValueKind},
        dxil::DxCall,
    },
    front::lift::{Lifter, offsets::Sum, places::Address},
    model::ir::{Data, Effect, Node, Numeric, Op, Ref, Scalar, Storage, Type},
};

impl Reader<'_> {
    /// `None` if it cannot be expressed.
    pub(super) fn instruction(&mut self, at: usize, instruction: &Instruction, ahead: &Ahead) -> Option<Value> {
        let operands = Vec::from_iter(self.body.operands(instruction));
        let result = instruction.result.and_then(|id| self.type_of(id));
        let (ty, count) = result.and_then(|ty| self.lanes_of(ty)).unwrap_or_default();
        let lanes = match (instruction.operation, &operands[..]) {
            (Operation::Call(..), [callee, arguments @ ..]) => {
                return match (DxCall::of(self.module, self.body, instruction), self.module.value(*callee)?.kind) {
                    (Some(call), _) => self.operation(at, instruction, call, ahead),
                    _ if self.callee(instruction).starts_with(b"llvm.dbg.")
                        || self.callee(instruction).starts_with(b"llvm.lifetime.") =>
                    {
                        Some(Value::Unknown)
                    }
                    (_, ValueKind::Function(function)) => self.call(function, arguments, ty),
                    _ => None,
                };
            }
            (Operation::Binary(code, flags), &[a, b]) => {
                let operands = [self.widened(a, matches!(code, 4 | 6 | 9))?, self.widened(b, matches!(code, 4 | 6))?];
                let lanes = self.to.lanewise(&operands, |this, args| this.binary(code, flags, ty, args))?;
                if matches!(code, 3 | 5 | 8 | 10..) { lanes } else { self.narrowed(lanes, result?) }
            }
            (Operation::Compare(predicate, flags), &[a, b]) => {
                let operands = [self.widened(a, predicate >= 38)?, self.widened(b, predicate >= 38)?];
                self.to.lanewise(&operands, |this, args| this.compare(predicate, flags, args))?
            }
            (Operation::Cast(_), &[a]) if count == 0 => {
                return Some(self.value(a)).filter(|value| !matches!(value, Value::Unknown | Value::Lanes(_)));
            }
            (Operation::Cast(code), &[a]) if self.lanes_of(self.type_of(a)?)?.1 == count => {
                let operands = [self.widened(a, matches!(code, 2 | 6))?];
                let lanes = self.to.lanewise(&operands, |this, args| this.cast(code, ty, *args.first()?))?;
                self.narrowed(lanes, result?)
            }
            (Operation::Select, &[test, a, b]) if count == 0 && self.lane_types(result?).is_none() => {
                return self.select_address(test, [a, b], result?);
            }
            (Operation::Select, _) => self.each(&operands, |this, args| {
                let ty = args.iter().skip(1).map(|&arg| this.f.ty(arg).with_sign(false)).find(|&ty| ty != Scalar::Void);
                Some(ty.map_or(Ref::default(), |ty| this.f.apply(Op::Select, ty, args)))
            })?,
            (Operation::ExtractValue, &[whole]) => {
                let (lanes, member) = (self.lanes(whole)?, *self.body.numbers(instruction).first()? as usize);
                let start: u32 = self
                    .module
                    .fields(self.type_of(whole)?)
                    .take(member.min(16))
                    .map(|field| self.lanes_of(field).map_or(1, |lanes| lanes.1))
                    .sum();
                let lanes = Vec::from_iter(
                    (start..start + count).map(|at| lanes.get(at as usize).copied().unwrap_or_default()),
                );
                lanes.iter().for_each(|lane| self.to.f.nodes[lane.node].origins.extend(self.to.f.origin));
                lanes
            }
            (Operation::ExtractElement, &[vector, index]) => {
                let (lanes, index) = (self.lanes(vector)?, *self.lanes(index)?.first()?);
                vec![match self.to.f.integer(index) {
                    Some(index) => lanes.get(index as usize).copied().unwrap_or_default(),
                    None => {
                        let whole =
                            self.to.f.add(Node::new(Op::Copy, ty, vec![lanes.clone()]).wide(lanes.len() as u32));
                        let element = self.to.index(whole.whole(), index);
                        self.to.f.add(Node { effect: Effect::Pure, ..Node::scalar(Op::Load, ty, &[element]) })
                    }
                }]
            }
            (Operation::InsertElement, &[vector, element, index]) => {
                let (lanes, element, index) =
                    (self.lanes(vector)?, *self.lanes(element)?.first()?, *self.lanes(index)?.first()?);
                let chosen = (0..).zip(lanes).map(|(at, old)| match self.to.f.integer(index) {
                    Some(index) => {
                        if index == at {
                            element
                        } else {
                            old
                        }
                    }
                    None => {
                        let at = self.to.f.constant(self.to.f.ty(index), at as u64);
                        let is_here = self.to.f.apply(Op::Equal, Scalar::Bool, &[index, at]);
                        self.to.f.apply(Op::Select, ty, &[is_here, element, old])
                    }
                });
                chosen.collect()
            }
            (Operation::Shuffle, &[a, b, mask]) => {
                let both = [self.lanes(a)?, self.lanes(b)?].concat();
                self.lanes(mask)?
                    .into_iter()
                    .map(|at| self.to.f.integer(at).and_then(|at| both.get(at as usize).copied()).unwrap_or_default())
                    .collect()
            }
            (Operation::Allocate(stored, _), _) => {
                let name = self
                    .local(instruction.result?)
                    .and_then(|local| self.body.names.get(local))
                    .map(|&name| plain_name(&self.module.text(name)));
                let ty = self.local_type(stored, ahead.passed.get(&instruction.result?).copied())?;
                let variable = self.to.add_variable(name.unwrap_or_default(), ty.clone(), Storage::Local);
                return Some(Value::Address(Address::new(self.to.f.variable(variable), ty, Effect::Read)));
            }
            (Operation::ElementPointer(_, pointee), [base, indices @ ..]) => {
                let mut indices =
                    indices.iter().map(|&id| self.lanes(id)?.first().copied()).collect::<Option<Vec<_>>>()?;
                if self.attached(at, "dx.nonuniform").is_some() {
                    let dynamic =
                        indices.iter_mut().filter(|index| self.to.f.integer(**index).is_none()).collect::<Vec<_>>();
                    dynamic.into_iter().for_each(|index| *index = self.to.index_of(*index, true));
                }
                let address = self.address(*base)?;
                return self.element_pointer(address, pointee, &indices);
            }
            (Operation::Load(_), &[address]) => return self.loaded(address, result?),
            (Operation::Store(_), &[value, address]) if self.lanes_of(self.type_of(value)?).is_none() => {
                let address = self.address(address)?;
                self.store_whole(value, &address).map(|()| Vec::new())?
            }
            (Operation::Store(_), &[value, address]) => {
                let (address, scalar) = (self.address(address)?, self.lanes_of(self.type_of(value)?)?.0);
                let lanes = self.lanes(value)?;
                self.to.write_lanes(&address, &lanes, scalar);
                Vec::new()
            }
            (Operation::AtomicUpdate(_, code), &[address, value]) => {
                let (address, mut value) = (self.address(address)?, *self.lanes(value)?.first()?);
                if code == 2 {
                    value = self.to.f.apply(Op::Negate, ty, &[value]);
                }
                // LLVM's codes, as DXIL's.
                let atomic =
                    crate::front::lift::buffers::atomic(*[8, 0, 0, 1, -1, 2, 3, 5, 4, 7, 6].get(usize::from(code))?)?;
                vec![self.to.atomic(&address, atomic, &[value], ty)]
            }
            (Operation::CompareExchange(..), &[address, expected, value]) => {
                let (address, values) =
                    (self.address(address)?, [*self.lanes(expected)?.first()?, *self.lanes(value)?.first()?]);
                let before = self.to.atomic(
                    &address,
                    crate::front::lift::buffers::COMPARE_EXCHANGE,
                    &values,
                    self.lanes_of(self.type_of(value)?)?.0,
                );
                vec![before, self.to.f.apply(Op::Equal, Scalar::Bool, &[before, values[0]])]
            }
            _ => return None,
        };
        Some(Value::Lanes(lanes))
    }

    /// A matrix lies in memory column by column for a function that it is passed to, and otherwise as its value does.
    fn local_type(&mut self, stored: TypeId, passed: Option<TypeId>) -> Option<Type> {
        let passed = passed.filter(|&ty| self.matrix_rows(ty).is_some());
        let known =
            if passed.is_none() && self.matrix_rows(stored).is_some() { Known::row_major() } else { Known::default() };
        Some(match self.convert(passed.unwrap_or(stored), &known, false, 0).ok()? {
            Type::Numeric(long @ Numeric { rows: 0, columns: 5.., .. }) if self.records.model.version.minor < 9 => {
                Type::Numeric(Numeric { columns: 1, ..long }).array(long.columns, long.size)
            }
            ty => ty,
        })
    }

    /// The compiler ends the life of an array by storing a whole undefined one, or zeros.
    fn store_whole(&mut self, value: ValueId, address: &Address) -> Option<()> {
        let value = self.body.value(self.module, value)?;
        if value.kind == ValueKind::Constant(Constant::Null) {
            let scalar = self.lanes_of(self.module.peel_arrays(value.ty).ok()?.1)?.0;
            let count = Some(self.data_layout.room(value.ty, 0).ok()?.size / self.to.size_of(scalar))
                .filter(|&count| count <= 1024)?;
            let zeros = vec![self.to.f.constant(scalar, 0); count as usize];
            self.to.write_lanes(address, &zeros, scalar);
        }
        matches!(value.kind, ValueKind::Constant(Constant::Null | Constant::Undefined)).then_some(())
    }

    fn address(&mut self, id: ValueId) -> Option<Address> {
        if let Value::Address(address) = self.value(id) { Some(address) } else { None }
    }

    /// An operand's lanes. With `is_signed`, an integer of an odd width has its sign in the bits above.
    fn widened(&mut self, id: ValueId, is_signed: bool) -> Option<Vec<Ref>> {
        let (lanes, mask) = (self.lanes(id)?, self.mask(self.type_of(id)?));
        let (&[value], true) = (&lanes[..], is_signed && mask != u64::MAX) else { return Some(lanes) };
        let ty = Scalar::Uint(if mask >> 32 == 0 { 32 } else { 64 });
        let spare = self.to.f.constant(ty, (u32::from(ty.bits()) - mask.count_ones()).into());
        let raised = self.to.f.apply(Op::ShiftLeft, ty, &[value, spare]);
        Some(vec![self.to.f.add(Node::scalar(Op::ShiftRight, ty, &[raised, spare]).signed(true))])
    }

    fn narrowed(&mut self, lanes: Vec<Ref>, ty: TypeId) -> Vec<Ref> {
        let (&[value], true) = (&lanes[..], self.mask(ty) != u64::MAX) else { return lanes };
        let mask = self.to.f.constant(self.to.f.ty(value), self.mask(ty));
        vec![self.to.f.apply(Op::BitAnd, self.to.f.ty(mask), &[value, mask])]
    }

    /// Applies `each` lane by lane. An operand with one lane goes to all.
    fn each(
        &mut self,
        operands: &[ValueId],
        each: impl Fn(&mut Lifter<'_>, &[Ref]) -> Option<Ref>,
    ) -> Option<Vec<Ref>> {
        let operands = operands.iter().map(|&id| self.lanes(id)).collect::<Option<Vec<_>>>()?;
        self.to.lanewise(&operands, each)
    }

    fn select_address(&mut self, test: ValueId, [a, b]: [ValueId; 2], ty: TypeId) -> Option<Value> {
        let (test, first, second) = (*self.lanes(test)?.first()?, self.address(a)?, self.address(b)?);
        let step = self.data_layout.room(self.module.pointee(ty)?, 0).ok()?.size;
        let args = [test, self.steps_into(first.object, &first, step)?, self.steps_into(first.object, &second, step)?];
        let index = self.to.f.apply(Op::Select, Scalar::UINT, &args);
        Some(Value::Address(Address { offset: Sum { terms: vec![(index, step.into())], constant: 0 }, ..first }))
    }

    fn loaded(&mut self, address: ValueId, ty: TypeId) -> Option<Value> {
        let address = self.address(address)?;
        let variable = if let Data::Variable(variable) = self.to.f.nodes[address.object.node].data {
            Some(variable)
        } else {
            None
        };
        if let Some(variable) = variable.filter(|variable| self.to.resources.by_variable.contains_key(variable)) {
            let step = self
                .data_layout
                .room(ty, 0)
                .ok()
                .filter(|_| matches!(self.module.ty(ty), Some(Llvm::Struct { .. })))?
                .size;
            return Some(Value::Handle(self.to.bound(variable, &address.offset.split(step).0, false)));
        }
        let (scalar, count) = self.lanes_of(ty)?;
        // The compiler's own zeros, by which it keeps a branch or a line.
        if variable.is_some_and(|variable| self.is_placeholder(variable)) {
            return Some(Value::Lanes(vec![self.to.f.constant(scalar, 0)]));
        }
        Some(Value::Lanes(
            (0..count).map(|at| self.to.read(&address.plus(at * self.to.size_of(scalar)), scalar)).collect(),
        ))
    }

    fn is_placeholder(&self, variable: usize) -> bool {
        let variable = &self.to.out.variables[variable];
        variable.storage == Storage::Constant && variable.initial.is_empty()
    }
}
