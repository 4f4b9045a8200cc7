//! The protocol's framing: a `Content-Length` header, an empty line, and that much JSON.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, ensure};
use dapts::IEvent;
use serde_json::{Value as Json, json};

const LONGEST_HEADER: u64 = 1 << 10;
const LONGEST_MESSAGE: u64 = 16 << 20;

/// The next message; `None` at the end of the input. After an error, the next cannot be found.
pub fn read(input: &mut impl BufRead) -> anyhow::Result<Option<Vec<u8>>> {
    let (mut head, mut length) = (input.take(LONGEST_HEADER), None);
    loop {
        let mut line = Vec::new();
        if head.read_until(b'\n', &mut line)? == 0 {
            ensure!(
                head.limit() > 0,
                "a message's header is over {LONGEST_HEADER} bytes"
            );
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line);
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                let bytes = value
                    .trim()
                    .parse()
                    .ok()
                    .filter(|it| *it <= LONGEST_MESSAGE);
                length = Some(bytes.with_context(|| {
                    format!(
                        "`Content-Length` must be a number up to {LONGEST_MESSAGE}, not `{}`",
                        value.trim()
                    )
                })?);
            }
            Some((name, _)) if name.chars().all(|it| it.is_ascii_alphabetic() || it == '-') => {}
            None if line.trim().is_empty() && length.is_some() => break,
            _ => anyhow::bail!("a message must begin with `Content-Length: N` and an empty line"),
        }
    }
    let (mut body, length) = (Vec::new(), length.unwrap_or(0));
    input.take(length).read_to_end(&mut body)?;
    Ok((body.len() as u64 == length).then_some(body))
}

#[derive(Default)]
pub struct Wire {
    sent: u64,
    /// Nobody reads any more.
    pub is_closed: bool,
}

impl Wire {
    fn send(&mut self, kind: &str, mut message: Json) {
        self.sent += 1;
        (message["seq"], message["type"]) = (self.sent.into(), kind.into());
        if let Some(fields) = message.as_object_mut() {
            fields.retain(|_, it| !it.is_null());
        }
        let (text, mut output) = (message.to_string(), std::io::stdout().lock());
        let written = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len());
        self.is_closed |= written.and_then(|()| output.flush()).is_err();
    }

    pub fn event<E: IEvent>(&mut self, body: E::Body) {
        self.send("event", json!({ "event": E::EVENT, "body": body }));
    }

    /// An error `is_shown` in a box of its own, beside wherever the editor puts the answer.
    pub fn respond(&mut self, request: &dapts::Request, answer: Result<Json, (String, bool)>) {
        let mut response = match answer {
            Ok(body) => json!({ "success": true, "body": body }),
            Err((message, is_shown)) => {
                // Braces in a format stand for variables, and a message may quote a script.
                let variables = json!({ "_message": message });
                let error = json!({ "id": 1, "format": "{_message}", "variables": variables, "showUser": is_shown });
                json!({ "success": false, "message": message, "body": { "error": error } })
            }
        };
        (response["request_seq"], response["command"]) =
            (request.seq.into(), json!(request.command));
        self.send("response", response);
    }
}
