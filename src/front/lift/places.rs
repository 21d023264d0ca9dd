//! Finds the member, element and component that an offset leads to.

use super::{Lifter, layouts::Key, offsets::Sum};
use crate::model::ir::{Data, Effect, Node, Numeric, Op, Ref, Scalar, Type};

/// With a dynamic offset, so many members beside the one that holds its constant part are tried.
const NEIGHBOURS: usize = 16;

/// Some bytes into an object.
#[derive(Clone)]
pub struct Address {
    pub object: Ref,
    pub ty: Type,
    pub offset: Sum,
    /// That of a load from it.
    pub effect: Effect,
    /// Set if a plainer type can be taken for it.
    pub key: Option<Key>,
}

impl Address {
    pub fn new(object: Ref, ty: Type, effect: Effect) -> Self {
        Self { object, ty, offset: Sum::default(), effect, key: None }
    }

    pub fn plus(&self, bytes: u32) -> Self {
        Self { offset: self.offset.clone().plus(&Sum::constant(bytes.into())), ..self.clone() }
    }
}

enum Step {
    Member(usize, usize),
    Index(Sum),
}

type Found<T> = Option<(Vec<Step>, T)>;

/// A component of a scalar, a vector or a matrix.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub object: Ref,
    pub numeric: Numeric,
    pub lane: u32,
    /// How far into the component the address lies.
    pub byte: u32,
}

impl Lifter<'_> {
    pub(super) fn member(&mut self, object: Ref, id: usize, position: usize) -> Ref {
        self.f.add(Node::scalar(Op::Member, Scalar::Object, &[object]).with(Data::Member(id, position)))
    }

    pub(super) fn index(&mut self, object: Ref, mut index: Ref) -> Ref {
        // A lookup that is an index gets a node of its own, so that places do not nest without end.
        let mut is_looked_up = false;
        if self.f.nodes[index.node].op == Op::Load {
            let mut steps = std::iter::successors(Some(&self.f.nodes[index.node]), |at| {
                at.args.first().map(|_| &self.f.nodes[at.arg(0).node])
            });
            is_looked_up = steps.any(|step| step.op == Op::Index && self.f.bits(step.arg(1)).is_none());
        }
        if is_looked_up {
            index = self.f.apply(Op::Copy, self.f.ty(index), &[index]);
        }
        self.f.apply(Op::Index, Scalar::Object, &[object, index])
    }

    fn follow(&mut self, object: Ref, steps: Vec<Step>) -> Ref {
        steps.into_iter().rev().fold(object, |object, step| match step {
            Step::Member(id, position) => self.member(object, id, position),
            Step::Index(sum) => {
                let index = sum.build(&mut self.f);
                self.index(object, index)
            }
        })
    }

    pub(super) fn leaf(&mut self, address: &Address) -> Option<Leaf> {
        let (steps, (leaf, _)) = self.find_leaf(address)?;
        Some(Leaf { object: self.follow(address.object, steps), ..leaf })
    }

    /// The offset of the component at an address, if every index of an array were zero.
    pub(super) fn first_offset(&self, address: &Address) -> Option<u32> {
        let (steps, (_, within)) = self.find_leaf(address)?;
        steps.iter().try_fold(within, |offset, step| match *step {
            Step::Member(id, position) => offset.checked_add(self.out.structs[id].members.get(position)?.offset),
            Step::Index(_) => Some(offset),
        })
    }

    /// Also gives the constant part of the offset within its scalar, vector or matrix.
    fn find_leaf(&self, address: &Address) -> Found<(Leaf, u32)> {
        let is_guess = matches!(address.key, Some(Key::Global(_)));
        self.search(&address.ty, &address.offset, &|ty, offset| match ty {
            Type::Numeric(numeric) => {
                // The compiler never indexes these at run time, so such an offset belongs to something else.
                let is_rigid = is_guess || address.effect == Effect::Fixed && numeric.rows > 0 && !numeric.is_row_major;
                let (steps, leaf) = component(*numeric, offset).filter(|found| !is_rigid || found.0.is_empty())?;
                Some((steps, (leaf, offset.constant as u32)))
            }
            _ => None,
        })
    }

    /// The outermost object at an address that is like `wanted`.
    pub(super) fn object_at(&mut self, address: &Address, wanted: &Type) -> Option<Ref> {
        let size = wanted.size(&self.out.structs);
        let (steps, ()) = self.search(&address.ty, &address.offset, &|ty, offset| {
            let order = |ty: &Type| if let Type::Numeric(of) = ty { (of.rows, of.is_row_major) } else { (0, false) };
            let is_like = order(ty) == order(wanted)
                && std::mem::discriminant(ty) == std::mem::discriminant(wanted)
                && ty.size(&self.out.structs) == size;
            (offset.as_constant() == Some(0) && (is_like || *wanted == Type::Void)).then_some((Vec::new(), ()))
        })?;
        Some(self.follow(address.object, steps))
    }

    /// The steps, innermost first, to what `accept` takes.
    fn search<T>(&self, ty: &Type, offset: &Sum, accept: &dyn Fn(&Type, &Sum) -> Found<T>) -> Found<T> {
        self.budget.spend(1 + offset.terms.len()).ok()?;
        let via = |step, inner: &Type, rest: &Sum| {
            let (mut steps, found) = self.search(inner, rest, accept)?;
            steps.push(step);
            Some((steps, found))
        };
        accept(ty, offset).or_else(|| match ty {
            Type::Array(length, stride, element) => {
                let (index, rest) = offset.split(*stride);
                let is_inside =
                    index.as_constant().is_none_or(|index| index >= 0 && (index < i64::from(*length) || *length == 0));
                is_inside.then(|| via(Step::Index(index), element, &rest)).flatten()
            }
            Type::Struct(id) => {
                let members = &self.out.structs[*id].members;
                let holder =
                    members.partition_point(|member| i64::from(member.offset) <= offset.constant).saturating_sub(1);
                let reach = if offset.terms.is_empty() { 0 } else { NEIGHBOURS };
                let near = members.iter().enumerate().take(holder + reach + 1).skip(holder.saturating_sub(reach));
                // `a[i - 1]` counts from before its array, so the nearest start wins.
                let mut near = Vec::from_iter(near);
                near.sort_by_key(|&(position, member)| match member.ty {
                    Type::Array(_, stride, _) => (
                        (offset.constant - i64::from(member.offset)).div_euclid(stride.max(1).into()).abs(),
                        position != holder,
                    ),
                    _ => (if position == holder { 0 } else { i64::MAX }, false),
                });
                near.into_iter().find_map(|(position, member)| {
                    via(
                        Step::Member(*id, position),
                        &member.ty,
                        &offset.clone().plus(&Sum::constant(-i64::from(member.offset))),
                    )
                })
            }
            _ => None,
        })
    }
}

fn component(numeric: Numeric, offset: &Sum) -> Found<Leaf> {
    let (count, length) = numeric.vectors();
    let (major, rest) = if count > 1 { offset.split(numeric.step) } else { (Sum::default(), offset.clone()) };
    let (minor, rest) = rest.split(numeric.size);
    let is_inside = |index: &Sum, length: u32| {
        (0..length.into()).contains(&index.constant) && index.terms.iter().all(|term| term.1.abs() < length.into())
    };
    if !is_inside(&major, count) || !is_inside(&minor, length) {
        return None;
    }
    let (row, column) = if numeric.rows == 0 || numeric.is_row_major { (major, minor) } else { (minor, major) };
    let byte = rest.as_constant()? as u32;
    let leaf = |rows, columns, lane| Leaf {
        object: Ref::default(),
        numeric: Numeric { rows, columns, ..numeric },
        lane,
        byte,
    };
    Some(match (row.as_constant(), column.as_constant()) {
        (Some(row), Some(column)) => {
            (Vec::new(), leaf(numeric.rows, numeric.columns, row as u32 * numeric.columns + column as u32))
        }
        // The row of a matrix with one column is still a vector.
        (None, Some(column)) if numeric.columns > 1 => {
            (vec![Step::Index(row)], leaf(0, numeric.columns, column as u32))
        }
        _ if numeric.rows == 0 => (vec![Step::Index(column)], leaf(0, 1, 0)),
        _ => (vec![Step::Index(column), Step::Index(row)], leaf(0, 1, 0)),
    })
}
