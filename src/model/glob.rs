//! Patterns for names.

use std::fmt;
use std::str::FromStr;

use regex::Regex;

/// `*` stands for any text and `?` for one character. Both match a `/`, which the contexts of `oc`
/// and EKS have in their names.
#[derive(Debug, Clone)]
pub struct Glob {
    text: String,
    /// `None` if it has no wildcard.
    regex: Option<Regex>,
}

impl Glob {
    pub fn matches(&self, name: &str) -> bool {
        self.regex.as_ref().map_or(self.text == name, |regex| regex.is_match(name))
    }

    /// The one name that it matches, if it has no wildcard.
    pub fn literal(&self) -> Option<&str> {
        self.regex.is_none().then_some(&self.text)
    }
}

impl FromStr for Glob {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.is_empty() {
            return Err("expected a name, or a pattern with * or ?");
        }
        let source = regex::escape(text).replace(r"\*", ".*").replace(r"\?", ".");
        let regex = text.contains(['*', '?']).then(|| Regex::new(&format!("(?s)^{source}$")));
        let regex = regex.transpose().map_err(|_| "the pattern is too long")?;
        Ok(Self { text: text.into(), regex })
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_star_and_question_mark_are_special() {
        for (pattern, name, matches) in [
            ("prod-*", "prod-", true),
            ("prod-*", "preprod-1", false),
            ("*:6443/*", "default/api-east:6443/kube:admin", true),
            ("prod-?", "prod-10", false),
            ("a.b*", "axb", false),
            (r"[a]\*", r"[a]\b", true),
            ("prod", "prod-1", false),
        ] {
            assert_eq!(pattern.parse::<Glob>().unwrap().matches(name), matches, "{pattern}");
        }
    }
}
