//! How the files of a bundle format are recognised in a folder.
#![cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line looks for older files"))]

use super::FileKind;

/// One kind of file of a bundle format.
pub struct Member {
    /// How its name ends. A leading dot also matches the start of the name.
    pub suffix: &'static str,
    pub content: Signature,
}

/// What tells a bundle's file from another with such a name.
pub enum Signature {
    /// It starts with this, leaving out spaces and quotes.
    Text(&'static str),
    Kind(FileKind),
    /// The name is distinctive enough.
    None,
}
