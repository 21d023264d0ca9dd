//! The kinds of debug information, in one table.

use super::{Metadata, MetadataId, Module};

/// How a field is stored and printed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// A reference to an item, or to a string.
    Item,
    /// A reference that cannot be null, and is stored without the usual one added.
    Scope,
    Text,
    Number,
    /// With its sign in the lowest bit.
    Signed,
    Bool,
    Flags,
    Tag,
    Encoding,
    Language,
    Virtuality,
}

/// A field's name, its position in the record, its form, and whether it is printed when it is zero.
pub(super) type Field = (&'static str, u8, Form, bool);

pub(super) struct Kind {
    pub name: &'static str,
    /// In the order in which they are printed.
    pub fields: &'static [Field],
    /// The positions of the references, in the order in which LLVM numbers what they refer to.
    pub references: &'static [u8],
}

pub(super) const LOCATION: u32 = 7;
pub(super) const LOCAL_VARIABLE: u32 = 28;
pub(super) const EXPRESSION: u32 = 29;
const FILE: u32 = 16;
const SUBPROGRAM: u32 = 21;

macro_rules! kinds {
    (@always) => { false };
    (@always $mark:tt) => { true };
    ($($code:literal $name:literal [$($reference:literal)*] $($field:ident $at:literal $form:ident $(($mark:tt))?),*;)*) => {
        pub(super) fn kind(code: u32) -> Kind {
            match code {
                $($code => Kind {
                    name: $name,
                    fields: &[$((stringify!($field), $at, Form::$form, kinds!(@always $($mark)?))),*],
                    references: &[$($reference),*],
                },)*
                _ => Kind { name: "GenericDINode", fields: &[("tag", 1, Form::Tag, true)], references: &[] },
            }
        }
    };
}

// The record's code and name, its references, and its fields. (!) marks a field that is always printed.
kinds! {
    7 "DILocation" [3 4] line 1 Number (!), column 2 Number, scope 3 Scope (!), inlinedAt 4 Item;
    13 "DISubrange" [] count 1 Number (!), lowerBound 2 Signed;
    14 "DIEnumerator" [] name 2 Text (!), value 1 Signed (!);
    15 "DIBasicType" [] tag 1 Tag, name 2 Text, size 3 Number, align 4 Number, encoding 5 Encoding;
    16 "DIFile" [] filename 1 Text (!), directory 2 Text (!);
    17 "DIDerivedType" [3 5 6 11] tag 1 Tag, name 2 Text, scope 5 Item, file 3 Item, line 4 Number, baseType 6 Item (!),
        size 7 Number, align 8 Number, offset 9 Number, flags 10 Flags, extraData 11 Item;
    18 "DICompositeType" [3 5 6 11 13 14] tag 1 Tag, name 2 Text, scope 5 Item, file 3 Item, line 4 Number,
        baseType 6 Item, size 7 Number, align 8 Number, offset 9 Number, flags 10 Flags, elements 11 Item,
        runtimeLang 12 Language, vtableHolder 13 Item, templateParams 14 Item, identifier 15 Text;
    19 "DISubroutineType" [2] flags 1 Flags, types 2 Item (!);
    20 "DICompileUnit" [2 9 10 11 12 13] language 1 Language (!), file 2 Item (!), producer 3 Text,
        isOptimized 4 Bool (!), flags 5 Text, runtimeVersion 6 Number (!), splitDebugFilename 7 Text,
        emissionKind 8 Number (!), enums 9 Item, retainedTypes 10 Item, subprograms 11 Item, globals 12 Item,
        imports 13 Item, dwoId 14 Number;
    21 "DISubprogram" [4 1 6 10 15 16 17 18] name 2 Text, linkageName 3 Text, scope 1 Item (!), file 4 Item,
        line 5 Number, type 6 Item, isLocal 7 Bool (!), isDefinition 8 Bool (!), scopeLine 9 Number,
        containingType 10 Item, virtuality 11 Virtuality, virtualIndex 12 Number, flags 13 Flags,
        isOptimized 14 Bool (!), function 15 Item, templateParams 16 Item, declaration 17 Item, variables 18 Item;
    22 "DILexicalBlock" [2 1] scope 1 Item (!), file 2 Item, line 3 Number, column 4 Number;
    23 "DILexicalBlockFile" [2 1] scope 1 Item (!), file 2 Item, discriminator 3 Number (!);
    24 "DINamespace" [2 1] name 3 Text, scope 1 Item (!), file 2 Item, line 4 Number;
    25 "DITemplateTypeParameter" [2] name 1 Text, type 2 Item (!);
    26 "DITemplateValueParameter" [3 4] tag 1 Tag, name 2 Text, type 3 Item, value 4 Item (!);
    27 "DIGlobalVariable" [1 4 6 9 10] name 2 Text, linkageName 3 Text, scope 1 Item (!), file 4 Item, line 5 Number,
        type 6 Item, isLocal 7 Bool (!), isDefinition 8 Bool (!), variable 9 Item, declaration 10 Item;
    28 "DILocalVariable" [2 4 6] tag 1 Tag, name 3 Text, arg 7 Number, scope 2 Item (!), file 4 Item, line 5 Number,
        type 6 Item, flags 8 Flags;
    29 "DIExpression" [];
    31 "DIImportedEntity" [2 3] tag 1 Tag, name 5 Text, scope 2 Item (!), entity 3 Item, line 4 Number;
}

/// The item that a field refers to.
pub(super) fn reference(code: u32, record: &[u64], position: u8) -> Option<MetadataId> {
    let stored = *record.get(usize::from(position))?;
    if (code, position) == (LOCATION, 3) { Some(MetadataId::new(stored)) } else { MetadataId::nullable(stored) }
}

impl Module {
    /// The code of a debug node, and the item in its field `name`.
    fn debug_field(&self, node: MetadataId, name: &str) -> Option<(u32, Option<MetadataId>)> {
        let Metadata::Debug { code, fields } = *self.metadata.get(node.index())? else { return None };
        let field = kind(code).fields.iter().find(|field| field.0 == name);
        Some((code, field.and_then(|field| reference(code, self.numbers(fields), field.1))))
    }

    /// The text in a debug node's field.
    pub(crate) fn debug_text(&self, node: MetadataId, name: &str) -> std::borrow::Cow<'_, str> {
        match self.debug_field(node, name).and_then(|field| self.metadata.get(field.1?.index())) {
            Some(Metadata::String(text)) => self.text(*text),
            _ => "".into(),
        }
    }

    /// The name of a local variable, or of the member of it that an expression picks.
    pub(crate) fn debug_name(&self, variable: MetadataId, expression: MetadataId) -> Option<String> {
        const BIT_PIECE: u64 = 0x9d;
        let record = |node: MetadataId| match self.metadata.get(node.index()) {
            Some(Metadata::Debug { fields, .. }) => self.numbers(*fields),
            Some(Metadata::Tuple { items, .. }) => self.numbers(*items),
            _ => &[],
        };
        let (mut named, mut ty) = (variable, self.debug_field(variable, "type")?.1);
        if let [_, BIT_PIECE, mut bit, ..] = *record(expression) {
            for _ in 0..8 {
                let Some(at) = ty.filter(|&ty| {
                    !["vector<", "matrix<"].iter().any(|start| self.debug_text(ty, "name").starts_with(start))
                }) else {
                    break;
                };
                let members = self
                    .debug_field(at, "elements")?
                    .1
                    .map_or(&[][..], record)
                    .iter()
                    .take(64)
                    .filter_map(|&id| MetadataId::nullable(id));
                let holds = |member: &MetadataId| matches!(*record(*member), [.., size, _, start, _, _] if start <= bit && bit - start < size);
                let member = members
                    .filter(|&member| self.debug_field(member, "extraData").is_some_and(|field| field.0 == 17))
                    .find(holds);
                bit = bit.saturating_sub(member.and_then(|member| record(member).get(9).copied()).unwrap_or(0));
                (named, ty) = (member.unwrap_or(named), self.debug_field(member.unwrap_or(at), "baseType")?.1);
            }
        }
        Some(self.debug_text(named, "name").chars().take(64).collect()).filter(|name: &String| !name.is_empty())
    }

    /// The function that a variable or a block lies in.
    pub(crate) fn subprogram(&self, node: MetadataId) -> Option<MetadataId> {
        let scopes = std::iter::successors(Some(node), |&inner| self.debug_field(inner, "scope")?.1);
        scopes.take(1024).find(|&scope| matches!(self.debug_field(scope, ""), Some((SUBPROGRAM, _))))
    }

    /// The `DIFile` that a scope lies in.
    pub(crate) fn file_of(&self, scope: MetadataId) -> Option<MetadataId> {
        self.debug_field(scope, "file").and_then(|(code, file)| if code == FILE { Some(scope) } else { file })
    }
}
