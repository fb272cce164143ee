//! Embeds every `.sql` file of `migrations/` and `queries/`, so that adding one changes no Rust.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    for (folder, list) in
        [("migrations", "migrations.rs"), ("queries", "reports.rs"), ("queries/include", "includes.rs")]
    {
        println!("cargo::rerun-if-changed={folder}");
        fs::write(out.join(list), embed(&root.join(folder))?)?;
    }
    Ok(())
}

/// A Rust slice of `(name, text)`, in order of name.
fn embed(folder: &Path) -> io::Result<String> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "sql"));
    files.sort();
    let row = |file: &PathBuf| format!("({:?}, include_str!({file:?})),", file.file_stem().unwrap_or_default());
    Ok(format!("&[{}]", files.iter().map(row).collect::<String>()))
}
