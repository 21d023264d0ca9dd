//! `IFCE`: the classes and interface slots of dynamic shader linkage.

use crate::{
    base::{
        Result,
        limits::Budget,
        macros::{apply, model},
        reader::{Reader, Strings},
    },
    format::container::Part,
};

/// A class that implements an interface.
#[apply(model)]
pub struct ClassType {
    /// Its name.
    pub name: String,
    /// Its id.
    pub id: u16,
    /// The cbuffer rows in one instance.
    pub stride: u16,
    /// The textures in one instance.
    pub textures: u16,
    /// The samplers in one instance.
    pub samplers: u16,
}

/// An instance of a class, or an array of them.
#[apply(model)]
pub struct ClassInstance {
    /// Its name.
    pub name: String,
    /// The id of its class.
    pub class: u16,
    /// Its array length.
    pub elements: u16,
    /// Its cbuffer's register, its row in that, its first texture and its first sampler.
    pub places: [Option<u16>; 4],
}

/// Consecutive interface slots that take the same classes.
#[apply(model)]
pub struct InterfaceSlots {
    /// How many there are.
    pub count: u32,
    /// The ids of the classes.
    pub classes: Vec<u16>,
    /// The function table of each.
    pub tables: Vec<u32>,
}

/// The `IFCE` part.
#[apply(model)]
pub struct Interfaces {
    /// The classes.
    pub classes: Vec<ClassType>,
    /// The instances.
    pub instances: Vec<ClassInstance>,
    /// How many slots there are in all.
    pub slot_count: u32,
    /// The slots.
    pub slots: Vec<InterfaceSlots>,
}

impl Part<'_> {
    /// Reads an `IFCE` part.
    pub fn interfaces(&self) -> Result<Interfaces> {
        let (whole, strings, budget) = (self.reader(), Strings::new(self.data), Budget::for_input(self.data.len()));
        let mut header = whole;
        let (instance_count, class_count) = (header.stated("instance count")?, header.stated("class count")?);
        let (record_count, slot_count) = (header.stated("slot record count")?, header.u32("slot count")?);
        header.u32("offset of the class ids")?;
        let mut list = whole.at("classes", header.stated("offset of the classes")?)?;
        let mut records = whole.at("slots", header.stated("offset of the slots")?)?;
        let classes = list.records("class", class_count, 12, |record| {
            let (name, id) = (strings.read(record, "name")?.into(), record.u16("id")?);
            Ok(ClassType {
                name,
                id,
                stride: record.u16("stride")?,
                textures: record.u16("textures")?,
                samplers: record.u16("samplers")?,
            })
        })?;
        let instances = list.records("instance", instance_count, 16, |record| {
            let (name, class, elements) =
                (strings.read(record, "name")?.into(), record.u16("class")?, record.u16("elements")?);
            let places = [record.u16("cbuffer")?, record.u16("row")?, record.u16("texture")?, record.u16("sampler")?];
            Ok(ClassInstance {
                name,
                class,
                elements,
                places: places.map(|place| (place != u16::MAX).then_some(place)),
            })
        })?;
        let slots = records.records("slots", record_count, 16, |record: &mut Reader<'_>| {
            let (count, choices) = (record.u32("slot count")?, record.stated("class count")?);
            let classes =
                whole.list("class", (choices, record.stated("offset of the class ids")?), 2, |id| id.u16("id"))?;
            budget.spend(classes.len().saturating_mul(64))?;
            let tables =
                whole.at("tables", record.stated("offset of the tables")?)?.stated_words("function tables", choices)?;
            Ok(InterfaceSlots { count, classes, tables })
        })?;
        Ok(Interfaces { classes, instances, slot_count, slots })
    }
}
