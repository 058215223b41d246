//! `lint` beside `opm validate`: on a folder of real catalogs, on the same content as JSON, and on
//! ten times as much of each. Fails if a target is missed.
//!
//! `KUBECTL_OLM_OPM` names the opm program. The catalog is `$KUBECTL_OLM_SHARED/data/catalogs`, with
//! one subfolder for each package. Peak memory is taken from GNU time.
#![allow(clippy::print_stdout)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use kubectl_olm::source::fbc;
use walkdir::WalkDir;

const YAML_SPEEDUP: f64 = 5.0;
const JSON_SPEEDUP: f64 = 10.0;
const MEMORY_SHARE: f64 = 0.25;

struct Run {
    seconds: f64,
    megabytes: f64,
}

fn main() -> Result<()> {
    let (Some(opm), Some(shared)) =
        (env::var_os("KUBECTL_OLM_OPM"), env::var_os("KUBECTL_OLM_SHARED"))
    else {
        println!("lint was not measured: set KUBECTL_OLM_OPM and KUBECTL_OLM_SHARED");
        return Ok(());
    };
    let (opm, yaml) = (PathBuf::from(opm), Path::new(&shared).join("data/catalogs"));
    let scratch = tempfile::tempdir()?;
    let json = render_as_json(&opm, &yaml, scratch.path().join("json"))?;
    let sets = [
        ("YAML x10", multiply(&yaml, scratch.path().join("yaml-10"))?, YAML_SPEEDUP, 1),
        ("JSON x10", multiply(&json, scratch.path().join("json-10"))?, JSON_SPEEDUP, 1),
        ("YAML", yaml, YAML_SPEEDUP, 3),
        ("JSON", json, JSON_SPEEDUP, 3),
    ];

    println!("CONTENT      MB   OPM s  LINT s  SPEEDUP  OPM MB  LINT MB  SHARE");
    let mut missed = Vec::new();
    for (name, folder, target, opm_rounds) in sets {
        let theirs = median(opm_rounds, &opm, "validate", &folder)?;
        let ours = median(3, env!("CARGO_BIN_EXE_kubectl-olm").as_ref(), "lint", &folder)?;
        let (speedup, share) = (theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes);
        let size: u64 = files(&folder).filter_map(|f| f.metadata().ok()).map(|m| m.len()).sum();
        println!(
            "{name:<9} {:>5} {:>7.2} {:>7.3} {speedup:>8.1} {:>7.0} {:>8.0} {share:>6.2}",
            size / 1_000_000,
            theirs.seconds,
            ours.seconds,
            theirs.megabytes,
            ours.megabytes,
        );
        if speedup < target || share > MEMORY_SHARE {
            missed.push(name);
        }
    }
    ensure!(missed.is_empty(), "a target is missed on {}", missed.join(", "));
    Ok(())
}

/// The run of median time. Each must find the catalog valid, or it may have stopped early.
fn median(rounds: usize, program: &Path, verb: &str, folder: &Path) -> Result<Run> {
    let mut runs = Vec::new();
    for _ in 0..rounds {
        let mut command = Command::new("time");
        command.args(["-f", "%M"]).arg(program).arg(verb).arg(folder).stdout(Stdio::null());
        let started = Instant::now();
        let output = command.output().context("cannot run GNU time")?;
        let seconds = started.elapsed().as_secs_f64();
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{verb} {} failed: {stderr}", folder.display());
        let kibibytes: f64 = stderr.lines().last().unwrap_or_default().parse()?;
        runs.push(Run { seconds, megabytes: kibibytes * 1024.0 / 1e6 });
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove(rounds / 2))
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn render_as_json(opm: &Path, from: &Path, to: PathBuf) -> Result<PathBuf> {
    for package in fs::read_dir(from)? {
        let package = package?;
        let mut render = Command::new(opm);
        let output =
            render.args(["render", "-o", "json"]).arg(package.path().canonicalize()?).output()?;
        ensure!(output.status.success(), "opm render: {}", String::from_utf8_lossy(&output.stderr));
        let folder = to.join(package.file_name());
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("catalog.json"), output.stdout)?;
    }
    Ok(to)
}

/// The catalog itself, and nine copies in which each package has another name.
fn multiply(from: &Path, to: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(&to)?;
    for package in fs::read_dir(from)? {
        let folder = package?.path();
        let name = fbc::load_folder(&folder)?.packages.into_keys().next().context("no package")?;
        for (index, file) in files(&folder).enumerate() {
            let text = fs::read_to_string(file)?;
            for copy in 0..10 {
                let renamed = if copy == 0 { name.clone() } else { format!("{name}{copy}") };
                fs::write(to.join(format!("{renamed}-{index}")), text.replace(&name, &renamed))?;
            }
        }
    }
    Ok(to)
}
