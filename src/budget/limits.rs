//! The three limits of a job.

/// The most that one job may hold, do and write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The bytes of decoded data that are held at once. The default is 1 GiB.
    pub max_decoded: u64,
    /// The steps of work. The default is 5 billion.
    ///
    /// A step is a pixel or an accessor's element decoded, a node or eight vertices posed in one frame, or a letter
    /// of a name compared with a letter of a pattern.
    pub max_work: u64,
    /// The bytes of output, as estimated before the first is written. The default is 8 GiB.
    pub max_output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_decoded: 1 << 30, max_work: 5_000_000_000, max_output: 8 << 30 }
    }
}

/// Names one of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::max_decoded`].
    Decoded,
    /// [`Limits::max_work`].
    Work,
    /// [`Limits::max_output`].
    Output,
}
