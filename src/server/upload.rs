//! Reads a request's files and option fields, within the limits on size, memory and time.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::BodyDataStream;
use axum::extract::Request;
use axum::http::header;
use bytes::Bytes;
use futures_util::{Stream, TryStreamExt, stream};
use multer::Multipart;
use tokio::time::timeout;

use super::admission::{Attempt, UploadPermit};
use super::files::{Files, Role};
use super::problem::Problem;
use super::{App, disposition};
use crate::NamedFile;

/// The name of a file that came without one.
const UNNAMED: &str = "upload";
const LONGEST_FIELD: usize = 4096;

pub struct Upload {
    /// The upload's memory is given back when the last of their bytes is dropped.
    pub files: Files,
    /// The query's parameters, then the form's fields.
    pub fields: Vec<(String, String)>,
    pub size: u64,
    /// How long the client kept the server waiting, from its first piece on.
    pub waited: Duration,
    pub first_attempt: Attempt,
}

#[derive(Default)]
struct Form {
    files: Vec<ReceivedFile>,
    fields: Vec<(String, String)>,
}

struct ReceivedFile {
    name: String,
    role: Role,
    bytes: Vec<u8>,
}

pub async fn read(app: &App, request: Request) -> Result<Upload, Problem> {
    let (head, body) = request.into_parts();
    let header_text = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
    let stated_length = header_text(header::CONTENT_LENGTH).and_then(|text| text.parse().ok());
    let content_type = header_text(header::CONTENT_TYPE).unwrap_or_default();

    let mut permit = app.admission.start_upload(stated_length)?;
    let mut waited = Duration::ZERO;
    let mut chunks = Box::pin(admitted_chunks(app, body.into_data_stream(), &mut permit, &mut waited));
    let form = match content_type.to_ascii_lowercase().starts_with("multipart/form-data") {
        true => read_multipart(app, content_type, &mut chunks).await?,
        false => read_plain(&mut chunks).await?,
    };
    // A line end may follow the last part. Left unread, it would keep the connection from being used again.
    while chunks.try_next().await?.is_some() {}
    drop(chunks);

    let query = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
    Ok(Upload {
        fields: query.into_owned().chain(form.fields).collect(),
        size: permit.bytes(),
        waited,
        first_attempt: permit.finish(),
        files: keeping_permit(form.files, permit),
    })
}

/// Gives each chunk once there is memory for it. Until then nothing more is read, so the client waits.
fn admitted_chunks(
    app: &App,
    body: BodyDataStream,
    permit: &mut UploadPermit,
    waited: &mut Duration,
) -> impl Stream<Item = Result<Bytes, Problem>> + Send {
    let patience = app.settings.stall_timeout;
    stream::try_unfold((body, permit, waited), move |(mut body, permit, waited)| async move {
        let asked = Instant::now();
        let arrived = timeout(*patience, body.try_next()).await;
        if permit.bytes() > 0 {
            *waited += asked.elapsed();
        }
        let arrived =
            arrived.map_err(|_| Problem::timeout(format!("the upload stalled for {patience}; send it again")))?;
        let chunk = arrived.map_err(|error| Problem::bad_request(format!("the upload broke off: {error}")))?;
        let Some(chunk) = chunk else { return Ok(None) };
        permit.receive(chunk.len() as u64).await?;
        Ok(Some((chunk, (body, permit, waited))))
    })
}

/// Grows one allocation, where collecting the chunks first would need the memory twice.
async fn concatenate<E>(chunks: impl Stream<Item = Result<Bytes, E>>) -> Result<Vec<u8>, E> {
    let mut chunks = pin!(chunks);
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.try_next().await? {
        bytes.extend_from_slice(&chunk);
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// A body that is not multipart is the file itself.
async fn read_plain(chunks: impl Stream<Item = Result<Bytes, Problem>>) -> Result<Form, Problem> {
    let bytes = concatenate(chunks).await?;
    let mut form = Form::default();
    if !bytes.is_empty() {
        form.files.push(ReceivedFile { name: UNNAMED.into(), role: Role::Main, bytes });
    }
    Ok(form)
}

async fn read_multipart(
    app: &App,
    content_type: &str,
    chunks: impl Stream<Item = Result<Bytes, Problem>> + Send,
) -> Result<Form, Problem> {
    let max_parts = app.settings.max_parts;
    let mut parts = Multipart::new(chunks, multer::parse_boundary(content_type)?);
    let mut form = Form::default();
    while let Some(part) = parts.next_field().await? {
        if part.index() >= max_parts {
            let detail = format!("the upload has more than {max_parts} parts; send a zip, or raise --max-parts");
            return Err(Problem::too_large(detail));
        }
        let field = part.name().unwrap_or_default().to_owned();
        let file_name = disposition::file_name(&part);
        if field.len().max(file_name.as_ref().map_or(0, String::len)) > LONGEST_FIELD {
            return Err(Problem::bad_request(format!("a part's name is longer than {LONGEST_FIELD} bytes")));
        }
        form.add(field, file_name, concatenate(part).await?)?;
    }
    Ok(form)
}

impl Form {
    fn add(&mut self, field: String, file_name: Option<String>, bytes: Vec<u8>) -> Result<(), Problem> {
        let role = Role::of_field(&field);
        match file_name {
            Some(name) if !name.is_empty() => self.files.push(ReceivedFile { name, role, bytes }),
            // A browser sends a file input that was left empty like this.
            _ if bytes.is_empty() => {}
            _ if field == "file" || file_name.is_some() => {
                self.files.push(ReceivedFile { name: UNNAMED.into(), role, bytes })
            }
            _ if role != Role::Main => {
                return Err(Problem::bad_request(format!(
                    "`{field}` must be a file; with curl, put @ before its name"
                )));
            }
            _ if bytes.len() > LONGEST_FIELD => {
                let detail =
                    format!("{field:?} is too long for an option; a file needs a file name, or the field `file`");
                return Err(Problem::bad_request(detail));
            }
            _ => self.fields.push((field, String::from_utf8_lossy(&bytes).into_owned())),
        }
        Ok(())
    }
}

impl From<multer::Error> for Problem {
    /// A refusal of ours passes through the parser, and comes out as it went in.
    fn from(error: multer::Error) -> Self {
        if let multer::Error::StreamReadFailed(cause) = &error
            && let Some(ours) = cause.downcast_ref::<Self>()
        {
            return ours.clone();
        }
        Self::bad_request(format!(
            "the multipart body is malformed or cut off; let the client set its own Content-Type ({error})"
        ))
    }
}

fn keeping_permit(files: Vec<ReceivedFile>, permit: UploadPermit) -> Files {
    struct Permitted {
        bytes: Vec<u8>,
        _permit: Arc<UploadPermit>,
    }

    impl AsRef<[u8]> for Permitted {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }

    let permit = Arc::new(permit);
    let mut shared = Files::default();
    for ReceivedFile { name, role, bytes } in files {
        let owner = Permitted { bytes, _permit: Arc::clone(&permit) };
        shared.add(role, NamedFile { name, bytes: Bytes::from_owner(owner) });
    }
    shared
}
