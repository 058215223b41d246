//! A manifest that the API server would not take as it is written. `validate -f` raises the code.

use crate::diagnosis::{Check, Code, Explanation};

static INVALID: Explanation = Explanation {
    code: Code::ManifestInvalid,
    on: "any object of `validate -f`",
    title: "A manifest would be refused, or lose a field",
    meaning: "A field is misspelt, missing or of the wrong type, a name is invalid, a `---` is \
        missing, there is text between the objects, or the namespace does not exist. kubectl refuses an unknown field, but other tools have the API server drop it, and a \
        Subscription without its channel or approval mode then does something else. YAML reads \
        an unquoted 4.10 as a number.",
    remedy: "Correct the line that the finding names.",
};

pub const CHECK: Check = Check { explanations: &[&INVALID], run: |_| Vec::new() };
