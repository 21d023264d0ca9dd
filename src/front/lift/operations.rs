//! DXIL's operations. Most are a row of the model's table, under the same name.

use std::borrow::Cow;

use super::{Lifter, places::Leaf, resources::Handle};
use crate::model::ir::{Data, Member, Node, Numeric, Op, Ref, Scalar, Storage, Struct, Type};

const RAY_FLAGS: [&str; 11] = [
    "FORCE_OPAQUE",
    "FORCE_NON_OPAQUE",
    "ACCEPT_FIRST_HIT_AND_END_SEARCH",
    "SKIP_CLOSEST_HIT_SHADER",
    "CULL_BACK_FACING_TRIANGLES",
    "CULL_FRONT_FACING_TRIANGLES",
    "CULL_OPAQUE",
    "CULL_NON_OPAQUE",
    "SKIP_TRIANGLES",
    "SKIP_PROCEDURAL_PRIMITIVES",
    "FORCE_OMM_2_STATE",
];

fn ray_flags(bits: u64) -> String {
    let names =
        RAY_FLAGS.iter().enumerate().filter(|flag| bits >> flag.0 & 1 != 0).map(|flag| format!("RAY_FLAG_{}", flag.1));
    match bits {
        0 => "RAY_FLAG_NONE".into(),
        _ if bits >> RAY_FLAGS.len() != 0 => format!("{bits:#x}"),
        _ => Vec::from_iter(names).join(" | "),
    }
}

/// A call, with its arguments after the operation's number.
#[derive(Default)]
pub struct Call {
    pub name: &'static str,
    /// Their names, with commas between.
    pub parameters: Cow<'static, str>,
    /// What its first argument is, if that is a resource.
    pub handle: Option<Handle>,
    /// Empty for one that is no number and no object.
    pub args: Vec<Vec<Ref>>,
    /// The type of the values that a buffer store takes.
    pub stored: Scalar,
    pub is_precise: bool,
    /// That of its result's first lane, and how many it has or its first member has.
    pub ty: Scalar,
    pub lanes: u32,
    /// The members of its result that the code takes.
    pub taken: u32,
}

impl Call {
    /// One whose arguments are single lanes without names.
    pub fn plain(name: &'static str, ty: Scalar, args: &[Ref]) -> Self {
        Self { name, ty, lanes: 1, args: args.iter().map(|&arg| vec![arg]).collect(), ..Self::default() }
    }

    /// One on a resource. Each name stands for all the arguments that DXIL numbers after it.
    pub fn on(handle: Handle, name: &'static str, ty: Scalar, mut named: Vec<(&str, Vec<Ref>)>) -> Self {
        named.retain(|pair| !pair.1.is_empty());
        let (names, args): (Vec<_>, _) = std::iter::once(("handle", vec![handle.object])).chain(named).unzip();
        Self { handle: Some(handle), parameters: names.join(",").into(), args, ..Self::plain(name, ty, &[]) }
    }

    pub fn at(&self, position: usize) -> Ref {
        self.args.get(position).and_then(|lanes| lanes.first()).copied().unwrap_or_default()
    }

    /// The arguments with one of these names, which may have a digit after it.
    pub fn named(&self, names: &[&str]) -> Vec<Ref> {
        let found = self
            .parameters
            .split(',')
            .enumerate()
            .filter(|name| names.contains(&name.1.trim_end_matches(|c: char| c.is_ascii_digit())));
        found.filter_map(|(position, _)| self.args.get(position)).flatten().copied().collect()
    }
}

impl Lifter<'_> {
    /// Adds an operation, and gives the lanes of its result. `None` if it cannot be expressed.
    pub(super) fn perform(&mut self, call: &Call) -> Option<Vec<Ref>> {
        if call.args.iter().any(Vec::is_empty) {
            return None;
        }
        self.stage_operation(call)
            .map(|value| vec![value])
            .or_else(|| self.buffer_operation(call))
            .or_else(|| self.texture_operation(call))
            .or_else(|| self.other_operation(call, call.is_precise))
    }

    fn other_operation(&mut self, call: &Call, is_precise: bool) -> Option<Vec<Ref>> {
        use Op::*;
        let code = |position: usize| self.f.integer(call.at(position)).map(|code| code as usize);
        let pick =
            |names: &[&'static str], position| names.get(code(position)?).copied().filter(|name| !name.is_empty());
        // An operation of the model, its sign, its name, and how many of the arguments it takes.
        let (op, signed, name, count) = match call.name {
            "FMax" | "IMax" | "UMax" => (Max, None, "", 2),
            "FMin" | "IMin" | "UMin" => (Min, None, "", 2),
            "FMad" | "IMad" | "UMad" => (Mad, None, "", 3),
            "Bfrev" => (ReverseBits, Some(false), "", 1),
            "Countbits" => (CountBits, Some(false), "", 1),
            "FirstbitLo" => (FirstBitLow, Some(false), "", 1),
            "MakeDouble" => (MakeDouble, Some(false), "", 2),
            "LegacyF16ToF32" => (LegacyF16ToF32, Some(false), "", 1),
            "LegacyDoubleToFloat" | "LegacyDoubleToUInt32" => (Convert, None, "", 1),
            "WaveActiveOp" => {
                (Across, None, pick(&["WaveActiveSum", "WaveActiveProduct", "WaveActiveMin", "WaveActiveMax"], 1)?, 1)
            }
            "WaveActiveBit" => {
                (Across, Some(false), pick(&["WaveActiveBitAnd", "WaveActiveBitOr", "WaveActiveBitXor"], 1)?, 1)
            }
            "WavePrefixOp" => (Across, None, pick(&["WavePrefixSum", "WavePrefixProduct"], 1)?, 1),
            "QuadOp" => (Across, None, pick(&["QuadReadAcrossX", "QuadReadAcrossY", "QuadReadAcrossDiagonal"], 1)?, 1),
            "QuadVote" => (Vote, None, pick(&["QuadAny", "QuadAll"], 1)?, 1),
            "Barrier" => {
                let names = [
                    "",
                    "",
                    "DeviceMemoryBarrier",
                    "DeviceMemoryBarrierWithGroupSync",
                    "",
                    "",
                    "",
                    "",
                    "GroupMemoryBarrier",
                    "GroupMemoryBarrierWithGroupSync",
                    "AllMemoryBarrier",
                    "AllMemoryBarrierWithGroupSync",
                ];
                return pick(&names, 0)
                    .map(|name| self.f.add(Node::scalar(Fence, Scalar::Void, &[]).with(Data::Name(name))))
                    .map(|_| Vec::new());
            }
            _ => return self.composite(call).or_else(|| self.tabled(Op::named(call.name)?, call, is_precise)),
        };
        let signed = match call.name {
            "IMax" | "IMin" | "IMad" => Some(true),
            "UMax" | "UMin" | "UMad" => Some(false),
            // The sign is stored, though it makes no difference to a sum.
            "WaveActiveOp" | "WavePrefixOp" => Some(code(2)? == 0).filter(|_| call.ty.sign().is_some()),
            _ => signed,
        };
        self.lanewise(call.args.get(..count)?, |this, args| {
            let node = Node {
                is_precise,
                ..Node::scalar(op, call.ty, args).with(if name.is_empty() { Data::None } else { Data::Name(name) })
            };
            Some(this.f.add(signed.map_or(node.clone(), |signed| node.signed(signed))))
        })
    }

    /// Operations that HLSL spells in another shape.
    fn composite(&mut self, call: &Call) -> Option<Vec<Ref>> {
        let (ty, all) = (call.ty, call.args.concat());
        let code = |this: &Self, position: usize| this.f.integer(call.at(position)).map(|code| code as usize);
        let node = match call.name {
            "Dot2" | "Dot3" | "Dot4" | "FDot" => {
                Node::new(Op::Dot, ty, all.chunks((all.len() / 2).max(1)).map(<[Ref]>::to_vec).collect())
            }
            "VectorReduceAnd" | "VectorReduceOr" => {
                let ops = if ty == Scalar::Bool { [Op::And, Op::Or] } else { [Op::BitAnd, Op::BitOr] };
                let op = if call.name == "VectorReduceAnd" { ops[0] } else { ops[1] };
                return all.into_iter().reduce(|a, b| self.f.apply(op, ty, &[a, b])).map(|value| vec![value]);
            }
            "LegacyDoubleToSInt32" => Node::scalar(Op::Convert, Scalar::INT, &all),
            name if name.starts_with("Bitcast") => return Some(vec![self.reinterpret(call.at(0), ty)]),
            // DXIL counts from the top, and HLSL from the bottom.
            "FirstbitHi" | "FirstbitSHi" => {
                return self.lanewise(&call.args, |this, args| {
                    let is_signed = call.name == "FirstbitSHi";
                    let found =
                        this.f.add(Node::scalar(Op::FirstBitHigh, ty.with_sign(is_signed), args).signed(is_signed));
                    let [none, top] = [u64::MAX, u64::from(this.f.ty(*args.first()?).bits()) - 1]
                        .map(|bits| this.f.constant(ty, bits));
                    let choice = [
                        this.f.apply(Op::Equal, Scalar::Bool, &[found, none]),
                        none,
                        this.f.apply(Op::Subtract, ty, &[top, found]),
                    ];
                    Some(this.f.apply(Op::Select, ty, &choice))
                });
            }
            "UAddc" => {
                let zero = self.f.constant(ty, 0);
                let sum = self
                    .f
                    .add(Node::new(Op::AddUint64, ty, vec![vec![call.at(0), zero], vec![call.at(1), zero]]).wide(2));
                return Some(vec![sum, self.f.apply(Op::NotEqual, Scalar::Bool, &[sum.at(1), zero])]);
            }
            "Bfi" | "Ubfe" | "Ibfe" => return Some(vec![self.bit_field(call)]),
            "WaveMultiPrefixOp" => {
                let name = *[
                    "WaveMultiPrefixSum",
                    "WaveMultiPrefixBitAnd",
                    "WaveMultiPrefixBitOr",
                    "WaveMultiPrefixBitXor",
                    "WaveMultiPrefixProduct",
                ]
                .get(code(self, 5)?)?;
                let node =
                    Node::new(Op::Across, ty, vec![vec![call.at(0)], call.named(&["mask"])]).with(Data::Name(name));
                if ty.is_float() { node } else { node.signed(code(self, 6)? == 0) }
            }
            "Unpack4x8" => {
                let is_signed = code(self, 0)? == 1;
                let name = format!("unpack_{0}8{0}{1}", if is_signed { 's' } else { 'u' }, ty.bits());
                Node::scalar(Op::Unpack, ty.with_sign(is_signed), &[call.at(1)]).wide(4).with(Data::Text(name))
            }
            "Pack4x8" => {
                let (mode, lanes) = (code(self, 0)?, all.get(1..5)?.to_vec());
                let typed = self.f.add(
                    Node::new(Op::Copy, Scalar::Uint(self.f.ty(call.at(1)).bits()).with_sign(mode > 0), vec![lanes])
                        .wide(4),
                );
                Node::new(Op::Pack, ty, vec![typed.lanes(4)])
                    .with(Data::Name(["pack_u8", "pack_clamp_u8", "pack_clamp_s8"].get(mode)?))
            }
            "AllocateRayQuery" | "AllocateRayQuery2" => {
                let more = if code(self, 1).unwrap_or(0) == 0 { "" } else { ", RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS" };
                let ty = Type::named(format!("RayQuery<{}{more}>", ray_flags(code(self, 0)? as u64)));
                let variable = self.add_variable("query", ty, Storage::Local);
                return Some(vec![self.f.variable(variable)]);
            }
            _ => return None,
        };
        let count = node.lanes;
        Some(self.f.add(node).lanes(count))
    }

    /// Takes a width, an offset, a value, and for an insertion what it goes into. Shifts mask their amounts.
    fn bit_field(&mut self, call: &Call) -> Ref {
        let (f, ty, [width, offset, value, into]) = (&mut self.f, call.ty, [0, 1, 2, 3].map(|at| call.at(at)));
        let [zero, one, top] = [0, 1, ty.bits().into()].map(|bits| f.constant(ty, bits));
        let low = match f.bits(width) {
            Some(width) => f.constant(ty, (1 << (width % u64::from(ty.bits()))) - 1),
            None => {
                let above = f.apply(Op::ShiftLeft, ty, &[one, width]);
                f.apply(Op::Subtract, ty, &[above, one])
            }
        };
        if call.name == "Bfi" {
            let [mask, moved] = [low, value].map(|bits| f.apply(Op::ShiftLeft, ty, &[bits, offset]));
            let rest = f.apply(Op::BitNot, ty, &[mask]);
            let parts = [[moved, mask], [into, rest]].map(|pair| f.apply(Op::BitAnd, ty, &pair));
            return f.apply(Op::BitOr, ty, &parts);
        }
        let field = f.add(Node::scalar(Op::ShiftRight, ty, &[value, offset]).signed(call.name == "Ibfe"));
        if call.name == "Ubfe" {
            return f.apply(Op::BitAnd, ty, &[field, low]);
        }
        let spare = f.apply(Op::Subtract, ty, &[top, width]);
        let raised = f.apply(Op::ShiftLeft, ty, &[field, spare]);
        let choice = [
            f.apply(Op::Equal, Scalar::Bool, &[low, zero]),
            zero,
            f.add(Node::scalar(Op::ShiftRight, ty, &[raised, spare]).signed(true)),
        ];
        f.apply(Op::Select, ty, &choice)
    }

    /// Groups the arguments as the operation's row says. Any that are left over pick a lane of the result.
    fn tabled(&mut self, op: Op, call: &Call, is_precise: bool) -> Option<Vec<Ref>> {
        let row = op.row();
        if op.is_lanewise() {
            return self.lanewise(&call.args, |this, args| {
                Some(this.f.add(Node { is_precise, ..Node::scalar(op, call.ty, args) }))
            });
        }
        let (all, mut args) = (call.args.concat(), Vec::new());
        let mut rest = &all[..];
        for code in row.operands.split_terminator(' ') {
            let lanes;
            (lanes, rest) = rest.split_at_checked(if code == "r" {
                8
            } else {
                code.chars().next()?.to_digit(10).unwrap_or(1) as usize
            })?;
            args.push(match (code, lanes) {
                ("r", _) => vec![self.ray(lanes)],
                ("g", &[flags]) if self.f.bits(flags).is_some() => {
                    vec![self.f.add(
                        Node::scalar(Op::Named, Scalar::UINT, &[]).with(Data::Text(ray_flags(self.f.bits(flags)?))),
                    )]
                }
                ("o", &[object]) if self.f.ty(object) != Scalar::Object => return None,
                _ => lanes.to_vec(),
            });
        }
        let sizes = Vec::from_iter(row.result.chars().filter_map(|digit| digit.to_digit(10)));
        let (rows, lanes) = (if let [rows, _] = sizes[..] { rows } else { 0 }, sizes.iter().product());
        let (ty, object) = if row.result == "o" {
            (Scalar::Object, Some(Type::named("dx::HitObject")))
        } else {
            (call.ty.with_sign(row.result == "i"), None)
        };
        let name = object.as_ref().map(|_| "hit".into());
        let value = self.f.add(Node { rows, object, name, ..Node::new(op, ty, args).wide(lanes) });
        if rest.is_empty() {
            return Some(if ty == Scalar::Object { vec![value] } else { value.lanes(lanes) });
        }
        let lane = rest.iter().try_fold(0, |lane: u32, &index| {
            Some(lane.checked_mul(4)? | u32::try_from(self.f.integer(index)?).ok()?)
        })?;
        (lane < lanes).then(|| vec![value.at(lane)])
    }

    /// Fills a `RayDesc`.
    fn ray(&mut self, lanes: &[Ref]) -> Ref {
        let members = [("Origin", 3), ("TMin", 1), ("Direction", 3), ("TMax", 1)];
        let declared = members.map(|(name, count)| Member::new(name, Type::vector(Scalar::FLOAT, count), 0));
        let id = self.out.structs.add(Struct {
            name: "RayDesc".into(),
            members: declared.into(),
            is_built_in: true,
            ..Struct::default()
        });
        let variable = self.add_variable("ray", Type::Struct(id), Storage::Local);
        let (ray, mut lanes) = (self.f.variable(variable), lanes.iter());
        for (position, (_, count)) in members.into_iter().enumerate() {
            let (object, numeric) = (self.member(ray, id, position), Numeric::vector(Scalar::FLOAT, count));
            (0..count)
                .zip(lanes.by_ref())
                .for_each(|(lane, &value)| self.store(Leaf { object, numeric, lane, byte: 0 }, value));
        }
        ray
    }
}
