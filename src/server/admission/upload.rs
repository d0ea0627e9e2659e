//! The memory of an upload. It is taken as the bytes arrive, so a client that announces much and sends little holds little.

use std::sync::Arc;

use bytesize::ByteSize;

use super::ledger::Claim;
use super::pool::{Grant, Permit, Pool};
use super::{Admission, Attempt, SMALL_UPLOAD};
use crate::server::problem::Problem;

pub struct UploadPermit {
    /// What the upload holds of the large jobs' pool, for the bytes that the large uploads' pool has no room for.
    /// This field precedes `permit` so that it is given back first, before another upload can overflow.
    overflow: Permit,
    /// What the upload holds of the small or of the large uploads' pool.
    permit: Permit,
    is_small: bool,
    large_uploads: Arc<Pool>,
    stated_length: Option<u64>,
    largest: u64,
}

impl Admission {
    /// Returns an empty permit for an upload, or refuses an upload that can never fit.
    /// A chunked upload has no `stated_length`.
    pub fn start_upload(&self, stated_length: Option<u64>) -> Result<UploadPermit, Problem> {
        if stated_length.is_some_and(|length| length > self.largest_upload) {
            return Err(too_large(self.largest_upload));
        }
        let is_small = stated_length.is_none_or(|length| length <= SMALL_UPLOAD);
        Ok(UploadPermit {
            overflow: self.large.jobs.permit(),
            permit: self.lane(is_small).uploads.permit(),
            is_small,
            large_uploads: Arc::clone(&self.large.uploads),
            stated_length,
            largest: self.largest_upload,
        })
    }
}

impl UploadPermit {
    /// Takes the memory for `bytes` more. While this waits, the caller must leave the rest of the upload unread.
    pub async fn receive(&mut self, bytes: u64) -> Result<(), Problem> {
        let total = self.bytes() + bytes;
        if total > self.stated_length.unwrap_or(self.largest) {
            return Err(too_large(self.largest));
        }
        if !self.is_small {
            return self.receive_large(bytes).await;
        }
        if total <= SMALL_UPLOAD {
            return self.receive_small(bytes).await;
        }
        // All the upload's bytes move to the large pool, or slow chunked uploads would fill the small one.
        let _held_until_moved = std::mem::replace(&mut self.permit, self.large_uploads.permit());
        self.is_small = false;
        self.receive_large(total).await
    }

    async fn receive_small(&mut self, bytes: u64) -> Result<(), Problem> {
        let held = self.permit.bytes();
        let still_needed = self.stated_length.unwrap_or(SMALL_UPLOAD) - held;
        self.permit.take_for_upload(Claim { bytes, still_needed: Some(still_needed), is_holder: held > 0 }).await?;
        Ok(())
    }

    async fn receive_large(&mut self, mut bytes: u64) -> Result<(), Problem> {
        let held = self.permit.bytes();
        let capacity = self.large_uploads.capacity();
        let is_overflowing = self.overflow.bytes() > 0;
        let fitting = bytes.min(capacity - held);
        if fitting > 0 && !is_overflowing {
            let still_needed = self.stated_length.map(|length| length.min(capacity) - held);
            let grant =
                self.permit.take_for_upload(Claim { bytes: fitting, still_needed, is_holder: held > 0 }).await?;
            if grant == Grant::Taken {
                bytes -= fitting;
            }
        }
        if bytes > 0 {
            self.overflow
                .take_for_upload(Claim { bytes, still_needed: Some(bytes), is_holder: is_overflowing })
                .await?;
            // The uploads that wait for this one must not time out while it makes progress.
            self.large_uploads.note_progress();
        }
        Ok(())
    }

    /// The bytes that have been received so far.
    pub fn bytes(&self) -> u64 {
        self.permit.bytes() + self.overflow.bytes()
    }

    /// Notes that the last byte has arrived, and returns the first attempt of the upload's job.
    pub fn finish(&self) -> Attempt {
        self.permit.finish_upload();
        self.overflow.finish_upload();
        let overflow_if_alone = self.bytes().saturating_sub(self.large_uploads.capacity());
        Attempt::first(self.bytes(), self.overflow.bytes(), overflow_if_alone)
    }
}

fn too_large(limit: u64) -> Problem {
    Problem::too_large(format_args!(
        "the upload is past the limit of {}; send less, or raise --max-upload (and --max-memory to twice that)",
        ByteSize(limit)
    ))
}
