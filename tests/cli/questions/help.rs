//! `--help`, completions and man pages.

use super::{harbor, run, saved_reports};
use crate::support::Sandbox;

pub fn commands() -> Vec<String> {
    let help = run(&Sandbox::new(), "--help").ok().stdout;
    let section = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = section.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<String> = names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect();
    assert!(commands.contains(&"query".to_owned()), "{help}");
    commands
}

/// The command lines at the end of a command's help, without `relhist`.
pub fn examples(command: &str) -> Vec<String> {
    let help = run(&Sandbox::new(), &format!("{command} --help")).ok().stdout;
    let section = help.lines().skip_while(|line| !line.starts_with("Example"));
    section.filter_map(|line| Some(line.split_once("relhist ")?.1.to_owned())).collect()
}

#[test]
fn every_command_has_an_example() {
    for command in commands() {
        assert!(examples(&command).iter().any(|example| example.contains(&command)), "{command}");
    }
}

#[test]
fn every_report_has_an_example_that_runs() {
    let store = harbor();
    for report in saved_reports() {
        let examples = examples(&format!("query {report}"));
        assert!(!examples.is_empty(), "{report}");
        // The tests of git run the examples that need a repository.
        let header = store.run(&["query", &report, "--show-sql"]).ok().stdout;
        let needs_git =
            header.lines().take_while(|line| !line.contains("@section")).any(|line| line == "-- @needs git");
        for example in examples {
            run(&store, &example).fails(i32::from(needs_git));
        }
    }
}

#[test]
fn completions_know_commands_reports_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().run(&["completions", shell]).ok().stdout;
        assert!(script.contains("ingest") && script.contains("after-run"), "{shell}");
        // clap completes no positional values in PowerShell.
        assert!(script.contains("upgrade-gaps") || shell == "powershell", "{shell}");
    }
}

#[test]
fn every_command_has_a_man_page() {
    let empty = Sandbox::new();
    assert!(run(&empty, "man").ok().stdout.contains(".TH relhist 1"));
    run(&empty, "man --dir pages").ok();
    for command in commands() {
        assert!(empty.path(&format!("pages/relhist-{command}.1")).exists(), "{command}");
    }
}
