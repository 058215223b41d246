//! Which entries of a layer the layers above it hide, by the OCI rules for whiteouts.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

const WHITEOUT: &str = ".wh.";
const OPAQUE: &str = ".wh..wh..opq";

/// Follows one folder, the root, through the layers from the top down.
pub struct Overlay {
    root: PathBuf,
    above: Covered,
    /// A whiteout does not apply to its own layer.
    current: Covered,
    has_root: bool,
}

#[derive(Default)]
struct Covered {
    /// Paths that are deleted, or replaced by a file, with all that is in them.
    gone: HashSet<PathBuf>,
    opaque: HashSet<PathBuf>,
    /// Each hides a file of its name, but not the content of a folder.
    folders: HashSet<PathBuf>,
}

/// A path from the image's root, out of which `..` cannot lead.
pub fn rooted(name: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::ParentDir => drop(path.pop()),
            Component::RootDir | Component::CurDir | Component::Prefix(_) => {}
        }
    }
    path
}

impl Overlay {
    pub fn new(root: PathBuf) -> Self {
        Self { root, above: Covered::default(), current: Covered::default(), has_root: false }
    }

    /// Notes an entry of the current layer. For a visible file in the root, returns its name there.
    pub fn add(&mut self, path: &Path, is_folder: bool) -> Option<PathBuf> {
        let (parent, name) = (path.parent()?, path.file_name()?.to_str()?);
        let target = name.strip_prefix(WHITEOUT).map(|name| parent.join(name));
        let matters = |path: &Path| path.starts_with(&self.root) || self.root.starts_with(path);
        if name == OPAQUE {
            self.current.opaque.extend(matters(parent).then(|| parent.to_owned()));
            return None;
        } else if let Some(target) = target {
            self.current.gone.extend(matters(&target).then_some(target));
            return None;
        } else if !matters(path) || self.is_hidden(path, is_folder) {
            return None;
        }
        let kept = if is_folder { &mut self.current.folders } else { &mut self.current.gone };
        kept.insert(path.to_owned());
        let inside = path.strip_prefix(&self.root).ok()?;
        self.has_root = true;
        let inside = if inside.as_os_str().is_empty() { Path::new(name) } else { inside };
        (!is_folder).then(|| inside.to_owned())
    }

    /// Whether a file at this path would be visible in place of the root or of a folder above it.
    pub fn leads_to_root(&self, path: &Path) -> bool {
        self.root.starts_with(path) && !self.is_hidden(path, false)
    }

    pub fn go_down(&mut self) {
        let Covered { gone, opaque, folders } = std::mem::take(&mut self.current);
        self.above.gone.extend(gone);
        self.above.opaque.extend(opaque);
        self.above.folders.extend(folders);
    }

    /// Whether no lower layer can add to the root.
    pub fn is_complete(&self) -> bool {
        self.above.opaque.contains(&self.root) || self.is_hidden(&self.root, true)
    }

    pub fn has_root(&self) -> bool {
        self.has_root
    }

    fn is_hidden(&self, path: &Path, is_folder: bool) -> bool {
        let Covered { gone, opaque, folders } = &self.above;
        path.ancestors().any(|path| gone.contains(path))
            || path.ancestors().skip(1).any(|folder| opaque.contains(folder))
            || (!is_folder && folders.contains(path))
    }
}
