//! What the resolution of one extension comes to.

use serde::Serialize;

use super::{Miss, Pick, Problem};
use crate::model::{ClusterExtension, Object, Reader};
use crate::resolver::Verdict;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExtensionResolution {
    pub extension: String,
    pub namespace: String,
    pub verdict: Verdict,
    /// The name of the bundle that is installed now.
    pub installed: Option<String>,
    /// The installed bundle again, if nothing changes.
    pub bundle: Option<Chosen>,
    /// Why there is no bundle. One that has outlived its catalogs still counts as resolved.
    pub reason: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Chosen {
    pub name: String,
    pub package: String,
    pub version: String,
    pub catalog: String,
}

impl ExtensionResolution {
    pub fn of(reader: &Reader, extension: &ClusterExtension) -> Self {
        let problem = Problem::of(reader, extension);
        let answer = problem.foresee(reader);
        let chosen = |Pick { catalog, package, bundle }: &Pick| Chosen {
            name: bundle.name.clone(),
            package: package.name.clone(),
            version: bundle.version.clone(),
            catalog: catalog.name().into(),
        };
        Self {
            extension: extension.name().into(),
            namespace: extension.spec.namespace.clone(),
            verdict: match answer {
                Ok(_) => Verdict::Resolved,
                Err(Miss::Unknown(_)) => Verdict::Unknown,
                Err(_) if extension.outlives_its_catalogs(&reader.snapshot.objects) => {
                    Verdict::Resolved
                }
                Err(_) => Verdict::Failed,
            },
            installed: extension.installed().map(|bundle| bundle.name.clone()),
            bundle: answer.as_ref().ok().map(chosen),
            reason: answer.err().map(|miss| miss.reason(&problem)),
        }
    }

    /// The bundle that would be newly installed or upgraded to.
    pub fn change(&self) -> Option<&Chosen> {
        self.bundle.as_ref().filter(|chosen| self.installed.as_ref() != Some(&chosen.name))
    }
}
