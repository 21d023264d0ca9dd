//! Instructions on textures and typed buffers.

use super::{
    Reader,
    operands::{components_taken, written},
};
use crate::{
    base::d3d::ResourceKind,
    format::sm4::{Instruction, Opcode as Code, Operand, OperandKind},
    front::lift::{offsets::Sum, operations::Call, places::Address, resources::Handle, textures::sizes},
    model::ir::{Node, Op, Ref, Scalar},
};

const FLOAT: Scalar = Scalar::FLOAT;
const UINT: Scalar = Scalar::UINT;
/// The kind of extended token that holds a texel offset.
const OFFSETS: u32 = 1;
/// The member of a DXIL operation's result that is its status.
const STATUS: u32 = 4;

/// DXIL's operation for one that samples, and its names for the operands after the sampler.
fn sampling(opcode: Code) -> Option<(&'static str, &'static [&'static str])> {
    Some(match opcode {
        Code::SAMPLE | Code::SAMPLE_CL_S => ("Sample", &["clamp"]),
        Code::SAMPLE_B | Code::SAMPLE_B_CL_S => ("SampleBias", &["bias", "clamp"]),
        Code::SAMPLE_L | Code::SAMPLE_L_S => ("SampleLevel", &["LOD"]),
        Code::SAMPLE_D | Code::SAMPLE_D_CL_S => ("SampleGrad", &["ddx", "ddy", "clamp"]),
        Code::SAMPLE_C | Code::SAMPLE_C_CL_S => ("SampleCmp", &["compareValue", "clamp"]),
        Code::SAMPLE_C_LZ | Code::SAMPLE_C_LZ_S => ("SampleCmpLevelZero", &["compareValue"]),
        Code::GATHER4 | Code::GATHER4_S | Code::GATHER4_PO | Code::GATHER4_PO_S => ("TextureGather", &[]),
        Code::GATHER4_C | Code::GATHER4_C_S | Code::GATHER4_PO_C | Code::GATHER4_PO_C_S => {
            ("TextureGatherCmp", &["compareValue"])
        }
        _ => return None,
    })
}

fn is_load(opcode: Code) -> bool {
    matches!(opcode, Code::LD | Code::LD_S | Code::LDMS | Code::LDMS_S | Code::LD_UAV_TYPED | Code::LD_UAV_TYPED_S)
}

/// Whether its result is the components of one texel.
pub fn gives_texel(opcode: Code) -> bool {
    is_load(opcode) || sampling(opcode).is_some_and(|(name, _)| name.starts_with("Sample") && !name.contains("Cmp"))
}

impl Reader<'_> {
    pub(super) fn texture_instruction(
        &mut self,
        at: usize,
        instruction: &Instruction,
        targets: &[Operand],
        sources: &[Operand],
    ) -> Option<()> {
        let opcode = instruction.opcode;
        let is_resource =
            |found: &Operand| matches!(found.kind, OperandKind::RESOURCE | OperandKind::UAV | OperandKind::RASTERIZER);
        let resource = instruction.operands.iter().find(|found| is_resource(found))?;
        if matches!(opcode, Code::RESINFO | Code::BUFINFO | Code::SAMPLEINFO | Code::SAMPLEPOS) {
            let lanes = self.facts(instruction, resource, sources.iter().find(|found| !is_resource(found)))?;
            return self.assign_picked(at, instruction, resource, &lanes);
        }
        let (handle, place) = (self.handle(resource)?, sources.first()?);
        let (kind, texel) =
            self.m.to.resources.by_variable.get(&handle.variable).map(|it| (it.ty.kind, it.element()))?;
        let (ty, (count, flat)) =
            (if texel.scalar.bits() == 64 { UINT } else { texel.scalar.with_sign(false) }, sizes(kind));
        let after = Vec::from_iter(sources.iter().skip_while(|found| !is_resource(found)).skip(1));
        let call = match (opcode, &after[..]) {
            (Code::LD, _) if kind == ResourceKind::TBUFFER => {
                let (row, start) = (self.value(place, 0, UINT), self.m.to.contents(handle, None)?);
                let address = Address { offset: Sum::of(&mut self.m.to.f, row).scaled(16), ..start };
                return self.load_words(at, targets.first()?, resource, &address);
            }
            (Code::STORE_UAV_TYPED, _) => {
                let (place, lanes) = (
                    self.values(place, count, UINT),
                    self.values(sources.get(1)?, (texel.columns * texel.scalar.size(false) / 4) as usize, ty),
                );
                let args = vec![("coord", place), ("value", lanes), ("mask", vec![self.m.number(15)])];
                return self.m.to.perform(&Call::on(handle, "TextureStore", Scalar::Void, args)).map(drop);
            }
            (Code::LOD, [sampler]) => {
                let (sampler, place) = (self.handle(sampler)?.object, self.values(place, flat, FLOAT));
                let mut lanes = Vec::new();
                for is_clamped in [1, 0] {
                    let args = vec![
                        ("sampler", vec![sampler]),
                        ("coord", place.clone()),
                        ("clamped", vec![self.m.number(is_clamped)]),
                    ];
                    lanes.extend(self.m.to.perform(&Call::on(handle, "CalculateLOD", FLOAT, args))?);
                }
                return self.assign_picked(at, instruction, resource, &lanes);
            }
            _ if is_load(opcode) => {
                let has_levels = matches!(opcode, Code::LD | Code::LD_S) && kind != ResourceKind::TYPED_BUFFER;
                let level = after.first().map(|&sample| (sample, 0)).or(has_levels.then_some((place, 3)));
                let mut args = vec![("coord", self.values(place, count, UINT))];
                args.extend(level.map(|(from, at)| ("mipLevelOrSampleCount", vec![self.value(from, at, UINT)])));
                args.extend((has_levels || !after.is_empty()).then(|| ("offset", self.offsets(instruction))));
                Call::on(handle, "TextureLoad", ty, args)
            }
            (_, [sampler, rest @ ..]) => {
                let (name, parameters) = sampling(opcode)?;
                let mut args =
                    vec![("sampler", vec![self.handle(sampler)?.object]), ("coord", self.values(place, count, FLOAT))];
                let moved = sources.get(1).filter(|found| !is_resource(found));
                args.push(("offset", moved.map_or(Vec::new(), |moved| self.values(moved, 2, UINT))));
                args.extend(moved.is_none().then(|| ("offset", self.offsets(instruction))));
                for (&name, &source) in parameters.iter().zip(rest) {
                    args.push((name, self.values(source, if name.starts_with("dd") { flat } else { 1 }, FLOAT)));
                }
                let channel = self.m.number(super::operands::component(sampler, 0));
                args.extend(name.starts_with("Texture").then(|| ("channel", vec![channel])));
                Call::on(handle, name, if name.starts_with("SampleCmp") { FLOAT } else { ty }, args)
            }
            _ => return None,
        };
        let is_scalar = call.name.starts_with("SampleCmp");
        let taken = if is_scalar { 1 } else { components_taken(targets.first()?, resource) };
        self.access(at, instruction, resource, Call { taken, ..call })
    }

    /// Makes an access that gives lanes to the first target, and a status to the second if there is one.
    pub(super) fn access(
        &mut self,
        at: usize,
        instruction: &Instruction,
        resource: &Operand,
        mut call: Call,
    ) -> Option<()> {
        let status = instruction
            .operands
            .get(1)
            .filter(|found| instruction.opcode.destinations() == 2 && !written(found).is_empty());
        call.taken |= u32::from(status.is_some()) << STATUS;
        let lanes = self.m.to.perform(&call)?;
        self.assign_picked(
            at,
            instruction,
            resource,
            lanes.get(..if call.name.starts_with("SampleCmp") { 1 } else { 4 })?,
        )?;
        let Some(target) = status else { return Some(()) };
        let word = self.m.holding(*lanes.get(STATUS as usize)?);
        self.assign(at, target, &Vec::from_iter(written(target).into_iter().map(|position| (position, word))))
    }

    fn offsets(&mut self, instruction: &Instruction) -> Vec<Ref> {
        let token = instruction.extensions.iter().find(|&token| token & 0x3f == OFFSETS).copied().unwrap_or(0);
        [9, 13, 17].map(|bit| self.m.number(((token << (28 - bit)) as i32 >> 28) as u32)).into()
    }

    fn dimensions(&mut self, handle: Handle, level: Ref, taken: u32) -> Option<Vec<Ref>> {
        self.m.to.perform(&Call { taken, ..Call::on(handle, "GetDimensions", UINT, vec![("mipLevel", vec![level])]) })
    }

    /// What a resource or the render target says about itself.
    fn facts(&mut self, instruction: &Instruction, resource: &Operand, operand: Option<&Operand>) -> Option<Vec<Ref>> {
        let number = operand.map(|operand| self.value(operand, 0, UINT)).unwrap_or_default();
        let handle = if resource.kind == OperandKind::RASTERIZER { None } else { Some(self.handle(resource)?) };
        let as_float =
            |this: &mut Self, value| this.m.to.f.add(Node::scalar(Op::Convert, FLOAT, &[value]).signed(false));
        Some(match (instruction.opcode, handle) {
            (Code::SAMPLEPOS, _) => {
                let op =
                    if handle.is_some() { Op::Texture2DMSGetSamplePosition } else { Op::RenderTargetGetSamplePosition };
                let args = Vec::from_iter(handle.map(|handle| handle.object).into_iter().chain([number]));
                self.m.to.f.add(Node::scalar(op, FLOAT, &args).wide(2)).lanes(2)
            }
            (Code::SAMPLEINFO, _) => {
                let count = match handle {
                    Some(handle) => *self.dimensions(handle, number, 8)?.get(3)?,
                    None => self.m.to.f.apply(Op::RenderTargetGetSampleCount, UINT, &[]),
                };
                vec![if instruction.bits(11, 1) == 0 { as_float(self, count) } else { count }]
            }
            (Code::BUFINFO, Some(handle)) => vec![*self.dimensions(handle, number, 1)?.first()?],
            (_, Some(handle)) => {
                let mut lanes =
                    self.dimensions(handle, number, components_taken(instruction.operands.first()?, resource))?;
                let kind = self.kind_of(handle)?;
                // A resource without levels has one.
                if let Some(levels) = lanes.get_mut(3)
                    && (self.m.to.f.is_undefined(*levels)
                        || matches!(kind, ResourceKind::TEXTURE_2D_MS | ResourceKind::TEXTURE_2D_MS_ARRAY))
                {
                    *levels = self.m.number(1);
                }
                // As floats, as the reciprocals of the sides, or as integers.
                let form = instruction.bits(11, 2);
                for (position, lane) in lanes.iter_mut().enumerate().filter(|_| form != 2) {
                    *lane = as_float(self, *lane);
                    *lane = if form == 1 && position < sizes(kind).1 { self.m.reciprocal(FLOAT, *lane) } else { *lane };
                }
                lanes
            }
            _ => return None,
        })
    }
}
