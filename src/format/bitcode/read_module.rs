//! Reads the module block: globals, and the blocks that hold its tables.

use super::{
    Function, GlobalVariable, Module, Pools, Run, Type, TypeId, Value, ValueId, ValueKind, constants,
    module::{Comdat, alignment_bytes, block},
    narrow,
    stream::{BLOCK_INFO, BlockHeader, Entry, Stream},
};
use crate::base::Result;

impl Module {
    /// Reads everything but the function bodies.
    pub fn parse(bitcode: &[u8]) -> Result<Self> {
        Self::read(bitcode, 0)
    }

    /// Reads bitcode that lies `offset` bytes into a shader.
    pub(crate) fn read(bitcode: &[u8], offset: usize) -> Result<Self> {
        let mut stream = Stream::new(bitcode, offset)?;
        let mut module = Self { offset, size: bitcode.len(), ..Self::default() };
        let usual = bitcode.len().min(4096);
        module.pools = Pools { bytes: Vec::with_capacity(usual), numbers: Vec::with_capacity(usual / 2) };
        module.values.reserve(usual / 16);
        let mut top = stream.top();
        loop {
            match stream.next(&mut top)? {
                Entry::Block(header) if header.id == block::MODULE => {
                    return module.read_block(&mut stream, header).map(|()| Self { shared: stream.shared, ..module });
                }
                Entry::Block(header) if header.id == BLOCK_INFO => stream.read_block_info(header)?,
                Entry::Block(_) => {}
                _ => return Err(stream.malformed("the bitcode holds no module")),
            }
        }
    }

    fn read_block(&mut self, stream: &mut Stream<'_>, header: BlockHeader) -> Result<()> {
        let mut block = stream.enter(header)?;
        // Bodies come in the order of the functions that have one.
        let mut next_body = 0;
        loop {
            match stream.next(&mut block)? {
                Entry::End => return Ok(()),
                Entry::Record(code) => self.read_record(stream, code)?,
                Entry::Block(header) => match header.id {
                    BLOCK_INFO => stream.read_block_info(header)?,
                    block::ATTRIBUTE_LISTS => stream.each_record(header, |stream, _| {
                        self.attribute_lists.push(self.pools.add_numbers(stream.operands()));
                        Ok(())
                    })?,
                    block::ATTRIBUTE_GROUPS => self.read_attribute_groups(stream, header)?,
                    block::CONSTANTS => constants::read(stream, header, &mut self.values, &mut self.pools)?,
                    block::SYMBOLS => self.read_symbols(stream, header)?,
                    block::METADATA => self.read_metadata(stream, header)?,
                    block::TYPES => self.read_types(stream, header)?,
                    block::FUNCTION => {
                        let mut candidates = self.functions.iter_mut().enumerate().skip(next_body);
                        let Some((index, function)) = candidates.find(|(_, function)| !function.is_declaration) else {
                            return Err(stream.malformed("a function body belongs to no function"));
                        };
                        function.body = Some(header);
                        next_body = index + 1;
                    }
                    _ => {}
                },
            }
        }
    }

    fn read_record(&mut self, stream: &Stream<'_>, code: u32) -> Result<()> {
        let flag = |index: usize| stream.operands().get(index).is_some_and(|&value| value != 0);
        let comdat = |index: usize| stream.operands().get(index).and_then(|id| id.checked_sub(1)).map(narrow);
        match code {
            1 if stream.operands() != [1] => {
                return Err(stream.malformed("the module was not written by LLVM 3.7, on which DXIL is built"));
            }
            2 => self.triple = self.pools.add_text(stream.operands()),
            3 => self.data_layout = self.pools.add_text(stream.operands()),
            7 => {
                let ([ty, flags, initializer, linkage, alignment], _) = stream.leading("a global variable")?;
                // Bit 1 says that the type is the contents', not the address's.
                let (ty, address_space) = match self.ty(TypeId::new(ty)) {
                    Some(Type::Pointer(target, space)) if flags & 2 == 0 => (target, space),
                    _ => (TypeId::new(ty), narrow(flags >> 2)),
                };
                self.add_global(ty, address_space, ValueKind::Variable(self.variables.len() as u32));
                self.variables.push(GlobalVariable {
                    name: Run::default(),
                    ty,
                    address_space,
                    constant: flags & 1 != 0,
                    initializer: initializer.checked_sub(1).map(ValueId::new),
                    linkage: narrow(linkage),
                    alignment: alignment_bytes(alignment),
                    unnamed_address: flag(8),
                    externally_initialized: flag(9),
                    comdat: comdat(11),
                });
            }
            8 => {
                let ([ty, convention, _, linkage, attributes, alignment], _) = stream.leading("a function")?;
                let ty = self.pointee(TypeId::new(ty)).unwrap_or(TypeId::new(ty));
                self.add_global(ty, 0, ValueKind::Function(self.functions.len() as u32));
                self.functions.push(Function {
                    name: Run::default(),
                    ty,
                    calling_convention: narrow(convention),
                    is_declaration: flag(2),
                    linkage: narrow(linkage),
                    attributes: narrow(attributes),
                    alignment: alignment_bytes(alignment),
                    unnamed_address: flag(9),
                    comdat: comdat(12),
                    body: None,
                });
            }
            9 => {
                let ([ty], _) = stream.leading("an alias")?;
                self.values.push(Value { ty: TypeId::new(ty), kind: ValueKind::Alias });
            }
            12 => {
                let ([selection, _length], name) = stream.leading("a comdat")?;
                self.comdats.push(Comdat { name: self.pools.add_text(name), selection: narrow(selection) });
            }
            _ => {}
        }
        Ok(())
    }

    fn add_global(&mut self, contents: TypeId, address_space: u32, kind: ValueKind) {
        let ty = self.pointer_to(contents, address_space).unwrap_or_else(|| {
            self.types.push(Type::Pointer(contents, address_space));
            TypeId(self.types.len() as u32 - 1)
        });
        self.values.push(Value { ty, kind });
    }

    fn read_symbols(&mut self, stream: &mut Stream<'_>, header: BlockHeader) -> Result<()> {
        stream.each_record(header, |stream, _| {
            let ([id], name) = stream.leading("a symbol")?;
            let slot = match self.value(ValueId::new(id)).map(|value| value.kind) {
                Some(ValueKind::Variable(index)) => self.variables.get_mut(index as usize).map(|found| &mut found.name),
                Some(ValueKind::Function(index)) => self.functions.get_mut(index as usize).map(|found| &mut found.name),
                _ => None,
            };
            if let Some(slot) = slot {
                *slot = self.pools.add_text(name);
            }
            Ok(())
        })
    }
}
