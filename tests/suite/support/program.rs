//! The real binary: as a command in a folder of its own, and as a server on a free port.

use std::fs;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_framekiln");

/// Long enough for any machine. Nothing is asserted about how much of it is used.
const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A temporary folder, in which commands run.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, bytes) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), bytes).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a subfolder, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in self.path(name).read_dir().unwrap() {
            names.push(entry.unwrap().file_name().into_string().unwrap());
        }
        names.sort();
        names
    }

    /// `words` are split at spaces; `␣` is a space inside one.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(words.split_whitespace().map(|word| word.replace('␣', " ")))
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
    }

    /// Checks the exit code, and returns standard error.
    #[track_caller]
    pub fn run(&self, words: &str, code: i32) -> String {
        let output = self.command(words).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "{errors}");
        errors
    }

    /// Checks that the command succeeds, and returns standard output.
    #[track_caller]
    pub fn output(&self, words: &str) -> Vec<u8> {
        let output = self.command(words).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }
}

/// Waits until the condition holds.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "it never happened");
        std::thread::sleep(POLL_INTERVAL);
    }
}

#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(status.success());
}

/// A running `framekiln serve`, which is killed when this is dropped.
pub struct Service {
    pub child: Child,
    pub address: String,
}

impl Service {
    pub fn start(flags: &str) -> Self {
        let mut command = Command::new(PROGRAM);
        command.args(["serve", "--address", "127.0.0.1:0"]).args(flags.split_whitespace());
        Self::from_command(command)
    }

    /// Nobody reads its standard error until it has ended.
    pub fn from_command(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        // The line ends in `http://ADDRESS/`.
        let address = line.split('/').nth(2).unwrap().into();
        Self { child, address }
    }

    pub fn connect(&self) -> TcpStream {
        let socket = TcpStream::connect(&self.address).unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        socket.set_write_timeout(Some(TIMEOUT)).unwrap();
        socket
    }

    /// Sends a request that states `length` bytes and has `body` so far.
    pub fn send(&self, request: &str, length: usize, body: &[u8]) -> TcpStream {
        let mut socket = self.connect();
        let head = format!("{request} HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
        socket.write_all(head.as_bytes()).unwrap();
        socket.write_all(body).unwrap();
        socket
    }

    pub fn ask(&self, request: &str, body: &[u8]) -> String {
        answer(self.send(request, body.len(), body))
    }

    pub fn metric(&self, name: &str) -> u64 {
        let text = self.ask("GET /metrics", b"");
        let start = format!("framekiln_{name} ");
        text.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
    }

    pub fn has_metric(&self, line: &str) -> bool {
        self.ask("GET /metrics", b"").contains(&format!("\nframekiln_{line}\n"))
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            self.child.wait().ok();
        }
    }
}

/// All that arrives until the connection ends or breaks.
pub fn answer(mut socket: TcpStream) -> String {
    let mut bytes = Vec::new();
    if let Err(error) = socket.read_to_end(&mut bytes) {
        let timed_out = matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut);
        assert!(!timed_out, "the connection never ended");
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
