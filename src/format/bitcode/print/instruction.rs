//! One instruction.

use super::{Printer, words};
use crate::{
    base::{Result, listing::SpanKind::*},
    format::bitcode::{Access, Body, Instruction, MetadataId, Module, Operation, Type, TypeId, ValueId},
};

/// The ids of a function type's parameters.
pub(super) fn parameters(module: &Module, function: TypeId) -> &[u64] {
    match module.ty(function) {
        Some(Type::Function { parameters, .. }) => module.numbers(parameters),
        _ => &[],
    }
}

pub(super) fn is_float(module: &Module, ty: TypeId) -> bool {
    let scalar = if let Some(Type::Vector(_, element)) = module.ty(ty) { element } else { ty };
    matches!(module.ty(scalar), Some(Type::Half | Type::Float | Type::Double))
}

fn gives_float(module: &Module, body: &Body, instruction: &Instruction) -> bool {
    instruction.result.and_then(|id| body.value(module, id)).is_some_and(|result| is_float(module, result.ty))
}

/// The word that an instruction starts with.
pub(crate) fn mnemonic(module: &Module, body: &Body, instruction: &Instruction) -> &'static str {
    match instruction.operation {
        Operation::Binary(code, _) => words::binary(code, gives_float(module, body, instruction)),
        Operation::Cast(code) => words::cast(code),
        Operation::ElementPointer(..) => "getelementptr",
        Operation::Select => "select",
        Operation::ExtractElement => "extractelement",
        Operation::InsertElement => "insertelement",
        Operation::Shuffle => "shufflevector",
        Operation::Compare(words::FIRST_INTEGER_PREDICATE.., _) => "icmp",
        Operation::Compare(..) => "fcmp",
        Operation::Return => "ret",
        Operation::Branch => "br",
        Operation::Switch => "switch",
        Operation::Unreachable => "unreachable",
        Operation::Phi => "phi",
        Operation::Allocate(..) => "alloca",
        Operation::Load(_) => "load",
        Operation::Store(_) => "store",
        Operation::ExtractValue => "extractvalue",
        Operation::InsertValue => "insertvalue",
        Operation::Call(_, convention, _) if convention & 1 != 0 => "tail call",
        Operation::Call(..) => "call",
        Operation::Fence(_) => "fence",
        Operation::CompareExchange(..) => "cmpxchg",
        Operation::AtomicUpdate(..) => "atomicrmw",
    }
}

impl Printer<'_> {
    /// The words between an instruction's name and its operands.
    fn modifiers(&mut self, instruction: &Instruction) {
        let volatile = |access: Access| if access.volatile { " volatile" } else { "" };
        let is_float =
            matches!(instruction.operation, Operation::Binary(..)) && gives_float(self.module, self.body, instruction);
        let out = self.out.start(Keyword);
        match instruction.operation {
            Operation::Binary(_, flags) if is_float => words::fast_math(out, flags),
            Operation::Binary(code, flags) => out.push_str(words::integer_flags(code, flags)),
            Operation::ElementPointer(true, _) => out.push_str(" inbounds"),
            Operation::Compare(predicate, flags) => {
                words::fast_math(out, flags);
                out.extend([" ", words::predicate(predicate)]);
            }
            Operation::Load(access) | Operation::Store(access) => {
                out.extend([if access.ordering != 0 { " atomic" } else { "" }, volatile(access)])
            }
            Operation::CompareExchange(access, _, weak) => {
                out.extend([if weak { " weak" } else { "" }, volatile(access)])
            }
            Operation::AtomicUpdate(access, code) => out.extend([volatile(access), " ", words::atomic_update(code)]),
            _ => {}
        }
    }

    fn ordering(&mut self, access: Access) {
        if access.ordering != 0 {
            self.out
                .start(Keyword)
                .extend([if access.single_thread { " singlethread" } else { "" }, words::ordering(access.ordering)]);
        }
    }

    fn label(&mut self, before: &str, block: u32) -> Result<()> {
        self.out.put(Plain, before);
        self.out.put(Keyword, "label ");
        self.block("%", block)
    }

    pub(super) fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let (body, operation) = (self.body, instruction.operation);
        let (mut operands, numbers) = (body.operands(instruction), body.numbers(instruction));
        self.out.put(Plain, "  ");
        if let Some(result) = instruction.result {
            self.value(result, 0)?;
            self.out.put(Plain, " = ");
        }
        self.out.put(Opcode, mnemonic(self.module, body, instruction));
        self.modifiers(instruction);
        let result = instruction.result.map_or(TypeId(u32::MAX), |id| self.type_of(id));

        // Some instructions start with a type.
        let mut before = " ";
        if let Some(ty) = match operation {
            Operation::ElementPointer(_, ty) | Operation::Allocate(ty, _) => Some(ty),
            Operation::Load(_) | Operation::Phi => Some(result),
            _ => None,
        } {
            self.out.put(Plain, " ");
            self.ty(ty)?;
            before = ", ";
        }
        match operation {
            Operation::Call(list, convention, ty) => return self.call(instruction, list, convention, ty),
            Operation::Phi => {
                for (count, (value, &block)) in operands.zip(numbers).enumerate() {
                    self.out.put(Plain, if count == 0 { " [ " } else { ", [ " });
                    self.value(value, 0)?;
                    self.out.put(Plain, ", ");
                    self.block("%", block)?;
                    self.out.put(Plain, " ]");
                }
                return Ok(());
            }
            Operation::Switch => return self.switch(operands, numbers),
            Operation::Return if operands.len() == 0 => self.out.put(Type, " void"),
            // A count of one is not written.
            Operation::Allocate(..)
                if operands.clone().all(|count| {
                    body.value(self.module, count).and_then(|count| count.integer(self.module)) == Some(1)
                }) =>
            {
                operands.next();
            }
            _ => {}
        }
        for (count, value) in operands.enumerate() {
            self.out.put(Plain, std::mem::replace(&mut before, ", "));
            let shares_type = count == 1 && matches!(operation, Operation::Binary(..) | Operation::Compare(..));
            if shares_type { self.value(value, 0) } else { self.typed_value(value, 0) }?;
        }
        match operation {
            Operation::Branch => {
                numbers.iter().try_for_each(|&block| self.label(std::mem::replace(&mut before, ", "), block))?
            }
            Operation::ExtractValue | Operation::InsertValue => {
                numbers.iter().for_each(|&index| self.out.put_numbered(Plain, ", ", index))
            }
            Operation::Cast(_) => {
                self.out.put(Keyword, " to ");
                self.ty(result)?;
            }
            Operation::Allocate(_, alignment) => self.alignment(alignment),
            Operation::Load(access)
            | Operation::Store(access)
            | Operation::Fence(access)
            | Operation::AtomicUpdate(access, _) => {
                self.ordering(access);
                self.alignment(access.alignment);
            }
            Operation::CompareExchange(access, failure, _) => {
                self.ordering(access);
                self.out.put(Keyword, words::ordering(failure));
            }
            _ => {}
        }
        Ok(())
    }

    fn switch(&mut self, values: impl Iterator<Item = ValueId>, blocks: &[u32]) -> Result<()> {
        for (count, (value, &block)) in values.zip(blocks).enumerate() {
            self.out.put(Plain, if count == 0 { " " } else { "    " });
            self.typed_value(value, 0)?;
            self.label(", ", block)?;
            self.out.put(Plain, if count == 0 { " [" } else { "" });
            self.end_line()?;
        }
        self.out.put(Plain, "  ]");
        Ok(())
    }

    fn call(&mut self, instruction: &Instruction, list: u32, convention: u32, ty: TypeId) -> Result<()> {
        let (module, mut operands) = (self.module, self.body.operands(instruction));
        let (Some(Type::Function { result, variadic, .. }), Some(callee)) = (module.ty(ty), operands.next()) else {
            return Ok(());
        };
        self.out.start(Keyword).extend([" ", &words::convention(convention >> 1 & 0x1fff)]);
        let has_slots = module.has_slot_attributes(list);
        if has_slots {
            self.slot_attributes(list, 0)?;
        }
        self.ty(if variadic { ty } else { result })?;
        self.out.put(Plain, " ");
        self.value(callee, 0)?;
        self.out.put(Plain, "(");
        let parameters = parameters(module, ty);
        for (number, argument) in (0..).zip(operands) {
            if number > 0 {
                self.out.put(Plain, ", ");
            }
            let ty = parameters.get(number as usize).map_or_else(|| self.type_of(argument), |&ty| TypeId::new(ty));
            self.ty(ty)?;
            if has_slots {
                self.slot_attributes(list, number + 1)?;
            }
            self.out.put(Plain, " ");
            if module.ty(ty) == Some(Type::Metadata) {
                self.item(Some(MetadataId(argument.0)))
            } else {
                self.value(argument, 0)
            }?;
        }
        self.out.put(Plain, ")");
        self.attribute_slot(list).into_iter().for_each(|slot| self.out.put_numbered(Plain, " #", slot));
        Ok(())
    }
}
