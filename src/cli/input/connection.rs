//! kubectl's connection flags.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::duration::parse_flag;
use crate::model::text::mask;
use crate::source::live::Connection;

#[derive(Clone, Default, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Connection options, as in kubectl")]
pub struct ConnectionFlags {
    /// The kubeconfig file to use
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use
    #[arg(long, global = true, value_name = "NAME")]
    pub context: Option<String>,
    /// The kubeconfig cluster to use
    #[arg(long, global = true, value_name = "NAME", hide_short_help = true)]
    cluster: Option<String>,
    /// The kubeconfig user to use
    #[arg(long, global = true, value_name = "NAME", hide_short_help = true)]
    user: Option<String>,
    /// The address of the API server
    #[arg(short, long, global = true, value_name = "URL", hide_short_help = true)]
    server: Option<String>,
    /// The name to expect in the server's certificate
    #[arg(long, global = true, value_name = "NAME", hide_short_help = true)]
    tls_server_name: Option<String>,
    /// A bearer token for the API server
    #[arg(long, global = true, hide_short_help = true)]
    token: Option<String>,
    /// A user to impersonate
    #[arg(long = "as", global = true, value_name = "USER", hide_short_help = true)]
    as_user: Option<String>,
    /// A UID to impersonate
    #[arg(long, global = true, value_name = "UID", hide_short_help = true)]
    as_uid: Option<String>,
    /// A group to impersonate. May be repeated
    #[arg(long, global = true, value_name = "GROUP", hide_short_help = true)]
    as_group: Vec<String>,
    /// An extra field of the impersonated user. May be repeated
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = parse_extra, hide_short_help = true)]
    as_user_extra: Vec<(String, String)>,
    /// The certificate authority's file
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    certificate_authority: Option<String>,
    /// Do not check the server's certificate
    #[arg(
        long,
        global = true,
        value_name = "BOOL",
        hide_short_help = true,
        hide_possible_values = true
    )]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    insecure_skip_tls_verify: Option<bool>,
    /// A client certificate's file
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    client_certificate: Option<String>,
    /// A client key's file
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    client_key: Option<String>,
    /// The time limit of each request; 0 means none
    #[arg(long, global = true, value_name = "DURATION", value_parser = parse_flag, hide_short_help = true)]
    pub request_timeout: Option<Duration>,
    /// Do not ask the server to compress its responses
    #[arg(
        long,
        global = true,
        value_name = "BOOL",
        hide_short_help = true,
        hide_possible_values = true
    )]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    disable_compression: Option<bool>,
    /// Catalog content is cached in its folder `olm` [default: ~/.kube/cache]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    cache_dir: Option<PathBuf>,
}

impl std::fmt::Debug for ConnectionFlags {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.repeated().fmt(f)
    }
}

impl ConnectionFlags {
    pub fn connection(&self) -> Connection {
        let flags = self.clone();
        Connection {
            kubeconfig: flags.kubeconfig,
            context: flags.context,
            cluster: flags.cluster,
            user: flags.user,
            server: flags.server,
            tls_server_name: flags.tls_server_name,
            token: flags.token,
            as_user: flags.as_user,
            as_uid: flags.as_uid,
            as_groups: flags.as_group,
            as_extras: flags.as_user_extra,
            certificate_authority: flags.certificate_authority,
            insecure: flags.insecure_skip_tls_verify,
            client_certificate: flags.client_certificate,
            client_key: flags.client_key,
            disable_compression: flags.disable_compression.unwrap_or_default(),
        }
    }

    /// A credential is among them, since it must not be sent to other clusters.
    pub fn flag_of_one_cluster(&self) -> Option<&'static str> {
        let flags = [
            ("--context", &self.context),
            ("--cluster", &self.cluster),
            ("--server", &self.server),
            ("--user", &self.user),
            ("--token", &self.token),
        ];
        flags.into_iter().find(|(_, value)| value.is_some()).map(|(flag, _)| flag)
    }

    pub fn cache_folder(&self) -> Option<PathBuf> {
        let from_environment = std::env::var_os("KUBECACHEDIR").map(PathBuf::from);
        let usual = std::env::home_dir().map(|home| home.join(".kube").join("cache"));
        // An empty --cache-dir turns kubectl's cache off.
        let folder = self.cache_dir.clone().or(from_environment).or(usual);
        Some(folder.filter(|folder| !folder.as_os_str().is_empty())?.join("olm"))
    }

    /// The words that make a printed command reach the same cluster as the same user.
    pub fn repeated(&self) -> Vec<String> {
        let single = [
            ("--kubeconfig", self.kubeconfig.as_ref().map(|path| path.display().to_string())),
            ("--context", self.context.clone()),
            ("--cluster", self.cluster.clone()),
            ("--user", self.user.clone()),
            ("--server", self.server.clone().map(mask)),
            ("--tls-server-name", self.tls_server_name.clone()),
            ("--certificate-authority", self.certificate_authority.clone()),
            ("--client-certificate", self.client_certificate.clone()),
            ("--client-key", self.client_key.clone()),
            ("--as", self.as_user.clone()),
            ("--as-uid", self.as_uid.clone()),
        ];
        let given = single.into_iter().filter_map(|(flag, value)| Some((flag, value?)));
        let groups = self.as_group.iter().map(|group| ("--as-group", group.clone()));
        let extras =
            self.as_user_extra.iter().map(|(k, v)| ("--as-user-extra", format!("{k}={v}")));
        let insecure = self.insecure_skip_tls_verify.filter(|insecure| *insecure);
        (given.chain(groups).chain(extras))
            .flat_map(|(flag, value)| [flag.into(), value])
            .chain(insecure.map(|_| "--insecure-skip-tls-verify".into()))
            .collect()
    }
}

fn parse_extra(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("expected KEY=VALUE")
}
