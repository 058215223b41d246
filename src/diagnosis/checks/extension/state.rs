//! What blocks one extension, and the fixes that several of its checks propose.

use serde_json::{Value, json};

use super::fault::ExtensionFault;
use crate::diagnosis::{Code, Context, Finding, Fix};
use crate::messages::Message;
use crate::messages::operator_controller::ReconcileError;
use crate::model::{Action, ClusterCatalog, ClusterExtension, Condition, Object};
use crate::resolver::extension::{ExtensionError, ExtensionProblem};

pub struct ExtensionState<'a> {
    pub extension: &'a ClusterExtension,
    pub problem: ExtensionProblem<'a>,
    pub fault: Option<ExtensionFault>,
    /// Why it does not resolve, if catalog content was needed and could be read.
    pub miss: Option<ExtensionError<'a>>,
    /// The content has a bundle for it, although the controller finds none.
    pub is_contradicted: bool,
    /// The condition in which the controller reports a failure for the present spec.
    pub condition: Option<&'a Condition>,
    pub reported: Option<ReconcileError>,
}

impl<'a> ExtensionState<'a> {
    /// Content is large, so it is not read for an extension that the controller has resolved.
    pub fn of(cx: &Context<'a>, extension: &'a ClusterExtension) -> Self {
        use ExtensionFault::{Catalog, NoBundle, NoPath, Tie};
        let problem = ExtensionProblem::of(cx, extension);
        let is_what_if = problem.catalogs.iter().any(|catalog| cx.is_replaced(&catalog.key()));
        let condition = extension.failure();
        let reported = condition.and_then(|condition| ReconcileError::of(&condition.message));
        let reported_fault = condition.map(|_| ExtensionFault::reported(reported));
        let needs_content = is_what_if
            || extension.progress().is_none()
            || reported_fault.is_some_and(ExtensionFault::depends_on_content);
        let prediction = match problem.bundle_filter().err() {
            _ if extension.outlives_its_catalogs(cx.objects) => None,
            None => needs_content.then(|| problem.predict(cx)),
            Some(invalid) => Some(Err(invalid)).filter(|_| !extension.is_settled()),
        };
        let resolves = matches!(prediction, Some(Ok(_)));
        // The status knows nothing of content that was given with `--catalog`.
        let is_outdated = |fault: &ExtensionFault| {
            is_what_if && resolves && (fault.depends_on_content() || *fault == Catalog)
        };
        let reported_fault = reported_fault.filter(|fault| !is_outdated(fault));
        let error =
            prediction.and_then(Result::err).filter(|e| ExtensionFault::predicted(e).is_some());
        let fault = error.as_ref().and_then(ExtensionFault::predicted).or(reported_fault);
        Self {
            extension,
            problem,
            fault,
            miss: error,
            is_contradicted: resolves && matches!(fault, Some(NoBundle | NoPath | Tie)),
            condition: condition.filter(|_| reported_fault.is_some()),
            reported: reported.filter(|_| reported_fault.is_some()),
        }
    }

    pub fn message(&self) -> &'a str {
        self.condition.map_or("", |condition| &condition.message)
    }

    /// A finding with the best evidence there is: the content, or else the controller's words.
    pub fn finding(&self, code: Code, what: &str) -> Finding {
        let extension = self.extension;
        let summary = format!("Extension {} {what}", extension.name());
        let finding = Finding::new(code, extension.reference(), summary);
        match &self.miss {
            Some(error) => finding.note("Because", error.reason(&self.problem)),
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
    pub fn if_resolves(
        &self,
        cx: &Context<'a>,
        changed: &ExtensionProblem<'a>,
        what: &str,
        action: Action,
    ) -> Option<Fix> {
        changed.hops(cx).1.is_none().then(|| Fix::new(what, [action]))
    }

    /// Gives up the upgrade. There is no such fix if the catalogs have dropped the installed version.
    pub fn pin_installed(&self, cx: &Context<'a>) -> Option<Fix> {
        let version = &self.extension.installed()?.version;
        let pinned = self.problem.with(|pinned| pinned.filter.version.clone_from(version));
        let stays = match pinned.solve(cx) {
            Ok(resolved) => pinned.has(resolved.bundle),
            Err(error) => matches!(error, ExtensionError::Unknown(_)),
        };
        let undo = match &*self.problem.filter.version {
            "" => "remove the version again".into(),
            range => format!("set the version back to {range}"),
        };
        let description = format!("Pin the installed version {version}. To upgrade later, {undo}.");
        (stays && self.problem.filter.version != *version)
            .then(|| Fix::new(description, [self.patch(json!({ "version": version }))]))
    }

    /// The next place to look when the content could not be read.
    pub fn browse(&self, what: &str) -> Fix {
        Fix::new(what, [Action::plugin(&["packages", &self.problem.filter.package, "--olm-v1"])])
    }
}
