//! The entries of an ImageSetConfiguration as lines of YAML.

use super::{PackageSelection, VersionBounds};

impl PackageSelection {
    /// A list item whose dash is in the first column.
    pub fn yaml_lines(&self) -> Vec<String> {
        let mut lines = vec![format!("- name: {}", yaml_scalar(&self.name))];
        lines.extend(field(2, "defaultChannel", &self.default_channel));
        lines.extend(self.bounds.yaml_lines(2));
        lines.extend((!self.channels.is_empty()).then(|| "  channels:".to_owned()));
        for channel in &self.channels {
            lines.push(format!("  - name: {}", yaml_scalar(&channel.name)));
            lines.extend(channel.bounds.yaml_lines(4));
        }
        lines
    }
}

impl VersionBounds {
    fn yaml_lines(&self, indent: usize) -> impl Iterator<Item = String> {
        field(indent, "minVersion", &self.min).into_iter().chain(field(
            indent,
            "maxVersion",
            &self.max,
        ))
    }
}

fn field(indent: usize, key: &str, value: &str) -> Option<String> {
    (!value.is_empty()).then(|| format!("{:indent$}{key}: {}", "", yaml_scalar(value)))
}

/// In quotes unless YAML 1.1, which oc-mirror reads, surely takes it for this text.
pub fn yaml_scalar(text: &str) -> String {
    const OTHER_TYPES: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && !text.ends_with(':')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:@".contains(c))
        && !OTHER_TYPES.contains(&&*text.to_ascii_lowercase());
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08X}", u32::from(c)),
    };
    if is_plain {
        text.to_owned()
    } else {
        format!("\"{}\"", text.chars().map(escaped).collect::<String>())
    }
}
