//! The type of a YAML scalar. kubectl and opm follow YAML 1.1, where `yes` and `4.10` are not strings.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_saphyr::granit_parser::{ScalarStyle, Tag};

use super::Data;

pub(super) fn resolve<'a>(
    text: Cow<'a, str>,
    style: ScalarStyle,
    tag: Option<&Tag>,
) -> Result<Data<'a>, String> {
    let Some(tag) = tag else {
        let typed = if style == ScalarStyle::Plain { unquoted(&text) } else { None };
        return Ok(typed.unwrap_or(Data::Text(text)));
    };
    let name = tag.suffix_in_namespace("tag:yaml.org,2002:").unwrap_or_default();
    let value = match (&*name, unquoted(&text)) {
        ("null", Some(value @ Data::Null))
        | ("bool", Some(value @ Data::Bool(..)))
        | ("float", Some(value @ Data::Number(..))) => Some(value),
        ("int", _) => integer(&text.replace('_', "")).map(|n| Data::Number(n, (&*text).into())),
        ("binary", _) => decode_base64(&text)
            .map(|bytes| Data::Text(String::from_utf8_lossy(&bytes).into_owned().into())),
        ("null" | "bool" | "float", _) => None,
        _ => return Ok(Data::Text(text)),
    };
    value.ok_or_else(|| format!("the value does not fit its tag !!{name}"))
}

/// `None` for a string.
fn unquoted(text: &str) -> Option<Data<'static>> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Data::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Some(Data::Bool(true, text.into()))
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Some(Data::Bool(false, text.into()))
        }
        _ if text.starts_with(|c| matches!(c, '0'..='9' | '+' | '-' | '.')) => {
            number(text).map(|number| Data::Number(number, text.into()))
        }
        _ => None,
    }
}

fn number(text: &str) -> Option<f64> {
    if matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Some(f64::NAN);
    }
    if matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF") {
        return Some(f64::INFINITY);
    }
    let digits = text.replace('_', "");
    integer(&digits).or_else(|| digits.parse().ok().filter(|float: &f64| float.is_finite()))
}

fn integer(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))? as f64;
    Some(if text.starts_with('-') { -size } else { size })
}

/// As Go decodes it: padding is required, line breaks and spare bits are overlooked.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    const ENGINE: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    ENGINE.decode(text).or_else(|_| ENGINE.decode(text.replace(['\r', '\n'], ""))).ok()
}
