//! Lists the files of the built studio, if there is one, for the binary to embed.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=bundle");
    let [root, out] = ["CARGO_MANIFEST_DIR", "OUT_DIR"]
        .map(|it| PathBuf::from(env::var_os(it).expect("Cargo sets it")));
    let mut entries = Vec::new();
    list(&root.join("bundle"), "", &mut entries)?;
    entries.sort();
    fs::write(out.join("bundle.rs"), format!("&[{}]", entries.concat()))
}

fn list(folder: &Path, route: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let route = format!("{route}/{name}");
        if path.is_dir() {
            list(&path, &route, entries)?;
        } else if !name.starts_with('.') {
            entries.push(format!("({route:?}, include_bytes!({path:?})),"));
        }
    }
    Ok(())
}
