//! How the bytes of a file stand for its text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::pnml;

/// Bytes that are looked at to tell UTF-16 that has no byte order mark.
const SAMPLE: usize = 4096;

/// The encoding of a file, and the length of its byte order mark.
pub(crate) fn detect(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0))
}

fn unmarked(bytes: &[u8]) -> &'static Encoding {
    if bytes.trim_ascii_start().starts_with(b"<") || bytes.starts_with(b"\0<") {
        return pnml::encoding(bytes);
    }
    // Delimiters, digits and keywords are ASCII, which in UTF-16 is a byte and a zero.
    let (pairs, _) = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>();
    let ascii = |at: usize| pairs.iter().filter(|it| it[at] != 0 && it[1 - at] == 0).count();
    let (little, big) = (ascii(0), ascii(1));
    if 4 * little.max(big) > pairs.len().max(4) {
        return if little > big { UTF_16LE } else { UTF_16BE };
    }
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    // Other text is seldom UTF-8 by chance, so a file with much of it is UTF-8 with a fault.
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    if sound >= broken { UTF_8 } else { WINDOWS_1252 }
}

/// A text in the encoding of another file, and with that file's byte order mark.
pub(crate) fn encode_like(text: &str, original: &[u8]) -> Vec<u8> {
    let (encoding, mark) = detect(original);
    let mut bytes = original[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend_from_slice(&encoding.encode(text).0);
    }
    bytes
}
