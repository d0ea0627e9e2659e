//! The one error type. Its code becomes an HTTP status or an exit code.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use crate::Limit;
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
    /// The files given are not those that the job takes, such as one model with its side files.
    WrongFiles,
    /// The file is of a kind that this job does not take.
    UnsupportedKind,
    /// The file breaks its format's rules, or needs something that is missing or not understood.
    BrokenFile,
    /// The model has neither a mesh nor a skin.
    NothingToBake,
    /// The archive, or what was chosen of it, has no animation.
    NothingToUnpack,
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
            Self::NothingToBake => "nothing_to_bake",
            Self::NothingToUnpack => "nothing_to_unpack",
            Self::DoesNotFit => "does_not_fit",
            Self::LimitExceeded => "limit_exceeded",
            Self::Strict => "strict",
            Self::Io => "io",
            Self::Cancelled => "cancelled",
        }
    }
}

/// A setting that would let a refused job through. Each interface has its own words for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Raise this limit.
    RaiseLimit(Limit),
    /// Allow side files under this folder, as the `root` of [`Source::from_path`](crate::Source::from_path) does.
    AllowFolder(PathBuf),
}

/// A line and a column of a text. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line. Lines end at a line feed.
    pub line: usize,
    /// The column, in characters and not in bytes.
    pub column: usize,
}

/// A refusal or a failure. It reads `file: position: place: cause`.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    code: ErrorCode,
    file: Option<String>,
    position: Option<Position>,
    place: Option<String>,
    option: Option<String>,
    cause: String,
    source: Option<Arc<io::Error>>,
    remedy: Option<Remedy>,
    memory_wanted: Option<u64>,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            code,
            file: None,
            position: None,
            place: None,
            option: None,
            cause: cause.to_string(),
            source: None,
            remedy: None,
            memory_wanted: None,
        }))
    }

    pub(crate) fn broken(cause: impl fmt::Display) -> Self {
        Self::new(ErrorCode::BrokenFile, cause)
    }

    pub(crate) fn option(cause: impl fmt::Display) -> Self {
        Self::new(ErrorCode::InvalidOption, cause)
    }

    /// A wrong option. `complaint` follows its name.
    pub(crate) fn in_option(name: &str, complaint: impl fmt::Display) -> Self {
        Self::option(format_args!("`{name}` {complaint}")).about_option(name)
    }

    pub(crate) fn past_limit(limit: Limit, cause: impl fmt::Display) -> Self {
        Self::new(ErrorCode::LimitExceeded, cause).with_remedy(Remedy::RaiseLimit(limit))
    }

    /// Puts a place, such as `meshes[2]`, before the places that the error has already.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.place = Some(match &self.0.place {
            Some(inner) => format!("{place}: {inner}"),
            None => place.to_string(),
        });
        self
    }

    /// Names the file, unless a step nearer to the cause has.
    pub(crate) fn in_file(mut self, name: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| name.to_string());
        self
    }

    pub(crate) fn about_option(mut self, name: &str) -> Self {
        self.0.option = Some(name.into());
        self
    }

    pub(crate) fn with_position(mut self, position: Position) -> Self {
        self.0.position = Some(position);
        self
    }

    /// Adds advice after the cause.
    pub(crate) fn with_hint(mut self, hint: impl fmt::Display) -> Self {
        self.0.cause += &format!("; {hint}");
        self
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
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

    /// The file that was being read or written.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Where in the file the cause is, from the outside in: `meshes[2].primitives[0]: POSITION: accessors[7]`.
    pub fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    /// The line and the column of the cause in the file's JSON.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }

    /// The option that is wrong, as HTTP and the library name it.
    pub fn option_name(&self) -> Option<&str> {
        self.0.option.as_deref()
    }

    /// What is wrong, without the file and the place.
    pub fn reason(&self) -> &str {
        &self.0.cause
    }

    /// The setting that would let the job through, if there is one.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.remedy.as_ref()
    }

    /// If the job ran out of its limit on decoded data: the least limit that would have let it go on.
    pub fn memory_wanted(&self) -> Option<u64> {
        self.0.memory_wanted
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let position = self.position().map(|Position { line, column }| format!("line {line} column {column}"));
        for context in [self.file(), position.as_deref(), self.place()].into_iter().flatten() {
            write!(f, "{}: ", Printable(context))?;
        }
        Printable(self.reason()).fmt(f)
    }
}

impl std::error::Error for Error {
    /// The [`io::Error`] behind [`ErrorCode::Io`].
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

impl From<io::Error> for Error {
    /// An error of our own that had to pass through a writer, as a cancellation does, comes out as it went in.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            let mut wrapped = Self::new(ErrorCode::Io, &error);
            wrapped.0.source = Some(Arc::new(error));
            wrapped
        })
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
