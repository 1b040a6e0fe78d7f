//! A certificate's JSON. `docs/formats.md` lists the fields.

use std::io::{BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::games::Ruleset;
use crate::limits::{CERTIFICATE_BYTES, CERTIFICATE_WAYPOINTS};
use crate::period::theorem::Theorem;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::text::lines::{decoded, open};

pub(crate) const FORMAT: &str = "grundy-certificate";
pub(crate) const VERSION: u64 = 1;

/// What every version starts with.
#[derive(Deserialize)]
struct Label {
    format: String,
    version: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fields {
    pub(crate) format: String,
    pub(crate) version: u64,
    pub(crate) rule: Ruleset,
    pub(crate) theorem: Theorem,
    pub(crate) preperiod: u64,
    pub(crate) period: u64,
    pub(crate) mask: Option<u32>,
    pub(crate) parity: Option<usize>,
    pub(crate) depth: Option<u64>,
    pub(crate) waypoints: Vec<Stretch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) digest: Option<String>,
}

impl Fields {
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it has only text for keys")
    }

    /// The SHA-256 of the JSON, which must not have a digest yet.
    pub(crate) fn digest(&self) -> String {
        format!("{:x}", Sha256::digest(self.to_json()))
    }
}

/// The values of the heaps from `heap` on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stretch {
    pub(crate) heap: u64,
    pub(crate) values: Vec<u16>,
}

pub(crate) fn read(path: &Path, options: &Options) -> Result<Fields> {
    let mut text = Vec::new();
    let mut reader = BufReader::new(decoded(open(path)?)).take(CERTIFICATE_BYTES + 1);
    if reader.read_to_end(&mut text).map_err(|cause| Error::io(path, cause))? as u64 > CERTIFICATE_BYTES {
        return Err(Error::file(path, None, format!("a certificate has at most {CERTIFICATE_BYTES} bytes")));
    }
    if text.iter().filter(|&&byte| byte == b'[').count() > CERTIFICATE_WAYPOINTS + 2 {
        return Err(Error::file(
            path,
            None,
            format!("a certificate has at most {CERTIFICATE_WAYPOINTS} waypoints"),
        ));
    }
    // Beside the text there are its values, in lists that grow by doubling, and the text for the digest.
    Budget::new(options.memory_limit, 0).admit(4 * text.len() as u128)?;
    let refuse =
        |cause: serde_json::Error| Error::file(path, None, format!("this is not a certificate: {cause}"));
    match serde_json::from_slice(&text).map_err(refuse)? {
        Label { format, .. } if format != FORMAT => {
            Err(Error::file(path, None, format!("this is not a certificate: its format is not {FORMAT}")))
        }
        Label { version: VERSION, .. } => serde_json::from_slice(&text).map_err(refuse),
        Label { version, .. } => Err(Error::file(
            path,
            None,
            format!("the certificate has version {version}, and this grundy reads version {VERSION}"),
        )),
    }
}
