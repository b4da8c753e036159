//! Keys and signatures as text.

use multiagent_contract::{Signature, SigningKey, VerifyingKey};

const PREFIX: &str = "ed25519:";
const SECRET_HEADER: &str = "multiagent-secret-key 1";

/// `ed25519:` and 64 hexadecimal digits.
pub fn key_to_text(key: &VerifyingKey) -> String {
    format!("{PREFIX}{}", hex::encode(key.as_bytes()))
}

/// There is none for a weak key, for which anybody could sign.
pub fn key_from_text(text: &str) -> Option<VerifyingKey> {
    VerifyingKey::from_bytes(&bytes(text.strip_prefix(PREFIX)?)?).ok().filter(|key| !key.is_weak())
}

/// The text of a key file.
pub fn secret_to_text(key: &SigningKey) -> String {
    format!("{SECRET_HEADER}\n{}\n", hex::encode(key.as_bytes()))
}

/// The key in the text of a key file, however an editor has spaced it.
pub fn secret_from_text(text: &str) -> Option<SigningKey> {
    let words: Vec<_> = text.trim_start_matches('\u{feff}').split_whitespace().collect();
    let (digits, header) = words.split_last()?;
    bytes(digits)
        .filter(|_| header.join(" ") == SECRET_HEADER)
        .map(|it| SigningKey::from_bytes(&it))
}

pub(crate) fn signature_to_text(signature: &Signature) -> String {
    hex::encode(signature.to_bytes())
}

pub(crate) fn signature_from_text(text: &str) -> Option<Signature> {
    bytes(text).map(|bytes| Signature::from_bytes(&bytes))
}

pub(crate) fn bytes<const N: usize>(text: &str) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    hex::decode_to_slice(text, &mut bytes).ok().map(|()| bytes)
}
