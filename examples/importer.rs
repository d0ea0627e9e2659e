//! An engine's importer: it turns a glTF into the engine's own asset, and parses no JSON.
//!
//! Run it with `cargo run --example importer -- samples/ember.glb`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use framekiln::{
    Bake, BakeOptions, BakedModel, Budget, ClipEntry, Format, LoadedModel, PartEntry, Source, WarningCode,
};

/// What the engine keeps.
struct Character {
    faces: Vec<[u32; 3]>,
    uvs: Vec<[f32; 2]>,
    parts: Vec<PartEntry>,
    clips: Vec<ClipEntry>,
    /// By frame and vertex, as a vertex buffer has them.
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    /// By frame and joint, to attach things to.
    joint_matrices: Vec<[f32; 16]>,
}

fn main() -> ExitCode {
    let path = std::env::args_os().nth(1).map_or_else(|| "samples/ember.glb".into(), PathBuf::from);
    let Err(error) = import(&path) else { return ExitCode::SUCCESS };
    eprintln!("{} cannot be imported ({})", error.file().unwrap_or("the model"), error.code().name());
    eprintln!("  where: {}", error.place().unwrap_or("as a whole"));
    eprintln!("  why: {}", error.reason());
    ExitCode::FAILURE
}

fn import(path: &Path) -> framekiln::Result<()> {
    let budget = Budget::default();
    let source = Source::from_path(path, None, &budget)?;
    let model = LoadedModel::load(&source, &BakeOptions::default(), &budget)?;
    for warning in model.warnings() {
        // This engine draws with its own textures, so one that cannot be baked does not matter to it.
        if warning.kind != WarningCode::TextureUnusable {
            eprintln!("warning: {warning}");
        }
    }

    let options = BakeOptions { fps: 30.0, normals: Some(true), uvs: true, ..BakeOptions::default() };
    describe(&read_character(&BakedModel::from_model(&model, &options, &budget)?)?);

    // An export needs no second load.
    let options = BakeOptions { fps: 10.0, format: Format::Vat, ..BakeOptions::default() };
    let mut crowd_asset = Vec::new();
    Bake::from_model(&model, &options, &budget)?.into_prepared().write(&mut crowd_asset)?;
    println!("for crowds: a vertex animation texture of {} bytes", crowd_asset.len());
    Ok(())
}

fn read_character(bake: &BakedModel) -> framekiln::Result<Character> {
    let vertices = bake.vertex_count();
    let joints = bake.joints().len();
    let frames = bake.frame_count();
    let mut character = Character {
        faces: bake.faces().to_vec(),
        uvs: bake.uvs(),
        parts: bake.parts(),
        clips: bake.animation_clips(),
        positions: vec![[0.0; 3]; frames * vertices],
        normals: vec![[0.0; 3]; frames * vertices],
        joint_matrices: vec![[0.0; 16]; frames * joints],
    };
    let mut sampler = bake.sampler();
    for frame in 0..frames {
        sampler.positions(frame, &mut character.positions[frame * vertices..][..vertices])?;
        sampler.normals(frame, &mut character.normals[frame * vertices..][..vertices])?;
        sampler.joint_matrices(frame, &mut character.joint_matrices[frame * joints..][..joints])?;
    }
    Ok(character)
}

fn describe(character: &Character) {
    println!("{} vertices, {} faces", character.uvs.len(), character.faces.len());
    for part in &character.parts {
        println!("part {:?}: {} faces", part.name, part.face_count);
    }
    for clip in &character.clips {
        println!("clip {:?}: frames {} to {}, at {} fps", clip.name, clip.start_frame, clip.end_frame, clip.fps);
    }
}
