//! Embeds the built-in assignments, and a hash of the source by which stored results know their
//! harness. It watches whole folders, so a new file is never missed.

use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

const BUILT_IN: [&str; 2] = ["lab6", "project6"];

fn main() -> Result<(), Box<dyn Error>> {
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo::error=exerciser needs Unix, so build it in WSL: https://aka.ms/wsl");
        return Ok(());
    }
    println!("cargo::rustc-env=EXERCISER_SOURCE_HASH={:016x}", hash_of_source()?);
    embed_assignments()
}

fn hash_of_source() -> Result<u64, Box<dyn Error>> {
    let mut hasher = DefaultHasher::new();
    for top in ["src", "Cargo.lock"].into_iter().filter(|top| Path::new(top).exists()) {
        println!("cargo::rerun-if-changed={top}");
        for entry in walkdir::WalkDir::new(top).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                (entry.path(), fs::read(entry.path())?).hash(&mut hasher);
            }
        }
    }
    Ok(hasher.finish())
}

fn embed_assignments() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("fixtures/assignments");
    let mut code = String::from("&[\n");
    for name in BUILT_IN {
        let folder = root.join(name);
        println!("cargo::rerun-if-changed=fixtures/assignments/{name}");
        writeln!(code, "({name:?}, &[")?;
        for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
            let entry = entry?;
            let file_name = entry.file_name().to_string_lossy();
            if entry.file_type().is_file()
                && !file_name.starts_with('.')
                && !file_name.ends_with(".snap.new")
            {
                let path = entry.path();
                let inner = path.strip_prefix(&folder)?;
                writeln!(code, "({inner:?}, include_bytes!({path:?})),")?;
            }
        }
        code.push_str("]),\n");
    }
    code.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("assignments.rs"), code)?)
}
