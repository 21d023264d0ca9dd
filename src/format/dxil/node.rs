//! Checked access to metadata, whose shape DXIL fixes but a file may not keep to.

use std::borrow::Cow;

use crate::{
    base::{Error, Result, limits::Budget},
    format::bitcode::{Metadata, MetadataId, Module, Run, Type, Value},
};

/// A module's metadata. Every visit is paid for, because one node can be referred to any number of times.
pub(crate) struct Tree<'m> {
    pub module: &'m Module,
    pub budget: Budget,
}

/// An item of metadata, or null.
#[derive(Clone, Copy)]
pub(crate) struct Node<'m> {
    pub(super) tree: &'m Tree<'m>,
    item: Option<&'m Metadata>,
}

/// About what one visited item becomes in memory.
pub(super) const ITEM_COST: usize = 32;

impl<'m> Tree<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, budget: Budget::for_input(module.size) }
    }

    fn node(&'m self, id: Option<MetadataId>) -> Node<'m> {
        Node { tree: self, item: id.and_then(|id| self.module.metadata.get(id.index())) }
    }

    /// The items of the named metadata `!name`.
    pub fn named(&'m self, name: &str) -> impl ExactSizeIterator<Item = Node<'m>> + use<'m> {
        self.module.named(name).map(|id| self.node(Some(id)))
    }

    /// A copy of one of the module's names.
    pub fn text(&self, text: Run) -> Result<String> {
        self.budget.spend(self.module.bytes(text).len() + ITEM_COST).map(|()| self.module.text(text).into())
    }

    pub fn malformed(&self, message: String) -> Error {
        Error::malformed(message).at(self.module.offset)
    }
}

impl<'m> Node<'m> {
    pub fn is_tuple(self) -> bool {
        matches!(self.item, Some(Metadata::Tuple { .. }))
    }

    #[cold]
    fn is_not(self, what: &str, expected: &str) -> Error {
        self.tree.malformed(format!("in the metadata, {what} is not {expected}"))
    }

    /// The items of a tuple. Null is an empty one.
    pub fn items(self, what: &str) -> Result<impl ExactSizeIterator<Item = Node<'m>> + Clone + use<'m>> {
        let ids = match self.item {
            None => &[],
            Some(Metadata::Tuple { items, .. }) => self.tree.module.numbers(*items),
            Some(_) => return Err(self.is_not(what, "a list")),
        };
        self.tree.budget.spend(ids.len() * ITEM_COST)?;
        Ok(ids.iter().map(move |&id| self.tree.node(MetadataId::nullable(id))))
    }

    /// The first `N` items of a tuple, with null for those that it lacks.
    pub fn fields<const N: usize>(self, what: &str) -> Result<[Node<'m>; N]> {
        let mut items = self.items(what)?;
        Ok(std::array::from_fn(|_| items.next().unwrap_or(self.tree.node(None))))
    }

    /// The first `N` items of a tuple of integers.
    pub fn numbers<const N: usize>(self, what: &str) -> Result<[u32; N]> {
        let mut numbers = [0; N];
        for (number, node) in numbers.iter_mut().zip(self.fields::<N>(what)?) {
            *number = node.u32(what)?;
        }
        Ok(numbers)
    }

    /// A tuple of alternating tags and values.
    pub fn tagged(self, what: &'m str) -> Result<impl Iterator<Item = Result<(u32, Node<'m>)>> + use<'m>> {
        let mut items = self.items(what)?;
        Ok(std::iter::from_fn(move || {
            let (tag, value) = (items.next()?, items.next().unwrap_or(self.tree.node(None)));
            Some(tag.u32(what).map(|tag| (tag, value)))
        }))
    }

    pub fn value(self) -> Option<&'m Value> {
        match self.item? {
            Metadata::Value(_, id) => self.tree.module.value(*id),
            _ => None,
        }
    }

    /// An integer, without its sign extension.
    #[inline]
    pub fn u64(self, what: &str) -> Result<u64> {
        let module = self.tree.module;
        match self.value().and_then(|value| Some((value.integer(module)?, module.ty(value.ty)?))) {
            Some((value, Type::Integer(bits @ ..64))) => Ok(value as u64 & ((1 << bits) - 1)),
            Some((value, _)) => Ok(value as u64),
            None => Err(self.is_not(what, "an integer")),
        }
    }

    #[inline]
    pub fn u32(self, what: &str) -> Result<u32> {
        self.u64(what).map(|value| value as u32)
    }

    pub fn bool(self, what: &str) -> Result<bool> {
        self.u64(what).map(|value| value != 0)
    }

    pub fn f32(self, what: &str) -> Result<f32> {
        let value = self.value().and_then(|value| value.float(self.tree.module));
        value.map(|value| value as f32).ok_or_else(|| self.is_not(what, "a float"))
    }

    /// The name of the global variable or function that this item is.
    pub fn symbol(self) -> Result<Option<String>> {
        let module = self.tree.module;
        self.value().and_then(|value| module.symbol(value)).map(|name| self.tree.text(name)).transpose()
    }

    pub fn is_string(self) -> bool {
        matches!(self.item, Some(Metadata::String(_)))
    }

    /// A string, left in the module.
    pub fn run(self, what: &str) -> Result<Run> {
        let Some(Metadata::String(run)) = self.item else { return Err(self.is_not(what, "a string")) };
        Ok(*run)
    }

    pub fn string(self, what: &str) -> Result<Cow<'m, str>> {
        let text = self.tree.module.text(self.run(what)?);
        self.tree.budget.spend(text.len()).map(|()| text)
    }
}
