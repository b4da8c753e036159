//! How the bytes of a file stand for its text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, IBM866, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::pnml;

/// A domain where Windows-1252 is usual. With no such hint, `£5` is taken for the Polish `Ł5`.
const WESTERN: &[u8] = b"uk";

/// The encoding that XML declares, or else the one that `chardetng` finds. Decoding with it lets a
/// byte order mark overrule it.
pub(crate) fn of(bytes: &[u8]) -> &'static Encoding {
    pnml::encoding(bytes).unwrap_or_else(|| {
        // The detector would say the same, but only after trying every other encoding too.
        if str::from_utf8(bytes).is_ok() {
            return UTF_8;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // The library cannot be told to leave out DOS's Cyrillic, in which the no-break space and
        // the sign of `2,50 €` are two letters.
        let guess = detector.guess(Some(WESTERN), Utf8Detection::Allow);
        if guess == IBM866 { WINDOWS_1252 } else { guess }
    })
}

/// A text in the encoding of another file, and with that file's byte order mark.
pub(crate) fn encode_like(text: &str, original: &[u8]) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or_else(|| (of(original), 0));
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
