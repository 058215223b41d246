//! The two small programs that kubectl and oc run to complete a plugin's arguments. krew links only
//! the plugin itself, so they are written on request.

use std::env::consts::EXE_SUFFIX;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::PROGRAM;
use super::request::REQUEST;
use crate::cli::NAME;

/// Each looks only for a shim under its own name.
const HOSTS: [&str; 2] = ["kubectl", "oc"];

#[derive(Serialize)]
pub struct InstalledShims {
    pub files: [PathBuf; 2],
    /// Why Tab will not work yet.
    pub warnings: Vec<String>,
}

pub fn install(folder: Option<&Path>, force: bool) -> Result<InstalledShims> {
    let path = env::var_os("PATH").unwrap_or_default();
    let path: Vec<_> = env::split_paths(&path).filter(|entry| entry.is_absolute()).collect();
    // Not `current_exe`: krew's link leads into a folder that is off PATH and goes with an upgrade.
    let home = path.iter().find(|entry| entry.join(format!("{PROGRAM}{EXE_SUFFIX}")).is_file());
    let folder = folder.or(home.map(PathBuf::as_path)).with_context(|| {
        format!("{PROGRAM} is not on PATH; put it there, or name a folder with --dir")
    })?;

    let (extension, script) = if cfg!(windows) {
        (".cmd", format!("@{PROGRAM} {REQUEST} %* 2>nul\r\n"))
    } else {
        // Silent even after the plugin has been uninstalled.
        ("", format!("#!/bin/sh\nexec 2>/dev/null\nexec {PROGRAM} {REQUEST} \"$@\"\n"))
    };
    let files = HOSTS.map(|host| folder.join(format!("{host}_complete-{NAME}{extension}")));
    for file in files.iter().filter(|file| !force && file.symlink_metadata().is_ok()) {
        ensure!(
            fs::read(file).is_ok_and(|held| held == script.as_bytes()),
            "{} exists and has other content; --force replaces it",
            file.display()
        );
    }
    for file in &files {
        write_program(folder, file, &script).with_context(|| {
            format!("cannot write {} (--dir names another folder)", file.display())
        })?;
    }

    let real = folder.canonicalize().ok();
    let mut warnings = Vec::new();
    if !path.iter().any(|entry| entry.canonicalize().ok() == real) {
        warnings.push(format!("Add {} to PATH, where kubectl and oc look.", folder.display()));
    }
    if home.is_none() {
        warnings.push(format!("Put {PROGRAM} on PATH, where these files look for it."));
    }
    Ok(InstalledShims { files, warnings })
}

/// By renaming, so that a link is replaced and what it leads to is not.
fn write_program(folder: &Path, file: &Path, script: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(script.as_bytes())?;
    #[cfg(unix)]
    draft.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    draft.persist(file)?;
    Ok(())
}
