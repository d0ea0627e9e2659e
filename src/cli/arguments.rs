//! The subcommands and their flags.

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::builder::BoolishValueParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use super::implied;
use crate::server::Settings;
use crate::{BakeOptions, BtkOptions, Limits, PackOptions, UnpackOptions};

/// Bakes animated glTF models into integer vertex frames, and converts J3D animations to JSON and back.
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
    /// Convert a BTK, BRK, BPK, BTP, BVA or BCK to JSON and back, or a BTK to glTF and back.
    Btk(Btk),
    /// Take the animations out of an archive, as JSON.
    Unpack(Unpack),
    /// Put files into a copy of an archive.
    Pack(Pack),
    /// Describe a model, an animation or an archive, and check that an animation fits its model.
    Inspect(Inspect),
    /// Convert each file by its content, beside itself. The word `convert` may be left out.
    Convert(Convert),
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
    /// An input, as gltfextract spells it.
    #[arg(id = "in", short = 'i', long = "in", value_name = "INPUT")]
    pub flagged_inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub paths: Paths,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    pub options: BakeOptions,
    #[command(flatten)]
    pub added: AddedClips,
    /// Whether `--format` was typed, and is not merely at its default.
    #[arg(skip)]
    pub is_format_given: bool,
}

#[derive(Args)]
pub struct AddedClips {
    /// Add the clips of this glTF, .vrma, zip or folder, retargeting them if their rig is another.
    #[arg(long, value_name = "PATH", help_heading = "Choosing")]
    pub clips_from: Vec<PathBuf>,
}

#[derive(Args)]
#[command(mut_args = switch, override_usage = "framekiln btk [OPTIONS] INPUT [OUTPUT]\n       framekiln btk [OPTIONS] INPUT... --out DIR")]
pub struct Btk {
    /// An input and its output, which unless given is INPUT.json or INPUT.btk; with --out, any files or folders.
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub paths: Paths,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    pub options: BtkOptions,
    #[command(flatten)]
    pub checked: CheckedAgainst,
}

#[derive(Args)]
pub struct CheckedAgainst {
    /// Check J3D animations against this BMD, BDL or BMT, or against the models in this archive.
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_args = switch)]
pub struct Unpack {
    /// RARC archives, or folders of them; `-` is standard input.
    #[arg(required = true, value_name = "ARCHIVE")]
    pub archives: Vec<PathBuf>,
    /// The folder or zip to write, by default named after the archive; for many archives, the folder of their folders.
    #[arg(short, long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    pub options: UnpackOptions,
}

#[derive(Args)]
#[command(mut_args = switch)]
pub struct Pack {
    /// The RARC archive to start from. It is not changed.
    pub archive: PathBuf,
    /// JSON or binary files, folders or zips, which replace the members of those paths.
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The new archive, or a folder for it. `-` is standard output.
    #[arg(short, long, value_name = "PATH")]
    pub out: PathBuf,
    #[command(flatten)]
    pub reporting: Reporting,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    pub options: PackOptions,
    #[command(flatten)]
    pub checked: CheckedAgainst,
}

#[derive(Args)]
#[command(mut_args = switch)]
pub struct Convert {
    /// Models, J3D animations, their JSON, and archives.
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

#[derive(Args)]
pub struct Overwrite {
    /// Replace a file that framekiln did not write, and keep no backup of one that may have been edited. An input is never replaced.
    #[arg(long)]
    pub force: bool,
}

#[derive(Args, Default)]
pub struct Paths {
    /// The output; for many inputs, their folder. `-` is standard output.
    #[arg(short, long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Allow side files anywhere under this folder.
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args, Default)]
pub struct Reporting {
    /// List each input's result in this JSON file.
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_args = switch, allow_negative_numbers = true)]
pub struct Inspect {
    /// A model, a J3D animation or an archive; `-` is standard input.
    pub file: PathBuf,
    /// Print JSON, not a table.
    #[arg(long)]
    pub json: bool,
    /// Allow side files anywhere under this folder.
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    #[command(flatten)]
    pub options: BakeOptions,
    #[command(flatten)]
    pub added: AddedClips,
    #[command(flatten)]
    pub checked: CheckedAgainst,
}

/// Lets every switch be `--pretty` as well as `--legacy=false`. A switch with the value name `BOOL` has no default.
fn switch(mut arg: Arg) -> Arg {
    let is_optional = arg.get_value_names().is_some_and(|names| names == ["BOOL"]);
    if !is_optional && !matches!(arg.get_action(), ArgAction::SetTrue) {
        return arg;
    }
    if !is_optional && arg.get_default_values().is_empty() {
        arg = arg.default_value("false").hide_default_value(true);
    }
    arg.action(ArgAction::Set)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
        .value_parser(BoolishValueParser::new())
        .value_name("BOOL")
        .hide_possible_values(true)
}

impl Arguments {
    /// Parses the process's arguments. The error may also be a request for help or for the version.
    pub fn from_environment() -> Result<Self, clap::Error> {
        let program = Self::command();
        let words = implied::with_subcommand_first(&program, std::env::args_os().collect());
        let matches = program.try_get_matches_from(words)?;
        let mut arguments = Self::from_arg_matches(&matches)?;
        if let (Command::Bake(bake), Some((_, flags))) = (&mut arguments.command, matches.subcommand()) {
            bake.is_format_given = flags.value_source("format") == Some(ValueSource::CommandLine);
        }
        Ok(arguments)
    }

    pub fn limits(&self) -> Limits {
        Limits {
            max_decoded: self.max_decoded.as_u64(),
            max_work: self.max_work as u64,
            max_output: self.max_output.as_u64(),
        }
    }
}
