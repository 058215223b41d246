//! The `Label:  value` lines that a description consists of.

/// A label, and all that is printed under it.
#[derive(Debug, Clone, Copy)]
pub struct Labeled<'a> {
    pub label: &'a str,
    /// The rest of its line.
    pub value: &'a str,
    /// The lines up to the next label of the same depth: its fields, its items or more of its value.
    pub below: &'a [&'a str],
    indent: usize,
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The label at the very start of a line, and its value.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.split_once(':')?;
    let is_label = match label.contains(' ') {
        true => {
            label.split(' ').all(|word| word.starts_with(|c: char| c.is_uppercase() || c == '-'))
        }
        false => !label.is_empty(),
    };
    (is_label && (value.is_empty() || value.starts_with([' ', '\t'])))
        .then(|| (label, value.trim()))
}

pub fn at_indent<'a>(
    lines: &'a [&'a str],
    depth: usize,
    is_label: impl Fn(&str) -> bool,
) -> Vec<Labeled<'a>> {
    let mut found = Vec::new();
    let mut end = lines.len();
    for (index, line) in lines.iter().enumerate().rev().filter(|(_, line)| indent(line) == depth) {
        if let Some((label, value)) = split(&line[depth..]).filter(|(label, _)| is_label(label)) {
            found.push(Labeled { label, value, below: &lines[index + 1..end], indent: depth });
            end = index;
        }
    }
    found.reverse();
    found
}

impl<'a> Labeled<'a> {
    pub fn fields(&self) -> Vec<Labeled<'a>> {
        at_indent(self.below, self.indent + 2, |_| true)
    }

    /// Its value and the lines below it, trimmed and without the blank ones.
    pub fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let lines = std::iter::once(self.value).chain(self.below.iter().map(|line| line.trim()));
        lines.filter(|line| !matches!(*line, "" | "<none>" | "<nil>"))
    }

    pub fn text(&self) -> String {
        self.lines().collect::<Vec<_>>().join("\n")
    }

    /// An item of a list of strings, which has no label.
    pub fn of_text(value: &'a str) -> Self {
        Self { label: "", value, below: &[], indent: 0 }
    }
}
