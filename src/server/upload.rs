//! Reads a request's files and option fields, within the limits on size, memory and time.

use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::{StatusCode, header};
use bytes::Bytes;
use futures_util::StreamExt;

use super::App;
use super::admission::UploadRoom;
use super::problem::Problem;
use crate::NamedFile;
use crate::parallel::lock;

/// The name of a file that came without one.
const UNNAMED: &str = "upload";
const LONGEST_FIELD: usize = 4096;

pub struct Upload {
    pub files: Vec<NamedFile>,
    /// The query's parameters, then the form's fields.
    pub fields: Vec<(String, String)>,
    pub room: UploadRoom,
}

/// Sits under the multipart parser, which would bury the reason for stopping in an error of its own.
#[derive(Default)]
struct Meter {
    room: UploadRoom,
    refusal: Option<Problem>,
}

pub async fn read(app: &Arc<App>, request: Request) -> Result<Upload, Problem> {
    let mut fields: Vec<_> =
        form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes()).into_owned().collect();
    let content_type = request.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let is_multipart = content_type.is_some_and(|text| text.to_ascii_lowercase().starts_with("multipart/form-data"));
    let meter = Arc::new(Mutex::default());
    let request = request.map(|body| metered(body, Arc::clone(app), Arc::clone(&meter)));
    let files = if is_multipart { read_parts(app, request, &mut fields).await } else { read_whole(request).await };
    let Meter { room, refusal } = std::mem::take(&mut *lock(&meter));
    refusal.map_or(files, Err).map(|files| Upload { files, fields, room })
}

fn metered(body: Body, app: Arc<App>, meter: Arc<Mutex<Meter>>) -> Body {
    Body::from_stream(
        futures_util::stream::try_unfold(
            (body.into_data_stream(), app, meter),
            |(mut chunks, app, meter)| async move {
                let outcome = match tokio::time::timeout(*app.settings.stall_timeout, chunks.next()).await {
                    Ok(None) => return Ok(None),
                    Ok(Some(Ok(chunk))) => charge(&app, &mut lock(&meter).room, chunk),
                    Ok(Some(Err(error))) if is_length_limit(&error) => Err(Problem::too_large(&app.settings)),
                    Ok(Some(Err(error))) => Err(Problem::bad_request(format_args!("the upload broke off: {error}"))),
                    Err(_) => Err(Problem::timeout(format_args!(
                        "the upload stalled for {}; send it again",
                        app.settings.stall_timeout
                    ))),
                };
                match outcome {
                    Ok(chunk) => Ok(Some((chunk, (chunks, app, meter)))),
                    Err(refusal) => {
                        lock(&meter).refusal = Some(refusal);
                        Err("refused")
                    }
                }
            },
        )
        .fuse(),
    )
}

fn charge(app: &App, room: &mut UploadRoom, chunk: Bytes) -> Result<Bytes, Problem> {
    if room.bytes() + chunk.len() as u64 > app.admission.largest() {
        return Err(Problem::too_large(&app.settings));
    }
    app.admission.receive(room, chunk.len()).map(|()| chunk)
}

fn is_length_limit(error: &(dyn std::error::Error + 'static)) -> bool {
    std::iter::successors(Some(error), |error| error.source())
        .any(|error| error.is::<http_body_util::LengthLimitError>())
}

/// Grows one allocation, where collecting the chunks first would need the memory twice.
async fn gather<E: std::fmt::Display>(
    chunks: impl futures_util::Stream<Item = Result<Bytes, E>>,
) -> Result<Vec<u8>, Problem> {
    let (mut chunks, mut bytes) = (std::pin::pin!(chunks), Vec::new());
    while let Some(chunk) = chunks.next().await {
        bytes.extend_from_slice(&chunk.map_err(malformed)?);
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

fn malformed(cause: impl std::fmt::Display) -> Problem {
    Problem::bad_request(format_args!(
        "the multipart body is malformed or cut off; let the client set its own Content-Type ({cause})"
    ))
}

async fn read_whole(request: Request) -> Result<Vec<NamedFile>, Problem> {
    let bytes = gather(request.into_body().into_data_stream()).await?;
    Ok(if bytes.is_empty() { Vec::new() } else { vec![NamedFile { name: UNNAMED.into(), bytes: bytes.into() }] })
}

async fn read_parts(
    app: &App,
    request: Request,
    fields: &mut Vec<(String, String)>,
) -> Result<Vec<NamedFile>, Problem> {
    let (mut parts, mut files, mut count) =
        (Multipart::from_request(request, &()).await.map_err(malformed)?, Vec::new(), 0);
    while let Some(part) = parts.next_field().await.map_err(malformed)? {
        count += 1;
        if count > app.settings.max_parts {
            let detail =
                format!("the upload has more than {} parts; send a zip, or raise --max-parts", app.settings.max_parts);
            return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "upload_too_large", detail));
        }
        let (field, file_name) = (part.name().unwrap_or_default().to_owned(), part.file_name().map(String::from));
        if field.len().max(file_name.as_ref().map_or(0, String::len)) > LONGEST_FIELD {
            return Err(Problem::bad_request(format_args!("a part's name is longer than {LONGEST_FIELD} bytes")));
        }
        let bytes = gather(part).await?;
        match file_name {
            Some(name) if !name.is_empty() => files.push(NamedFile { name, bytes: bytes.into() }),
            // A browser sends a file input that was left empty like this.
            _ if bytes.is_empty() => {}
            _ if field == "file" || file_name.is_some() => {
                files.push(NamedFile { name: UNNAMED.into(), bytes: bytes.into() })
            }
            _ if bytes.len() > LONGEST_FIELD => {
                return Err(Problem::bad_request(format_args!(
                    "{field:?} is too long for an option; a file needs a file name, or the field `file`"
                )));
            }
            _ => fields.push((field, String::from_utf8_lossy(&bytes).into_owned())),
        }
    }
    Ok(files)
}
