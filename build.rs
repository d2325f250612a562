//! Embeds the built-in assignments. It watches their folders, so a new case is never missed.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const BUILT_IN: [&str; 2] = ["lab6", "project6"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo::error=exerciser needs Unix, so build it in WSL: https://aka.ms/wsl");
        return Ok(());
    }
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
                let (path, inner) = (entry.path(), entry.path().strip_prefix(&folder)?);
                writeln!(code, "({inner:?}, include_bytes!({path:?})),")?;
            }
        }
        code.push_str("]),\n");
    }
    code.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("assignments.rs"), code)?)
}
