//! Calls to the server of a battle on this machine, as its page makes them.

use anyhow::{Context, bail};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::Diagnostic;
use crate::tools::debug::{Ask, Motion, News, Question};

/// For an answer, in seconds. A game that is loading, or has hung, gives none.
const PATIENCE: u64 = 20;
/// A search through a long battle takes longer, and news waits for that.
const PATIENCE_IN_A_SEARCH: u64 = 600;

#[derive(Clone)]
pub struct Link {
    pub address: String,
    token: String,
    client: String,
}

impl Link {
    pub fn open(port: u16) -> anyhow::Result<Self> {
        let address = format!("http://127.0.0.1:{port}/");
        let request = minreq::get(&address).with_follow_redirects(false);
        let page = request.with_timeout(3).send().ok();
        let page = page.as_ref().and_then(|it| it.as_str().ok());
        let token = page.and_then(|it| it.split_once(r#"name="brevet-token" content=""#));
        let Some(token) = token.and_then(|it| it.1.split('"').next()) else {
            let help = "start `brevet play` or the game first, and give the `port` that it prints";
            bail!(
                Diagnostic::error(format!("no battle is being played on port {port}")).help(help)
            );
        };
        let link = Self {
            address,
            token: token.to_owned(),
            client: format!("editor-{}", std::process::id()),
        };
        link.ask::<Json>(Ask::Join)?;
        Ok(link)
    }

    fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        body: &Json,
        seconds: u64,
    ) -> anyhow::Result<T> {
        let request = minreq::post(format!("{}api/{name}", self.address))
            .with_header("X-Brevet-Token", &self.token)
            .with_follow_redirects(false)
            .with_body(body.to_string());
        let response = request.with_timeout(seconds).send().ok();
        let response = response.context("the game does not answer")?;
        if response.status_code == 200 {
            return Ok(serde_json::from_slice(response.as_bytes())?);
        }
        let refusal: Json = serde_json::from_slice(response.as_bytes())?;
        let problem = serde_json::from_value::<Diagnostic>(refusal["problems"][0].clone())?;
        bail!(problem)
    }

    pub fn ask<T: DeserializeOwned>(&self, ask: Ask) -> anyhow::Result<T> {
        let seconds = match ask {
            Ask::Move {
                motion: Motion::Reverse | Motion::Back,
                ..
            } => PATIENCE_IN_A_SEARCH,
            Ask::Leave => 1,
            _ => PATIENCE,
        };
        let client = self.client.clone();
        self.call("debug", &json!(Question { client, ask }), seconds)
    }

    /// Waits a moment for some, if there is none since this revision.
    pub fn news(&self, revision: Option<u64>) -> anyhow::Result<News> {
        let body = json!({ "client": self.client, "revision": revision });
        self.call("news", &body, PATIENCE_IN_A_SEARCH)
    }
}
