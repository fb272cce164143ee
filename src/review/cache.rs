//! Keeps the findings of each bump beside the cached repositories, so that a second review runs no git and no parser.
//!
//! It only saves time, so a file that cannot be read or written is as good as none.

use std::fs;
use std::path::PathBuf;

use super::findings::Findings;
use crate::sources::git;

pub struct Cache {
    folder: PathBuf,
    /// Another build of relhist may read the same notes differently.
    build: String,
}

/// `state` stands for all that the findings depend on, and `make` may change it. `make` also says whether its
/// findings hold for as long as that state does.
pub fn get_or_make(
    cache: Option<&Cache>,
    bump: &str,
    state: impl Fn() -> String,
    make: impl FnOnce() -> (Findings, bool),
) -> Findings {
    cache.and_then(|cache| cache.get(bump, &state())).unwrap_or_else(|| {
        let (findings, is_final) = make();
        if let Some(cache) = cache.filter(|_| is_final) {
            cache.put(bump, &state(), &findings);
        }
        findings
    })
}

impl Cache {
    pub fn open() -> Option<Self> {
        let program = std::env::current_exe().ok()?.metadata().ok()?;
        let build = format!("{} {:?}", program.len(), program.modified().ok()?);
        Some(Self { folder: git::cache_folder().ok()?.join("reviews"), build })
    }

    fn get(&self, bump: &str, state: &str) -> Option<Findings> {
        let (kept, findings): (String, Findings) = serde_json::from_slice(&fs::read(self.file(bump)).ok()?).ok()?;
        (kept == self.digest(state)).then_some(findings)
    }

    fn put(&self, bump: &str, state: &str, findings: &Findings) {
        // A file that another run has only half written is no JSON, and so is not believed.
        let write = || {
            fs::create_dir_all(&self.folder)?;
            fs::write(self.file(bump), serde_json::to_vec(&(self.digest(state), findings))?)
        };
        let _: std::io::Result<()> = write();
    }

    fn file(&self, bump: &str) -> PathBuf {
        self.folder.join(format!("{:.32}.json", blake3::hash(bump.as_bytes()).to_hex().as_str()))
    }

    fn digest(&self, state: &str) -> String {
        blake3::hash([&self.build, state].concat().as_bytes()).to_hex().to_string()
    }
}
