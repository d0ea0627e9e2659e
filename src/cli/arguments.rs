//! What can be typed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args, Parser, Subcommand, ValueEnum};

use crate::server::Settings;
use crate::{BakeOptions, BtkOptions, Error, Limits, Result};

/// Bakes animated glTF models into integer vertex frames, and converts BTK texture animations to JSON and back.
///
/// With no arguments it serves HTTP. With only files, it converts each by its content.
#[derive(Parser)]
#[command(name = "framekiln", version, override_usage = "framekiln [COMMAND]\n       framekiln FILE...")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How many threads work; unless given, as many as there are cores to use.
    #[arg(long, global = true, env = "FRAMEKILN_THREADS", value_name = "N", help_heading = "Limits")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The most decoded data of one job.
    #[arg(long, global = true, env = "FRAMEKILN_MAX_DECODED", value_name = "SIZE", help_heading = "Limits")]
    #[arg(default_value_t = ByteSize(Limits::default().max_decoded))]
    max_decoded: ByteSize,
    /// The most steps of work of one job, such as pixels decoded and joints posed.
    #[arg(long, global = true, env = "FRAMEKILN_MAX_WORK", value_name = "STEPS", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().max_work as f64)]
    max_work: f64,
    /// The most output of one job.
    #[arg(long, global = true, env = "FRAMEKILN_MAX_OUTPUT", value_name = "SIZE", help_heading = "Limits")]
    #[arg(default_value_t = ByteSize(Limits::default().max_output))]
    max_output: ByteSize,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve HTTP and the page.
    Serve(Serve),
    /// Bake glTF models into integer vertex frames.
    Bake(Bake),
    /// Convert a BTK to JSON or glTF, or either to a BTK.
    Btk(Btk),
    /// Describe a model or a BTK.
    Inspect(Inspect),
    /// Convert each file by its content, beside itself. The word `convert` may be left out.
    Convert {
        /// Models, BTKs and their JSON.
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Ask a running service for /healthz, as a container's health check does.
    Healthcheck {
        /// Where the service listens.
        #[arg(long, env = "FRAMEKILN_ADDRESS", default_value_t = Settings::default().address)]
        address: String,
    },
    /// Print the completions for a shell.
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Serve {
    /// Open the page in a browser.
    #[arg(long)]
    pub open: bool,
    /// How the log is written.
    #[arg(long, env = "FRAMEKILN_LOG", value_enum, default_value = "text")]
    pub log: Log,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Log {
    Text,
    Json,
    Off,
}

#[derive(Args)]
#[command(mut_args = switch, allow_negative_numbers = true)]
pub struct Bake {
    /// Models, or folders of them; `-` is standard input.
    #[arg(value_name = "INPUT", required_unless_present = "in")]
    pub inputs: Vec<PathBuf>,
    /// The same, as gltfextract spells it.
    #[arg(id = "in", short = 'i', long = "in", value_name = "INPUT")]
    pub r#in: Vec<PathBuf>,
    #[command(flatten)]
    pub places: Places,
    #[command(flatten)]
    pub options: BakeOptions,
}

#[derive(Args)]
#[command(mut_args = switch, override_usage = "framekiln btk [OPTIONS] INPUT [OUTPUT]\n       framekiln btk [OPTIONS] INPUT... --out DIR")]
pub struct Btk {
    /// An input and its output, which unless given is INPUT.json or INPUT.btk; with --out, any files or folders.
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub places: Places,
    #[command(flatten)]
    pub options: BtkOptions,
}

#[derive(Args, Default)]
pub struct Places {
    /// The output; for many inputs, their folder. `-` is standard output.
    #[arg(short, long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Allow side files anywhere under this folder.
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// List each input's result in this JSON file.
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_args = switch, allow_negative_numbers = true)]
pub struct Inspect {
    /// A model or a BTK; `-` is standard input.
    pub file: PathBuf,
    /// Print JSON, not a table.
    #[arg(long)]
    pub json: bool,
    /// Allow side files anywhere under this folder.
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    #[command(flatten)]
    pub options: BakeOptions,
}

/// Lets every switch be `--pretty` as well as `--legacy=false`.
fn switch(arg: Arg) -> Arg {
    if !matches!(arg.get_action(), ArgAction::SetTrue) {
        return arg;
    }
    let arg =
        if arg.get_default_values().is_empty() { arg.default_value("false").hide_default_value(true) } else { arg };
    let arg = arg.action(ArgAction::Set).num_args(0..=1).require_equals(true).default_missing_value("true");
    arg.value_parser(BoolishValueParser::new()).value_name("BOOL").hide_possible_values(true)
}

impl Arguments {
    pub fn from_environment() -> Self {
        let mut words: Vec<_> = std::env::args_os().collect();
        if let Some(command) = words.get(1..).and_then(implied_command) {
            words.insert(1, command.into());
        }
        Self::parse_from(words)
    }

    pub fn limits(&self) -> Limits {
        Limits {
            max_decoded: self.max_decoded.as_u64(),
            max_work: self.max_work as u64,
            max_output: self.max_output.as_u64(),
        }
    }
}

/// The subcommand that was left out, if one was. The flags of gltfextract and btk-conv imply theirs.
fn implied_command(words: &[OsString]) -> Option<&'static str> {
    let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let has = |flags: &[&str]| texts.iter().any(|text| flags.contains(&text.split('=').next().unwrap_or_default()));
    match texts.first() {
        None => Some("serve"),
        _ if texts.iter().any(|text| Command::has_subcommand(text))
            || has(&["help", "-h", "--help", "-V", "--version"]) =>
        {
            None
        }
        _ if has(&["-i", "--in"]) => Some("bake"),
        _ if has(&["--ndigits"]) => Some("btk"),
        Some(first) if first.starts_with('-') => Some("serve"),
        // Any other bare word is more likely a slip in a subcommand, for which clap has a hint.
        Some(first) => (first.contains(['.', '/', '\\']) || Path::new(&words[0]).exists()).then_some("convert"),
    }
}

impl Bake {
    pub fn is_of_one_file(&self) -> bool {
        self.inputs.len() + self.r#in.len() == 1 && !self.inputs.iter().chain(&self.r#in).any(|path| path.is_dir())
    }
}

impl Btk {
    /// Moves the output of `btk INPUT OUTPUT` to `--out`. Returns whether there was one.
    pub fn take_output(&mut self) -> Result<bool> {
        match (self.files.len(), &self.places.out) {
            (1, _) | (_, Some(_)) => Ok(false),
            (2, None) => {
                self.places.out = self.files.pop();
                Ok(true)
            }
            _ => {
                Err(Error::option("there are more files than an input and its output; for many inputs, give --out DIR"))
            }
        }
    }
}
