//! The memory of an upload. It is taken as the bytes arrive, so a client that announces much and sends little holds little.

use bytesize::ByteSize;

use super::pool::{Claim, Permit};
use super::{Admission, SMALL_UPLOAD};
use crate::server::problem::Problem;

pub struct UploadPermit {
    /// The pools that the upload fills in turn. The last is that of the large jobs, for an upload that is larger than
    /// the whole pool for uploads. Only one at a time can get so far.
    shares: [Share; 3],
    /// For the refusal.
    largest: u64,
}

/// What an upload has of one pool, and the most that it may come to.
struct Share {
    permit: Permit,
    most: u64,
}

impl Admission {
    /// Refuses an upload that can never fit. A chunked upload has no `stated_length`.
    pub fn start_upload(&self, stated_length: Option<u64>) -> Result<UploadPermit, Problem> {
        let length = stated_length.unwrap_or(self.largest_upload);
        if length > self.largest_upload {
            return Err(too_large(self.largest_upload));
        }
        let is_known_to_be_large = stated_length.is_some_and(|length| length > SMALL_UPLOAD);
        let as_small = if is_known_to_be_large { 0 } else { length.min(SMALL_UPLOAD) };
        let as_large = (length - as_small).min(self.large.uploads.capacity());
        let shares = [
            Share { permit: self.small.uploads.permit(), most: as_small },
            Share { permit: self.large.uploads.permit(), most: as_large },
            Share { permit: self.large.jobs.permit(), most: length - as_small - as_large },
        ];
        Ok(UploadPermit { shares, largest: self.largest_upload })
    }
}

impl UploadPermit {
    /// Takes the memory for `bytes` more. While this waits, the caller must leave the rest of the upload unread.
    pub async fn receive(&mut self, mut bytes: u64) -> Result<(), Problem> {
        for Share { permit, most } in &mut self.shares {
            let still_needed = *most - permit.bytes();
            let taken = bytes.min(still_needed);
            if taken > 0 {
                permit.take(Claim { bytes: taken, still_needed, is_holder: permit.bytes() > 0 }).await?;
                bytes -= taken;
            }
        }
        if bytes == 0 { Ok(()) } else { Err(too_large(self.largest)) }
    }

    /// How much has been received.
    pub fn bytes(&self) -> u64 {
        self.shares.iter().map(|share| share.permit.bytes()).sum()
    }

    /// What it holds of the large jobs' pool.
    pub(super) fn bytes_from_jobs(&self) -> u64 {
        let [.., from_jobs] = &self.shares;
        from_jobs.permit.bytes()
    }
}

fn too_large(limit: u64) -> Problem {
    Problem::too_large(format_args!(
        "the upload is past the limit of {}; send less, or raise --max-upload (and --max-memory to twice that)",
        ByteSize(limit)
    ))
}
