//! Supplies the subcommand that was left out, as in `framekiln a.glb` or `framekiln --in a.glb`.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::{Arg, Command};

/// Puts the subcommand that `words` name or imply directly after the program's name, which is the first word.
///
/// Words that imply no subcommand are returned unchanged, for clap to report.
pub fn with_subcommand_first(program: &Command, mut words: Vec<OsString>) -> Vec<OsString> {
    if words.is_empty() {
        return words;
    }
    let line = Line::scan(program, &words);
    if line.has_flag("-V") || line.has_flag("--version") {
        return words;
    }
    if let Some(&first) = line.positionals.first()
        && program.find_subcommand(&words[first]).is_some()
    {
        let subcommand = words.remove(first);
        words.insert(1, subcommand);
    } else if let Some(subcommand) = implied_subcommand(program, &line, &words) {
        words.insert(1, subcommand.into());
    }
    words
}

fn implied_subcommand(program: &Command, line: &Line, words: &[OsString]) -> Option<&'static str> {
    let positionals: Vec<&OsStr> = line.positionals.iter().map(|&index| words[index].as_os_str()).collect();
    let is_subcommand = |word: &OsStr| word == "help" || program.find_subcommand(word).is_some();
    // `framekiln a.glb inspect` is a mistake, and must not bake the model.
    let is_misplaced = |word: &OsStr| is_subcommand(word) && !Path::new(word).exists();
    match positionals.first() {
        Some(&first) if first == "help" => None,
        _ if positionals.iter().copied().any(is_misplaced) => None,
        // The flags of gltfextract and of btk-conv.
        _ if line.has_flag("--in") || line.has_flag("-i") => Some("bake"),
        _ if line.has_flag("--ndigits") => Some("btk"),
        Some(first) if looks_like_a_path(first) => Some("convert"),
        // Any other word is more likely a misspelt subcommand, for which clap has a hint.
        Some(_) => None,
        None if line.has_flag("-h") || line.has_flag("--help") => None,
        None => Some("serve"),
    }
}

fn looks_like_a_path(word: &OsStr) -> bool {
    word.to_string_lossy().contains(['.', '/', '\\', '*']) || Path::new(word).exists()
}

/// The words of a command line, without the values of its flags.
#[derive(Default)]
struct Line {
    /// The flags as they are spelt: `--in` or `-i`.
    flags: Vec<String>,
    /// Indices of the words that are neither a flag nor a flag's value.
    positionals: Vec<usize>,
}

impl Line {
    fn scan(program: &Command, words: &[OsString]) -> Self {
        let mut line = Self::default();
        let mut index = 1;
        while let Some(word) = words.get(index) {
            if word == "--" {
                line.positionals.extend(index + 1..words.len());
                break;
            }
            let word = word.to_string_lossy();
            match flag_in(&word) {
                Some(flag) => {
                    let has_attached_value = flag != word;
                    if !has_attached_value && takes_next_word(program, flag) {
                        index += 1;
                    }
                    line.flags.push(flag.into());
                }
                None => line.positionals.push(index),
            }
            index += 1;
        }
        line
    }

    fn has_flag(&self, wanted: &str) -> bool {
        self.flags.iter().any(|flag| flag == wanted)
    }
}

/// The flag that `word` starts with: `--out` of `--out=a.json`, and `-o` of `-oa.json`.
fn flag_in(word: &str) -> Option<&str> {
    if word.starts_with("--") {
        return word.split('=').next();
    }
    let letter = word.strip_prefix('-')?.chars().next()?;
    word.get(..'-'.len_utf8() + letter.len_utf8())
}

/// Whether the word after `flag` is its value, in `command` or in any of its subcommands.
fn takes_next_word(command: &Command, flag: &str) -> bool {
    let takes_value = |arg: &Arg| arg.get_action().takes_values() && !arg.is_require_equals_set();
    command.get_arguments().any(|arg| is_spelt(arg, flag) && takes_value(arg))
        || command.get_subcommands().any(|subcommand| takes_next_word(subcommand, flag))
}

fn is_spelt(arg: &Arg, flag: &str) -> bool {
    match flag.strip_prefix("--") {
        Some(long) => arg.get_long() == Some(long),
        None => arg.get_short().is_some_and(|short| flag.ends_with(short)),
    }
}
