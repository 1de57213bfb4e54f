//! A bundle: a folder with `model.onnx` and `metadata.json`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use prost::bytes::Bytes;

use super::declaration::{AXIS_KEY, CONTRACT_KEY, Declaration};
use super::model::Model;
use crate::decode::parse_policy;
use crate::error::{At, ensure};
use crate::json::{self, Map, ToJson, Value};
use crate::kernel::decode::{Cause, State};
use crate::kernel::policy::{Digest, LEGACY_GAUGE, PolicyError, StrictDecodePolicy};
use crate::objects::Members;
use crate::{Result, output};

/// The model's own record of its policy, which ties the two files together.
pub(super) const POLICY_HASH_KEY: &str = "strict_decode_policy_hash";
/// The decoder's outputs, in the graph's order. The last needs a `tau_gap`.
pub(super) const OUTPUTS: [&str; 6] = ["core", "score", "state", "accepted", "causes", "gap"];

const SCHEMA_VERSION: u8 = 3;
const MODEL: &str = "model.onnx";
const METADATA: &str = "metadata.json";

/// A model, and the metadata that is true of it. As JSON it is that metadata.
#[derive(Debug, Clone)]
pub struct Bundle {
    onnx: Bytes,
    policy: StrictDecodePolicy,
    metadata: Map,
}

impl Bundle {
    /// The size limit of a model, which is protobuf's.
    pub const MAX_MODEL_BYTES: u64 = i32::MAX as u64;

    pub(super) fn new(onnx: Bytes, policy: StrictDecodePolicy) -> Result<Self> {
        check_size(onnx.len() as u64)?;
        let (model, hash) = (Model::parse(onnx.clone())?, policy.hash().to_string());
        ensure!(
            model.property(POLICY_HASH_KEY) == Some(&hash),
            validation,
            "{MODEL} was not exported under this policy; export it again"
        );
        let declared = Declaration::of(&model)?;
        let roles = OUTPUTS
            .into_iter()
            .take(OUTPUTS.len() - usize::from(policy.tau_gap().is_none()));
        let outputs = roles
            .zip(&model.graph.output)
            .map(|(role, output)| (role.into(), output.name.clone().into()));
        let metadata = json::object! {
            "schema_version": SCHEMA_VERSION,
            "policy": policy,
            "policy_hash": hash,
            "model_sha256": Digest::of(&onnx).to_string(),
            AXIS_KEY: declared.coordinate_axis,
            CONTRACT_KEY: declared.denominator_contract,
            "outputs": Map::from_iter(outputs),
            "state_codes": Map::from_iter(State::ALL.map(|state| (state.name().into(), (state as u8).into()))),
            "cause_codes": Map::from_iter(Cause::ALL.map(|cause| (cause.name().into(), (cause as u8).into()))),
        };
        Ok(Self {
            onnx,
            policy,
            metadata,
        })
    }

    /// The content of `model.onnx`.
    pub fn onnx(&self) -> &[u8] {
        &self.onnx
    }

    /// The policy that the graph applies.
    pub fn policy(&self) -> &StrictDecodePolicy {
        &self.policy
    }

    /// The content of `metadata.json`.
    pub fn metadata(&self) -> &Map {
        &self.metadata
    }

    /// The names of the decoder's outputs, in the graph's order.
    pub fn outputs(&self) -> Vec<&str> {
        let names = self.metadata["outputs"]
            .as_object()
            .into_iter()
            .flat_map(Map::values);
        names.filter_map(Value::as_str).collect()
    }

    /// Whether a document is meant as a bundle's metadata, valid or not.
    pub fn is_metadata(members: &Members) -> bool {
        members.has("model_sha256") || members.has("policy") && members.has("schema_version")
    }

    /// Reads a model file, refused past [`Self::MAX_MODEL_BYTES`].
    pub fn read_model(path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let attempt = || -> Result<_> {
            check_size(fs::metadata(&path)?.len())?;
            Ok(fs::read(&path)?)
        };
        attempt().at(format_args!("cannot read {}", path.as_ref().display()))
    }

    /// Reads a bundle, given its folder or its metadata file, and checks the
    /// digests and every other field against the model.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() {
            &path.join(METADATA)
        } else {
            path
        };
        Self::check(
            &json::read(path)?,
            Self::read_model(path.with_file_name(MODEL))?,
        )
        .at(path.display())
    }

    fn check(stated: &Value, onnx: Vec<u8>) -> Result<Self> {
        if stated.to_string().contains(LEGACY_GAUGE) {
            return Err(PolicyError::Legacy.into());
        }
        ensure!(
            stated["schema_version"] == SCHEMA_VERSION,
            schema,
            "schema_version must be {SCHEMA_VERSION}; export the bundle again"
        );
        let policy = parse_policy(stated["policy"].to_string().as_bytes())
            .at("policy")?
            .upgraded();
        ensure!(
            stated["policy_hash"] == policy.hash().to_string(),
            validation,
            "policy_hash is not the hash of the policy; one of them was changed after export"
        );
        ensure!(
            stated["model_sha256"] == Digest::of(&onnx).to_string(),
            validation,
            "model_sha256 is not the digest of {MODEL}; one of them was changed after export"
        );
        let bundle = Self::new(onnx.into(), policy)?;
        let stated_keys = stated.as_object().into_iter().flat_map(Map::keys);
        for key in bundle
            .metadata
            .keys()
            .chain(stated_keys)
            .filter(|&key| key != "policy")
        {
            let expected = bundle.metadata.get(key);
            ensure!(
                stated.get(key) == expected,
                schema,
                "{key} should be {}; export the bundle again",
                expected.map_or("absent".into(), json::brief)
            );
        }
        Ok(bundle)
    }

    /// Writes the folder, whole or not at all. It may replace an older bundle,
    /// but never a folder that holds anything else.
    pub fn write_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        let attempt = || -> Result<()> {
            let exists = folder.try_exists()?;
            let target = if exists {
                folder.canonicalize()?
            } else {
                std::path::absolute(folder)?
            };
            if exists {
                check_replaceable(&target)?;
            }
            let staging =
                tempfile::TempDir::with_prefix_in(".liegauge", target.parent().unwrap_or(&target))?;
            let [new, old] = ["new", "old"].map(|name| staging.path().join(name));
            fs::create_dir(&new)?;
            output::write(new.join(MODEL), |out| Ok(out.write_all(&self.onnx)?))?;
            output::write(new.join(METADATA), |out| {
                Ok(writeln!(out, "{:#}", Value::from(self.metadata.clone()))?)
            })?;
            // Where the system can swap two folders, no kill finds the place empty.
            #[cfg(any(target_os = "linux", target_vendor = "apple"))]
            {
                use rustix::fs::{CWD, RenameFlags, renameat_with};
                if exists && renameat_with(CWD, &new, CWD, &target, RenameFlags::EXCHANGE).is_ok() {
                    return Ok(());
                }
            }
            if exists {
                fs::rename(&target, &old)?;
            }
            let placed = fs::rename(&new, &target);
            if placed.is_err() && exists && fs::rename(&old, &target).is_err() {
                return placed.at(format_args!(
                    "the old bundle is in {}",
                    staging.keep().display()
                ));
            }
            Ok(placed?)
        };
        attempt().at(format_args!("cannot write {}", folder.display()))
    }
}

impl ToJson for Bundle {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.metadata.write_json(out)
    }
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(
        bytes <= Bundle::MAX_MODEL_BYTES,
        scope,
        "an ONNX file is limited to 2 GiB"
    );
    Ok(())
}

/// Passes an empty folder or a bundle. A lone `model.onnx` is the user's own.
fn check_replaceable(folder: &Path) -> Result<()> {
    ensure!(
        folder.is_dir(),
        validation,
        "it is a file, and a bundle is a folder"
    );
    let entries = fs::read_dir(folder)?.count();
    let is_bundle = entries == 2
        && folder.join(MODEL).is_file()
        && json::read(folder.join(METADATA))
            .is_ok_and(|metadata| metadata.get("model_sha256").is_some());
    ensure!(
        entries == 0 || is_bundle,
        validation,
        "the folder holds more than a bundle; name a new or empty one"
    );
    Ok(())
}
