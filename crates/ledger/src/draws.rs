//! Draws that only the holder of a secret can foresee, and that anyone can check.
//!
//! A verifiable random function has one output for each input, which takes the secret to work out
//! and only the public key to check. This one is ECVRF-EDWARDS25519-SHA512-TAI, of RFC 9381.
//!
//! The input is the draw's place in the ledger, and nothing of the order. So neither another
//! wording of an order, nor a refusal, nor a crash before the commit gives anybody a second roll.

use multiagent_contract::{Message, SigningKey, VerifyingKey};
use multiagent_kernel::Quantity;
use vrf_rfc9381::{
    Proof as _, Prover as _, Verifier as _,
    ec::edwards25519::{
        EdVrfProof,
        tai::{EdVrfEdwards25519TaiPublicKey as Verifier, EdVrfEdwards25519TaiSecretKey as Prover},
    },
};

use crate::Epoch;

/// What shows that the seed of a draw is the only one that it could have had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof(pub Box<[u8; 80]>);

impl Proof {
    pub(crate) fn new(secret: &SigningKey, input: &[u8]) -> Option<Self> {
        let proof = Prover::from_slice(secret.as_bytes()).ok()?.prove(input).ok()?;
        proof.encode_to_pi().try_into().ok().map(Self)
    }

    /// The seed, if this is the proof for that input under that key. No proof has a second spelling.
    fn seed(&self, key: &VerifyingKey, input: &[u8]) -> Option<u128> {
        let proof =
            EdVrfProof::decode_pi(&*self.0).ok().filter(|it| it.encode_to_pi() == *self.0)?;
        let output = Verifier::from_slice(key.as_bytes()).ok()?.verify(input, proof).ok()?;
        output.first_chunk().copied().map(u128::from_be_bytes)
    }
}

impl Epoch {
    /// The seed of the draw that comes after so many under this charter, with any proof that it needs.
    pub(crate) fn seed(
        &self,
        draws: &Quantity,
        prove: impl FnOnce(&[u8]) -> Option<Proof>,
    ) -> Option<(u128, Option<Proof>)> {
        let Some(key) = &self.draw_key else { return Some((self.public_seed?, None)) };
        let mut input = Message::new("multiagent draw 1");
        input.push(&self.terms.ledger);
        input.push(&self.sequence.to_string());
        input.push(&draws.to_string());
        let proof = prove(input.bytes())?;
        Some((proof.seed(key, input.bytes())?, Some(proof)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::bytes;

    /// Example 16 of RFC 9381, whose input is empty.
    fn example() -> (SigningKey, Proof) {
        let secret = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
        let proof = "8657106690b5526245a92b003bb079ccd1a92130477671f6fc01ad16f26f723f\
                     26f8a57ccaed74ee1b190bed1f479d97\
                     27d2d0f9b005a6e456a35d4fb0daab1268a1b0db10836d9826a528ca76567805";
        (SigningKey::from_bytes(&bytes(secret).unwrap()), Proof(bytes(proof).unwrap().into()))
    }

    #[test]
    fn the_proof_and_the_seed_are_those_of_the_standard() {
        let (secret, proof) = example();
        assert_eq!(Proof::new(&secret, b""), Some(proof.clone()));
        assert_eq!(
            proof.seed(&secret.verifying_key(), b""),
            Some(0x90cf1df3b703cce59e2a35b925d41116)
        );
    }

    #[test]
    fn a_proof_holds_for_one_key_and_one_input_in_one_spelling() {
        let (secret, proof) = example();
        let key = secret.verifying_key();
        assert_eq!(proof.seed(&key, b"0"), None);
        assert_eq!(proof.seed(&SigningKey::from_bytes(&[1; 32]).verifying_key(), b""), None);

        let order = (Quantity::ONE << 252) + 27742317777372353535851937790883648493u128;
        let mut respelt = proof.clone();
        let scalar = Quantity::from_le_bytes(&proof.0[48..]) + order;
        respelt.0[48..].copy_from_slice(&scalar.to_le_bytes());
        assert_eq!(respelt.seed(&key, b""), None);
    }
}
