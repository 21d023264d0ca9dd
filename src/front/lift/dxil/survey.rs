//! Reads a module for what its instructions touch. That takes in what HLSL cannot say: a resource that is chosen at run
//! time or kept in a variable, and functions beside one that is damaged.

use std::collections::HashMap;

use super::{Reader, Value, body::Ahead, read, types::Annotated};
use crate::{
    base::{
        d3d::{InstructionClass, ResourceKind},
        limits::Budget,
    },
    format::{
        bitcode::{Instruction, Operation, TypeId, ValueId},
        dxil::{Decoded, DxCall, Records, constant_fields, resource_type},
    },
    front::lift::{
        Lifter,
        layouts::{Key, Layouts},
        offsets::Sum,
        resources::Handle,
    },
    model::{
        Shader,
        ir::{Access, Data, Module, Op, Ref, Scalar, Subject},
        program::HeapAccess,
    },
};

/// A value may be one of so many resources. Compilers need a few.
const MOST_CHOICES: usize = 64;

/// What is known of one function's resources.
#[derive(Default)]
pub struct Followed {
    /// Those that are stored in each variable.
    kept: HashMap<Ref, Vec<Handle>>,
    /// What an operation gives for each resource that it may take, but the last.
    others: HashMap<ValueId, Vec<Vec<Ref>>>,
    /// The position among the heap accesses of the one that an instruction makes.
    heaps: HashMap<usize, usize>,
    /// What stands for every value of a type that is passed over.
    any: Vec<(Scalar, Ref)>,
}

/// A typed program whose touches and heap accesses hold. Its nodes are not fit for writing.
pub fn survey(code: &Decoded, shader: &Shader, budget: &Budget) -> Module {
    let Ok(records) = Records::read(&code.module) else { return Module { is_partial: true, ..Module::default() } };
    let (bodies, mut layouts) =
        (Vec::from_iter(code.bodies.iter().filter_map(|body| body.1.as_ref().ok())), Layouts::default());
    let to = Lifter { is_survey: true, ..Lifter::new(shader, budget, &mut layouts) };
    let (out, outcome) = read(to, &code.module, &bodies, &records, &Annotated::new(std::iter::empty()));
    Module { is_partial: out.is_partial || outcome.is_err() || bodies.len() < code.bodies.len(), ..out }
}

impl Reader<'_> {
    /// Most instructions compute a float or a bool, which says nothing about a resource or an offset.
    pub(super) fn pass_over(&mut self, instruction: &Instruction, ty: Option<TypeId>) -> Option<()> {
        use Operation::{Binary, Cast, Compare, Phi, Select};
        let (ty, _) = self.lanes_of(ty?).filter(|&(ty, count)| count == 1 && (ty.is_float() || ty == Scalar::Bool))?;
        let is_arithmetic = matches!(instruction.operation, Binary(..) | Compare(..) | Cast(_) | Select | Phi)
            || DxCall::of(self.module, self.body, instruction)?.class() == InstructionClass::Arithmetic;
        let local = self.local(instruction.result?).filter(|_| is_arithmetic)?;
        let known = self.followed.any.iter().find(|pair| pair.0 == ty).map(|pair| pair.1);
        let any = known.unwrap_or_else(|| self.followed.any.push_mut((ty, self.to.f.apply(Op::Named, ty, &[]))).1);
        self.values[local] = Value::Lanes(vec![any]);
        Some(())
    }

    /// Notes what the lifter does not, and gives the instruction's value. `lifted` is `None` if it cannot be expressed.
    pub(super) fn follow(
        &mut self,
        at: usize,
        instruction: &Instruction,
        ahead: &Ahead,
        lifted: Option<Value>,
    ) -> Option<Value> {
        if let Some(call) = DxCall::of(self.module, self.body, instruction) {
            let value = lifted.or_else(|| self.with_each_choice(at, instruction, call, ahead));
            self.note_operation(instruction, call, value.as_ref());
            return value;
        }
        let mut operands = self.body.operands(instruction);
        match (instruction.operation, &lifted) {
            (Operation::ExtractValue, Some(Value::Lanes(lanes))) => {
                let member = *self.body.numbers(instruction).first()? as usize;
                let others = self.followed.others.get(&operands.next()?).into_iter().flatten();
                others.filter_map(|other| other.get(member..=member)).for_each(|lane| self.to.f.mention(lane));
                self.to.f.mention(lanes);
            }
            (Operation::Store(_), None) => {
                let stored = self.resources_in(operands.next().into_iter());
                stored.iter().for_each(|handle| self.to.f.touch_object(handle.object, Access::Escape));
                if let Value::Address(address) = self.value(operands.next()?) {
                    let kept = self.followed.kept.entry(address.object).or_default();
                    kept.extend(stored.into_iter().take(MOST_CHOICES.saturating_sub(kept.len())));
                }
            }
            // A function that is handed a resource is taken to read it.
            (Operation::Call(..), _) if !self.callee(instruction).starts_with(b"llvm.") => {
                for handle in self.resources_in(operands.skip(1)) {
                    self.to.f.touch_object(handle.object, Access::Read);
                    self.to.f.touch_object(handle.object, Access::Escape);
                }
            }
            (Operation::Phi, _) | (_, None) => {
                return Some(self.resources_in(operands)).filter(|all| !all.is_empty()).map(Value::Either).or(lifted);
            }
            _ => {}
        }
        lifted
    }

    /// Every resource that these values are, point to or hold.
    fn resources_in(&mut self, ids: impl Iterator<Item = ValueId>) -> Vec<Handle> {
        let mut all = Vec::<Handle>::new();
        for id in ids {
            let own = match self.value(id) {
                Value::Handle(handle) => vec![handle],
                Value::Either(handles) => handles,
                Value::Address(address) => match self.to.f.nodes[address.object.node].data {
                    Data::Variable(variable) if self.to.resources.by_variable.contains_key(&variable) => {
                        vec![self.to.bound(variable, &Sum::default(), false)]
                    }
                    _ => self.followed.kept.get(&address.object).cloned().unwrap_or_default(),
                },
                Value::Unknown | Value::Lanes(_) => continue,
            };
            self.to.out.is_partial |= self.to.budget.spend(own.len() * (1 + all.len())).is_err();
            for handle in own {
                all.extend(all.iter().all(|known| known.variable != handle.variable).then_some(handle));
            }
            if all.len() >= MOST_CHOICES || self.to.budget.spend(1).is_err() {
                self.to.out.is_partial = true;
                all.truncate(MOST_CHOICES);
                break;
            }
        }
        all
    }

    /// Reads an operation once for each resource that it may take.
    fn with_each_choice(&mut self, at: usize, instruction: &Instruction, call: DxCall, ahead: &Ahead) -> Option<Value> {
        let locals = self.body.operands(instruction).take(32).filter_map(|id| self.local(id));
        let choices = locals.filter_map(|local| match &self.values[local] {
            Value::Either(handles) => Some((local, handles.clone())),
            _ => None,
        });
        let (choices, mut made, mut last) = (Vec::from_iter(choices), Vec::new(), None);
        for round in 0..choices.iter().map(|choice| choice.1.len()).max()? {
            for (local, handles) in &choices {
                self.values[*local] = Value::Handle(*handles.get(round).or(handles.last())?);
            }
            let ty = instruction.result.and_then(|id| self.type_of(id));
            let value = self.operation(at, instruction, call, ahead);
            let value = value.unwrap_or_else(|| self.unexpressed_instruction(instruction, ty));
            self.note_annotation(instruction, call);
            if let Value::Handle(handle) = value {
                made.push(handle);
            }
            if let (Some(Value::Lanes(lanes)), Some(result)) = (last.replace(value), instruction.result) {
                self.followed.others.entry(result).or_default().push(lanes);
            }
        }
        choices.into_iter().for_each(|(local, handles)| self.values[local] = Value::Either(handles));
        if made.is_empty() { last } else { Some(Value::Either(made)) }
    }

    fn note_operation(&mut self, instruction: &Instruction, call: DxCall, value: Option<&Value>) -> Option<()> {
        let (name, body) = (call.name()?, self.body);
        let arguments = || call.parameters().split(',').zip(body.operands(instruction).skip(2));
        if name == "CreateHandleFromHeap" {
            let constant = |wanted| {
                let id = arguments().find(|argument| argument.0 == wanted)?.1;
                body.value(self.module, id)?.integer(self.module).map(|value| value as u32)
            };
            let [sampler, non_uniform] = ["samplerHeap", "nonUniformIndex"].map(|flag| constant(flag) > Some(0));
            let (instruction, index, heaps) = (self.to.f.origin?, constant("index"), &mut self.to.out.heap_accesses);
            self.followed.heaps.insert(instruction, heaps.len());
            heaps.push(HeapAccess { instruction, sampler, index, non_uniform, type_name: None, constant_bytes: None });
        }
        self.note_annotation(instruction, call);
        let made = match value {
            _ if !name.starts_with("CreateHandle") && name != "AnnotateHandle" => &[][..],
            Some(Value::Handle(handle)) => std::slice::from_ref(handle),
            Some(Value::Either(handles)) => handles,
            _ => &[],
        };
        made.iter().for_each(|handle| self.to.f.touch_object(handle.object, Access::Mention));
        for (parameter, id) in arguments().filter(|_| value.is_none()) {
            let is_unknown = matches!(self.value(id), Value::Unknown);
            if is_unknown && parameter == "sampler" {
                self.to.f.touch(Subject::GivenSampler, Access::Read);
            }
            // With a number missing, the operation was not read.
            self.to.out.is_partial |= is_unknown && self.type_of(id).and_then(|ty| self.lanes_of(ty)).is_some();
        }
        Some(())
    }

    /// Says what a descriptor from a heap is taken for.
    fn note_annotation(&mut self, instruction: &Instruction, call: DxCall) -> Option<()> {
        let mut operands = self.body.operands(instruction).skip(2).filter(|_| call.name() == Some("AnnotateHandle"));
        let Value::Handle(handle) = self.value(operands.next()?) else { return None };
        let Key::Heap(origin, _) = self.to.resources.by_variable.get(&handle.variable)?.key else { return None };
        let access = self.to.out.heap_accesses.get_mut(*self.followed.heaps.get(&origin?)?)?;
        let properties @ [kind, size] = constant_fields(self.module, self.body, operands.next()?)?;
        access.type_name = Some(resource_type(properties));
        access.constant_bytes = (ResourceKind(kind & 0xff) == ResourceKind::CBUFFER).then_some(size);
        Some(())
    }

    /// A phi was followed without what a loop brings round to it.
    pub(super) fn end_survey(&mut self) {
        for phi in self.body.instructions.iter().filter(|found| found.operation == Operation::Phi) {
            let known = self.resources_in(phi.result.into_iter());
            let mut all = self.resources_in(self.body.operands(phi));
            all.retain(|handle| known.iter().all(|known| known.variable != handle.variable));
            all.iter().for_each(|handle| self.to.f.touch_object(handle.object, Access::Escape));
        }
        self.followed = Followed::default();
    }
}
