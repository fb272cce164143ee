//! `relhist deps`

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish};

use super::console;
use super::location::{Location, open_existing};
use super::results::Results;
use crate::config::Config;
use crate::error::{Error, ErrorKind, Result};
use crate::output::{Format, Options, printable};
use crate::packages::{self, Finder, Lock, LockKind};
use crate::query::{Arguments, Report, Session};
use crate::review::{self, Reviewer, Scratch};
use crate::sources::advisories::Database;
use crate::sources::git;

/// GitHub takes 65,536 characters in a comment. This leaves room for a line of the job's own.
const COMMENT_BYTES: usize = 65_000;

/// Review what changed between two lock files, from each package's release notes and advisories
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist deps Cargo.lock --against main
  relhist deps old/package-lock.json package-lock.json --direct --notes
  relhist deps uv.lock --against HEAD~1 -o review.md --fail-on vulnerable,breaking")]
pub struct Args {
    /// The old lock file; with --against, the new one
    #[arg(value_name = "OLD|LOCKFILE")]
    first: PathBuf,

    /// The new lock file, with its packages installed
    #[arg(required_unless_present = "against", conflicts_with = "against")]
    new: Option<PathBuf>,

    /// Compare LOCKFILE with what git has for it at this revision
    #[arg(long, value_name = "REV")]
    against: Option<String>,

    /// List the changes themselves, warnings first
    #[arg(long)]
    notes: bool,

    /// List only the changes that name something in the code at this path
    #[arg(long, value_name = "PATH")]
    uses: Option<PathBuf>,

    /// Leave out the packages that only other packages ask for
    #[arg(long)]
    direct: bool,

    /// Exit with 1 if this holds for a package, whatever its verdict [repeatable]
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = ["vulnerable", "breaking", "security", "unknown"])]
    fail_on: Vec<String>,

    /// A folder or zip of OSV records, or the URL of a bucket of them [default: OSV's own]
    #[arg(long, value_name = "SOURCE")]
    advisories: Option<String>,

    /// Use only what is installed or cached
    #[arg(long)]
    offline: bool,

    #[command(flatten)]
    output: Options,
}

impl Args {
    pub fn run(self, location: &Location) -> Result<()> {
        // Whatever can be wrong with the command is found before any repository is fetched.
        let mut options = self.output.clone();
        let report = self.report(&options)?;
        if options.format()? == Format::Markdown {
            options.max_bytes.get_or_insert(COMMENT_BYTES);
        }
        if let Some(missing) = self.uses.as_ref().filter(|path| !path.exists()) {
            return Err(Error::usage("--uses: no such file or folder").at(missing.display()));
        }
        let uses = self.uses.as_ref().map(|path| ("uses".to_owned(), path.display().to_string()));
        let mut arguments = Arguments::new(&report, uses.as_slice())?;
        let [old, new] = self.locks()?;
        arguments.asked = self.asked(&old, &new);

        let (scratch, warnings) = self.review(&old, &new, location)?;
        let mut session = Session::new(open_existing(&scratch.path)?)?;
        let failure = self.failure(&mut session)?;
        let mut results = Results::new(&options, location);
        results.notes = self.notices(&old, &new);
        results.notes.extend(warnings.iter().map(|warning| format!("advisories: {warning}")));
        match results.of_report(&mut session, arguments) {
            Err(error) if error.kind != ErrorKind::PipeClosed => Err(error),
            shown => failure.map_or(shown, Err),
        }
    }

    /// The sections that this format and these flags ask for.
    fn report(&self, options: &Options) -> Result<Report> {
        let mut report = review::report()?;
        match options.format()? {
            Format::Atom => Err(Error::usage("a review is no feed; `digest` gives one")),
            format @ (Format::Markdown | Format::Html | Format::Xlsx) => {
                let packages = if format == Format::Xlsx { "packages" } else { "verdicts" };
                let shown = [packages, "advisories", "warnings", "other"];
                report.sections.retain(|query| shown.contains(&query.section.name.as_str()));
                Ok(report)
            }
            _ if self.uses.is_some() => report.only_section("uses"),
            _ if self.notes => report.only_section("notes"),
            Format::Table if !options.no_header => report.only_section("verdicts"),
            _ => report.only_section("packages"),
        }
    }

    fn locks(&self) -> Result<[Lock; 2]> {
        let (old, new) = (self.first.as_path(), self.new.as_deref().unwrap_or(&self.first));
        // One name is enough, so the other file may be a copy or a pipe.
        let (old_kind, new_kind) = match (LockKind::of(old), LockKind::of(new)) {
            (Some(old_kind), Some(new_kind)) => (old_kind, new_kind),
            (Some(kind), None) | (None, Some(kind)) => (kind, kind),
            (None, None) => {
                let cause =
                    format!("not a lock file that relhist knows by its name; it reads {}", LockKind::NAMES.join(", "));
                return Err(Error::failed(cause).at(new.display()));
            }
        };
        if old_kind.ecosystem() != new_kind.ecosystem() {
            let (old, new) = (old.display(), new.display());
            return Err(Error::usage(format!("{old} and {new} lock different kinds of packages")));
        }
        let new = Lock::read(new, new_kind).map_err(|error| error.at(new.display()))?;
        let old = match &self.against {
            Some(revision) => Lock::read_with(old, old_kind, &|path| git::file_at(path, revision))
                .map_err(|error| error.at(format_args!("{revision}:{}", old.display())))?,
            None => Lock::read(old, old_kind).map_err(|error| error.at(old.display()))?,
        };
        Ok([old, new])
    }

    fn review(&self, old: &Lock, new: &Lock, location: &Location) -> Result<(Scratch, Vec<String>)> {
        let mut bumps = packages::bumps(old, new);
        bumps.retain(|bump| !self.direct || bump.package().is_direct != Some(false));
        let config = location.config()?;
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let reviewer = Reviewer {
            ecosystem: new.kind.ecosystem(),
            is_offline: self.offline,
            finder: Finder::new(new, config.as_ref().map_or(&[], |config| &config.packages)),
            config_folder: config.as_ref().map_or(Path::new(""), Config::folder),
            advisories: Database::chosen(self.advisories.as_deref(), config.as_ref().and_then(Config::advisories))?,
            progress: &|message| spinner.set_message(printable(message).into_owned()),
        };
        reviewer.review(&bumps)
    }

    fn failure(&self, session: &mut Session) -> Result<Option<Error>> {
        if self.fail_on.is_empty() {
            return Ok(None);
        }
        let report = review::report()?.only_section("gates")?;
        let gates = session.rows(Arguments::new(&report, &[])?)?;
        let failed = gates.iter().filter(|row| self.fail_on.iter().any(|gate| *gate == row[0].text()));
        let causes: Vec<String> = failed.map(|row| format!("--fail-on {}: {}", row[0].text(), row[1].text())).collect();
        Ok((!causes.is_empty()).then(|| Error::failed(causes.join("; "))))
    }

    /// What the lock files keep the review from knowing.
    fn notices(&self, old: &Lock, new: &Lock) -> Vec<String> {
        let mut notices: Vec<String> = [old, new].iter().filter_map(|lock| lock.warning()).collect();
        notices.dedup();
        let unsure = new.packages.iter().filter(|package| self.direct && package.is_direct.is_none()).count();
        if unsure > 0 {
            let packages = console::count(unsure as i64, "package");
            notices.push(format!("--direct keeps {packages}, since {} does not say which are direct", new.kind.name()));
        }
        notices
    }

    fn asked(&self, old: &Lock, new: &Lock) -> Vec<(String, String)> {
        let shown = |path: &Path| path.display().to_string();
        let asked = [
            ("from", Some(self.against.clone().unwrap_or_else(|| shown(&old.path)))),
            ("to", Some(shown(&new.path))),
            ("uses", self.uses.as_deref().map(shown)),
            ("direct", self.direct.then(|| "yes".to_owned())),
        ];
        asked.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}
