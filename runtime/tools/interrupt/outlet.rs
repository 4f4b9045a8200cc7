//! Output that cannot keep an interrupted command from ending.
//!
//! A write to a pipe waits for as long as its reader does, as in `brevet run | less`. So another
//! thread writes, and the command waits for that one only while nobody has asked it to end.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use super::{IS_LISTENING, interrupted};

/// How long an interrupted command waits for one write.
const PATIENCE: Duration = Duration::from_secs(1);

type Job = Box<dyn FnOnce() + Send>;

/// The way to one stream.
pub struct Outlet {
    writer: OnceLock<Sender<Job>>,
    is_stuck: AtomicBool,
}

impl Outlet {
    pub const fn new() -> Self {
        Self {
            writer: OnceLock::new(),
            is_stuck: AtomicBool::new(false),
        }
    }

    /// Gives what `job` does. Once one has been given up on, the stream counts as a closed pipe.
    pub fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        if !IS_LISTENING.load(Ordering::Relaxed) {
            return job();
        }
        let writer = self.writer.get_or_init(|| {
            let (writer, jobs) = mpsc::channel::<Job>();
            std::thread::spawn(move || jobs.into_iter().for_each(|job| job()));
            writer
        });
        let (finish, done) = mpsc::sync_channel(1);
        writer.send(Box::new(move || drop(finish.send(job())))).ok();
        while !self.is_stuck.load(Ordering::Relaxed) {
            let is_last_wait = interrupted();
            match done.recv_timeout(PATIENCE) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) if !is_last_wait => {}
                Err(_) => self.is_stuck.store(true, Ordering::Relaxed),
            }
        }
        Err(io::ErrorKind::BrokenPipe.into())
    }
}
