//! Helpers for the unit tests.

use proptest::test_runner::{Config, RngSeed};

use crate::dialogue::{self, Transcript};

/// Property tests try the same inputs in every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

/// The transcript with this body.
pub fn transcript(body: &str) -> Transcript {
    dialogue::parse("test", format!("---\n{{}}\n---\n{body}").as_bytes()).unwrap()
}
