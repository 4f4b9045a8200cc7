//! Save files: a [`Snapshot`] and the host's own state, versioned, checksummed and written whole.
//!
//! A save is two lines of JSON. The first says what it is, with its format and a hash of the second.

use std::fmt::Display;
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
    let (path, bytes) = (path.as_ref(), encode_save(snapshot, host)?);
    let written = AtomicFile::create(path).and_then(|file| file.commit(bytes.as_bytes()));
    written.map_err(|source| Error::Io {
        path: path.to_owned(),
        source,
    })
}

/// What [`write_save`] would write, for a game that keeps it inside a file of its own.
///
/// # Errors
/// [`Error::Usage`], as there.
pub fn encode_save(snapshot: &Snapshot, host: &impl Serialize) -> Result<String, Error> {
    snapshot.check()?;
    let refuse = |error| Error::Usage(format!("the host's state cannot be saved: {error}"));
    let body = serde_json::to_string(&Body {
        runtime: snapshot,
        host,
    });
    let body = body.map_err(refuse)?;
    let header = serde_json::to_string(&Header {
        brevet_save: FORMAT,
        checksum: checksum(body.as_bytes()),
    });
    Ok(format!("{}\n{body}\n", header.map_err(refuse)?))
}

/// Reads a save, for [`Runtime::resume`](crate::Runtime::resume).
///
/// # Errors
/// [`Error::Io`], or [`Error::Save`] if it is not a save, is damaged or is from a later release.
pub fn read_save<H: DeserializeOwned>(path: impl AsRef<Path>) -> Result<(Snapshot, H), Error> {
    let path = path.as_ref();
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(LARGEST_BYTES).read_to_end(&mut bytes));
    read.map_err(|source| Error::Io {
        path: path.to_owned(),
        source,
    })?;
    decode(&bytes, &path.display())
}

/// Reads what [`encode_save`] gave, or the bytes of a save file.
///
/// # Errors
/// [`Error::Save`], as for [`read_save`].
pub fn decode_save<H: DeserializeOwned>(bytes: &[u8]) -> Result<(Snapshot, H), Error> {
    decode(bytes, &"the saved game")
}

fn decode<H: DeserializeOwned>(bytes: &[u8], name: &dyn Display) -> Result<(Snapshot, H), Error> {
    let refuse = |why: String| Error::Save(format!("{name} {why}"));
    let damaged = |why: &str| {
        refuse(format!(
            "is damaged: {why}; use another copy of it, or start a new battle"
        ))
    };
    // Editors and version control may add a byte-order mark or change the line ends.
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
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
