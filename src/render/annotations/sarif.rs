//! SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Annotation, Annotations};
use crate::diagnosis::Severity;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn sarif(annotations: &Annotations) -> String {
    let Annotations { items, not_checked, is_conclusive } = annotations;
    let rules: BTreeMap<&str, &Annotation> = items.iter().map(|item| (item.code, item)).collect();
    let notification = |text: &String| json!({ "level": "note", "message": message(text) });
    let run = json!({
        "tool": { "driver": {
            "name": env!("CARGO_PKG_NAME"),
            "version": env!("CARGO_PKG_VERSION"),
            "informationUri": env!("CARGO_PKG_REPOSITORY"),
            "rules": rules.into_values().map(rule).collect::<Value>(),
        } },
        "invocations": [{
            "executionSuccessful": is_conclusive,
            "toolExecutionNotifications": not_checked.iter().map(notification).collect::<Value>(),
        }],
        "results": items.iter().map(result).collect::<Value>(),
    });
    format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn rule(item: &Annotation) -> Value {
    let mut rule = json!({ "id": item.code });
    if let Some(title) = item.title {
        rule["shortDescription"] = message(title);
    }
    if let Some(help) = &item.help {
        rule["help"] = message(help);
    }
    rule
}

fn result(item: &Annotation) -> Value {
    let level = match item.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    };
    let location = |(path, line): &(String, u32)| {
        json!({ "physicalLocation": {
            "artifactLocation": { "uri": uri(path) },
            "region": { "startLine": line },
        } })
    };
    json!({
        "ruleId": item.code,
        "level": level,
        "message": message(&item.message),
        "locations": item.place.iter().map(location).collect::<Value>(),
    })
}

/// Square brackets would make a link of a catalog's or a manifest's text.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "\\](") })
}

fn uri(path: &str) -> String {
    const ENCODED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let encode = |path| utf8_percent_encode(path, ENCODED);
    match path.split_once(":/") {
        Some((drive, rest)) if cfg!(windows) => format!("file:///{drive}:/{}", encode(rest)),
        _ if path.starts_with('/') => format!("file://{}", encode(path)),
        _ => encode(path).to_string(),
    }
}
