//! Catalog templates. `opm validate` takes one for a custom blob, and so passes it unread.

use super::{CatalogFiles, blob};
use crate::catalog::Location;
use crate::catalog::blobs::BUNDLE_SCHEMA;
use crate::catalog::rules::{self, Problem, Rule};
use crate::source::document::Node;

/// The word that `opm alpha render-template` takes for a template's schema.
pub fn type_of(schema: &str) -> Option<&str> {
    match schema {
        "olm.semver" => Some("semver"),
        "olm.composite" => Some("composite"),
        _ => schema.strip_prefix("olm.template."),
    }
}

/// A template names its bundles by image, so only its packages and channels can be checked.
pub fn check(template: &Node, template_type: &str, file: &Location) -> Vec<Problem> {
    let mut content = CatalogFiles::default();
    let is_written_out = |entry: &&Node| {
        let schema = entry.text("schema");
        schema != BUNDLE_SCHEMA && type_of(schema).is_none()
    };
    for entry in template.list("entries").iter().filter(is_written_out) {
        blob::read(entry, file, &mut content);
    }
    let mut problems = rules::lint(content.blobs, content.problems, None).problems;
    problems.retain(|problem| {
        use Rule::{BundleMissing, CatalogEmpty, DeprecationDangling, SkipRangeUnused};
        !matches!(
            problem.rule,
            BundleMissing | CatalogEmpty | DeprecationDangling | SkipRangeUnused
        )
    });
    let unrendered = Problem::new(
        Rule::TemplateUnrendered,
        format!("this is a {template_type} catalog template, and its bundles were not checked"),
        format!(
            "Lint what `opm alpha render-template {template_type} FILE` prints. \
             If the template is kept in the catalog's folder, list it in .indexignore."
        ),
    );
    problems.push(unrendered.at(file.at(template.line)));
    problems
}
