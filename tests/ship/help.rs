//! Every command's help.

use clap::{Command, CommandFactory, Parser};
use kubectl_olm::cli::Cli;

use crate::manual::invocations;
use crate::sandbox::{Sandbox, root};

/// Each command with the words that lead to it, the root first.
fn commands(path: String, command: &Command) -> Vec<(String, Command)> {
    let below = command.get_subcommands();
    let below = below.flat_map(|sub| commands(format!("{path} {}", sub.get_name()), sub));
    [(path.clone(), command.clone())].into_iter().chain(below).collect()
}

#[test]
fn help_reads_kubectl_olm_fits_80_columns_and_has_examples_that_parse() {
    let sandbox = Sandbox::new();
    let mut faults = Vec::new();
    for (path, _) in commands(String::new(), &Cli::command()) {
        for flag in ["-h", "--help"] {
            let help = sandbox.olm(&format!("{path} {flag}")).stdout;
            assert!(help.contains(&format!("Usage: kubectl olm{path} ")), "{help}");
            let long = help.lines().filter(|line| line.chars().count() > 80);
            faults.extend(long.map(|line| format!("too wide: {line}")));

            let examples = help.split_once("\nExamples:\n").unwrap_or_default().1;
            let examples = Vec::from_iter(examples.lines().take_while(|line| !line.is_empty()));
            if !examples.iter().any(|line| line.contains(&format!("kubectl olm{path}"))) {
                faults.push(format!("no example:{path}"));
            }
            for line in examples {
                // clap wraps an example that is too wide, which breaks it for pasting.
                if !line.contains("kubectl ") {
                    faults.push(format!("wrapped example:{path}: {line}"));
                }
                let without_remark = line.trim().split("  ").next().unwrap();
                let errors = invocations(without_remark).into_iter().map(Cli::try_parse_from);
                faults.extend(errors.filter_map(Result::err).map(|why| format!("{line}: {why}")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_command_prints_json_and_yaml_and_is_in_the_manual() {
    let manual = std::fs::read_to_string(root().join("docs/commands.md")).unwrap();
    let all = commands(String::new(), &Cli::command());
    for (path, command) in all.iter().filter(|(_, command)| !command.has_subcommands()) {
        let output = command.get_arguments().find(|arg| arg.get_short() == Some('o'));
        let formats = output.map(|arg| arg.get_possible_values()).unwrap_or_default();
        for format in ["json", "yaml"] {
            assert!(formats.iter().any(|value| value.get_name() == format), "{path} -o {format}");
        }
        assert!(manual.contains(&format!("kubectl olm{path}")), "docs/commands.md lacks{path}");
    }
    for (path, command) in &all {
        for flag in command.get_arguments().filter_map(|arg| arg.get_long()) {
            assert!(manual.contains(&format!("--{flag}")), "docs/commands.md lacks{path} --{flag}");
        }
    }
}
