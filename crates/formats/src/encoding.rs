//! How the bytes of a file stand for its text.
//!
//! `encoding_rs` reads a byte order mark, and `chardetng` tells the code pages apart. It is made for
//! browsers, so it knows neither UTF-16 with no mark nor damaged UTF-8, and would give garbled
//! names for both. Those two are told here.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, IBM866, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::pnml;

/// Bytes that are looked at to tell UTF-16 that has no byte order mark.
const SAMPLE: usize = 4096;
/// A domain where Windows-1252 is usual. With no such hint, `£5` is taken for the Polish `Ł5`.
const WESTERN: &[u8] = b"uk";

/// The encoding of a file, and the length of its byte order mark.
pub(crate) fn detect(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| {
        let known = utf_16(bytes).or_else(|| pnml::encoding(bytes)).or_else(|| utf_8(bytes));
        (known.unwrap_or_else(|| code_page(bytes)), 0)
    })
}

/// Delimiters, digits and keywords are ASCII, which in UTF-16 is a byte and a zero.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>();
    let ascii = |at: usize| pairs.iter().filter(|it| it[at] != 0 && it[1 - at] == 0).count();
    let (little, big) = (ascii(0), ascii(1));
    let encoding = if little > big { UTF_16LE } else { UTF_16BE };
    (4 * little.max(big) > pairs.len().max(4)).then_some(encoding)
}

/// Other text is seldom UTF-8 by chance, so a file with much of it is UTF-8, if with a fault.
fn utf_8(bytes: &[u8]) -> Option<&'static Encoding> {
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|byte| byte.leading_ones() > 1).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    (sound >= broken).then_some(UTF_8)
}

fn code_page(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    match detector.guess(Some(WESTERN), Utf8Detection::Deny) {
        // The no-break space and the sign in `2,50 €` are two letters of DOS's Cyrillic.
        guess if guess == IBM866 => WINDOWS_1252,
        guess => guess,
    }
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
