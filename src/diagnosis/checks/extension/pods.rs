//! An extension says Installed as soon as its objects are applied, whether or not its pods run.

use crate::diagnosis::checks::operator::{Workload, owner_fix};
use crate::diagnosis::pod::unavailable_since;
use crate::diagnosis::{Check, Code, Context, Finding, Fix, Subject};
use crate::model::{Action, ClusterExtension, Deployment, Object, Target};

pub const CHECK: Check = Check { explanations: &[], run };

fn run(cx: &Context) -> Vec<Finding> {
    let extensions = cx.extensions().filter(|extension| !extension.is_being_deleted());
    let each = extensions.flat_map(|extension| {
        cx.deployments_of(extension)
            .into_iter()
            .filter_map(move |found| check(cx, extension, found))
    });
    each.collect()
}

fn check<'a>(
    cx: &Context<'a>,
    extension: &'a ClusterExtension,
    deployment: &'a Deployment,
) -> Option<Finding> {
    let workload = Workload {
        owner: extension.reference(),
        deployment,
        replicas: None,
        attempt_started: None,
        is_settled: true,
    };
    let finding = match workload
        .check(cx, |problem| owner_fix(cx, None, deployment, problem).into_iter().collect())
    {
        // The bundle itself may ask for no replicas.
        Some(finding) => finding.certain_if(deployment.wanted_replicas() > 0),
        None if deployment.is_rolled_out() => return None,
        None => unfinished(cx, extension, deployment),
    };
    let home = Subject::Namespace(extension.spec.namespace.clone());
    Some(finding.affects([extension]).depends_on([home]))
}

/// No pod shows a fault, or none could be listed.
fn unfinished(cx: &Context, extension: &ClusterExtension, deployment: &Deployment) -> Finding {
    let (object, since) = (extension.reference(), unavailable_since(deployment));
    let (available, wanted) = (deployment.status.available_replicas, deployment.wanted_replicas());
    let state =
        format!("Deployment {} has {available} of {wanted} pods available", deployment.key());
    let is_overdue = deployment.status.conditions.if_false("Progressing").is_some()
        || (available == 0
            && !cx.is_young(since)
            && !cx.objects.pods.coverage.is_complete(deployment.namespace()));
    let finding = if is_overdue {
        let look = [Action::describe(Target::every_in("pods", deployment.namespace()))];
        Finding::new(
            Code::OperatorPodNotReady,
            object,
            format!("Operator {} has not become ready{}", extension.name(), cx.lasting(since)),
        )
        .fix(Fix::new("Look at its pods.", look))
        .likely()
    } else {
        Finding::in_progress(object, format!("Operator {} is rolling out", extension.name()))
    };
    finding.cite("State", deployment, state)
}
