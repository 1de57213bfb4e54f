//! Requests and answers as lines of JSON.

use std::io::{self, BufRead, Write};

use serde_json::{Map, Value as Json, json};

use crate::{Fields, Operation};

/// The longest answer, in bytes.
pub const MAX_ANSWER: usize = 4 << 20;

/// What an implementation says to a request.
#[derive(Debug, Clone)]
pub enum Answer {
    /// The output fields, and perhaps some steps.
    Result(Fields),
    /// The name of the error.
    Error(String),
    /// Why it does not serve this request.
    Unsupported(String),
}

impl Answer {
    pub(crate) fn from_json(op: &Operation, object: &Json) -> Result<Self, String> {
        let text = |key| {
            let value = object.get(key).filter(|value| !value.is_null())?;
            Some(value.as_str().map_or_else(|| value.to_string(), Into::into))
        };
        if let Some(why) = text("unsupported") {
            return Ok(Self::Unsupported(why));
        }
        if let Some(name) = text("error") {
            return Ok(Self::Error(name));
        }
        let outputs = Fields::from_json(op.outputs, object)?;
        Ok(Self::Result(
            outputs.and(Fields::present_in(op.steps, object)),
        ))
    }

    pub(crate) fn to_json(&self) -> Map<String, Json> {
        match self {
            Self::Result(fields) => fields.to_json(),
            Self::Error(name) => fields! {error: name.clone()}.to_json(),
            Self::Unsupported(why) => fields! {unsupported: why.clone()}.to_json(),
        }
    }
}

/// The line that asks for `op` on `input`, without its line feed.
pub fn request(id: &str, op: &Operation, input: &Fields) -> String {
    Json::from(fields! {id: id, op: op.name}.and(input.clone()).to_json()).to_string()
}

/// Answers every line of `requests` with `answer`. A request that breaks the protocol gets an
/// error whose name starts with `BadRequest`.
pub fn serve(
    requests: impl BufRead,
    mut answers: impl Write,
    answer: impl Fn(&Operation, &Fields) -> Answer,
) -> io::Result<()> {
    for line in requests.split(b'\n') {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let request: Json = serde_json::from_slice(&line).unwrap_or_default();
        let reply = match request["op"].as_str().map(Operation::named) {
            None => bad_request("give a JSON object with an `id` and an `op`"),
            Some(None) => Answer::Unsupported("no such operation".into()),
            Some(Some(op)) => match Fields::from_json(op.inputs, &request) {
                Ok(input) => answer(op, &input),
                Err(why) => bad_request(&why),
            },
        };
        let mut object = Map::from_iter([("id".into(), request["id"].clone())]);
        object.extend(reply.to_json());
        answers.write_all(format!("{}\n", json!(object)).as_bytes())?;
        answers.flush()?;
    }
    Ok(())
}

pub(crate) fn bad_request(why: &str) -> Answer {
    Answer::Error(format!("BadRequest: {why}"))
}
