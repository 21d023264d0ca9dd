//! Each rule of a root signature on its own, kept and broken.

use dxlens::root_signature::{RootSignature, RootSignatureVersion};

fn rules(text: &str) -> Vec<&'static str> {
    text.parse::<RootSignature>().expect(text).validate().iter().map(|fault| fault.rule).collect()
}

/// A rule, then pairs of a text that keeps it and one that breaks it.
const CASES: &str = "
root-unknown-value
RootFlags(2048) / RootFlags(4096)
CBV(b0, visibility = 7) / CBV(b0, visibility = 8)
CBV(b0, flags = 2) / CBV(b0, flags = 1)
DescriptorTable(SRV(t0, flags = 65536)) / DescriptorTable(SRV(t0, flags = 16))
StaticSampler(s0, filter = 1) / StaticSampler(s0, filter = 2)
StaticSampler(s0, addressW = 5) / StaticSampler(s0, addressW = 0)
StaticSampler(s0, borderColor = 4) / StaticSampler(s0, borderColor = 5)
StaticSampler(s0, comparisonFunc = 0) / StaticSampler(s0, comparisonFunc = 0, filter = FILTER_COMPARISON_ANISOTROPIC)
root-reserved-space
CBV(b0, space = 0xffffffef) / CBV(b0, space = 0xfffffff0)
root-mixed-table
DescriptorTable(SRV(t0), UAV(u0)) / DescriptorTable(SRV(t0), Sampler(s0))
root-empty-range
DescriptorTable(SRV(t0, numDescriptors = 1)) / DescriptorTable(SRV(t0, numDescriptors = 0))
root-range-overflow
DescriptorTable(SRV(t4294967294, numDescriptors = 2)) / DescriptorTable(SRV(t4294967294, numDescriptors = 3))
DescriptorTable(SRV(t0, offset = 4294967294, numDescriptors = 2)) / DescriptorTable(SRV(t0, offset = 4294967294, numDescriptors = 3))
root-append-after-unbounded
DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0, offset = 0)) / DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))
root-overlap
CBV(b0, visibility = 1), CBV(b0, visibility = 5) / CBV(b0), CBV(b0, visibility = 5)
RootConstants(b0, num32BitConstants = 8), CBV(b1) / RootConstants(b0, num32BitConstants = 8), CBV(b0)
DescriptorTable(Sampler(s0, numDescriptors = 2)), StaticSampler(s2) / DescriptorTable(Sampler(s0, numDescriptors = 3)), StaticSampler(s2)
DescriptorTable(SRV(t1, numDescriptors = unbounded)), SRV(t9, space = 1) / DescriptorTable(SRV(t1, numDescriptors = unbounded)), SRV(t9)
root-flags
CBV(b0, flags = DATA_STATIC) / CBV(b0, flags = DATA_STATIC | DATA_VOLATILE)
DescriptorTable(Sampler(s0, flags = DESCRIPTORS_VOLATILE)) / DescriptorTable(Sampler(s0, flags = DATA_VOLATILE))
DescriptorTable(SRV(t0, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE)) / DescriptorTable(SRV(t0, flags = DESCRIPTORS_VOLATILE | DATA_STATIC))
root-static-sampler
StaticSampler(s0, mipLODBias = 15.99) / StaticSampler(s0, mipLODBias = 16)
StaticSampler(s0, mipLODBias = -16) / StaticSampler(s0, mipLODBias = -16.1)
StaticSampler(s0, maxAnisotropy = 16) / StaticSampler(s0, maxAnisotropy = 17)
StaticSampler(s0, minLOD = 1) / StaticSampler(s0, minLOD = NaN)
StaticSampler(s0, flags = UINT_BORDER_COLOR, borderColor = 3) / StaticSampler(s0, flags = UINT_BORDER_COLOR, borderColor = 1)
StaticSampler(s0, flags = 2, filter = 0, maxLOD = 0, addressU = 3, addressV = 4) / StaticSampler(s0, flags = 2, filter = 1, maxLOD = 0, addressU = 3, addressV = 4)
StaticSampler(s0, flags = 2, filter = 20, maxLOD = 0, addressU = 3, addressV = 4) / StaticSampler(s0, flags = 2, filter = 0, addressU = 3, addressV = 4)
StaticSampler(s0, flags = 2, filter = 0, maxLOD = 0, addressU = 4, addressV = 3) / StaticSampler(s0, flags = 2, filter = 0, maxLOD = 0, addressU = 3)
root-too-large
RootConstants(b0, num32BitConstants = 61), CBV(b1), DescriptorTable(SRV(t0)) / RootConstants(b0, num32BitConstants = 62), CBV(b1), DescriptorTable(SRV(t0))
RootFlags(LOCAL_ROOT_SIGNATURE), RootConstants(b0, num32BitConstants = 65) / RootConstants(b0, num32BitConstants = 65)
root-denied-visibility
RootFlags(DENY_MESH_SHADER_ROOT_ACCESS), CBV(b0) / RootFlags(DENY_MESH_SHADER_ROOT_ACCESS), CBV(b0, visibility = SHADER_VISIBILITY_MESH)
";

#[test]
fn each_rule_passes_and_fails() {
    let mut rule = "";
    for line in CASES.lines() {
        match line.split_once(" / ") {
            Some((kept, broken)) => assert_eq!((rules(kept), rules(broken)), (vec![], vec![rule]), "{line}"),
            None => rule = line,
        }
    }
}

#[test]
fn every_fault_is_listed_and_unknown_kinds_are_faults() {
    assert_eq!(rules("CBV(b0), CBV(b0), DescriptorTable(SRV(t0, numDescriptors = 0), Sampler(s0))").len(), 3);
    let mut root: RootSignature = "CBV(b0), DescriptorTable(SRV(t0))".parse().unwrap();
    (root.version, root.parameters[0].kind, root.parameters[1].ranges[0].kind) =
        (RootSignatureVersion::from(4), 5.into(), 4.into());
    assert_eq!(root.validate().iter().map(|fault| fault.rule).collect::<Vec<_>>(), ["root-unknown-value"; 3]);
}
