//! As much of HTTP/1.1 as one browser on this machine needs: one request for each connection.

use std::io::{self, BufRead, Read, Write};

const LONGEST_HEAD: u64 = 32 << 10;
const LONGEST_BODY: usize = 32 << 20;

/// The page loads nothing but its own files, runs no inline script and cannot be framed.
const SAFETY: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cache-Control: no-store\r\n";

/// Why a request gets no answer but its status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Malformed,
    Forbidden,
    NotFound,
    TooLarge,
}

/// A request without its body, which is read only once the guard has let it in.
#[derive(Debug)]
pub(crate) struct Head {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
}

impl Head {
    pub fn read(stream: &mut impl BufRead) -> Result<Self, Refusal> {
        let mut lines = stream.take(LONGEST_HEAD).lines();
        let mut next = || lines.next().and_then(Result::ok).ok_or(Refusal::Malformed);
        let first = next()?;
        let [method, target, "HTTP/1.1" | "HTTP/1.0"] = first.split(' ').collect::<Vec<_>>()[..] else {
            return Err(Refusal::Malformed);
        };
        let path = target.split('?').next().unwrap_or_default().to_owned();
        let mut head = Self { method: method.to_owned(), path, headers: Vec::new() };
        loop {
            let line = next()?;
            if line.is_empty() {
                return Ok(head);
            }
            let (name, value) = line.split_once(':').ok_or(Refusal::Malformed)?;
            head.headers.push((name.to_ascii_lowercase(), value.trim().to_owned()));
        }
    }

    /// Every value of a header, whose name is given in lower case.
    pub fn values(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|(key, _)| key == name).map(|(_, value)| value.as_str()).collect()
    }

    pub fn read_body(&self, stream: &mut impl Read) -> Result<Vec<u8>, Refusal> {
        let [length] = self.values("content-length")[..] else { return Err(Refusal::Malformed) };
        let length: usize = length.parse().map_err(|_| Refusal::Malformed)?;
        if length > LONGEST_BODY {
            return Err(Refusal::TooLarge);
        }
        let mut body = vec![0; length];
        stream.read_exact(&mut body).map_err(|_| Refusal::Malformed)?;
        Ok(body)
    }
}

pub(crate) struct Response {
    status: &'static str,
    media_type: &'static str,
    body: Vec<u8>,
}

impl Response {
    pub fn ok(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: "200 OK", media_type, body: body.into() }
    }

    pub fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        let Self { status, media_type, body } = self;
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media_type}\r\nContent-Length: {}\r\nConnection: close\r\n{SAFETY}\r\n",
            body.len()
        );
        stream.write_all(head.as_bytes())?;
        stream.write_all(body)
    }
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Self {
        let (status, text) = match refusal {
            Refusal::Malformed => ("400 Bad Request", "This is not a request that the editor makes."),
            Refusal::Forbidden => ("403 Forbidden", "Open the whole address that `mapwright open` printed."),
            Refusal::NotFound => ("404 Not Found", "The editor has no such page."),
            Refusal::TooLarge => ("413 Content Too Large", "The request is too large."),
        };
        Self { status, media_type: "text/plain; charset=utf-8", body: text.into() }
    }
}
