//! Just enough HTTP to talk to a browser extension on this machine, and to nobody else.
//!
//! Any web page can make the browser send a request to a loopback port. The browser then names the page in `Origin`,
//! or the page's own domain in `Host`, and both are checked here before a handler sees the request.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use cfkit_judge::{Error, Result};

const MAX_HEAD_BYTES: u64 = 64 << 10;
const MAX_BODY_BYTES: u64 = 16 << 20;
/// How long a client has to send its whole request.
const TIMEOUT: Duration = Duration::from_secs(10);
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

pub struct Request {
    pub method: String,
    pub path: String,
    pub body: Vec<u8>,
    headers: Vec<(String, String)>,
}

/// Why a request is not served.
pub struct Refusal {
    pub status: &'static str,
    pub reason: String,
}

/// The right to answer a request, once.
pub struct Reply<'a>(&'a TcpStream);

/// Listens on `localhost`, which a browser may take for either loopback address.
pub struct Server {
    listeners: Vec<TcpListener>,
    pub port: u16,
}

impl Server {
    /// Port 0 takes any free one. `if_taken` is the help for a port that is in use.
    pub fn bind(port: u16, if_taken: &str) -> Result<Self> {
        let mut attempts = if port == 0 { 10 } else { 1 };
        loop {
            attempts -= 1;
            match Self::bind_both(port) {
                Ok(server) => return Ok(server),
                Err(cause) if cause.kind() != io::ErrorKind::AddrInUse => {
                    return Err(Error::setup(
                        format!("cannot listen on port {port}: {cause}"),
                        "choose another with --port",
                    ));
                }
                Err(_) if attempts == 0 => return Err(Error::setup(format!("port {port} is in use"), if_taken)),
                Err(_) => {}
            }
        }
    }

    fn bind_both(port: u16) -> io::Result<Self> {
        let mut listeners = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port))?];
        let port = listeners[0].local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(listener) => listeners.push(listener),
            Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => return Err(cause),
            Err(_) => {} // This machine has no IPv6.
        }
        Ok(Self { listeners, port })
    }

    /// Serves in the background until the process ends. Each connection has a thread, so a slow one delays no other.
    pub fn serve(self, handle: impl Fn(Result<Request, Refusal>, Reply) + Send + Sync + 'static) {
        let handle = Arc::new(handle);
        for listener in self.listeners {
            let handle = Arc::clone(&handle);
            thread::spawn(move || {
                for stream in listener.incoming() {
                    let handle = Arc::clone(&handle);
                    let started = stream.and_then(|stream| {
                        thread::Builder::new().spawn(move || {
                            let mut reader =
                                BufReader::new(Timed { stream: &stream, deadline: Instant::now() + TIMEOUT });
                            // Browsers open spare connections that they never use.
                            if reader.fill_buf().is_ok_and(|bytes| !bytes.is_empty()) {
                                handle(Request::read(&mut reader, &stream), Reply(&stream));
                                // Closing with input unread would reset the connection, and lose the reply.
                                let _ = io::copy(&mut reader, &mut io::sink());
                            }
                        })
                    });
                    if started.is_err() {
                        // Out of threads or descriptors, until some connection's time is up.
                        thread::sleep(Duration::from_millis(50));
                    }
                }
            });
        }
    }
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    fn read(reader: &mut impl BufRead, mut stream: &TcpStream) -> Result<Self, Refusal> {
        let mut request = Self::read_head(reader)?;
        if !request.header("host").is_some_and(is_loopback) {
            return Err(Refusal::new("403 Forbidden", "its Host is not localhost"));
        }
        if request.header("origin").is_some_and(|origin| !EXTENSION_SCHEMES.iter().any(|it| origin.starts_with(it))) {
            return Err(Refusal::new("403 Forbidden", "it comes from a web page, not from an extension"));
        }
        if request.header("transfer-encoding").is_some() {
            return Err(Refusal::new("411 Length Required", "it has no Content-Length"));
        }
        let length: u64 = request.header("content-length").map_or(Ok(0), str::parse).map_err(Refusal::malformed)?;
        if length > MAX_BODY_BYTES {
            return Err(Refusal::new("413 Content Too Large", format!("its body is over {} MB", MAX_BODY_BYTES >> 20)));
        }
        if request.header("expect").is_some() {
            stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(Refusal::malformed)?;
        }
        if reader.take(length).read_to_end(&mut request.body).ok() != Some(length as usize) {
            return Err(Refusal::malformed("its body did not all arrive"));
        }
        Ok(request)
    }

    fn read_head(reader: &mut impl BufRead) -> Result<Self, Refusal> {
        let (mut reader, mut head) = (reader.take(MAX_HEAD_BYTES), Vec::new());
        while reader.read_until(b'\n', &mut head).is_ok_and(|bytes| bytes > 0) {
            let mut headers = [httparse::EMPTY_HEADER; 100];
            let mut parsed = httparse::Request::new(&mut headers);
            if parsed.parse(&head).map_err(Refusal::malformed)?.is_complete() {
                let pair = |it: &httparse::Header| (it.name.to_owned(), String::from_utf8_lossy(it.value).into_owned());
                return Ok(Self {
                    method: parsed.method.unwrap_or_default().to_owned(),
                    path: parsed.path.unwrap_or_default().to_owned(),
                    headers: parsed.headers.iter().map(pair).collect(),
                    body: Vec::new(),
                });
            }
        }
        Err(Refusal::malformed("its headers do not end"))
    }
}

impl Refusal {
    pub fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub fn malformed(cause: impl std::fmt::Display) -> Self {
        Self::new("400 Bad Request", format!("it is malformed: {cause}"))
    }
}

impl Reply<'_> {
    pub fn json(self, body: &serde_json::Value) -> io::Result<()> {
        self.send("200 OK", "application/json", &body.to_string())
    }

    pub fn refuse(self, refusal: &Refusal) {
        let _ = self.send(refusal.status, "text/plain", &format!("cfkit refused this request: {}\n", refusal.reason));
    }

    fn send(mut self, status: &str, content_type: &str, body: &str) -> io::Result<()> {
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}; charset=utf-8\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\nConnection: close\r\n\r\n{body}",
            body.len()
        );
        self.0.set_write_timeout(Some(TIMEOUT))?;
        self.0.write_all(response.as_bytes())?;
        let _ = self.0.shutdown(Shutdown::Write);
        Ok(())
    }
}

/// Reads with one deadline for everything, so that a client cannot stay by sending a byte now and then.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    name.eq_ignore_ascii_case("localhost")
        || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_names_are_loopback() {
        for host in ["localhost", "LocalHost:10043", "127.0.0.1", "127.0.0.2:1", "[::1]", "[::1]:10043"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["", "example.org", "localhost.example.org:1", "127.0.0.1.example.org", "0.0.0.0:1", "[::2]"] {
            assert!(!is_loopback(host), "{host}");
        }
    }

    #[test]
    fn a_server_listens_on_loopback_alone() {
        let server = Server::bind(0, "").unwrap();
        let addresses: Vec<_> = server.listeners.iter().map(|listener| listener.local_addr().unwrap()).collect();
        assert!(!addresses.is_empty() && addresses.iter().all(|address| address.ip().is_loopback()));
    }

    #[test]
    fn a_silent_client_runs_out_of_time() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.write_all(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{").unwrap();
        let (stream, _) = listener.accept().unwrap();
        let mut reader =
            BufReader::new(Timed { stream: &stream, deadline: Instant::now() + Duration::from_millis(50) });
        assert_eq!(Request::read(&mut reader, &stream).err().unwrap().status, "400 Bad Request");
    }
}
