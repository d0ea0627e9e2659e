//! Ctrl-C always leaves the old output. This keeps it from leaving a large temporary file beside it too.

use std::sync::Once;

use super::terminal;
use crate::signals::{Signals, Stop};

pub fn clean_up_when_stopped() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| drop(watch()));
}

fn watch() -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut signals = runtime.block_on(async { Signals::listen() })?;
    let wait = move || {
        let stop = runtime.block_on(signals.next());
        let _no_more_writing = crate::output::discard_unfinished();
        terminal::say("stopped; unfinished outputs are as they were");
        // As shells report a death by these signals.
        std::process::exit(if stop == Stop::Interrupt { 130 } else { 143 });
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}
