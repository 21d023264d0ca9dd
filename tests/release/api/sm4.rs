//! `dxlens::sm4`, as released. Only ever added to.

use dxlens::{
    Error, d3d,
    sm4::{
        BindingKind, BoundResource, ClassInstance, ClassType, CompileFlags, Components, ConstantBuffer, Index,
        Instruction, InterfaceSlots, Interfaces, LibraryHeader, LibraryParameter, Member, Opcode, Operand, OperandKind,
        Program, Reflection, Statistics, Variable, VariableClass, VariableKind, VariableType,
    },
};

use super::shapes::*;

types! {
    BindingKind: [] { fn class(self: Self) -> d3d::ResourceClass; }
    BoundResource: [Plain + PartialEq] {
        fields {
            name: String, kind: BindingKind, return_type: u32, dimension: u32, samples: u32, register: u32, count: u32,
            flags: u32, space_and_id: Option<(u32, u32)>
        }
    }
    ClassInstance: [Model] { fields { name: String, class: u16, elements: u16, places: [Option<u16>; 4] } }
    ClassType: [Model] { fields { name: String, id: u16, stride: u16, textures: u16, samplers: u16 } }
    Components: [Plain + Copy + Default + PartialEq] {
        variants { Whole, Mask(u8), Swizzle([u8; 4]), One(u8) }
        fn mask(self: Self) -> u8;
    }
    ConstantBuffer: [Plain + PartialEq] {
        fields { name: String, variables: Vec<Variable>, size: u32, flags: u32, kind: u32 }
    }
    Index: [Plain + Default + PartialEq] { fields { offset: u64, relative: Option<Operand> } }
    Instruction: [Plain + Default + PartialEq] {
        fields {
            offset: usize, size: usize, opcode: Opcode, token: u32, extensions: Vec<u32>, operands: Vec<Operand>,
            words: Vec<u32>, is_raw: bool
        }
        fn bits(self: &Self, low: u32, width: u32) -> u32;
        fn word(self: &Self, position: usize) -> u32;
        fn class(self: &Self) -> d3d::InstructionClass;
    }
    InterfaceSlots: [Model] { fields { count: u32, classes: Vec<u16>, tables: Vec<u32> } }
    Interfaces: [Model] {
        fields { classes: Vec<ClassType>, instances: Vec<ClassInstance>, slot_count: u32, slots: Vec<InterfaceSlots> }
    }
    LibraryHeader: [Plain + PartialEq] { fields { creator: String, flags: u32, functions: Vec<String> } }
    LibraryParameter: [Plain + PartialEq] {
        fields {
            name: String, semantic: String, kind: VariableKind, class: VariableClass, rows: u32, columns: u32,
            interpolation: d3d::Interpolation, input: Option<(u32, u32)>, output: Option<(u32, u32)>
        }
        fn vectors(self: &Self) -> (u32, u32);
    }
    Member: [Plain + PartialEq] { fields { name: String, ty: VariableType, offset: u32 } }
    Opcode: [] {
        fn class(self: Self) -> d3d::InstructionClass;
        fn destinations(self: Self) -> usize;
        fn is_conditional(self: Self) -> bool;
    }
    Operand: [Plain + Default + PartialEq] {
        fields {
            kind: OperandKind, components: Components, indices: Vec<Index>, values: Vec<u32>, negated: bool,
            absolute: bool, precision: d3d::MinPrecision, non_uniform: bool
        }
        fn index(self: &Self, position: usize) -> Option<u32>;
    }
    OperandKind: [] { fn class(self: Self) -> Option<d3d::ResourceClass>; }
    Program: [Plain + PartialEq] {
        fields { model: d3d::ShaderModel, instructions: Vec<Instruction>, damage: Option<Error> }
    }
    Reflection: [Plain + PartialEq] {
        fields {
            version: d3d::Version, flags: CompileFlags, creator: String, bindings: Vec<BoundResource>,
            buffers: Vec<ConstantBuffer>
        }
    }
    Statistics: [Model + Default] {
        fields { 0: Vec<(&'static str, u32)> }
        fn get(self: &Self, name: &str) -> u32;
    }
    Variable: [Plain + PartialEq] {
        fields {
            name: String, offset: u32, size: u32, flags: u32, ty: VariableType, default: Option<Vec<u32>>,
            resources: Option<[u32; 4]>
        }
    }
    VariableKind: [] {
        fn component_type(self: Self) -> Option<d3d::ComponentType>;
        fn spelled(self: Self, class: VariableClass, rows: u32, columns: u32) -> String;
    }
    VariableType: [Plain + Default + PartialEq] {
        fields {
            class: VariableClass, kind: VariableKind, rows: u32, columns: u32, elements: u32, members: Vec<Member>,
            name: Option<String>
        }
    }
}

open_enums! {
    BindingKind {
        CBUFFER TBUFFER TEXTURE SAMPLER RW_TYPED STRUCTURED RW_STRUCTURED BYTE_ADDRESS RW_BYTE_ADDRESS APPEND CONSUME
        RW_STRUCTURED_WITH_COUNTER
    }
    Opcode {
        ADD AND BREAK BREAKC CALL CALLC CASE CONTINUE CONTINUEC CUT DEFAULT DERIV_RTX DERIV_RTY DISCARD DIV DP2 DP3 DP4
        ELSE EMIT EMIT_THEN_CUT ENDIF ENDLOOP ENDSWITCH EQ EXP FRC FTOI FTOU GE IADD IF IEQ IGE ILT IMAD IMAX IMIN IMUL
        INE INEG ISHL ISHR ITOF LABEL LD LDMS LOG LOOP LT MAD MIN MAX CUSTOMDATA MOV MOVC MUL NE NOP NOT OR RESINFO RET
        RETC ROUND_NE ROUND_NI ROUND_PI ROUND_Z RSQ SAMPLE SAMPLE_C SAMPLE_C_LZ SAMPLE_L SAMPLE_D SAMPLE_B SQRT SWITCH
        SINCOS UDIV ULT UGE UMUL UMAD UMAX UMIN USHR UTOF XOR DCL_RESOURCE DCL_CONSTANTBUFFER DCL_SAMPLER DCL_INDEXRANGE
        DCL_OUTPUTTOPOLOGY DCL_INPUTPRIMITIVE DCL_MAXOUT DCL_INPUT DCL_INPUT_SGV DCL_INPUT_SIV DCL_INPUT_PS
        DCL_INPUT_PS_SGV DCL_INPUT_PS_SIV DCL_OUTPUT DCL_OUTPUT_SGV DCL_OUTPUT_SIV DCL_TEMPS DCL_INDEXABLE_TEMP
        DCL_GLOBAL_FLAGS LOD GATHER4 SAMPLEPOS SAMPLEINFO HS_DECLS HS_CONTROL_POINT_PHASE HS_FORK_PHASE HS_JOIN_PHASE
        EMIT_STREAM CUT_STREAM EMIT_THEN_CUT_STREAM FCALL BUFINFO DERIV_RTX_COARSE DERIV_RTX_FINE DERIV_RTY_COARSE
        DERIV_RTY_FINE GATHER4_C GATHER4_PO GATHER4_PO_C RCP F32TOF16 F16TOF32 UADDC USUBB COUNTBITS FIRSTBIT_HI
        FIRSTBIT_LO FIRSTBIT_SHI UBFE IBFE BFI BFREV SWAPC DCL_STREAM DCL_FUNCTION_BODY DCL_FUNCTION_TABLE DCL_INTERFACE
        DCL_INPUT_CONTROL_POINT_COUNT DCL_OUTPUT_CONTROL_POINT_COUNT DCL_TESSELLATOR_DOMAIN DCL_TESSELLATOR_PARTITIONING
        DCL_TESSELLATOR_OUTPUT_PRIMITIVE DCL_HS_MAX_TESSFACTOR DCL_HS_FORK_PHASE_INSTANCE_COUNT
        DCL_HS_JOIN_PHASE_INSTANCE_COUNT DCL_THREAD_GROUP DCL_UAV_TYPED DCL_UAV_RAW DCL_UAV_STRUCTURED DCL_TGSM_RAW
        DCL_TGSM_STRUCTURED DCL_RESOURCE_RAW DCL_RESOURCE_STRUCTURED LD_UAV_TYPED STORE_UAV_TYPED LD_RAW STORE_RAW
        LD_STRUCTURED STORE_STRUCTURED ATOMIC_AND ATOMIC_OR ATOMIC_XOR ATOMIC_CMP_STORE ATOMIC_IADD ATOMIC_IMAX
        ATOMIC_IMIN ATOMIC_UMAX ATOMIC_UMIN IMM_ATOMIC_ALLOC IMM_ATOMIC_CONSUME IMM_ATOMIC_IADD IMM_ATOMIC_AND
        IMM_ATOMIC_OR IMM_ATOMIC_XOR IMM_ATOMIC_EXCH IMM_ATOMIC_CMP_EXCH IMM_ATOMIC_IMAX IMM_ATOMIC_IMIN IMM_ATOMIC_UMAX
        IMM_ATOMIC_UMIN SYNC DADD DMAX DMIN DMUL DEQ DGE DLT DNE DMOV DMOVC DTOF FTOD EVAL_SNAPPED EVAL_SAMPLE_INDEX
        EVAL_CENTROID DCL_GSINSTANCES ABORT DEBUG_BREAK DDIV DFMA DRCP MSAD DTOI DTOU ITOD UTOD GATHER4_S GATHER4_C_S
        GATHER4_PO_S GATHER4_PO_C_S LD_S LDMS_S LD_UAV_TYPED_S LD_RAW_S LD_STRUCTURED_S SAMPLE_L_S SAMPLE_C_LZ_S
        SAMPLE_CL_S SAMPLE_B_CL_S SAMPLE_D_CL_S SAMPLE_C_CL_S CHECK_ACCESS_FULLY_MAPPED
    }
    OperandKind {
        TEMP INPUT OUTPUT INDEXABLE_TEMP LITERAL LITERAL_64 SAMPLER RESOURCE CONSTANT_BUFFER IMMEDIATE_BUFFER LABEL
        PRIMITIVE_ID DEPTH NULL RASTERIZER OUTPUT_COVERAGE STREAM FUNCTION_BODY FUNCTION_TABLE INTERFACE FUNCTION_INPUT
        FUNCTION_OUTPUT OUTPUT_CONTROL_POINT_ID FORK_INSTANCE_ID JOIN_INSTANCE_ID INPUT_CONTROL_POINT
        OUTPUT_CONTROL_POINT PATCH_CONSTANT DOMAIN_POINT THIS UAV GROUP_SHARED THREAD_ID GROUP_ID THREAD_ID_IN_GROUP
        INPUT_COVERAGE THREAD_INDEX_IN_GROUP GS_INSTANCE_ID DEPTH_GREATER_EQUAL DEPTH_LESS_EQUAL CYCLE_COUNTER
        STENCIL_REF INNER_COVERAGE
    }
    VariableClass { SCALAR VECTOR ROW_MAJOR COLUMN_MAJOR OBJECT STRUCT INTERFACE_CLASS INTERFACE_POINTER }
    VariableKind {
        VOID BOOL INT FLOAT STRING TEXTURE TEXTURE_1D TEXTURE_2D TEXTURE_3D TEXTURE_CUBE SAMPLER UINT UINT8 BUFFER
        TEXTURE_1D_ARRAY TEXTURE_2D_ARRAY TEXTURE_2D_MS TEXTURE_2D_MS_ARRAY TEXTURE_CUBE_ARRAY INTERFACE_POINTER DOUBLE
        MIN8_FLOAT MIN10_FLOAT MIN16_FLOAT MIN12_INT MIN16_INT MIN16_UINT
    }
}

flag_sets! {
    CompileFlags {
        DEBUG SKIP_VALIDATION SKIP_OPTIMIZATION ROW_MAJOR COLUMN_MAJOR PARTIAL_PRECISION VS_SOFTWARE PS_SOFTWARE
        NO_PRESHADER AVOID_FLOW_CONTROL PREFER_FLOW_CONTROL STRICT BACKWARDS_COMPATIBLE IEEE_STRICT OPTIMIZATION_LOW_BIT
        OPTIMIZATION_HIGH_BIT WARNINGS_ARE_ERRORS RESOURCES_MAY_ALIAS UNBOUNDED_TABLES ALL_RESOURCES_BOUND
        NAME_FOR_SOURCE NAME_FOR_BINARY
    }
}
