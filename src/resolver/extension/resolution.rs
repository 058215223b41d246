//! The result of resolving one extension.

use serde::Serialize;

use super::{ExtensionError, ExtensionProblem, ResolvedBundle};
use crate::model::{ClusterExtension, Object, Reader};
use crate::resolver::ResolutionVerdict;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExtensionResolution {
    pub extension: String,
    pub namespace: String,
    pub verdict: ResolutionVerdict,
    /// The name of the bundle that is installed now.
    pub installed: Option<String>,
    /// The installed bundle again, if nothing changes.
    pub bundle: Option<SelectedBundle>,
    /// Why there is no bundle. One that is installed and has no catalog left still counts as resolved.
    pub reason: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SelectedBundle {
    pub name: String,
    pub package: String,
    pub version: String,
    pub catalog: String,
}

impl ExtensionResolution {
    pub fn of(reader: &Reader, extension: &ClusterExtension) -> Self {
        let problem = ExtensionProblem::of(reader, extension);
        let answer = problem.predict(reader);
        let chosen =
            |ResolvedBundle { catalog, package, bundle }: &ResolvedBundle| SelectedBundle {
                name: bundle.name.clone(),
                package: package.name.clone(),
                version: bundle.version.clone(),
                catalog: catalog.name().into(),
            };
        Self {
            extension: extension.name().into(),
            namespace: extension.spec.namespace.clone(),
            verdict: match answer {
                Ok(_) => ResolutionVerdict::Resolved,
                Err(ExtensionError::Unknown(_)) => ResolutionVerdict::Unknown,
                Err(_) if extension.outlives_its_catalogs(&reader.snapshot.objects) => {
                    ResolutionVerdict::Resolved
                }
                Err(_) => ResolutionVerdict::Failed,
            },
            installed: extension.installed().map(|bundle| bundle.name.clone()),
            bundle: answer.as_ref().ok().map(chosen),
            reason: answer.err().map(|error| error.reason(&problem)),
        }
    }

    /// The bundle that would be newly installed or upgraded to.
    pub fn change(&self) -> Option<&SelectedBundle> {
        self.bundle.as_ref().filter(|chosen| self.installed.as_ref() != Some(&chosen.name))
    }
}
