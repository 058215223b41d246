//! Finds a registry's credentials where podman and docker keep them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use docker_credential::{CredentialRetrievalError, DockerCredential, get_credential_from_reader};
use oci_client::Reference;

/// The credentials for an image, and the file that gave them. The order is podman's.
pub(super) fn find(
    image: &Reference,
    authfile: Option<&Path>,
) -> Result<Option<(DockerCredential, PathBuf)>> {
    let named = authfile.map(Path::to_owned).or_else(|| variable("REGISTRY_AUTH_FILE"));
    let usual = [
        variable("XDG_RUNTIME_DIR").map(|folder| folder.join("containers/auth.json")),
        containers_folder().map(|folder| folder.join("auth.json")),
        folder("DOCKER_CONFIG", ".docker").map(|folder| folder.join("config.json")),
    ];
    let files = match named {
        Some(file) => vec![file],
        None => usual.into_iter().flatten().filter(|file| file.is_file()).collect(),
    };
    for file in files {
        let found = in_file(image, &file)
            .with_context(|| format!("cannot read the credentials in {}", file.display()))?;
        if let Some(credential) = found {
            return Ok(Some((credential, file)));
        }
    }
    Ok(None)
}

/// The user's own configuration of podman.
pub(super) fn containers_folder() -> Option<PathBuf> {
    Some(folder("XDG_CONFIG_HOME", ".config")?.join("containers"))
}

/// No error quotes the file or a helper's output, since either may hold a secret.
fn in_file(image: &Reference, file: &Path) -> Result<Option<DockerCredential>> {
    use CredentialRetrievalError::*;
    let text = std::fs::read_to_string(file)?;
    let text = text.trim_start_matches('\u{feff}');
    // podman also keeps credentials for a path in a registry, and takes the longest that fits.
    let whole = format!("{}/{}", image.registry(), image.repository());
    let paths = std::iter::successors(Some(&*whole), |path| Some(path.rsplit_once('/')?.0));
    let keys = paths.filter(|key| !key.contains('/') || text.contains(&format!("\"{key}\"")));
    let of_docker = (image.registry() == "docker.io").then_some("https://index.docker.io/v1/");
    for key in keys.chain(of_docker) {
        match get_credential_from_reader(text.as_bytes(), key) {
            Ok(credential) => return Ok(Some(credential)),
            // A helper fails for a registry that it does not know.
            Err(NoCredentialConfigured | HelperFailure { .. }) => {}
            Err(HelperCommunicationError | MalformedHelperResponse) => {
                bail!("its credential helper cannot be run, or gave no valid answer")
            }
            Err(ConfigNotFound | ConfigReadError) => bail!("it is not JSON with an `auths` object"),
            Err(CredentialDecodingError | CredentialMismatchError) => {
                bail!("the `auth` of {key} is not USER:PASSWORD in base64")
            }
        }
    }
    Ok(None)
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn folder(name: &str, in_home: &str) -> Option<PathBuf> {
    variable(name).or_else(|| Some(env::home_dir()?.join(in_home)))
}
