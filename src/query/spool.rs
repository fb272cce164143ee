//! Carries an answer from the thread that reads the store to the thread that writes it out.
//!
//! While a statement runs, no ingest can finish. So rows that the reader is not ready for, as behind a pager, wait in
//! a temporary file, and the statement runs to its end. Memory holds only a few batches of rows.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::sink::Sink;
use crate::error::{Error, ErrorKind, Result};
use crate::output::{Document, Section};
use crate::value::Value;

const BATCH_BYTES: usize = 32 << 10;
const BATCHES_IN_MEMORY: usize = 8;
/// How long, in all, the statement waits for a slow reader before rows go to the file.
const PATIENCE: Duration = Duration::from_millis(100);
/// Past this, as for a result that never ends, the statement waits for the reader after all.
const MOST_BYTES_ON_DISK: u64 = 1 << 30;

enum Item {
    Document(Document),
    /// Asks the sink whether it wants this section.
    Offer(Section, Sender<bool>),
    Section(Section, Vec<String>),
    Rows(Vec<u8>),
    RowsOnDisk {
        file: Arc<Mutex<File>>,
        start: u64,
        length: usize,
    },
    Note(String),
}

pub fn spool() -> (Inlet, Outlet) {
    let ((sender, items), (returns, free_buffers)) = (channel(), channel());
    for _ in 0..BATCHES_IN_MEMORY {
        let _ = returns.send(Vec::new());
    }
    let inlet = Inlet { sender, free_buffers, batch: Vec::new(), patience: PATIENCE, file: None, bytes_on_disk: 0 };
    (inlet, Outlet { items, returns })
}

/// The end that the statement writes to. Once the outlet is gone, it fails as a closed pipe does.
pub struct Inlet {
    sender: Sender<Item>,
    /// A batch may go into the channel only in exchange for one of these, which is what bounds memory.
    free_buffers: Receiver<Vec<u8>>,
    batch: Vec<u8>,
    /// What is left of `PATIENCE`.
    patience: Duration,
    file: Option<Arc<Mutex<File>>>,
    bytes_on_disk: u64,
}

fn closed() -> Error {
    Error::shown(ErrorKind::PipeClosed)
}

impl Inlet {
    /// Passes on the rows that are still here.
    pub fn flush(&mut self) -> Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let started = Instant::now();
        let free = self.free_buffers.recv_timeout(self.patience);
        self.patience = self.patience.saturating_sub(started.elapsed());
        let free = match free {
            Ok(free) => free,
            Err(RecvTimeoutError::Timeout) if let Ok(item) = self.put_on_disk() => {
                return self.sender.send(item).map_err(|_| closed());
            }
            // With no room on disk, waiting is slow for an ingest but loses nothing.
            Err(_) => self.free_buffers.recv().map_err(|_| closed())?,
        };
        self.sender.send(Item::Rows(std::mem::replace(&mut self.batch, free))).map_err(|_| closed())
    }

    fn put_on_disk(&mut self) -> io::Result<Item> {
        let (start, length) = (self.bytes_on_disk, self.batch.len());
        if start >= MOST_BYTES_ON_DISK {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let file = match &self.file {
            Some(file) => Arc::clone(file),
            None => Arc::clone(self.file.insert(Arc::new(Mutex::new(tempfile::tempfile()?)))),
        };
        at(&file, start, |file| file.write_all(&self.batch))?;
        self.bytes_on_disk += length as u64;
        self.batch.clear();
        Ok(Item::RowsOnDisk { file, start, length })
    }

    fn send(&mut self, item: Item) -> Result<()> {
        self.flush()?;
        self.sender.send(item).map_err(|_| closed())
    }
}

impl Sink for Inlet {
    fn document(&mut self, document: &Document) -> Result<()> {
        self.send(Item::Document(document.clone()))
    }

    fn wants(&self, section: &Section) -> bool {
        let (reply, answer) = channel();
        self.sender.send(Item::Offer(section.clone(), reply)).is_ok() && answer.recv() == Ok(true)
    }

    fn section(&mut self, section: &Section, columns: &[String]) -> Result<()> {
        self.send(Item::Section(section.clone(), columns.to_vec()))
    }

    fn row(&mut self, cells: &[Value]) -> Result<()> {
        cells.iter().for_each(|cell| encode(cell, &mut self.batch));
        self.batch.push(END_OF_ROW);
        if self.batch.len() >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    fn note(&mut self, message: &str) {
        // If the outlet is gone, it has an error of its own to tell.
        let _ = self.send(Item::Note(message.to_owned()));
    }
}

/// The end that the rows come out of.
pub struct Outlet {
    items: Receiver<Item>,
    returns: Sender<Vec<u8>>,
}

impl Outlet {
    /// Passes everything to `sink`, until the inlet is gone or `may_go_on` fails.
    pub fn pour(self, sink: &mut dyn Sink, may_go_on: impl Fn() -> Result<()>) -> Result<()> {
        for item in &self.items {
            may_go_on()?;
            match item {
                Item::Document(document) => sink.document(&document)?,
                Item::Offer(section, reply) => drop(reply.send(sink.wants(&section))),
                Item::Section(section, columns) => sink.section(&section, &columns)?,
                Item::Note(message) => sink.note(&message),
                Item::Rows(mut batch) => {
                    pour_rows(&batch, sink)?;
                    batch.clear();
                    let _ = self.returns.send(batch);
                }
                Item::RowsOnDisk { file, start, length } => {
                    let mut batch = vec![0; length];
                    at(&file, start, |file| file.read_exact(&mut batch)).map_err(|_| damaged())?;
                    pour_rows(&batch, sink)?;
                }
            }
        }
        Ok(())
    }
}

fn at(file: &Mutex<File>, offset: u64, act: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut file = file.lock().map_err(|_| io::ErrorKind::Other)?;
    file.seek(SeekFrom::Start(offset))?;
    act(&mut file)
}

fn damaged() -> Error {
    Error::failed("cannot read the rows back from their temporary file")
}

// A cell is one of these bytes, then the length of its content in four bytes, and that content.
const NULL: u8 = 0;
const INTEGER: u8 = 1;
const REAL: u8 = 2;
const TEXT: u8 = 3;
const BLOB: u8 = 4;
const END_OF_ROW: u8 = 5;

fn encode(cell: &Value, batch: &mut Vec<u8>) {
    let (tag, content): (u8, &[u8]) = match *cell {
        Value::Null => (NULL, &[]),
        Value::Integer(number) => (INTEGER, &number.to_le_bytes()),
        Value::Real(number) => (REAL, &number.to_le_bytes()),
        Value::Text(text) => (TEXT, text.as_bytes()),
        Value::Blob(bytes) => (BLOB, bytes),
    };
    batch.push(tag);
    // SQLite holds no value of 2 GiB or more.
    batch.extend((content.len() as u32).to_le_bytes());
    batch.extend(content);
}

/// The first cell, and what follows it.
fn decode(bytes: &[u8]) -> Option<(Value<'_>, &[u8])> {
    let (&[tag, length @ ..], rest) = bytes.split_first_chunk::<5>()?;
    let (content, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
    let cell = match tag {
        INTEGER => Value::Integer(i64::from_le_bytes(content.try_into().ok()?)),
        REAL => Value::Real(f64::from_le_bytes(content.try_into().ok()?)),
        TEXT => Value::Text(str::from_utf8(content).ok()?),
        BLOB => Value::Blob(content),
        _ => Value::Null,
    };
    Some((cell, rest))
}

fn pour_rows(mut batch: &[u8], sink: &mut dyn Sink) -> Result<()> {
    let mut cells = Vec::new();
    while !batch.is_empty() {
        if let [END_OF_ROW, rest @ ..] = batch {
            sink.row(&cells)?;
            cells.clear();
            batch = rest;
        } else {
            let (cell, rest) = decode(batch).ok_or_else(damaged)?;
            cells.push(cell);
            batch = rest;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keeps a line for each row and each note.
    impl Sink for Vec<String> {
        fn document(&mut self, _: &Document) -> Result<()> {
            Ok(())
        }

        fn section(&mut self, _: &Section, _: &[String]) -> Result<()> {
            Ok(())
        }

        fn row(&mut self, cells: &[Value]) -> Result<()> {
            self.push(format!("{cells:?}"));
            Ok(())
        }

        fn note(&mut self, message: &str) {
            self.push(message.to_owned());
        }
    }

    fn write_answer(sink: &mut dyn Sink) {
        let text = "é\u{5}".repeat(100);
        for number in 0..2000 {
            sink.row(&[
                Value::Integer(-number),
                Value::Null,
                Value::Real(0.1),
                Value::Text(&text),
                Value::Blob(&[5, 255]),
            ])
            .unwrap();
            if number % 900 == 0 {
                sink.note("between two rows");
            }
        }
    }

    #[test]
    fn an_answer_that_nobody_reads_yet_waits_on_disk_and_keeps_its_order() {
        let (mut inlet, outlet) = spool();
        write_answer(&mut inlet);
        inlet.flush().unwrap();
        assert!(inlet.bytes_on_disk > 0);
        drop(inlet);
        let (mut poured, mut direct) = (Vec::new(), Vec::new());
        outlet.pour(&mut poured, || Ok(())).unwrap();
        write_answer(&mut direct);
        assert!(poured == direct);
    }
}
