//! Operations that released compilers wrote, and whose numbers DXC has since reserved or given to others.
//!
//! | Numbers | Releases |
//! |---|---|
//! | 216, 217 | 1.5 |
//! | 222, 223 | 1.6.2104 |
//! | 226 to 237, wave matrices | 1.8.2306 preview to 1.8.2407 |
//! | 244 to 246 | 1.8.2306 preview |
//! | 305 to 308, cooperative vectors | 1.8.2505 to 1.9.2602 |
//! | Experimental ones without `LinAlg` in their names | 1.9.2602 |
//! | Other experimental ones | 1.9.2607, 1.10.2605 |

use crate::base::d3d::InstructionClass;

/// An operation's name, class and parameters.
pub(super) type Row = (&'static str, InstructionClass, &'static str);

macro_rules! former {
    ($($number:literal $function:literal $name:ident $class:ident $parameters:literal,)*) => {
        /// Each with its number, and with its function's name between `dx.op.` and the overload.
        pub(super) const FORMER: &[(u32, &str, Row)] =
            &[$(($number, $function, (stringify!($name), InstructionClass::$class, $parameters)),)*];
    };
}

former! {
    216 "createHandleFromHeap" CreateHandleFromHeap Other "index,nonUniformIndex",
    217 "annotateHandle" AnnotateHandle Other "res,resourceClass,resourceKind,props",
    222 "textureGatherImm" TextureGatherImm Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel",
    223 "textureGatherCmpImm" TextureGatherCmpImm Sampling "srv,sampler,coord0,coord1,coord2,coord3,offset0,offset1,channel,compareVale",
    226 "waveMatrix_Annotate" WaveMatrix_Annotate Other "waveMatrixPtr,waveMatProps",
    227 "waveMatrix_Depth" WaveMatrix_Depth Other "waveMatProps",
    228 "waveMatrix_Fill" WaveMatrix_Fill Other "waveMatrixPtr,value",
    229 "waveMatrix_LoadRawBuf" WaveMatrix_LoadRawBuf Other "waveMatrixPtr,rawBuf,offsetInBytes,strideInBytes,alignmentInBytes,colMajor",
    230 "waveMatrix_LoadGroupShared" WaveMatrix_LoadGroupShared Other "waveMatrixPtr,groupsharedPtr,startArrayIndex,strideInElements,colMajor",
    231 "waveMatrix_StoreRawBuf" WaveMatrix_StoreRawBuf Other "waveMatrixPtr,rawBuf,offsetInBytes,strideInBytes,alignmentInBytes,colMajor",
    232 "waveMatrix_StoreGroupShared" WaveMatrix_StoreGroupShared Other "waveMatrixPtr,groupsharedPtr,startArrayIndex,strideInElements,colMajor",
    233 "waveMatrix_Multiply" WaveMatrix_Multiply Other "waveMatrixAccumulator,waveMatrixLeft,waveMatrixRight",
    234 "waveMatrix_Multiply" WaveMatrix_MultiplyAccumulate Other "waveMatrixAccumulator,waveMatrixLeft,waveMatrixRight",
    235 "waveMatrix_ScalarOp" WaveMatrix_ScalarOp Other "waveMatrixPtr,op,value",
    236 "waveMatrix_Accumulate" WaveMatrix_SumAccumulate Other "waveMatrixFragment,waveMatrixInput",
    237 "waveMatrix_Accumulate" WaveMatrix_Add Other "waveMatrixAccumulator,waveMatrixAccumulatorOrFragment",
    244 "barrierByMemoryType" BarrierByMemoryType Barrier "MemoryTypeFlags,AccessFlags,SyncFlags",
    245 "barrierByMemoryHandle" BarrierByMemoryHandle Barrier "object,AccessFlags,SyncFlags",
    246 "barrierByNodeRecordHandle" BarrierByNodeRecordHandle Barrier "object,AccessFlags,SyncFlags",
    305 "matVecMul" MatVecMul Arithmetic "inputVector,isInputUnsigned,inputInterpretation,matrixBuffer,matrixOffset,matrixIntepretation,matrixM,matrixK,matrixLayout,matrixTranspose,matrixStride,isOutputUnsigned",
    306 "matVecMulAdd" MatVecMulAdd Arithmetic "inputVector,isInputUnsigned,inputInterpretation,matrixBuffer,matrixOffset,matrixIntepretation,matrixM,matrixK,matrixLayout,matrixTranspose,matrixStride,biasBuffer,biasOffset,biasIntepretation,isOutputUnsigned",
    307 "outerProductAccumulate" OuterProductAccumulate Atomic "inputVector1,inputVector2,matrixBuffer,matrixOffset,matrixIntepretation,matrixLayout,matrixStride",
    308 "vectorAccumulate" VectorAccumulate Atomic "inputVector,arrayBuffer,arrayOffset",
    0x8000_000b "createMatrix" CreateMatrix Other "",
    0x8000_000c "fillMatrix" FillMatrix Other "matrix,value",
    0x8000_000d "copyConvertMatrix" CopyConvertMatrix Other "destination,source,transpose",
    0x8000_000e "matrixLoadFromDescriptor" MatrixLoadFromDescriptor Other "matrix,handle,offset,stride,layout",
    0x8000_000f "matrixLoadFromMemory" MatrixLoadFromMemory Other "matrix,groupsharedArr,offset,stride,layout",
    0x8000_0010 "matrixLength" MatrixLength Other "matrix",
    0x8000_0011 "matrixGetCoordinate" MatrixGetCoordinate Other "matrix,threadLocalIndex",
    0x8000_0012 "matrixGetElement" MatrixGetElement Other "matrix,threadLocalIndex",
    0x8000_0013 "matrixSetElement" MatrixSetElement Other "matrix,threadLocalIndex,value",
    0x8000_0014 "matrixStoreToDescriptor" MatrixStoreToDescriptor Other "matrix,handle,offset,stride,layout",
    0x8000_0015 "matrixStoreToMemory" MatrixStoreToMemory Other "matrix,groupsharedArr,offset,stride,layout",
    0x8000_0016 "matrixQueryAccumulatorLayout" MatrixQueryAccumulatorLayout Other "",
    0x8000_0017 "matrixMulOp" MatrixMulOp Other "matrixA,matrixB,matrixC",
    0x8000_0018 "matrixAccumulate" MatrixAccumulate Other "matrixRHS,matrixLHS",
    0x8000_0019 "matrixVecMul" MatrixVecMul Other "matrix,inputVector,interpretation",
    0x8000_001a "linAlgMatVecMulAdd" LinAlgMatVecMulAdd Other "matrix,isOutputSigned,inputVector,inputInterpretation,biasVector,biasInterpretation",
    0x8000_001a "matrixVecMulAdd" MatrixVecMulAdd Other "matrix,inputVector,inputInterpretation,biasVector,biasInterpretation",
    0x8000_001b "matrixAccumulateToDescriptor" MatrixAccumulateToDescriptor Other "matrix,handle,offset,stride,layout",
    0x8000_001c "linAlgMatrixAccumulateToMemory" LinAlgMatrixAccumulateToMemory Other "matrix,memory,offset,stride,layout",
    0x8000_001c "matrixAccumulateToMemory" MatrixAccumulateToMemory Other "matrix,groupsharedArr,offset,stride,layout",
    0x8000_001d "matrixOuterProduct" MatrixOuterProduct Other "matrix,vectorA,vectorB",
    0x8000_001f "linAlgVectorAccumulateToDescriptor" LinAlgVectorAccumulateToDescriptor Other "vector,handle,offset,align",
    0x8000_0022 "isDebuggerPresent" IsDebuggerPresent Other "",
}
