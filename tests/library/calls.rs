//! What calls mean: of a library's own functions, and of operations whose numbers have changed hands.

use dxlens::{Shader, ShaderFile, export};

use crate::support::{bytes, read, with_part};

fn used(shader: &Shader, entry: &str) -> Option<Vec<String>> {
    let positions = shader.entries[shader.find_entry(entry).unwrap()].bindings.as_ref()?;
    Some(positions.iter().map(|&position| shader.bindings[position].label()).collect())
}

#[test]
fn bindings_follow_calls_at_any_depth() {
    let file = bytes("calls/helpers.cso");
    let shader = read(&file);
    assert_eq!(used(&shader, "Plain").unwrap(), [""; 0]);
    assert_eq!(used(&shader, "Deep").unwrap(), ["Sky", "Weights"]);
    assert_eq!(used(&shader, "Shallow").unwrap(), ["Weights", "Counts"]);
    assert!(shader.needs_full_build() && !read(&bytes("dxil/forward_ps.cso")).needs_full_build());
    assert_eq!(used(&read(&with_part(&file, "DXIL", &[])), "Deep"), None, "without code, the calls are not known");
}

#[test]
fn a_library_needs_what_any_entry_needs() {
    let shader = read(&bytes("calls/helpers.cso"));
    let fact = |entry: &str, name: &str| {
        let text = export::markdown(&shader, shader.find_entry(entry).unwrap(), export::View::Overview);
        text.lines().find_map(|line| Some(line.strip_prefix(&format!("- **{name}:** "))?.to_lowercase()))
    };
    for entry in ["Plain", "Deep", "Shallow"] {
        let needs = fact(entry, "Needs").unwrap();
        assert!(needs.contains("wave") && needs.contains("ray tracing"), "{entry}: {needs}");
    }
    assert_eq!(fact("Plain", "This entry needs").unwrap(), "ray tracing");
    assert_eq!(fact("Deep", "This entry needs").unwrap(), "wave level operations · ray tracing");
    assert!(fact("Shallow", "This entry needs").is_some_and(|own| own.contains("wave") && !own.contains("ray")));
}

#[test]
fn an_operation_is_told_by_its_function() {
    let file = ShaderFile::pick(&bytes("calls/former.cso").as_slice(), None).unwrap();
    let code = file.code().unwrap();
    let opcodes: Vec<&str> = code.program.instructions.iter().map(|found| &*found.opcode).collect();
    let cooperative = ["MatVecMul", "MatVecMulAdd", "OuterProductAccumulate", "VectorAccumulate"];
    assert_eq!(opcodes[2..6], cooperative);
    assert_eq!(opcodes[6..9], ["ReservedD0", "CreateHandleFromHeap", "QuadVote"]);
    for comment in [
        "; VectorAccumulate(inputVector,arrayBuffer,arrayOffset)",
        "; CreateHandleFromHeap(index,nonUniformIndex)",
        "; BarrierByMemoryType(MemoryTypeFlags,AccessFlags,SyncFlags)",
        "; LinAlgVectorAccumulateToDescriptor(vector,handle,offset,align)",
        "; LinAlgVectorAccumulateToDescriptor(handle,offset,align,vector)",
    ] {
        assert!(code.listing.text().contains(comment), "{comment}");
    }
    let [weights, sums] = &code.program.uses[..] else { panic!("{:?}", code.program.uses) };
    assert!(weights.read && !weights.atomic && sums.atomic && !sums.read);
    let heap = &code.program.heap_accesses[0];
    assert_eq!((heap.index, heap.sampler, heap.non_uniform), (Some(7), false, true));
}

#[test]
fn the_table_of_functions_follows_calls() {
    let shader = read(&bytes("calls/helpers.cso"));
    let overview = export::markdown(&shader, 0, export::View::Overview);
    assert!(
        overview.lines().any(|row| row.starts_with("| ") && row.contains("Deep") && row.contains("Sky, Weights")),
        "{overview}"
    );
}
