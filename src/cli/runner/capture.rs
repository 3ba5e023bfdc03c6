//! Reading one of a program's output streams while the program runs.
//!
//! The stream is a pipe. A file would lose its text whenever the program opened `/dev/stdout` again.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::cli::console::lock;

/// As much as a pipe holds on Linux.
const CHUNK_BYTES: usize = 1 << 16;

/// How long to wait for the pipe to close once the program has ended. Only a process that we could not end keeps
/// the pipe open for longer.
const CLOSING_TIME: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Received {
    /// The end of the stream so far.
    tail: Vec<u8>,
    total_bytes: usize,
}

pub(super) struct Capture {
    received: Arc<Mutex<Received>>,
    /// The reading thread holds the sender until it ends.
    reading: Receiver<()>,
    pub most_bytes: usize,
}

impl Capture {
    /// Starts a thread that reads a new pipe until it has had over `most_bytes`, and keeps the last `kept_bytes`.
    pub fn start(most_bytes: usize, kept_bytes: usize) -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let (sender, reading) = mpsc::channel();
        let received = Arc::<Mutex<Received>>::default();
        let shared = received.clone();
        std::thread::Builder::new().spawn(move || {
            read(reader, &shared, most_bytes, kept_bytes);
            drop(sender);
        })?;
        Ok((Self { received, reading, most_bytes }, writer))
    }

    pub fn is_flooded(&self) -> bool {
        lock(&self.received).total_bytes > self.most_bytes
    }

    /// Waits for the rest of the stream, and gives the bytes that were kept.
    pub fn finish(&self) -> Vec<u8> {
        let _ = self.reading.recv_timeout(CLOSING_TIME);
        std::mem::take(&mut lock(&self.received).tail)
    }
}

fn read(mut pipe: PipeReader, received: &Mutex<Received>, most_bytes: usize, kept_bytes: usize) {
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        let length = match pipe.read(&mut chunk) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(length) => length,
        };
        let mut received = lock(received);
        received.total_bytes += length;
        if received.total_bytes > most_bytes {
            return;
        }
        received.tail.extend_from_slice(&chunk[..length]);
        let surplus = received.tail.len().saturating_sub(kept_bytes);
        received.tail.drain(..surplus);
    }
}
