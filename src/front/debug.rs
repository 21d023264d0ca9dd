//! What a build leaves for debuggers: source and PDBs.

use crate::{
    format::container::{self, Container, PartName},
    model::{Binding, Buffer, Form, Shader},
};

/// Reads the source that is not in a debug module. That is read with its module.
pub(super) fn join_source(shader: &mut Shader, container: &Container<'_>) {
    let stored = container.find_part(PartName::SRCI).and_then(|part| shader.salvage(part, part.source_info()));
    let stored =
        stored.or_else(|| container.find_part(PartName::PDBI).and_then(|part| shader.salvage(part, part.pdb_info())));
    shader.source = stored.or(shader.source.take());

    let is_pdb = |part: &&container::Part<'_>| part.data.starts_with(container::PDB_MAGIC);
    if let Some(part) = container.find_part(PartName::PRIV).filter(is_pdb).filter(|_| shader.form != Form::Pdb) {
        let pdb = container::pdb_container(part.data).and_then(|(bytes, start)| {
            let mut pdb = Shader::read_without_source(&bytes).map_err(|error| error.shifted(start))?;
            pdb.form = Form::Pdb;
            join_source(&mut pdb, &Container::parse(&bytes)?);
            Ok(pdb)
        });
        if let Some(pdb) = shader.salvage(part, pdb.map_err(|error| error.shifted(part.offset))) {
            shader.adopt(&pdb);
        }
    }
}

impl Shader {
    /// Whether `pdb` is this shader's: it has the same hash, or where either lacks one, the name that the shader gives.
    pub fn matches_pdb(&self, pdb: &Shader) -> bool {
        let same = match (&self.hash, &pdb.hash) {
            (Some(own), Some(other)) => own.value == other.value,
            _ => self.debug_name.is_some() && self.debug_name == pdb.debug_name,
        };
        same && pdb.form == Form::Pdb && self.form != Form::Pdb
    }

    /// Takes from the shader's PDB the source, and any names and layouts that were stripped.
    pub fn attach_pdb(&mut self, pdb: &Shader) -> crate::base::Result<()> {
        if !self.matches_pdb(pdb) {
            return Err(crate::base::Error::foreign("this is not the shader's PDB: their hashes differ"));
        }
        self.adopt(pdb);
        super::hlsl::complete(self);
        Ok(())
    }

    fn adopt(&mut self, pdb: &Shader) {
        self.source = self.source.take().or_else(|| pdb.source.clone());
        self.compiler_version = self.compiler_version.take().or_else(|| pdb.compiler_version.clone());
        if self.reflection || !pdb.reflection {
            return;
        }
        self.reflection = true;
        let key = |binding: &Binding| (binding.resource.class, binding.id);
        for binding in &mut self.bindings {
            let twin = pdb.bindings.binary_search_by_key(&key(binding), key).ok();
            if let Some(twin) = twin.and_then(|position| pdb.bindings.get(position)) {
                binding.name.clone_from(&twin.name);
                binding.type_name.clone_from(&twin.type_name);
                binding.variable_type.clone_from(&twin.variable_type);
            }
        }
        let moved = |buffer: &Buffer| {
            let position = self.bindings.binary_search_by_key(&key(pdb.bindings.get(buffer.binding?)?), key).ok()?;
            Some(Buffer { binding: Some(position), ..buffer.clone() })
        };
        self.buffers = pdb.buffers.iter().filter_map(moved).collect();
    }
}
