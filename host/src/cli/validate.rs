use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::decode::{is_policy, parse_policy};
use liegauge::error::At;
use liegauge::export::Bundle;
use liegauge::files::Input;
use liegauge::import::{self, Options};
use liegauge::json::ToJson;
use liegauge::objects::{AnyObject, Canonical, FieldBatch, Kind, Members};
use liegauge::{Result, json};

use super::field::FieldArgs;
use super::{Output, Page, export, policy};

/// Check a file against its contract, and give its canonical form
#[derive(clap::Args)]
#[command(after_help = "Example:\n  liegauge validate old-generator.json -o family.json")]
pub struct Args {
    /// A canonical object, any field file, PDELie's export manifest, a policy, or a bundle's folder
    file: PathBuf,
    /// FieldBatch, DerivativeBatch, ResidualBatch, GeneratorFamily, InvariantMapSpec,
    /// VerificationReport, StrictDecodePolicy or bundle [default: told from the keys]
    #[arg(long, value_name = "TYPE", value_parser = Wanted::named)]
    kind: Option<Wanted>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    field: FieldArgs,
}

#[derive(Clone, Copy)]
enum Wanted {
    Object(Kind),
    Policy,
    Bundle,
}

impl Wanted {
    fn named(name: &str) -> Result<Self> {
        match &*name.to_lowercase() {
            "policy" | "strictdecodepolicy" => Ok(Self::Policy),
            "bundle" => Ok(Self::Bundle),
            _ => name.parse().map(Self::Object),
        }
    }
}

impl Args {
    fn announce(&self, page: &mut Page, kind: impl Display) {
        page.line(format_args!("{} is a valid {kind}", self.file.display()));
    }

    fn valid(
        &self,
        result: &impl ToJson,
        kind: impl Display,
        describe: impl FnOnce(&mut Page),
    ) -> Result<()> {
        self.output.emit(result, |page| {
            self.announce(page, kind);
            describe(page);
        })
    }

    fn bundle(&self) -> Result<()> {
        let bundle = Bundle::read(&self.file)?;
        self.valid(&bundle, "bundle", |page| export::describe(page, &bundle))
    }

    fn policy(&self, text: &[u8]) -> Result<()> {
        let policy = parse_policy(text).at(self.file.display())?;
        self.valid(&policy, "StrictDecodePolicy", |page| {
            policy::describe(page, &policy)
        })
    }

    fn object(&self, object: Result<AnyObject>) -> Result<()> {
        let object = object.at(self.file.display())?;
        let summary = |page: &mut Page| {
            self.announce(page, object.kind());
            describe(page, &object);
        };
        match &object {
            AnyObject::FieldBatch(field) => self.output.emit_arrays(field, summary),
            AnyObject::DerivativeBatch(batch) => self.output.emit_arrays(batch, summary),
            AnyObject::ResidualBatch(batch) => self.output.emit_arrays(batch, summary),
            _ => self.output.emit(&object, summary),
        }
    }

    /// Tells the type from the keys.
    fn any(&self, text: Vec<u8>) -> Result<()> {
        let members = Members::parse(&text).at(self.file.display())?;
        match Kind::of(&members) {
            None if Bundle::is_metadata(&members) => self.bundle(),
            None if is_policy(&members) => self.policy(&text),
            _ => {
                drop(text);
                self.object(AnyObject::from_members(members))
            }
        }
    }

    fn file(&self, kind: Option<Kind>) -> Result<()> {
        let options = self.field.options();
        match Input::open(&self.file).at(self.file.display())? {
            Input::Json(text) if kind.is_none() && options == Options::default() => self.any(text),
            input => self.object(import::object(input, kind, &options)),
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.kind.or(args.file.is_dir().then_some(Wanted::Bundle)) {
        Some(Wanted::Bundle) => args.bundle(),
        Some(Wanted::Policy) => args.policy(&json::read_bytes(&args.file)?),
        Some(Wanted::Object(kind)) => args.file(Some(kind)),
        None => args.file(None),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn describe(page: &mut Page, object: &AnyObject) {
    match object {
        AnyObject::FieldBatch(field) => describe_field(page, field),
        AnyObject::DerivativeBatch(batch) => {
            let names: Vec<&str> = batch.derivatives.iter().map(|entry| &*entry.0).collect();
            page.facts([
                ("derivatives", names.join(", ")),
                ("shape", format!("{:?}", batch.derivatives[0].1.shape())),
                ("backend", batch.backend.to_string()),
            ]);
        }
        AnyObject::ResidualBatch(batch) => page.facts([
            ("shape", format!("{:?}", batch.residual.shape())),
            ("definition", batch.definition_type.to_string()),
        ]),
        AnyObject::GeneratorFamily(family) => page.facts([
            ("generators", family.rows().len().to_string()),
            ("variables", family.basis_spec.variables.join(", ")),
            ("components", family.basis_spec.component_names.join(", ")),
            ("terms", family.basis_spec.basis_terms.len().to_string()),
        ]),
        AnyObject::InvariantMapSpec(map) => {
            page.facts([
                ("method", &*map.construction_method),
                ("validity", map.domain_validity.name()),
            ]);
        }
        AnyObject::VerificationReport(report) => {
            page.facts([
                ("norm", &*report.norm),
                ("class", report.classification.name()),
            ]);
        }
    }
}

/// The summary of every command whose result is a field.
pub fn describe_field(page: &mut Page, field: &FieldBatch) {
    // Six digits tell a person enough.
    let short = |x: f64| format!("{x:.5e}").parse().unwrap_or(x);
    let mut facts = vec![
        ("fields", field.var_names.join(", ")),
        ("trajectories", field.batch_len().to_string()),
    ];
    for (&dim, coords) in field
        .coords
        .iter()
        .filter(|(dim, _)| dim.axis_name().is_some())
    {
        let (len, first, last) = (
            coords.len(),
            short(coords[0]),
            short(coords[coords.len() - 1]),
        );
        let periodic = if field.is_periodic(dim) {
            ", periodic"
        } else {
            ""
        };
        facts.push((
            dim.name(),
            format!("{len} points from {first:?} to {last:?}{periodic}"),
        ));
    }
    if !field.is_uniform() {
        facts.push(("grid", "nonuniform".into()));
    }
    let missing = field.missing_count();
    if missing > 0 {
        facts.push((
            "missing",
            format!("{missing} of {} samples", field.values.data().len()),
        ));
    }
    if let Some(equation) = field.metadata.get("equation").and_then(json::Value::as_str) {
        facts.push(("equation", equation.into()));
    }
    let parameters: Vec<_> = field
        .parameters()
        .map(|(name, value)| format!("{name} = {value:?}"))
        .collect();
    if !parameters.is_empty() {
        facts.push(("parameters", parameters.join(", ")));
    }
    page.facts(facts);
}
