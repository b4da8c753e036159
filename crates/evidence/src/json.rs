//! The two shapes that stored JSON needs beyond serde's own, each with exactly one spelling.

use std::{fmt, marker::PhantomData, str::FromStr};

use multiagent_kernel::limits;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};

/// An integer that JSON holds as a string of digits, with no `+`, no `-0` and no leading zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digits<T>(pub T);

impl<T: fmt::Display + Clone + TryInto<u64>> Serialize for Digits<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Nearly all are small, and a big integer's own way to print is several times slower.
        match self.0.clone().try_into() {
            Ok(small) => serializer.serialize_str(itoa::Buffer::new().format::<u64>(small)),
            Err(_) => serializer.collect_str(&self.0),
        }
    }
}

impl<'de, T: FromStr> Deserialize<'de> for Digits<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(DigitsVisitor(PhantomData))
    }
}

struct DigitsVisitor<T>(PhantomData<T>);

impl<T: FromStr> de::Visitor<'_> for DigitsVisitor<T> {
    type Value = Digits<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a whole number in a string, such as \"25\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Digits<T>, E> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        if digits.len() > limits::EVIDENCE_DIGITS {
            let limit = limits::EVIDENCE_DIGITS;
            return Err(E::custom(format_args!("a number has more than {limit} digits")));
        }
        let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
        let canonical = plain && (text == "0" || !digits.starts_with('0'));
        let number = canonical.then(|| text.parse().ok()).flatten();
        number.map(Digits).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

/// A JSON object of strings, which keeps its order and refuses a key that comes twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pairs(pub Vec<(String, String)>);

impl Pairs {
    /// Whether there is no pair.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Pairs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PairsVisitor)
    }
}

struct PairsVisitor;

impl<'de> de::Visitor<'de> for PairsVisitor {
    type Value = Pairs;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object of strings")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Pairs, A::Error> {
        let (mut pairs, mut keys) = (Vec::new(), std::collections::BTreeSet::new());
        while let Some((key, value)) = map.next_entry::<String, String>()? {
            if !keys.insert(key.clone()) {
                return Err(de::Error::custom(format_args!("duplicate key {key:?}")));
            }
            pairs.push((key, value));
        }
        Ok(Pairs(pairs))
    }
}

/// `sha256:` and the hash of a value's compact JSON, in hexadecimal.
pub fn fingerprint(value: &impl Serialize) -> String {
    let mut writer = std::io::BufWriter::with_capacity(1 << 14, Hashing(Sha256::new()));
    serde_json::to_writer(&mut writer, value).expect("hashing cannot fail, and keys are strings");
    let Ok(Hashing(hash)) = writer.into_inner() else { unreachable!("hashing cannot fail") };
    let hex: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{hex}")
}

struct Hashing(Sha256);

impl std::io::Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
