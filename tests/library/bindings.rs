//! Bindings, against the listing's table and metadata.

use dxlens::{
    d3d::{ResourceClass, ResourceKind},
    shader::Binding,
};

use crate::support::{Comparison, dump::tables, metadata::named, program, programs};

/// A binding's row in the listing, without the spaces, which long columns swallow.
fn row(binding: &Binding) -> String {
    let prefix = match binding.resource.class {
        ResourceClass::Cbv => "cb".into(),
        class => class.letter().to_string(),
    };
    let space = match binding.space.unwrap_or(u32::MAX) {
        0 => String::new(),
        space => format!(",space{space}"),
    };
    format!(
        "{}{}{}{}{}{}{prefix}{}{space}{}",
        binding.name.as_deref().unwrap_or(""),
        binding.listing.r#type,
        binding.listing.format,
        binding.listing.dimension,
        prefix.to_uppercase(),
        binding.id,
        binding.register.unwrap_or(u32::MAX),
        binding.count.map_or("unbounded".into(), |count| count.to_string()),
    )
}

#[test]
fn bindings_match_the_table() {
    let mut compare = Comparison::default();
    for program in programs() {
        let (_, rows) = &tables(&program.listing, "HLSL Bind")[0];
        compare.equal(
            &program.name,
            program.shader.bindings.iter().map(row).collect::<Vec<_>>(),
            rows.iter().map(|row| row.replace(' ', "")).collect(),
        );
    }
    compare.finish(90);
}

#[test]
fn resources_match_the_metadata() {
    let mut compare = Comparison::default();
    for program in programs() {
        let lists = named(&program.listing, "dx.resources").first().map_or_else(Vec::new, |lists| lists.items());
        for (class, list) in ResourceClass::BY_NUMBER.into_iter().zip(lists) {
            for record in list.items() {
                let theirs = record.items();
                let place = format!("{}: {} {}", program.name, class.name(), theirs[0].text);
                let is_it = |binding: &&Binding| binding.resource.class == class && binding.id == theirs[0].number();
                let binding = program.shader.bindings.iter().find(is_it).expect(&place);
                compare.equal(
                    &place,
                    [binding.space, binding.register, binding.count],
                    [3, 4, 5].map(|at| theirs[at].optional()),
                );
                let ours = &binding.resource;
                let tag = |tag| theirs.last().unwrap().tag(tag).map(|value| value.number());
                match class {
                    ResourceClass::Cbv => compare.equal(&place, ours.size, Some(theirs[6].number())),
                    ResourceClass::Sampler => compare.equal(&place, ours.sampler_kind, Some(theirs[6].number().into())),
                    _ => {
                        compare.equal(&place, (ours.kind.0, ours.stride), (theirs[6].number(), tag(1)));
                        compare.equal(&place, ours.feedback.map(|kind| kind.0), tag(2));
                        compare.equal(
                            &place,
                            [ours.atomic64, ours.reorder_coherent],
                            [3, 4].map(|at| tag(at) == Some(1)),
                        );
                        if !matches!(ours.kind, ResourceKind::TBUFFER | ResourceKind::ACCELERATION_STRUCTURE) {
                            compare.equal(&place, ours.element_type.map(|component| component.0), tag(0));
                        }
                    }
                }
                if class == ResourceClass::Uav {
                    let flags = [ours.globally_coherent, ours.counter, ours.rasterizer_ordered];
                    compare.equal(&place, flags, [7, 8, 9].map(|at| theirs[at].number() == 1));
                }
            }
        }
    }
    compare.finish(600);
}

#[test]
fn stripped_bindings_have_no_names() {
    let shader = &program("ps_strip_reflect").shader;
    assert!(!shader.reflection);
    assert_eq!(shader.bindings.iter().map(|binding| binding.name.as_deref()).collect::<Vec<_>>(), [None; 4]);
}
