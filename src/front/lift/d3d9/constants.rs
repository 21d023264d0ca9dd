//! Variables for the constant table, and for the registers that it does not name.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Reader, operands::component};
use crate::{
    base::{Result, limits::deeper},
    format::d3d9::{
        Constant, ConstantType, Opcode as Code, Operand, ParameterClass, ParameterType, RegisterKind as Kind,
        RegisterSet as Set, TextureType,
    },
    front::lift::{
        layouts::{Key, Level},
        offsets::Sum,
        places::Address,
    },
    model::ir::{Effect, Member, Node, Numeric, Op, Ref, Scalar, Storage, Struct, Type},
};

const FLOAT: Scalar = Scalar::FLOAT;
const ROW: u32 = 16;
/// Where an array without a name ends. Some registers stay free for the literals that a compiler adds.
const ARRAY_ENDS: [u32; 2] = [92, 248];

/// The registers of one set that a variable has.
#[derive(Clone)]
struct Range {
    count: u32,
    variable: usize,
    /// Its type, laid out as that set holds it.
    ty: Type,
    key: Option<Key>,
}

#[derive(Default)]
pub struct Constants {
    /// By set and first register.
    ranges: BTreeMap<(Set, u32), Range>,
    defined: BTreeMap<(Set, u32), Vec<u32>>,
    /// The variable of each binding, and its count of coordinates if that is known.
    samplers: HashMap<usize, (usize, Option<u32>, bool)>,
    /// The samplers, as objects, that take a direction.
    pub cubes: HashSet<Ref>,
    states: HashMap<(&'static str, u32), usize>,
}

fn registers(ty: &ConstantType, set: Set) -> u32 {
    let one = match ty.class {
        ParameterClass::STRUCT => {
            ty.members.iter().fold(0, |sum: u32, member| sum.saturating_add(registers(&member.ty, set)))
        }
        ParameterClass::OBJECT => 0,
        _ if set == Set::BOOLEAN => ty.rows.clamp(1, 4) * ty.columns.clamp(1, 4),
        ParameterClass::COLUMN_MAJOR => ty.columns.clamp(1, 4),
        _ => ty.rows.clamp(1, 4),
    };
    one.saturating_mul(ty.elements.max(1))
}

impl Reader<'_> {
    pub(super) fn declare_constants(&mut self) -> Result<()> {
        for instruction in &self.program.instructions {
            let set = match instruction.opcode {
                Code::DEF => Set::FLOAT,
                Code::DEFI => Set::INTEGER,
                Code::DEFB => Set::BOOLEAN,
                _ => continue,
            };
            let register = instruction.destination.as_ref().map(|target| (set, target.number));
            self.constants.defined.extend(register.map(|register| (register, instruction.words.clone())));
        }
        let mut all = Vec::from_iter(
            self.program.constants.iter().flat_map(|table| &table.constants).filter(|it| it.set != Set::SAMPLER),
        );
        all.sort_by_key(|constant| (constant.set != Set::FLOAT, constant.set, constant.register));
        let mut by_name = HashMap::new();
        for (position, constant) in (0..).zip(all) {
            let (key, is_raw) =
                (Key::Global(position), self.m.to.layouts.level(Key::Global(position)) > Level::Declared);
            let ty = if is_raw {
                Type::vector(FLOAT, 4).array(constant.count, ROW)
            } else {
                self.laid_out(&constant.ty, constant.set, 0)?
            };
            // A variable that lies in two sets is declared once.
            let known = by_name
                .get(&*constant.name)
                .copied()
                .filter(|_| !is_raw && constant.ty.class != ParameterClass::STRUCT);
            let variable =
                known.unwrap_or_else(|| self.m.to.add_variable(&constant.name, ty.clone(), Storage::Uniform));
            by_name.extend((!is_raw).then_some((&*constant.name, variable)));
            let made = &mut self.m.to.out.variables[variable];
            made.declared.qualifiers += &format!(" : register({}{})", constant.set, constant.register);
            if made.initial.is_empty() && !is_raw && constant.default.iter().flatten().any(|&word| word != 0) {
                made.initial = default_of(constant);
            }
            let range = Range { count: constant.count, variable, ty, key: Some(key) };
            self.constants.ranges.insert((constant.set, constant.register), range);
        }
        self.declare_arrays();
        self.declare_samplers();
        Ok(())
    }

    fn laid_out(&mut self, stored: &ConstantType, set: Set, depth: u32) -> Result<Type> {
        self.m.to.budget.spend(64)?;
        let one = if stored.class == ParameterClass::STRUCT {
            let (mut members, mut size) = (Vec::new(), 0u32);
            for member in stored.members.iter().filter(|member| member.ty.class != ParameterClass::OBJECT) {
                members.push(Member::new(&member.name, self.laid_out(&member.ty, set, deeper(depth)?)?, size));
                size = size.saturating_add(registers(&member.ty, set).saturating_mul(ROW));
            }
            Type::Struct(self.m.to.out.structs.add(Struct {
                name: "Constants".into(),
                members,
                size,
                ..Struct::default()
            }))
        } else {
            let scalar = match stored.base {
                ParameterType::BOOL => Scalar::Bool,
                ParameterType::INT => Scalar::INT,
                _ => FLOAT,
            };
            let is_matrix = matches!(stored.class, ParameterClass::ROW_MAJOR | ParameterClass::COLUMN_MAJOR);
            let (rows, columns) = (if is_matrix { stored.rows.clamp(1, 4) } else { 0 }, stored.columns.clamp(1, 4));
            let numeric = Numeric {
                scalar,
                rows,
                columns,
                is_row_major: stored.class == ParameterClass::ROW_MAJOR,
                size: 4,
                step: ROW,
            };
            // Each boolean has a register of its own.
            Type::Numeric(if set == Set::BOOLEAN {
                Numeric { size: ROW, step: ROW * numeric.vectors().1, ..numeric }
            } else {
                numeric
            })
        };
        let stride = (registers(stored, set) / stored.elements.max(1)).saturating_mul(ROW);
        Ok(if stored.elements > 1 { one.array(stored.elements, stride) } else { one })
    }

    fn range(&self, set: Set, register: u32) -> Option<(u32, Range)> {
        let (&(_, first), range) = self.constants.ranges.range((set, 0)..=(set, register)).next_back()?;
        (register - first < range.count).then(|| (first, range.clone()))
    }

    fn add_range(&mut self, set: Set, first: u32, ty: Type, count: u32, storage: Storage) -> usize {
        let name = if storage == Storage::Uniform { format!("{set}{first}") } else { "table".into() };
        let variable = self.m.to.add_variable(name, ty.clone(), storage);
        if storage == Storage::Uniform {
            self.m.to.out.variables[variable].declared.qualifiers = format!(" : register({set}{first})");
        }
        self.constants.ranges.insert((set, first), Range { count, variable, ty, key: None });
        variable
    }

    /// Indexed registers without a name are an array, as far as they are all defined or all not.
    fn declare_arrays(&mut self) {
        let sources = self.program.instructions.iter().flat_map(|instruction| &instruction.sources);
        let indexed = sources.filter(|source| source.kind == Kind::CONSTANT && source.relative.is_some());
        for base in std::collections::BTreeSet::from_iter(indexed.map(|source| source.number)) {
            if self.range(Set::FLOAT, base).is_some() {
                continue;
            }
            let is_defined = |register: u32| self.constants.defined.contains_key(&(Set::FLOAT, register));
            let is_alike = |register: &u32| {
                is_defined(*register) == is_defined(base) && self.range(Set::FLOAT, *register).is_none()
            };
            let limit = if is_defined(base) {
                u32::MAX
            } else if self.program.profile.major > 1 || base >= ARRAY_ENDS[0] {
                ARRAY_ENDS[1]
            } else {
                ARRAY_ENDS[0]
            };
            let first = (0..=base).rev().take_while(is_alike).last().unwrap_or(base);
            let count = (base..limit.max(base + 1)).take_while(is_alike).count() as u32 + base - first;
            let words =
                self.constants.defined.range((Set::FLOAT, first)..(Set::FLOAT, first + count)).flat_map(|row| row.1);
            let initial = Vec::from_iter(words.map(|&bits| (FLOAT, bits.into())));
            let storage = if initial.is_empty() { Storage::Uniform } else { Storage::Constant };
            let variable = self.add_range(Set::FLOAT, first, Type::vector(FLOAT, 4).array(count, ROW), count, storage);
            self.m.to.out.variables[variable].initial = initial;
        }
    }

    /// Some bytes into a register, in the variable's own type. A register that has no variable gets one.
    fn uniform(&mut self, set: Set, register: u32, index: Option<Ref>, bytes: u32) -> Option<Ref> {
        if self.range(set, register).is_none() {
            let ty = match set {
                Set::FLOAT => Type::vector(FLOAT, 4),
                Set::INTEGER => Type::vector(Scalar::INT, 4),
                _ => Type::vector(Scalar::Bool, 1),
            };
            self.add_range(set, register, ty, 1, Storage::Uniform);
        }
        let (first, range) = self.range(set, register)?;
        let rows = index.map(|index| self.rows(index, &range)).unwrap_or_default();
        let start = Address::new(self.m.to.f.variable(range.variable), range.ty, Effect::Fixed);
        let address = Address { offset: rows.scaled(ROW.into()), ..start }.plus((register - first) * ROW + bytes);
        let leaf = self.m.to.leaf(&address).filter(|leaf| leaf.byte == 0);
        range
            .key
            .filter(|_| leaf.is_none() && index.is_some())
            .into_iter()
            .for_each(|key| self.m.to.layouts.miss(key, None));
        leaf.map(|leaf| self.m.to.load(leaf.object, leaf.numeric, Effect::Fixed).at(leaf.lane))
    }

    /// An address as a sum. FXC scales a whole index by the registers of an element, and rounds only then.
    fn rows(&mut self, index: Ref, range: &Range) -> Sum {
        let (f, mut sum) = (&mut self.m.to.f, Sum::default());
        if !f.ty(index).is_float() {
            return Sum::of(f, index);
        }
        let rounding = Some(f.nodes[index.node].op).filter(|op| matches!(op, Op::Round_ne | Op::Round_ni));
        let is_scaled = range.key.is_some() && !matches!(range.ty, Type::Array(_, ROW, _));
        let mut pending = vec![(if rounding.is_some() { f.nodes[index.node].arg(0) } else { index }, 1)];
        while let Some((value, scale)) = pending.pop() {
            let whole = |value| {
                f.float(value).filter(|number| number.fract() == 0.0 && number.abs() < 4096.0).map(|it| it as i64)
            };
            let scaled = f.either(value, Op::Multiply).find_map(|(inner, by)| Some((inner, whole(by)?)));
            let is_open = is_scaled && sum.terms.len() + pending.len() < 4 && i64::abs(scale) < 4096;
            match (whole(value), scaled.filter(|pair| is_open && pair.1.abs() > 1), f.matching(value, Op::Add)) {
                (Some(number), ..) => sum = sum.plus(&Sum::constant(number).scaled(scale)),
                (_, Some((inner, by)), _) => pending.push((inner, scale * by)),
                (.., Some([a, b])) if is_open && scale == 1 => pending.extend([(a, scale), (b, scale)]),
                _ => {
                    // The compiler may have folded the element's registers into a factor of the source.
                    let folded = f.either(value, Op::Multiply).find_map(|(inner, by)| Some((inner, f.float(by)?)));
                    let (value, scale) = match (folded, &range.ty) {
                        (Some((inner, by)), &Type::Array(_, stride, _)) if is_scaled && scale == 1 => {
                            let by = f.real(FLOAT, by / f64::from(stride / ROW));
                            (f.apply(Op::Multiply, FLOAT, &[inner, by]), (stride / ROW).into())
                        }
                        _ => (value, scale),
                    };
                    let rounded = rounding.map_or(value, |op| f.apply(op, FLOAT, &[value]));
                    sum.terms.push((f.apply(Op::Convert, Scalar::INT, &[rounded]), scale));
                }
            }
        }
        sum
    }

    /// A component that the variable lacks is undefined.
    pub(super) fn float_constant(&mut self, register: u32, relative: Option<&Operand>, lane: u32) -> Option<Ref> {
        let index = match relative {
            Some(address) if address.kind == Kind::LOOP_COUNTER => Some(self.loop_index()?),
            Some(address) => Some(self.held(Kind::ADDRESS, 0, component(address, 0))?),
            None => None,
        };
        if let Some(words) = self.constants.defined.get(&(Set::FLOAT, register)).filter(|_| index.is_none()) {
            return Some(self.m.to.f.constant(FLOAT, (*words.get(lane as usize)?).into()));
        }
        let Some(value) = self.uniform(Set::FLOAT, register, index, 4 * lane) else {
            return (index.is_none() || self.uniform(Set::FLOAT, register, index, 0).is_some()).then(Ref::default);
        };
        let ty = self.m.to.f.ty(value);
        Some(if ty == FLOAT {
            value
        } else {
            self.m.to.f.add(Node { signed: ty.sign(), ..Node::scalar(Op::Convert, FLOAT, &[value]) })
        })
    }

    /// A scalar gives a loop its count. It then starts at zero and steps by one.
    pub(super) fn integer_constant(&mut self, register: u32, lane: u32) -> Ref {
        let defined =
            self.constants.defined.get(&(Set::INTEGER, register)).and_then(|words| words.get(lane as usize)).copied();
        let value =
            defined.map(|bits| self.m.number(bits)).or_else(|| self.uniform(Set::INTEGER, register, None, 4 * lane));
        let value = value.unwrap_or_else(|| self.m.number(u32::from(lane == 2)));
        if self.m.to.f.ty(value).sign().is_some() {
            value
        } else {
            self.m.to.f.apply(Op::Convert, Scalar::INT, &[value])
        }
    }

    pub(super) fn boolean_constant(&mut self, register: u32) -> Ref {
        if let Some(words) = self.constants.defined.get(&(Set::BOOLEAN, register)) {
            return self.m.to.f.constant(Scalar::Bool, words.iter().any(|&word| word != 0).into());
        }
        let value = self
            .uniform(Set::BOOLEAN, register, None, 0)
            .unwrap_or_else(|| self.m.to.unexpressed("constant", Scalar::Bool));
        let ty = self.m.to.f.ty(value);
        let zero = self.m.to.f.constant(ty, 0);
        if ty == Scalar::Bool { value } else { self.m.to.f.apply(Op::NotEqual, Scalar::Bool, &[value, zero]) }
    }

    fn declare_samplers(&mut self) {
        let named =
            self.program.constants.iter().flat_map(|table| &table.constants).filter(|it| it.set == Set::SAMPLER);
        let stated: HashMap<u32, ParameterType> = named.map(|constant| (constant.register, constant.ty.base)).collect();
        let declared =
            self.program.instructions.iter().filter_map(|it| Some((it.destination.as_ref()?, it.declaration?.texture)));
        let declared: HashMap<u32, TextureType> =
            declared.filter(|pair| pair.0.kind == Kind::SAMPLER).map(|pair| (pair.0.number, pair.1)).collect();
        for (position, binding) in self.m.to.shader.bindings.iter().enumerate() {
            let (count, is_cube) = match (stated.get(&binding.id).copied(), declared.get(&binding.id).copied()) {
                (_, Some(TextureType::CUBE)) | (Some(ParameterType::SAMPLER_CUBE), _) => (Some(3), true),
                (_, Some(TextureType::VOLUME)) | (Some(ParameterType::SAMPLER_3D), _) => (Some(3), false),
                (_, Some(TextureType::TWO_D)) | (Some(ParameterType::SAMPLER_2D | ParameterType::SAMPLER_1D), _) => {
                    (Some(2), false)
                }
                _ => (None, false),
            };
            let name = binding.name.clone().unwrap_or_else(|| format!("image_s{}", binding.id));
            let variable = self.m.to.add_variable(name, Type::Void, Storage::Resource(position));
            self.constants.samplers.insert(position, (variable, count, is_cube));
            self.type_sampler(position, count.unwrap_or(2), is_cube);
        }
    }

    fn type_sampler(&mut self, position: usize, count: u32, is_cube: bool) -> Option<usize> {
        let one = Type::named(if is_cube { "samplerCUBE".into() } else { format!("sampler{count}D") });
        let (variable, length) =
            (self.constants.samplers.get(&position)?.0, self.m.to.shader.bindings.get(position)?.count?);
        self.m.to.out.variables[variable].declared.ty = if length > 1 { one.array(length, 1) } else { one };
        Some(variable)
    }

    /// A sampler, and how many coordinates it takes. Before 2.0 nothing may say, and then `given` does.
    pub(super) fn sampler(&mut self, register: u32, given: u32) -> Option<(Ref, u32)> {
        let holds =
            |first: u32, count: Option<u32>| register.checked_sub(first).is_some_and(|place| Some(place) < count);
        let (position, binding) =
            self.m.to.shader.bindings.iter().enumerate().find(|pair| holds(pair.1.id, pair.1.count))?;
        let (_, known, is_cube) = self.constants.samplers.get_mut(&position)?;
        *is_cube |= known.is_none() && given == 3;
        let (count, is_cube) = (*known.get_or_insert(given), *is_cube);
        let variable = self.type_sampler(position, count, is_cube)?;
        let object = self.m.to.bound(variable, &Sum::constant((register - binding.id).into()), false).object;
        self.constants.cubes.extend(is_cube.then_some(object));
        Some((object, count))
    }

    /// What a texture stage's state held, which the application must now give as a constant.
    pub(super) fn stage_state(&mut self, name: &'static str, stage: u32, columns: u32) -> Ref {
        let (to, numeric) = (&mut self.m.to, Numeric::vector(FLOAT, columns));
        let add = || to.add_variable(format!("{name}{stage}"), Type::Numeric(numeric), Storage::Uniform);
        let variable = *self.constants.states.entry((name, stage)).or_insert_with(add);
        let object = to.f.variable(variable);
        to.load(object, numeric, Effect::Fixed)
    }
}

/// The first value of a number, a vector or a matrix, or of an array of them, row by row. Empty unless it is all stored.
fn default_of(constant: &Constant) -> Vec<(Scalar, u64)> {
    let (ty, words) = (&constant.ty, constant.default.as_deref().unwrap_or_default());
    if constant.set != Set::FLOAT
        || ty.class == ParameterClass::STRUCT
        || words.len() / 4 != registers(ty, Set::FLOAT) as usize
    {
        return Vec::new();
    }
    let (rows, columns) = (ty.rows.clamp(1, 4) as usize, ty.columns.clamp(1, 4) as usize);
    let is_turned = ty.class == ParameterClass::COLUMN_MAJOR;
    let elements = words.chunks(4 * if is_turned { columns } else { rows });
    let cells = elements.flat_map(|element| {
        let at = move |cell: usize| {
            if is_turned { 4 * (cell % columns) + cell / columns } else { 4 * (cell / columns) + cell % columns }
        };
        (0..rows * columns).filter_map(move |cell| element.get(at(cell)))
    });
    let typed = |&bits: &u32| match ty.base {
        ParameterType::BOOL => (Scalar::Bool, u64::from(f32::from_bits(bits) != 0.0)),
        ParameterType::INT => (Scalar::INT, Scalar::INT.wrap(f32::from_bits(bits) as i64 as u64)),
        _ => (FLOAT, bits.into()),
    };
    cells.map(typed).collect()
}
