//! Masks credentials in free text, and keeps the words of the error around them.

use std::borrow::Cow;

use regex::Captures;

use crate::pattern;

pub const MASK: &str = "***";

/// A text with none of these holds no credential that is known by its name.
const NAME_PARTS: [&str; 12] = [
    "pass",
    "pwd",
    "token",
    "secret",
    "credential",
    "key",
    "sig",
    "auth",
    "cookie",
    "session",
    "login",
    "licen",
];

/// How the name of a credential ends.
macro_rules! names {
    () => {
        concat!(
            r"(?i-u:password|passwd|passphrase|passcode|pwd|token|secret|credentials?|cookie",
            r"|(?:\b|_)(?:pass|auth|sig)|signature|session_?id",
            r"|(?:api|app|access|secret|private|account|licen[cs]e|encryption|signing|client",
            r"|master|shared|auth|routing|subscription)[_.-]?key(?:[_-]?(?:id|data|base))?)",
            r"|_KEY|_LOGIN|LICEN[CS]E",
        )
    };
}

/// After `password: `, these start the cause of an error.
const ERROR_WORDS: &str = "access authentication authorization bad cannot connection context could \
    denied dial empty eof error expired failed false field forbidden incorrect invalid is missing \
    must nil no none not null open permission received rejected request required requested revoked \
    secret secrets the timeout true unable unauthenticated unauthorized unexpected unknown wrong";

/// Whether a variable or field of this name is likely to hold a credential.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    NAME_PARTS.iter().any(|part| name.contains(part))
}

/// Masks passwords in addresses, the values of names that suggest a credential, and tokens of
/// well-known forms. Masking a text twice changes nothing more.
pub fn mask(mut text: String) -> String {
    let lower = text.to_ascii_lowercase();
    // The cheap tests keep most runs from compiling any of the patterns.
    let has = |marks: &[&str]| marks.iter().any(|mark| lower.contains(mark));
    let mut apply = |rule: fn(&str) -> Cow<str>| {
        if let Cow::Owned(masked) = rule(&text) {
            text = masked;
        }
    };
    if has(&TOKEN_MARKS) {
        apply(known_tokens);
    }
    if has(&["@"]) {
        apply(url_logins);
        apply(bare_logins);
    }
    if has(&["hook"]) {
        apply(webhook_urls);
    }
    if has(&["bearer ", "basic "]) {
        apply(schemes);
    }
    if has(&["authorization", "cookie"]) {
        apply(headers);
    }
    if has(&["value"]) {
        apply(variables);
    }
    if has(&["-u ", "--user", "--login"]) {
        apply(login_flags);
    }
    if has(&NAME_PARTS) {
        apply(flags_and_elements);
        apply(named_values);
    }
    text
}

const TOKEN_MARKS: [&str; 21] = [
    "eyj",
    "ewog",
    "ls0t",
    "sha256~",
    "akia",
    "asia",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "_pat_",
    "glpat-",
    "xox",
    "aiza",
    "ya29.",
    "hvs.",
    "npm_",
    "sk-",
    "_live_",
    "sg.",
    "private key",
];

fn known_tokens(text: &str) -> Cow<'_, str> {
    let tokens = pattern!(concat!(
        // JSON and PEM in base64: a JWT, a pull secret, a key.
        r"(?-u:\b(?:(?:eyJ|ewog|LS0tLS1CRUdJTi)[\w+/=-]{12,}(?:\.[\w-]+){0,4}",
        r"|(?:AKIA|ASIA)[0-9A-Z]{16}|SG\.[\w-]{16,}\.[\w-]{16,}|sk-(?:[a-z]+-)?\w{20}[\w-]*",
        r"|(?:gh[posu]_|npm_|[sr]k_live_)[A-Za-z0-9]{20,}",
        r"|(?:sha256~|github_pat_|dckr_pat_|glpat-|xox[a-z]-|AIza|ya29\.|hvs\.)[\w-]{16,}))",
        // A log's tail can start or end in the middle of a key.
        r"|-----BEGIN [A-Z ]*PRIVATE KEY-----(?:(?:\\n|\s)*(?:[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]+=+))*",
        r"(?:(?:\\n|\s)*\S*?(?:\\n|\s)*-----END [A-Z ]*PRIVATE KEY-----)?",
        r"|(?:[A-Za-z0-9+/=]+\n)+-----END [A-Z ]*PRIVATE KEY-----",
    ));
    tokens.replace_all(text, MASK)
}

/// `https://user:password@host`. An image's digest also follows an `@`.
fn url_logins(text: &str) -> Cow<'_, str> {
    let login = pattern!(
        r#"://(?:[^/\s"':@]*:[^\s"',@/0-9][^\s"',@]*(?:@[^\s"',@/]*)*|[^/\s"']+)@(sha\d+:)?"#
    );
    login.replace_with(text, |found| match found.get(1) {
        Some(_) => found[0].into(),
        None => format!("://{MASK}@"),
    })
}

/// `user:password@host`, as in a DSN or a proxy without a scheme. RBAC's `User "oidc:ann@corp"` is none.
fn bare_logins(text: &str) -> Cow<'_, str> {
    let login = pattern!(
        r#"((?:[Uu]ser|[Gg]roup) \\?")?([\w.%+-]+):[^\s"'/\\,@][^\s"'/\\,]*@(sha\d+:|[\w(\[])"#
    );
    login.replace_with(text, |found| match found.get(1).is_some() || found[3].len() > 4 {
        true => found[0].into(),
        false => format!("{}:{MASK}@{}", &found[2], &found[3]),
    })
}

/// The path of a chat service's incoming webhook is its credential.
fn webhook_urls(text: &str) -> Cow<'_, str> {
    let url = pattern!(
        r#"(https://(?:hooks\.[\w.-]+|[\w.-]+\.webhook\.office\.com|[\w.-]+/api/webhooks)/)[^\s"'\\]+"#
    );
    url.replace_all(text, "${1}***")
}

fn schemes(text: &str) -> Cow<'_, str> {
    let token = pattern!(r"(?i-u)\b(bearer|basic) ([a-z0-9._~+/=-]{8,})");
    token.replace_with(text, |found| match is_word(found[2].trim_end_matches(['.', '='])) {
        true => found[0].into(),
        false => format!("{} {MASK}", &found[1]),
    })
}

fn headers(text: &str) -> Cow<'_, str> {
    let header = pattern!(concat!(
        r#"((?i:authorization)\\?["']?[:=] ?\[?\\?["']?)((?i:bearer|basic|token|apikey|negotiate|digest) )?([^\s"'\\\],]+)"#,
        r#"|((?i:cookie): ?\[?)[\w.-]+=[^\s;"\]]*(?:; ?[\w.-]+=[^\s;"\]]*)*"#,
    ));
    header.replace_with(text, |found| match (found.get(4), found.get(2)) {
        (Some(cookie), _) => format!("{}{MASK}", cookie.as_str()),
        (_, Some(scheme)) => format!("{}{}{MASK}", &found[1], scheme.as_str()),
        _ if is_word(found[3].trim_end_matches(':')) => found[0].into(),
        _ => format!("{}{MASK}", &found[1]),
    })
}

/// An environment variable inside a pod spec that an error quotes, as JSON or as Go prints it.
fn variables(text: &str) -> Cow<'_, str> {
    let variable = pattern!(concat!(
        r#"([Nn]ame\\?"?: ?\\?"?[A-Z][A-Z0-9_]+\\?"?,?\s*\\?"?[Vv]alue\\?"?: ?)"#,
        r#"(?:(\\")[^"]*[^"\\]|(")(?:[^"\\]|\\.)+|[^\s"\\,}]+)"#,
    ));
    variable.replace_all(text, "${1}${2}${3}***")
}

fn login_flags(text: &str) -> Cow<'_, str> {
    let flag = pattern!(r#"((?:^|\s)(?:-u|--user|--login)[ =]["']?[\w.@-]+:)[^\s"']+"#);
    flag.replace_all(text, "${1}***")
}

/// `--password VALUE` and `<password>VALUE</password>`.
fn flags_and_elements(text: &str) -> Cow<'_, str> {
    let named = pattern!(concat!(
        r#"(--[\w-]*(?:"#,
        names!(),
        r#")(?: |", ?")["']?)([^\s"'\]-][^\s"'\]]*)"#,
        r"|(<[\w:-]*(?:",
        names!(),
        r")>)[^<\n]+</",
    ));
    named.replace_with(text, |found| match found.get(3) {
        Some(element) => format!("{}{MASK}</", element.as_str()),
        None if is_error_word(&found[2]) || matches!(&found[2], "flag" | "or" | "and" | "to") => {
            found[0].into()
        }
        None => format!("{}{MASK}", &found[1]),
    })
}

/// `name=value`, `"name":"value"` and `name: value`.
fn named_values(text: &str) -> Cow<'_, str> {
    let pair = pattern!(concat!(
        r"(?<name>",
        names!(),
        r#")(?<separator>\\?["']? ?(?:=>|=|:) {0,8}\[?)"#,
        r#"(?:(?<escaped>\\")[^"\n]*[^"\\\n]|(?<double>")(?:[^"\\\n]|\\.)+|(?<single>')[^'\n]+"#,
        r#"|(?<bare>[^\s"'\\,;&{\[=][^\s"'\\,;&]*))"#,
    ));
    let mut masked = String::new();
    let mut rest = text;
    while let Some(found) = pair.captures(rest) {
        let whole = found.get_match().range();
        let value_start = whole.start + found["name"].len() + found["separator"].len();
        masked += &rest[..value_start];
        if is_prose(&found, &rest[whole.end..]) {
            // The value may itself be a name, as in `token: password=x`.
            rest = &rest[value_start..];
            continue;
        }
        let quote = ["escaped", "double", "single"].iter().find_map(|name| found.name(name));
        masked += quote.map_or("", |quote| quote.as_str());
        masked += MASK;
        rest = &rest[whole.end..];
    }
    if masked.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(masked + rest) }
}

/// Whether the colon joins the parts of an error, as in `failed to fetch token: 401 Unauthorized`.
fn is_prose(found: &Captures, after: &str) -> bool {
    let name = found["name"].to_ascii_lowercase();
    let is_object_name = after.trim_start_matches(['\\', '"']).starts_with(" not found");
    let Some(value) = found.name("bare").map(|value| value.as_str()) else {
        // What looked like an opening quote closes a quoted text that ends in the name.
        return is_object_name || found["separator"].ends_with(": ") && name == "signature";
    };
    if matches!(value.trim_end_matches(['}', ')', ']']), "true" | "false" | "null" | "<nil>") {
        return true;
    }
    if !found["separator"].ends_with(": ") {
        return false;
    }
    let word = value.trim_end_matches([':', '.', ')']);
    let is_status = word.len() == 3 && word.parse().is_ok_and(|code: u16| code >= 400);
    let starts_chain = value.ends_with(':') && after.starts_with(' ');
    let next_word = after.strip_prefix(' ').and_then(|after| after.split_whitespace().next());
    let starts_sentence = is_word(word) && next_word.is_some_and(|next| !next.contains('='));
    let is_password = name.contains("pass") || name == "pwd";
    is_error_word(word)
        || is_status
        || starts_chain
        || is_object_name
        || name == "signature"
        || (!is_password && (starts_sentence || after.starts_with(" is forbidden")))
}

fn is_error_word(word: &str) -> bool {
    ERROR_WORDS.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether it is spelt like a word of a sentence.
fn is_word(text: &str) -> bool {
    let mut letters = text.bytes();
    text.len() <= 16
        && letters.next().is_some_and(|first| first.is_ascii_alphabetic())
        && letters.all(|letter| letter.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_credentials() {
        for (text, masked) in [
            ("via http://bob:p@ss@proxy:3128/x", "via http://***@proxy:3128/x"),
            ("amqp://bob:a/b@mq/x failed", "amqp://***@mq/x failed"),
            ("dsn=app:s3cret@tcp(db:3306)/app", "dsn=app:***@tcp(db:3306)/app"),
            ("proxy bob:s3cret@proxy:3128", "proxy bob:***@proxy:3128"),
            ("DB_PASSWORD=hunter2 next", "DB_PASSWORD=*** next"),
            ("MASTER_KEY=abc SMTP_LOGIN=abc", "MASTER_KEY=*** SMTP_LOGIN=***"),
            ("password: horse and more", "password: *** and more"),
            ("token: a1-b2", "token: ***"),
            ("bad token: password=abc", "bad token: ***"),
            (r#"password="two words" next"#, r#"password="***" next"#),
            (r#"{"token": "a\"b","a":1}"#, r#"{"token": "***","a":1}"#),
            (r#"msg="{\"passphrase\":\"abc\"}""#, r#"msg="{\"passphrase\":\"***\"}""#),
            ("{'apiKey': 'abc'}", "{'apiKey': '***'}"),
            ("{User:bob Password:abc Port:1}", "{User:bob Password:*** Port:1}"),
            ("db.password = abc", "db.password = ***"),
            ("Server=a;Pwd=abc;AccountKey=ab/c==;", "Server=a;Pwd=***;AccountKey=***;"),
            ("GET /x?X-Amz-Signature=ab12&sig=c&b=1", "GET /x?X-Amz-Signature=***&sig=***&b=1"),
            ("Authorization: Bearer abcdef", "Authorization: Bearer ***"),
            ("map[Authorization:[Basic YWJj]]", "map[Authorization:[Basic ***]]"),
            ("sent bearer abc-def-ghi", "sent bearer ***"),
            ("X-Api-Key: abc1", "X-Api-Key: ***"),
            ("Cookie: a=b; c=d refused", "Cookie: *** refused"),
            ("run --db-password abc --port 1", "run --db-password *** --port 1"),
            ("curl -u bob:abc host", "curl -u bob:*** host"),
            ("<password>a b</password>", "<password>***</password>"),
            (r#"[{"name":"ROLE","value":"abc"}]"#, r#"[{"name":"ROLE","value":"***"}]"#),
            (r#"EnvVar{Name:"ROLE", Value:"abc"}"#, r#"EnvVar{Name:"ROLE", Value:"***"}"#),
            (
                "post https://hooks.example.com/a/b failed",
                "post https://hooks.example.com/*** failed",
            ),
            ("got eyJhbGciOiJSUzI1.eyJpc3MiOiJrdWJl.c2ln here", "got *** here"),
            ("got glpat-0000000000madeup0000 here", "got *** here"),
            (
                "a -----BEGIN PRIVATE KEY-----\nAAAABBBBCCCCDDDD\nEE\n-----END PRIVATE KEY-----\nb",
                "a ***\nb",
            ),
            ("-----BEGIN PRIVATE KEY-----\nAAAABBBBCCCCDDDD\nfatal: no", "***\nfatal: no"),
        ] {
            assert_eq!(mask(text.into()), masked);
            assert_eq!(mask(masked.into()), masked);
        }
    }

    #[test]
    fn keeps_the_cause_of_an_error() {
        for text in [
            r#"secret "db" not found"#,
            r#"cannot get secret: "db" not found"#,
            "cannot get secret: db-login not found",
            "failed to fetch anonymous token: unexpected status: 401",
            "failed to fetch token: 403 Forbidden",
            r#"failed to fetch oauth token: Post "https://a.example.com:443/b": x509: unknown"#,
            "unable to retrieve auth token: invalid username/password: unauthorized",
            "invalid username/password: authentication required",
            "FATAL: password authentication failed for user bob",
            "invalid signature: crypto/rsa: verification error",
            "docker://quay.io/a/b@sha256:0123 docker://b:v1@sha256:0123 quay.io/b:v1@sha256:0123",
            r#"User "oidc:ann@example.com" cannot list"#,
            "no basic auth credentials",
            "the --token flag is required",
            "missing authorization: header is empty",
            "automountServiceAccountToken=false key=team/queue bypass=1",
        ] {
            assert_eq!(mask(text.into()), text);
        }
    }
}
