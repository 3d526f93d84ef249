use std::time::Duration;

use ureq::config::RedirectAuthHeaders;
use ureq::tls::{RootCerts, TlsConfig};

/// A client that trusts the system's certificate store, uses the environment's proxy, and waits so long for an answer.
pub fn agent(patience: Duration) -> ureq::Agent {
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_connect(Some(patience.min(Duration::from_secs(30))))
        .timeout_recv_response(Some(patience))
        .timeout_recv_body(Some(Duration::from_secs(3600)));
    config.build().new_agent()
}

/// Fetches a URL.
pub fn get(url: &str) -> Result<ureq::Body, ureq::Error> {
    Ok(agent(Duration::from_secs(300)).get(url).call()?.into_body())
}
