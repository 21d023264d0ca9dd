//! Notes the touches of the instruction that is being lifted.

use super::{Access, Data, Function, Node, Op, Ref, Subject, Touch};
use crate::base::d3d::InstructionClass;

impl Node {
    /// What it does with a resource that is one of its operands. Whoever makes a place says what is done there.
    fn access(&self, position: usize) -> Option<Access> {
        use Op::*;
        Some(match (self.op, &self.data) {
            (Member | Index | Swizzle | Load | Store | Interlocked, _) => return None,
            (Dimensions | Counter | Texture2DMSGetSamplePosition | BarrierByMemoryHandle, _) => Access::Other,
            (Put | PutSample | RawStore, _) => Access::Write,
            (Feedback, _) if position == 0 => Access::Write,
            (op, _) if op.row().class == InstructionClass::Atomic => Access::Atomic,
            (Unexpressed, Data::Text(name)) => match name {
                _ if name.starts_with("Atomic") || name.contains("Accumulate") => Access::Atomic,
                _ if name.contains("Store") => Access::Write,
                _ => Access::Read,
            },
            _ => Access::Read,
        })
    }
}

impl Function {
    /// Notes what the current instruction does.
    pub fn touch(&mut self, subject: Subject, access: Access) {
        self.touches.extend(self.origin.map(|instruction| Touch { instruction, subject, access }));
    }

    /// The same, for the variable or the descriptor that a place lies in.
    pub fn touch_object(&mut self, mut object: Ref, access: Access) {
        while matches!(self.nodes[object.node].op, Op::Member | Op::Index | Op::Swizzle) {
            object = self.nodes[object.node].arg(0);
        }
        let node = &self.nodes[object.node];
        let subject = match (node.op, &node.data) {
            (Op::Variable, &Data::Variable(id)) => Subject::Variable(id),
            (Op::ResourceHeap | Op::SamplerHeap, _) => {
                let index = self.matching(node.arg(0), Op::NonUniform).map_or(node.arg(0), |[index]| index);
                Subject::Heap {
                    is_sampler: node.op == Op::SamplerHeap,
                    index: self.bits(index).map(|bits| bits as u32),
                }
            }
            _ => return,
        };
        self.touch(subject, access);
    }

    /// Notes that a value is what the last touch has read, if that is of a component.
    pub fn remember(&mut self, value: Ref) {
        let last = self.touches.last().filter(|last| Some(last.instruction) == self.origin).map(|last| last.subject);
        self.sources.extend(last.filter(|last| matches!(last, Subject::Component { .. })).map(|last| (value, last)));
    }

    /// Notes that the current instruction passes on values that another has read.
    pub fn mention(&mut self, values: &[Ref]) {
        for value in values {
            self.sources.get(value).copied().into_iter().for_each(|subject| self.touch(subject, Access::Mention));
        }
    }

    pub(super) fn touch_operands(&mut self, node: &Node) {
        for position in (0..node.args.len()).filter(|&position| node.arg(position).lane == Ref::WHOLE) {
            node.access(position).into_iter().for_each(|access| self.touch_object(node.arg(position), access));
        }
    }
}
