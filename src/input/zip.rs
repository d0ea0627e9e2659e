//! Files inside a zip, unpacked only when they are needed.

use std::fmt::Display;
use std::io::{Cursor, Read, Seek};

use bytes::Bytes;
use zip::ZipArchive;

use super::{Kind, Names};
use crate::budget::Reservation;
use crate::error::At;
use crate::{Budget, Error, Result};

/// Enough of a file to tell its kind, unless it is JSON whose first known key comes late.
const HEAD_BYTES: u64 = 512;
/// The memory that the zip reader and the name index spend on an entry.
const BYTES_PER_ENTRY: usize = 1024;

#[derive(Debug)]
pub struct Zip {
    zip: ZipArchive<Cursor<Bytes>>,
    names: Names,
    _memory: Reservation,
}

pub fn unreadable(cause: impl Display) -> Error {
    Error::broken(format_args!("the zip cannot be read: {cause}"))
}

pub fn entry_names(zip: &ZipArchive<impl Read + Seek>) -> Result<Names> {
    let names = zip.file_names().map(|name| name.map(String::from)).collect::<Result<_, _>>();
    Ok(Names::new(names.map_err(unreadable)?))
}

impl Zip {
    pub fn open(bytes: Bytes, budget: &Budget) -> Result<Self> {
        let entries = memchr::memmem::find_iter(&bytes, b"PK\x01\x02").count();
        let memory = budget.reserve(entries, BYTES_PER_ENTRY, "the zip's directory")?;
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        Ok(Self { names: entry_names(&zip)?, zip, _memory: memory })
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn kinds(&self, budget: &Budget) -> Result<Vec<Kind>> {
        self.names.kinds(|index| match Kind::of(&self.read_up_to(index, HEAD_BYTES, budget)?) {
            Kind::Json => Ok(Kind::of(&self.read(index, budget)?)),
            Kind::Zip => Ok(Kind::Other("a zip inside a zip")),
            kind => Ok(kind),
        })
    }

    pub fn read(&self, index: usize, budget: &Budget) -> Result<Bytes> {
        self.read_up_to(index, u64::MAX, budget)
    }

    pub fn read_up_to(&self, index: usize, most: u64, budget: &Budget) -> Result<Bytes> {
        let read = || {
            let mut zip = self.zip.clone();
            let entry = zip.by_index(index).map_err(unreadable)?;
            let size = entry.size().min(most);
            let memory = budget.reserve(size as usize, 1, "unpacking it")?;
            budget.spend(size, "unpacking it", "use a smaller file")?;
            // Asking for one byte more reaches the end, where the checksum is tested, and shows a false size.
            let mut bytes = Vec::with_capacity(size as usize + 1);
            entry.take(most.min(size + 1)).read_to_end(&mut bytes).map_err(unreadable)?;
            if bytes.len() as u64 == size {
                Ok(memory.attach(bytes))
            } else {
                Err(unreadable("the entry's size is false"))
            }
        };
        read().at(self.names.get(index))
    }
}
