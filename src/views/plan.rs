//! `plan`: from the words of the command line to a procedure.

use std::collections::BTreeSet;

use super::install::{self, InstallRequest};
use super::lookup::{self, NoMatch, ObjectName};
use super::{CatalogSet, ViewError};
use crate::diagnosis::Client;
use crate::model::text::list;
use crate::model::{Key, Object, Reader, Targets};
use crate::repair::procedure::{
    self, Deletions, Destination, Installation, PlanError, Planner, Procedure, Reason,
};

pub type Planned = Result<Procedure, PlanError>;

/// What every goal is planned with.
pub struct Plans<'a> {
    pub reader: &'a Reader<'a>,
    pub client: &'a Client,
    /// The one namespace in scope, if any.
    pub scope: Option<&'a str>,
}

impl From<NoMatch> for PlanError {
    fn from(error: NoMatch) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl From<ViewError> for PlanError {
    fn from(error: ViewError) -> Self {
        match error {
            ViewError::Absent(why) => Self::Invalid(why),
            ViewError::Unreadable(why) => Self::Unreadable(why),
        }
    }
}

impl Plans<'_> {
    pub fn install(
        &self,
        request: InstallRequest,
        version: Option<&str>,
        (source, olm_v1): (Option<&str>, bool),
    ) -> Planned {
        let (reader, package) = (self.reader, request.package);
        let goal =
            format!("Install {package}{}", version.map(|v| format!(" {v}")).unwrap_or_default());
        procedure::plan(reader, self.client, goal, |planner| {
            let objects = &reader.snapshot.objects;
            let subscriptions = objects.subscriptions.seen().filter(|one| {
                one.spec.package == package
                    && self.scope.is_none_or(|scope| scope == one.namespace())
            });
            let extensions =
                objects.extensions.seen().filter(|one| one.filter().package == package);
            if let Some(twin) =
                subscriptions.map(Object::reference).chain(extensions.map(Object::reference)).next()
            {
                return procedure::already_installed(
                    planner,
                    &twin,
                    version,
                    (request.channel, source),
                );
            }
            let catalogs = CatalogSet::new(reader, self.scope, source, olm_v1)?;
            // The rehearsal needs the bundles anyway, and asking now saves two rounds of requests.
            catalogs.packages_named(package);
            let attempt = |planner: &Planner, catalogs: &CatalogSet| {
                rehearsed(
                    planner,
                    install::choose(catalogs, request, version)?,
                    request.targets.is_empty(),
                )
            };
            let refusal = match attempt(planner, &catalogs) {
                Ok(installation) => return procedure::install(planner, &installation),
                Err(refusal @ PlanError::Refused(_)) => refusal,
                Err(error) => return Err(error),
            };
            let mut words = vec!["plan", "install", package];
            let flags = [("--channel", request.channel), ("--source", source)];
            words.extend(
                flags.into_iter().filter_map(|(flag, value)| Some([flag, value?])).flatten(),
            );
            words.extend(request.targets.iter().flat_map(|name| ["--target-namespace", name]));
            words.extend(olm_v1.then_some("--olm-v1"));
            let own = CatalogSet::new(reader, Some(package), source, olm_v1).ok();
            let nearest = if own.is_some_and(|own| attempt(planner, &own).is_ok()) {
                words.extend(version.into_iter().flat_map(|version| ["--version", version]));
                planner.alternative(
                    "Install it in a namespace of its own",
                    &[&words[..], &["-n", package]].concat(),
                )
            } else if version.is_some()
                && let Ok(head) = install::choose(&catalogs, request, None)
                && let Ok(head) = rehearsed(planner, head, request.targets.is_empty())
            {
                words.extend(self.scope.into_iter().flat_map(|scope| ["-n", scope]));
                planner.alternative(format!("Install the head, {}", head.bundle.csv), &words)
            } else {
                planner.alternative("See what the catalogs offer", &["packages", package])
            };
            Err(refusal.or_else([nearest]))
        })
    }

    pub fn upgrade(&self, word: &str, to: Option<&str>, new_home: Option<&str>) -> Planned {
        let operator = lookup::operator(self.reader, self.scope, word)?;
        let goal =
            format!("Upgrade {} to {}", operator.key(), to.unwrap_or("the head of its channel"));
        procedure::plan(self.reader, self.client, goal, |planner| {
            procedure::upgrade(planner, &operator, to, new_home)
        })
    }

    pub fn switch(&self, word: &str, channel: Option<&str>, source: Option<&str>) -> Planned {
        let operator = lookup::operator(self.reader, self.scope, word)?;
        let home = Some(operator.namespace.as_str()).filter(|name| !name.is_empty());
        let to = self.destination(home, channel, source)?;
        let goal = format!("Switch {} to {to}", operator.key());
        procedure::plan(self.reader, self.client, goal, |planner| {
            procedure::switch(planner, &operator, &to)
        })
    }

    /// `old` may be left out if the operators in scope follow only one other catalog.
    pub fn switch_all(
        &self,
        old: Option<&str>,
        channel: Option<&str>,
        source: Option<&str>,
    ) -> Planned {
        let to = self.destination(self.scope, channel, source)?;
        let objects = &self.reader.snapshot.objects;
        let subscriptions = objects.subscriptions.seen();
        let subscriptions =
            subscriptions.filter(|one| self.scope.is_none_or(|scope| scope == one.namespace()));
        // A catalog that has been deleted is still followed.
        let mut followed: BTreeSet<Key> =
            match to.catalog.as_ref().is_some_and(|key| key.namespace.is_empty()) {
                true => objects.cluster_catalogs_for(self.scope).map(Object::key).collect(),
                false => subscriptions.map(|one| one.catalog()).collect(),
            };
        followed.retain(|key| match old {
            Some(word) => key.name == word || key.to_string() == word,
            None => to.catalog.as_ref() != Some(key),
        });
        let from = match (Vec::from_iter(followed).as_slice(), old) {
            ([one], _) => Some(one.clone()),
            ([], Some(word)) => Some(lookup::catalog(self.reader, self.scope, word)?),
            ([], None) => to.catalog.clone(),
            (several, _) => {
                let why =
                    format!("the operators follow {}; name the catalog to leave", list(several));
                return Err(PlanError::Invalid(why));
            }
        };
        let from = from.ok_or_else(|| PlanError::Invalid("no Subscription is in scope".into()))?;
        let goal = format!("Switch the operators of catalog {from} to {to}");
        procedure::plan(self.reader, self.client, goal, |planner| {
            procedure::switch_all(planner, self.scope, &from, &to)
        })
    }

    pub fn uninstall(&self, word: &str, deletions: Deletions) -> Planned {
        let found = lookup::operator(self.reader, self.scope, word);
        let name = found.as_ref().map_or(word.into(), |operator| operator.key().to_string());
        procedure::plan(
            self.reader,
            self.client,
            format!("Uninstall {name}"),
            |planner| match found {
                Ok(operator) => procedure::uninstall(planner, &operator, deletions),
                Err(error @ NoMatch::Ambiguous(_)) => Err(error.into()),
                Err(error @ NoMatch::Absent(_)) => {
                    let ObjectName { namespace, name, .. } = ObjectName::parse(word);
                    let removed = procedure::uninstall_removed(
                        planner,
                        namespace.or(self.scope),
                        name,
                        deletions,
                    );
                    removed.unwrap_or_else(|| Err(error.into()))
                }
            },
        )
    }

    fn destination(
        &self,
        scope: Option<&str>,
        channel: Option<&str>,
        source: Option<&str>,
    ) -> Result<Destination, NoMatch> {
        let catalog = source.map(|word| lookup::catalog(self.reader, scope, word)).transpose()?;
        Ok(Destination { channel: channel.map(Into::into), catalog })
    }
}

/// A group for all namespaces can suit the operator and not its dependency, or overlap another
/// group. Unless the user has named the targets, its own namespace is then tried.
fn rehearsed(
    planner: &Planner,
    installation: Installation,
    is_free: bool,
) -> Result<Installation, PlanError> {
    let rehearse = |one: &Installation| planner.rehearse(|other| procedure::install(other, one));
    let Err(error) = rehearse(&installation) else { return Ok(installation) };
    if !is_free
        || installation.new_group != Some(Targets::All)
        || error.reason() != Some(Reason::Obstacle)
    {
        return Err(error);
    }
    let mut own = installation;
    own.new_group = Some(Targets::from_names([own.namespace.as_str()]));
    own.remarks.push(format!("It cannot watch all namespaces. {error}."));
    rehearse(&own).map(|()| own).map_err(|_| error)
}
