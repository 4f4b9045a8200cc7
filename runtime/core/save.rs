//! Save files: a [`Snapshot`] and the host's own state, versioned, checksummed and written whole.
//!
//! A save is two lines of JSON. The first says what it is, with its format and a hash of the second.

use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::core::state::Snapshot;
use crate::packs::error::Error;
use crate::packs::file::AtomicFile;

const FORMAT: u64 = 1;
const MAGIC: &[u8] = br#"{"brevet_save":"#;
/// Far more than a save of the largest battle, and little enough to read without harm.
const LARGEST_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Header {
    brevet_save: u64,
    #[serde(default)]
    checksum: String,
}

#[derive(Serialize, Deserialize)]
struct Body<R, H> {
    runtime: R,
    host: H,
}

/// Writes a save, replacing any file at `path` only once the new one is whole on disk.
///
/// # Errors
/// [`Error::Io`], or [`Error::Usage`] if the snapshot was taken with commands waiting or `host`
/// cannot be written as JSON.
pub fn write_save(
    path: impl AsRef<Path>,
    snapshot: &Snapshot,
    host: &impl Serialize,
) -> Result<(), Error> {
    let path = path.as_ref();
    snapshot.check()?;
    let body = serde_json::to_vec(&Body {
        runtime: snapshot,
        host,
    });
    let body =
        body.map_err(|error| Error::Usage(format!("the host's state cannot be saved: {error}")))?;
    let write = || {
        let header = serde_json::to_vec(&Header {
            brevet_save: FORMAT,
            checksum: checksum(&body),
        })?;
        AtomicFile::create(path)?.commit(&[&header[..], b"\n", &body, b"\n"].concat())
    };
    write().map_err(|source| Error::Io {
        path: path.to_owned(),
        source,
    })
}

/// Reads a save, for [`Runtime::resume`](crate::Runtime::resume).
///
/// # Errors
/// [`Error::Io`], or [`Error::Save`] if it is not a save, is damaged or is from a later release.
pub fn read_save<H: DeserializeOwned>(path: impl AsRef<Path>) -> Result<(Snapshot, H), Error> {
    let path = path.as_ref();
    let refuse = |why: String| Error::Save(format!("{} {why}", path.display()));
    let damaged = |why: &str| {
        refuse(format!(
            "is damaged: {why}; use another copy of it, or start a new battle"
        ))
    };
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(LARGEST_BYTES).read_to_end(&mut bytes));
    read.map_err(|source| Error::Io {
        path: path.to_owned(),
        source,
    })?;

    // Editors and version control may add a byte-order mark or change the line ends.
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes);
    if !bytes.starts_with(MAGIC) {
        return Err(refuse(
            "is not a Brevet save, or its start is damaged".into(),
        ));
    }
    let (header, body) = bytes.split_at(
        bytes
            .iter()
            .position(|byte| *byte == b'\n')
            .unwrap_or(bytes.len()),
    );
    let header: Header =
        serde_json::from_slice(header).map_err(|_| damaged("its first line cannot be read"))?;
    if header.brevet_save > FORMAT {
        let newer = header.brevet_save;
        return Err(refuse(format!(
            "is from a newer Brevet: it has format {newer}, and this one reads format {FORMAT}; upgrade to open it"
        )));
    }
    if header.brevet_save != FORMAT || header.checksum != checksum(body.trim_ascii()) {
        return Err(damaged("it was cut short or changed after it was written"));
    }
    let body: Body<Snapshot, H> = serde_json::from_slice(body)
        .map_err(|error| refuse(format!("is not a save of this game: {error}")))?;
    body.runtime.check()?;
    Ok((body.runtime, body.host))
}

fn checksum(body: &[u8]) -> String {
    format!("{:016x}", xxh3_64(body))
}
