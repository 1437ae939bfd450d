//! The three streams to the host: requests come on 0, replies go on 1, and the log on 2.

use std::io::{Read, Write};
use std::{fmt, panic};

use crate::Result;

#[cfg(not(target_family = "wasm"))]
use std::io::{stdin, stdout};
#[cfg(target_family = "wasm")]
use wasi::{stdin, stdout};

/// Writes a line to the plugin's log, which `harness plugin call` shows, as a run does at the
/// level debug. It takes what `println!` takes.
#[macro_export]
macro_rules! log {
    ($($format:tt)+) => {
        $crate::__private::log(::std::format_args!($($format)+))
    };
}

pub fn log(line: fmt::Arguments) {
    // One write, since the host knows a panic by how a write begins.
    #[cfg(target_family = "wasm")]
    let _ = wasi::stderr().write_all(format!("{line}\n").as_bytes());
    // `cargo test` shows this only for a test that fails.
    #[cfg(not(target_family = "wasm"))]
    eprintln!("{line}");
}

/// Reads one of the plugin's own files, by its path from the plugin's folder, as in
/// `data/weights.bin`. `harness plugin build` puts the folder `data/` into the module.
pub fn read_file(path: &str) -> Result<Vec<u8>> {
    #[cfg(target_family = "wasm")]
    let opened = wasi::open(path);
    #[cfg(not(target_family = "wasm"))]
    let opened = std::fs::File::open(path);
    let mut content = Vec::new();
    opened
        .and_then(|mut file| file.read_to_end(&mut content))
        .map_err(|error| format!("cannot read {path}: {error}"))?;
    Ok(content)
}

/// Reads a frame, which the host precedes with its length.
pub fn read_frame() -> Result<Vec<u8>> {
    let fill = |buffer: &mut [u8]| {
        stdin()
            .read_exact(buffer)
            .or(Err("the request is cut short"))
    };
    let mut size = [0; 4];
    fill(&mut size)?;
    let mut frame = vec![0; u32::from_le_bytes(size) as usize];
    fill(&mut frame)?;
    Ok(frame)
}

/// Sends the reply, and returns the export's status.
pub fn respond(reply: impl FnOnce() -> Result<String>) -> i32 {
    panic::set_hook(Box::new(log_panic));
    match reply().and_then(|reply| Ok(stdout().write_all(reply.as_bytes())?)) {
        Ok(()) => 0,
        Err(error) => {
            log!("{error}");
            1
        }
    }
}

/// Wasm does not unwind, so a trap follows.
fn log_panic(info: &panic::PanicHookInfo) {
    let payload = info.payload();
    let message = (payload.downcast_ref::<&str>().copied())
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("no message")
        .replace(['\r', '\n'], " ");
    match info.location() {
        Some(at) => log!("panic: {message} ({}:{})", at.file(), at.line()),
        None => log!("panic: {message}"),
    }
}

/// The standard library of wasm32-unknown-unknown has no streams or files, so these are WASI's.
#[cfg(target_family = "wasm")]
mod wasi {
    use std::io::{Error, Read, Result, Write};

    #[repr(C)]
    struct Span<Pointer>(Pointer, usize);

    #[link(wasm_import_module = "wasi_snapshot_preview1")]
    unsafe extern "C" {
        fn fd_read(fd: u32, spans: &Span<*mut u8>, count: usize, done: &mut usize) -> i32;
        fn fd_write(fd: u32, spans: &Span<*const u8>, count: usize, done: &mut usize) -> i32;
        fn fd_close(fd: u32) -> i32;
        fn path_open(
            folder: u32,
            lookup: u32,
            path: *const u8,
            size: usize,
            open: u32,
            rights: u64,
            inherited: u64,
            flags: u32,
            fd: &mut u32,
        ) -> i32;
    }

    pub struct File(Stream);

    pub fn open(path: &str) -> Result<File> {
        const ROOT: u32 = 3;
        const READ: u64 = 2;
        let mut fd = 0;
        // SAFETY: the path is borrowed for the whole call.
        let errno =
            unsafe { path_open(ROOT, 0, path.as_ptr(), path.len(), 0, READ, 0, 0, &mut fd) };
        outcome(errno, 0).map(|_| File(Stream(fd)))
    }

    impl Read for File {
        fn read(&mut self, into: &mut [u8]) -> Result<usize> {
            self.0.read(into)
        }
    }

    impl Drop for File {
        fn drop(&mut self) {
            // SAFETY: it takes no pointer.
            unsafe { fd_close(self.0.0) };
        }
    }

    pub struct Stream(u32);

    pub fn stdin() -> Stream {
        Stream(0)
    }

    pub fn stdout() -> Stream {
        Stream(1)
    }

    pub fn stderr() -> Stream {
        Stream(2)
    }

    impl Read for Stream {
        fn read(&mut self, into: &mut [u8]) -> Result<usize> {
            let (span, mut done) = (Span(into.as_mut_ptr(), into.len()), 0);
            // SAFETY: the span is that of a slice which is borrowed for the whole call.
            let errno = unsafe { fd_read(self.0, &span, 1, &mut done) };
            outcome(errno, done)
        }
    }

    impl Write for Stream {
        fn write(&mut self, bytes: &[u8]) -> Result<usize> {
            let (span, mut done) = (Span(bytes.as_ptr(), bytes.len()), 0);
            // SAFETY: as for a read.
            let errno = unsafe { fd_write(self.0, &span, 1, &mut done) };
            outcome(errno, done)
        }

        fn flush(&mut self) -> Result<()> {
            Ok(())
        }
    }

    fn outcome(errno: i32, done: usize) -> Result<usize> {
        match errno {
            0 => Ok(done),
            _ => Err(Error::other(format!("WASI error {errno}"))),
        }
    }
}
