//! What holds up one extension, and the fixes that several of its checks prescribe.

use serde_json::{Value, json};

use super::Fault;
use crate::diagnosis::{Code, Context, Finding, Fix};
use crate::model::{Action, ClusterCatalog, ClusterExtension, Condition, Object};
use crate::resolver::extension::{Miss, Problem};

pub struct Case<'a> {
    pub extension: &'a ClusterExtension,
    pub problem: Problem<'a>,
    pub fault: Option<Fault>,
    /// What catalog content shows, if it was needed and is in sight.
    pub miss: Option<Miss<'a>>,
    /// The content has a bundle for it, although the controller finds none.
    pub is_contradicted: bool,
    /// The controller's complaint about the present spec.
    pub said: Option<&'a Condition>,
}

impl<'a> Case<'a> {
    /// Content is large, so it is not read for an extension that the controller has resolved.
    pub fn of(cx: &Context<'a>, extension: &'a ClusterExtension) -> Self {
        let problem = Problem::of(cx, extension);
        let is_what_if = problem.catalogs.iter().any(|catalog| cx.is_replaced(&catalog.key()));
        let said = extension.complaint();
        let told = said.map(|said| Fault::told(&said.message));
        let is_open = is_what_if
            || extension.progress().is_none()
            || told.is_some_and(Fault::lies_in_content);
        let foreseen = match problem.wish().err() {
            _ if extension.outlives_its_catalogs(cx.objects) => None,
            None => is_open.then(|| problem.foresee(cx)),
            Some(invalid) => Some(Err(invalid)).filter(|_| !extension.is_settled()),
        };
        let resolves = matches!(foreseen, Some(Ok(_)));
        let is_cured = is_what_if && resolves;
        let told = told
            .filter(|fault| !(is_cured && (fault.lies_in_content() || *fault == Fault::Catalog)));
        let miss = foreseen.and_then(Result::err).filter(|miss| Fault::foreseen(miss).is_some());
        let fault = miss.as_ref().and_then(Fault::foreseen).or(told);
        let is_contradicted =
            resolves && matches!(fault, Some(Fault::NoBundle | Fault::NoPath | Fault::Tie));
        Self {
            extension,
            problem,
            fault,
            miss,
            is_contradicted,
            said: said.filter(|_| told.is_some()),
        }
    }

    pub fn message(&self) -> &'a str {
        self.said.map_or("", |said| &said.message)
    }

    /// A finding with the best evidence there is: the content, or else the controller's words.
    pub fn finding(&self, code: Code, what: &str) -> Finding {
        let extension = self.extension;
        let summary = format!("Extension {} {what}", extension.name());
        let finding = Finding::new(code, extension.reference(), summary);
        match &self.miss {
            Some(miss) => finding.note("Because", miss.reason(&self.problem)),
            None => finding.note("OLM says", self.message()),
        }
    }

    /// Merges `filter` into `spec.source.catalog`.
    pub fn patch(&self, filter: Value) -> Action {
        Action::patch_spec(&self.extension.reference(), json!({ "source": { "catalog": filter } }))
    }

    /// Replaces the whole selector by one for the catalog of this name.
    pub fn select(&self, catalog: &str) -> Action {
        let selector = json!({ "matchLabels": { ClusterCatalog::NAME_LABEL: catalog } });
        Action::set_field(&self.extension.reference(), "/spec/source/catalog/selector", selector)
    }

    /// A fix that changes the filter, if the content shows that the extension then resolves.
    pub fn proven(
        &self,
        cx: &Context<'a>,
        changed: &Problem<'a>,
        what: &str,
        command: Action,
    ) -> Option<Fix> {
        changed.hops(cx).1.is_none().then(|| Fix::new(what, [command]))
    }

    /// Gives up the upgrade. There is no such fix if the catalogs have dropped the installed version.
    pub fn hold(&self, cx: &Context<'a>) -> Option<Fix> {
        let version = &self.extension.installed()?.version;
        let pinned = self.problem.with(|pinned| pinned.filter.version.clone_from(version));
        let stays = match pinned.solve(cx) {
            Ok(pick) => pinned.has(pick.bundle),
            Err(miss) => matches!(miss, Miss::Unknown(_)),
        };
        let undo = match &*self.problem.filter.version {
            "" => "remove the version again".into(),
            range => format!("set the version back to {range}"),
        };
        let description = format!(
            "Hold it at the installed {version}. It then gets no upgrade until you {undo}."
        );
        (stays && self.problem.filter.version != *version)
            .then(|| Fix::new(description, [self.patch(json!({ "version": version }))]))
    }

    /// The next place to look when the content is out of sight.
    pub fn browse(&self, what: &str) -> Fix {
        Fix::new(what, [Action::plugin(&["packages", &self.problem.filter.package, "--olm-v1"])])
    }
}
