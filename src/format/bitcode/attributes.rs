//! Attributes of functions and their parameters.

use super::{
    Attribute, AttributeGroup, Function, Module, narrow,
    stream::{BlockHeader, Stream},
};
use crate::base::Result;

impl Module {
    pub(super) fn read_attribute_groups(&mut self, stream: &mut Stream<'_>, header: BlockHeader) -> Result<()> {
        if !self.attribute_groups.is_empty() {
            return Err(stream.malformed("the module has two tables of attribute groups"));
        }
        stream.each_record(header, |stream, _| {
            let ([id, slot], mut rest) = stream.leading("an attribute group")?;
            let mut attributes = Vec::new();
            while !rest.is_empty() {
                let attribute;
                (attribute, rest) = match rest {
                    [0, key, rest @ ..] => (Attribute::Known(narrow(*key), None), rest),
                    [1, key, value, rest @ ..] => (Attribute::Known(narrow(*key), Some(*value)), rest),
                    [kind @ (3 | 4), rest @ ..] => {
                        let mut pieces = rest.splitn(*kind as usize - 1, |&character| character == 0);
                        let key = self.pools.add_text(pieces.next().unwrap_or_default());
                        let value = if *kind == 4 { pieces.next() } else { None };
                        let value = self.pools.add_text(value.unwrap_or_default());
                        (Attribute::Text(key, value), pieces.next().unwrap_or_default())
                    }
                    _ => return Err(stream.malformed("an attribute has an unknown form")),
                };
                attributes.push(attribute);
            }
            self.attribute_groups.push(AttributeGroup { id: narrow(id), slot: narrow(slot), attributes });
            Ok(())
        })?;
        self.attribute_groups.sort_by_cached_key(|group| u64::from(group.id));
        Ok(())
    }

    /// The attributes of one slot in the list with this number. Number 0 is the empty list.
    pub fn attributes(&self, list: u32, slot: u32) -> &[Attribute] {
        /// A list has one group for each slot, and no function has this many parameters with attributes.
        const MOST_GROUPS: usize = 256;
        let ids = self.attribute_lists.get((list as usize).wrapping_sub(1)).map(|&ids| self.numbers(ids));
        let group = |&id: &u64| {
            let found = self.attribute_groups.binary_search_by_key(&narrow(id), |group| group.id).ok()?;
            self.attribute_groups.get(found).filter(|group| group.slot == slot)
        };
        ids.unwrap_or_default().iter().take(MOST_GROUPS).find_map(group).map_or(&[], |group| &group.attributes)
    }

    /// Whether a list may have attributes for a result or a parameter. Few that calls use do.
    pub(super) fn has_slot_attributes(&self, list: u32) -> bool {
        let groups =
            self.attribute_lists.get((list as usize).wrapping_sub(1)).map_or(0, |&ids| self.numbers(ids).len());
        groups > usize::from(!self.attributes(list, AttributeGroup::FUNCTION).is_empty())
    }

    /// The attributes of a function itself.
    pub fn function_attributes(&self, function: &Function) -> &[Attribute] {
        self.attributes(function.attributes, AttributeGroup::FUNCTION)
    }
}
