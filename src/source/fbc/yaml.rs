//! Builds a document's tree from the events of serde-saphyr's parser.
//!
//! The events give lines, and leave it to this file to read aliases, merges and scalars as opm does.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_saphyr::granit_parser::{
    ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, Span, StrInput,
};

use super::dialect::{self, Strictness};
use super::node::{Fault, Field, MOST_BYTES, MOST_DEPTH, MOST_NODES, Node, Value, line_after};
use super::scalar;
use crate::catalog::rules::Rule;

/// About where opm gives up too.
const MOST_ALIASED_NODES: usize = 400_000;
/// Each costs one more pass over the document.
const MOST_SLIPS: usize = 50;

pub struct Document<'a> {
    pub root: Node<'a>,
    /// Where text goes on after the document. opm drops it without a word.
    pub surplus_line: Option<u32>,
}

/// The first document of `text`, which starts on `line`.
pub fn parse(text: &[u8], line: u32) -> Result<Document<'_>, Fault> {
    let text = std::str::from_utf8(text).map_err(|error| {
        Fault::syntax(line_after(line, &text[..error.valid_up_to()]), "the text is not UTF-8")
    })?;
    let (mut text, hidden_breaks) = dialect::with_plain_breaks(text);
    let mut slips = 0;
    loop {
        let (document, respelled) = match &text {
            Cow::Borrowed(text) => Builder::new(text, line, &hidden_breaks).document(),
            Cow::Owned(text) => {
                let (document, respelled) = Builder::new(text, line, &hidden_breaks).document();
                let own = |d: Document| Document {
                    root: d.root.into_owned(),
                    surplus_line: d.surplus_line,
                };
                (document.map(own), respelled)
            }
        };
        match respelled {
            Some(respelled) if slips < MOST_SLIPS => (text, slips) = (respelled.into(), slips + 1),
            _ => return document,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

struct Anchored<'a> {
    node: Node<'a>,
    size: Size,
    height: usize,
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    text: &'a str,
    first_line: u32,
    hidden_breaks: Vec<usize>,
    strictness: Strictness<'a>,
    /// The text to try instead, after an error that opm would not see.
    respelled: Option<String>,
    anchors: HashMap<usize, Anchored<'a>>,
    /// All that is held in memory, the copies for anchors and aliases included.
    built: Size,
    aliased_nodes: usize,
    /// The greatest depth within the node that is being built.
    deepest: usize,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, first_line: u32, hidden_breaks: &[usize]) -> Self {
        let mut options = Options::default();
        options.emit_comments = false;
        options.emit_anchor_events = true;
        options.bom_inside_document_as_content = true;
        Self {
            parser: Parser::new_from_str_with_options(text, options),
            text,
            first_line,
            hidden_breaks: hidden_breaks.to_vec(),
            strictness: Strictness::new(text),
            respelled: None,
            anchors: HashMap::new(),
            built: Size::default(),
            aliased_nodes: 0,
            deepest: 0,
        }
    }

    fn document(mut self) -> (Result<Document<'a>, Fault>, Option<String>) {
        let document =
            self.root().and_then(|root| Ok(Document { root, surplus_line: self.surplus()? }));
        (document, self.respelled)
    }

    fn root(&mut self) -> Result<Node<'a>, Fault> {
        loop {
            match self.next()? {
                (Event::StreamStart | Event::DocumentStart(..), _) => {}
                (Event::StreamEnd, _) => {
                    return Ok(Node { line: self.first_line, value: Value::Null });
                }
                (event, line) => return self.node(event, line, 0),
            }
        }
    }

    fn surplus(&mut self) -> Result<Option<u32>, Fault> {
        loop {
            match self.parser.next_event() {
                Some(Ok((Event::DocumentEnd, _))) => {}
                Some(Ok((end @ Event::StreamEnd, span))) => {
                    return self.observe(&end, &span).map(|()| None);
                }
                Some(Ok((_, span))) => return Ok(Some(self.in_file(span.start.line()))),
                Some(Err(error)) => return Ok(Some(self.fault(&error).line)),
                None => return Ok(None),
            }
        }
    }

    fn in_file(&self, line: usize) -> u32 {
        let hidden = self.hidden_breaks.partition_point(|&ended| ended < line);
        self.first_line.saturating_add(line.saturating_sub(1 + hidden) as u32)
    }

    fn next(&mut self) -> Result<(Event<'a>, u32), Fault> {
        loop {
            let Some(next) = self.parser.next_event() else {
                return Ok((Event::StreamEnd, self.first_line));
            };
            let (event, span) = next.map_err(|error| self.fault(&error))?;
            self.observe(&event, &span)?;
            if !matches!(event, Event::Anchor(..)) {
                return Ok((event, self.in_file(span.start.line())));
            }
        }
    }

    fn observe(&mut self, event: &Event, span: &Span) -> Result<(), Fault> {
        self.strictness.observe(event, span).map_err(|(offset, what)| {
            let line = line_after(1, self.text.as_bytes().get(..offset).unwrap_or_default());
            Fault::syntax(self.in_file(line as usize), format!("opm's YAML does not allow {what}"))
        })
    }

    fn fault(&mut self, error: &ScanError) -> Fault {
        self.respelled = dialect::forgive(self.text, error);
        let line = self.in_file(error.marker().line());
        let hint = match self.hidden_breaks[..] {
            [] => "",
            _ => " (opm takes the invisible U+0085, U+2028 or U+2029 in it for a line break)",
        };
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => Fault::too_deep(line),
            _ => Fault::syntax(line, format!("not valid YAML: {}{hint}", error.info())),
        }
    }

    fn grow(&mut self, by: Size, depth: usize, line: u32) -> Result<(), Fault> {
        self.built.nodes += by.nodes;
        self.built.bytes += by.bytes;
        self.deepest = self.deepest.max(depth);
        if depth > MOST_DEPTH {
            Err(Fault::too_deep(line))
        } else if self.built.nodes > MOST_NODES || self.built.bytes > MOST_BYTES {
            Err(Fault::too_large(line))
        } else {
            Ok(())
        }
    }

    fn node(&mut self, event: Event<'a>, line: u32, depth: usize) -> Result<Node<'a>, Fault> {
        let (before, deepest_before) = (self.built, std::mem::take(&mut self.deepest));
        let bytes = event.scalar().map_or(0, |(text, _)| text.len());
        self.grow(Size { nodes: 1, bytes }, depth, line)?;
        let anchor = event.anchor_id();
        let value = match event {
            Event::Scalar(text, style, _, tag) => scalar::resolve(text, style, tag.as_deref())
                .map_err(|message| Fault::syntax(line, message))?,
            Event::SequenceStart(..) => self.list(depth + 1)?,
            Event::MappingStart(..) => self.object(depth + 1)?,
            Event::Alias(anchor) => self.alias(anchor, line, depth)?,
            _ => return Err(Fault::syntax(line, "not valid YAML: a value is missing")),
        };
        if matches!(value, Value::Number(number) if !number.is_finite()) {
            return Err(Fault::syntax(line, "opm cannot read .inf or .nan unless it is quoted"));
        }
        let node = Node { line, value };
        if let Some(anchor) = anchor {
            let Size { nodes, bytes } = self.built;
            let size = Size { nodes: nodes - before.nodes, bytes: bytes - before.bytes };
            let height = self.deepest - depth;
            self.grow(size, depth, line)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), size, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, line: u32, depth: usize) -> Result<Value<'a>, Fault> {
        let Some(&Anchored { size, height, .. }) = self.anchors.get(&anchor) else {
            return Err(Fault::syntax(line, "an alias stands inside the value that it names"));
        };
        self.aliased_nodes += size.nodes;
        if self.aliased_nodes > MOST_ALIASED_NODES {
            return Err(Fault {
                rule: Rule::Syntax,
                line,
                message: format!("aliases expand to more than {MOST_ALIASED_NODES} values"),
                fix: "Write the values out instead of nesting aliases.",
            });
        }
        self.grow(size, depth + height, line)?;
        Ok(self.anchors[&anchor].node.value.clone())
    }

    fn list(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Value::List(items)),
                (event, line) => items.push(self.node(event, line, depth)?),
            }
        }
    }

    fn object(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let mut fields = Vec::new();
        loop {
            let (key, line) = match self.next()? {
                (Event::MappingEnd, _) => return Ok(Value::object(fields)),
                next => next,
            };
            let is_merge = key.scalar() == Some(("<<", ScalarStyle::Plain));
            let key = key_text(self.node(key, line, depth)?)?;
            let (value, line) = self.next()?;
            let value = self.node(value, line, depth)?;
            if is_merge {
                merge(value, &mut fields)?;
            } else {
                fields.push((key, value));
            }
        }
    }
}

fn key_text(key: Node<'_>) -> Result<Cow<'_, str>, Fault> {
    match key.value {
        Value::Text(text) => Ok(text),
        Value::Bool(value) => Ok(value.to_string().into()),
        Value::Number(value) => Ok(value.to_string().into()),
        other => Err(Fault::syntax(key.line, format!("a key is {}", other.kind()))),
    }
}

/// In opm a merge overrides the keys above it, and the first of several merged objects wins.
fn merge<'a>(merged: Node<'a>, fields: &mut Vec<Field<'a>>) -> Result<(), Fault> {
    let objects = match merged.value {
        Value::List(items) => items,
        _ => vec![merged],
    };
    for object in objects.into_iter().rev() {
        let Value::Object(more) = object.value else {
            return Err(Fault::syntax(object.line, "only objects can be merged with <<"));
        };
        fields.extend(more);
    }
    Ok(())
}
