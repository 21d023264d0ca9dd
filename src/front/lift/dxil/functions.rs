//! Which functions a module has, and how each is called.

use std::{collections::HashMap, mem::take};

use super::{Reader, Value, globals::plain_name, types::Known};
use crate::{
    base::{
        Error, Result,
        d3d::{ShaderKind, SystemValue},
    },
    format::{
        bitcode::{Body, Type as Llvm, TypeId, ValueId},
        dxil::{demangle, mangled_types},
    },
    front::lift::{interface::Interface, places::Address},
    model::ir::{Arena, Data, Effect, Function, Member, Node, Op, Ref, Role, Scalar, Storage, Type},
};

/// LLVM's codes for linkage that stays within a module.
const PRIVATE: [u32; 2] = [3, 9];

impl<'m> Reader<'m> {
    pub(super) fn read_functions(&mut self, bodies: &[&'m Body]) -> Result<()> {
        let mut roles = HashMap::new();
        let is_library = self.records.model.kind == ShaderKind::LIBRARY;
        let symbols = self.records.entry_points.iter().filter(|entry| !is_library || entry.function.is_some());
        for ((position, entry), record) in self.to.shader.entries.iter().enumerate().zip(symbols) {
            roles.extend(record.function.as_deref().map(|symbol| (symbol, Role::Entry(position))));
            roles.extend(
                entry
                    .state
                    .hull
                    .as_ref()
                    .and_then(|hull| hull.patch_constant_function.as_deref())
                    .map(|name| (name, Role::Patch(position))),
            );
        }
        let mut parameters = HashMap::new();
        for (position, function) in (0..).zip(&self.module.functions) {
            let symbol = self.module.text(function.name);
            self.to.budget.spend(symbol.len())?;
            if symbol.starts_with("dx.") || symbol.starts_with("llvm.") {
                continue;
            }
            let name = demangle(&symbol).unwrap_or_else(|| plain_name(&symbol));
            let patch = roles.get(&*name).filter(|role| matches!(role, Role::Patch(_)));
            self.to.f = Function::new(0);
            self.to.f.role = match roles.get(&*symbol).or(patch) {
                _ if function.is_declaration => Role::Declared,
                Some(&role) => role,
                None if PRIVATE.contains(&function.linkage) => Role::Internal,
                None => Role::Exported,
            };
            self.to.f.declared.name = name;
            parameters.insert(position, self.declare_parameters(function.ty, &symbol)?);
            self.callees.insert(position, self.to.out.functions.len());
            self.to.out.functions.push(take(&mut self.to.f));
        }
        let mut first = 0;
        for &body in bodies {
            let Some(&at) = self.callees.get(&(body.function as u32)) else {
                return Err(Error::malformed("a function with a reserved name has a body"));
            };
            (self.to.f, self.body) = (self.to.out.functions.get(at).cloned().unwrap_or_default(), body);
            (self.values, self.to.interface) = (Arena::filled(body.values.len()), Interface::default());
            self.bind_parameters(&parameters.remove(&(body.function as u32)).unwrap_or_default());
            let next = self.read_body(first);
            self.to.declare_unread_payload();
            self.to.out.functions.get_mut(at).into_iter().for_each(|function| *function = take(&mut self.to.f));
            first = next?;
        }
        Ok(())
    }

    /// Gives the variable of each LLVM parameter. A struct is returned through a first one that HLSL does not have.
    fn declare_parameters(&mut self, ty: TypeId, symbol: &str) -> Result<Vec<usize>> {
        let Some(Llvm::Function { result, parameters, .. }) = self.module.ty(ty) else { return Ok(Vec::new()) };
        let (types, mut mangled) = (self.module.type_list(parameters), mangled_types(symbol));
        let has_result = symbol.contains("@YA?AU") && self.module.ty(result) == Some(Llvm::Void);
        let returned = if mangled.is_empty() || has_result { Default::default() } else { mangled.remove(0) };
        self.to.f.declared.ty = self.convert(result, &Known::from(returned), false, 0)?;
        let stage = if let Role::Entry(entry) = self.to.f.role {
            self.to.shader.entries.get(entry).map(|entry| entry.stage)
        } else {
            None
        };
        let mut variables = Vec::new();
        for (position, ty) in types.enumerate() {
            let (pointee, known) = (self.module.pointee(ty), mangled.get(position).copied());
            let ty = self.convert(pointee.unwrap_or(ty), &Known::from(known.unwrap_or_default()), false, 0)?;
            let is_shared =
                pointee.is_some() && stage.map_or(known.is_none_or(|known| known.is_reference), |_| position == 0);
            let name = match (stage, position) {
                (Some(ShaderKind::CALLABLE), _) => "data".into(),
                (Some(_), 0) => "payload".into(),
                (Some(_), _) => "attributes".into(),
                _ => format!("arg{position}"),
            };
            variables.push(if has_result && position == 0 {
                self.to.f.declared.ty = ty.clone();
                self.to.add_variable("result", ty, Storage::Local)
            } else {
                self.to.add_parameter(if is_shared { "inout " } else { "" }, &name, ty)
            });
        }
        Ok(variables)
    }

    fn bind_parameters(&mut self, variables: &[usize]) {
        for (position, &variable) in variables.iter().enumerate() {
            let name = self
                .body
                .names
                .get(position)
                .map(|&name| self.module.text(name))
                .filter(|name| !name.is_empty() && !name.contains('.'));
            name.into_iter().for_each(|name| self.to.out.variables[variable].declared.name = name.into());
            if self.to.out.variables[variable].storage == Storage::Local {
                self.to.interface.result = Some(variable);
            }
            let (object, ty) = (self.to.f.variable(variable), self.to.out.variables[variable].declared.ty.clone());
            self.values[position] = match (ty, self.body.values.get(position).and_then(|value| self.lanes_of(value.ty)))
            {
                (Type::Numeric(numeric), Some((scalar, _))) => {
                    let lanes = self.to.load(object, numeric, Effect::Fixed).lanes(numeric.lanes());
                    Value::Lanes(lanes.into_iter().map(|lane| self.to.reinterpret(lane, scalar)).collect())
                }
                (ty, _) => Value::Address(Address::new(object, ty, Effect::Read)),
            };
        }
        if let Role::Entry(position) | Role::Patch(position) = self.to.f.role
            && let Some(entry) = self.to.shader.entries.get(position)
        {
            self.to.interface.entry = Some(position);
            let face = entry.inputs.iter().find(|element| element.system_value == SystemValue::IS_FRONT_FACE);
            let is_face_bool = face.is_some_and(|face| self.is_only_tested(face.id));
            self.to.declare_interface(entry, self.to.f.role == Role::Patch(position), is_face_bool);
            entry.state.node.iter().for_each(|node| self.declare_ports(node));
        }
    }

    /// Lanes as the operand for a parameter or a result of this type.
    pub(super) fn passed(&mut self, lanes: Vec<Ref>, ty: &Type) -> Vec<Ref> {
        let Type::Numeric(numeric) = *ty else { return lanes };
        let lanes: Vec<Ref> = lanes.into_iter().map(|lane| self.to.reinterpret(lane, numeric.scalar)).collect();
        // The type of an argument picks among overloads.
        if numeric.rows == 0 && numeric.scalar.sign().is_none() {
            return lanes;
        }
        let rows = lanes.chunks(numeric.columns.max(1) as usize).map(<[Ref]>::to_vec).collect();
        let made = self.to.f.add(Node {
            rows: numeric.rows,
            ..Node::new(if numeric.rows > 0 { Op::Construct } else { Op::Copy }, numeric.scalar, rows)
                .wide(numeric.lanes())
        });
        if numeric.rows > 0 { vec![made.whole()] } else { made.lanes(numeric.columns) }
    }

    pub(super) fn call(&mut self, function: u32, arguments: &[ValueId], result: Scalar) -> Option<Value> {
        let at = *self.callees.get(&function)?;
        let callee = self.to.out.functions.get(at)?;
        let Member { ty: returned, .. } = callee.declared.clone();
        let types = callee.parameters.iter().map(|&parameter| self.to.out.variables[parameter].declared.ty.clone());
        let types: Vec<Type> =
            matches!(returned, Type::Struct(_)).then(|| returned.clone()).into_iter().chain(types).collect();
        let mut args = Vec::new();
        for (&argument, ty) in arguments.iter().zip(&types) {
            args.push(match self.value(argument) {
                Value::Lanes(lanes) => self.passed(lanes, ty),
                Value::Address(address) => vec![self.to.object_at(&address, ty)?],
                _ => return None,
            });
        }
        let numeric = if let Type::Numeric(numeric) = returned { numeric } else { Default::default() };
        let value = self.to.f.add(Node {
            rows: numeric.rows,
            ..Node::new(Op::Call, numeric.scalar, args).wide(numeric.lanes()).with(Data::Function(at))
        });
        Some(Value::Lanes(
            value.lanes(numeric.lanes()).into_iter().map(|lane| self.to.reinterpret(lane, result)).collect(),
        ))
    }
}
