//! Short names for large values, by which a cache knows that what it holds is still true.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// Another Rust release may hash a value differently, so only a cache may store one of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    pub fn of(value: &impl Hash) -> Self {
        let mut hasher = Blake3::default();
        value.hash(&mut hasher);
        Self(hasher.0.finalize().into())
    }

    pub fn to_hex(self) -> String {
        blake3::Hash::from(self.0).to_string()
    }
}

#[derive(Default)]
struct Blake3(blake3::Hasher);

impl Hasher for Blake3 {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("`Hash` only writes, and a fingerprint takes the whole hash")
    }
}
