//! The one printer. Results go to stdout; progress and errors go to stderr.

use std::io::{ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use clap::{ColorChoice, ValueEnum};
use serde::Serialize;

use crate::render::progress::Spinner;
use crate::render::{Page, Tone};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct OutputFlags {
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
}

/// The formats that every command has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Yaml,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    #[default]
    Text,
    Wide,
    Name,
    Json,
    Yaml,
}

/// The flags of a command that prints a table.
#[derive(Debug, clap::Args)]
pub struct TableFlags {
    /// Output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    pub output: TableFormat,
    /// Leave out the table's header
    #[arg(long)]
    pub no_headers: bool,
}

impl TableFlags {
    pub fn format(&self) -> Format {
        match self.output {
            TableFormat::Json => Format::Json,
            TableFormat::Yaml => Format::Yaml,
            TableFormat::Text | TableFormat::Wide | TableFormat::Name => Format::Text,
        }
    }
}

#[derive(Clone)]
pub struct Output {
    pub spinner: Spinner,
    width: usize,
}

impl Output {
    pub fn new(flags: &OutputFlags) -> Self {
        match flags.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
        // Long lines of prose are hard to read, however wide the terminal is.
        let width = terminal_size::terminal_size_of(std::io::stdout());
        let width = width.map_or(80, |(width, _)| usize::from(width.0).clamp(40, 110));
        Self { spinner: Spinner::default(), width }
    }

    /// Prints a value as JSON or YAML, or as the text that `draw` makes of it.
    pub fn show(
        &self,
        format: Format,
        value: &impl Serialize,
        draw: impl FnOnce(&mut Page),
    ) -> Result<()> {
        match format {
            Format::Json => self.print(&(serde_json::to_string_pretty(value)? + "\n")),
            Format::Yaml => self.print(&serde_saphyr::to_string(value)?),
            Format::Text => self.page(draw),
        }
    }

    pub fn page(&self, draw: impl FnOnce(&mut Page)) -> Result<()> {
        let mut page = Page::new(self.width);
        draw(&mut page);
        self.print(&page.finish())
    }

    /// A reader that has left, as `head` does, is no error.
    pub fn print(&self, text: &str) -> Result<()> {
        self.spinner.clear();
        let mut stdout = anstream::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write to standard output"),
        }
    }

    /// One line on stderr.
    pub fn note(&self, text: &str) {
        self.stderr(&Tone::Plain.paint(text));
    }

    /// What a long run is waiting for: a spinner on a terminal, a line in a log.
    pub fn status(&self, text: &str) {
        if std::io::stderr().is_terminal() { self.spinner.say(text) } else { self.note(text) }
    }

    pub fn error(&self, error: &anyhow::Error) {
        self.stderr(&format!(
            "{} {}",
            Tone::Bad.paint("error:"),
            Tone::Plain.paint(&format!("{error:#}"))
        ));
    }

    fn stderr(&self, line: &str) {
        self.spinner.clear();
        // With stderr gone there is nowhere left to report that.
        let _ = writeln!(anstream::stderr(), "{line}");
    }
}
