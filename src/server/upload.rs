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

use super::App;
use super::admission::{Attempt, UploadPermit};
use super::files::Files;
use super::form::{Form, Part, PartHead, ReceivedFile};
use super::problem::Problem;
use crate::NamedFile;

pub struct Upload {
    /// The uploaded files. The upload's memory is given back when the last of their bytes are dropped.
    pub files: Files,
    /// The query's parameters, then the form's fields.
    pub fields: Vec<(String, String)>,
    pub size: u64,
    /// How long the client kept the server waiting, from the upload's first chunk on.
    pub waited: Duration,
    pub first_attempt: Attempt,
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
        false => Form::of_body(concatenate(&mut chunks).await?),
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
        files: files_holding_permit(form.files, permit),
    })
}

/// Yields each chunk of the body once there is memory for it. Until then nothing more is read, so the client waits.
fn admitted_chunks(
    app: &App,
    body: BodyDataStream,
    permit: &mut UploadPermit,
    waited: &mut Duration,
) -> impl Stream<Item = Result<Bytes, Problem>> + Send {
    let stall_timeout = app.settings.stall_timeout;
    stream::try_unfold((body, permit, waited), move |(mut body, permit, waited)| async move {
        let asked = Instant::now();
        let arrived = timeout(*stall_timeout, body.try_next()).await;
        if permit.bytes() > 0 {
            *waited += asked.elapsed();
        }
        let arrived =
            arrived.map_err(|_| Problem::timeout(format!("the upload stalled for {stall_timeout}; send it again")))?;
        let chunk = arrived.map_err(|error| Problem::bad_request(format!("the upload broke off: {error}")))?;
        let Some(chunk) = chunk else { return Ok(None) };
        permit.receive(chunk.len() as u64).await?;
        Ok(Some((chunk, (body, permit, waited))))
    })
}

/// Joins the chunks in one growing allocation. Collecting them first would need the memory twice.
async fn concatenate<E>(chunks: impl Stream<Item = Result<Bytes, E>>) -> Result<Vec<u8>, E> {
    let mut chunks = pin!(chunks);
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.try_next().await? {
        bytes.extend_from_slice(&chunk);
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

async fn read_multipart(
    app: &App,
    content_type: &str,
    chunks: impl Stream<Item = Result<Bytes, Problem>> + Send,
) -> Result<Form, Problem> {
    let max_parts = app.settings.max_parts;
    let mut multipart = Multipart::new(chunks, multer::parse_boundary(content_type)?);
    let mut parts = Vec::new();
    while let Some(part) = multipart.next_field().await? {
        if part.index() >= max_parts {
            let detail = format!("the upload has more than {max_parts} parts; send a zip, or raise --max-parts");
            return Err(Problem::too_large(detail));
        }
        let head = PartHead::of(&part)?;
        parts.push(Part { head, bytes: concatenate(part).await? });
    }
    Form::of_parts(parts)
}

impl From<multer::Error> for Problem {
    /// Recovers a [`Problem`] that passed through the parser. Any other error means a malformed body.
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

fn files_holding_permit(files: Vec<ReceivedFile>, permit: UploadPermit) -> Files {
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
