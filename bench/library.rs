//! Times jobs through the library, from a file to a sink, and prints the rows of a Markdown table.
//!
//! `cargo bench --bench library -- [GLB, SZS or FOLDER...]`. A folder after a model has clips to retarget to it; any
//! other folder has J3D animations. Without files it takes the samples.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use framekiln::{Bake, BakeOptions, BtkOptions, Budget, Format, PackOptions, Prepared, Result, Source, UnpackOptions};

const SAMPLES: [&str; 2] = ["samples/ember.glb", "samples/pond.szs"];
const ADDED_MEMBER: &str = "samples/lava.btk.json";
// A job is repeated at least `LEAST_RUNS` times, and then until either of the other two is reached.
const LEAST_RUNS: usize = 3;
const MOST_RUNS: usize = 31;
const MOST_TIME: Duration = Duration::from_millis(1500);

fn main() -> Result<()> {
    // Cargo adds the word `--bench`.
    let mut paths: Vec<_> = std::env::args_os().skip(1).filter(|word| word != "--bench").map(PathBuf::from).collect();
    if paths.is_empty() {
        paths.extend(SAMPLES.map(PathBuf::from));
    }
    println!("| input | job | ms |");
    let mut previous_model = None;
    for path in &paths {
        let is_model = path.extension().is_some_and(|extension| extension == "glb");
        match previous_model {
            _ if is_model => time_bakes(path)?,
            Some(model) if path.is_dir() => time_retargeting(model, path)?,
            None if path.is_dir() => time_animations(path)?,
            _ => time_archive(path)?,
        }
        previous_model = is_model.then_some(path);
    }
    Ok(())
}

fn time_bakes(model: &Path) -> Result<()> {
    let in_format = |format| BakeOptions { format, ..BakeOptions::default() };
    let jobs = [
        ("default", BakeOptions::default()),
        ("png", in_format(Format::Png)),
        ("gif", in_format(Format::Gif)),
        ("bones", in_format(Format::Bones)),
        ("vat", in_format(Format::Vat)),
        ("max_faces=2000", BakeOptions { max_faces: Some(2000), ..BakeOptions::default() }),
    ];
    for (name, options) in jobs {
        time(model, name, || run(model, |source, budget| Ok(Bake::new(source, &options, budget)?.into_prepared())))?;
    }
    Ok(())
}

fn time_retargeting(model: &Path, clips: &Path) -> Result<()> {
    let options = BakeOptions { format: Format::Bones, ..BakeOptions::default() };
    let retarget = |source: &mut Source, budget: &Budget| {
        source.add_clips_from_path(clips, None, budget)?;
        Ok(Bake::new(source, &options, budget)?.into_prepared())
    };
    time(clips, "retargeted, as bones", || run(model, retarget))
}

/// One file after the other, on one thread.
fn time_animations(folder: &Path) -> Result<()> {
    let files = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    let convert = |source: &mut Source, budget: &Budget| framekiln::convert_btk(source, &BtkOptions::default(), budget);
    time(folder, &format!("{} animations", files.len()), || files.iter().try_for_each(|file| run(file, convert)))
}

/// Adding a file makes `pack` compress the whole archive again.
fn time_archive(archive: &Path) -> Result<()> {
    let unpack = |source: &mut Source, budget: &Budget| framekiln::unpack(source, &UnpackOptions::default(), budget);
    let pack = |source: &mut Source, budget: &Budget| {
        source.add_replacements_from_path(ADDED_MEMBER.as_ref(), budget)?;
        framekiln::pack(source, &PackOptions { add: true, ..PackOptions::default() }, budget)
    };
    time(archive, "unpack", || run(archive, unpack))?;
    time(archive, "pack", || run(archive, pack))
}

fn run(input: &Path, prepare: impl Fn(&mut Source, &Budget) -> Result<Prepared>) -> Result<()> {
    let budget = Budget::default();
    let mut source = Source::from_path(input, None, &budget)?;
    Ok(prepare(&mut source, &budget)?.write(io::sink())?)
}

/// Prints the median time of `job`.
fn time(input: &Path, name: &str, job: impl Fn() -> Result<()>) -> Result<()> {
    let began = Instant::now();
    let mut times = Vec::new();
    while times.len() < LEAST_RUNS || (times.len() < MOST_RUNS && began.elapsed() < MOST_TIME) {
        let start = Instant::now();
        job()?;
        times.push(start.elapsed());
    }
    times.sort();
    let milliseconds = times[times.len() / 2].as_secs_f64() * 1e3;
    println!("| {} | {name} | {milliseconds:.1} |", input.file_name().unwrap_or_default().display());
    Ok(())
}
