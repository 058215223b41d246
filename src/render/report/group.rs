//! Keeps a report readable when one cause hits many objects.

use std::collections::BTreeMap;

use crate::diagnosis::Finding;

/// Findings with one code. The first are shown whole, and the rest by their summaries.
pub struct FindingGroup<'a> {
    pub whole: Vec<&'a Finding>,
    pub rest: Vec<&'a Finding>,
}

/// In the order of their first findings.
pub fn by_code<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<FindingGroup<'a>> {
    const MOST_WHOLE: usize = 5;
    let (mut groups, mut positions) = (Vec::new(), BTreeMap::new());
    for finding in findings {
        let position = *positions.entry(finding.code).or_insert_with(|| {
            groups.push(FindingGroup { whole: Vec::new(), rest: Vec::new() });
            groups.len() - 1
        });
        let FindingGroup { whole, rest } = &mut groups[position];
        if whole.len() < MOST_WHOLE { whole } else { rest }.push(finding);
    }
    groups
}

impl FindingGroup<'_> {
    /// What introduces the rest, if there is one.
    pub fn heading(&self) -> Option<String> {
        let code = self.rest.first()?.code;
        let number = self.rest.len();
        Some(format!(
            "{number} more with code {code}. Name an operator, or use `-o json`, for details."
        ))
    }

    pub fn summaries(&self) -> Vec<String> {
        crate::render::capped(self.rest.iter().map(|finding| &finding.summary))
    }
}
