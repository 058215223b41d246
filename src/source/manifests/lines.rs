//! Where each field of a document is written.

use std::collections::BTreeMap;

use serde_saphyr::granit_parser::{Event, Parser};

/// Deeper fields are reported on their parent's line.
const DEEPEST: usize = 8;

/// By dotted path, such as `spec.channel` or `items.0.kind`. The document itself is `""`.
#[derive(Debug, Clone, Default)]
pub(super) struct Lines(BTreeMap<String, Field>);

#[derive(Debug, Clone)]
struct Field {
    line: usize,
    /// A scalar as it is written: `4.10` is not the same channel as `4.1`.
    text: Option<String>,
}

enum Level {
    Mapping { key: Option<(String, usize)> },
    Sequence { index: usize },
}

impl Lines {
    /// The text has been parsed once already, so an error only ends the table early.
    pub fn of(text: &str, lines_before: usize) -> Self {
        let mut fields =
            BTreeMap::from([(String::new(), Field { line: lines_before + 1, text: None })]);
        let mut levels: Vec<Level> = Vec::new();
        for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
            let mut line = lines_before + span.start.line();
            let text = event.scalar().map(|(text, _)| text.to_owned());
            let opened = match event {
                Event::MappingStart(..) => Some(Level::Mapping { key: None }),
                Event::SequenceStart(..) => Some(Level::Sequence { index: 0 }),
                Event::Scalar(..) | Event::Alias(..) => None,
                Event::MappingEnd | Event::SequenceEnd => {
                    levels.pop();
                    levels.last_mut().into_iter().for_each(Level::advance);
                    continue;
                }
                _ => continue,
            };
            match levels.last_mut() {
                Some(Level::Mapping { key: key @ None }) if opened.is_none() => {
                    *key = Some((text.unwrap_or_default(), line));
                    continue;
                }
                Some(Level::Mapping { key: Some((_, key_line)) }) => line = *key_line,
                _ => {}
            }
            if levels.len() <= DEEPEST {
                let path: Vec<String> = levels.iter().map(Level::step).collect();
                fields.insert(path.join("."), Field { line, text });
            }
            match opened {
                Some(level) => levels.push(level),
                None => levels.last_mut().into_iter().for_each(Level::advance),
            }
        }
        Self(fields)
    }

    /// The line of the field, or of the nearest parent that is written out.
    pub fn line(&self, mut path: &str) -> usize {
        loop {
            match self.0.get(path) {
                Some(field) => return field.line,
                None if path.is_empty() => return 1,
                None => path = path.rsplit_once('.').map_or("", |(parent, _)| parent),
            }
        }
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.0.get(path)?.text.as_deref()
    }

    /// The same table for one part of the document.
    pub fn under(&self, path: &str) -> Self {
        let prefix = format!("{path}.");
        let inner = self.0.range(prefix.clone()..).map_while(|(path, field)| {
            Some((path.strip_prefix(&prefix)?.to_owned(), field.clone()))
        });
        Self(inner.chain([(String::new(), Field { line: self.line(path), text: None })]).collect())
    }

    pub fn of_spec(&self) -> BTreeMap<String, usize> {
        self.under("spec").0.into_iter().map(|(path, field)| (path, field.line)).collect()
    }
}

impl Level {
    fn advance(&mut self) {
        match self {
            Self::Mapping { key } => *key = None,
            Self::Sequence { index } => *index += 1,
        }
    }

    fn step(&self) -> String {
        match self {
            Self::Mapping { key } => key.as_ref().map(|(key, _)| key.clone()).unwrap_or_default(),
            Self::Sequence { index } => index.to_string(),
        }
    }
}
