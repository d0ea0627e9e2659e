//! The one error type. Its code becomes an HTTP status or an exit code.

use std::{fmt, io};

use crate::text::Printable;

/// The result of anything that framekiln can refuse.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of refusal or failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCode {
    /// An option is out of range, or does not go with another.
    InvalidOption,
    /// A pattern names nothing in the file.
    NoMatch,
    /// The files given are not exactly one model or BTK with its side files.
    WrongFiles,
    /// The file is of a kind that this job does not take.
    UnsupportedKind,
    /// The file breaks its format's rules, or needs something that is missing or not understood.
    BrokenFile,
    /// The file is sound, but the output format cannot hold it.
    DoesNotFit,
    /// The job would pass one of its [`Limits`](crate::Limits).
    LimitExceeded,
    /// There was a warning, and `strict` is on.
    Strict,
    /// Reading or writing failed.
    Io,
    /// The job was told to stop.
    Cancelled,
}

impl ErrorCode {
    /// The stable name that reports and HTTP problems carry.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidOption => "invalid_option",
            Self::NoMatch => "no_match",
            Self::WrongFiles => "wrong_files",
            Self::UnsupportedKind => "unsupported_kind",
            Self::BrokenFile => "broken_file",
            Self::DoesNotFit => "does_not_fit",
            Self::LimitExceeded => "limit_exceeded",
            Self::Strict => "strict",
            Self::Io => "io",
            Self::Cancelled => "cancelled",
        }
    }
}

/// A refusal or a failure. It reads `file: place: cause`.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    code: ErrorCode,
    file: Option<String>,
    message: String,
    memory_wanted: Option<u64>,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { code, file: None, message: cause.to_string(), memory_wanted: None }))
    }

    pub(crate) fn broken(cause: impl fmt::Display) -> Self {
        Self::new(ErrorCode::BrokenFile, cause)
    }

    pub(crate) fn option(cause: impl fmt::Display) -> Self {
        Self::new(ErrorCode::InvalidOption, cause)
    }

    /// Puts a place, such as `meshes[2]`, before the places that the error has already.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Names the file, unless a step nearer to the cause has.
    pub(crate) fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| name.to_string());
        self
    }

    pub(crate) fn wanting_memory(mut self, bytes: u64) -> Self {
        self.0.memory_wanted = Some(bytes);
        self
    }

    /// What kind of error this is.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// If the job ran out of its limit on decoded data: the least limit that would have let it go on.
    pub fn memory_wanted(&self) -> Option<u64> {
        self.0.memory_wanted
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(f, "{}: ", Printable(file))?;
        }
        Printable(&self.0.message).fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorCode::Io, error)
    }
}

/// [`Error::at`] for results. Pass `format_args!`, which costs nothing on success.
pub(crate) trait At<T> {
    fn at(self, place: impl fmt::Display) -> Result<T>;
}

impl<T> At<T> for Result<T> {
    fn at(self, place: impl fmt::Display) -> Result<T> {
        self.map_err(|error| error.at(place))
    }
}
