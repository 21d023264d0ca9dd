//! What is kept of each shader in a set.

use std::{
    fmt::Write,
    hash::{DefaultHasher, Hash, Hasher},
};

use crate::{
    base::{
        d3d::{Features, ShaderKind, SignatureKind},
        fnv::Fnv,
        listing::printable,
    },
    file::ShaderFile,
    format::container::{PartName, Stripped},
    intake::{Found, Place},
    model::{BufferKind, Field, Form, Format, Origin, Shader, cost::Cost},
};

/// A shader with more names than fit in this is found by the first of them.
const MOST_TERMS: usize = 16 << 10;

/// A worker sends these to the page.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Row {
    /// How much of its origin's path names the file on disk, where it lies in that, and how to read it again.
    pub file: usize,
    pub origin: Origin,
    pub place: Place,
    /// Its path, array and offset.
    pub name: String,
    pub entry: String,
    pub kind: Option<u32>,
    pub is_root_signature: bool,
    pub is_pdb: bool,
    /// Such as `6.6`.
    pub model: String,
    pub size: usize,
    pub features: u64,
    pub digest: String,
    /// The digest, DXC's hash, the PDB's name, vkd3d-proton's and 3Dmigoto's, with a line feed between them.
    pub hashes: String,
    /// The gravest diagnostic other than the digest's, and whether it is an error.
    pub message: String,
    pub is_broken: bool,
    /// A hash of its root signature, and that one's size in DWORDs.
    pub root: Option<(u64, u64)>,
    /// A hash of all that decides which stages it links with.
    pub interface: u64,
    /// In lower case, with a line feed after each: the names of its entries, bindings, semantics, buffers and fields.
    /// A field has a tab before it for its buffer, and one for each struct that it is in.
    pub terms: String,
    /// The bytes of its debug parts.
    pub debug_size: usize,
    /// Each named cbuffer, with a hash of its layout and its size.
    pub cbuffers: Vec<(String, u64, u32)>,
    /// `None` until [`measure`](Self::measure) is given, and for what has no code.
    pub cost: Option<Box<Cost>>,
}

fn hash_fields(hasher: &mut DefaultHasher, fields: &[Field]) {
    for field in fields {
        (&field.name, field.offset, field.shape.map(|own| (own.component_type, own.vectors())), &field.dimensions)
            .hash(hasher);
        hash_fields(hasher, &field.fields);
    }
}

/// `$Globals` is each shader's own, and so is left out.
fn cbuffers(shader: &Shader) -> Vec<(String, u64, u32)> {
    let named = shader
        .buffers
        .iter()
        .filter(|own| own.kind == BufferKind::Cbuffer && own.binding.is_some() && !own.fields.is_empty());
    let each = named.filter(|own| !own.name.starts_with('$')).take(64).map(|own| {
        let mut hasher = DefaultHasher::new();
        hash_fields(&mut hasher, &own.fields);
        (format!("{:.200}", own.name), hasher.finish(), own.size.saturating_add(15) & !15)
    });
    each.collect()
}

fn add_fields(terms: &mut String, fields: &[Field], depth: usize) {
    for field in fields.iter().take(MOST_TERMS.saturating_sub(terms.len())) {
        terms.extend(std::iter::repeat_n("\t", depth).chain([&*field.name, "\n"]));
        add_fields(terms, &field.fields, depth + 1);
    }
}

fn terms(shader: &Shader) -> String {
    let mut terms = String::with_capacity(1024);
    let names =
        shader.entries.iter().map(|entry| &entry.name).chain(shader.bindings.iter().map(|binding| &binding.name));
    names.chain([&shader.profile]).flatten().for_each(|name| terms.extend([name, "\n"]));
    for element in
        shader.entries.iter().flat_map(|entry| SignatureKind::ALL.map(|kind| entry.signature(kind))).flatten()
    {
        element
            .indices
            .iter()
            .for_each(|&index| terms.extend([&element.semantic, itoa::Buffer::new().format(index), "\n"]));
    }
    for buffer in &shader.buffers {
        terms.extend([&buffer.name, "\n"]);
        add_fields(&mut terms, &buffer.fields, 1);
    }
    terms.truncate(terms.floor_char_boundary(MOST_TERMS));
    terms.make_ascii_lowercase();
    terms
}

fn interface(shader: &Shader) -> u64 {
    let mut bytes = format!("{:?}", shader.model.filter(|_| shader.format == Format::D3d9));
    let mut hasher = DefaultHasher::new();
    for entry in shader.entries.iter().take(1) {
        let state = &entry.state;
        if state.hull.is_some() || state.domain.is_some() {
            let _ = write!(
                bytes,
                "{:?}{:?}",
                state.hull.as_ref().map(|hull| (hull.domain, hull.output_control_points)),
                state.domain
            );
        }
        (bytes.as_str(), shader.format as u8, entry.stage, state.payload_size).hash(&mut hasher);
        for (kind, found) in SignatureKind::ALL
            .into_iter()
            .flat_map(|kind| entry.signature(kind).iter().map(move |found| (kind as u32, found)))
        {
            let numbers = [
                kind,
                found.stream,
                found.register.unwrap_or(u32::MAX),
                found.column.unwrap_or(0),
                found.columns,
                found.component_type.0,
                found.min_precision.0,
            ];
            (&found.semantic, &found.indices, numbers).hash(&mut hasher);
        }
    }
    hasher.finish()
}

impl Row {
    /// A row for a file that could not be gone through at all.
    pub fn failed(path: String, message: String) -> Self {
        Self::unopened(path.len(), Origin::default().within(&path), message)
    }

    fn unopened(file: usize, origin: Origin, message: String) -> Self {
        let name = origin.label();
        Self { file, name, origin: Origin { index: None, ..origin }, message, is_broken: true, ..Self::default() }
    }

    /// `found` must have its whole path, of which the first `file` bytes name the file on disk.
    pub fn read(file: usize, found: Found<'_>) -> Self {
        let (name, origin, place) = (found.origin.label(), found.origin, found.place);
        let (bytes, shader) =
            match found.bytes.and_then(|bytes| Ok((bytes, Shader::read_summary_from(bytes, true, found.head)?))) {
                Ok(read) => read,
                Err(error) => return Self::unopened(file, origin, error.to_string()),
            };
        let gravest =
            shader.diagnostics.iter().filter(|found| !found.is_about_digest()).min_by_key(|found| found.severity);
        let (hashes, root) = (&shader.hashes, shader.find_part(PartName::RTS0).zip(shader.root_signature.as_ref()));
        let optional =
            [&hashes.digest, &hashes.dxc, &hashes.pdb_name].map(|hash| printable(hash.as_deref().unwrap_or_default()));
        Self {
            file,
            origin,
            place,
            name,
            entry: shader
                .entries
                .first()
                .filter(|_| shader.entries.len() == 1)
                .and_then(|entry| entry.name.clone())
                .unwrap_or_default(),
            kind: shader.model.map(|model| model.kind.0),
            is_root_signature: shader.format == Format::RootSignature,
            is_pdb: shader.form == Form::Pdb,
            model: shader.profile.iter().flat_map(|profile| profile.split('_').skip(1)).collect::<Vec<_>>().join("."),
            size: shader.size,
            features: shader.features.map_or(0, |features| features.0),
            digest: shader.digest.as_ref().map_or("", |digest| digest.state.name()).into(),
            hashes: optional
                .iter()
                .map(|hash| &**hash)
                .chain([&*hashes.vkd3d_proton, &*hashes.migoto])
                .collect::<Vec<_>>()
                .join("\n"),
            message: gravest.map(|found| found.message.clone()).unwrap_or_default(),
            is_broken: shader.has_errors(),
            root: root.map(|(part, root)| {
                (Fnv::of(bytes.get(part.offset..part.offset + part.size).unwrap_or_default()).0[0], root.dwords())
            }),
            interface: interface(&shader),
            terms: terms(&shader),
            debug_size: match shader.form {
                Form::Pdb => shader.size,
                _ => {
                    Stripped::Debug.parts().iter().filter_map(|&name| shader.find_part(name)).map(|own| own.size).sum()
                }
            },
            cbuffers: cbuffers(&shader),
            cost: None,
        }
    }

    /// Decodes a shader's code for its row, which takes far longer than the rest of that.
    pub fn measure(bytes: &[u8]) -> Option<Box<Cost>> {
        let file = ShaderFile::read(bytes, Origin::default()).ok().filter(|own| own.shader().form != Form::Pdb)?;
        file.cost().ok().copied().map(Box::new)
    }

    /// The path of the file on disk that holds it.
    pub fn file_path(&self) -> &str {
        self.origin.path.as_deref().and_then(|path| path.get(..self.file)).unwrap_or_default()
    }

    /// DXC's hash, and the name of its PDB. Either may be empty.
    pub fn pdb_keys(&self) -> [&str; 2] {
        [1, 2].map(|line| self.hashes.split('\n').nth(line).unwrap_or_default())
    }

    /// Whether these are the bytes that it was made from.
    pub fn holds(&self, bytes: &[u8]) -> bool {
        self.hashes.split('\n').nth(3) == Some(&format!("{:016x}", Fnv::of(bytes).0[0]))
    }

    pub fn stage(&self) -> &'static str {
        match self.kind {
            Some(kind) => ShaderKind(kind).name().unwrap_or("unknown"),
            None if self.is_root_signature => "root-signature",
            None => "",
        }
    }

    pub fn feature_names(&self) -> String {
        Features(self.features).names().join(", ")
    }

    /// What identical shaders share. `None` for a row that holds no shader.
    pub(super) fn identity(&self) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        (&self.hashes, self.size).hash(&mut hasher);
        self.origin.index.map(|_| hasher.finish())
    }
}
