//! Values by name, in one file: the values, then a row for each name in the order of their keys, then the number
//! of rows. Finding a value reads a few rows.

use std::cmp::Ordering;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::items::Item;

const NUMBER_BYTES: usize = size_of::<u64>();
/// A key, and where its value starts and ends.
const ROW_BYTES: usize = 3 * NUMBER_BYTES;
/// The first byte of a value.
const PLAIN: u8 = 0;
const DEFLATED: u8 = 1;
const LEVEL: u8 = 6;
/// A shorter value would hardly shrink.
const SHORTEST_DEFLATED: usize = 200;
const LARGEST_VALUE: usize = 256 << 20;

/// A file that is read in parts.
pub trait RandomAccess: Send + Sync {
    fn size(&self) -> usize;
    /// Fails unless the file has all of the range.
    fn read(&self, range: Range<usize>) -> io::Result<Vec<u8>>;
}

/// A value as it is stored. Any thread may make one.
pub struct Packed(Vec<u8>);

impl Packed {
    /// For a value that most requests read.
    pub fn plain(value: &impl Serialize) -> io::Result<Packed> {
        postcard::to_extend(value, vec![PLAIN]).map(Packed).map_err(io::Error::other)
    }

    pub fn small(value: &impl Serialize) -> io::Result<Packed> {
        let plain = Packed::plain(value)?;
        if plain.0.len() < SHORTEST_DEFLATED {
            return Ok(plain);
        }
        Ok(Packed([vec![DEFLATED], compress_to_vec(&plain.0[1..], LEVEL)].concat()))
    }
}

pub struct TableWriter<W> {
    output: W,
    written: u64,
    rows: Vec<[u64; 3]>,
}

impl<W: Write> TableWriter<W> {
    pub fn new(output: W) -> Self {
        Self { output, written: 0, rows: Vec::new() }
    }

    /// The value is stored once, whatever the number of its names.
    pub fn add<'a>(&mut self, names: impl IntoIterator<Item = Item<'a>>, value: &Packed) -> io::Result<()> {
        self.output.write_all(&value.0)?;
        let start = self.written;
        self.written += value.0.len() as u64;
        self.rows.extend(names.into_iter().map(|name| [name.key(), start, self.written]));
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.rows.sort_unstable();
        for number in self.rows.as_flattened().iter().chain([&(self.rows.len() as u64)]) {
            self.output.write_all(&number.to_le_bytes())?;
        }
        self.output.flush()
    }
}

#[derive(Clone)]
pub(super) struct Table {
    file: Arc<dyn RandomAccess>,
    rows_start: usize,
    rows: usize,
}

impl Table {
    pub fn open(file: Arc<dyn RandomAccess>) -> io::Result<Table> {
        let rows_end = file.size().checked_sub(NUMBER_BYTES).ok_or_else(damaged)?;
        let [rows] = numbers(&*file, rows_end)?.map(as_offset);
        let rows_start = rows_end.checked_sub(rows.saturating_mul(ROW_BYTES)).ok_or_else(damaged)?;
        Ok(Table { file, rows_start, rows })
    }

    pub fn get<T: DeserializeOwned>(&self, name: &Item) -> io::Result<Option<T>> {
        self.find(name)?.map(|place| self.read(place)).transpose()
    }

    /// Where its value is.
    pub fn find(&self, name: &Item) -> io::Result<Option<Range<usize>>> {
        let wanted = name.key();
        let mut rows = 0..self.rows;
        while !rows.is_empty() {
            let middle = rows.start.midpoint(rows.end);
            let [key, start, end] = numbers(&*self.file, self.rows_start + middle * ROW_BYTES)?;
            match key.cmp(&wanted) {
                Ordering::Less => rows.start = middle + 1,
                Ordering::Greater => rows.end = middle,
                Ordering::Equal => return Ok(Some(as_offset(start)..as_offset(end))),
            }
        }
        Ok(None)
    }

    pub fn read<T: DeserializeOwned>(&self, place: Range<usize>) -> io::Result<T> {
        let value = match self.file.read(place)?.split_first() {
            Some((&PLAIN, bytes)) => postcard::from_bytes(bytes),
            Some((&DEFLATED, bytes)) => postcard::from_bytes(
                &decompress_to_vec_with_limit(bytes, LARGEST_VALUE).map_err(|_| damaged())?,
            ),
            _ => return Err(damaged()),
        };
        value.map_err(|_| damaged())
    }
}

fn numbers<const N: usize>(file: &dyn RandomAccess, start: usize) -> io::Result<[u64; N]> {
    let bytes = file.read(start..start + N * NUMBER_BYTES)?;
    let numbers: [[u8; NUMBER_BYTES]; N] = bytes.as_chunks().0.try_into().map_err(|_| damaged())?;
    Ok(numbers.map(u64::from_le_bytes))
}

/// A number that is too large for this machine is past the end of any file.
fn as_offset(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

pub(super) fn damaged() -> io::Error {
    io::Error::other("it is damaged")
}

#[cfg(test)]
mod tests {
    use super::*;

    impl RandomAccess for Vec<u8> {
        fn size(&self) -> usize {
            self.len()
        }

        fn read(&self, range: Range<usize>) -> io::Result<Vec<u8>> {
            self.get(range).map(<[u8]>::to_vec).ok_or_else(damaged)
        }
    }

    #[test]
    fn each_value_is_found_and_a_file_that_is_cut_short_gives_none_of_them() {
        let messages = Vec::from_iter((0..50).map(|number| (number.to_string(), "word ".repeat(number * 3))));
        let mut bytes = Vec::new();
        let mut writer = TableWriter::new(&mut bytes);
        for (hash, message) in &messages {
            writer.add([Item::Message(hash)], &Packed::small(message).unwrap()).unwrap();
        }
        writer.finish().unwrap();

        let table = Table::open(Arc::new(bytes.clone())).unwrap();
        for (hash, message) in &messages {
            assert_eq!(table.get::<String>(&Item::Message(hash)).unwrap().as_ref(), Some(message));
        }
        assert_eq!(table.get::<String>(&Item::Patch("7")).unwrap(), None);
        for length in (0..bytes.len()).step_by(7) {
            let found = Table::open(Arc::new(bytes[..length].to_vec()))
                .and_then(|table| table.get::<String>(&Item::Message("7")));
            assert!(!matches!(found, Ok(Some(message)) if message != messages[7].1));
        }
    }
}
