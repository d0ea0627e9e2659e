//! The page and the descriptions that the service carries.

use std::fs;

use super::get;

#[test]
fn every_file_of_the_page_is_served_under_a_strict_policy() {
    for entry in walkdir::WalkDir::new("web").into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        let name = entry.path().to_str().unwrap().replace('\\', "/");
        let answer = match name.as_str() {
            "web/index.html" => get("/"),
            "web/three/player.js" => get("/player.js"),
            // Swagger UI needs inline styles.
            "web/reference/index.html" => continue,
            _ => get(&format!("/{name}")),
        };
        assert!(answer.body == fs::read(entry.path()).unwrap(), "{name}");

        let policy = answer.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'"), "{name}");
    }
}

#[test]
fn the_published_descriptions_are_the_generated_ones() {
    let schemas = ["brk", "bpk", "btp", "bva", "bck"].map(|name| format!("schemas/{name}.schema.json"));
    for name in schemas.iter().map(String::as_str).chain(["openapi.yaml", "btk.schema.json"]) {
        let served = get(&format!("/{}", name.trim_start_matches("schemas/"))).body;
        assert!(served.len() > 1000, "{name} was not generated");
        if std::env::var_os("UPDATE_DESCRIPTIONS").is_some() {
            fs::write(name, &served).unwrap();
        }
        assert!(served == fs::read(name).unwrap(), "{name} is stale; run with UPDATE_DESCRIPTIONS=1");
    }
}
