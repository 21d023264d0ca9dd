//! Prints the TypeScript declarations of everything that the JavaScript API returns. `cargo xtask dist` ships them.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only derived types have a path. The rest are written out where they are used.
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            self.1.insert(T::ident(&self.0), format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0)));
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let mut declarations = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    declarations.visit::<dxlens::Report>();
    declarations.visit::<dxlens::analysis::Check>();
    declarations.visit::<dxlens::analysis::Diff>();
    declarations.visit::<dxlens::Summary>();
    declarations.1.values().for_each(|declaration| println!("{declaration}"));
}
