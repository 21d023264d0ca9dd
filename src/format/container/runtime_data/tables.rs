//! The frame of `RDAT` and `PDBI`: a directory of tables, in no particular order, that refer to three shared pools.

use crate::base::{
    Error, ErrorKind, Result,
    limits::{self, Budget},
    reader::{Reader, Strings, words},
    stated::Stated,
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
        let (count, stride) = (self.reader.stated("record count")?, self.reader.stated("record size")?);
        self.reader.records(name, count, stride, read)
    }
}

fn open<'a>(reader: &mut Reader<'a>) -> Result<(u32, Reader<'a>)> {
    let (kind, size) = (reader.u32("type")?, reader.stated("size")?);
    Ok((kind, reader.take("table", size)?))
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
    let count = reader.stated("table count")?.within(limits::PARTS)?;
    let start = reader.offset();
    let listed = reader.stated_words("table offsets", count)?.into_iter().enumerate();
    let mut offsets: Vec<_> = listed.map(|(number, at)| Stated::new(at, "table offsets", start + 4 * number)).collect();
    if offsets.first().is_some_and(|first| (12..8 + 4 * count.value).contains(&first.value)) {
        return Err(count.blame(Error::malformed("the table count is too large: the first table starts in its list")));
    }
    offsets.sort_by_cached_key(|offset| offset.value);
    let find = |offset| open(&mut whole.traced(None).at_item("table", offset, 8)?);
    let pool = |wanted| {
        let mut tables = offsets.iter().filter_map(|&offset| find(offset).ok());
        tables.find(|table| table.0 == wanted).map_or(Reader::new(&[], 0), |table| table.1)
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
            STRINGS => Strings::read_table(&mut data, (size as u64).into()).map(drop),
            INDICES => data.words("index arrays", size as u32 / 4).map(drop),
            BYTES => data.bytes("raw bytes", size as u64).map(drop),
            _ => visit(Table { kind, reader: &mut data }, &pools),
        }
    };
    let visited = offsets.iter().map(|&at| whole.at("table", at)?.group("table", &mut read));
    let damage = visited.filter_map(Result::err).collect();
    // A table that cannot be found may be a pool, and then the records that refer to it are not at fault.
    let lost: Vec<_> = offsets.iter().filter_map(|&offset| find(offset).err()).collect();
    Ok(if lost.is_empty() { damage } else { lost })
}

impl<'a> Pools<'a> {
    /// The array at `position` among the index arrays, each of which starts with its length.
    fn array(&self, record: &Reader<'_>, reference: Stated) -> Result<Vec<u32>> {
        let position = reference.get();
        if position == NULL {
            return Ok(Vec::new());
        }
        let mut array = words(self.indices.get((position as usize).saturating_mul(4)..).unwrap_or_default());
        match array.next().map(|length| length as usize).filter(|&length| length <= array.len()) {
            Some(length) => self.budget.spend(length * 32).map(|()| array.take(length).collect()),
            None => {
                Err(record.lacks(ErrorKind::Malformed, format!("there is no index array at {position}"), reference))
            }
        }
    }

    /// Reads a reference to an index array.
    pub fn read_array(&self, record: &mut Reader<'_>, name: &'static str) -> Result<Vec<u32>> {
        let reference = record.stated(name)?;
        let array = self.array(record, reference)?;
        record.explained(format_args!("{array:?}"));
        Ok(array)
    }

    /// Reads a reference to an array of strings.
    pub fn read_strings(&self, record: &mut Reader<'_>, name: &'static str) -> Result<Vec<String>> {
        let start = record.offset();
        let offsets = self.read_array(record, name)?.into_iter();
        let text = |offset| self.strings.get(record, name, Stated::new(offset, name, start)).map(String::from);
        let strings: Vec<String> = offsets.map(text).collect::<Result<_>>()?;
        record.explained(format_args!("{strings:?}"));
        Ok(strings)
    }

    /// Reads a reference to a string.
    pub fn read_string(&self, record: &mut Reader<'_>, name: &'static str) -> Result<String> {
        self.strings.read(record, name).map(String::from)
    }

    /// Reads a reference to raw bytes.
    pub fn read_bytes(&self, record: &mut Reader<'_>, name: &'static str) -> Result<Reader<'a>> {
        let (offset, size) = (record.stated(name)?, record.stated("size")?);
        let bytes = self.bytes.at_list(name, (size, offset), 1.into())?.take(name, size)?;
        self.budget.spend(bytes.rest().len().saturating_mul(8)).map(|()| bytes)
    }
}
