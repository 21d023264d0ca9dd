//! The resources that a shader declares.

use crate::base::{
    Span,
    d3d::{ListingNames, Property, ResourceType, registers},
    macros::{apply, model},
};

/// A resource, or an array of them, and the registers that it takes.
#[apply(model)]
#[derive(Default)]
pub struct Binding {
    /// Its name. `None` if reflection was stripped.
    pub name: Option<String>,
    /// What it is.
    #[serde(flatten)]
    pub resource: ResourceType,
    /// Its register space. `None` if unassigned.
    pub space: Option<u32>,
    /// Its first register. `None` if unassigned.
    pub register: Option<u32>,
    /// How many registers it takes. `None` if unbounded.
    pub count: Option<u32>,
    /// The range id by which the code refers to it. This is not a register.
    pub id: u32,
    /// The HLSL type of one resource, such as `RWTexture2D<unorm float4>`, `cbuffer` or `SamplerState`.
    pub type_name: String,
    /// The name of its variable's type, as stored.
    pub variable_type: Option<String>,
    /// What DXC's listing calls it.
    pub listing: ListingNames,
    /// Its trailing tags, as stored.
    pub tags: Vec<Property>,
    /// The part that it was read from.
    pub part: Option<String>,
    /// Where HLSL source declares it. Absent if it was not read from source.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub span: Option<Span>,
}

impl Binding {
    /// Its name, or its class and range id where the name was stripped.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("unnamed {} {}", self.resource.class.name(), self.id))
    }

    /// Its registers in words, such as `t0`, `t4…t7, space1` or `unassigned`.
    pub fn registers(&self) -> String {
        let words = |first| registers(self.resource.class, self.space.unwrap_or(0), first, self.count);
        self.register.map_or_else(|| "unassigned".into(), words)
    }
}
