//! The `studio` command: a server of the built page, and of `interpret` for it.
//!
//! Everything else runs in the browser. The doc comments on its flags are the text of `--help`.

mod api;
mod gate;

use std::{
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::{StatusCode, Uri, header::CONTENT_TYPE},
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use multiagent::Conclusion;

use self::{api::Interpreter, gate::Gate};
use crate::{failure::Failure, flags::Style, interpret::Patience, setback::PROSE_BYTES, terminal};

/// The files of the studio. It has no page if it was not built before this binary.
static BUNDLE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/bundle");

#[derive(Debug, clap::Args)]
pub(crate) struct Studio {
    /// The port on 127.0.0.1, or 0 for any free one. A browser keeps drafts for each port apart
    #[arg(long, value_name = "P", default_value_t = 7420)]
    port: u16,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten, next_help_heading = "Interpreting prose")]
    patience: Patience,
}

pub(crate) fn run(style: &Style, flags: &Studio) -> Result<Conclusion, Failure> {
    if !BUNDLE.contains("index.html") {
        return Err(Failure::NoStudio);
    }
    let failed = |cause| Failure::Serve(flags.port, cause);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, flags.port)).map_err(failed)?;
    listener.set_nonblocking(true).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let (url, interpreter) = (format!("http://{address}/"), Interpreter::new(flags.patience));
    if style.json {
        terminal::print_json(&serde_json::json!({ "url": url }))?;
    } else {
        let remark = terminal::printable(&interpreter.remark());
        terminal::print(&format!("The studio is at {url}\n{remark}\nCtrl-C stops it.\n"))?;
    }
    if !flags.no_open && open::that_detached(&url).is_err() {
        terminal::complain("No browser could be opened, so open that address yourself.\n");
    }
    let router = Router::new()
        .route("/api/status", get(api::status))
        .route("/api/interpret", post(api::interpret))
        .fallback(get(file))
        // JSON may spell a byte in six.
        .layer(DefaultBodyLimit::max(6 * PROSE_BYTES + 64))
        .layer(middleware::from_fn_with_state(Arc::new(Gate::new(address.port())), gate::pass))
        .with_state(Arc::new(interpreter));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let serve = async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await };
    runtime.block_on(serve).map(|()| Conclusion::Clear).map_err(failed)
}

async fn file(uri: Uri) -> Response {
    let route = if uri.path() == "/" { "/index.html" } else { uri.path() };
    let Some(bytes) = BUNDLE.get_file(route.trim_start_matches('/')).map(|file| file.contents())
    else {
        return api::refusal(StatusCode::NOT_FOUND, "not-found", "there is no such page", None);
    };
    let kind = match route.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "text/plain; charset=utf-8",
    };
    ([(CONTENT_TYPE, kind)], bytes).into_response()
}
