//! The codes for whatever no check explains: it is under way, or it is reported in OLM's words.

use crate::diagnosis::{Code, Explanation};

pub static IN_PROGRESS: Explanation = Explanation {
    code: Code::InstallInProgress,
    on: "any object",
    title: "Something is under way",
    meaning: "A bundle is unpacking, a plan is running or a pod is rolling out, and has not yet \
        taken five minutes. Nothing is known to be wrong.",
    remedy: "Wait. `kubectl olm doctor --wait` does so for you.",
};

pub static UNEXPLAINED: Explanation = Explanation {
    code: Code::Unexplained,
    on: "any object",
    title: "Something is stuck, and no check knows why",
    meaning: "The object is unhealthy, or has made no progress for five minutes, in a way that \
        this plugin does not recognise. The finding gives OLM's own words and the next place \
        to look.",
    remedy: "Read the message and the controller's log. `kubectl olm snapshot` captures what a \
        bug report needs.",
};
