//! `--contexts`: the same command on several clusters, side by side.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result, anyhow, bail};

use super::{ExitStatus, Session};
use crate::model::Glob;
use crate::model::text::{list, mask, nearest};
use crate::views::Envelope;
use crate::views::fleet::{ContextResult, Fleet};

/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct FleetFlags {
    /// Read every kubeconfig context that matches one of these names or patterns
    #[arg(long, value_name = "GLOB,...", value_delimiter = ',')]
    contexts: Vec<Glob>,
    /// How many contexts to read at a time
    #[arg(
        long,
        value_name = "NUMBER",
        default_value = "20",
        requires = "contexts",
        hide_short_help = true
    )]
    parallel: NonZeroUsize,
}

impl FleetFlags {
    pub fn is_set(&self) -> bool {
        !self.contexts.is_empty()
    }

    /// Runs `view` on each context. Its time limit starts when its turn comes.
    pub fn read<T: Send>(
        &self,
        session: &Session,
        view: impl Fn(&Session) -> Result<T> + Sync,
    ) -> Result<Fleet<T>> {
        let names = self.names(session)?;
        let clusters = side_by_side(&names, self.parallel.get(), |name| {
            let result = view(&session.for_context(name));
            ContextResult::new(name, result.map_err(|error| mask(format!("{error:#}"))))
        })?;
        Ok(Fleet { clusters })
    }

    fn names(&self, session: &Session) -> Result<Vec<String>> {
        if let Some(flag) = session.input.flag_of_one_cluster() {
            bail!("--contexts cannot be combined with {flag}");
        }
        let known = session.input.contexts()?;
        let mut names = BTreeSet::new();
        for glob in &self.contexts {
            let matching = Vec::from_iter(known.iter().filter(|name| glob.matches(name)).cloned());
            if matching.is_empty() {
                bail!("the kubeconfig has no context {glob}{}", hint(&glob.to_string(), &known));
            }
            names.extend(matching);
        }
        Ok(names.into_iter().collect())
    }
}

/// What follows the statement that there is no such context.
pub fn hint(word: &str, contexts: &[String]) -> String {
    match nearest(word, contexts.iter().map(String::as_str)).first() {
        Some(near) => format!(". Did you mean {near}?"),
        None => format!(" (it has: {})", list(contexts)),
    }
}

/// Prints the views of several clusters, each of which came with its own exit status. A failure
/// outranks a cluster that could not be read, as `broken` outranks `unknown`.
pub fn finish<T: Clone>(
    read: &Fleet<(Envelope<T>, ExitStatus)>,
    print: impl FnOnce(&Envelope<Fleet<Envelope<T>>>) -> Result<()>,
) -> Result<ExitStatus> {
    let mut view = Envelope::local(read.map(|(view, _)| view.clone()));
    view.skipped = view.body.skipped(|view| &view.skipped);
    print(&view)?;
    let statuses = read.views().map(|(_, (_, status))| *status);
    let statuses = statuses.chain(read.errors().map(|_| ExitStatus::Unknown));
    let worst = statuses.max_by_key(|status| (*status == ExitStatus::Failure, *status as u8));
    Ok(worst.unwrap_or(ExitStatus::Unknown))
}

/// The results are in the order of the items. Each job blocks on a runtime of its own, which must
/// not nest, so rayon's work stealing cannot be used.
pub fn side_by_side<I: Sync, T: Send>(
    items: &[I],
    most: usize,
    job: impl Fn(&I) -> T + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indices.map_while(|index| Some((index, job(items.get(index)?)))))
    };
    let mut results = thread::scope(|scope| {
        let start = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let threads: Result<Vec<_>, _> = (0..most.min(items.len())).map(start).collect();
        let mut results = Vec::new();
        for thread in threads.context("cannot start a thread")? {
            results.extend(thread.join().map_err(|_| anyhow!("a thread failed"))?);
        }
        anyhow::Ok(results)
    })?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
