//! A tuple model's declarations, and the refusals that go with them.

use super::model::Model;
use super::proto::Property;
use crate::decode::same_axis;
use crate::error::ensure;
use crate::{Error, Result};

/// The promise that every input gives a tuple one denominator.
pub const SHARED_DENOMINATOR: &str = "shared_denominator_by_construction_v1";

pub(super) const AXIS_KEY: &str = "projective_coordinate_axis";
pub(super) const CONTRACT_KEY: &str = "projective_denominator_contract";

/// What a model says of its tuples. The default is elementwise pairs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Declaration {
    /// `projective_coordinate_axis`: the axis of P along which numerators lie.
    pub coordinate_axis: Option<i8>,
    /// `projective_denominator_contract`: [`SHARED_DENOMINATOR`], if there is an axis.
    pub denominator_contract: Option<String>,
}

impl Declaration {
    /// The declaration in a model's `metadata_props`.
    pub(super) fn of(model: &Model) -> Result<Self> {
        let axis = model.property(AXIS_KEY).map(|text| {
            let refuse = |_| {
                Error::schema(format_args!(
                    "{AXIS_KEY} must be a whole number from -128 to 127, found {text:?}"
                ))
            };
            text.trim().parse().map_err(refuse)
        });
        Ok(Self {
            coordinate_axis: axis.transpose()?,
            denominator_contract: model.property(CONTRACT_KEY).map(String::from),
        })
    }

    /// The axis that the model and the caller declare between them, for P of this rank.
    pub(super) fn axis(&self, caller: &Self, rank: usize) -> Result<Option<i8>> {
        let contracts = [self, caller].map(|side| side.denominator_contract.as_deref());
        for contract in contracts.into_iter().flatten() {
            ensure!(
                contract == SHARED_DENOMINATOR,
                schema,
                "{CONTRACT_KEY} must be {SHARED_DENOMINATOR:?}, found {contract:?}"
            );
        }
        if let (Some(own), Some(given)) = (self.coordinate_axis, caller.coordinate_axis) {
            ensure!(
                same_axis(Some(own), Some(given), rank),
                schema,
                "the model declares {AXIS_KEY} {own}, which contradicts --coordinate-axis {given}"
            );
        }
        let (axis, promised) = (
            self.coordinate_axis.or(caller.coordinate_axis),
            contracts != [None; 2],
        );
        ensure!(
            axis.is_none() || promised,
            schema,
            "{AXIS_KEY} is declared without {CONTRACT_KEY}; if every input gives a tuple one \
             denominator by construction, pass --denominator-contract {SHARED_DENOMINATOR}"
        );
        ensure!(
            axis.is_some() || !promised,
            schema,
            "{CONTRACT_KEY} is declared without {AXIS_KEY}; pass --coordinate-axis"
        );
        Ok(axis)
    }
}

/// The `metadata_props` that declare tuples along `axis`.
pub(super) fn tuple_properties(axis: i8) -> [Property; 2] {
    [
        (AXIS_KEY, axis.to_string()),
        (CONTRACT_KEY, SHARED_DENOMINATOR.into()),
    ]
    .map(|(key, value)| Property {
        key: key.into(),
        value,
    })
}
