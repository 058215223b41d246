//! Changes that a deployment tool will undo.

use crate::diagnosis::{Effect, EffectKind};
use crate::model::{Action, Meta, Objects};

pub fn effects(objects: &Objects, actions: &[Action]) -> Vec<Effect> {
    let edited = actions.iter().filter_map(Action::edits_manifest_of);
    let effects = edited.filter_map(|object| {
        let (tool, home) = manager(objects.meta(&object)?)?;
        let text = format!("{tool} will undo the change to {object} unless it is made in {home}");
        Some(Effect { effect: EffectKind::Reverts, object, text })
    });
    effects.collect()
}

/// The tool that applies an object, and where that tool takes it from.
fn manager(meta: &Meta) -> Option<(&'static str, &'static str)> {
    let has = |mark: &str| {
        meta.labels.keys().chain(meta.annotations.keys()).any(|key| key.contains(mark))
    };
    let managed_by = meta.labels.get("app.kubernetes.io/managed-by");
    if has("argocd.argoproj.io/") {
        Some(("Argo CD", "Git"))
    } else if has(".toolkit.fluxcd.io/") {
        Some(("Flux", "Git"))
    } else if has("meta.helm.sh/release-name") || managed_by.is_some_and(|tool| tool == "Helm") {
        Some(("Helm", "the chart or its values"))
    } else {
        None
    }
}
