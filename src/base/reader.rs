//! The one place that touches bytes.
//!
//! Every read names its field. The name goes into the error if the data ends early, and into a [`Trace`] if one
//! is attached, so one description of a layout both parses it and shows it. An offset, a size or a count is
//! read as a [`Stated`], so that an error lies at the field that holds the bad value, or at the cut of a cut-off file.

use std::{borrow::Cow, cell::RefCell, fmt::Display, ops::Range};

use crate::base::{
    Error, ErrorKind, Result,
    limits::Budget,
    stated::{End, Stated},
};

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

/// No compiler writes longer records. Where a table does not fit, this tells a bad record size from a bad count.
const LONGEST_RECORD: u64 = 64;

/// A checked little-endian cursor that remembers where its data lies in the shader.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a> {
    data: &'a [u8],
    position: usize,
    base: usize,
    end: End,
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
            end: End::Unknown,
            #[cfg(not(dxlens_lean))]
            trace: None,
        }
    }

    /// Says why the data ends where it does.
    pub fn ending(self, end: End) -> Self {
        Self { end, ..self }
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

    /// Places an error about something that `stated` asks for, and that the data does not hold.
    #[cold]
    pub fn lacks(&self, kind: ErrorKind, message: String, stated: Stated) -> Error {
        let (cause, offset) = match (self.end, stated.field) {
            (End::Cut(cut), _) => (", since the file is cut off".into(), cut),
            (_, Some((name, offset))) => (format!(", so the field \"{name}\" is too large"), offset),
            (End::Stated(offset), None) => (", so the size stated for them is too small".into(), offset),
            (End::Unknown, None) => (String::new(), self.offset()),
        };
        Error::new(kind, message + &cause).at(offset)
    }

    #[cold]
    fn truncated(&self, name: &str, needed: Stated) -> Error {
        let message = format!("{name}: {} bytes are needed but {} remain", needed.value, self.rest().len());
        self.lacks(ErrorKind::Truncated, message, needed)
    }

    #[inline]
    fn array<const N: usize>(&mut self, name: &'static str) -> Result<[u8; N]> {
        let bytes = *self.rest().first_chunk().ok_or_else(|| self.truncated(name, (N as u64).into()))?;
        self.position += N;
        Ok(bytes)
    }

    integer_reads!(u8, u16, u32, u64);

    /// An offset, a size or a count in four bytes.
    pub fn stated(&mut self, name: &'static str) -> Result<Stated> {
        self.u32(name).map(|value| Stated::new(value, name, self.offset() - 4))
    }

    /// The same in two bytes.
    pub fn stated16(&mut self, name: &'static str) -> Result<Stated> {
        self.u16(name).map(|value| Stated::new(value.into(), name, self.offset() - 2))
    }

    /// The same in one byte.
    pub fn stated8(&mut self, name: &'static str) -> Result<Stated> {
        self.u8(name).map(|value| Stated::new(value.into(), name, self.offset() - 1))
    }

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
    pub fn take(&mut self, name: &'static str, length: impl Into<Stated>) -> Result<Self> {
        self.split(name, length.into())
    }

    fn split(&mut self, name: &'static str, length: Stated) -> Result<Self> {
        let data = usize::try_from(length.value).ok().and_then(|length| self.rest().get(..length));
        let data = data.ok_or_else(|| self.truncated(name, length))?;
        let end = match (self.end, length.field) {
            (End::Cut(_), _) | (_, None) => self.end,
            (_, Some((_, offset))) => End::Stated(offset),
        };
        let taken = Self { data, position: 0, base: self.offset(), end, ..*self };
        self.position += data.len();
        Ok(taken)
    }

    /// The next `length` bytes, as one field.
    pub fn bytes(&mut self, name: &'static str, length: impl Into<Stated>) -> Result<&'a [u8]> {
        let taken = self.take(name, length)?;
        if let Some(trace) = self.trace().filter(|_| !taken.is_empty()) {
            trace.push(name.into(), taken.base..self.offset(), None);
            trace.explain(&format_args!("{} bytes", taken.data.len()));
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
    pub fn text(&mut self, name: &'static str, length: impl Into<Stated>) -> Result<Cow<'a, str>> {
        self.bytes(name, length).map(|bytes| self.explained(until_zero(bytes)))
    }

    /// Text up to and with the next zero, or else all that is left.
    pub fn terminated(&mut self, name: &'static str) -> Cow<'a, str> {
        let length = self.rest().iter().position(|&byte| byte == 0).map_or(self.rest().len(), |end| end + 1);
        self.text(name, length as u64).unwrap_or_default()
    }

    /// A reader at `position`, counted from the start of this one's data.
    pub fn at(&self, name: &'static str, position: impl Into<Stated>) -> Result<Self> {
        self.at_item(name, position.into(), 0)
    }

    /// The same, for something whose first `least` bytes must lie there.
    pub fn at_item(&self, name: &'static str, position: Stated, least: u64) -> Result<Self> {
        let size = self.data.len() as u64;
        // What fits nowhere is not the offset's fault.
        if position.value > size.checked_sub(least).unwrap_or(size) {
            let message = format!("{name}: offset {} leaves no room before the end, {size}", position.value);
            return Err(self.lacks(ErrorKind::Malformed, message, position));
        }
        Ok(Self { position: position.value as usize, ..*self })
    }

    /// A reader at the first of `count` records. The offset of an empty list means nothing.
    pub fn at_list(&self, name: &'static str, (count, offset): (Stated, Stated), stride: Stated) -> Result<Self> {
        let offset = if count.value == 0 { Stated::default() } else { offset };
        self.at_item(name, offset, if stride.value > LONGEST_RECORD { 1 } else { stride.value })
    }

    /// Checks that `count` records of at least `least` bytes can follow, and gives their number.
    pub fn room_for(&self, name: &'static str, count: Stated, least: u64) -> Result<u32> {
        { *self }.take(name, count.map(|count| count * least)).map(|_| count.get())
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
        count: Stated,
        stride: impl Into<Stated>,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let stride = stride.into();
        let mut table = self.table(name, count, stride)?;
        let mut records = Vec::with_capacity(count.value.min(1024) as usize);
        for number in 0..count.value as usize {
            records.push(table.take(name, stride)?.numbered(name, Some(number), |record| {
                let value = read(record)?;
                record.remainder("newer fields");
                Ok(value)
            })?);
        }
        Ok(records)
    }

    /// The same, of a list that lies at an offset.
    pub fn list<T>(
        &self,
        name: &'static str,
        place: (Stated, Stated),
        stride: impl Into<Stated>,
        read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let stride = stride.into();
        self.at_list(name, place, stride)?.records(name, place.0, stride, read)
    }

    fn table(&mut self, name: &'static str, count: Stated, stride: Stated) -> Result<Self> {
        if count.value > 0 && stride.value == 0 {
            let error = Error::malformed(format!("{name}: {} records of no size", count.value));
            return Err(stride.blame(error).at(self.offset()));
        }
        let suspect = if stride.value > LONGEST_RECORD || count.field.is_none() { stride } else { count };
        self.take(name, suspect.map(|_| count.value.saturating_mul(stride.value)))
    }

    /// `count` 32-bit words.
    pub fn words(&mut self, name: &'static str, count: u32) -> Result<Vec<u32>> {
        self.stated_words(name, u64::from(count).into())
    }

    /// As many as a field says.
    pub fn stated_words(&mut self, name: &'static str, count: Stated) -> Result<Vec<u32>> {
        let words: Vec<u32> = words(self.bytes(name, count.map(|count| count * 4))?).collect();
        if self.trace().is_some() && (1..=64).contains(&count.value) {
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
    pub fn read_table(reader: &mut Reader<'a>, length: Stated) -> Result<Self> {
        let mut table = reader.take("strings", length)?;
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

    /// The string at an offset that `reader` has given.
    pub fn get(&self, reader: &Reader<'_>, name: &str, offset: Stated) -> Result<Cow<'a, str>> {
        let missing =
            || reader.lacks(ErrorKind::Malformed, format!("{name}: no string at offset {}", offset.value), offset);
        let text = until_zero(self.data.get(offset.get() as usize..).ok_or_else(missing)?);
        self.budget.spend(text.len())?;
        Ok(text)
    }

    /// Reads a 32-bit offset and gives its string.
    pub fn read(&self, reader: &mut Reader<'_>, name: &'static str) -> Result<Cow<'a, str>> {
        let offset = reader.stated(name)?;
        let text = self.get(reader, name, offset)?;
        Ok(reader.explained(text))
    }
}

pub(crate) fn until_zero(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
}

/// The whole little-endian words in `bytes`.
pub(crate) fn words(bytes: &[u8]) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator + Clone + '_ {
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
