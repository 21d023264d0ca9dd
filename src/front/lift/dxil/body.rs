//! Walks a function's blocks, and keeps what each LLVM value has become.

use std::collections::HashMap;

use super::{Reader, Value};
use crate::{
    base::{Error, Result, limits},
    format::{
        bitcode::{Constant, Instruction, Metadata, MetadataId, Operation, Type as Llvm, TypeId, ValueId, ValueKind},
        dxil::{DxCall, constant_fields},
    },
    front::lift::{offsets::Sum, places::Address},
    model::ir::{Arena, Data, Hint, Node, Op, Ref, Scalar, graph::reverse_postorder},
};

/// What the instructions after one say about it.
#[derive(Default)]
pub struct Ahead {
    /// The annotation of each handle.
    pub annotations: HashMap<ValueId, [u32; 2]>,
    /// What a function that is given an address takes it for.
    pub passed: HashMap<ValueId, TypeId>,
}

impl<'m> Reader<'m> {
    /// `first` is the position of its first instruction in the whole program. Gives that of the next function's.
    pub(super) fn read_body(&mut self, first: usize) -> Result<usize> {
        let body = self.body;
        let successors: Arena<Vec<usize>> = body
            .blocks
            .iter()
            .map(|block| body.successors(block).iter().map(|&next| next as usize).collect())
            .collect();
        let mut order = reverse_postorder(successors.len(), |block| &successors[block]);
        let mut numbers: Arena<Option<usize>> = Arena::filled(successors.len());
        order.iter().enumerate().for_each(|(number, &block)| numbers[block] = Some(number));
        for block in successors.ids().filter(|_| self.to.is_survey) {
            if numbers[block].is_none() {
                numbers[block] = Some(order.len());
                order.push(block);
            }
        }
        self.to.f.blocks = Arena::filled(order.len());
        let (ahead, positions) = self.look_ahead(first);
        let (mut phis, mut exits) = (Vec::new(), Vec::new());
        for (number, &block) in order.iter().enumerate() {
            let next = successors[block].iter().map(|&next| numbers[next]).collect::<Option<_>>();
            self.to.f.blocks[number].successors = next.ok_or_else(|| Error::malformed("a branch leads to no block"))?;
            let range = body.blocks.get(block).map(|block| block.instructions.clone()).unwrap_or_default();
            self.to.f.cursor = number;
            for (at, instruction) in range.clone().zip(body.instructions.get(range.clone()).unwrap_or_default()) {
                let (before, ty) = (self.to.f.nodes.len(), instruction.result.and_then(|id| self.type_of(id)));
                self.to.f.origin = Some(positions[at]);
                let value = match instruction.operation {
                    _ if at + 1 == range.end => {
                        exits.push((number, at, instruction));
                        continue;
                    }
                    _ if self.to.is_survey && self.pass_over(instruction, ty).is_some() => continue,
                    Operation::Phi => {
                        self.phi(instruction, &numbers).inspect(|value| phis.push((instruction, value.clone())))
                    }
                    _ => self.instruction(at, instruction, &ahead),
                };
                let value = if self.to.is_survey { self.follow(at, instruction, &ahead, value) } else { value };
                let value = value.unwrap_or_else(|| self.unexpressed_instruction(instruction, ty));
                self.to.budget.spend(
                    32 * (1 + self.to.f.nodes.len() - before)
                        + if let Value::Lanes(lanes) = &value { lanes.len() } else { 0 },
                )?;
                instruction
                    .result
                    .and_then(|id| self.local(id))
                    .into_iter()
                    .for_each(|local| self.values[local] = value.clone());
            }
        }
        if self.to.is_survey {
            self.end_survey();
            return Ok(positions[body.instructions.len()]);
        }
        self.fill_phis(phis, &numbers);
        for (number, at, instruction) in exits {
            (self.to.f.cursor, self.to.f.origin) = (number, Some(positions[at]));
            self.exit(at, instruction).ok_or_else(|| Error::malformed("a block does not end as a block must"))?;
        }
        self.name_values();
        self.to.f.sweep(Arena::filled(self.to.f.nodes.len()));
        Ok(positions[body.instructions.len()])
    }

    /// Also gives each instruction's position in the whole program, where debug intrinsics do not count.
    fn look_ahead(&mut self, first: usize) -> (Ahead, Arena<usize>) {
        let (body, mut ahead, mut positions, mut next) = (self.body, Ahead::default(), Arena::default(), first);
        self.taken = Arena::filled(body.values.len());
        for instruction in &body.instructions {
            positions.add(next);
            next += usize::from(!self.callee(instruction).starts_with(b"llvm.dbg."));
            let mask = match (instruction.operation, body.numbers(instruction)) {
                (Operation::ExtractValue, [member, ..]) => 1 << (member & 31),
                (Operation::Phi | Operation::Select, _) => 15,
                _ => 0,
            };
            body.operands(instruction)
                .filter(|_| mask != 0)
                .for_each(|id| self.local(id).into_iter().for_each(|local| self.taken[local] |= mask));
            if self.callee(instruction).starts_with(b"\x01") {
                for id in body.operands(instruction).skip(1) {
                    let cast = body.value(self.module, id).and_then(|value| match value.kind {
                        ValueKind::Instruction(at) => body
                            .instructions
                            .get(at as usize)
                            .filter(|made| matches!(made.operation, Operation::Cast(_))),
                        _ => None,
                    });
                    let pointee = self.type_of(id).and_then(|ty| self.module.pointee(ty));
                    ahead
                        .passed
                        .extend(pointee.map(|ty| (cast.and_then(|cast| body.operands(cast).next()).unwrap_or(id), ty)));
                }
            }
            if DxCall::of(self.module, body, instruction).and_then(DxCall::name) == Some("AnnotateHandle") {
                let mut operands = body.operands(instruction).skip(2);
                if let Some((handle, annotation)) =
                    operands.next().zip(operands.next().and_then(|id| constant_fields(self.module, body, id)))
                {
                    ahead.annotations.entry(handle).or_insert(annotation);
                }
            }
        }
        positions.add(next);
        (ahead, positions)
    }

    /// The symbol of the function that an instruction calls, if it calls one.
    pub(super) fn callee(&self, instruction: &Instruction) -> &'m [u8] {
        let first =
            self.body.operands(instruction).next().filter(|_| matches!(instruction.operation, Operation::Call(..)));
        let symbol = first.and_then(|id| self.module.symbol(self.module.value(id)?));
        self.module.bytes(symbol.unwrap_or_default())
    }

    pub(super) fn local(&self, id: ValueId) -> Option<usize> {
        id.index().checked_sub(self.module.values.len()).filter(|&local| local < self.values.len())
    }

    pub(super) fn type_of(&self, id: ValueId) -> Option<TypeId> {
        self.body.value(self.module, id).map(|value| value.ty)
    }

    /// The type of each lane of a value, which may be a struct of numbers.
    pub(super) fn lane_types(&self, ty: TypeId) -> Option<Vec<Scalar>> {
        let whole = self.lanes_of(ty).map(|(scalar, count)| vec![scalar; count as usize]);
        whole.or_else(|| {
            self.module
                .fields(ty)
                .take(16)
                .map(|field| self.lanes_of(field).map(|lanes| lanes.0))
                .collect::<Option<Vec<_>>>()
                .filter(|all| !all.is_empty())
        })
    }

    pub(super) fn unexpressed_instruction(&mut self, instruction: &Instruction, ty: Option<TypeId>) -> Value {
        let operation = DxCall::of(self.module, self.body, instruction);
        let what = operation
            .map_or(crate::format::bitcode::mnemonic(self.module, self.body, instruction).into(), |call| {
                call.name().map_or(format!("operation{}", call.number.0), String::from)
            });
        let types = ty.and_then(|ty| self.lane_types(ty)).unwrap_or_default();
        let operands = Vec::from_iter(self.body.operands(instruction).skip(2).filter(|_| operation.is_some()).take(32));
        let args = operands.into_iter().filter_map(|id| self.operand(id).filter(|lanes| !lanes.is_empty())).collect();
        let node = Node::new(Op::Unexpressed, types.first().copied().unwrap_or_default(), args)
            .wide(types.len().max(1) as u32);
        let value = self.to.f.add(node.with(Data::Text(what.replace(' ', "_"))));
        if types.is_empty() { Value::Unknown } else { Value::Lanes(value.lanes(types.len() as u32)) }
    }

    pub(super) fn value(&mut self, id: ValueId) -> Value {
        self.value_within(id, 0).unwrap_or_default()
    }

    fn value_within(&mut self, id: ValueId, depth: u32) -> Option<Value> {
        let (value, depth) = (self.body.value(self.module, id)?, limits::deeper(depth).ok()?);
        self.to.budget.spend(1).ok()?;
        let constant = match value.kind {
            ValueKind::Constant(constant) => constant,
            ValueKind::Variable(position) => return self.global(position),
            _ => return Some(self.values[self.local(id)?].clone()),
        };
        let mut part = |id: u64| self.value_within(ValueId::new(id), depth);
        match constant {
            Constant::Cast(_, inner) => return part(inner.0.into()).filter(|inner| matches!(inner, Value::Address(_))),
            Constant::ElementPointer { operands, .. } => {
                let (&base, indices) = self.module.numbers(operands).split_first()?;
                let Value::Address(address) = self.value_within(ValueId::new(base), depth)? else { return None };
                let indices = indices
                    .iter()
                    .map(|&id| self.body.value(self.module, ValueId::new(id))?.integer(self.module))
                    .collect::<Option<Vec<_>>>()?;
                let indices =
                    Vec::from_iter(indices.into_iter().map(|index| self.to.f.constant(Scalar::UINT, index as u64)));
                return self.element_pointer(
                    address,
                    self.module.pointee(self.type_of(ValueId::new(base))?)?,
                    &indices,
                );
            }
            _ => {}
        }
        let types = self.lane_types(value.ty)?;
        let lanes = match constant {
            Constant::Undefined => vec![Ref::default(); types.len()],
            Constant::Null => types.iter().map(|&ty| self.to.f.constant(ty, 0)).collect(),
            Constant::Integer(number) => vec![self.to.f.constant(*types.first()?, number as u64 & self.mask(value.ty))],
            Constant::Float(bits) => vec![self.to.f.constant(*types.first()?, bits)],
            Constant::Data(bits) => {
                types.iter().zip(self.module.numbers(bits)).map(|(&ty, &bits)| self.to.f.constant(ty, bits)).collect()
            }
            Constant::Aggregate(parts) => {
                let parts = self.module.numbers(parts).iter().map(|&part| {
                    match self.value_within(ValueId::new(part), depth)? {
                        Value::Lanes(lanes) => Some(lanes),
                        _ => None,
                    }
                });
                parts.collect::<Option<Vec<_>>>()?.concat()
            }
            _ => return None,
        };
        Some(Value::Lanes(lanes))
    }

    pub(super) fn lanes(&mut self, id: ValueId) -> Option<Vec<Ref>> {
        let Value::Lanes(lanes) = self.value(id) else { return None };
        lanes.iter().all(|&lane| self.to.f.ty(lane) != Scalar::Object).then_some(lanes)
    }

    /// The lanes of a number, or the object that a handle or an address stands for.
    pub(super) fn operand(&mut self, id: ValueId) -> Option<Vec<Ref>> {
        match self.value(id) {
            Value::Lanes(lanes) => Some(lanes),
            Value::Handle(handle) => Some(vec![handle.object]),
            Value::Address(address) => {
                let wanted =
                    self.convert(self.module.pointee(self.type_of(id)?)?, &Default::default(), false, 0).ok()?;
                self.to.object_at(&address, &wanted).map(|object| vec![object])
            }
            Value::Unknown | Value::Either(_) => None,
        }
    }

    pub(super) fn element_pointer(&mut self, mut address: Address, pointee: TypeId, indices: &[Ref]) -> Option<Value> {
        let is_flat = matches!(&address.ty, crate::model::ir::Type::Array(_, stride, element) if element.size(&self.to.out.structs) == 0 || matches!(**element, crate::model::ir::Type::Numeric(of) if of.size == *stride));
        let mut ty = pointee;
        for (position, &index) in indices.iter().enumerate() {
            let step = match self.module.ty(ty)? {
                Llvm::Struct { .. } if position > 0 => {
                    let member = self.to.f.integer(index)? as usize;
                    self.to.budget.spend(self.module.fields(ty).len()).ok()?;
                    let offset = *self.data_layout.members(ty, 0).ok()?.0.get(member)?;
                    ty = self.module.fields(ty).nth(member)?;
                    Sum::constant(offset.into())
                }
                inner => {
                    if let (Llvm::Array(_, element) | Llvm::Vector(_, element), 1..) = (inner, position) {
                        ty = element;
                    }
                    let index = if is_flat { Sum::opaque(&self.to.f, index) } else { Sum::of(&mut self.to.f, index) };
                    index.scaled(self.data_layout.room(ty, 0).ok()?.size.into())
                }
            };
            address.offset = address.offset.plus(&step);
        }
        (address.offset.terms.len() <= 64).then_some(Value::Address(address))
    }

    /// Its operands are filled in when all blocks have been read.
    fn phi(&mut self, instruction: &Instruction, numbers: &Arena<Option<usize>>) -> Option<Value> {
        let ty = self.type_of(instruction.result?)?;
        let add = |this: &mut Self, ty| this.to.f.add(Node::new(Op::Phi, ty, Vec::new()));
        if let Some(types) = self.lane_types(ty) {
            return Some(Value::Lanes(types.into_iter().map(|ty| add(self, ty)).collect()));
        }
        // Addresses in one array differ by an index.
        let incoming = self.body.operands(instruction).zip(self.body.numbers(instruction));
        let earlier = incoming
            .filter(|pair| numbers[*pair.1 as usize].is_some_and(|from| from < self.to.f.cursor))
            .map(|pair| pair.0);
        let values = Vec::from_iter(Vec::from_iter(earlier).into_iter().map(|id| self.value(id)));
        match values.first()? {
            Value::Address(address) => {
                let step = self.data_layout.room(self.module.pointee(ty)?, 0).ok()?.size;
                Some(Value::Address(Address {
                    offset: Sum { terms: vec![(add(self, Scalar::UINT), step.into())], constant: 0 },
                    ..address.clone()
                }))
            }
            Value::Handle(first)
                if values.iter().all(|other| matches!(other, Value::Handle(other) if other.object == first.object)) =>
            {
                Some(Value::Handle(*first))
            }
            _ => None,
        }
    }

    /// How many steps an address lies from the start of an object.
    pub(super) fn steps_into(&mut self, object: Ref, address: &Address, step: u32) -> Option<Ref> {
        let (steps, rest) = address.offset.split(step);
        (address.object == object && rest.as_constant() == Some(0)).then(|| steps.build(&mut self.to.f))
    }

    fn fill_phis(&mut self, phis: Vec<(&Instruction, Value)>, numbers: &Arena<Option<usize>>) {
        for (instruction, phi) in phis {
            let targets = match &phi {
                Value::Lanes(lanes) => lanes.clone(),
                Value::Address(address) => address.offset.terms.iter().map(|term| term.0).collect(),
                _ => Vec::new(),
            };
            let incoming = self.body.operands(instruction).zip(self.body.numbers(instruction));
            let mut incoming = Vec::from_iter(incoming.filter_map(|(id, &from)| Some((numbers[from as usize]?, id))));
            incoming.sort_unstable();
            incoming.dedup_by_key(|pair| pair.0);
            for &(from, id) in &incoming {
                (self.to.f.cursor, self.to.f.origin) = (from, None);
                let lanes = match (&phi, self.value(id)) {
                    (Value::Lanes(_), _) => self.lanes(id),
                    (Value::Address(own), Value::Address(other)) => own
                        .offset
                        .terms
                        .first()
                        .and_then(|term| self.steps_into(own.object, &other, term.1 as u32))
                        .map(|index| vec![index]),
                    (Value::Handle(own), Value::Handle(other)) if own.object == other.object => Some(Vec::new()),
                    _ => None,
                };
                let lanes = lanes.unwrap_or_else(|| vec![self.to.unexpressed("phi", Scalar::UINT)]);
                targets.iter().enumerate().for_each(|(at, target)| {
                    self.to.f.nodes[target.node].args.push(vec![lanes.get(at).copied().unwrap_or_default()])
                });
            }
            targets.iter().for_each(|target| {
                self.to.f.nodes[target.node].data = Data::Blocks(incoming.iter().map(|pair| pair.0).collect())
            });
        }
    }

    /// The metadata of one kind that the instruction at a position has.
    pub(super) fn attached(&self, at: usize, kind: &str) -> Option<MetadataId> {
        let all = &self.body.attachments;
        let own =
            all.iter().skip(all.partition_point(|row| (row.0 as usize) < at)).take_while(|row| row.0 as usize == at);
        own.take(16)
            .find(|row| {
                self.module
                    .metadata_kinds
                    .iter()
                    .take(256)
                    .any(|known| known.0 == row.1 && self.module.bytes(known.1) == kind.as_bytes())
            })
            .map(|row| row.2)
    }

    fn items(&self, id: MetadataId) -> Vec<&'m Metadata> {
        let Some(Metadata::Tuple { items, .. }) = self.body.item(self.module, id) else { return Vec::new() };
        self.module
            .numbers(*items)
            .iter()
            .take(8)
            .filter_map(|&item| self.body.item(self.module, MetadataId::nullable(item)?))
            .collect()
    }

    fn hint(&self, at: usize) -> Option<Hint> {
        let is_rolled = |item: &&Metadata| {
            let Metadata::Tuple { items, .. } = item else { return false };
            let first = self
                .module
                .numbers(*items)
                .first()
                .and_then(|&first| self.body.item(self.module, MetadataId::nullable(first)?));
            matches!(first, Some(Metadata::String(text)) if self.module.bytes(*text) == b"llvm.loop.unroll.disable")
        };
        if self.attached(at, "llvm.loop").is_some_and(|id| self.items(id).iter().any(is_rolled)) {
            return Some(Hint::Loop);
        }
        let Metadata::Value(_, id) = **self.items(self.attached(at, "dx.controlflow.hints")?).get(2)? else {
            return None;
        };
        [Hint::None, Hint::Branch, Hint::Flatten].get(self.module.value(id)?.integer(self.module)? as usize).copied()
    }

    fn exit(&mut self, at: usize, instruction: &Instruction) -> Option<()> {
        let (operands, block) = (Vec::from_iter(self.body.operands(instruction)), self.to.f.cursor);
        let first = operands
            .first()
            .map(|&id| self.lanes(id).unwrap_or_else(|| vec![self.to.unexpressed("value", Scalar::UINT)]));
        let node = match (instruction.operation, first, self.to.f.blocks[block].successors.len()) {
            (Operation::Branch, None, 1) => Node::new(Op::Jump, Scalar::Void, Vec::new()),
            (Operation::Branch, Some(test), 2) => Node::new(Op::Branch, Scalar::Void, vec![test]),
            (Operation::Switch, Some(selector), count) if count == operands.len() => {
                let mask = self.mask(self.type_of(*operands.first()?)?);
                let cases = operands
                    .iter()
                    .skip(1)
                    .map(|&id| self.body.value(self.module, id)?.integer(self.module).map(|case| case as u64 & mask));
                Node::new(Op::Switch, Scalar::Void, vec![selector]).with(Data::Cases(cases.collect::<Option<_>>()?))
            }
            (Operation::Return, Some(lanes), _) => {
                let lanes = self.passed(lanes, &self.to.f.declared.ty.clone());
                Node::new(Op::Return, self.to.f.ty(*lanes.first()?), vec![lanes])
            }
            (Operation::Return, None, _) => self.to.returned(),
            (Operation::Unreachable, ..) => Node::new(Op::Unreachable, Scalar::Void, Vec::new()),
            _ => return None,
        };
        self.to.f.add(node);
        self.to.f.blocks[block].hint = self.hint(at).unwrap_or_default();
        Some(())
    }

    /// Takes names from debug data. The first that a value is given is kept.
    fn name_values(&mut self) {
        for instruction in
            self.body.instructions.iter().filter(|instruction| matches!(instruction.operation, Operation::Call(..)))
        {
            let variable = match self.callee(instruction) {
                b"llvm.dbg.value" => 3,
                b"llvm.dbg.declare" => 2,
                _ => continue,
            };
            let item = |at| self.body.operands(instruction).nth(at).map(|id| MetadataId(id.0));
            let Some(&Metadata::Value(_, id)) = item(1).and_then(|id| self.body.item(self.module, id)) else {
                continue;
            };
            let name = item(variable).and_then(|named| self.module.debug_name(named, item(variable + 1)?));
            let (Some(local), Some(name)) = (self.local(id), name) else { continue };
            match &self.values[local] {
                Value::Lanes(lanes) => {
                    for lane in lanes.iter().take(16) {
                        self.to.f.nodes[lane.node].name.get_or_insert_with(|| name.clone());
                    }
                }
                Value::Address(address) => {
                    if let Data::Variable(variable) = self.to.f.nodes[address.object.node].data {
                        self.to.out.variables[variable].declared.name = name;
                    }
                }
                _ => {}
            }
        }
    }
}
