//! One cause, with its evidence and its fixes.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::code::{Code, Severity};
use super::fix::Fix;
use super::verdict::Verdict;
use crate::catalog::Location;
use crate::model::text::{printable, shorten};
use crate::model::{Kind, Object, ObjectRef, Reader};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Finding {
    #[schemars(with = "String")]
    pub code: Code,
    pub severity: Severity,
    pub confidence: Confidence,
    /// The object that has to change.
    pub object: ObjectRef,
    pub summary: String,
    /// When it began, or null if no object records that.
    pub since: Option<Timestamp>,
    /// With `--contexts`, the clusters that have it. The evidence is from the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contexts: Vec<String>,
    /// Why `--expect` lists it as known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub evidence: Vec<Evidence>,
    /// At least every Subscription and ClusterExtension that the cause holds up.
    pub affects: Vec<ObjectRef>,
    /// The least destructive one that heals comes first.
    pub fixes: Vec<Fix>,
    /// The line of a manifest that it is about.
    #[serde(skip)]
    pub location: Option<Location>,
    #[serde(skip)]
    pub(super) explains: Vec<Subject>,
    #[serde(skip)]
    pub(super) depends_on: Vec<Subject>,
    #[serde(skip)]
    pub(super) claims: Vec<Subject>,
    /// The verdict that it calls for, if its severity does not say.
    #[serde(skip)]
    pub(super) calls_for: Option<Verdict>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Certain,
    Likely,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Evidence {
    /// Where it was read.
    pub object: ObjectRef,
    /// One word for what the text is, such as `Image` or `Log`.
    pub label: &'static str,
    pub text: String,
}

impl Evidence {
    pub fn new(label: &'static str, object: ObjectRef, text: impl ToString) -> Self {
        const LONGEST: usize = 900;
        Self { object, label, text: shorten(&printable(&text.to_string()), LONGEST).into_owned() }
    }
}

/// Something that can be in trouble. A finding that depends on it is folded into those that
/// explain it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// Nothing moves catalogs, Subscriptions and plans.
    CatalogOperator,
    /// Nothing moves CSVs and OperatorGroups.
    OlmOperator,
    /// Nothing unpacks or serves ClusterCatalogs.
    Catalogd,
    /// Nothing moves ClusterExtensions.
    OperatorController,
    /// Everything in the namespace.
    Namespace(String),
    /// OLM makes no new plan for the namespace.
    Resolution(String),
    /// The namespace has no usable OperatorGroup.
    Group(String),
    /// The solver's message about bundles that exclude each other in the namespace.
    Conflict(String),
    /// What a Subscription asks for: its catalog, package, channel and startingCSV.
    Request(ObjectRef),
    /// A Subscription's way to the head of its channel.
    Upgrade(ObjectRef),
    /// What a CSV's plan has yet to create.
    Requirements(ObjectRef),
    /// The pods of a CSV or an extension, in the way that a code names.
    Pods(ObjectRef, Code),
    /// That a CSV has no Subscription, or a Subscription has not adopted its CSV.
    Orphan(ObjectRef),
    /// A CSV's claim to the APIs that it owns.
    Ownership(ObjectRef),
    Object(ObjectRef),
}

impl Subject {
    pub fn of(object: &impl Object) -> Self {
        Self::Object(object.reference())
    }

    pub fn resolution(namespace: &str) -> Self {
        Self::Resolution(namespace.into())
    }

    pub fn group(namespace: &str) -> Self {
        Self::Group(namespace.into())
    }
}

impl Finding {
    pub fn new(code: Code, object: ObjectRef, summary: impl AsRef<str>) -> Self {
        Self {
            code,
            severity: code.severity(),
            confidence: Confidence::Certain,
            object,
            summary: printable(summary.as_ref()).into_owned(),
            since: None,
            contexts: Vec::new(),
            reason: None,
            evidence: Vec::new(),
            affects: Vec::new(),
            fixes: Vec::new(),
            location: None,
            explains: Vec::new(),
            depends_on: Vec::new(),
            claims: Vec::new(),
            calls_for: None,
        }
    }

    /// Something is under way, and within its normal time.
    pub fn in_progress(object: ObjectRef, summary: impl AsRef<str>) -> Self {
        Self::new(Code::InstallInProgress, object, summary).calls_for(Verdict::Progressing)
    }

    /// Something is unhealthy or stuck, and no check knows why.
    pub fn unexplained(object: ObjectRef, summary: impl AsRef<str>) -> Self {
        Self::new(Code::Unexplained, object, summary).likely()
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// What it is recognised by on another cluster, or on another day. The names of plans are random.
    pub fn cause(&self) -> (Code, &[ObjectRef]) {
        match self.object.kind {
            Kind::InstallPlan if !self.affects.is_empty() => (self.code, &self.affects),
            _ => (self.code, std::slice::from_ref(&self.object)),
        }
    }

    /// Whether it is reported on the object, or accounts for its trouble.
    pub fn is_about(&self, object: &ObjectRef) -> bool {
        self.object == *object
            || self.explains.iter().any(|s| matches!(s, Subject::Object(o) if o == object))
    }

    pub fn concerns(&self, object: &ObjectRef) -> bool {
        self.is_about(object) || self.affects.contains(object)
    }

    /// Whether it stands for something that waits or is under way, as opposed to advice.
    pub fn is_waiting(&self) -> bool {
        self.calls_for.is_some()
    }

    pub fn certain_if(mut self, is_certain: bool) -> Self {
        if !is_certain {
            self.confidence = Confidence::Likely;
        }
        self
    }

    pub fn likely(self) -> Self {
        self.certain_if(false)
    }

    /// Evidence from the finding's own object.
    pub fn note(self, label: &'static str, text: impl ToString) -> Self {
        let evidence = Evidence::new(label, self.object.clone(), text);
        self.evidence([evidence])
    }

    /// Evidence from another object.
    pub fn cite(self, label: &'static str, object: &impl Object, text: impl ToString) -> Self {
        self.evidence([Evidence::new(label, object.reference(), text)])
    }

    pub fn evidence(mut self, evidence: impl IntoIterator<Item = Evidence>) -> Self {
        self.evidence.extend(evidence.into_iter().filter(|evidence| !evidence.text.is_empty()));
        self
    }

    pub fn fix(self, fix: Fix) -> Self {
        self.fixes([fix])
    }

    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    pub fn affects<'a, T: Object + 'a>(mut self, held_up: impl IntoIterator<Item = &'a T>) -> Self {
        self.affects.extend(held_up.into_iter().map(Object::reference));
        self
    }

    /// Findings that depend on these are symptoms of this one.
    pub fn explains(mut self, subjects: impl IntoIterator<Item = Subject>) -> Self {
        self.explains.extend(subjects);
        self
    }

    /// This is only a symptom if another finding explains any of these.
    pub fn depends_on(mut self, subjects: impl IntoIterator<Item = Subject>) -> Self {
        self.depends_on.extend(subjects);
        self
    }

    /// It explains the subject, unless a finding with an earlier code does: then it is a symptom.
    pub fn claims(mut self, subject: Subject) -> Self {
        self.claims.push(subject.clone());
        self.explains([subject])
    }

    pub fn claims_object(self) -> Self {
        let subject = Subject::Object(self.object.clone());
        self.claims(subject)
    }

    /// It stops resolution, and with that every Subscription of the namespace.
    pub fn stops_resolution(self, cx: &Reader, namespace: &str) -> Self {
        let subscriptions = cx.snapshot.objects.subscriptions.seen_in(namespace);
        self.affects(subscriptions).explains([Subject::resolution(namespace)])
    }

    pub fn calls_for(mut self, verdict: Verdict) -> Self {
        self.calls_for = Some(verdict);
        self
    }
}
