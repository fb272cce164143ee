//! `relhist completions` and `relhist man`, both generated from the command line's definition.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use super::location::Location;
use super::query::catalog;
use super::{command_line, console};
use crate::error::{Error, Result};
use crate::query::Provenance;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:
  relhist completions bash > ~/.local/share/bash-completion/completions/relhist")]
pub struct Args {
    shell: Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  relhist man | man -l -
  relhist man --dir ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write the page, and one for each command, into this folder
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

impl Args {
    pub fn run(self, location: &Location, program: Command) -> Result<()> {
        let catalog = catalog(location, &[])?;
        let reports = catalog.all().flat_map(|(_, report)| report).filter(|it| it.provenance == Provenance::BuiltIn);
        let parameters = reports.flat_map(|report| report.parameters).map(|parameter| parameter.name);
        let flags: BTreeSet<String> = parameters.filter(|name| command_line::can_be_a_flag(name)).collect();
        // The script is shell code, so a file's name gets into it only if it is plain.
        let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let plain: Vec<String> = catalog.names().into_iter().filter(is_plain).map(str::to_owned).collect();
        let mut command = program.mut_subcommand("query", |query| {
            query
                .mut_arg("target", |target| target.value_parser(PossibleValuesParser::new(&plain)))
                .args(flags.iter().map(|name| Arg::new(name).long(name)))
        });
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "relhist", &mut script);
        if self.shell == Shell::Fish {
            // clap gives fish the values of flags only.
            let names = plain.join(" ");
            script.extend(format!("complete -c relhist -n '__fish_seen_subcommand_from query' -a '{names}'\n").bytes());
        }
        console::write(&script)
    }
}

impl ManArgs {
    pub fn run(self, program: Command) -> Result<()> {
        let Some(folder) = self.dir else {
            let mut page = Vec::new();
            Man::new(program).render(&mut page)?;
            return console::write(&page);
        };
        let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(program, &folder));
        written.map_err(|error| Error::from(error).at(folder.display()))
    }
}
