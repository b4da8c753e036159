//! What every request must pass. Any site that the user visits can send one to this port.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::{
    extract::{Request, State},
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::Next,
    response::Response,
};

use super::api::refusal;

/// The editor writes its own style sheets, so inline styles are allowed, and nothing else inline.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
                      connect-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                      font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Allows so many requests at once, and then one each so often.
pub(super) struct Pace {
    burst: u32,
    every: Duration,
    /// When the requests so far will have been made up for.
    rested: Mutex<Instant>,
}

impl Pace {
    pub(super) fn new(burst: u32, every: Duration) -> Self {
        Self { burst, every, rested: Mutex::new(Instant::now()) }
    }

    /// The refusal of a request that comes too soon.
    pub(super) fn refusal(&self) -> Option<Response> {
        let (now, mut rested) = (Instant::now(), self.rested.lock().expect("no holder panics"));
        if *rested <= now + self.every * (self.burst - 1) {
            *rested = now.max(*rested) + self.every;
            return None;
        }
        let mut response = refusal(
            StatusCode::TOO_MANY_REQUESTS,
            "too-many-requests",
            "there were too many requests",
            Some("wait a moment, and try again"),
        );
        response.headers_mut().insert(header::RETRY_AFTER, self.every.as_secs().max(1).into());
        Some(response)
    }
}

pub(super) struct Gate {
    hosts: Vec<String>,
    pace: Pace,
}

impl Gate {
    pub(super) fn new(port: u16) -> Self {
        let port = if port == 80 { String::new() } else { format!(":{port}") };
        let hosts = ["127.0.0.1", "localhost"].map(|host| format!("{host}{port}")).into();
        Self { hosts, pace: Pace::new(500, Duration::from_millis(10)) }
    }

    /// A foreign `Host` is a name that was pointed here, and a foreign `Origin` is another site.
    fn is_own(&self, request: &Request) -> bool {
        let hosts: Vec<_> = request.headers().get_all(header::HOST).iter().collect();
        let Some(host) = self.hosts.iter().find(|&own| hosts == [own]) else { return false };
        request.headers().get_all(header::ORIGIN).iter().all(|it| *it == format!("http://{host}"))
    }
}

pub(super) async fn pass(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let mut response = if !gate.is_own(&request) {
        refusal(
            StatusCode::FORBIDDEN,
            "foreign-request",
            "the studio answers only its own page",
            None,
        )
    } else if let Some(refusal) = gate.pace.refusal() {
        refusal
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-cache"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
