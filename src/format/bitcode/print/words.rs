//! The words that LLVM's codes stand for.

use crate::format::bitcode::{Attribute, Module};

/// The word at `position` in a list with spaces. `-` is none.
pub(super) fn pick(list: &'static str, position: u64) -> Option<&'static str> {
    let word = list.as_bytes().split(|&byte| byte == b' ').nth(usize::try_from(position).ok()?)?;
    str::from_utf8(word).ok().filter(|&word| word != "-")
}

fn one_of(words: &[&'static str], code: u8) -> &'static str {
    words.get(usize::from(code)).copied().unwrap_or("<invalid>")
}

pub(super) fn binary(code: u8, is_float: bool) -> &'static str {
    match (code, is_float) {
        (..=6, true) => one_of(&["fadd", "fsub", "fmul", "udiv", "fdiv", "urem", "frem"], code),
        _ => one_of(
            &["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"],
            code,
        ),
    }
}

/// What follows the name of an integer operation.
pub(super) fn integer_flags(code: u8, flags: u8) -> &'static str {
    match code {
        0..=2 | 7 => one_of(&["", " nuw", " nsw", " nuw nsw"], flags & 3),
        3 | 4 | 8 | 9 if flags & 1 != 0 => " exact",
        _ => "",
    }
}

pub(super) fn fast_math(out: &mut String, flags: u8) {
    if flags & 1 != 0 {
        return out.push_str(" fast");
    }
    out.extend(
        (1..).zip([" nnan", " ninf", " nsz", " arcp"]).filter(|(bit, _)| flags >> bit & 1 != 0).map(|word| word.1),
    );
}

pub(super) fn cast(code: u8) -> &'static str {
    one_of(
        &[
            "trunc",
            "zext",
            "sext",
            "fptoui",
            "fptosi",
            "uitofp",
            "sitofp",
            "fptrunc",
            "fpext",
            "ptrtoint",
            "inttoptr",
            "bitcast",
            "addrspacecast",
        ],
        code,
    )
}

pub(super) const FIRST_INTEGER_PREDICATE: u8 = 32;

pub(super) fn predicate(code: u8) -> &'static str {
    match code.checked_sub(FIRST_INTEGER_PREDICATE) {
        Some(code) => one_of(&["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"], code),
        None => one_of(
            &[
                "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule",
                "une", "true",
            ],
            code,
        ),
    }
}

pub(super) fn atomic_update(code: u8) -> &'static str {
    one_of(&["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"], code)
}

pub(super) fn ordering(code: u8) -> &'static str {
    one_of(&["", " unordered", " monotonic", " acquire", " release", " acq_rel", " seq_cst"], code)
}

pub(super) fn linkage(code: u32) -> &'static str {
    match code {
        1 | 16 => "weak ",
        2 => "appending ",
        3 => "internal ",
        4 | 18 => "linkonce ",
        7 => "extern_weak ",
        8 => "common ",
        9 | 13 | 14 => "private ",
        10 | 17 => "weak_odr ",
        11 | 19 => "linkonce_odr ",
        12 => "available_externally ",
        _ => "",
    }
}

pub(super) fn convention(code: u32) -> String {
    match code {
        0 => String::new(),
        8 => "fastcc ".into(),
        9 => "coldcc ".into(),
        _ => format!("cc{code} "),
    }
}

const ATTRIBUTES: &str = "- align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture \
    noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned \
    returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory uwtable \
    zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null convergent \
    safestack argmemonly";

/// Attributes with spaces between them. Those that are text appear only `in_group`.
pub(super) fn attributes(module: &Module, attributes: &[Attribute], in_group: bool) -> String {
    let word = |attribute: &Attribute| match *attribute {
        Attribute::Known(code, value) => {
            let name = pick(ATTRIBUTES, code.into()).map_or_else(|| format!("attribute{code}"), String::from);
            Some(match value {
                None => name,
                Some(value) if name.starts_with("align") && in_group => format!("{name}={value}"),
                Some(value) if name == "align" => format!("{name} {value}"),
                Some(value) => format!("{name}({value})"),
            })
        }
        Attribute::Text(key, value) if value.is_empty() => in_group.then(|| format!("\"{}\"", module.text(key))),
        Attribute::Text(key, value) => in_group.then(|| format!("\"{}\"=\"{}\"", module.text(key), module.text(value))),
    };
    attributes.iter().filter_map(word).collect::<Vec<_>>().join(" ")
}

/// A DWARF tag, without `DW_TAG_`.
pub(super) fn tag(code: u64) -> Option<&'static str> {
    const TAGS: &str = "- array_type class_type entry_point enumeration_type formal_parameter - - imported_declaration - \
        label lexical_block - member - pointer_type reference_type compile_unit string_type structure_type - \
        subroutine_type typedef union_type unspecified_parameters variant common_block common_inclusion inheritance \
        inlined_subroutine module ptr_to_member_type set_type subrange_type with_stmt access_declaration base_type \
        catch_block const_type constant enumerator file_type friend namelist namelist_item packed_type subprogram \
        template_type_parameter template_value_parameter thrown_type try_block variant_part variable volatile_type \
        dwarf_procedure restrict_type interface_type namespace imported_module unspecified_type partial_unit \
        imported_unit - condition shared_type type_unit rvalue_reference_type template_alias";
    match code {
        0x100 => Some("auto_variable"),
        0x101 => Some("arg_variable"),
        0x4106 => Some("GNU_template_template_param"),
        0x4107 => Some("GNU_template_parameter_pack"),
        _ => pick(TAGS, code),
    }
}

pub(super) const ENCODINGS: &str = "- address boolean complex_float float signed signed_char unsigned unsigned_char";
pub(super) const LANGUAGES: &str = "- C89 C Ada83 C_plus_plus";
pub(super) const VIRTUALITIES: &str = "none virtual pure_virtual";

pub(super) fn debug_flags(flags: u64) -> String {
    const BITS: &str = "- - FwdDecl AppleBlock BlockByrefStruct Virtual Artificial Explicit Prototyped \
        ObjcClassComplete ObjectPointer Vector StaticMember LValueReference RValueReference";
    let names = pick("- Private Protected Public", flags & 3)
        .into_iter()
        .chain(crate::base::macros::set_bits(flags).filter_map(|bit| pick(BITS, bit.into())));
    let unknown = Some(flags >> 15 << 15).filter(|&rest| rest != 0).map(|rest| rest.to_string());
    names.map(|name| format!("DIFlag{name}")).chain(unknown).collect::<Vec<_>>().join(" | ")
}

/// How a linker chooses among the copies of a comdat.
pub(super) fn selection(code: u32) -> &'static str {
    match code {
        2 => "exactmatch",
        3 => "largest",
        4 => "noduplicates",
        5 => "samesize",
        _ => "any",
    }
}
