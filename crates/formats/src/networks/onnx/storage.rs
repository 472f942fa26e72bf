//! Decoding stored tensors, whose data may be in other files.

use std::collections::HashMap;

use prost::bytes::Bytes;

use super::constant::Constant;
use super::fault::{Fault, Result};
use super::tensor::Tensor;
use super::{proto, shape};
use crate::networks::SideFiles;
use crate::networks::element::Element;

/// The element type with this number in ONNX.
pub(super) fn element(data_type: i64) -> Result<Element> {
    Ok(match data_type {
        1 => Element::F32,
        2 => Element::Unsigned(1),
        3 => Element::Signed(1),
        4 => Element::Unsigned(2),
        5 => Element::Signed(2),
        6 => Element::Signed(4),
        7 => Element::Signed(8),
        9 => Element::Bool,
        10 => Element::F16,
        11 => Element::F64,
        12 => Element::Unsigned(4),
        13 => Element::Unsigned(8),
        16 => Element::Bf16,
        17 => Element::E4M3,
        18 => Element::E4M3Fnuz,
        19 => Element::E5M2,
        20 => Element::E5M2Fnuz,
        8 => return Err(Fault::unsupported("the string type")),
        other => return Err(Fault::unsupported(format!("element type {other}"))),
    })
}

/// Reads tensors, and each side file at most once.
pub(super) struct Storage<'a> {
    side_files: SideFiles<'a>,
    opened: HashMap<String, Bytes>,
}

impl<'a> Storage<'a> {
    pub(super) fn new(side_files: SideFiles<'a>) -> Self {
        Self { side_files, opened: HashMap::new() }
    }

    pub(super) fn load(&mut self, stored: &proto::Tensor) -> Result<Tensor> {
        let (element, shape) = (element(stored.data_type.into())?, shape::sizes(&stored.dims)?);
        let len = shape::volume(&shape)?;
        let entries = if stored.data_location == 1 {
            Constant::encoded(element, self.external(&stored.external_data, len * element.size())?)
        } else if stored.raw_data.is_empty() {
            Constant::floats(element, listed(stored, element))
        } else {
            Constant::encoded(element, stored.raw_data.clone())
        };
        if entries.len() != len {
            let found = entries.len();
            return Err(Fault::invalid(format!("it has shape {shape:?} but {found} entries")));
        }
        Ok(Tensor::constant(shape, entries))
    }

    fn external(&mut self, entries: &[proto::Entry], length: usize) -> Result<Bytes> {
        let value = |key| entries.iter().find(|it| it.key == key).map(|it| it.value.as_str());
        let location =
            value("location").ok_or(Fault::invalid("its external data has no location"))?;
        let failed = |cause: &str| Fault::invalid(format!("external data {location:?}: {cause}"));
        if location.starts_with(['/', '\\']) || location.split(['/', '\\']).any(|it| it == "..") {
            return Err(failed("only files inside the model's folder are read"));
        }
        let offset: usize =
            value("offset").map_or(Ok(0), str::parse).map_err(|_| failed("bad offset"))?;
        if value("length").is_some_and(|given| given.parse() != Ok(length)) {
            return Err(failed("its length does not fit the tensor's shape"));
        }
        if !self.opened.contains_key(location) {
            let bytes = (self.side_files)(location).map_err(|cause| failed(&cause))?;
            self.opened.insert(location.to_owned(), bytes.into());
        }
        let file = &self.opened[location];
        let end = offset.checked_add(length).filter(|&end| end <= file.len());
        Ok(file.slice(offset..end.ok_or_else(|| failed("the file is too short"))?))
    }
}

/// Entries in the field for their type. Narrow types keep their bits in `int32_data`.
fn listed(stored: &proto::Tensor, element: Element) -> Vec<f64> {
    match element {
        Element::F32 => stored.float_data.iter().map(|&entry| entry.into()).collect(),
        Element::F64 => stored.double_data.clone(),
        Element::Signed(8) => stored.int64_data.iter().map(|&entry| entry as f64).collect(),
        Element::Unsigned(4 | 8) => stored.uint64_data.iter().map(|&entry| entry as f64).collect(),
        _ => {
            let bits = |entry: &i32| entry.to_le_bytes().into_iter().take(element.size());
            element.decode(&stored.int32_data.iter().flat_map(bits).collect::<Vec<_>>())
        }
    }
}
