//! Text for a terminal: wrapped, indented and coloured. Every piece is made printable here.

use owo_colors::{OwoColorize, Style};
use textwrap::core::display_width;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::model::text::printable;

/// Each colour has one meaning, and the text says the same without it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Waiting,
    Warning,
    Bad,
    Command,
}

impl Tone {
    pub fn paint(self, text: &str) -> String {
        let style = match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => Style::new().green(),
            Self::Waiting => Style::new().blue(),
            Self::Warning => Style::new().yellow(),
            Self::Bad => Style::new().red().bold(),
            Self::Command => Style::new().cyan(),
        };
        printable(text).style(style).to_string()
    }

    /// The sign that opens a line of this tone.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Good => "✓",
            Self::Waiting => "…",
            Self::Warning => "!",
            Self::Bad => "✗",
            Self::Plain | Self::Strong | Self::Faint | Self::Command => "·",
        }
    }
}

/// Colour is always written; the stream strips it where it is not wanted.
#[derive(Debug)]
pub struct Page {
    text: String,
    width: usize,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self { text: String::new(), width }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn blank(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// A line that the caller has laid out and painted. It is never wrapped.
    pub fn raw(&mut self, line: &str) {
        self.text.push_str(line.trim_end());
        self.text.push('\n');
    }

    pub fn paragraph(&mut self, indent: usize, tone: Tone, text: &str) {
        self.labelled(indent, (Tone::Plain, "", 0), tone, text);
    }

    /// A label in a column of `width`, with the text wrapped beside it. Words are never broken, so
    /// that an image or a name can be copied.
    pub fn labelled(
        &mut self,
        indent: usize,
        (label_tone, label, width): (Tone, &str, usize),
        tone: Tone,
        text: &str,
    ) {
        let label = printable(label);
        let width = if label.is_empty() { width } else { width.max(display_width(&label) + 1) };
        let options = Options::new(self.width.saturating_sub(indent + width).max(20))
            .break_words(false)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation);
        let mut lead = format!(
            "{:indent$}{}{:gap$}",
            "",
            label_tone.paint(&label),
            "",
            gap = width - display_width(&label)
        );
        for line in textwrap::wrap(&glue_commands(&printable(text)), options) {
            let line = line.replace(GLUE, " ");
            self.raw(&format!("{lead}{}", tone.paint(&line)));
            lead = " ".repeat(indent + width);
        }
    }

    /// A line that opens with the sign of its tone.
    pub fn marked(&mut self, indent: usize, tone: Tone, text_tone: Tone, text: &str) {
        self.labelled(indent, (tone, tone.mark(), 2), text_tone, text);
    }

    /// Sets a tag at the right edge of the last line, or of a line of its own if there is no room.
    pub fn at_right(&mut self, tone: Tone, tag: &str) {
        let used = self.text.lines().next_back().map_or(0, display_width);
        let room = self.width.saturating_sub(display_width(tag));
        let gap = if used + 2 <= room {
            self.text.pop();
            room - used
        } else {
            room
        };
        self.raw(&format!("{:gap$}{}", "", tone.paint(tag)));
    }

    /// Kept on one line whatever its length, so that it can be pasted.
    pub fn command(&mut self, indent: usize, command: &str) {
        self.raw(&format!("{:indent$}{}", "", Tone::Command.paint(command)));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Stands for a space at which no line may break.
const GLUE: &str = "\u{a0}";

/// Keeps what stands in backticks on one line, since it is there to be copied.
fn glue_commands(text: &str) -> String {
    let last = text.matches('`').count();
    let glued = |(index, part): (usize, &str)| match index % 2 == 1 && index < last {
        true => part.replace(' ', GLUE),
        false => part.to_owned(),
    };
    text.split('`').enumerate().map(glued).collect::<Vec<_>>().join("`")
}
