//! Expands a layer. Its first bytes tell how, since media types are often wrong.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const BUFFER_BYTES: usize = 256 << 10;

pub fn expanded<'a>(mut blob: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut magic = Vec::new();
    blob.by_ref().take(4).read_to_end(&mut magic)?;
    let source = BufReader::with_capacity(BUFFER_BYTES, io::Cursor::new(magic.clone()).chain(blob));
    let decoder: Box<dyn Read> = match magic[..] {
        [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(source)),
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            Box::new(ZstdFrames { source, frame: FrameDecoder::new(), is_in_frame: false })
        }
        _ => return Ok(Box::new(source)),
    };
    Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, decoder)))
}

/// `zstd:chunked` writes a frame for each file, and its index in frames that are to be skipped.
struct ZstdFrames<R> {
    source: R,
    frame: FrameDecoder,
    is_in_frame: bool,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use ReadFrameHeaderError::SkipFrame;
        let Self { source, frame, is_in_frame } = self;
        loop {
            if *is_in_frame && frame.can_collect() > 0 {
                return frame.read(buffer);
            } else if *is_in_frame && !frame.is_finished() {
                let block = frame.decode_blocks(&mut *source, BlockDecodingStrategy::UptoBlocks(1));
                block.map_err(io::Error::other)?;
            } else if source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                *is_in_frame = match frame.reset(&mut *source) {
                    Ok(()) => true,
                    Err(FrameDecoderError::ReadFrameHeaderError(SkipFrame { length, .. })) => {
                        io::copy(&mut source.by_ref().take(length.into()), &mut io::sink())?;
                        false
                    }
                    Err(error) => return Err(io::Error::other(error)),
                };
            }
        }
    }
}
