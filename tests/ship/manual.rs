//! The README and the docs: every command parses, the offline ones run and print what is shown, and
//! links lead somewhere.

use std::fs;
use std::path::PathBuf;

use clap::Parser;
use kubectl_olm::cli::Cli;
use regex::Regex;

use crate::sandbox::{PROGRAM, Sandbox, root, run};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "CONTRIBUTING.md"].map(|name| root().join(name)));
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The calls of the plugin in a line of shell, each with the program as its first word.
pub fn invocations(line: &str) -> Vec<Vec<String>> {
    let call = r"(?:\b(?:kubectl|oc) olm|cargo run (?:-\S+ )*--) ((?:'[^']*'|[^|&;>)#'`])*)";
    let call = Regex::new(call).unwrap();
    let words = call.captures_iter(line).map(|found| {
        let words = shlex::split(found[1].trim_end_matches(" 2")).unwrap();
        ["kubectl-olm".into()].into_iter().chain(words).collect()
    });
    words.collect()
}

/// A line of a code block, and in a `console` block the output below it.
struct Example {
    line: String,
    shown: Vec<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let mut found: Vec<Example> = Vec::new();
    for block in page.replace("\\\n", " ").split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        for line in body.lines() {
            match (language, line.strip_prefix("$ ")) {
                ("console", None) => found.last_mut().unwrap().shown.push(line.into()),
                ("console" | "sh" | "bash" | "yaml", _) if !line.trim().starts_with('#') => {
                    found.push(Example { line: line.into(), shown: Vec::new() });
                }
                _ => {}
            }
        }
    }
    found
}

fn is_offline(words: &[String], sandbox: &Sandbox) -> bool {
    let after = |word: &str| words.windows(2).find(|pair| pair[0] == word).map(|pair| &pair[1]);
    // A missing example must fail, not be passed over.
    let is_here = |path: &String| path.starts_with("examples/") || sandbox.path(path).exists();
    match words[1].as_str() {
        "version" => true,
        "completion" => words[2] != "install",
        "lint" => is_here(&words[2]) && after("--against").is_none_or(is_here),
        "explain" if words[2].contains(|c: char| c == ' ' || c.is_uppercase()) => true,
        "explain" if words[2] == "codes" || words[2].contains('-') && !words[2].contains('/') => {
            true
        }
        _ => after("--from").or(after("--dir")).is_some_and(is_here),
    }
}

/// The first of the shown lines that is not in the output, in order. `...` stands for any lines.
fn first_missing<'a>(shown: &'a [String], output: &str) -> Option<&'a String> {
    let mut lines = output.lines();
    let mut shown = shown.iter().filter(|line| !["", "...", "…"].contains(&line.trim()));
    shown.find(|shown| !lines.any(|line| line == *shown))
}

#[test]
fn commands_parse_and_the_offline_ones_print_what_is_shown() {
    let (mut faults, mut ran) = (Vec::new(), 0);
    for (path, page) in pages() {
        let sandbox = Sandbox::new();
        for Example { line, shown } in examples(&page) {
            let mut fault = |why: String| faults.push(format!("{}: {line}\n{why}", path.display()));
            for words in invocations(&line) {
                if let Some(why) = Cli::try_parse_from(&words).err().filter(|why| why.use_stderr())
                {
                    fault(why.to_string());
                } else if is_offline(&words, &sandbox) {
                    ran += 1;
                    let run = run(sandbox.command(PROGRAM).args(&words[1..]));
                    if !matches!(run.code, Some(0 | 1)) || run.stderr.starts_with("error:") {
                        fault(run.stderr);
                    } else if let Some(missing) = first_missing(&shown, &(run.stdout + &run.stderr))
                    {
                        fault(format!("does not print: {missing}"));
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    eprintln!("ran {ran} commands");
    assert!(ran >= 15, "only {ran} offline commands were found");
}

#[test]
fn links_lead_to_files_and_headings_and_the_readme_lists_every_page() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let mut faults = Vec::new();
    for (path, page) in pages() {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.starts_with(root().join("docs")) && !readme.contains(&format!("(docs/{name}")) {
            faults.push(format!("the README does not list {name}"));
        }
        for found in link.captures_iter(&page) {
            let target = path.with_file_name(if found[1].is_empty() { name } else { &found[1] });
            let text = fs::read_to_string(&target).unwrap_or_default();
            let mut headings = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            let has_heading = found.get(2).is_none_or(|id| headings.any(|h| h == id.as_str()));
            if !target.exists() || !has_heading {
                faults.push(format!("{name}: broken link {}", &found[0]));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
