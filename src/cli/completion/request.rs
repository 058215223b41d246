//! The hidden `__complete` call, which speaks cobra's protocol as kubectl and oc do: a candidate on
//! each line, with its description after a tab, and then a directive for the shell.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use clap::{Command, CommandFactory};
use clap_complete::engine::{self, ArgValueCompleter, CompletionCandidate};

use super::PROGRAM;
use super::values::ValueKind;
use crate::cli::Cli;
use crate::model::text::printable;

pub const REQUEST: &str = "__complete";

/// What the shell offers besides the candidates. The numbers are cobra's.
#[derive(Clone, Copy)]
enum Directive {
    Files = 0,
    Nothing = 4,
    Folders = 16,
}

/// The value that the cursor is in.
struct CurrentValue {
    kind: ValueKind,
    typed: String,
}

/// Answers the call, if that is what this run is. It never fails and never writes to stderr.
pub fn answer_shell() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == REQUEST)?;
    let mut words: Vec<_> = arguments.collect();
    let current = words.pop().unwrap_or_default();
    words.insert(0, PROGRAM.into());
    let (candidates, directive) = complete(&words, &current.to_string_lossy());
    let lines: String = candidates.iter().filter_map(line).collect();
    let _ = writeln!(std::io::stdout(), "{lines}:{}", directive as u8);
    Some(ExitCode::SUCCESS)
}

fn complete(before: &[OsString], current: &str) -> (Vec<CompletionCandidate>, Directive) {
    let slot = Arc::default();
    let mut command = watch_values(Cli::command(), &slot);
    let words = before.iter().cloned().chain([current.into()]).collect();
    let mut found = engine::complete(&mut command, words, before.len(), None).unwrap_or_default();
    if !current.starts_with('-') {
        found.retain(|candidate| !candidate.get_value().to_string_lossy().starts_with('-'));
    }

    let mut directive = Directive::Nothing;
    if let Some(CurrentValue { kind, typed }) = slot.get() {
        match kind {
            // The shell is better at paths: it knows `~` and variables.
            ValueKind::File => directive = Directive::Files,
            ValueKind::Folder => directive = Directive::Folders,
            _ => {
                let flag = current.strip_suffix(typed.as_str()).unwrap_or_default();
                // The line is not finished, but its `--context` and `-n` count.
                let line = Cli::command().ignore_errors(true).try_get_matches_from(before);
                let names = line.map(|line| kind.candidates(&line, typed));
                found.extend(names.into_iter().flatten().map(|name| name.add_prefix(flag)));
            }
        }
    }
    // After `--flag=`, cobra's scripts expect the value alone.
    if let Some((flag, _)) = current.split_once('=').filter(|_| current.starts_with('-')) {
        let value_of = |candidate: &CompletionCandidate| {
            let value = candidate.get_value().to_str()?.strip_prefix(flag)?.strip_prefix('=')?;
            Some(CompletionCandidate::new(value).help(candidate.get_help().cloned()))
        };
        found = found.iter().filter_map(value_of).collect();
    }
    (found, directive)
}

/// Makes each argument that has a subject fill `slot` when the engine finds the cursor in it.
fn watch_values(command: Command, slot: &Arc<OnceLock<CurrentValue>>) -> Command {
    let name = command.get_name().to_owned();
    let command = command.mut_args(|arg| {
        let Some(kind) = ValueKind::of(&name, &arg) else { return arg };
        let slot = Arc::clone(slot);
        arg.add(ArgValueCompleter::new(move |typed: &OsStr| {
            let typed = typed.to_string_lossy().into_owned();
            // The engine also offers the start of a flag to the positional argument.
            if !typed.starts_with('-') {
                slot.get_or_init(|| CurrentValue { kind, typed });
            }
            Vec::new()
        }))
    });
    command.mut_subcommands(|subcommand| watch_values(subcommand, slot))
}

fn line(candidate: &CompletionCandidate) -> Option<String> {
    let value = candidate.get_value().to_str().filter(|value| printable(value) == *value)?;
    let help = candidate.get_help().map(ToString::to_string).unwrap_or_default();
    Some(match help.lines().next() {
        Some(help) => format!("{value}\t{help}\n"),
        None => format!("{value}\n"),
    })
}
