//! A client of the OpenAI-compatible chat API. It is the only code that sees the key.

use std::{
    env,
    net::IpAddr,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use ureq::{Agent, http::Uri};

use super::prompt::Ordered;
use crate::setback::Setback;

const DEFAULT_URL: &str = "https://api.openai.com/v1";
const DEFAULT_MODEL: &str = "gpt-5";
/// The most bytes in an answer, and characters that a message quotes from one.
const ANSWER_BYTES: u64 = 4 << 20;
const QUOTED: usize = 300;
/// How often a request is sent again to a server that is busy.
const RETRIES: u32 = 3;
/// A shorter key is a stand-in such as `none`, which may well be a word of the rules.
const SECRET_LENGTH: usize = 12;

pub(crate) struct Chat {
    url: String,
    model: String,
    key: String,
    agent: Agent,
}

/// One exchange of drafts and errors.
pub(super) struct Conversation<'a> {
    pub(super) chat: &'a Chat,
    /// The request, but for its model.
    pub(super) request: Value,
    pub(super) deadline: Instant,
    pub(super) cancelled: &'a AtomicBool,
}

struct Answer {
    status: u16,
    retry_after: Option<Duration>,
    body: String,
}

impl Chat {
    pub(crate) fn from_environment() -> Result<Self, Setback> {
        let setting =
            |name| env::var(name).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let key = setting("OPENAI_API_KEY").ok_or(Setback::NoKey)?;
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Setback::Setting(
                "OPENAI_API_KEY holds a space or a character that no key has",
            ));
        }
        let base = setting("OPENAI_BASE_URL").unwrap_or(DEFAULT_URL.to_owned());
        let url = format!(
            "{}/chat/completions",
            base.trim_end_matches('/').trim_end_matches("/chat/completions")
        );
        let uri =
            url.parse::<Uri>().ok().filter(|it| matches!(it.scheme_str(), Some("http" | "https")));
        let uri = uri.ok_or(Setback::Setting(
            "OPENAI_BASE_URL is not an address that starts with http:// or https://",
        ))?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        // A redirect could lead the rules and the key elsewhere.
        let mut config = Agent::config_builder().http_status_as_error(false).max_redirects(0);
        if host == "localhost" || host.parse::<IpAddr>().is_ok_and(|it| it.is_loopback()) {
            config = config.proxy(None);
        }
        let model = setting("OPENAI_MODEL").unwrap_or(DEFAULT_MODEL.to_owned());
        Ok(Self { url, model, key, agent: config.build().into() })
    }

    pub(crate) fn model(&self) -> &str {
        &self.model
    }

    /// Servers quote the key back, as in "wrong key: …".
    fn redacted(&self, text: &str) -> String {
        if self.key.len() < SECRET_LENGTH {
            text.to_owned()
        } else {
            text.replace(&self.key, "[key]")
        }
    }

    fn quoted(&self, text: &str) -> String {
        text.replace(&self.key, "[key]").trim().chars().take(QUOTED).collect()
    }

    fn post(&self, request: &Value, time: Duration) -> Result<Answer, Setback> {
        let failed = |cause| match cause {
            ureq::Error::Timeout(_) => Setback::TimedOut,
            ureq::Error::BodyExceedsLimit(_) => Setback::NotChat,
            cause => Setback::Unreachable(self.quoted(&cause.to_string())),
        };
        let mut response = (self.agent.post(&self.url).config().timeout_global(Some(time)).build())
            .header("authorization", format!("Bearer {}", self.key))
            .content_type("application/json")
            .send(serde_json::to_string(&Ordered(request)).expect("every key is a string"))
            .map_err(failed)?;
        let wait =
            response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
        let body =
            response.body_mut().with_config().limit(ANSWER_BYTES).read_to_vec().map_err(failed)?;
        Ok(Answer {
            status: response.status().as_u16(),
            retry_after: wait.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            body: String::from_utf8_lossy(&body).into_owned(),
        })
    }
}

impl Conversation<'_> {
    /// The text of the next reply.
    pub(super) fn reply(&mut self) -> Result<String, Setback> {
        self.request["model"] = self.chat.model().into();
        let mut retries = 0;
        loop {
            let left = self.deadline.saturating_duration_since(Instant::now());
            if self.cancelled.load(Ordering::Relaxed) {
                return Err(Setback::Cancelled);
            } else if left.is_zero() {
                return Err(Setback::TimedOut);
            }
            let Answer { status, retry_after, body } = self.chat.post(&self.request, left)?;
            let json = serde_json::from_str::<Value>(&body).unwrap_or_default();
            let message = [&json["error"]["message"], &json["error"], &json["message"]];
            let message =
                self.chat.quoted(message.into_iter().find_map(Value::as_str).unwrap_or(&body));
            let wait = retry_after.unwrap_or(Duration::from_secs(1 << retries));
            let may_wait =
                retries < RETRIES && wait < self.deadline.saturating_duration_since(Instant::now());
            match status {
                200 if json["error"].is_null() => return self.content(&json["choices"][0]),
                400 | 422 if self.ask_for_less(&body) => {}
                401 | 403 => return Err(Setback::Unauthorized(message)),
                408 | 429 | 500.. if may_wait && json["error"]["code"] != "insufficient_quota" => {
                    thread::sleep(wait);
                    retries += 1;
                }
                429 => return Err(Setback::RateLimited(message)),
                _ => return Err(Setback::Status(status, message)),
            }
        }
    }

    /// Gives up a part of the request that the server complains of, if there is one left.
    fn ask_for_less(&mut self, complaint: &str) -> bool {
        let Some(request) = self.request.as_object_mut() else { return false };
        if complaint.contains("max_completion_tokens")
            && let Some(tokens) = request.remove("max_completion_tokens")
        {
            request.insert("max_tokens".to_owned(), tokens);
            return true;
        }
        let is_of_format =
            ["response_format", "schema", "grammar"].iter().any(|it| complaint.contains(it));
        match request.get_mut("response_format").filter(|_| is_of_format) {
            Some(format) if format["type"] == "json_schema" => {
                *format = json!({ "type": "json_object" })
            }
            Some(_) => _ = request.remove("response_format"),
            None => return false,
        }
        true
    }

    fn content(&self, choice: &Value) -> Result<String, Setback> {
        let (message, end) = (&choice["message"], &choice["finish_reason"]);
        if let Some(refusal) = message["refusal"].as_str().filter(|it| !it.is_empty()) {
            Err(Setback::Refused(self.chat.quoted(refusal)))
        } else if end == "content_filter" {
            Err(Setback::Refused("its content filter stopped the reply".to_owned()))
        } else if end == "length" {
            Err(Setback::CutOff)
        } else if message.is_object() {
            Ok(self.chat.redacted(message["content"].as_str().unwrap_or_default()))
        } else {
            Err(Setback::NotChat)
        }
    }
}
