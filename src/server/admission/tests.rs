//! Simulated requests go through the real admission, on a clock that only moves when all of them wait.

use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use fastrand::Rng;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use super::{Admission, UploadPermit};
use crate::server::Settings;
use crate::server::problem::Problem;
use crate::{Budget, Error};

const MIB: u64 = 1 << 20;
const BUFFERS: u64 = 8 * MIB;
/// A timeout that is longer than any simulation, so that only a deadlock reaches it.
const FOR_EVER: Duration = Duration::from_secs(100_000);

#[derive(Clone, Copy, Debug)]
struct Request {
    upload: u64,
    is_chunked: bool,
    /// The client's pause after each sixteenth of the upload.
    upload_pause: Duration,
    decoded: u64,
    output: u64,
    reading_time: Duration,
}

impl Request {
    const TINY: Self = Self {
        upload: 30,
        is_chunked: false,
        upload_pause: Duration::ZERO,
        decoded: 1000,
        output: 1000,
        reading_time: Duration::ZERO,
    };

    fn random(rng: &mut Rng, memory: u64) -> Self {
        // Half are near the limits, and half are spread over every order of magnitude.
        let mut size = |most: u64| if rng.bool() { rng.u64(1..most) } else { 1 + (most >> rng.u32(..30)) };
        let upload = size(memory * 9 / 16);
        let decoded = size(memory * 9 / 16);
        let output = size(1000 * MIB);
        Self {
            upload,
            is_chunked: false,
            upload_pause: Duration::from_millis(1 << rng.u32(..12)),
            decoded,
            output,
            reading_time: Duration::from_millis(1 << rng.u32(..16)),
        }
    }

    /// The steps of `server::work`, with sleeps in place of the client and the job.
    async fn run(self, admission: &Admission) -> Result<(), Problem> {
        let mut upload = admission.start_upload((!self.is_chunked).then_some(self.upload))?;
        while upload.bytes() < self.upload {
            upload.receive(self.upload.div_ceil(16).min(self.upload - upload.bytes())).await?;
            sleep(self.upload_pause).await;
        }
        let mut attempt = upload.finish();
        loop {
            let (permit, turn) = admission.admit(attempt).await?;
            let permit = Arc::new(permit);
            let limits = admission.limits(attempt, BUFFERS);
            let prepared = self.prepare(&Budget::sharing(limits, Some(permit.clone()))).await;
            drop(turn);
            let kept = self.decoded / 2 + BUFFERS.min(self.output);
            attempt = match prepared.map(|()| admission.start_writing(&permit, kept, self.output)) {
                Err(error) => {
                    attempt.after(&error, limits).ok_or_else(|| admission.refusal(attempt, BUFFERS, error))?
                }
                Ok(Err(next)) => next,
                Ok(Ok(_)) => {
                    drop(upload);
                    sleep(self.reading_time).await;
                    return Ok(());
                }
            };
        }
    }

    async fn prepare(self, budget: &Budget) -> Result<(), Error> {
        let mut memory = budget.reservation();
        for _ in 0..4 {
            memory.add(self.decoded as usize / 4, 1, "the test")?;
            sleep(Duration::from_millis(self.decoded / MIB)).await;
        }
        Ok(())
    }
}

fn admission(memory: u64) -> Arc<Admission> {
    let settings = Settings {
        max_memory: ByteSize(memory),
        max_upload: ByteSize(memory),
        max_waiting: 10_000,
        wait_timeout: (2 * FOR_EVER).into(),
        ..Settings::default()
    };
    Arc::new(Admission::new(&settings).unwrap())
}

fn spawn(requests: &mut JoinSet<()>, admission: &Arc<Admission>, request: Request) {
    let admission = Arc::clone(admission);
    requests.spawn(async move { request.run(&admission).await.unwrap() });
}

#[tokio::test(start_paused = true)]
async fn every_request_of_a_random_mix_ends_and_gives_everything_back() {
    let mut served = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let memory = [128 * MIB, 256 * MIB, 2048 * MIB][seed as usize % 3];
        let admission = admission(memory);
        let chunked_quarters = [0, 1, 4, 1][seed as usize % 4];
        let mut requests = JoinSet::new();
        for _ in 0..40 {
            let request = Request { is_chunked: rng.u8(..4) < chunked_quarters, ..Request::random(&mut rng, memory) };
            let arrival = Duration::from_millis(rng.u64(..2000));
            let departure = if rng.u8(..4) == 0 { Duration::from_millis(1 << rng.u32(..16)) } else { 2 * FOR_EVER };
            let admission = Arc::clone(&admission);
            requests.spawn(async move {
                sleep(arrival).await;
                (request, timeout(departure, request.run(&admission)).await)
            });
        }
        let outcomes = timeout(FOR_EVER, requests.join_all()).await;
        for (request, outcome) in outcomes.unwrap_or_else(|_| panic!("seed {seed} deadlocks")) {
            let surely_fits = request.upload <= memory / 2 && request.decoded <= memory / 4 - BUFFERS;
            match outcome {
                Ok(Ok(())) => served += 1,
                // An upload that overflowed can leave its job too little, but only beside chunked uploads.
                Ok(Err(problem)) if problem.code == "busy" => {
                    assert!(chunked_quarters > 0, "seed {seed}: {request:?} got {problem:?}");
                    assert!(request.upload + request.decoded + BUFFERS > memory / 2, "seed {seed}: {request:?}");
                }
                Ok(Err(problem)) => {
                    assert!(["upload_too_large", "limit_exceeded"].contains(&problem.code), "{problem:?}");
                    assert!(!surely_fits, "seed {seed}: {request:?} got {problem:?}");
                }
                Err(_client_left) => {}
            }
        }
        assert_eq!((admission.reserved(), admission.waiting()), (0, 0), "seed {seed}");
    }
    assert!(served > 300 * 40 / 2, "only {served} were served");
}

#[tokio::test(start_paused = true)]
async fn a_small_request_does_not_wait_for_large_ones() {
    let admission = admission(2048 * MIB);
    let mut others = JoinSet::new();
    let scan = Request { upload: 120 * MIB, decoded: 500 * MIB, reading_time: FOR_EVER, ..Request::TINY };
    let long_clip = Request { upload: MIB / 8, decoded: 20 * MIB, output: 900 * MIB, ..scan };
    for request in [[scan; 50], [long_clip; 50]].concat() {
        spawn(&mut others, &admission, request);
    }
    sleep(Duration::from_secs(60)).await;
    assert!(admission.waiting() > 50);

    let start = Instant::now();
    Request::TINY.run(&admission).await.unwrap();
    Request { is_chunked: true, ..Request::TINY }.run(&admission).await.unwrap();
    assert!(start.elapsed() < Duration::from_millis(100));
}

#[tokio::test(start_paused = true)]
async fn uploads_that_announce_much_and_send_little_hold_nobody_up() {
    let admission = admission(2048 * MIB);
    let mut trickling = Vec::new();
    for _ in 0..100 {
        let mut upload = admission.start_upload(Some(256 * MIB)).unwrap();
        upload.receive(1000).await.unwrap();
        trickling.push(upload);
    }
    let large = Request { upload: 250 * MIB, ..Request::TINY };
    timeout(FOR_EVER, large.run(&admission)).await.unwrap().unwrap();
}

/// An upload whose client has sent `sent` bytes, and sends no more.
async fn stalled(admission: &Admission, stated_length: Option<u64>, sent: u64) -> UploadPermit {
    let mut upload = admission.start_upload(stated_length).unwrap();
    for _ in 0..16 {
        timeout(FOR_EVER, upload.receive(sent / 16)).await.expect("there is room").unwrap();
    }
    upload
}

#[tokio::test(start_paused = true)]
async fn slow_clients_hold_up_no_upload_for_which_there_is_room() {
    let with_length = Some(100 * MIB);
    for lengths in [vec![with_length], vec![None], [[with_length; 10], [None; 10]].concat()] {
        let admission = admission(1024 * MIB);
        let mut slow = Vec::new();
        for length in lengths {
            slow.push(stalled(&admission, length, 2 * MIB).await);
        }
        for upload in [1000, 1_800_000, 200 * MIB] {
            for is_chunked in [false, true] {
                let request = Request { upload, is_chunked, ..Request::TINY };
                timeout(FOR_EVER, request.run(&admission)).await.unwrap().unwrap();
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_upload_that_waits_for_a_slow_client_keeps_nobody_behind_it() {
    let admission = admission(1024 * MIB);
    let slow = stalled(&admission, Some(100 * MIB), 2 * MIB).await;
    let mut whole_pool = JoinSet::new();
    spawn(&mut whole_pool, &admission, Request { upload: 256 * MIB, ..Request::TINY });
    sleep(Duration::from_millis(1)).await;
    assert_eq!(admission.waiting(), 1);

    for is_chunked in [false, true, false, true] {
        let request = Request { upload: 100 * MIB, is_chunked, ..Request::TINY };
        timeout(FOR_EVER, request.run(&admission)).await.unwrap().unwrap();
    }
    drop(slow);
    timeout(FOR_EVER, whole_pool.join_all()).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn slow_chunked_uploads_that_are_large_leave_the_small_pool_free() {
    let admission = admission(128 * MIB);
    let mut slow = Vec::new();
    for _ in 0..12 {
        slow.push(stalled(&admission, None, 2 * MIB).await);
    }
    timeout(FOR_EVER, Request::TINY.run(&admission)).await.unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn chunked_uploads_that_fill_their_pool_all_end_beside_a_slow_client() {
    let settings = Settings { max_memory: ByteSize::gib(1), ..Settings::default() };
    let admission = Arc::new(Admission::new(&settings).unwrap());
    let _slow = stalled(&admission, None, 2 * MIB).await;
    // Each upload takes longer than the wait timeout.
    let upload_pause = Duration::from_secs(10);
    let large = Request { upload: 250 * MIB, is_chunked: true, upload_pause, decoded: 200 * MIB, ..Request::TINY };
    let mut requests = JoinSet::new();
    for _ in 0..8 {
        spawn(&mut requests, &admission, large);
    }
    timeout(FOR_EVER, requests.join_all()).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_job_that_lost_its_memory_to_other_uploads_is_busy_and_fits_later() {
    let admission = admission(1024 * MIB);
    let slow = stalled(&admission, None, 100 * MIB).await;
    let request = Request { upload: 250 * MIB, is_chunked: true, decoded: 480 * MIB, ..Request::TINY };
    assert_eq!(timeout(FOR_EVER, request.run(&admission)).await.unwrap().unwrap_err().code, "busy");
    drop(slow);
    request.run(&admission).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn the_largest_request_is_not_starved_by_a_stream_of_others() {
    let admission = admission(2048 * MIB);
    let pause = Duration::from_millis(20);
    let ordinary = Request { upload: 20 * MIB, upload_pause: pause, decoded: 60 * MIB, ..Request::TINY };
    let mut others = JoinSet::new();
    for client in 0..30 {
        let admission = Arc::clone(&admission);
        others.spawn(async move {
            sleep(client * pause).await;
            while ordinary.run(&admission).await.is_ok() {}
        });
    }
    sleep(Duration::from_secs(5)).await;
    let largest = Request { upload: 500 * MIB, decoded: 1000 * MIB, ..Request::TINY };
    timeout(Duration::from_secs(300), largest.run(&admission)).await.unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_request_waits_while_the_queue_moves_and_is_busy_once_it_stands_still() {
    let admission = Arc::new(Admission::new(&Settings::default()).unwrap());
    let scan = Request { upload: 200 * MIB, decoded: 900 * MIB, ..Request::TINY };
    let mut requests = JoinSet::new();
    for _ in 0..20 {
        spawn(&mut requests, &admission, Request { reading_time: Duration::from_secs(20), ..scan });
    }
    requests.join_all().await;

    let mut never_reading = JoinSet::new();
    spawn(&mut never_reading, &admission, Request { reading_time: FOR_EVER, ..scan });
    sleep(Duration::from_secs(10)).await;
    assert_eq!(scan.run(&admission).await.unwrap_err().code, "busy");
}
