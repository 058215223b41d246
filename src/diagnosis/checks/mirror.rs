//! Faults of an ImageSetConfiguration. `mirror check` raises the codes.

use crate::diagnosis::{Check, Code, Explanation};

static CONFIG: Explanation = Explanation {
    code: Code::MirrorConfigInvalid,
    on: "an ImageSetConfiguration",
    title: "oc-mirror refuses the ImageSetConfiguration",
    meaning: "oc-mirror v2 stops at an unknown field, an unquoted 4.10, a repeated entry, or a \
        version range on both a package and its channel. Once it has the catalog, it also stops \
        if a package's default channel is left out or emptied, or if a range is combined with \
        `full: true`.",
    remedy: "Change the lines that `kubectl olm mirror check` names.",
};

static CATALOG: Explanation = Explanation {
    code: Code::MirrorCatalogInvalid,
    on: "an ImageSetConfiguration",
    title: "What oc-mirror keeps is no valid catalog",
    meaning: "The filter does not validate its result. A version range can keep a bundle that \
        only a channel that was left out lists, or empty the channel that defaultChannel names. \
        opm refuses such content, so the mirrored catalog cannot be served.",
    remedy: "Change the lines that `kubectl olm mirror check` names, and mirror again.",
};

pub const CHECK: Check = Check { explanations: &[&CONFIG, &CATALOG], run: |_| Vec::new() };
