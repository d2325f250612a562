//! What every step of a search works with.

use crate::mark::selection::Chosen;
use crate::mark::{Builds, Examiner};

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub examiner: &'a Examiner<'a>,
    pub chosen: &'a Chosen<'a>,
    pub builds: &'a Builds<'a>,
}
