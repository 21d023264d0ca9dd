//! Hostile bitcode and metadata.

use super::{
    Case,
    bitcode::{Bits, FLOAT, I32, Module},
    linear, opened, refused,
};

const ARRAY: u64 = 11;
const DEEP: u32 = 20_000;

pub const CASES: &[Case] = &[
    refused("a record of 2^40 operands", "past the end", |_| {
        Bits::module().entry(3).vbr(2, 6).vbr(1 << 40, 6).finish()
    }),
    refused("an array of zero-width elements", "zero-width", |_| {
        Bits::module().entry(2).vbr(3, 5).fixed(1, 1).vbr(2, 8).fixed(3 << 1, 4).fixed(1 << 1, 4).vbr(0, 5).finish()
    }),
    refused("records of 20,000 zero-width fields", "EXPANSION", |_| {
        let mut bits = Bits::module();
        (0..DEEP).fold(bits.entry(2).vbr(DEEP.into(), 5), |bits, _| bits.fixed(1 << 1, 4).vbr(0, 5));
        (0..DEEP).fold(&mut bits, |bits, _| bits.entry(4)).finish()
    }),
    refused("blocks 20,000 deep", "not DXIL", |_| {
        (0..DEEP).fold(&mut Bits::module(), |bits, _| bits.enter(99)).finish()
    }),
    refused("metadata that holds itself", "NESTING", |_| with_property(|module| module.tuple(&[module.next_node()]))),
    refused("metadata 20,000 deep", "NESTING", |_| {
        with_property(|module| (0..DEEP).fold(0, |inner, _| module.tuple(&[inner])))
    }),
    refused("metadata that doubles 60 times", "EXPANSION", |_| {
        with_property(|module| (0..60).fold(0, |inner, _| module.tuple(&[inner, inner])))
    }),
    refused("a constant that doubles 60 times", "EXPANSION", |_| {
        let mut module = Module::new();
        let (mut ty, mut node) = (I32, module.undefined(I32));
        for _ in 0..60 {
            ty = module.ty(ARRAY, &[2, ty]);
            node = module.constant(ty, 7, &[module.next_value() - 1; 2]);
        }
        let holder = module.tuple(&[node]);
        module.name("constant", &[holder]);
        shader(module, "cs", 1, 0)
    }),
    refused("a struct that holds itself", "NESTING", |_| cbuffer(|types| types.structure(&[types.module.next_type()]))),
    refused("an array of itself", "NESTING", |_| {
        cbuffer(|types| types.module.ty(ARRAY, &[2, types.module.next_type()]))
    }),
    refused("structs 20,000 deep", "NESTING", |_| {
        cbuffer(|types| (0..DEEP).fold(FLOAT, |inner, _| types.structure(&[inner])))
    }),
    refused("a struct that doubles 60 times", "EXPANSION", |_| {
        cbuffer(|types| (0..60).fold(FLOAT, |inner, _| types.structure(&[inner, inner])))
    }),
    refused("an unnamed struct that doubles 60 times", "EXPANSION", |_| {
        cbuffer(|types| (0..60).fold(FLOAT, |inner, _| types.module.ty(18, &[0, inner, inner])))
    }),
    opened("a struct that doubles 14 times", |_| {
        cbuffer(|types| (0..14).fold(FLOAT, |inner, _| types.structure(&[inner, inner])))
    }),
    opened("an array of 2^31 elements", |_| cbuffer(|types| types.module.ty(ARRAY, &[1 << 31, FLOAT]))),
    opened("arrays of 4 elements, 30 deep", |_| {
        cbuffer(|types| (0..30).fold(FLOAT, |inner, _| types.module.ty(ARRAY, &[4, inner])))
    }),
    opened("a vector of 2^31 elements", |_| cbuffer(|types| types.module.ty(12, &[1 << 31, FLOAT]))),
    refused("2^31 blocks", "block", |_| with_body(vec![(1, vec![1 << 31]), (10, vec![])])),
    linear("DXIL fields", 1000, |count| cbuffer(|types| types.structure(&vec![FLOAT; count as usize]))),
    linear("DXIL bindings", 500, |count| {
        let mut module = Module::new();
        let binding = |number| {
            let [at, zero, one, kind] = [number, 0, 1, 2].map(|value| module.int(value));
            let name = module.text(&format!("texture{number}"));
            module.tuple(&[at, 0, name, zero, at, one, kind, zero, 0])
        };
        let views: Vec<u64> = (0..count).map(binding).collect();
        let views = module.tuple(&views);
        let resources = module.tuple(&[views, 0, 0, 0]);
        module.name("dx.resources", &[resources]);
        shader(module, "cs", 1, 0)
    }),
    linear("DXIL entries", 500, |count| shader(Module::new(), "lib", count, 0)),
    linear("DXIL instructions", 10_000, |count| {
        with_body([vec![(1, vec![1])], vec![(2, vec![1, 1, 0]); count as usize], vec![(10, vec![])]].concat())
    }),
    linear("DXIL loops, one inside the other", 2000, |count| {
        let blocks = 2 * u64::from(count);
        let branch =
            |block| (11, if block < blocks / 2 { vec![block + 1] } else { vec![block + 1, blocks - block, 1] });
        with_body([(1, vec![blocks + 1])].into_iter().chain((0..blocks).map(branch)).chain([(10, vec![])]).collect())
    }),
];

pub fn shader(mut module: Module, stage: &str, entries: u32, properties: u64) -> Vec<u8> {
    let model = [module.text(stage), module.int(6), module.int(0)];
    let model = module.tuple(&model);
    module.name("dx.shaderModel", &[model]);
    let entry = |number| {
        let name = module.text(&format!("main{number}"));
        module.tuple(&[Module::MAIN, name, 0, 0, properties])
    };
    let entries: Vec<u64> = (0..entries).map(entry).collect();
    module.name("dx.entryPoints", &entries);
    module.finish()
}

fn with_body(body: Vec<super::bitcode::Record>) -> Vec<u8> {
    let mut module = Module::new();
    module.body = body;
    shader(module, "cs", 1, 0)
}

/// A shader whose entry has a property with an unknown tag.
fn with_property(value: fn(&mut Module) -> u64) -> Vec<u8> {
    let mut module = Module::new();
    let pair = [module.int(1000), value(&mut module)];
    let properties = module.tuple(&pair);
    shader(module, "cs", 1, properties)
}

/// A module's structs, with their annotations.
struct Types {
    module: Module,
    annotations: Vec<u64>,
}

impl Types {
    fn structure(&mut self, fields: &[u64]) -> u64 {
        let module = &mut self.module;
        let ty = module.structure(&format!("struct.S{}", module.next_type()), fields);
        let mut items = vec![module.int(16 * fields.len() as u32)];
        for number in 0..fields.len() as u32 {
            let tags = [module.int(6), module.text(&format!("f{number}")), module.int(3), module.int(16 * number)];
            items.push(module.tuple(&tags));
        }
        self.annotations.extend([module.undefined(ty), module.tuple(&items)]);
        ty
    }
}

/// A shader whose cbuffer has one field, of the type that `field` makes.
fn cbuffer(field: impl FnOnce(&mut Types) -> u64) -> Vec<u8> {
    let mut module = Module::new();
    let mut types = Types { annotations: vec![module.int(0)], module };
    let field = field(&mut types);
    let contents = types.structure(&[field]);
    let Types { mut module, annotations } = types;
    let (pointer, zero) = (module.ty(8, &[contents, 0]), module.int(0));
    let record = [zero, module.undefined(pointer), module.text("B"), zero, zero, module.int(1), module.int(1 << 20), 0];
    let record = module.tuple(&record);
    let cbuffers = module.tuple(&[record]);
    let [resources, annotations] = [&[0, 0, cbuffers, 0][..], &annotations].map(|items| module.tuple(items));
    module.name("dx.resources", &[resources]);
    module.name("dx.typeAnnotations", &[annotations]);
    shader(module, "cs", 1, 0)
}
