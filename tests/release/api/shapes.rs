//! Macros that turn a declaration into code that uses it, as another crate would.

use std::marker::PhantomData;
pub use std::{
    fmt::{Debug, Display},
    hash::Hash,
    ops::BitOr,
    panic::{RefUnwindSafe, UnwindSafe},
    str::FromStr,
};

pub use serde::{Serialize, de::DeserializeOwned};
#[cfg(not(feature = "typescript"))]
pub use std::marker::Sized as TypeScript;
/// A type with a TypeScript form.
#[cfg(feature = "typescript")]
pub use ts_rs::TS as TypeScript;

/// What nearly every type implements.
pub trait Plain: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

/// What a type in a report implements.
pub trait Model: Plain + PartialEq + Serialize + TypeScript {}
impl<T: Plain + PartialEq + Serialize + TypeScript> Model for T {}

/// A value of any type.
pub fn any<T>() -> T {
    unreachable!("this code is only compiled")
}

/// A value's own type, with no coercion.
pub fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}

/// Calls each function with arguments of the released types, so that a more general one still passes.
macro_rules! functions {
    ($(fn $name:ident $(<$($life:lifetime),*>)? ($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        $(const _: () = {
            fn call $(<$($life),*>)? ($($argument: $type),*) $(-> $result)? {
                $name($($argument),*)
            }
        };)*
    };
}

/// Uses each type's traits, fields, variants, constants and methods. A type's lifetime is always written `'a`.
macro_rules! types {
    ($($type:ty: [$($bounds:tt)*] { $($members:tt)* })*) => {
        $(
            const _: () = {
                fn implements<'a, T: $($bounds)*>(_: &'a ()) {}
                fn call<'a>(life: &'a ()) {
                    implements::<$type>(life)
                }
            };
            members!($type, $($members)*);
        )*
    };
}

/// Each use is the body of a trait's method, which gives `Self` and elided lifetimes their usual meanings.
macro_rules! members {
    (
        $type:ty,
        $(fields { $($field:tt: $field_type:ty),* })?
        $(variants { $($variant:ident $(($($item:ty),*))? $({ $($key:ident: $key_type:ty),* })?),* })?
        $(constants { $($constant:ident: $constant_type:ty),* })?
        $(fn $name:ident $(<$($life:lifetime),*>)? ($($argument:ident: $argument_type:ty),*) $(-> $result:ty)?;)*
    ) => {
        const _: () = {
            trait Released<'a> {
                fn call(&self);
            }
            impl<'a> Released<'a> for $type {
                fn call(&self) {
                    $($(let _: std::marker::PhantomData<$field_type> = type_of(&self.$field);)*)?
                    $($(let _: Self =
                        Self::$variant $(($(any::<$item>()),*))? $({ $($key: any::<$key_type>()),* })?;)*)?
                    $($(let _: $constant_type = Self::$constant;)*)?
                }
            }
        };
        $(const _: () = {
            trait Released<'a>: Sized {
                fn call $(<$($life),*>)? ($($argument: $argument_type),*) $(-> $result)?;
            }
            impl<'a> Released<'a> for $type {
                fn call $(<$($life),*>)? ($($argument: $argument_type),*) $(-> $result)? {
                    Self::$name($($argument),*)
                }
            }
        };)*
    };
}

/// What integer newtypes with named values have in common. Their constants can be patterns.
macro_rules! newtype {
    ($type:ident($integer:ty) { $($constant:ident)* }) => {
        types! {
            $type: [Model + Copy + Default + Eq + Hash + Display + From<u32>] {
                fields { 0: $integer }
                constants { NAMES: &'static [(u32, &'static str)] }
                fn is_valid(self: Self) -> bool;
            }
        }
        const _: fn($type) -> bool = |value| matches!(value, $($type::$constant)|*);
    };
}

macro_rules! open_enums {
    ($($type:ident $constants:tt)*) => {
        $(
            newtype!($type(u32) $constants);
            types! { $type: [Ord] { fn name(self: Self) -> Option<&'static str>; } }
        )*
    };
}

macro_rules! flag_sets {
    ($($type:ident $constants:tt)*) => {
        $(
            newtype!($type(u64) $constants);
            types! {
                $type: [BitOr<Output = $type>] {
                    fn names(self: Self) -> Vec<std::borrow::Cow<'static, str>>;
                    fn contains(self: Self, flags: Self) -> bool;
                }
            }
        )*
    };
}
