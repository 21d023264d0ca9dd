//! `dxlens::bitcode`, as released. Only ever added to.

use std::{borrow::Cow, ops::Range};

use dxlens::bitcode::{
    Access, Attribute, AttributeGroup, BasicBlock, Body, Constant, Function, GlobalVariable, Instruction, Location,
    Metadata, MetadataId, Module, Operation, Run, Type, TypeId, Value, ValueId, ValueKind,
};

use super::shapes::*;

types! {
    Access: [Plain + Copy + Default + PartialEq] {
        fields { volatile: bool, alignment: u32, ordering: u8, single_thread: bool }
    }
    Attribute: [Plain + Copy + PartialEq] { variants { Known(u32, Option<u64>), Text(Run, Run) } }
    AttributeGroup: [Plain + PartialEq] {
        fields { id: u32, slot: u32, attributes: Vec<Attribute> }
        constants { FUNCTION: u32 }
    }
    BasicBlock: [Plain + Default + PartialEq] { fields { name: Run, instructions: Range<usize> } }
    Body: [Plain + Default + PartialEq] {
        fields {
            function: usize, values: Vec<Value>, names: Vec<Run>, metadata: Vec<Metadata>,
            instructions: Vec<Instruction>, blocks: Vec<BasicBlock>, attachments: Vec<(u32, u32, MetadataId)>
        }
        fn operands(self: &Self, instruction: &Instruction) -> impl ExactSizeIterator<Item = ValueId> + Clone;
        fn numbers(self: &Self, instruction: &Instruction) -> &[u32];
        fn successors(self: &Self, block: &BasicBlock) -> &[u32];
        fn value<'b>(self: &'b Self, module: &'b Module, id: ValueId) -> Option<&'b Value>;
        fn item<'b>(self: &'b Self, module: &'b Module, id: MetadataId) -> Option<&'b Metadata>;
    }
    Constant: [Plain + Copy + PartialEq] {
        variants {
            Null, Undefined, Integer(i64), Float(u64), Aggregate(Run), Data(Run), Cast(u32, ValueId),
            ElementPointer { in_bounds: bool, operands: Run }, Other(u32, Run)
        }
    }
    Function: [Plain + Default + PartialEq] {
        fields {
            name: Run, ty: TypeId, calling_convention: u32, is_declaration: bool, linkage: u32, attributes: u32,
            alignment: u32, unnamed_address: bool
        }
    }
    GlobalVariable: [Plain + Default + PartialEq] {
        fields {
            name: Run, ty: TypeId, address_space: u32, constant: bool, initializer: Option<ValueId>, linkage: u32,
            alignment: u32, unnamed_address: bool, externally_initialized: bool
        }
    }
    Instruction: [Plain + Copy + PartialEq] {
        fields { operation: Operation, result: Option<ValueId>, bit: u32, location: Option<Location> }
    }
    Location: [Plain + Copy + PartialEq + Eq + Hash] {
        fields { line: u32, column: u32, scope: Option<MetadataId>, inlined_at: Option<MetadataId> }
    }
    Metadata: [Plain + Copy + PartialEq] {
        variants {
            String(Run), Value(TypeId, ValueId), Tuple { distinct: bool, items: Run }, Debug { code: u32, fields: Run }
        }
    }
    MetadataId: [Plain + Copy + Default + PartialEq + Eq + PartialOrd + Ord + Hash] {
        fields { 0: u32 }
        fn index(self: Self) -> usize;
    }
    Module: [Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + Default] {
        fields {
            triple: Run, data_layout: Run, types: Vec<Type>, values: Vec<Value>, variables: Vec<GlobalVariable>,
            functions: Vec<Function>, metadata: Vec<Metadata>, named_metadata: Vec<(Run, Run)>,
            metadata_kinds: Vec<(u32, Run)>, attribute_groups: Vec<AttributeGroup>
        }
        fn attributes(self: &Self, list: u32, slot: u32) -> &[Attribute];
        fn function_attributes(self: &Self, function: &Function) -> &[Attribute];
        fn read_bodies(self: &mut Self, bitcode: &[u8]) -> dxlens::Result<Vec<(usize, dxlens::Result<Body>)>>;
        fn named(self: &Self, name: &str) -> impl ExactSizeIterator<Item = MetadataId>;
        fn parse(bitcode: &[u8]) -> dxlens::Result<Self>;
        fn value(self: &Self, id: ValueId) -> Option<&Value>;
        fn function(self: &Self, value: &Value) -> Option<&Function>;
        fn symbol(self: &Self, value: &Value) -> Option<Run>;
        fn bytes(self: &Self, text: Run) -> &[u8];
        fn text(self: &Self, text: Run) -> Cow<'_, str>;
        fn numbers(self: &Self, list: Run) -> &[u64];
        fn ty(self: &Self, id: TypeId) -> Option<Type>;
        fn type_list(self: &Self, list: Run) -> impl ExactSizeIterator<Item = TypeId> + Clone + '_;
        fn fields(self: &Self, id: TypeId) -> impl ExactSizeIterator<Item = TypeId> + Clone + '_;
        fn struct_name(self: &Self, id: TypeId) -> Option<Cow<'_, str>>;
        fn pointee(self: &Self, id: TypeId) -> Option<TypeId>;
        fn peel_arrays(self: &Self, id: TypeId) -> dxlens::Result<(Vec<u64>, TypeId)>;
    }
    Operation: [Plain + Copy + PartialEq] {
        variants {
            Binary(u8, u8), Cast(u8), ElementPointer(bool, TypeId), Select, ExtractElement, InsertElement, Shuffle,
            Compare(u8, u8), Return, Branch, Switch, Unreachable, Phi, Allocate(TypeId, u32), Load(Access),
            Store(Access), ExtractValue, InsertValue, Call(u32, u32, TypeId), Fence(Access),
            CompareExchange(Access, u8, bool), AtomicUpdate(Access, u8)
        }
    }
    Run: [Plain + Copy + Default + PartialEq + Eq] { fn is_empty(self: Self) -> bool; }
    Type: [Plain + Copy + PartialEq] {
        variants {
            Void, Half, Float, Double, Label, Metadata, Integer(u32), Pointer(TypeId, u32), Array(u64, TypeId),
            Vector(u32, TypeId), Struct { name: Option<Run>, fields: Option<Run>, packed: bool },
            Function { result: TypeId, parameters: Run, variadic: bool }, Unknown(u32)
        }
    }
    TypeId: [Plain + Copy + Default + PartialEq + Eq + PartialOrd + Ord + Hash] {
        fields { 0: u32 }
        fn index(self: Self) -> usize;
    }
    Value: [Plain + Copy + PartialEq] {
        fields { ty: TypeId, kind: ValueKind }
        fn integer(self: &Self, module: &Module) -> Option<i64>;
        fn float(self: &Self, module: &Module) -> Option<f64>;
    }
    ValueId: [Plain + Copy + Default + PartialEq + Eq + PartialOrd + Ord + Hash] {
        fields { 0: u32 }
        fn index(self: Self) -> usize;
    }
    ValueKind: [Plain + Copy + PartialEq] {
        variants { Variable(u32), Function(u32), Alias, Argument(u32), Instruction(u32), Constant(Constant) }
    }
}

/// The results borrow only the first argument.
fn borrows<'a>(module: &'a Module, name: &str, body: &'a Body, instruction: &Instruction) -> impl Sized + use<'a> {
    (module.named(name), body.operands(instruction))
}
