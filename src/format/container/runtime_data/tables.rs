//! The frame of `RDAT` and `PDBI`: a directory of tables, in no particular order, that refer to three shared pools.

use crate::base::{
    Error, Result,
    limits::{self, Budget},
    reader::{Reader, Strings, words},
};

const VERSION: u32 = 0x10;
const STRINGS: u32 = 1;
const INDICES: u32 = 2;
const BYTES: u32 = 5;
/// A reference to nothing.
const NULL: u32 = u32::MAX;

/// The pools that records refer to.
pub(in crate::format::container) struct Pools<'a> {
    pub strings: Strings<'a>,
    indices: &'a [u8],
    bytes: Reader<'a>,
    budget: Budget,
}

/// A table's count and stride, and its records after them.
pub(in crate::format::container) struct Table<'r, 'a> {
    pub kind: u32,
    reader: &'r mut Reader<'a>,
}

impl<'a> Table<'_, 'a> {
    pub fn records<T>(self, name: &'static str, read: impl FnMut(&mut Reader<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.reader.name_group(format_args!("of each {name}"));
        let (count, stride) = (self.reader.u32("record count")?, self.reader.u32("record size")?);
        self.reader.records(name, count, stride, read)
    }
}

fn open<'a>(reader: &mut Reader<'a>) -> Result<(u32, Reader<'a>)> {
    let (kind, size) = (reader.u32("type")?, reader.u32("size")?);
    Ok((kind, reader.take("table", size.into())?))
}

/// Shows each table of records to `visit`. Returns the errors of those that could not be read.
pub(in crate::format::container) fn each_table<'a>(
    mut reader: Reader<'a>,
    mut visit: impl FnMut(Table<'_, 'a>, &Pools<'a>) -> Result<()>,
) -> Result<Vec<Error>> {
    let whole = reader;
    // Before its first release the format had no version, and other records.
    if reader.u32("version")? < VERSION {
        return Err(whole.malformed("the runtime data is in a form from before Shader Model 6.3 was released"));
    }
    let count = reader.u32("table count")?;
    limits::PARTS.check(count.into())?;
    let mut offsets = reader.words("table offsets", count)?;
    offsets.sort_unstable();
    let pool = |wanted| {
        let tables = offsets.iter().filter_map(|&offset| open(&mut whole.traced(None).at("table", offset).ok()?).ok());
        tables.into_iter().find(|table| table.0 == wanted).map_or(Reader::new(&[], 0), |table| table.1)
    };
    let pools = Pools {
        strings: Strings::new(pool(STRINGS).rest()),
        indices: pool(INDICES).rest(),
        bytes: pool(BYTES),
        budget: Budget::for_input(whole.rest().len()),
    };
    let mut read = |reader: &mut Reader<'a>| {
        let (kind, mut data) = open(reader)?;
        let size = data.rest().len();
        pools.budget.spend(size * 8)?;
        data.name_group(match kind {
            STRINGS => "of strings",
            INDICES => "of index arrays",
            _ => "of raw bytes",
        });
        match kind {
            STRINGS => Strings::read_table(&mut data, size as u32).map(drop),
            INDICES => data.words("index arrays", size as u32 / 4).map(drop),
            BYTES => data.bytes("raw bytes", size as u64).map(drop),
            _ => visit(Table { kind, reader: &mut data }, &pools),
        }
    };
    Ok(offsets
        .iter()
        .filter_map(|&at| whole.at("table", at).and_then(|mut at| at.group("table", &mut read)).err())
        .collect())
}

impl<'a> Pools<'a> {
    /// The array at `position` among the index arrays, each of which starts with its length.
    pub fn array(&self, position: u32) -> Result<Vec<u32>> {
        if position == NULL {
            return Ok(Vec::new());
        }
        let mut array = words(self.indices.get((position as usize).saturating_mul(4)..).unwrap_or_default());
        match array.next().map(|length| length as usize).filter(|&length| length <= array.len()) {
            Some(length) => self.budget.spend(length * 32).map(|()| array.take(length).collect()),
            None => Err(Error::malformed(format!("there is no index array at {position}"))),
        }
    }

    /// Reads a reference to an index array.
    pub fn read_array(&self, record: &mut Reader<'_>, name: &'static str) -> Result<Vec<u32>> {
        let start = record.offset();
        let array = self.array(record.u32(name)?).map_err(|error| error.at(start))?;
        record.explained(format_args!("{array:?}"));
        Ok(array)
    }

    /// Reads a reference to an array of strings.
    pub fn read_strings(&self, record: &mut Reader<'_>, name: &'static str) -> Result<Vec<String>> {
        let text = |offset| self.strings.get(name, offset).map(String::from);
        let strings: Vec<String> = self.read_array(record, name)?.into_iter().map(text).collect::<Result<_>>()?;
        record.explained(format_args!("{strings:?}"));
        Ok(strings)
    }

    /// Reads a reference to a string.
    pub fn read_string(&self, record: &mut Reader<'_>, name: &'static str) -> Result<String> {
        self.strings.read(record, name).map(String::from)
    }

    /// Reads a reference to raw bytes.
    pub fn read_bytes(&self, record: &mut Reader<'_>, name: &'static str) -> Result<Reader<'a>> {
        let (offset, size) = (record.u32(name)?, record.u32("size")?);
        self.budget.spend((size as usize).saturating_mul(8))?;
        self.bytes.at(name, if size == 0 { 0 } else { offset })?.take(name, size.into())
    }
}
