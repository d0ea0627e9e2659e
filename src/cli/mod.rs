//! The command line.

mod arguments;
mod backup;
mod batch;
mod convert;
mod dropped;
mod heap;
mod implied;
mod inputs;
mod inspect;
mod interrupt;
mod log;
mod outcome;
mod path_id;
mod patterns;
mod plan;
mod report;
mod request;
mod search;
mod serve;
mod stale;
mod task;
mod terminal;

use std::io;
use std::process::ExitCode;

use clap::CommandFactory;

use crate::{ErrorCode, Limits, Result, flags};
use arguments::{Arguments, Command};
use request::Request;
use task::Task;

const WRONG_USAGE: u8 = 2;

/// Runs the program. It exits with 0, with 1 for a refusal or a failure, or with 2 for wrong usage.
pub fn main() -> ExitCode {
    let arguments = match Arguments::from_environment() {
        Ok(arguments) => arguments,
        Err(usage) => terminal::exit_with_usage(&usage),
    };
    let code = match run(arguments) {
        Ok(code) => code,
        Err(error) => {
            terminal::say(format_args!("error: {}", flags::explain(&error)));
            if error.code() == ErrorCode::InvalidOption { WRONG_USAGE.into() } else { ExitCode::FAILURE }
        }
    };
    if code != ExitCode::SUCCESS {
        dropped::keep_console_open();
    }
    code
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let limits = arguments.limits();
    let threads = arguments.threads;
    match arguments.command {
        Command::Bake(bake) => return convert(&Request::bake(bake)?, limits, threads),
        Command::Btk(btk) => return convert(&Request::btk(btk)?, limits, threads),
        Command::Unpack(unpack) => return convert(&Request::unpack(unpack)?, limits, threads),
        Command::Pack(pack) => return convert(&Request::pack(pack)?, limits, threads),
        Command::Convert(files) => return convert(&Request::by_content(files)?, limits, threads),
        Command::Serve(serve) => {
            heap::give_memory_back();
            start_thread_pool(threads)?;
            serve::run(serve, limits)?;
        }
        Command::Inspect(inspect) => {
            start_thread_pool(threads)?;
            inspect::run(&inspect, limits)?;
        }
        Command::Healthcheck { address } => serve::check_health(&address)?,
        Command::Completions { shell } => print_completions(shell)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn convert(request: &Request, limits: Limits, threads: Option<u16>) -> Result<ExitCode> {
    // The allocator can be tuned only while there is one thread.
    if matches!(request.task, Task::Bake(_)) && !request.is_batch {
        heap::use_huge_pages();
    }
    start_thread_pool(threads)?;
    batch::run(request, limits)
}

/// Sets the size of rayon's global pool. Without a number, rayon starts a thread for each core when it is first used.
fn start_thread_pool(threads: Option<u16>) -> Result<()> {
    if let Some(threads) = threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().map_err(io::Error::other)?;
    }
    Ok(())
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "framekiln", &mut script);
    terminal::print(&script)
}
