//! Templates of structs and of aliases, and the lists of their arguments.

use std::{collections::HashMap, rc::Rc};

use super::{
    Argument, Base, Fault, Form, Numeric, Parsed, Scalar, Type, Value,
    builtin::is_record_word,
    cursor::Parser,
    names::{Meaning, Parameter, Pattern, Template},
};

/// Two lists of arguments have the same key if they are the same.
fn key(arguments: &[Argument]) -> String {
    format!("{arguments:?}")
}

impl Parser<'_> {
    /// Reads `<…>`. The inner error is that of an argument that cannot be known.
    pub fn arguments(&mut self) -> Parsed<Parsed<Vec<Argument>>> {
        let read = self.attempt(|parser| {
            parser.nested(|parser| {
                let mut arguments = Vec::new();
                parser.need("<")?;
                while !parser.eat(">") {
                    if !arguments.is_empty() {
                        parser.need(",")?;
                    }
                    arguments.push(parser.argument()?);
                }
                Ok(arguments)
            })
        });
        if let Err(fault) = &read {
            self.skip_angles().map_err(|_| fault.clone())?;
        }
        Ok(read)
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let ty = self.attempt(|parser| {
            let ty = parser.type_name()?;
            if matches!(parser.peek(), "," | ">") { Ok(ty) } else { Err(parser.expected(">")) }
        });
        match ty {
            Ok(Type { base: Base::Unknown(fault), .. }) => self.number(true).map(Argument::Number).map_err(|_| fault),
            Ok(ty) => Ok(Argument::Type(ty)),
            Err(_) => self.number(true).map(Argument::Number),
        }
    }

    /// `vector<T, n>` or `matrix<T, rows, columns>`.
    pub fn shape(&self, is_matrix: bool, arguments: &[Argument], start: usize) -> Parsed<Type> {
        let wrong = |message| Fault::new(&self.since(start), message);
        let element = match arguments.first() {
            None => Numeric::new(Scalar::FLOAT, Form::Scalar),
            Some(Argument::Type(ty)) => ty
                .numeric()
                .filter(|own| own.form == Form::Scalar && ty.lengths.is_empty())
                .ok_or_else(|| wrong("the components of a vector or a matrix are scalars"))?,
            Some(_) => return Err(wrong("a vector or a matrix starts with a type")),
        };
        let size = |position: usize, most: i128| match arguments.get(position) {
            None => Ok(4),
            Some(&Argument::Number(size)) if (1..=most).contains(&size) => Ok(size as u32),
            Some(_) => Err(wrong("a vector has 1 to 1,024 components, and a matrix 1 to 4 rows and columns")),
        };
        let form = if is_matrix { Form::Matrix(size(1, 4)?, size(2, 4)?) } else { Form::Vector(size(1, 1024)?) };
        Ok(Base::Numeric(Numeric { form, ..element }).into())
    }

    fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        let mut parameters = Vec::new();
        self.need("<")?;
        while !self.eat(">") {
            if !parameters.is_empty() {
                self.need(",")?;
            }
            let is_type = self.ahead(2) != "::" && self.ahead(2) != "<" && (self.eat("typename") || self.eat("class"));
            let ty = if is_type { None } else { Some(self.specifiers()?.ty) };
            let (name, default) = (self.word().unwrap_or_default(), self.eat("=").then_some(self.at));
            while !matches!(self.peek(), "," | ">") {
                if self.peek() == "<" { self.skip_angles() } else { self.skip() }?;
            }
            parameters.push(Parameter { name, ty, default });
        }
        Ok(parameters)
    }

    /// Reads a declaration after the word `template`. That of a function or a variable is passed over.
    pub fn template(&mut self) -> Parsed<()> {
        let Ok(parameters) = self.attempt(Self::parameters) else { return self.skip_declaration() };
        let (start, is_alias) = (self.at, self.peek() == "using");
        if !is_alias && !is_record_word(self.peek()) {
            return self.skip_declaration();
        }
        self.at += 1;
        self.attributes()?;
        let name = self.need_word("a name")?;
        let (arguments, is_special) = (self.at, self.peek() == "<");
        let id = match self.look_up(&name)?.meaning.filter(|_| is_special).or_else(|| self.own_type(&name)) {
            Some(Meaning::Template(id)) => id,
            _ => {
                self.templates.push(Template { name: name.clone(), scope: self.scope, ..Template::default() });
                self.declare_type(&name, Meaning::Template(self.templates.len() - 1));
                self.templates.len() - 1
            }
        };
        let given = match is_special && parameters.is_empty() {
            true => self.arguments()?.and_then(|given| self.nested(|parser| parser.bind(id, given, start))).ok(),
            false => None,
        };
        self.skip_until(&[";", "{"])?;
        let mut pattern = Pattern { parameters, arguments, start: (is_alias || self.peek() == "{").then_some(start) };
        if let Some(template) = self.templates.get_mut(id) {
            match given {
                Some(given) => _ = template.special.insert(key(&given), start),
                None if is_special => template.partial.push(pattern),
                None => {
                    // An earlier declaration may have given the defaults.
                    let pairs = pattern.parameters.iter_mut().zip(&template.primary.parameters);
                    pairs.for_each(|(own, earlier)| own.default = own.default.or(earlier.default));
                    template.primary = Pattern { start: pattern.start.or(template.primary.start), ..pattern };
                }
            }
        }
        self.skip()
    }

    /// The template that a struct is an instance of.
    pub fn template_of(&self, ty: &Type) -> Option<usize> {
        let record = self.unit.record(ty)?;
        let holder = self.scopes.get(self.scopes.get(self.scopes.get(record.scope)?.parent?)?.parent?)?;
        if let Some(&Meaning::Template(id)) = holder.types.get(&record.own_name) { Some(id) } else { None }
    }

    fn give(&mut self, parameter: &Parameter, argument: &Argument) {
        match argument {
            Argument::Type(ty) => self.declare_type(&parameter.name, Meaning::Type(ty.clone(), None)),
            &Argument::Number(number) => {
                let scalar = parameter.ty.as_ref().and_then(Type::numeric).map_or(Scalar::INT, |own| own.scalar);
                self.declare_value(self.scope, &parameter.name, Ok(Value::whole(number, scalar)));
            }
        }
    }

    /// Enters a scope in which a template's parameters have these arguments. Gives them with the defaults.
    fn bind(&mut self, id: usize, mut arguments: Vec<Argument>, start: usize) -> Parsed<Vec<Argument>> {
        let Some(Template { scope, primary, name, .. }) = self.templates.get(id) else { return Ok(arguments) };
        let (parameters, resume) = (primary.parameters.clone(), self.at);
        let wrong = Fault::new(&self.since(start), format!("these arguments do not fit the template {name}"));
        self.scope = *scope;
        self.scope = self.new_scope("")?;
        self.spend(64 * parameters.len())?;
        for (position, parameter) in parameters.iter().enumerate() {
            if let Some(default) = parameter.default.filter(|_| position == arguments.len()) {
                self.at = default;
                let argument = self.argument();
                self.at = resume;
                arguments.push(argument?);
            }
            let fits = |own: &&Argument| matches!(own, Argument::Number(_)) == parameter.ty.is_some();
            self.give(parameter, arguments.get(position).filter(fits).ok_or_else(|| wrong.clone())?);
        }
        if arguments.len() == parameters.len() { Ok(arguments) } else { Err(wrong) }
    }

    /// Whether a partial specialisation is for these arguments. If so its parameters are given them.
    ///
    /// A parameter is known only where it is a whole argument.
    fn deduce(&mut self, pattern: &Pattern, arguments: &[Argument]) -> Parsed<bool> {
        let mut deduced = HashMap::new();
        self.at = pattern.arguments;
        for argument in arguments {
            self.at += 1;
            let is_whole = matches!(self.ahead(1), "," | ">");
            let is_same = match pattern.parameters.iter().find(|own| is_whole && *own.name == *self.peek()) {
                Some(parameter) => {
                    self.at += 1;
                    *deduced.entry(&parameter.name).or_insert(argument) == argument
                }
                None => self.argument()? == *argument,
            };
            if !is_same {
                return Ok(false);
            }
        }
        pattern.parameters.iter().for_each(|own| deduced.get(&own.name).into_iter().for_each(|it| self.give(own, it)));
        Ok(true)
    }

    pub fn instantiate(&mut self, id: usize, arguments: Vec<Argument>, start: usize) -> Parsed<Type> {
        let (resume, block, extent) = (self.at, self.block.take(), self.since(start));
        let ty = self.nested(|parser| {
            let arguments = parser.bind(id, arguments, start)?;
            let key = key(&arguments);
            let Some(template) = parser.templates.get(id) else { return Ok(Type::default()) };
            parser.spend(key.len() + 256 * template.partial.len())?;
            if let Some(known) = template.instances.get(&key) {
                return Ok(known.clone());
            }
            let (name, outer, primary) = (template.name.clone(), template.scope, template.primary.start);
            let mut chosen = template.special.get(&key).map(|&start| (Some(start), parser.scope));
            let (own, partial) = (parser.scope, if chosen.is_some() { Vec::new() } else { template.partial.clone() });
            let doubt = |why: &str| Fault::new(&extent, format!("which definition of {name} this is {why}"));
            for pattern in &partial {
                parser.scope = outer;
                parser.scope = parser.new_scope("")?;
                let fits = parser.deduce(pattern, &arguments).map_err(|_| doubt("needs more than dxlens deduces"))?;
                if fits && chosen.replace((pattern.start, parser.scope)).is_some() {
                    return Err(doubt("is open: several fit"));
                }
            }
            let (first, scope) = chosen.unwrap_or((primary, own));
            (parser.at, parser.scope) =
                (first.ok_or_else(|| Fault::new(&extent, format!("{name} is not defined")))?, scope);
            parser.instance(id, key, &name, &arguments)
        });
        (self.at, self.block) = (resume, block);
        ty
    }

    /// Reads a definition, with its parameters in scope.
    fn instance(&mut self, id: usize, key: String, name: &Rc<str>, arguments: &[Argument]) -> Parsed<Type> {
        let start = self.at;
        self.at += 1;
        if self.tokens.get(start).is_some_and(|token| token.is("using")) {
            self.at += 2;
            return self.type_name();
        }
        let (attributes, spelled) = (self.attributes()?, self.unit.spelled(arguments));
        let record = self.new_record(name, &format!("{name}<{}>", spelled.join(", ")))?;
        let ty = Type::from(Base::Record(record));
        self.unit.records.get_mut(record).into_iter().zip([spelled]).for_each(|(own, all)| own.arguments = all);
        self.templates
            .get_mut(id)
            .into_iter()
            .zip([key])
            .for_each(|(own, key)| _ = own.instances.insert(key, ty.clone()));
        self.declare_type(name, Meaning::Type(ty.clone(), None));
        self.at += 1;
        if self.peek() == "<" {
            self.skip_angles()?;
        }
        self.define_record(record, attributes, start).map(|()| ty)
    }
}
