//! An output's extension chooses its format.

use framekiln::{BakeOptions, Format, bake_file};

use super::*;
use crate::support::*;

fn with_inputs() -> Folder {
    Folder::with(&[("a.glb", &triangle()), ("b.btk", &lava_btk()), ("c.json", LAVA)])
}

#[test]
fn an_extension_that_names_a_format_chooses_it() {
    let folder = with_inputs();
    let cases: [(&str, &str, &[u8]); 9] = [
        ("bake a.glb -o", "walk.png", b"\x89PNG"),
        ("bake a.glb -o", "walk.GIF", b"GIF8"),
        ("bake a.glb -o", "walk.txt", b"{\"frames\""),
        ("bake a.glb -o", "walk.zip", b"{\"frames\""),
        ("btk b.btk", "sea.glb", b"glTF"),
        ("btk b.btk", "sea.btk", b"J3D1btk1"),
        ("btk c.json", "sea.json", b"{"),
        ("btk c.json", "sea.bin", b"J3D1btk1"),
        ("btk c.json --format frames -o", "frames.json", b"{"),
    ];
    for (words, output, start) in cases {
        folder.run(&format!("{words} {output}"), 0);
        assert!(folder.read(output).starts_with(start), "{words} {output}");
    }
    assert!(parse(&folder.read("frames.json"))["animations"][0]["matrices"].is_array());

    folder.run("bake a.glb -o walk.png.gz", 0);
    let mut unpacked = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(&folder.read("walk.png.gz")[..]), &mut unpacked).unwrap();
    assert_eq!(unpacked, folder.read("walk.png"));
}

#[test]
fn an_extension_that_contradicts_the_format_is_wrong_usage() {
    let folder = with_inputs();
    for words in [
        "bake a.glb --format json -o walk.png",
        "bake a.glb --format png -o walk.gif.gz",
        "bake a.glb --format vat -o walk.json",
        "btk b.btk --format frames -o sea.btk",
        "btk b.btk sea.glb --format json",
    ] {
        assert_mentions(folder.run(words, 2), &["`format`", "extension"]);
    }
    assert_eq!(folder.list("").len(), 3);
}

#[test]
fn a_folder_has_no_extension() {
    let folder = with_inputs();
    folder.run("bake a.glb -o out.png/", 0);
    folder.run("bake a.glb --format gif -o out.png", 0);
    folder.run("btk b.btk -o out.png", 0);
    assert_eq!(folder.list("out.png"), ["a_baked.gif", "a_baked.json", "b.btk.json"]);
}

#[test]
fn the_library_goes_by_the_extension_too() {
    let folder = with_inputs();
    bake_file(folder.path("a.glb"), folder.path("walk.png"), &BakeOptions::default()).unwrap();
    assert!(folder.read("walk.png").starts_with(b"\x89PNG"));
    let gif = BakeOptions { format: Format::Gif, ..BakeOptions::default() };
    assert_refused(bake_file(folder.path("a.glb"), folder.path("walk.png"), &gif), &["extension"]);
}
