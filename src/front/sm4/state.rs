//! An entry's state, from its declarations.

use crate::{
    base::d3d::{HullState, ShaderFlags, ShaderKind},
    format::sm4::{Instruction, Opcode as Op, OperandKind},
    model::{Entry, HullPhase, HullPhaseKind, IndexableTemporary, TokenState},
};

pub(super) fn read(entry: &mut Entry, declarations: &[Instruction]) {
    // The declaration allows refactoring, where DXIL's flag forbids it.
    let mut flags = ShaderFlags::NO_REFACTORING;
    let (mut tokens, mut hull) = (TokenState::default(), HullState { max_factor: 64.0, ..HullState::default() });
    let mut geometry = crate::base::d3d::GeometryState { instances: 1, ..Default::default() };
    let state = &mut entry.state;
    for declaration in declarations.iter().filter(|found| !found.is_raw) {
        let (first, second, third) = (declaration.word(0), declaration.word(1), declaration.word(2));
        let (field, operand) = (|width| declaration.bits(11, width), declaration.operands.first());
        let mut share =
            |bytes: u32| state.group_shared_bytes = Some(state.group_shared_bytes.unwrap_or(0).saturating_add(bytes));
        let mut start = |kind| {
            tokens.hull_phases.push(HullPhase {
                kind,
                instances: 1,
                reads_output_control_points: false,
                temporaries: 0,
            })
        };
        match declaration.opcode {
            Op::DCL_GLOBAL_FLAGS => {
                let bits = u64::from(field(9)) ^ 1;
                flags = ShaderFlags((bits & 0b1111) << 1 | bits >> 4 & 1 | bits & !0b1_1111);
            }
            Op::DCL_THREAD_GROUP => state.thread_group = Some([first, second, third]),
            Op::DCL_TGSM_RAW => share(first),
            Op::DCL_TGSM_STRUCTURED => share(first.saturating_mul(second)),
            Op::DCL_INPUTPRIMITIVE => geometry.input_primitive = field(6).into(),
            Op::DCL_OUTPUTTOPOLOGY => geometry.topology = field(6).into(),
            Op::DCL_MAXOUT => geometry.max_vertices = first,
            Op::DCL_GSINSTANCES => geometry.instances = first,
            Op::DCL_STREAM => {
                geometry.stream_mask |= 1 << (operand.and_then(|stream| stream.index(0)).unwrap_or(0) & 3)
            }
            Op::DCL_INPUT_CONTROL_POINT_COUNT => hull.input_control_points = field(6),
            Op::DCL_OUTPUT_CONTROL_POINT_COUNT => hull.output_control_points = field(6),
            Op::DCL_TESSELLATOR_DOMAIN => hull.domain = field(2).into(),
            Op::DCL_TESSELLATOR_PARTITIONING => hull.partitioning = field(3).into(),
            Op::DCL_TESSELLATOR_OUTPUT_PRIMITIVE => hull.output_primitive = field(3).into(),
            Op::DCL_HS_MAX_TESSFACTOR => hull.max_factor = f32::from_bits(first),
            Op::HS_CONTROL_POINT_PHASE => start(HullPhaseKind::ControlPoint),
            Op::HS_FORK_PHASE => start(HullPhaseKind::Fork),
            Op::HS_JOIN_PHASE => start(HullPhaseKind::Join),
            Op::DCL_TEMPS => tokens.temporaries = tokens.temporaries.max(first),
            Op::DCL_INDEXABLE_TEMP => tokens.indexable_temporaries.push(IndexableTemporary {
                register: first,
                count: second,
                components: third,
            }),
            _ => {}
        }
        if let Some(phase) = tokens.hull_phases.last_mut() {
            match declaration.opcode {
                Op::DCL_HS_FORK_PHASE_INSTANCE_COUNT | Op::DCL_HS_JOIN_PHASE_INSTANCE_COUNT => phase.instances = first,
                Op::DCL_TEMPS => phase.temporaries = first,
                _ => {
                    phase.reads_output_control_points |=
                        operand.is_some_and(|found| found.kind == OperandKind::OUTPUT_CONTROL_POINT)
                }
            }
        }
    }
    match entry.stage {
        ShaderKind::GEOMETRY => {
            state.geometry =
                Some(crate::base::d3d::GeometryState { stream_mask: geometry.stream_mask.max(1), ..geometry })
        }
        ShaderKind::HULL => state.hull = Some(hull),
        ShaderKind::DOMAIN => {
            state.domain = Some(crate::base::d3d::DomainState {
                domain: hull.domain,
                input_control_points: hull.input_control_points,
            })
        }
        _ => {}
    }
    (entry.flags, entry.tokens) = (Some(flags), Some(tokens));
}
