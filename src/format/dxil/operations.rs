//! DXIL's operations, in one table: those of Shader Model 6.9, and the experimental ones that DXC knows.
//!
//! An operation is a call of a function named `dx.op.*`, whose first argument is its number. The names are those that
//! DXC's listing prints. A few numbers have meant other things, which [`DxCall`] tells apart.

use std::fmt;

use super::former::{FORMER, Row};
use crate::{
    base::d3d::InstructionClass,
    format::bitcode::{Body, Instruction, Module, Operation, Type},
};

/// The number of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DxOp(pub u32);

impl DxOp {
    /// The operation that an instruction is, if it is one.
    pub fn of(module: &Module, body: &Body, instruction: &Instruction) -> Option<Self> {
        let mut operands = body.operands(instruction);
        let callee = module.function(
            module.value(operands.next().filter(|_| matches!(instruction.operation, Operation::Call(..)))?)?,
        )?;
        let number =
            body.value(module, operands.next().filter(|_| module.bytes(callee.name).starts_with(b"dx.op."))?)?;
        Some(Self(number.integer(module)? as u32))
    }

    /// Its name in the last release that used the number, if it is known.
    pub fn name(self) -> Option<&'static str> {
        self.row().map(|row| row.0)
    }

    /// What kind of work it is.
    pub fn class(self) -> InstructionClass {
        self.row().map_or(InstructionClass::Other, |row| row.1)
    }

    /// The names of its arguments after the first, with commas between them.
    pub fn parameters(self) -> &'static str {
        self.row().map_or("", |row| row.2)
    }

    fn row(self) -> Option<Row> {
        let newest = self.newest()?;
        let former = FORMER.iter().find(|row| row.0 == self.0 && newest.0.starts_with("Reserved"));
        Some(former.map_or(newest, |row| row.2))
    }
}

/// An operation as the compiler that wrote the call meant it. The function's name tells, and else its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DxCall {
    /// The stored number.
    pub number: DxOp,
    row: Option<Row>,
}

impl DxCall {
    /// The operation that an instruction calls, if it calls one.
    pub fn of(module: &Module, body: &Body, instruction: &Instruction) -> Option<Self> {
        let number = DxOp::of(module, body, instruction)?;
        let is_called = |function: &str, parameters: &str| {
            let mut operands = body.operands(instruction);
            let symbol = module.bytes(module.function(module.value(operands.next()?)?)?.name);
            let mut arguments = operands.skip(1);
            let is_alike = symbol.split(|&byte| byte == b'.').nth(2)? == function.as_bytes()
                && arguments.len() == parameters.split_terminator(',').count();
            // One operation has only had its vector moved to the end.
            let first = arguments.next().and_then(|id| module.ty(body.value(module, id)?.ty));
            Some(is_alike && (!parameters.starts_with("vector,") || matches!(first, Some(Type::Vector(..)))))
        };
        let former = FORMER.iter().find(|row| row.0 == number.0 && is_called(row.1, row.2.2) == Some(true));
        Some(Self { number, row: former.map(|row| row.2).or(number.newest()) })
    }

    /// Its name, if it is known.
    pub fn name(self) -> Option<&'static str> {
        self.row.map(|row| row.0)
    }

    /// What kind of work it is.
    pub fn class(self) -> InstructionClass {
        self.row.map_or(InstructionClass::Other, |row| row.1)
    }

    /// The names of its arguments after the first, with commas between them.
    pub fn parameters(self) -> &'static str {
        self.row.map_or("", |row| row.2)
    }
}

impl fmt::Display for DxOp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::base::macros::write_name(f, self.name(), "DxOp", self.0)
    }
}

macro_rules! operations {
    ($($number:literal $name:ident $class:ident $parameters:literal,)*) => {
        impl DxOp {
            fn newest(self) -> Option<Row> {
                Some(match self.0 {
                    $($number => (stringify!($name), InstructionClass::$class, $parameters),)*
                    _ => return None,
                })
            }
        }
    };
}

operations! {
    0 TempRegLoad Memory "index",
    1 TempRegStore Memory "index,value",
    2 MinPrecXRegLoad Memory "regIndex,index,component",
    3 MinPrecXRegStore Memory "regIndex,index,component,value",
    4 LoadInput Other "inputSigId,rowIndex,colIndex,gsVertexAxis",
    5 StoreOutput Other "outputSigId,rowIndex,colIndex,value",
    6 FAbs Arithmetic "value",
    7 Saturate Arithmetic "value",
    8 IsNaN Arithmetic "value",
    9 IsInf Arithmetic "value",
    10 IsFinite Arithmetic "value",
    11 IsNormal Arithmetic "value",
    12 Cos Arithmetic "value",
    13 Sin Arithmetic "value",
    14 Tan Arithmetic "value",
    15 Acos Arithmetic "value",
    16 Asin Arithmetic "value",
    17 Atan Arithmetic "value",
    18 Hcos Arithmetic "value",
    19 Hsin Arithmetic "value",
    20 Htan Arithmetic "value",
    21 Exp Arithmetic "value",
    22 Frc Arithmetic "value",
    23 Log Arithmetic "value",
    24 Sqrt Arithmetic "value",
    25 Rsqrt Arithmetic "value",
    26 Round_ne Arithmetic "value",
    27 Round_ni Arithmetic "value",
    28 Round_pi Arithmetic "value",
    29 Round_z Arithmetic "value",
    30 Bfrev Arithmetic "value",
    31 Countbits Arithmetic "value",
    32 FirstbitLo Arithmetic "value",
    33 FirstbitHi Arithmetic "value",
    34 FirstbitSHi Arithmetic "value",
    35 FMax Arithmetic "a,b",
    36 FMin Arithmetic "a,b",
    37 IMax Arithmetic "a,b",
    38 IMin Arithmetic "a,b",
    39 UMax Arithmetic "a,b",
    40 UMin Arithmetic "a,b",
    41 IMul Arithmetic "a,b",
    42 UMul Arithmetic "a,b",
    43 UDiv Arithmetic "a,b",
    44 UAddc Arithmetic "a,b",
    45 USubb Arithmetic "a,b",
    46 FMad Arithmetic "a,b,c",
    47 Fma Arithmetic "a,b,c",
    48 IMad Arithmetic "a,b,c",
    49 UMad Arithmetic "a,b,c",
    50 Msad Arithmetic "a,b,c",
    51 Ibfe Arithmetic "a,b,c",
    52 Ubfe Arithmetic "a,b,c",
    53 Bfi Arithmetic "width,offset,value,replacedValue",
    54 Dot2 Arithmetic "ax,ay,bx,by",
    55 Dot3 Arithmetic "ax,ay,az,bx,by,bz",
    56 Dot4 Arithmetic "ax,ay,az,aw,bx,by,bz,bw",
    57 CreateHandle Other "resourceClass,rangeId,index,nonUniformIndex",
    58 CBufferLoad Memory "handle,byteOffset,alignment",
    59 CBufferLoadLegacy Memory "handle,regIndex",
    60 Sample Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,clamp",
    61 SampleBias Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,bias,clamp",
    62 SampleLevel Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,LOD",
    63 SampleGrad Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp",
    64 SampleCmp Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,clamp",
    65 SampleCmpLevelZero Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue",
    66 TextureLoad Memory "srv,mipLevelOrSampleCount,coord0,coord1,coord2,offset0,offset1,offset2",
    67 TextureStore Memory "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask",
    68 BufferLoad Memory "srv,index,wot",
    69 BufferStore Memory "uav,coord0,coord1,value0,value1,value2,value3,mask",
    70 BufferUpdateCounter Atomic "uav,inc",
    71 CheckAccessFullyMapped Other "status",
    72 GetDimensions Other "handle,mipLevel",
    73 TextureGather Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel",
    74 TextureGatherCmp Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel,compareValue",
    75 Texture2DMSGetSamplePosition Sampling "srv,index",
    76 RenderTargetGetSamplePosition Sampling "index",
    77 RenderTargetGetSampleCount Sampling "",
    78 AtomicBinOp Atomic "handle,atomicOp,offset0,offset1,offset2,newValue",
    79 AtomicCompareExchange Atomic "handle,offset0,offset1,offset2,compareValue,newValue",
    80 Barrier Barrier "barrierMode",
    81 CalculateLOD Sampling "handle,sampler,coord0,coord1,coord2,clamped",
    82 Discard Flow "condition",
    83 DerivCoarseX Arithmetic "value",
    84 DerivCoarseY Arithmetic "value",
    85 DerivFineX Arithmetic "value",
    86 DerivFineY Arithmetic "value",
    87 EvalSnapped Other "inputSigId,inputRowIndex,inputColIndex,offsetX,offsetY",
    88 EvalSampleIndex Other "inputSigId,inputRowIndex,inputColIndex,sampleIndex",
    89 EvalCentroid Other "inputSigId,inputRowIndex,inputColIndex",
    90 SampleIndex Other "",
    91 Coverage Other "",
    92 InnerCoverage Other "",
    93 ThreadId Other "component",
    94 GroupId Other "component",
    95 ThreadIdInGroup Other "component",
    96 FlattenedThreadIdInGroup Other "",
    97 EmitStream Other "streamId",
    98 CutStream Other "streamId",
    99 EmitThenCutStream Other "streamId",
    100 GSInstanceID Other "",
    101 MakeDouble Arithmetic "lo,hi",
    102 SplitDouble Arithmetic "value",
    103 LoadOutputControlPoint Other "inputSigId,row,col,index",
    104 LoadPatchConstant Other "inputSigId,row,col",
    105 DomainLocation Other "component",
    106 StorePatchConstant Other "outputSigID,row,col,value",
    107 OutputControlPointID Other "",
    108 PrimitiveID Other "",
    109 CycleCounterLegacy Other "",
    110 WaveIsFirstLane Wave "",
    111 WaveGetLaneIndex Wave "",
    112 WaveGetLaneCount Wave "",
    113 WaveAnyTrue Wave "cond",
    114 WaveAllTrue Wave "cond",
    115 WaveActiveAllEqual Wave "value",
    116 WaveActiveBallot Wave "cond",
    117 WaveReadLaneAt Wave "value,lane",
    118 WaveReadLaneFirst Wave "value",
    119 WaveActiveOp Wave "value,op,sop",
    120 WaveActiveBit Wave "value,op",
    121 WavePrefixOp Wave "value,op,sop",
    122 QuadReadLaneAt Wave "value,quadLane",
    123 QuadOp Wave "value,op",
    124 BitcastI16toF16 Arithmetic "value",
    125 BitcastF16toI16 Arithmetic "value",
    126 BitcastI32toF32 Arithmetic "value",
    127 BitcastF32toI32 Arithmetic "value",
    128 BitcastI64toF64 Arithmetic "value",
    129 BitcastF64toI64 Arithmetic "value",
    130 LegacyF32ToF16 Arithmetic "value",
    131 LegacyF16ToF32 Arithmetic "value",
    132 LegacyDoubleToFloat Arithmetic "value",
    133 LegacyDoubleToSInt32 Arithmetic "value",
    134 LegacyDoubleToUInt32 Arithmetic "value",
    135 WaveAllBitCount Wave "value",
    136 WavePrefixBitCount Wave "value",
    137 AttributeAtVertex Other "inputSigId,inputRowIndex,inputColIndex,VertexID",
    138 ViewID Other "",
    139 RawBufferLoad Memory "srv,index,elementOffset,mask,alignment",
    140 RawBufferStore Memory "uav,index,elementOffset,value0,value1,value2,value3,mask,alignment",
    141 InstanceID Other "",
    142 InstanceIndex Other "",
    143 HitKind Other "",
    144 RayFlags Other "",
    145 DispatchRaysIndex Other "col",
    146 DispatchRaysDimensions Other "col",
    147 WorldRayOrigin Other "col",
    148 WorldRayDirection Other "col",
    149 ObjectRayOrigin Other "col",
    150 ObjectRayDirection Other "col",
    151 ObjectToWorld Other "row,col",
    152 WorldToObject Other "row,col",
    153 RayTMin Other "",
    154 RayTCurrent Other "",
    155 IgnoreHit Flow "",
    156 AcceptHitAndEndSearch Flow "",
    157 TraceRay Flow "AccelerationStructure,RayFlags,InstanceInclusionMask,RayContributionToHitGroupIndex,MultiplierForGeometryContributionToShaderIndex,MissShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload",
    158 ReportHit Flow "THit,HitKind,Attributes",
    159 CallShader Flow "ShaderIndex,Parameter",
    160 CreateHandleForLib Other "Resource",
    161 PrimitiveIndex Other "",
    162 Dot2AddHalf Arithmetic "acc,ax,ay,bx,by",
    163 Dot4AddI8Packed Arithmetic "acc,a,b",
    164 Dot4AddU8Packed Arithmetic "acc,a,b",
    165 WaveMatch Wave "value",
    166 WaveMultiPrefixOp Wave "value,mask0,mask1,mask2,mask3,op,sop",
    167 WaveMultiPrefixBitCount Wave "value,mask0,mask1,mask2,mask3",
    168 SetMeshOutputCounts Other "numVertices,numPrimitives",
    169 EmitIndices Other "PrimitiveIndex,VertexIndex0,VertexIndex1,VertexIndex2",
    170 GetMeshPayload Other "",
    171 StoreVertexOutput Other "outputSigId,rowIndex,colIndex,value,vertexIndex",
    172 StorePrimitiveOutput Other "outputSigId,rowIndex,colIndex,value,primitiveIndex",
    173 DispatchMesh Flow "threadGroupCountX,threadGroupCountY,threadGroupCountZ,payload",
    174 WriteSamplerFeedback Sampling "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,clamp",
    175 WriteSamplerFeedbackBias Sampling "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,bias,clamp",
    176 WriteSamplerFeedbackLevel Sampling "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,lod",
    177 WriteSamplerFeedbackGrad Sampling "feedbackTex,sampledTex,sampler,c0,c1,c2,c3,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp",
    178 AllocateRayQuery Other "constRayFlags",
    179 RayQuery_TraceRayInline Other "rayQueryHandle,accelerationStructure,rayFlags,instanceInclusionMask,origin_X,origin_Y,origin_Z,tMin,direction_X,direction_Y,direction_Z,tMax",
    180 RayQuery_Proceed Other "rayQueryHandle",
    181 RayQuery_Abort Other "rayQueryHandle",
    182 RayQuery_CommitNonOpaqueTriangleHit Other "rayQueryHandle",
    183 RayQuery_CommitProceduralPrimitiveHit Other "rayQueryHandle,t",
    184 RayQuery_CommittedStatus Other "rayQueryHandle",
    185 RayQuery_CandidateType Other "rayQueryHandle",
    186 RayQuery_CandidateObjectToWorld3x4 Other "rayQueryHandle,row,col",
    187 RayQuery_CandidateWorldToObject3x4 Other "rayQueryHandle,row,col",
    188 RayQuery_CommittedObjectToWorld3x4 Other "rayQueryHandle,row,col",
    189 RayQuery_CommittedWorldToObject3x4 Other "rayQueryHandle,row,col",
    190 RayQuery_CandidateProceduralPrimitiveNonOpaque Other "rayQueryHandle",
    191 RayQuery_CandidateTriangleFrontFace Other "rayQueryHandle",
    192 RayQuery_CommittedTriangleFrontFace Other "rayQueryHandle",
    193 RayQuery_CandidateTriangleBarycentrics Other "rayQueryHandle,component",
    194 RayQuery_CommittedTriangleBarycentrics Other "rayQueryHandle,component",
    195 RayQuery_RayFlags Other "rayQueryHandle",
    196 RayQuery_WorldRayOrigin Other "rayQueryHandle,component",
    197 RayQuery_WorldRayDirection Other "rayQueryHandle,component",
    198 RayQuery_RayTMin Other "rayQueryHandle",
    199 RayQuery_CandidateTriangleRayT Other "rayQueryHandle",
    200 RayQuery_CommittedRayT Other "rayQueryHandle",
    201 RayQuery_CandidateInstanceIndex Other "rayQueryHandle",
    202 RayQuery_CandidateInstanceID Other "rayQueryHandle",
    203 RayQuery_CandidateGeometryIndex Other "rayQueryHandle",
    204 RayQuery_CandidatePrimitiveIndex Other "rayQueryHandle",
    205 RayQuery_CandidateObjectRayOrigin Other "rayQueryHandle,component",
    206 RayQuery_CandidateObjectRayDirection Other "rayQueryHandle,component",
    207 RayQuery_CommittedInstanceIndex Other "rayQueryHandle",
    208 RayQuery_CommittedInstanceID Other "rayQueryHandle",
    209 RayQuery_CommittedGeometryIndex Other "rayQueryHandle",
    210 RayQuery_CommittedPrimitiveIndex Other "rayQueryHandle",
    211 RayQuery_CommittedObjectRayOrigin Other "rayQueryHandle,component",
    212 RayQuery_CommittedObjectRayDirection Other "rayQueryHandle,component",
    213 GeometryIndex Other "",
    214 RayQuery_CandidateInstanceContributionToHitGroupIndex Other "rayQueryHandle",
    215 RayQuery_CommittedInstanceContributionToHitGroupIndex Other "rayQueryHandle",
    216 AnnotateHandle Other "res,props",
    217 CreateHandleFromBinding Other "bind,index,nonUniformIndex",
    218 CreateHandleFromHeap Other "index,samplerHeap,nonUniformIndex",
    219 Unpack4x8 Arithmetic "unpackMode,pk",
    220 Pack4x8 Arithmetic "packMode,x,y,z,w",
    221 IsHelperLane Other "",
    222 QuadVote Wave "cond,op",
    223 TextureGatherRaw Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1",
    224 SampleCmpLevel Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,lod",
    225 TextureStoreSample Memory "srv,coord0,coord1,coord2,value0,value1,value2,value3,mask,sampleIdx",
    226 Reserved0 Other "",
    227 Reserved1 Other "",
    228 Reserved2 Other "",
    229 Reserved3 Other "",
    230 Reserved4 Other "",
    231 Reserved5 Other "",
    232 Reserved6 Other "",
    233 Reserved7 Other "",
    234 Reserved8 Other "",
    235 Reserved9 Other "",
    236 Reserved10 Other "",
    237 Reserved11 Other "",
    238 AllocateNodeOutputRecords Other "output,numRecords,perThread",
    239 GetNodeRecordPtr Other "recordhandle,arrayIndex",
    240 IncrementOutputCount Other "output,count,perThread",
    241 OutputComplete Other "output",
    242 GetInputRecordCount Other "input",
    243 FinishedCrossGroupSharing Other "input",
    244 BarrierByMemoryType Barrier "MemoryTypeFlags,SemanticFlags",
    245 BarrierByMemoryHandle Barrier "object,SemanticFlags",
    246 BarrierByNodeRecordHandle Barrier "object,SemanticFlags",
    247 CreateNodeOutputHandle Other "MetadataIdx",
    248 IndexNodeHandle Other "NodeOutputHandle,ArrayIndex",
    249 AnnotateNodeHandle Other "node,props",
    250 CreateNodeInputRecordHandle Other "MetadataIdx",
    251 AnnotateNodeRecordHandle Other "noderecord,props",
    252 NodeOutputIsValid Other "output",
    253 GetRemainingRecursionLevels Other "",
    254 SampleCmpGrad Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,ddx0,ddx1,ddx2,ddy0,ddy1,ddy2,clamp",
    255 SampleCmpBias Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,offset2,compareValue,bias,clamp",
    256 StartVertexLocation Other "",
    257 StartInstanceLocation Other "",
    258 AllocateRayQuery2 Other "constRayFlags,constRayQueryFlags",
    259 ReservedA0 Other "",
    260 ReservedA1 Other "",
    261 ReservedA2 Other "",
    262 HitObject_TraceRay Flow "accelerationStructure,rayFlags,instanceInclusionMask,rayContributionToHitGroupIndex,multiplierForGeometryContributionToHitGroupIndex,missShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax,payload",
    263 HitObject_FromRayQuery Other "rayQueryHandle",
    264 HitObject_FromRayQueryWithAttrs Other "rayQueryHandle,HitKind,CommittedAttribs",
    265 HitObject_MakeMiss Other "RayFlags,MissShaderIndex,Origin_X,Origin_Y,Origin_Z,TMin,Direction_X,Direction_Y,Direction_Z,TMax",
    266 HitObject_MakeNop Other "",
    267 HitObject_Invoke Flow "hitObject,payload",
    268 MaybeReorderThread Other "hitObject,coherenceHint,numCoherenceHintBitsFromLSB",
    269 HitObject_IsMiss Other "hitObject",
    270 HitObject_IsHit Other "hitObject",
    271 HitObject_IsNop Other "hitObject",
    272 HitObject_RayFlags Other "hitObject",
    273 HitObject_RayTMin Other "hitObject",
    274 HitObject_RayTCurrent Other "hitObject",
    275 HitObject_WorldRayOrigin Other "hitObject,component",
    276 HitObject_WorldRayDirection Other "hitObject,component",
    277 HitObject_ObjectRayOrigin Other "hitObject,component",
    278 HitObject_ObjectRayDirection Other "hitObject,component",
    279 HitObject_ObjectToWorld3x4 Other "hitObject,row,col",
    280 HitObject_WorldToObject3x4 Other "hitObject,row,col",
    281 HitObject_GeometryIndex Other "hitObject",
    282 HitObject_InstanceIndex Other "hitObject",
    283 HitObject_InstanceID Other "hitObject",
    284 HitObject_PrimitiveIndex Other "hitObject",
    285 HitObject_HitKind Other "hitObject",
    286 HitObject_ShaderTableIndex Other "hitObject",
    287 HitObject_SetShaderTableIndex Other "hitObject,shaderTableIndex",
    288 HitObject_LoadLocalRootTableConstant Other "hitObject,offset",
    289 HitObject_Attributes Other "hitObject,attributes",
    290 ReservedB28 Other "",
    291 ReservedB29 Other "",
    292 ReservedB30 Other "",
    293 ReservedC0 Other "",
    294 ReservedC1 Other "",
    295 ReservedC2 Other "",
    296 ReservedC3 Other "",
    297 ReservedC4 Other "",
    298 ReservedC5 Other "",
    299 ReservedC6 Other "",
    300 ReservedC7 Other "",
    301 ReservedC8 Other "",
    302 ReservedC9 Other "",
    303 RawBufferVectorLoad Memory "buf,index,elementOffset,alignment",
    304 RawBufferVectorStore Memory "uav,index,elementOffset,value0,alignment",
    305 ReservedD0 Other "",
    306 ReservedD1 Other "",
    307 ReservedD2 Other "",
    308 ReservedD3 Other "",
    309 VectorReduceAnd Arithmetic "a",
    310 VectorReduceOr Arithmetic "a",
    311 FDot Arithmetic "a,b",
    0x8000_0000 ExperimentalNop Other "",
    0x8000_0001 GetGroupWaveIndex Wave "",
    0x8000_0002 GetGroupWaveCount Wave "",
    0x8000_0003 ClusterID Other "",
    0x8000_0004 RayQuery_CandidateClusterID Other "rayQueryHandle",
    0x8000_0005 RayQuery_CommittedClusterID Other "rayQueryHandle",
    0x8000_0006 HitObject_ClusterID Other "hitObject",
    0x8000_0007 TriangleObjectPosition Other "",
    0x8000_0008 RayQuery_CandidateTriangleObjectPosition Other "rayQueryHandle",
    0x8000_0009 RayQuery_CommittedTriangleObjectPosition Other "rayQueryHandle",
    0x8000_000a HitObject_TriangleObjectPosition Other "hitObject",
    0x8000_000b LinAlgMatrixMultiplyAccumulate Other "matrixA,matrixB,matrixC",
    0x8000_000c LinAlgFillMatrix Other "value",
    0x8000_000d LinAlgCopyConvertMatrix Other "srcMatrix,transpose",
    0x8000_000e LinAlgMatrixLoadFromDescriptor Other "handle,offset,stride,layout,align",
    0x8000_000f LinAlgMatrixLoadFromMemory Other "memory,offset,stride,layout",
    0x8000_0010 LinAlgMatrixLength Other "matrix",
    0x8000_0011 LinAlgMatrixGetCoordinate Other "matrix,threadLocalIndex",
    0x8000_0012 LinAlgMatrixGetElement Other "matrix,threadLocalIndex",
    0x8000_0013 LinAlgMatrixSetElement Other "matrix,threadLocalIndex,value",
    0x8000_0014 LinAlgMatrixStoreToDescriptor Other "matrix,handle,offset,stride,layout,align",
    0x8000_0015 LinAlgMatrixStoreToMemory Other "matrix,memory,offset,stride,layout",
    0x8000_0016 LinAlgMatrixQueryAccumulatorLayout Other "",
    0x8000_0017 LinAlgMatrixMultiply Other "matrixA,matrixB",
    0x8000_0018 LinAlgMatrixAccumulate Other "matrixLHS,matrixRHS",
    0x8000_0019 LinAlgMatVecMul Other "matrix,isOutputSigned,inputVector,interpretation",
    0x8000_001a LinAlgMatVecMulAdd Other "matrix,isOutputSigned,inputVector,inputInterpretation,biasVector",
    0x8000_001b LinAlgMatrixAccumulateToDescriptor Other "matrix,handle,offset,stride,layout,align",
    0x8000_001c LinAlgMatrixAccumulateToMemory Other "matrix,memory,targetType,offset,stride,layout",
    0x8000_001d LinAlgMatrixOuterProduct Other "vectorA,vectorB",
    0x8000_001e LinAlgConvert Other "inputVector,inputInterpretation,outputInterpretation",
    0x8000_001f LinAlgVectorAccumulateToDescriptor Other "handle,offset,align,vector",
    0x8000_0020 ReservedE0 Other "",
    0x8000_0021 DebugBreak Other "",
    0x8000_0022 IsDebuggingEnabled Other "",
}
