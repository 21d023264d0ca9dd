//! Signature elements, as the metadata stores them.

use super::{Node, property::read_tags};
use crate::base::{
    Result,
    d3d::{ComponentType, Interpolation, Property, SystemValue},
    limits,
};

const TAGS: [&str; 4] = ["stream", "global symbol", "dynamically indexed components", "used components"];

/// One element of a signature. In its masks, bit 0 is its own first component.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SignatureElement {
    /// The number by which the code refers to it.
    pub id: u32,
    /// The semantic, without its index.
    pub semantic: String,
    /// The type of each component.
    pub component_type: ComponentType,
    /// What it means to the pipeline.
    pub system_value: SystemValue,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// How it is interpolated.
    pub interpolation: Interpolation,
    /// How many registers it spans.
    pub rows: u32,
    /// How many components it takes in each.
    pub columns: u32,
    /// Its first register, or -1.
    pub start_row: i32,
    /// Its first component, or -1.
    pub start_column: i8,
    /// The geometry shader stream.
    pub stream: u32,
    /// The components whose row the code picks at run time.
    pub dynamic_mask: u8,
    /// The components that the code uses. An empty mask is not stored.
    pub used_mask: Option<u8>,
    /// Its trailing tags.
    pub tags: Vec<Property>,
}

pub(super) fn read_all(list: Node<'_>) -> Result<Vec<SignatureElement>> {
    let items = list.items("a signature")?;
    limits::SIGNATURE_ROWS.check(items.len() as u64)?;
    let mut elements = Vec::with_capacity(items.len());
    let mut rows = 0;
    for item in items {
        let element = SignatureElement::read(item)?;
        rows += u64::from(element.rows).max(element.indices.len() as u64);
        limits::SIGNATURE_ROWS.check(rows)?;
        elements.push(element);
    }
    Ok(elements)
}

impl SignatureElement {
    fn read(node: Node<'_>) -> Result<Self> {
        let [id, semantic, component, system_value, indices, interpolation, rows, columns, row, column, tags] =
            node.fields("a signature element")?;
        let (mut stream, mut dynamic_mask, mut used_mask) = (0, 0, None);
        let tags = read_tags(tags, &TAGS, &mut |tag, value, what| {
            match tag {
                0 => stream = value.u32(what)?,
                2 => dynamic_mask = value.u32(what)? as u8,
                3 => used_mask = Some(value.u32(what)? as u8),
                _ => {}
            }
            Ok(())
        })?;
        let indices = indices.items("a list of semantic indices")?;
        Ok(Self {
            id: id.u32("an element's id")?,
            semantic: semantic.string("a semantic")?.into(),
            component_type: component.u32("a component type")?.into(),
            system_value: system_value.u32("a system value")?.into(),
            indices: indices.map(|index| index.u32("a semantic index")).collect::<Result<_>>()?,
            interpolation: interpolation.u32("an interpolation mode")?.into(),
            rows: rows.u32("an element's row count")?,
            columns: columns.u32("an element's column count")?,
            start_row: row.u32("an element's first row")? as i32,
            start_column: column.u32("an element's first column")? as i8,
            stream,
            dynamic_mask,
            used_mask,
            tags,
        })
    }
}
