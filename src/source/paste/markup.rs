//! Undoes what terminals, web pages and chats do to the text that passes through them.

use std::borrow::Cow;

use crate::pattern;

/// Output that is saved directly has none of this, and is not copied.
pub fn without_markup(text: &str) -> Cow<'_, str> {
    let has = |what: &str| memchr::memmem::find(text.as_bytes(), what.as_bytes()).is_some();
    let mut text = Cow::Borrowed(text);
    if has("\x1b[") {
        text = anstream::adapter::strip_str(&text).to_string().into();
    }
    // HTML keeps indentation by turning it into no-break spaces.
    if has("\n\u{a0}") || has("\n \u{a0}") || has("\n> \u{a0}") {
        text = text.replace('\u{a0}', " ").into();
    } else if has("\u{a0}") {
        text = without_inner_no_break_spaces(&text).into();
    }
    if ["```", "{code", "{noformat"].into_iter().any(has) {
        // Chats and Jira allow a fence on the same line as the first and last of the text.
        let inline = pattern!(
            r"(?ms)^(?:```|\{code[^}\n]*\}|\{noformat\})((?:apiVersion|kind|Name): .*?)(```|\{code\}|\{noformat\})$"
        );
        if inline.is_match(&text) {
            text = inline.replace_all(&text, "$1\n$2").into_owned().into();
        }
    }
    text
}

/// One at the edge of a value stays: it may be the very mistake in a name.
fn without_inner_no_break_spaces(text: &str) -> String {
    let replace = |(at, character): (usize, char)| {
        let is_first = || text[..at].ends_with(": ") || text[..at].ends_with(": \"");
        let is_last = || ["\n", "\"\n", "\","].iter().any(|end| text[at + 2..].starts_with(end));
        if character == '\u{a0}' && !is_first() && !is_last() { ' ' } else { character }
    };
    text.char_indices().map(replace).collect()
}
