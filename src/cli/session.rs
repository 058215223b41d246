//! What every subcommand works with: the input that the flags name, and the printer.

use std::sync::Arc;

use anyhow::Result;

use super::input;
use super::output::{self, Output};
use crate::model::{Reader, Snapshot};
use crate::source::{self, Source};

pub struct Session {
    pub input: input::Flags,
    pub out: Output,
}

/// An open source and what has been read from it so far.
pub struct Study {
    pub source: Box<dyn Source>,
    pub snapshot: Snapshot,
    /// The one namespace in scope, or `None` for the whole cluster.
    pub namespace: Option<String>,
}

impl Session {
    pub fn new(input: input::Flags, output: &output::Flags) -> Self {
        Self { input, out: Output::new(output) }
    }

    /// Opens the cluster or the dump and makes the first read.
    pub fn open(&self) -> Result<Study> {
        let spinner = self.out.spinner.clone();
        let source = self.input.open(Arc::new(move |message| spinner.say(message)))?;
        let mut study = Study { source, snapshot: Snapshot::default(), namespace: None };
        self.refresh(&mut study)?;
        Ok(study)
    }

    /// Replaces the snapshot by a new first read.
    pub fn refresh(&self, study: &mut Study) -> Result<()> {
        (study.snapshot, study.namespace) = study.source.read(&self.input.scope())?;
        study.snapshot.global_namespace.clone_from(&self.input.global_namespace);
        Ok(())
    }
}

impl Study {
    /// Runs a pure view, fetching what it needs.
    pub fn view<T>(&mut self, view: impl Fn(&Reader) -> T) -> T {
        source::study(self.source.as_mut(), &mut self.snapshot, view)
    }
}
