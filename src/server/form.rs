//! Sorts the parts of a request's body into files and option fields (RFC 7578).

use axum::http::header;
use encoding_rs::{Encoding, UTF_8};
use multer::Field;

use super::disposition::Disposition;
use super::files::Role;
use super::problem::Problem;

/// The name of a file that came without one.
const UNNAMED: &str = "upload";
/// The field in which a browser states the encoding of the form's other fields and of its file names.
const CHARSET_FIELD: &str = "_charset_";
const LONGEST_OPTION: usize = 4096;
/// The limit on a part's `Content-Disposition`:
/// enough for the longest path, in both of the escaped forms that .NET sends.
const LONGEST_DISPOSITION: usize = 20 << 10;

#[derive(Default)]
pub struct Form {
    pub files: Vec<ReceivedFile>,
    pub fields: Vec<(String, String)>,
}

pub struct ReceivedFile {
    pub name: String,
    pub role: Role,
    pub bytes: Vec<u8>,
}

/// A part whose text is not decoded yet, because `_charset_` may come after it.
pub struct Part {
    pub head: PartHead,
    pub bytes: Vec<u8>,
}

/// What is kept of a part's headers.
pub struct PartHead {
    disposition: Vec<u8>,
    /// The `charset` of the part's Content-Type.
    charset: Option<&'static Encoding>,
}

impl PartHead {
    pub fn of(part: &Field) -> Result<Self, Problem> {
        let disposition = part.headers().get(header::CONTENT_DISPOSITION).map_or(&[][..], |value| value.as_bytes());
        if disposition.len() > LONGEST_DISPOSITION {
            let detail = format!("a part's Content-Disposition is longer than {LONGEST_DISPOSITION} bytes");
            return Err(Problem::bad_request(detail));
        }
        let label = part.content_type().and_then(|media_type| media_type.get_param("charset"));
        let charset = label.and_then(|label| Encoding::for_label_no_replacement(label.as_str().as_bytes()));
        Ok(Self { disposition: disposition.to_vec(), charset })
    }
}

impl Part {
    fn states_charset(&self) -> bool {
        let disposition = Disposition::parse(&self.head.disposition, None);
        disposition.field == CHARSET_FIELD && disposition.file_name.is_none() && !self.bytes.is_empty()
    }

    fn stated_charset(&self) -> Result<&'static Encoding, Problem> {
        let unknown = || Problem::bad_request("`_charset_` names no known encoding; send the form as UTF-8");
        Encoding::for_label_no_replacement(&self.bytes).ok_or_else(unknown)
    }
}

impl Form {
    /// The form for a body that is not multipart, and so is the file itself.
    pub fn of_body(bytes: Vec<u8>) -> Self {
        let mut form = Self::default();
        if !bytes.is_empty() {
            form.files.push(ReceivedFile { name: UNNAMED.into(), role: Role::Main, bytes });
        }
        form
    }

    pub fn of_parts(parts: Vec<Part>) -> Result<Self, Problem> {
        let (charset_parts, other_parts): (Vec<_>, Vec<_>) = parts.into_iter().partition(Part::states_charset);
        let form_charset = charset_parts.first().map(Part::stated_charset).transpose()?;
        let mut form = Self::default();
        for part in other_parts {
            form.add(part, form_charset)?;
        }
        Ok(form)
    }

    fn add(&mut self, Part { head, bytes }: Part, form_charset: Option<&'static Encoding>) -> Result<(), Problem> {
        let Disposition { field, file_name } = Disposition::parse(&head.disposition, form_charset);
        let role = Role::of_field(&field);
        match file_name {
            Some(name) if !name.is_empty() => self.files.push(ReceivedFile { name, role, bytes }),
            // A browser sends a file input that was left empty like this.
            _ if bytes.is_empty() => {}
            _ if field == "file" || file_name.is_some() => {
                self.files.push(ReceivedFile { name: UNNAMED.into(), role, bytes })
            }
            _ if role != Role::Main => {
                let detail = format!("`{field}` must be a file; with curl, put @ before its name");
                return Err(Problem::bad_request(detail));
            }
            _ if bytes.len() > LONGEST_OPTION => {
                let detail =
                    format!("{field:?} is too long for an option; a file needs a file name, or the field `file`");
                return Err(Problem::bad_request(detail));
            }
            _ => {
                let charset = head.charset.or(form_charset).unwrap_or(UTF_8);
                self.fields.push((field, charset.decode(&bytes).0.into_owned()));
            }
        }
        Ok(())
    }
}
