//! Checks content against its digest and its size while it is read.

use std::io::{self, Read};

use anyhow::{Result, bail, ensure};
use sha2::{Digest, Sha256, Sha512};

use super::Notify;

pub(super) struct Hasher {
    expected: String,
    state: HashState,
}

enum HashState {
    Sha256(Sha256),
    Sha512(Sha512),
}

impl Hasher {
    /// A digest that passes is safe as part of a path or a URL.
    pub fn new(digest: &str) -> Result<Self> {
        let is_hex = |hex: &str| hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        let state = match digest.split_once(':').filter(|(_, hex)| is_hex(hex)) {
            Some(("sha256", hex)) if hex.len() == 64 => HashState::Sha256(Sha256::new()),
            Some(("sha512", hex)) if hex.len() == 128 => HashState::Sha512(Sha512::new()),
            _ => bail!("{digest:?} is no SHA-256 or SHA-512 digest"),
        };
        Ok(Self { expected: digest.to_owned(), state })
    }

    pub fn digest_of(bytes: &[u8]) -> String {
        spelled("sha256", &Sha256::digest(bytes))
    }

    pub fn verify(digest: &str, bytes: &[u8]) -> Result<()> {
        let mut hasher = Self::new(digest)?;
        hasher.update(bytes);
        hasher.finish()
    }

    fn update(&mut self, bytes: &[u8]) {
        match &mut self.state {
            HashState::Sha256(state) => state.update(bytes),
            HashState::Sha512(state) => state.update(bytes),
        }
    }

    fn finish(self) -> Result<()> {
        let found = match self.state {
            HashState::Sha256(state) => spelled("sha256", &state.finalize()),
            HashState::Sha512(state) => spelled("sha512", &state.finalize()),
        };
        ensure!(found == self.expected, "wrong digest: expected {}, got {found}", self.expected);
        Ok(())
    }
}

fn spelled(algorithm: &str, hash: &[u8]) -> String {
    hash.iter().fold(format!("{algorithm}:"), |text, byte| text + &format!("{byte:02x}"))
}

/// A layer as it is stored. It ends at the size that the manifest states.
pub struct Blob<'a> {
    source: io::Take<Box<dyn Read + 'a>>,
    hasher: Hasher,
    size: u64,
    /// Kept, since the decoders above report it as a fault of their own.
    failure: Option<String>,
    title: String,
    progress: Option<Notify>,
}

impl<'a> Blob<'a> {
    pub(super) fn new(
        source: Box<dyn Read + 'a>,
        hasher: Hasher,
        size: u64,
        title: String,
        progress: Option<Notify>,
    ) -> Self {
        Self { source: source.take(size), hasher, size, failure: None, title, progress }
    }

    /// Reads the rest, and checks the whole.
    pub fn finish(mut self) -> Result<()> {
        if self.failure.is_none() {
            // `read` records the error.
            let _ = io::copy(&mut self, &mut io::sink());
        }
        let (done, size) = (self.done(), self.size);
        let cause = self.failure.map(|cause| format!(": {cause}")).unwrap_or_default();
        ensure!(done == size, "it was cut off after {done} of {size} bytes{cause}");
        self.hasher.finish()
    }

    fn done(&self) -> u64 {
        self.size - self.source.limit()
    }
}

impl Read for Blob<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MB: u64 = 1_000_000;
        let before = self.done();
        let count = self.source.read(buffer).inspect_err(|error| {
            self.failure.get_or_insert_with(|| error.to_string());
        })?;
        self.hasher.update(&buffer[..count]);
        if let Some(progress) = &self.progress
            && (before == 0 || before / MB != self.done() / MB)
        {
            let (done, size) = (self.done() / MB, self.size.div_ceil(MB));
            progress(&format!("{}: {done} of {size} MB", self.title));
        }
        Ok(count)
    }
}
