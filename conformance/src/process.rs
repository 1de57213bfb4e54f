//! A program under test, which may crash, hang or babble at any time.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use crate::protocol::{MAX_ANSWER, request};
use crate::{Answer, Case};

/// How many bytes of a program's stray output a failure quotes.
const QUOTED: usize = 600;

/// How long a program gets to exit by itself.
const GRACE: Duration = Duration::from_millis(200);

/// A command that speaks the protocol. It starts when needed, and again after it breaks.
pub struct Program {
    command: Vec<OsString>,
    timeout: Duration,
    /// What the first answer after a start may take besides: at first another timeout, and then
    /// the time that the very first answer took.
    start_up: Duration,
    is_new: bool,
    running: Option<Running>,
}

impl Program {
    /// Starts `command`: a program and its arguments. Each answer may take `timeout`.
    pub fn start(command: Vec<OsString>, timeout: Duration) -> io::Result<Self> {
        Ok(Self {
            running: Some(Running::start(&command)?),
            command,
            timeout,
            start_up: timeout,
            is_new: true,
        })
    }

    /// How long an answer may take.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Whether it has kept to the protocol's lines since it last started.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Its answer to `case`, or what it did in place of answering.
    pub fn ask(&mut self, case: &Case) -> Result<Answer, String> {
        let (asked, is_new) = (Instant::now(), std::mem::take(&mut self.is_new));
        let starts = is_new || !self.is_running();
        let timeout = self.timeout + self.start_up * u32::from(starts);
        let mut running = match self.running.take() {
            Some(running) => running,
            None => Running::start(&self.command).map_err(|error| error.to_string())?,
        };
        let json = running.exchange(case, timeout);
        if is_new {
            self.start_up = asked.elapsed() * u32::from(json.is_ok());
        }
        let json = json.map_err(|what| what + &running.last_words())?;
        self.running = Some(running);
        Answer::from_json(case.op, &json).map_err(|why| format!("in its answer, {why}"))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Some(running) = &mut self.running {
            running.requests = None;
            running.exit_status();
        }
    }
}

/// Each pipe has a thread, so that a program which stops reading or writing blocks nothing.
struct Running {
    child: Child,
    requests: Option<Sender<String>>,
    answers: Receiver<Vec<u8>>,
    errors: Arc<Mutex<Vec<u8>>>,
}

impl Running {
    fn start(command: &[OsString]) -> io::Result<Self> {
        let (name, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut child = Command::new(name)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| {
                io::Error::new(
                    error.kind(),
                    format!("cannot start {}: {error}", name.display()),
                )
            })?;
        let mut stdin = child.stdin.take().expect("it is piped");
        let mut stdout = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut stderr = child.stderr.take().expect("it is piped");

        let (requests, queue) = mpsc::channel::<String>();
        thread::spawn(move || {
            queue
                .iter()
                .try_for_each(|line| stdin.write_all(line.as_bytes()))
        });
        let (lines, answers) = mpsc::sync_channel(0);
        thread::spawn(move || {
            loop {
                let mut line = Vec::new();
                let read = (&mut stdout)
                    .take(MAX_ANSWER as u64 + 1)
                    .read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || lines.send(line).is_err() {
                    break;
                }
            }
        });
        let errors = Arc::new(Mutex::new(Vec::new()));
        let kept = Arc::downgrade(&errors);
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let (Ok(len @ 1..), Some(tail)) = (stderr.read(&mut chunk), kept.upgrade()) {
                let mut tail = tail.lock().expect("no holder panics");
                tail.extend(&chunk[..len]);
                let excess = tail.len().saturating_sub(QUOTED);
                tail.drain(..excess);
            }
        });
        Ok(Self {
            child,
            requests: Some(requests),
            answers,
            errors,
        })
    }

    fn exchange(&mut self, case: &Case, timeout: Duration) -> Result<Json, String> {
        // A program that closed its input shows that by not answering.
        let line = request(&case.id, case.op, &case.input) + "\n";
        self.requests
            .as_ref()
            .map(|requests| requests.send(line).ok());
        let line = self.answers.recv_timeout(timeout).map_err(|error| match error {
            RecvTimeoutError::Timeout => {
                format!("it gave no answer in {timeout:.1?}; flush after each line, and raise --timeout if it is slow to start")
            }
            RecvTimeoutError::Disconnected => match self.exit_status() {
                Some(status) => format!("it ended without an answer ({status})"),
                None => "it closed its output without an answer".into(),
            },
        })?;
        if line.len() > MAX_ANSWER {
            return Err(format!(
                "it wrote more than {MAX_ANSWER} bytes without a line feed"
            ));
        }
        let quoted = || String::from_utf8_lossy(line[..line.len().min(QUOTED)].trim_ascii());
        match serde_json::from_slice::<Json>(&line) {
            Ok(json) if json["id"] == *case.id => Ok(json),
            Ok(_) => Err(format!("its answer does not repeat the id: {:?}", quoted())),
            Err(_) => Err(format!(
                "its answer is not JSON; write logs to standard error: {:?}",
                quoted()
            )),
        }
    }

    fn exit_status(&mut self) -> Option<std::process::ExitStatus> {
        let start = Instant::now();
        loop {
            thread::sleep(Duration::from_millis(1));
            let status = self.child.try_wait().ok().flatten();
            if status.is_some() || start.elapsed() > GRACE {
                return status;
            }
        }
    }

    fn last_words(&self) -> String {
        let tail = self.errors.lock().expect("no holder panics");
        match String::from_utf8_lossy(&tail).trim() {
            "" => String::new(),
            text => format!("\nits standard error ends:\n{text}"),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            self.child.wait().ok();
        }
    }
}
