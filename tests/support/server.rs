//! A scripted HTTP server on loopback that records what it is asked.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Debug, Clone)]
pub struct Request {
    /// The path with its query.
    pub target: String,
    /// How many requests came before this one.
    pub index: usize,
    headers: Vec<(String, String)>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(sent, _)| sent.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    fn read(stream: &TcpStream) -> Option<Self> {
        let mut lines = BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let target = lines.next()?.split(' ').nth(1)?.to_owned();
        let headers = lines
            .filter_map(|line| line.split_once(':').map(|(name, value)| (name.to_owned(), value.trim().to_owned())))
            .collect();
        Some(Self { target, index: 0, headers })
    }
}

pub struct Reply {
    /// `None` closes the connection without an answer.
    status: Option<u16>,
    headers: String,
    body: Vec<u8>,
    is_chunked: bool,
    is_cut_short: bool,
}

impl Reply {
    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self::status(200).body(body)
    }

    pub fn status(status: u16) -> Self {
        Self { status: Some(status), ..Self::hang_up() }
    }

    pub fn redirect(location: &str) -> Self {
        Self::status(301).header("Location", location)
    }

    pub fn hang_up() -> Self {
        Self { status: None, headers: String::new(), body: Vec::new(), is_chunked: false, is_cut_short: false }
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    pub fn body(self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self }
    }

    pub fn chunked(self) -> Self {
        Self { is_chunked: true, ..self }
    }

    /// Closes the connection while the client still expects more of the body.
    pub fn cut_short(self) -> Self {
        Self { is_cut_short: true, ..self }
    }

    fn write(&self, mut stream: &TcpStream) -> io::Result<()> {
        let Some(status) = self.status else { return Ok(()) };
        let length = self.body.len();
        let (framing, ending) = match (self.is_chunked, self.is_cut_short) {
            (false, false) => (format!("Content-Length: {length}\r\n\r\n"), ""),
            (false, true) => (format!("Content-Length: {}\r\n\r\n", length + 100), ""),
            (true, is_cut_short) => (
                format!("Transfer-Encoding: chunked\r\n\r\n{length:x}\r\n"),
                if is_cut_short { "\r\n" } else { "\r\n0\r\n\r\n" },
            ),
        };
        let head = format!("HTTP/1.1 {status} Scripted\r\nConnection: close\r\n{}{framing}", self.headers);
        stream.write_all(&[head.as_bytes(), &self.body, ending.as_bytes()].concat())
    }
}

/// Answers one request at a time, until it is dropped.
pub struct Server {
    address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
    is_stopped: Arc<AtomicBool>,
}

impl Server {
    pub fn start(mut answer: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { address: listener.local_addr().unwrap(), requests: Arc::default(), is_stopped: Arc::default() };
        let (requests, is_stopped) = (Arc::clone(&server.requests), Arc::clone(&server.is_stopped));
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !is_stopped.load(Ordering::SeqCst)) {
                let Some(mut request) = Request::read(&stream) else { continue };
                request.index = requests.lock().unwrap().len();
                requests.lock().unwrap().push(request.clone());
                // A client may leave once it has seen enough.
                let _ = answer(&request).write(&stream);
            }
        });
        server
    }

    /// `path` is empty or starts with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// This header's value in each request so far, empty where it was not sent.
    pub fn header_values(&self, name: &str) -> Vec<String> {
        self.requests().iter().map(|request| request.header(name).unwrap_or_default().to_owned()).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // Wakes the listener, so that it sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}
