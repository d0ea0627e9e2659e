//! The command line.

mod arguments;
mod batch;
mod convert;
mod heap;
mod inputs;
mod inspect;
mod interrupt;
mod log;
mod report;
mod serve;
mod terminal;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::{ErrorCode, Result};
use arguments::{Arguments, Command};
use convert::Task;

const WRONG_USAGE: u8 = 2;

/// Runs the program. It exits with 0, with 1 for a refusal or a failure, or with 2 for wrong usage.
pub fn main() -> ExitCode {
    run(Arguments::from_environment()).unwrap_or_else(|error| {
        terminal::say(format_args!("error: {}", crate::flags::explain(&error)));
        if error.code() == ErrorCode::InvalidOption { WRONG_USAGE.into() } else { ExitCode::FAILURE }
    })
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let limits = arguments.limits();
    match &arguments.command {
        Command::Bake(bake) if bake.is_of_one_file() => heap::use_huge_pages(),
        Command::Serve(_) => heap::give_memory_back(),
        _ => {}
    }
    if let Some(threads) = arguments.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().map_err(std::io::Error::other)?;
    }
    match arguments.command {
        Command::Serve(serve) => serve::run(serve, limits)?,
        Command::Healthcheck { address } => serve::check_health(&address)?,
        Command::Bake(bake) => {
            bake.options.check()?;
            return batch::run(&Task::Bake(bake.options), &[bake.r#in, bake.inputs].concat(), bake.places, limits);
        }
        Command::Btk(mut btk) => {
            btk.options.check()?;
            let exact_output = btk.take_output()?;
            return batch::run(&Task::Btk(btk.options, exact_output), &btk.files, btk.places, limits);
        }
        Command::Convert { files } => return batch::run(&Task::ByContent, &files, Default::default(), limits),
        Command::Inspect(inspect) => inspect::run(&inspect, limits)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "framekiln", &mut script);
            terminal::print(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
