//! A file from the assignment's own folder.

#[derive(Debug, Clone, PartialEq, Hash)]
pub struct CourseFile {
    /// Its path in the assignment.
    pub path: String,
    /// Its path in the folder that it is copied to.
    pub name: String,
    pub bytes: Vec<u8>,
}
