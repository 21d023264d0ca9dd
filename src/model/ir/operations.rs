//! Every operation, in one table.
//!
//! | Column | Says |
//! |---|---|
//! | Result | `T` the type of the `T` operands, `n` an integer of either sign, `x` the node's own type, `v` none. Any other letter is as for an operand, and `3x4f` is a matrix. |
//! | Operands | `T` all of one type, with the node's sign if it has one. `A` any type. These two go lane by lane. Then `x` the node's type, `a` any, `f` float, `u` unsigned, `i` signed, `b` bool, `o` an object, `r` a ray and `g` ray flags, each with its lanes in front. |
//! | Spelling | `$0` an operand, `$*` those after the ones before, `$T` the result's type, `$N` the node's name, `$R` the result's lanes as `out` arguments |

use crate::base::d3d::InstructionClass;

/// What limits where an operation may be moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    /// It names something that never changes, lies in no block, and is spelled wherever it is used.
    #[default]
    Fixed,
    Pure,
    /// Its result depends on what was written before.
    Read,
    /// That too, and on which other threads run it.
    Convergent,
    Write,
}

pub struct Row {
    pub result: &'static str,
    pub operands: &'static str,
    pub effect: Effect,
    pub class: InstructionClass,
    pub spelling: &'static str,
}

macro_rules! operations {
    ($($class:ident { $($name:ident $result:literal $operands:literal $effect:ident $spelling:literal,)* })*) => {
        /// One that DXIL has in the same form has DXIL's name.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types, reason = "DXIL's names")]
        pub enum Op {
            #[default]
            $($($name,)*)*
        }

        impl Op {
            pub fn row(self) -> &'static Row {
                match self {
                    $($(Self::$name => &Row {
                        result: $result,
                        operands: $operands,
                        effect: Effect::$effect,
                        class: InstructionClass::$class,
                        spelling: $spelling,
                    },)*)*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($(stringify!($name) => Some(Self::$name),)*)*
                    _ => None,
                }
            }
        }
    };
}

impl Op {
    /// The code of each operand. The last one stands for any more.
    pub fn operand_codes(self) -> impl Iterator<Item = &'static str> + Clone {
        let codes = self.row().operands.split(' ');
        codes.clone().chain(std::iter::repeat(codes.clone().next_back().unwrap_or_default()))
    }

    /// Whether several of them on scalars are one on a vector.
    pub fn is_lanewise(self) -> bool {
        self.row().operands.starts_with(['T', 'A'])
    }

    /// Its result for two constants of 32 bits without a sign, if it is one by which addresses are computed.
    pub fn on_words(self, a: u64, b: u64) -> Option<u64> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::ShiftLeft => a << (b & 31),
            Self::ShiftRight => a >> (b & 31),
            _ => return None,
        })
    }

    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Multiply | BitAnd | BitOr | BitXor | And | Or | Equal | NotEqual | Min | Max | Mad)
    }
}

operations! {
    Other {
        Undefined "x" "" Fixed "",
        Constant "x" "" Fixed "",
        Named "x" "" Fixed "$N",
        Variable "o" "" Fixed "",
        Member "o" "o" Fixed "",
        Index "o" "o a" Fixed "$0[$1]",
        NonUniform "u" "a" Fixed "NonUniformResourceIndex($0)",
        ResourceHeap "o" "a" Read "ResourceDescriptorHeap[$0]",
        SamplerHeap "o" "a" Read "SamplerDescriptorHeap[$0]",
        Phi "T" "T" Pure "",
        Copy "x" "a" Pure "",
        Construct "x" "a" Pure "$T($*)",
        List "o" "a" Pure "{ $* }",
        Swizzle "x" "o" Pure "",
        Unexpressed "x" "a" Write "DXLENS_CANNOT_EXPRESS_$N($*)",
        EvaluateSnapped "x" "o a" Pure "EvaluateAttributeSnapped($*)",
        EvaluateAtSample "x" "o a" Pure "EvaluateAttributeAtSample($*)",
        EvaluateCentroid "x" "o" Pure "EvaluateAttributeCentroid($0)",
        AttributeAt "x" "o a" Pure "GetAttributeAtVertex($*)",
        CheckAccessFullyMapped "b" "u" Pure "CheckAccessFullyMapped($0)",
        Dimensions "x" "o a" Pure "$0.GetDimensions($*$R)",
        IsHelperLane "b" "" Convergent "IsHelperLane()",
        Emit "v" "o o" Write "$0.Append($1)",
        Cut "v" "o" Write "$0.RestartStrip()",
        SetMeshOutputCounts "v" "u u" Write "SetMeshOutputCounts($*)",

        InstanceID "u" "" Fixed "InstanceID()",
        InstanceIndex "u" "" Fixed "InstanceIndex()",
        GeometryIndex "u" "" Fixed "GeometryIndex()",
        PrimitiveIndex "u" "" Fixed "PrimitiveIndex()",
        HitKind "u" "" Fixed "HitKind()",
        RayFlags "u" "" Fixed "RayFlags()",
        DispatchRaysIndex "3u" "" Fixed "DispatchRaysIndex()",
        DispatchRaysDimensions "3u" "" Fixed "DispatchRaysDimensions()",
        WorldRayOrigin "3f" "" Fixed "WorldRayOrigin()",
        WorldRayDirection "3f" "" Fixed "WorldRayDirection()",
        ObjectRayOrigin "3f" "" Fixed "ObjectRayOrigin()",
        ObjectRayDirection "3f" "" Fixed "ObjectRayDirection()",
        ObjectToWorld "3x4f" "" Fixed "ObjectToWorld3x4()",
        WorldToObject "3x4f" "" Fixed "WorldToObject3x4()",
        RayTMin "f" "" Fixed "RayTMin()",
        RayTCurrent "f" "" Read "RayTCurrent()",

        RayQuery_TraceRayInline "v" "o o g u r" Write "$0.TraceRayInline($*)",
        RayQuery_Proceed "b" "o" Write "$0.Proceed()",
        RayQuery_Abort "v" "o" Write "$0.Abort()",
        RayQuery_CommitNonOpaqueTriangleHit "v" "o" Write "$0.CommitNonOpaqueTriangleHit()",
        RayQuery_CommitProceduralPrimitiveHit "v" "o f" Write "$0.CommitProceduralPrimitiveHit($1)",
        RayQuery_CommittedStatus "u" "o" Read "$0.CommittedStatus()",
        RayQuery_CandidateType "u" "o" Read "$0.CandidateType()",
        RayQuery_CandidateObjectToWorld3x4 "3x4f" "o" Read "$0.CandidateObjectToWorld3x4()",
        RayQuery_CandidateWorldToObject3x4 "3x4f" "o" Read "$0.CandidateWorldToObject3x4()",
        RayQuery_CommittedObjectToWorld3x4 "3x4f" "o" Read "$0.CommittedObjectToWorld3x4()",
        RayQuery_CommittedWorldToObject3x4 "3x4f" "o" Read "$0.CommittedWorldToObject3x4()",
        RayQuery_CandidateProceduralPrimitiveNonOpaque "b" "o" Read "$0.CandidateProceduralPrimitiveNonOpaque()",
        RayQuery_CandidateTriangleFrontFace "b" "o" Read "$0.CandidateTriangleFrontFace()",
        RayQuery_CommittedTriangleFrontFace "b" "o" Read "$0.CommittedTriangleFrontFace()",
        RayQuery_CandidateTriangleBarycentrics "2f" "o" Read "$0.CandidateTriangleBarycentrics()",
        RayQuery_CommittedTriangleBarycentrics "2f" "o" Read "$0.CommittedTriangleBarycentrics()",
        RayQuery_RayFlags "u" "o" Read "$0.RayFlags()",
        RayQuery_WorldRayOrigin "3f" "o" Read "$0.WorldRayOrigin()",
        RayQuery_WorldRayDirection "3f" "o" Read "$0.WorldRayDirection()",
        RayQuery_RayTMin "f" "o" Read "$0.RayTMin()",
        RayQuery_CandidateTriangleRayT "f" "o" Read "$0.CandidateTriangleRayT()",
        RayQuery_CommittedRayT "f" "o" Read "$0.CommittedRayT()",
        RayQuery_CandidateInstanceIndex "u" "o" Read "$0.CandidateInstanceIndex()",
        RayQuery_CandidateInstanceID "u" "o" Read "$0.CandidateInstanceID()",
        RayQuery_CandidateGeometryIndex "u" "o" Read "$0.CandidateGeometryIndex()",
        RayQuery_CandidatePrimitiveIndex "u" "o" Read "$0.CandidatePrimitiveIndex()",
        RayQuery_CandidateObjectRayOrigin "3f" "o" Read "$0.CandidateObjectRayOrigin()",
        RayQuery_CandidateObjectRayDirection "3f" "o" Read "$0.CandidateObjectRayDirection()",
        RayQuery_CommittedInstanceIndex "u" "o" Read "$0.CommittedInstanceIndex()",
        RayQuery_CommittedInstanceID "u" "o" Read "$0.CommittedInstanceID()",
        RayQuery_CommittedGeometryIndex "u" "o" Read "$0.CommittedGeometryIndex()",
        RayQuery_CommittedPrimitiveIndex "u" "o" Read "$0.CommittedPrimitiveIndex()",
        RayQuery_CommittedObjectRayOrigin "3f" "o" Read "$0.CommittedObjectRayOrigin()",
        RayQuery_CommittedObjectRayDirection "3f" "o" Read "$0.CommittedObjectRayDirection()",
        RayQuery_CandidateInstanceContributionToHitGroupIndex "u" "o" Read "$0.CandidateInstanceContributionToHitGroupIndex()",
        RayQuery_CommittedInstanceContributionToHitGroupIndex "u" "o" Read "$0.CommittedInstanceContributionToHitGroupIndex()",

        HitObject_FromRayQuery "o" "o" Read "dx::HitObject::FromRayQuery($*)",
        HitObject_FromRayQueryWithAttrs "o" "o u o" Read "dx::HitObject::FromRayQuery($*)",
        HitObject_MakeMiss "o" "g u r" Read "dx::HitObject::MakeMiss($*)",
        HitObject_MakeNop "o" "" Read "dx::HitObject::MakeNop()",
        HitObject_IsMiss "b" "o" Pure "$0.IsMiss()",
        HitObject_IsHit "b" "o" Pure "$0.IsHit()",
        HitObject_IsNop "b" "o" Pure "$0.IsNop()",
        HitObject_RayFlags "u" "o" Pure "$0.GetRayFlags()",
        HitObject_RayTMin "f" "o" Pure "$0.GetRayTMin()",
        HitObject_RayTCurrent "f" "o" Pure "$0.GetRayTCurrent()",
        HitObject_WorldRayOrigin "3f" "o" Pure "$0.GetWorldRayOrigin()",
        HitObject_WorldRayDirection "3f" "o" Pure "$0.GetWorldRayDirection()",
        HitObject_ObjectRayOrigin "3f" "o" Pure "$0.GetObjectRayOrigin()",
        HitObject_ObjectRayDirection "3f" "o" Pure "$0.GetObjectRayDirection()",
        HitObject_ObjectToWorld3x4 "3x4f" "o" Pure "$0.GetObjectToWorld3x4()",
        HitObject_WorldToObject3x4 "3x4f" "o" Pure "$0.GetWorldToObject3x4()",
        HitObject_GeometryIndex "u" "o" Pure "$0.GetGeometryIndex()",
        HitObject_InstanceIndex "u" "o" Pure "$0.GetInstanceIndex()",
        HitObject_InstanceID "u" "o" Pure "$0.GetInstanceID()",
        HitObject_PrimitiveIndex "u" "o" Pure "$0.GetPrimitiveIndex()",
        HitObject_HitKind "u" "o" Pure "$0.GetHitKind()",
        HitObject_ShaderTableIndex "u" "o" Pure "$0.GetShaderTableIndex()",
        HitObject_SetShaderTableIndex "o" "o u" Write "$R = $0; $R.SetShaderTableIndex($1)",
        HitObject_LoadLocalRootTableConstant "u" "o u" Pure "$0.LoadLocalRootTableConstant($1)",
        HitObject_Attributes "v" "o o" Write "$0.GetAttributes($1)",
        MaybeReorderThread "v" "o u u" Write "dx::MaybeReorderThread($*)",

        NodeRecords "o" "o a" Write "$0.$N($1)",
        NodeRecord "o" "o a" Fixed "$0.Get($*)",
        NodeCount "v" "o a" Write "$0.$N($1)",
        OutputComplete "v" "o" Write "$0.OutputComplete()",
        GetInputRecordCount "u" "o" Fixed "$0.Count()",
        FinishedCrossGroupSharing "b" "o" Write "$0.FinishedCrossGroupSharing()",
        NodeOutputIsValid "b" "o" Pure "$0.IsValid()",
        GetRemainingRecursionLevels "u" "" Fixed "GetRemainingRecursionLevels()",
    }
    Arithmetic {
        Add "T" "T T" Pure "$0 + $1",
        Subtract "T" "T T" Pure "$0 - $1",
        Multiply "T" "T T" Pure "$0 * $1",
        Divide "T" "T T" Pure "$0 / $1",
        Remainder "T" "T T" Pure "$0 % $1",
        Negate "T" "T" Pure "-$0",
        ShiftLeft "T" "T A" Pure "$0 << $1",
        ShiftRight "T" "T A" Pure "$0 >> $1",
        BitAnd "T" "T T" Pure "$0 & $1",
        BitOr "T" "T T" Pure "$0 | $1",
        BitXor "T" "T T" Pure "$0 ^ $1",
        BitNot "T" "T" Pure "~$0",
        And "b" "A A" Pure "$0 && $1",
        Or "b" "A A" Pure "$0 || $1",
        Not "b" "A" Pure "!$0",
        Equal "b" "T T" Pure "$0 == $1",
        NotEqual "b" "T T" Pure "$0 != $1",
        Less "b" "T T" Pure "$0 < $1",
        LessEqual "b" "T T" Pure "$0 <= $1",
        Greater "b" "T T" Pure "$0 > $1",
        GreaterEqual "b" "T T" Pure "$0 >= $1",
        Select "T" "A T T" Pure "$0 ? $1 : $2",
        Convert "x" "T" Pure "($T)$0",
        Resize "n" "T" Pure "($T)$0",
        Bitcast "n" "A" Pure "",
        Min "T" "T T" Pure "min($*)",
        Max "T" "T T" Pure "max($*)",
        Mad "T" "T T T" Pure "mad($*)",
        Fma "T" "T T T" Pure "fma($*)",
        FAbs "T" "T" Pure "abs($0)",
        Saturate "T" "T" Pure "saturate($0)",
        IsNaN "b" "T" Pure "isnan($0)",
        IsInf "b" "T" Pure "isinf($0)",
        IsFinite "b" "T" Pure "isfinite($0)",
        IsNormal "b" "T" Pure "isnormal($0)",
        Cos "T" "T" Pure "cos($0)",
        Sin "T" "T" Pure "sin($0)",
        Tan "T" "T" Pure "tan($0)",
        Acos "T" "T" Pure "acos($0)",
        Asin "T" "T" Pure "asin($0)",
        Atan "T" "T" Pure "atan($0)",
        Hcos "T" "T" Pure "cosh($0)",
        Hsin "T" "T" Pure "sinh($0)",
        Htan "T" "T" Pure "tanh($0)",
        Exp "T" "T" Pure "exp2($0)",
        Log "T" "T" Pure "log2($0)",
        Frc "T" "T" Pure "frac($0)",
        Sqrt "T" "T" Pure "sqrt($0)",
        Rsqrt "T" "T" Pure "rsqrt($0)",
        Round_ne "T" "T" Pure "round($0)",
        Round_ni "T" "T" Pure "floor($0)",
        Round_pi "T" "T" Pure "ceil($0)",
        Round_z "T" "T" Pure "trunc($0)",
        ReverseBits "T" "T" Pure "reversebits($0)",
        CountBits "u" "T" Pure "countbits($0)",
        FirstBitLow "u" "T" Pure "firstbitlow($0)",
        FirstBitHigh "x" "T" Pure "firstbithigh($0)",
        Msad "u" "u u u" Pure "msad4($0, uint2($1, 0), $2).x",
        AddUint64 "2u" "u u" Pure "AddUint64($*)",
        MakeDouble "x" "T T" Pure "asdouble($*)",
        SplitDouble "2u" "a" Pure "asuint($*$R)",
        LegacyF32ToF16 "u" "T" Pure "f32tof16($0)",
        LegacyF16ToF32 "f" "T" Pure "f16tof32($0)",
        Dot2AddHalf "f" "f 2a 2a" Pure "dot2add($1, $2, $0)",
        Dot4AddI8Packed "i" "i u u" Pure "dot4add_i8packed($1, $2, $0)",
        Dot4AddU8Packed "u" "u u u" Pure "dot4add_u8packed($1, $2, $0)",
        Unpack "x" "u" Pure "$N($0)",
        Pack "u" "a" Pure "(uint)$N($0)",
        DerivCoarseX "T" "T" Convergent "ddx($0)",
        DerivCoarseY "T" "T" Convergent "ddy($0)",
        DerivFineX "T" "T" Convergent "ddx_fine($0)",
        DerivFineY "T" "T" Convergent "ddy_fine($0)",

        Dot "x" "a a" Pure "dot($*)",
        Cross "x" "a a" Pure "cross($*)",
        Length "x" "a" Pure "length($0)",
        Normalize "x" "a" Pure "normalize($0)",
        Product "x" "a a" Pure "mul($*)",
        Submatrix "x" "o" Fixed "($T)$0",
        Reflect "x" "a a" Pure "reflect($*)",
        Power "T" "T T" Pure "pow($*)",
        NaturalExp "T" "T" Pure "exp($0)",
        NaturalLog "T" "T" Pure "log($0)",
        Atan2 "T" "T T" Pure "atan2($*)",
        Fmod "T" "T T" Pure "fmod($*)",
        Lerp "T" "T T T" Pure "lerp($*)",
        Clamp "T" "T T T" Pure "clamp($*)",
        Step "T" "T T" Pure "step($*)",
        SmoothStep "T" "T T T" Pure "smoothstep($*)",
        Sign "i" "T" Pure "sign($0)",
    }
    Sampling {
        Sampling "x" "o o a" Convergent "$0.$N($*)",
        Lookup "x" "o a" Convergent "$N($*)",
        Feedback "v" "o o o a" Write "$0.$N($*)",
        Texture2DMSGetSamplePosition "2f" "o i" Pure "$0.GetSamplePosition($1)",
        RenderTargetGetSamplePosition "2f" "i" Pure "GetRenderTargetSamplePosition($0)",
        RenderTargetGetSampleCount "u" "" Fixed "GetRenderTargetSampleCount()",
    }
    Memory {
        Load "x" "o" Read "",
        Store "v" "o x" Write "",
        Fetch "x" "o a" Read "$0.$N($*)",
        RawLoad "x" "o u" Read "$0.Load<$T>($*)",
        RawStore "v" "o u x" Write "$0.Store<$T>($*)",
        Put "v" "o a x" Write "$0[$1] = $2",
        PutSample "v" "o a a x" Write "$0.sample[$1][$2] = $3",
    }
    Atomic {
        Interlocked "x" "o x" Write "$N($*$R)",
        RawInterlocked "x" "o u x" Write "$0.$N($*$R)",
        Consume "o" "o" Write "$0.Consume()",
        Counter "u" "o" Write "$0.$N()",
    }
    Barrier {
        Fence "v" "" Write "$N()",
        BarrierByMemoryType "v" "u u" Write "Barrier($*)",
        BarrierByMemoryHandle "v" "o u" Write "Barrier($*)",
        BarrierByNodeRecordHandle "v" "o u" Write "Barrier($*)",
    }
    Wave {
        WaveIsFirstLane "b" "" Convergent "WaveIsFirstLane()",
        WaveGetLaneIndex "u" "" Read "WaveGetLaneIndex()",
        WaveGetLaneCount "u" "" Fixed "WaveGetLaneCount()",
        WaveAnyTrue "b" "b" Convergent "WaveActiveAnyTrue($0)",
        WaveAllTrue "b" "b" Convergent "WaveActiveAllTrue($0)",
        WaveActiveAllEqual "b" "T" Convergent "WaveActiveAllEqual($0)",
        WaveActiveBallot "4u" "b" Convergent "WaveActiveBallot($0)",
        WaveReadLaneAt "T" "T u" Convergent "WaveReadLaneAt($*)",
        WaveReadLaneFirst "T" "T" Convergent "WaveReadLaneFirst($0)",
        QuadReadLaneAt "T" "T u" Convergent "QuadReadLaneAt($*)",
        WaveAllBitCount "u" "b" Convergent "WaveActiveCountBits($0)",
        WavePrefixBitCount "u" "b" Convergent "WavePrefixCountBits($0)",
        WaveMatch "4u" "a" Convergent "WaveMatch($0)",
        WaveMultiPrefixBitCount "u" "b 4u" Convergent "WaveMultiPrefixCountBits($*)",
        Across "T" "T a" Convergent "$N($*)",
        Vote "b" "b" Convergent "$N($0)",
    }
    Flow {
        Jump "v" "" Write "",
        Branch "v" "b" Write "",
        Switch "v" "a" Write "",
        Return "v" "x" Write "",
        Unreachable "v" "" Write "",
        Call "x" "a" Write "$N($*)",
        Discard "v" "b" Write "discard",
        Clip "v" "a" Write "clip($0)",
        IgnoreHit "v" "" Write "IgnoreHit()",
        AcceptHitAndEndSearch "v" "" Write "AcceptHitAndEndSearch()",
        TraceRay "v" "o g u u u u r o" Write "TraceRay($*)",
        ReportHit "b" "f u o" Write "ReportHit($*)",
        CallShader "v" "u o" Write "CallShader($*)",
        DispatchMesh "v" "u u u o" Write "DispatchMesh($*)",
        HitObject_TraceRay "o" "o g u u u u r o" Write "dx::HitObject::TraceRay($*)",
        HitObject_Invoke "v" "o o" Write "dx::HitObject::Invoke($*)",
    }
}
