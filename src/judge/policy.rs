//! What an assignment forgives, and at what price.

use super::{Fact, Share, SlipKind};

#[derive(Debug, Clone)]
pub struct Policy {
    pub facts: Vec<Fact>,
    shares: [Share; 6],
}

impl Default for Policy {
    fn default() -> Self {
        let mut policy = Self { facts: Vec::new(), shares: [Share::less(10); 6] };
        policy.set_share(SlipKind::Wording, Share::less(15));
        policy
    }
}

impl Policy {
    pub fn share(&self, kind: SlipKind) -> Share {
        self.shares[kind as usize]
    }

    pub fn set_share(&mut self, kind: SlipKind, share: Share) {
        self.shares[kind as usize] = share;
    }

    /// Any difference at all now fails a case.
    pub fn forgive_nothing(&mut self) {
        self.shares = [Share::NONE; 6];
        self.make_strict();
    }

    /// Whatever costs anything now costs the whole case.
    pub fn make_strict(&mut self) {
        self.shares = self.shares.map(Share::all_or_nothing);
        self.facts.iter_mut().for_each(|fact| fact.share = fact.share.all_or_nothing());
    }
}
