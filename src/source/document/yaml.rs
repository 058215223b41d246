//! Builds a document's tree from the events of serde-saphyr's parser.
//!
//! The events give lines, and leave it to this file to read aliases, merges and scalars as Go does.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_saphyr::granit_parser::{
    ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, Span, StrInput,
};

use super::node::Member;
use super::opm_syntax::{self, SyntaxCheck};
use super::{Data, Dialect, Node, ReadError, line_after, scalar};
use crate::source::limits::{ALIAS_FACTOR, ALIASED_VALUES, DEPTH, DOCUMENT_BYTES, DOCUMENT_VALUES};

/// Each costs one more pass over the document.
const MOST_RESPELLINGS: usize = 50;

pub struct YamlDocument<'a> {
    pub root: Node<'a>,
    /// Where text goes on after the document. opm drops it silently.
    pub surplus_line: Option<u32>,
}

/// The first document of a part of a catalog.
pub fn parse_as_opm(text: &[u8], line: u32) -> Result<YamlDocument<'_>, ReadError> {
    let text = std::str::from_utf8(text).map_err(|error| {
        ReadError::syntax(line_after(line, &text[..error.valid_up_to()]), "the text is not UTF-8")
    })?;
    parse(text, line, Dialect::Opm)
}

/// The first document of `text`, which starts on `line`.
pub(super) fn parse(
    text: &str,
    line: u32,
    dialect: Dialect,
) -> Result<YamlDocument<'_>, ReadError> {
    let (mut text, hidden_breaks) = opm_syntax::with_plain_breaks(text);
    let mut passes = 0;
    loop {
        let (document, respelled) = match &text {
            Cow::Borrowed(text) => YamlBuilder::new(text, line, &hidden_breaks, dialect).document(),
            Cow::Owned(text) => {
                let (document, respelled) =
                    YamlBuilder::new(text, line, &hidden_breaks, dialect).document();
                let own = |d: YamlDocument| YamlDocument {
                    root: d.root.into_owned(),
                    surplus_line: d.surplus_line,
                };
                (document.map(own), respelled)
            }
        };
        match respelled {
            Some(respelled) if passes < MOST_RESPELLINGS => {
                (text, passes) = (respelled.into(), passes + 1)
            }
            _ => return document,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct TreeSize {
    nodes: usize,
    bytes: usize,
}

impl std::ops::AddAssign for TreeSize {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.bytes += other.bytes;
    }
}

struct Anchored<'a> {
    node: Node<'a>,
    size: TreeSize,
    height: usize,
}

struct YamlBuilder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    text: &'a str,
    first_line: u32,
    hidden_breaks: Vec<usize>,
    dialect: Dialect,
    syntax_check: Option<SyntaxCheck<'a>>,
    /// The text to try instead, after an error that opm would not see.
    respelled: Option<String>,
    anchors: HashMap<usize, Anchored<'a>>,
    /// All that is held in memory, the copies for anchors and aliases included.
    built: TreeSize,
    /// The copies alone.
    aliased: TreeSize,
    anchored: TreeSize,
    /// The greatest depth within the node that is being built.
    deepest: usize,
}

impl<'a> YamlBuilder<'a> {
    fn new(text: &'a str, first_line: u32, hidden_breaks: &[usize], dialect: Dialect) -> Self {
        let mut options = Options::default();
        options.emit_comments = false;
        options.emit_anchor_events = true;
        options.bom_inside_document_as_content = true;
        Self {
            parser: Parser::new_from_str_with_options(text, options),
            text,
            first_line,
            hidden_breaks: hidden_breaks.to_vec(),
            dialect,
            syntax_check: (dialect == Dialect::Opm).then(|| SyntaxCheck::new(text)),
            respelled: None,
            anchors: HashMap::new(),
            built: TreeSize::default(),
            aliased: TreeSize::default(),
            anchored: TreeSize::default(),
            deepest: 0,
        }
    }

    fn document(mut self) -> (Result<YamlDocument<'a>, ReadError>, Option<String>) {
        let document =
            self.root().and_then(|root| Ok(YamlDocument { root, surplus_line: self.surplus()? }));
        (document, self.respelled)
    }

    fn root(&mut self) -> Result<Node<'a>, ReadError> {
        loop {
            match self.next()? {
                (Event::StreamStart | Event::DocumentStart(..), _) => {}
                (Event::StreamEnd, _) => {
                    return Ok(Node::new(self.first_line, Data::Null));
                }
                (event, line) => return self.node(event, line, 0),
            }
        }
    }

    fn surplus(&mut self) -> Result<Option<u32>, ReadError> {
        loop {
            match self.parser.next_event() {
                Some(Ok((Event::DocumentEnd, _))) => {}
                Some(Ok((end @ Event::StreamEnd, span))) => {
                    return self.observe(&end, &span).map(|()| None);
                }
                Some(Ok((_, span))) => return Ok(Some(self.in_file(span.start.line()))),
                Some(Err(error)) => return Ok(Some(self.error(&error).line)),
                None => return Ok(None),
            }
        }
    }

    fn in_file(&self, line: usize) -> u32 {
        let hidden = self.hidden_breaks.partition_point(|&ended| ended < line);
        self.first_line.saturating_add(line.saturating_sub(1 + hidden) as u32)
    }

    fn next(&mut self) -> Result<(Event<'a>, u32), ReadError> {
        loop {
            let Some(next) = self.parser.next_event() else {
                return Ok((Event::StreamEnd, self.first_line));
            };
            let (event, span) = next.map_err(|error| self.error(&error))?;
            self.observe(&event, &span)?;
            if !matches!(event, Event::Anchor(..)) {
                return Ok((event, self.in_file(span.start.line())));
            }
        }
    }

    fn observe(&mut self, event: &Event, span: &Span) -> Result<(), ReadError> {
        let Some(check) = &mut self.syntax_check else { return Ok(()) };
        check.observe(event, span).map_err(|(offset, what)| {
            let line = line_after(1, self.text.as_bytes().get(..offset).unwrap_or_default());
            ReadError::syntax(
                self.in_file(line as usize),
                format!("opm's YAML does not allow {what}"),
            )
        })
    }

    fn error(&mut self, error: &ScanError) -> ReadError {
        self.respelled = opm_syntax::respell(self.text, error);
        let line = self.in_file(error.marker().line());
        let hint = match self.hidden_breaks[..] {
            [] => "",
            _ => " (the invisible U+0085, U+2028 or U+2029 in it counts as a line break)",
        };
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => ReadError::too_deep(line),
            _ => ReadError::syntax(line, format!("not valid YAML: {}{hint}", error.info())),
        }
    }

    fn grow(&mut self, by: TreeSize, depth: usize, line: u32) -> Result<(), ReadError> {
        self.built += by;
        let limited = if self.dialect == Dialect::Opm { self.built } else { self.anchored };
        self.deepest = self.deepest.max(depth);
        if depth > DEPTH {
            Err(ReadError::too_deep(line))
        } else if limited.nodes > DOCUMENT_VALUES || limited.bytes > DOCUMENT_BYTES {
            Err(ReadError::too_large(line))
        } else {
            Ok(())
        }
    }

    fn node(&mut self, event: Event<'a>, line: u32, depth: usize) -> Result<Node<'a>, ReadError> {
        let (before, deepest_before) = (self.built, std::mem::take(&mut self.deepest));
        let bytes = event.scalar().map_or(0, |(text, _)| text.len());
        self.grow(TreeSize { nodes: 1, bytes }, depth, line)?;
        let anchor = event.anchor_id();
        let data = match event {
            Event::Scalar(text, style, _, tag) => scalar::resolve(text, style, tag.as_deref())
                .map_err(|message| ReadError::syntax(line, message))?,
            Event::SequenceStart(..) => self.list(depth + 1)?,
            Event::MappingStart(..) => self.object(depth + 1)?,
            Event::Alias(anchor) => self.alias(anchor, line, depth)?,
            _ => return Err(ReadError::syntax(line, "not valid YAML: a value is missing")),
        };
        let node = Node::new(line, self.without_infinity(data, line)?);
        if let Some(anchor) = anchor {
            let TreeSize { nodes, bytes } = self.built;
            let size = TreeSize { nodes: nodes - before.nodes, bytes: bytes - before.bytes };
            let height = self.deepest - depth;
            self.anchored += size;
            self.grow(size, depth, line)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), size, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    /// JSON has no such numbers.
    fn without_infinity(&self, data: Data<'a>, line: u32) -> Result<Data<'a>, ReadError> {
        match data {
            Data::Number(number, spelling) if !number.is_finite() => match self.dialect {
                Dialect::General => Ok(Data::Text(String::from(spelling).into())),
                Dialect::Opm => {
                    Err(ReadError::syntax(line, "opm cannot read .inf or .nan unless it is quoted"))
                }
            },
            data => Ok(data),
        }
    }

    fn alias(&mut self, anchor: usize, line: u32, depth: usize) -> Result<Data<'a>, ReadError> {
        let Some(&Anchored { size, height, .. }) = self.anchors.get(&anchor) else {
            return Err(ReadError::syntax(line, "an alias is inside the value that it names"));
        };
        self.aliased += size;
        let fix = "Write the values out instead of nesting aliases.";
        if self.aliased.nodes > ALIASED_VALUES {
            let message = format!("aliases expand to more than {ALIASED_VALUES} values");
            return Err(ReadError::syntax(line, message).with_fix(fix));
        }
        // A file may hold many documents, and the objects of a dump stay in memory.
        let budget = ALIAS_FACTOR * self.text.len().max(1024);
        if self.dialect == Dialect::General && self.aliased.nodes + self.aliased.bytes > budget {
            let message = format!("aliases expand to more than {ALIAS_FACTOR} times the document");
            return Err(ReadError::syntax(line, message).with_fix(fix));
        }
        self.grow(size, depth + height, line)?;
        Ok(self.anchors[&anchor].node.data.clone())
    }

    fn list(&mut self, depth: usize) -> Result<Data<'a>, ReadError> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Data::List(items)),
                (event, line) => items.push(self.node(event, line, depth)?),
            }
        }
    }

    fn object(&mut self, depth: usize) -> Result<Data<'a>, ReadError> {
        let (mut fields, mut has_merge) = (Vec::new(), false);
        loop {
            let (key, key_line) = match self.next()? {
                (Event::MappingEnd, _) => break,
                next => next,
            };
            let is_merge = key.scalar() == Some(("<<", ScalarStyle::Plain));
            let key = key_text(self.node(key, key_line, depth)?)?;
            let (value, line) = self.next()?;
            let value = self.node(value, line, depth)?;
            if is_merge {
                merge(value, &mut fields)?;
                has_merge = true;
            } else {
                fields.push((key, Node { key_line, ..value }));
            }
        }
        if self.dialect == Dialect::General && !has_merge {
            refuse_repeated_keys(&mut fields)?;
        }
        Ok(Data::object(fields))
    }
}

/// A repeated key usually means two objects without a separator, one of which would be lost.
fn refuse_repeated_keys(fields: &mut [Member]) -> Result<(), ReadError> {
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    match fields.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some([_, (key, again)]) => {
            let message = format!("not valid YAML: the key {key:?} is repeated");
            Err(ReadError::syntax(again.key_line, message))
        }
        _ => Ok(()),
    }
}

fn key_text(key: Node<'_>) -> Result<Cow<'_, str>, ReadError> {
    match key.data {
        Data::Text(text) => Ok(text),
        Data::Bool(value, _) => Ok(value.to_string().into()),
        Data::Number(value, _) => Ok(value.to_string().into()),
        other => Err(ReadError::syntax(key.line, format!("a key is {}", other.kind()))),
    }
}

/// In Go a merge overrides the keys above it, and the first of several merged objects wins.
fn merge<'a>(merged: Node<'a>, fields: &mut Vec<Member<'a>>) -> Result<(), ReadError> {
    let objects = match merged.data {
        Data::List(items) => items,
        _ => vec![merged],
    };
    for object in objects.into_iter().rev() {
        let Data::Object(more) = object.data else {
            return Err(ReadError::syntax(object.line, "only objects can be merged with <<"));
        };
        fields.extend(more);
    }
    Ok(())
}
