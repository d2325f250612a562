//! All that is wrong with a run, before staff have decided anything about it.

use serde::{Deserialize, Serialize};

use super::{Difference, Fault, Share, Slip, SlipKind, Subject, Wording};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Differences {
    /// In the order of the dialogue.
    pub flaws: Vec<Flaw>,
    pub slips: Vec<Slip>,
    /// The decisions that changed the expected text before it was compared.
    pub taken_in: Vec<Subject>,
}

/// Something that fails a case, unless staff allow it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Flaw {
    pub fault: Fault,
    /// What it leaves, if nothing is decided.
    pub share: Share,
    pub certainty: Certainty,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Certainty {
    Proved,
    Open(Question),
    /// It stands for all the flaws that there was no room for, so no decision about one wording covers it.
    OneOfMany,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Question {
    pub wording: Wording,
    /// If the student has the same words for rival outcomes: each such wording, the likeliest first.
    pub contenders: Vec<Wording>,
}

impl From<Wording> for Question {
    fn from(wording: Wording) -> Self {
        Self { wording, contenders: Vec::new() }
    }
}

impl Flaw {
    pub fn new(share: Share, difference: Difference) -> Self {
        Self { fault: Fault::Output(difference), share, certainty: Certainty::Proved }
    }

    pub fn fatal(fault: Fault) -> Self {
        Self { fault, share: Share::NONE, certainty: Certainty::Proved }
    }

    pub fn question(&self) -> Option<&Question> {
        if let Certainty::Open(question) = &self.certainty { Some(question) } else { None }
    }

    pub fn fails_for_sure(&self) -> bool {
        self.share == Share::NONE && self.question().is_none()
    }
}

impl From<Flaw> for Differences {
    fn from(flaw: Flaw) -> Self {
        Self { flaws: vec![flaw], ..Self::default() }
    }
}

impl Differences {
    /// Whether more differs than spacing, punctuation and letter case.
    pub fn differs_in_words(&self) -> bool {
        !self.flaws.is_empty() || self.slips.iter().any(|slip| slip.kind == SlipKind::Wording)
    }

    pub fn fails_for_sure(&self) -> bool {
        self.flaws.iter().any(Flaw::fails_for_sure)
    }

    /// The costliest, or of those the surest, or else the first.
    pub fn worst(&self) -> Option<&Flaw> {
        self.flaws.iter().min_by_key(|flaw| (flaw.share, flaw.question().is_some()))
    }
}
