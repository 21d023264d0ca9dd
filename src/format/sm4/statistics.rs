//! FXC's `STAT`: a table of counters, to which Shader Model 5 adds some.

use serde::ser::SerializeMap;

use crate::{
    base::{Result, macros::typescript_as},
    format::container::Part,
};

const NAMES: &str = "instructions temporaries definitions declarations float int uint staticFlow dynamicFlow macros \
    temporaryArrays arrayAccesses cuts emits samples loads comparisonSamples biasedSamples gradientSamples moves \
    conditionalMoves conversions bitwise inputPrimitive outputTopology maxVertices gathers lods runsPerSample instances \
    controlPoints tessellatorOutput partitioning domain barriers atomics textureStores";

/// The counters, each with its name in reports.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics(pub Vec<(&'static str, u32)>);

impl Statistics {
    /// The counter with this name, or 0.
    pub fn get(&self, name: &str) -> u32 {
        self.0.iter().find(|row| row.0 == name).map_or(0, |row| row.1)
    }
}

impl serde::Serialize for Statistics {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        self.0.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}

typescript_as!(Statistics, "Record<string, number>".to_owned());

impl Part<'_> {
    /// Reads the `STAT` part of Shader Model 4 or 5.
    pub fn statistics(&self) -> Result<Statistics> {
        let mut reader = self.reader();
        let counters = NAMES.split(' ').take(self.data.len().div_ceil(4)).map(|name| Ok((name, reader.u32(name)?)));
        let statistics = counters.collect::<Result<_>>().map(Statistics);
        reader.remainder("newer counters");
        statistics
    }
}
