//! CEL rules of `olm.constraint`.
//!
//! OLM type-checks a rule before it runs it and the `cel` crate does not, so the errors that can be
//! told from the syntax tree are looked for here.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use cel::common::ast::{EntryExpr, Expr, LiteralValue};
use cel::{Context, Env, ExecutionError, IdedExpr, Value};

use crate::catalog::Property;
use crate::catalog::version::Version;

/// Beyond these a rule could overflow the stack or run for hours.
const LONGEST_RULE: usize = 4096;
const DEEPEST_NESTING: usize = 48;
const MOST_NESTED_LOOPS: usize = 2;

const TYPE_NAMES: &[&str] =
    &["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];
const PREDICATES: &[&str] = &["contains", "startsWith", "endsWith", "matches", "bool"];
const OTHER_FUNCTIONS: &[&str] = &["size", "dyn", "semver_compare"];
const BOOLEAN_OPERATORS: &[&str] =
    &["_&&_", "_||_", "!_", "_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_", "@in"];

static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(Env::stdlib()));

/// A rule that OLM may well evaluate, but this program cannot.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a constraint cannot be evaluated here: {0}")]
pub struct Undecidable(String);

#[derive(Debug, Clone, PartialEq)]
pub struct CelRule {
    text: String,
    failure_message: String,
    tree: Result<Arc<IdedExpr>, Undecidable>,
    /// How deeply its loops are nested.
    loops: usize,
}

enum CelError {
    Invalid(String),
    Unsupported(String),
}

impl CelRule {
    pub(super) fn compile(text: String, failure_message: String) -> Result<Self, String> {
        let (tree, loops) = match with_large_stack(|| checked_tree(&text)) {
            Ok((tree, loops)) => (Ok(Arc::new(tree)), loops),
            Err(CelError::Unsupported(why)) => (Err(Undecidable(why)), 0),
            Err(CelError::Invalid(why)) => return Err(format!("the CEL rule {text:?} {why}")),
        };
        Ok(Self { text, failure_message, tree, loops })
    }

    /// Stands for a whole constraint that is nested too deeply to be read.
    pub(super) fn too_deep() -> Self {
        let tree = Err(Undecidable("it is nested too deeply".to_owned()));
        Self { text: "…".to_owned(), failure_message: String::new(), tree, loops: 0 }
    }

    /// Each loop may run over all properties, and each pass may evaluate the whole rule.
    pub(super) fn cost(&self, properties: usize) -> u64 {
        let passes = (0..self.loops.max(1))
            .fold(1, |passes: u64, _| passes.saturating_mul(properties as u64 + 1));
        passes.saturating_mul(self.text.len() as u64 / 4 + 10)
    }

    /// As in OLM, an error at run time, such as a missing key, means no.
    pub fn holds_for(&self, properties: &[Property]) -> Result<bool, Undecidable> {
        let tree = self.tree.as_ref().map_err(Clone::clone)?;
        let mut context = Context::with_env(ENVIRONMENT.clone());
        (context.add_function("semver_compare", semver_compare))
            .map_err(|error| Undecidable(error.to_string()))?;
        let properties: Vec<Value> = properties.iter().map(property_value).collect();
        context.add_variable_from_value("properties", properties);
        match context.resolve(tree) {
            Ok(value) => Ok(value == Value::Bool(true)),
            Err(error @ ExecutionError::UndeclaredReference(_)) => {
                Err(Undecidable(error.to_string()))
            }
            Err(_) => Ok(false),
        }
    }
}

impl fmt::Display for CelRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.failure_message.as_str() {
            "" => write!(f, "`{}`", self.text),
            message => write!(f, "`{}` ({message})", self.text),
        }
    }
}

/// The parser recurses for each operator of a rule, in frames too large for a usual thread.
fn with_large_stack<T: Send>(
    work: impl FnOnce() -> Result<T, CelError> + Send,
) -> Result<T, CelError> {
    const STACK_BYTES: usize = 128 << 20;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| CelError::Unsupported(error.to_string()))?;
        thread.join().unwrap_or_else(|_| Err(CelError::Unsupported("its parser failed".to_owned())))
    })
}

fn checked_tree(text: &str) -> Result<(IdedExpr, usize), CelError> {
    if text.len() > LONGEST_RULE {
        return Err(CelError::Unsupported(format!("it is longer than {LONGEST_RULE} bytes")));
    }
    let tree = ENVIRONMENT.parser().parse(text).map_err(|errors| {
        let message = errors.errors.first().map_or("", |error| &error.msg);
        if message.to_lowercase().contains("recursion") {
            CelError::Unsupported("it is nested too deeply".to_owned())
        } else {
            CelError::Invalid(format!("does not parse: {message}"))
        }
    })?;
    let loops = Cell::new(0);
    check_names(&tree, &[], 0, &loops)?;
    if !is_boolean(&tree) {
        return Err(CelError::Invalid("does not have the type bool".to_owned()));
    }
    Ok((tree, loops.get()))
}

/// `bound` holds the item and the accumulator of each enclosing loop. `loops` gets the most of them.
fn check_names(
    tree: &IdedExpr,
    bound: &[[&str; 2]],
    depth: usize,
    loops: &Cell<usize>,
) -> Result<(), CelError> {
    if depth > DEEPEST_NESTING || bound.len() > MOST_NESTED_LOOPS {
        return Err(CelError::Unsupported("it is nested too deeply".to_owned()));
    }
    loops.set(loops.get().max(bound.len()));
    let check = |child: &IdedExpr| check_names(child, bound, depth + 1, loops);
    match &tree.expr {
        Expr::Literal(_) => Ok(()),
        Expr::Ident(name) => {
            let mut known = bound.iter().flatten().chain(TYPE_NAMES).chain(&["properties"]);
            match known.any(|known| known == name) {
                true => Ok(()),
                false => Err(CelError::Invalid(format!("uses the undeclared name {name}"))),
            }
        }
        Expr::Select(select) => check(&select.operand),
        Expr::List(list) => list.elements.iter().try_for_each(check),
        Expr::Map(map) => map.entries.iter().try_for_each(|entry| match &entry.expr {
            EntryExpr::MapEntry(entry) => check(&entry.key).and_then(|()| check(&entry.value)),
            EntryExpr::StructField(field) => check(&field.value),
        }),
        Expr::Call(call) => {
            check_function(&call.func_name)?;
            call.target.as_deref().into_iter().chain(&call.args).try_for_each(check)
        }
        Expr::Comprehension(each) => {
            // Loops that feed each other multiply their work just as nested ones do.
            check_names(&each.iter_range, &[bound, &[["", ""]]].concat(), depth + 1, loops)?;
            let inner = [bound, &[[&each.iter_var, &each.accu_var]]].concat();
            check_names(&each.loop_step, &inner, depth + 1, loops)
        }
        Expr::Struct(_) | Expr::Unspecified => {
            Err(CelError::Unsupported("it builds a protobuf message".to_owned()))
        }
    }
}

fn check_function(name: &str) -> Result<(), CelError> {
    let is_operator = name.starts_with(['_', '@', '!', '-']);
    if is_operator || [TYPE_NAMES, PREDICATES, OTHER_FUNCTIONS].concat().contains(&name) {
        Ok(())
    } else if name == "timestamp" || name == "duration" || name.starts_with("get") {
        Err(CelError::Unsupported(format!("it calls {name}")))
    } else {
        Err(CelError::Invalid(format!("calls the undeclared function {name}")))
    }
}

fn is_boolean(tree: &IdedExpr) -> bool {
    match &tree.expr {
        Expr::Literal(literal) => matches!(literal, LiteralValue::Boolean(_)),
        Expr::Select(select) => select.test,
        Expr::Comprehension(each) => is_boolean(&each.accu_init) || is_boolean(&each.result),
        Expr::Call(call) if call.func_name == "_?_:_" => call.args.iter().skip(1).all(is_boolean),
        Expr::Call(call) => {
            BOOLEAN_OPERATORS.iter().chain(PREDICATES).any(|name| *name == call.func_name)
        }
        _ => false,
    }
}

fn semver_compare(left: Value, right: Value) -> Result<i64, ExecutionError> {
    let version = |value: Value| {
        let text = match value {
            Value::String(text) => text.to_string(),
            Value::Int(number) => number.to_string(),
            Value::UInt(number) => number.to_string(),
            Value::Float(number) => number.to_string(),
            _ => String::new(),
        };
        Version::parse_tolerant(&text)
            .map_err(|error| ExecutionError::function_error("semver_compare", error))
    };
    Ok(version(left)?.cmp(&version(right)?) as i64)
}

fn property_value(property: &Property) -> Value {
    let fields = serde_json::from_str(&property.value).map(|value| {
        HashMap::from([("type", property.kind.as_str().into()), ("value", cel_value(value))])
    });
    fields.unwrap_or_default().into()
}

/// Go decodes every JSON number as a double.
fn cel_value(json: serde_json::Value) -> Value {
    use serde_json::Value as Json;
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(value),
        Json::Number(number) => number.as_f64().map_or(Value::Null, Value::Float),
        Json::String(text) => text.into(),
        Json::Array(items) => items.into_iter().map(cel_value).collect::<Vec<_>>().into(),
        Json::Object(fields) => {
            let fields = fields.into_iter().map(|(key, value)| (key, cel_value(value)));
            fields.collect::<HashMap<_, _>>().into()
        }
    }
}
