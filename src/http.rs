use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

/// Fetches a URL, trusting the system's certificate store.
pub fn get(url: &str) -> Result<ureq::Body, ureq::Error> {
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(300)))
        .timeout_recv_body(Some(Duration::from_secs(3600)));
    Ok(config.build().new_agent().get(url).call()?.into_body())
}
