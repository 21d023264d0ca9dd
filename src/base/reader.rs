//! The one place that touches bytes.
//!
//! Every read names its field. The name goes into the error if the data ends early, and into a [`Trace`] if one
//! is attached, so one description of a layout both parses it and shows it.

use std::{borrow::Cow, cell::RefCell, fmt::Display, ops::Range};

use crate::base::{Error, ErrorKind, Result, limits::Budget};

/// One line in the tree of a part's stored records: a field, or a group of the deeper lines after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StoredField {
    /// How many groups enclose it.
    pub depth: u32,
    /// What the field or group is.
    pub name: Cow<'static, str>,
    /// Its bytes, counted from the shader's first.
    pub bytes: Range<usize>,
    /// The stored number, if it is one.
    pub raw: Option<u64>,
    /// What the number or the bytes stand for. Empty where the number says it all.
    pub meaning: String,
}

/// Collects the fields that a [`Reader`] passes.
#[derive(Debug, Default)]
pub(crate) struct Trace(RefCell<(Vec<StoredField>, u32)>);

impl Trace {
    pub fn into_fields(self) -> Vec<StoredField> {
        self.0.into_inner().0
    }

    #[inline(never)]
    pub fn push(&self, name: Cow<'static, str>, bytes: Range<usize>, raw: Option<u64>) {
        let (fields, depth) = &mut *self.0.borrow_mut();
        fields.push(StoredField { depth: *depth, name, bytes, raw, meaning: String::new() });
    }

    #[inline(never)]
    pub fn explain(&self, meaning: &dyn Display) {
        if let Some(last) = self.0.borrow_mut().0.last_mut() {
            last.meaning = meaning.to_string();
        }
    }

    /// Starts a group, and returns what [`close`](Self::close) needs.
    #[inline(never)]
    pub fn open(&self, name: &'static str, number: Option<usize>, offset: usize) -> usize {
        self.push(number.map_or(name.into(), |number| format!("{name} {number}").into()), offset..offset, None);
        let (fields, depth) = &mut *self.0.borrow_mut();
        *depth += 1;
        fields.len() - 1
    }

    #[inline(never)]
    pub fn close(&self, group: usize, end: usize) {
        let (fields, depth) = &mut *self.0.borrow_mut();
        *depth -= 1;
        if let Some(group) = fields.get_mut(group) {
            group.bytes.end = end.max(group.bytes.start);
        }
    }
}

/// A checked little-endian cursor that remembers where its data lies in the shader.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a> {
    data: &'a [u8],
    position: usize,
    base: usize,
    #[cfg(not(dxlens_lean))]
    trace: Option<&'a Trace>,
}

macro_rules! integer_reads {
    ($($type:ident),*) => {$(
        #[inline]
        pub fn $type(&mut self, name: &'static str) -> Result<$type> {
            let start = self.offset();
            let value = $type::from_le_bytes(self.array(name)?);
            if let Some(trace) = self.trace() {
                trace.push(name.into(), start..self.offset(), Some(value.into()));
            }
            Ok(value)
        }
    )*};
}

impl<'a> Reader<'a> {
    /// Reads `data`, which lies `base` bytes into the shader.
    pub fn new(data: &'a [u8], base: usize) -> Self {
        Self {
            data,
            position: 0,
            base,
            #[cfg(not(dxlens_lean))]
            trace: None,
        }
    }

    pub fn traced(self, trace: Option<&'a Trace>) -> Self {
        #[cfg(dxlens_lean)]
        let _ = trace;
        Self {
            #[cfg(not(dxlens_lean))]
            trace,
            ..self
        }
    }

    /// The lean build never shows stored fields, so it links nothing that describes them.
    #[inline]
    fn trace(&self) -> Option<&'a Trace> {
        cfg_select! {
            dxlens_lean => None,
            _ => self.trace,
        }
    }

    /// The position, from the shader's first byte.
    pub fn offset(&self) -> usize {
        self.base + self.position
    }

    /// The bytes not yet read.
    pub fn rest(&self) -> &'a [u8] {
        self.data.get(self.position..).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn malformed(&self, message: impl Into<String>) -> Error {
        Error::malformed(message).at(self.offset())
    }

    #[cold]
    fn truncated(&self, name: &str, needed: u64) -> Error {
        let message = format!("{name}: {needed} bytes are needed but {} remain", self.rest().len());
        Error::new(ErrorKind::Truncated, message).at(self.offset())
    }

    #[inline]
    fn array<const N: usize>(&mut self, name: &'static str) -> Result<[u8; N]> {
        let bytes = *self.rest().first_chunk().ok_or_else(|| self.truncated(name, N as u64))?;
        self.position += N;
        Ok(bytes)
    }

    integer_reads!(u8, u16, u32, u64);

    pub fn f32(&mut self, name: &'static str) -> Result<f32> {
        self.u32(name).map(|bits| self.explained(f32::from_bits(bits)))
    }

    /// An enum or flag set stored in one byte.
    pub fn named8<T: From<u32> + Display>(&mut self, name: &'static str) -> Result<T> {
        self.u8(name).map(|value| self.explained(u32::from(value).into()))
    }

    /// An enum or flag set stored in four bytes.
    pub fn named<T: From<u32> + Display>(&mut self, name: &'static str) -> Result<T> {
        self.u32(name).map(|value| self.explained(value.into()))
    }

    /// Records `meaning` beside the field just read, and hands it back.
    #[inline]
    pub fn explained<T: Display>(&self, meaning: T) -> T {
        if let Some(trace) = self.trace() {
            trace.explain(&meaning);
        }
        meaning
    }

    /// Records `meaning` beside the group that is being read.
    pub fn name_group(&self, meaning: impl Display) {
        if let Some(trace) = self.trace() {
            let (fields, depth) = &mut *trace.0.borrow_mut();
            fields
                .iter_mut()
                .rfind(|field| field.depth < *depth)
                .into_iter()
                .for_each(|group| group.meaning = meaning.to_string());
        }
    }

    /// Splits off the next `length` bytes, whose own fields are yet to be read.
    pub fn take(&mut self, name: &'static str, length: u64) -> Result<Self> {
        let data = usize::try_from(length).ok().and_then(|length| self.rest().get(..length));
        let data = data.ok_or_else(|| self.truncated(name, length))?;
        let taken = Self { data, position: 0, base: self.offset(), ..*self };
        self.position += data.len();
        Ok(taken)
    }

    /// The next `length` bytes, as one field.
    pub fn bytes(&mut self, name: &'static str, length: u64) -> Result<&'a [u8]> {
        let taken = self.take(name, length)?;
        if let Some(trace) = self.trace().filter(|_| length > 0) {
            trace.push(name.into(), taken.base..self.offset(), None);
            trace.explain(&format_args!("{length} bytes"));
        }
        Ok(taken.data)
    }

    /// All that is left, as one field.
    pub fn remainder(&mut self, name: &'static str) -> &'a [u8] {
        self.bytes(name, self.rest().len() as u64).unwrap_or_default()
    }

    /// A few bytes that are best shown in hexadecimal.
    pub fn hex<const N: usize>(&mut self, name: &'static str) -> Result<[u8; N]> {
        let bytes = Self::new(self.bytes(name, N as u64)?, 0).array(name)?;
        self.explained(Hex(&bytes));
        Ok(bytes)
    }

    /// Text in a field of `length` bytes, up to its first zero.
    pub fn text(&mut self, name: &'static str, length: u64) -> Result<Cow<'a, str>> {
        self.bytes(name, length).map(|bytes| self.explained(until_zero(bytes)))
    }

    /// Text up to and with the next zero, or else all that is left.
    pub fn terminated(&mut self, name: &'static str) -> Cow<'a, str> {
        let length = self.rest().iter().position(|&byte| byte == 0).map_or(self.rest().len(), |end| end + 1);
        self.text(name, length as u64).unwrap_or_default()
    }

    /// A reader at `position`, counted from the start of this one's data.
    pub fn at(&self, name: &'static str, position: u32) -> Result<Self> {
        if position as usize > self.data.len() {
            return Err(self.malformed(format!("{name}: offset {position} is past the end, {}", self.data.len())));
        }
        Ok(Self { position: position as usize, ..*self })
    }

    /// Reads fields that belong together.
    pub fn group<T>(&mut self, name: &'static str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.numbered(name, None, read)
    }

    fn numbered<T>(
        &mut self,
        name: &'static str,
        number: Option<usize>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let group = self.trace().map(|trace| (trace, trace.open(name, number, self.offset())));
        let result = read(self);
        if let Some((trace, group)) = group {
            trace.close(group, self.offset());
        }
        result
    }

    /// Reads `count` records of `stride` bytes. A record may be longer than what `read` knows.
    pub fn records<T>(
        &mut self,
        name: &'static str,
        count: u32,
        stride: u32,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if count > 0 && stride == 0 {
            return Err(self.malformed(format!("{name}: {count} records of no size")));
        }
        let mut table = self.take(name, u64::from(count) * u64::from(stride))?;
        let mut records = Vec::with_capacity(count.min(1024) as usize);
        for number in 0..count as usize {
            records.push(table.take(name, stride.into())?.numbered(name, Some(number), |record| {
                let value = read(record)?;
                record.remainder("newer fields");
                Ok(value)
            })?);
        }
        Ok(records)
    }

    /// `count` 32-bit words.
    pub fn words(&mut self, name: &'static str, count: u32) -> Result<Vec<u32>> {
        let words: Vec<u32> = words(self.bytes(name, u64::from(count) * 4)?).collect();
        if self.trace().is_some() && (1..=64).contains(&count) {
            self.explained(format_args!("{words:?}"));
        }
        Ok(words)
    }

    /// Reads a field that only later versions of a record have.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.is_empty() { Ok(None) } else { read(self).map(Some) }
    }
}

/// Zero-terminated strings that records refer to by offset.
pub(crate) struct Strings<'a> {
    data: &'a [u8],
    budget: Budget,
}

impl<'a> Strings<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self { data, budget: Budget::for_input(data.len()) }
    }

    /// Reads a table of `length` bytes. A trace gets each of its strings.
    pub fn read_table(reader: &mut Reader<'a>, length: u32) -> Result<Self> {
        let mut table = reader.take("strings", length.into())?;
        let strings = Self::new(table.rest());
        table.group("strings", |table| {
            while table.trace().is_some() && !table.is_empty() {
                let zeros = table.rest().iter().take_while(|&&byte| byte == 0).count();
                table.bytes("zeros", zeros as u64)?;
                if !table.is_empty() {
                    table.terminated("string");
                }
            }
            Ok(strings)
        })
    }

    pub fn get(&self, name: &str, offset: u32) -> Result<Cow<'a, str>> {
        let tail = self.data.get(offset as usize..);
        let text = until_zero(tail.ok_or_else(|| Error::malformed(format!("{name}: no string at offset {offset}")))?);
        self.budget.spend(text.len())?;
        Ok(text)
    }

    /// Reads a 32-bit offset and gives its string.
    pub fn read(&self, reader: &mut Reader<'_>, name: &'static str) -> Result<Cow<'a, str>> {
        let start = reader.offset();
        let text = self.get(name, reader.u32(name)?).map_err(|error| error.at(start))?;
        Ok(reader.explained(text))
    }
}

pub(crate) fn until_zero(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}

/// The whole little-endian words in `bytes`.
pub(crate) fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = u32> + Clone + '_ {
    bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word))
}

/// Bytes in lower-case hexadecimal.
pub(crate) struct Hex<'a>(pub &'a [u8]);

impl Display for Hex<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits = self.0.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        f.write_str(&digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect::<String>())
    }
}
