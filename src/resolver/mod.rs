//! What OLM would install, or why it cannot.
//!
//! A [`Problem`] is expanded into a universe of bundles and rules, as OLM does it. If the rules can
//! all hold, `choice` picks among the solutions in OLM's order of preference. If not, `clash`
//! shrinks them to minimal conflicts, `story` words those and `change` tries ways out.

mod answer;
mod change;
mod choice;
mod clash;
pub mod extension;
mod fact;
mod formula;
mod held_back;
mod installed;
mod observed;
mod outcome;
mod problem;
mod shelf;
mod story;
mod universe;
pub mod upgrades;

pub use answer::{
    Cause, Conflict, HeldBack, Install, OfNamespace, Resolution, Resolutions, Verdict,
};
pub use change::Change;
pub use fact::{BundleRef, Fact};
pub use installed::Installed;
pub use observed::Observed;
pub use problem::{Fetch, Problem, TIME_LIMIT};
pub use shelf::Shelf;

use extension::ExtensionResolution;

use crate::model::{Coverage, Reader, Subscription};

/// One round of resolution in a namespace.
pub fn resolve(reader: &Reader, namespace: &str, fetch: Fetch) -> Resolution {
    let problem = match Problem::read(reader, namespace, fetch) {
        Ok(problem) => problem,
        Err(unknown) => return Resolution::unknown(namespace, unknown),
    };
    let resolution = problem.solve();
    if fetch == Fetch::WhenNeeded && resolution.is_partial {
        problem.ask_for_content(reader);
    }
    resolution
}

/// Both OLMs, in one namespace or in every one where a Subscription or an extension is in sight.
pub fn resolve_all(reader: &Reader, scope: Option<&str>) -> Resolutions {
    let objects = &reader.snapshot.objects;
    let extensions: Vec<_> =
        objects.extensions_in(scope).map(|one| ExtensionResolution::of(reader, one)).collect();
    let table = &objects.subscriptions;
    let subscribed =
        table.namespaces().filter(|namespace| scope.is_none_or(|one| one == *namespace));
    let mut places: Vec<&str> = subscribed.collect();
    if places.is_empty() && extensions.is_empty() {
        places.extend(scope);
    }
    let namespaces: Vec<Resolution> =
        places.into_iter().map(|namespace| resolve(reader, namespace, Fetch::Everything)).collect();
    let is_blind = namespaces.is_empty()
        && extensions.is_empty()
        && (objects.extensions.coverage.failure(Coverage::EVERYWHERE).is_some()
            || !table.coverage.is_listed_anywhere()
                && reader.list::<Subscription>(Coverage::EVERYWHERE).is_none());
    let verdicts = namespaces
        .iter()
        .map(|resolution| resolution.verdict)
        .chain(extensions.iter().map(|resolution| resolution.verdict));
    let verdict = verdicts.chain(is_blind.then_some(Verdict::Unknown)).max().unwrap_or_default();
    Resolutions { verdict, namespaces, extensions }
}
