//! The functions that a program is: an entry, a hull shader's two, or one of a library.

use super::{Reader, starts_phase};
use crate::{
    base::{
        Result,
        d3d::{Interpolation, ShaderKind, SignatureKind, SystemValue},
    },
    format::sm4::{LibraryParameter, Opcode as Code, Operand, OperandKind, VariableClass, VariableKind},
    front::lift::places::Address,
    model::{
        ir::{Data, Dialect, Effect, Numeric, Role, Scalar, Storage, Type},
        program::Declared,
    },
};

/// As many as Direct3D allows.
const MOST_TEMPORARIES: u32 = 4096;
/// A phase has an instance for each row of patch constants at most.
const MOST_INSTANCES: u32 = 32;

/// How many `r` registers an operand needs.
fn temporaries(operand: &Operand) -> u32 {
    let own = operand.index(0).filter(|_| operand.kind == OperandKind::TEMP).map(|index| index.saturating_add(1));
    operand.indices.iter().flat_map(|index| &index.relative).map(temporaries).chain(own).max().unwrap_or(0)
}

fn parameter_type(parameter: &LibraryParameter) -> Type {
    let is_matrix = matches!(parameter.class, VariableClass::ROW_MAJOR | VariableClass::COLUMN_MAJOR);
    Type::Numeric(Numeric {
        scalar: Scalar::of(parameter.kind.component_type().unwrap_or_default()),
        rows: if is_matrix { parameter.rows.min(4) } else { 0 },
        columns: parameter.columns.clamp(1, 4),
        is_row_major: parameter.class == VariableClass::ROW_MAJOR,
        size: 4,
        step: 16,
    })
}

impl Reader<'_> {
    pub(super) fn read_unit(&mut self, position: usize) -> Result<()> {
        let code = self.unit.from(0);
        let count = code.iter().flat_map(|instruction| &instruction.operands).map(temporaries).max().unwrap_or(0);
        let (slots, name) = (4 * count.min(MOST_TEMPORARIES) as usize, self.entry.name.clone());
        let names = &mut self.m.to.out.registers.names;
        names.extend((names.len()..slots / 4).map(|number| format!("{}{number}", OperandKind::TEMP)));
        self.begin(slots, name.unwrap_or("main".into()), position, Role::Entry(position))?;
        // Of a hull shader, this reads only the declarations that its phases share.
        self.run(0)?;
        if self.entry.stage != ShaderKind::HULL {
            return self.m.end_function();
        }
        let phases = code.iter().zip(1..).filter(|pair| starts_phase(pair.0));
        let (points, others): (Vec<_>, _) = phases.partition(|pair| pair.0.opcode == Code::HS_CONTROL_POINT_PHASE);
        match points.first() {
            Some(&(_, start)) => self.run(start)?,
            None => self.pass_through(),
        }
        self.m.end_function()?;
        self.begin(slots, "patchConstants".into(), position, Role::Patch(position))?;
        for (_, start) in others {
            let phase = self.unit.from(start).iter().take_while(|instruction| !starts_phase(instruction));
            let is_count = |opcode| {
                matches!(opcode, Code::DCL_HS_FORK_PHASE_INSTANCE_COUNT | Code::DCL_HS_JOIN_PHASE_INSTANCE_COUNT)
            };
            let count = phase.filter(|found| is_count(found.opcode)).map(|found| found.word(0)).last().unwrap_or(1);
            for instance in 0..count.min(MOST_INSTANCES) {
                (self.instance, self.ranges) = (instance, Vec::new());
                self.run_inside(start)?;
            }
        }
        self.m.end_function()
    }

    fn begin(&mut self, slots: usize, name: String, entry: usize, role: Role) -> Result<()> {
        self.m.begin_function(slots, Dialect::Fxc)?;
        (self.m.to.f.declared.name, self.m.to.f.role, self.ranges) = (name, role, Vec::new());
        let is_patch = role == Role::Patch(entry);
        self.written = if is_patch { SignatureKind::PatchConstant } else { SignatureKind::Output };
        self.m.to.interface.entry = Some(entry);
        match &self.unit.parameters {
            Some(parameters) => self.declare_parameters(parameters, entry),
            None => self.m.to.declare_interface(&self.entry, is_patch, true),
        }
        Ok(())
    }

    /// A hull shader without a phase for its control points gives each input as it is.
    fn pass_through(&mut self) {
        let to = &mut self.m.to;
        for element in &self.entry.outputs {
            let point = to.system_value(SystemValue::OUTPUT_CONTROL_POINT_ID, 0);
            for (row, lane) in (0..element.rows).flat_map(|row| (0..element.columns).map(move |lane| (row, lane))) {
                let register = element.register.unwrap_or(0).saturating_add(row);
                let component = register.saturating_mul(4).saturating_add(element.column.unwrap_or(0) + lane);
                let Some(input) = self.entry.inputs.iter().find(|input| input.holds(component)) else { continue };
                let rows =
                    [register - input.register.unwrap_or(0), row].map(|row| to.f.constant(Scalar::UINT, row.into()));
                let from = to.component(
                    SignatureKind::Input,
                    input.id,
                    rows[0],
                    component % 4 - input.column.unwrap_or(0),
                    point,
                );
                if let Some((from, target)) =
                    from.zip(to.component(SignatureKind::Output, element.id, rows[1], lane, point))
                {
                    let value = to.load(from.object, from.numeric, Effect::Fixed).at(from.lane);
                    to.store(target, value);
                }
            }
        }
    }

    /// The first is what the function returns.
    fn declare_parameters(&mut self, parameters: &[LibraryParameter], entry: usize) {
        let mut counts = [0, 0];
        (self.m.to.f.role, self.arguments, self.results) = (Role::Exported, Default::default(), Vec::new());
        for (position, parameter) in parameters.iter().enumerate().filter(|pair| pair.1.kind != VariableKind::VOID) {
            let (ty, to) = (parameter_type(parameter), &mut self.m.to);
            let variable = match (position, parameter.input, parameter.output) {
                (0, ..) => {
                    (to.f.declared.ty, to.f.declared.semantic) = (ty.clone(), parameter.semantic.clone());
                    let result = to.add_variable("result", ty.clone(), Storage::Local);
                    *to.interface.result.insert(result)
                }
                (_, Some(_), Some(_)) => to.add_parameter("inout ", &parameter.name, ty.clone()),
                (_, None, Some(_)) => to.add_parameter("out ", &parameter.name, ty.clone()),
                _ => to.add_parameter("", &parameter.name, ty.clone()),
            };
            // The entry lists each parameter among its inputs, its outputs or both.
            let places = [(SignatureKind::Input, parameter.input), (SignatureKind::Output, parameter.output)];
            for ((signature, _), count) in places.into_iter().zip(&mut counts).filter(|pair| pair.0.1.is_some()) {
                let subject = Declared::Element { entry, signature, element: std::mem::replace(count, *count + 1) };
                to.out.subjects.entry(Data::Variable(variable)).or_default().push(subject);
                if position == 0 {
                    to.out.subjects.insert(Data::Function(to.out.functions.len()), vec![subject]);
                }
            }
            if position > 0 {
                let declared = &mut to.out.variables[variable].declared;
                declared.semantic = parameter.semantic.clone();
                if parameter.interpolation.is_valid() && parameter.interpolation != Interpolation::UNDEFINED {
                    declared.modifiers += &format!("{} ", parameter.interpolation);
                }
            }
            let effect = if parameter.output.is_some() { Effect::Read } else { Effect::Fixed };
            let (address, (rows, columns)) = (Address::new(to.f.variable(variable), ty, effect), parameter.vectors());
            if let Some((register, first)) = parameter.input {
                for (row, column) in (0..rows.min(4)).flat_map(|row| (0..columns.min(4)).map(move |at| (row, at))) {
                    let word = self.m.fetch(&address.plus(16 * row + 4 * column));
                    self.arguments.insert((register.saturating_add(row), first.saturating_add(column)), word);
                }
            }
            self.results.extend(parameter.output.map(|place| (place, address)));
        }
    }
}
