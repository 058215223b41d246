//! Divides text into parts that parse independently.

use super::{Data, Dialect, Node, ReadError, ReadErrorKind, json, line_after, yaml};

/// One YAML document, or a run of JSON values.
#[derive(Debug, Clone, Copy)]
pub struct Section<'a> {
    pub text: &'a str,
    /// The line of its file on which it starts.
    pub line: u32,
}

/// Splits at `---` and `...`, and where `kubectl get -o yaml >> file` started again without either.
pub fn sections(text: &str) -> Vec<Section<'_>> {
    const FIRST_KEYS: [&str; 2] = ["apiVersion:", "kind:"];
    let mut sections = Vec::new();
    let (mut start, mut first_line, mut offset) = (0, 1, 0);
    let (mut has_content, mut has_ended, mut has_key) = (false, false, [false; FIRST_KEYS.len()]);
    for (line, number) in text.split_inclusive('\n').zip(1..=u32::MAX) {
        let key = FIRST_KEYS.iter().position(|key| line.starts_with(key));
        if has_ended || (has_content && is_marker(line, "---")) || key.is_some_and(|k| has_key[k]) {
            sections.push(Section { text: &text[start..offset], line: first_line });
            (start, first_line, has_content, has_key) = (offset, number, false, Default::default());
        }
        has_content = has_content || !(line.trim().is_empty() || line.starts_with(['#', '%']));
        has_ended = is_marker(line, "...");
        key.into_iter().for_each(|key| has_key[key] = true);
        offset += line.len();
    }
    sections.push(Section { text: &text[start..], line: first_line });
    sections
}

fn is_marker(line: &str, marker: &str) -> bool {
    let rest = line.strip_prefix(marker);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\n']))
}

/// Whether it starts like JSON. YAML in flow style does too.
pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

impl<'a> Section<'a> {
    /// Its documents, without an empty one. After an error there are no more.
    pub fn documents(self) -> Vec<Result<Node<'a>, ReadError>> {
        let as_json = if is_json(self.text) { self.json_values() } else { Vec::new() };
        match as_json.last() {
            Some(Ok(_)) => return as_json,
            Some(Err(error)) if error.kind == ReadErrorKind::Limit => return as_json,
            _ => {}
        }
        match self.yaml() {
            Ok(Node { data: Data::Null, .. }) => Vec::new(),
            // The parser that read further had the right format.
            Err(error) if matches!(as_json.last(), Some(Err(json)) if json.line >= error.line) => {
                as_json
            }
            Err(_) if as_json.len() > 1 => as_json,
            document => vec![document],
        }
    }

    pub fn yaml(self) -> Result<Node<'a>, ReadError> {
        if self.text.contains('\0') {
            return Err(ReadError::syntax(self.line, "not UTF-8 text: it has a NUL byte"));
        }
        let document = yaml::parse(self.text, self.line, Dialect::General)?;
        match document.surplus_line {
            Some(line) => Err(ReadError::syntax(line, "not valid YAML: text follows the document")),
            None => Ok(document.root),
        }
    }

    fn json_values(self) -> Vec<Result<Node<'a>, ReadError>> {
        let (mut rest, mut line) = (self.text.as_bytes(), self.line);
        let mut values = Vec::new();
        loop {
            let (blank, value) = rest.split_at(rest.len() - rest.trim_ascii_start().len());
            if value.is_empty() {
                return values;
            }
            line = line_after(line, blank);
            match json::parse(value, line, Dialect::General) {
                Ok((node, length)) => {
                    values.push(Ok(node));
                    (line, rest) = (line_after(line, &value[..length]), &value[length..]);
                }
                Err(json::JsonError::Incomplete(error) | json::JsonError::Invalid(error)) => {
                    values.push(Err(error));
                    return values;
                }
            }
        }
    }
}
