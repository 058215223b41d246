//! Which requests of a fix the user may not make.

use std::collections::BTreeSet;

use crate::model::{Access, Action, Patch, Reader, Target};

/// Each as `patch operatorhubs.config.openshift.io`. A dump cannot tell, so it has none.
pub fn refused(reader: &Reader, actions: &[Action]) -> Vec<String> {
    let requests = actions.iter().filter_map(request);
    let refused = requests.filter(|(access, _)| reader.may(access) == Some(false));
    BTreeSet::from_iter(refused.map(|(_, words)| words)).into_iter().collect()
}

fn request(action: &Action) -> Option<(Access, String)> {
    let (verb, subresource, target) = match action {
        Action::Create { .. } | Action::CreateFromSaved { .. } => ("create", "", action.changes()?),
        Action::Patch { target, patch: Patch::Status(_) } => ("patch", "status", target.clone()),
        Action::Patch { target, patch: Patch::Replicas(_) } => ("patch", "scale", target.clone()),
        Action::Patch { target, .. } => ("patch", "", target.clone()),
        Action::Approve { .. } => ("patch", "", action.changes()?),
        Action::DeletePlans { .. } => ("delete", "", action.changes()?),
        Action::Delete { target, .. } => ("delete", "", target.clone()),
        Action::Save(target @ Target::Every { .. }) => ("list", "", target.clone()),
        Action::Save(target) => ("get", "", target.clone()),
        Action::Wait { .. } | Action::Look(_) | Action::Manual(_) => return None,
    };
    let resource = target.resource();
    let (plural, group) = resource.split_once('.').unwrap_or((&resource, ""));
    let access = Access {
        verb: verb.into(),
        group: group.into(),
        resource: plural.into(),
        subresource: subresource.into(),
        namespace: target.namespace().into(),
        name: target.name().filter(|_| verb != "create").unwrap_or_default().into(),
    };
    let part =
        if subresource.is_empty() { String::new() } else { format!("the {subresource} of ") };
    let place = match target.namespace() {
        "" => String::new(),
        namespace => format!(" in {namespace}"),
    };
    Some((access, format!("{verb} {part}{resource}{place}")))
}
