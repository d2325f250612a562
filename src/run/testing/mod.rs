//! Running a course's own tests. Several run together, and each gets a recording of its own.
//!
//! A test that a shared run leaves in doubt is run alone, so one that hangs or crashes costs only itself.

mod batch;
mod commanded;
mod driven;
mod junit_xml;
mod shared_run;
mod tap;

pub use batch::start_of_test;
