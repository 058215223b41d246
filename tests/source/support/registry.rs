//! A gRPC server with the registry's API, and the ways in which one fails.

use std::path::Path;
use std::time::Duration;

use futures::stream::{self, BoxStream, StreamExt};
use tonic::transport::server::{Server, TcpIncoming};
use tonic::{Request, Response, Status};
use tower::Service;

use super::Daemon;

mod api {
    include!(concat!(env!("OUT_DIR"), "/server/api.rs"));
}

mod health {
    include!(concat!(env!("OUT_DIR"), "/server/grpc.health.v1.rs"));
}

const PACKAGES: [&str; 2] = ["certs", "queue"];
const VERSIONS: [&str; 2] = ["1.0.0", "1.1.0"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Manner {
    /// Serves `certs` and `queue`: in channel `stable`, 1.1.0 replaces 1.0.0.
    Sound,
    /// Is healthy, but cannot list.
    Corrupt,
    Floods,
    Trickles,
    /// Its bundles have a CSV of this many bytes.
    Bulky(usize),
}

/// Returns its port.
pub fn start(manner: Manner) -> u16 {
    super::listen(async move |listener| {
        let mut registry = api::registry_server::RegistryServer::new(manner);
        let mut health = health::health_server::HealthServer::new(manner);
        let route = tower::service_fn(move |request: http::Request<tonic::body::Body>| {
            if request.uri().path().starts_with("/api.") {
                registry.call(request)
            } else {
                health.call(request)
            }
        });
        let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
        Server::builder().serve_with_incoming(route, incoming).await
    })
}

/// Accepts connections, and never says a word.
pub fn silent() -> u16 {
    super::listen(async |listener| {
        let mut held = Vec::new();
        while let Ok(connection) = listener.accept().await {
            held.push(connection);
        }
    })
}

/// The real thing, serving a folder.
pub fn opm_serve(opm: &Path, catalog: &Path, scratch: &Path) -> (Daemon, u16) {
    let port = super::free_port();
    let port_text = port.to_string();
    let arguments = [
        "serve",
        catalog.to_str().unwrap(),
        "--port",
        &port_text,
        "--termination-log=ended",
        "--pprof-addr=",
    ];
    let server = Daemon::start(opm, &arguments, scratch);
    super::wait_until("opm serves", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    (server, port)
}

fn bundle(package: &str, version: &str, manner: Manner) -> api::Bundle {
    let value = format!(r#"{{"packageName":"{package}","version":"{version}"}}"#);
    api::Bundle {
        csv_name: format!("{package}.v{version}"),
        package_name: package.into(),
        channel_name: "stable".into(),
        bundle_path: format!("registry.example.com/{package}:{version}"),
        version: version.into(),
        replaces: if version == VERSIONS[1] {
            format!("{package}.v{}", VERSIONS[0])
        } else {
            String::new()
        },
        properties: vec![api::Property { r#type: "olm.package".into(), value }],
        csv_json: if let Manner::Bulky(bytes) = manner { " ".repeat(bytes) } else { String::new() },
        deprecation: (package == "certs" && version == VERSIONS[0])
            .then(|| api::Deprecation { message: "old".into() }),
        ..Default::default()
    }
}

type Answer<T> = Result<Response<T>, Status>;
type Stream<T> = BoxStream<'static, Result<T, Status>>;

impl Manner {
    fn stream<T: Clone + Send + 'static>(self, items: Vec<T>) -> Answer<Stream<T>> {
        let endless = stream::iter(items.clone().into_iter().cycle()).map(Ok);
        let slowly = async |item| {
            tokio::time::sleep(Duration::from_millis(100)).await;
            item
        };
        Ok(Response::new(match self {
            Self::Corrupt => return Err(Status::unknown("database disk image is malformed")),
            Self::Floods => endless.boxed(),
            Self::Trickles => endless.then(slowly).boxed(),
            Self::Sound | Self::Bulky(_) => stream::iter(items).map(Ok).boxed(),
        }))
    }
}

#[tonic::async_trait]
impl api::registry_server::Registry for Manner {
    type ListPackagesStream = Stream<api::PackageName>;
    type ListBundlesStream = Stream<api::Bundle>;

    async fn list_packages(
        &self,
        _: Request<api::ListPackageRequest>,
    ) -> Answer<Self::ListPackagesStream> {
        self.stream(PACKAGES.map(|name| api::PackageName { name: name.into() }).into())
    }

    async fn list_bundles(
        &self,
        _: Request<api::ListBundlesRequest>,
    ) -> Answer<Self::ListBundlesStream> {
        self.stream(
            VERSIONS.iter().flat_map(|v| PACKAGES.map(|name| bundle(name, v, *self))).collect(),
        )
    }

    async fn get_package(&self, request: Request<api::GetPackageRequest>) -> Answer<api::Package> {
        let name = request.into_inner().name;
        if !PACKAGES.contains(&name.as_str()) {
            return Err(Status::unknown(format!("package {name:?} not found")));
        }
        let csv_name = format!("{name}.v{}", VERSIONS[1]);
        let channels = vec![api::Channel { name: "stable".into(), csv_name, deprecation: None }];
        Ok(Response::new(api::Package {
            name,
            channels,
            default_channel_name: "stable".into(),
            deprecation: None,
        }))
    }

    async fn get_bundle(&self, request: Request<api::GetBundleRequest>) -> Answer<api::Bundle> {
        let api::GetBundleRequest { pkg_name, csv_name, .. } = request.into_inner();
        let mut all = VERSIONS.iter().map(|version| bundle(&pkg_name, version, *self));
        let mut found = all
            .find(|bundle| bundle.csv_name == csv_name)
            .ok_or_else(|| Status::unknown(format!("bundle {csv_name:?} not found")))?;
        found.csv_json += r#"{"spec":{"installModes":[{"type":"OwnNamespace","supported":true},{"type":"AllNamespaces","supported":false}]}}"#;
        Ok(Response::new(found))
    }
}

#[tonic::async_trait]
impl health::health_server::Health for Manner {
    async fn check(
        &self,
        _: Request<health::HealthCheckRequest>,
    ) -> Answer<health::HealthCheckResponse> {
        let status = health::health_check_response::ServingStatus::Serving.into();
        Ok(Response::new(health::HealthCheckResponse { status }))
    }
}
