//! Random signatures, and an entry point of each stage that has them.

use super::case::Case;

const POSITION: &str = "float4 position : SV_Position";
const LAYER: &str = "uint layer : SV_RenderTargetArrayIndex";
const VIEWPORT: &str = "uint viewport : SV_ViewportArrayIndex";
const PRIMITIVE: &str = "uint primitive : SV_PrimitiveID";
const FRONT: &str = "bool front : SV_IsFrontFace";
const MODES: [&str; 6] =
    ["linear ", "centroid ", "nointerpolation ", "noperspective ", "sample ", "noperspective centroid "];

impl Case {
    /// A value without its semantic, and no fewer than its rows.
    fn value(&mut self, has_modes: bool) -> (String, u32) {
        let scalar = match self.rng.u32(..10) {
            0 if self.is_wild => self.pick(&["min16float", "min16int", "min16uint"]),
            1..4 if self.has_16_bits => self.pick(&["half", "int16_t", "uint16_t"]),
            _ => self.pick(&["float", "float", "float", "float", "float", "half", "int", "uint", "bool"]),
        };
        let is_float = scalar.contains("float") || scalar == "half";
        let mode = if has_modes && is_float && self.rng.u32(..3) == 0 { self.pick(&MODES) } else { "" };
        let (name, rows, columns) = (self.name("v"), self.rng.u32(1..=3), self.pick(&[1, 1, 2, 2, 3, 4]));
        match self.rng.u32(..12) {
            0 => {
                let order = self.pick(&["", "row_major ", "column_major "]);
                (format!("{mode}{order}{scalar}{rows}x{columns} {name}"), rows.max(columns))
            }
            1 | 2 => (format!("{mode}{scalar}{columns} {name}[{rows}]"), rows),
            _ => (format!("{mode}{scalar}{columns} {name}"), 1),
        }
    }

    fn semantic(&mut self) -> String {
        format!("{}_{}", self.name("A"), self.pick(&["", "", "0", "3"]))
    }

    /// Values with their semantics, some in structs of their own, in no more than `room` rows.
    fn values(&mut self, has_modes: bool, mut room: u32) -> Vec<String> {
        let mut members = Vec::new();
        for _ in 0..self.rng.u32(1..=10) {
            let (mut text, mut rows) = self.value(has_modes);
            if self.rng.u32(..12) == 0 {
                let (name, (second, more), length) = (self.name("N"), self.value(has_modes), self.pick(&[1, 1, 2]));
                let has_own = length == 1 && self.rng.bool();
                let [a, b, outer] = [has_own, has_own, !has_own]
                    .map(|is_named| if is_named { format!(" : {}", self.semantic()) } else { String::new() });
                self.line(format!("struct {name} {{ {text}{a}; {second}{b}; }};"));
                text = format!("{name} {}{}{outer}", self.name("n"), if length > 1 { "[2]" } else { "" });
                rows = (rows + more) * length;
            } else {
                text = format!("{text} : {}", self.semantic());
            }
            if let Some(left) = room.checked_sub(rows) {
                room = left;
                members.push(text);
            }
        }
        members
    }

    /// Puts each of `more` among the members, with a chance of one in `odds`.
    fn sprinkle(&mut self, members: &mut Vec<String>, more: &[&str], odds: u32) {
        for own in more {
            if self.rng.u32(..odds) == 0 {
                members.insert(self.rng.usize(..=members.len()), (*own).into());
            }
        }
    }

    fn declare(&mut self, name: &str, members: &[String]) {
        let joined = |members: &[String]| String::from_iter(members.iter().map(|own| format!(" {own};")));
        if members.len() > 1 && self.rng.u32(..10) == 0 {
            let (base, own) = members.split_at(self.rng.usize(1..members.len()));
            self.line(format!("struct {name}Base {{{} }};", joined(base)));
            self.line(format!("struct {name} : {name}Base {{{} }};", joined(own)));
        } else {
            self.line(format!("struct {name} {{{} }};", joined(members)));
        }
    }

    /// What passes between stages, with some of `system` among it.
    fn vertex(&mut self, name: &str, system: &[&str], room: u32) {
        let mut members = self.values(true, room);
        self.sprinkle(&mut members, &[POSITION], 1);
        self.sprinkle(&mut members, system, 4);
        if self.rng.u32(..3) == 0 {
            let count = self.rng.usize(1..=3);
            let distances = [("Clip", 0, 3), ("Cull", 0, 2), ("Clip", 1, 2)].map(|(kind, index, most)| {
                format!("float{} {} : SV_{kind}Distance{index}", self.rng.u32(1..=most), self.name("d"))
            });
            self.sprinkle(&mut members, &distances.each_ref().map(String::as_str)[..count], 1);
        }
        self.declare(name, &members);
    }

    /// Declares `Patch`, and gives its domain.
    fn patch(&mut self) -> &'static str {
        let (domain, factors) = self.pick::<(_, &[_])>(&[
            ("tri", &["float edges[3] : SV_TessFactor", "float inside : SV_InsideTessFactor"]),
            ("quad", &["float edges[4] : SV_TessFactor", "float inside[2] : SV_InsideTessFactor"]),
            ("isoline", &["float edges[2] : SV_TessFactor"]),
        ]);
        let mut members = self.values(false, 16);
        self.sprinkle(&mut members, factors, 1);
        self.declare("Patch", &members);
        domain
    }

    /// Declares `main`, whose results are `value`.
    pub fn entry(&mut self, stage: &str, value: &str) {
        let text = match stage {
            "vs" => {
                let mut members = self.values(false, 12);
                self.sprinkle(&mut members, &["uint vertex : SV_VertexID", "uint instance : SV_InstanceID"], 2);
                members.push("float last : LAST".into());
                self.declare("In", &members);
                self.vertex("Out", &[LAYER, VIEWPORT], 20);
                format!("Out main(In input) {{ return (Out)({value}); }}")
            }
            "ps" => {
                self.vertex("In", &[LAYER, VIEWPORT, PRIMITIVE], 20);
                let (mut parameters, mut members) = (Vec::new(), vec!["float4 color : SV_Target".into()]);
                self.sprinkle(&mut parameters, &[FRONT, "uint index : SV_SampleIndex", "uint seen : SV_Coverage"], 3);
                let more = ["float2 normal : SV_Target3", "float depth : SV_Depth", "uint mask : SV_Coverage"];
                self.sprinkle(&mut members, &more, 3);
                self.declare("Out", &members);
                parameters.insert(0, "In input".into());
                format!("Out main({}) {{ return (Out)({value}); }}", parameters.join(", "))
            }
            "gs" => {
                self.vertex("In", &[], 12);
                self.vertex("Out", &[LAYER, VIEWPORT, PRIMITIVE, FRONT], 12);
                let (mut parameters, mut body) = (String::new(), format!("first.Append((Out)({value}));"));
                if self.rng.bool() {
                    self.vertex("Other", &[], 8);
                    (parameters, body) =
                        (", inout PointStream<Other> second".into(), body + " second.Append((Other)0);");
                }
                parameters += self.pick(&["", ", uint primitive : SV_PrimitiveID"]);
                format!(
                    "[maxvertexcount(2)] void main(triangle In input[3], inout PointStream<Out> first{parameters}) \
                     {{ {body} }}"
                )
            }
            "hs" => {
                self.vertex("In", &[], 12);
                self.vertex("Out", &[], 12);
                let domain = self.patch();
                format!(
                    "Patch patch() {{ return (Patch)1; }}\n\
                     [domain(\"{domain}\")] [partitioning(\"integer\")] [outputtopology(\"point\")]\n\
                     [outputcontrolpoints(3)] [patchconstantfunc(\"patch\")]\n\
                     Out main(InputPatch<In, 3> input) {{ return (Out)({value}); }}"
                )
            }
            "ds" => {
                self.vertex("In", &[], 12);
                self.vertex("Out", &[LAYER, VIEWPORT], 12);
                let domain = self.patch();
                format!(
                    "[domain(\"{domain}\")] Out main(Patch patch, OutputPatch<In, 3> input) {{ return (Out)({value}); }}"
                )
            }
            _ => {
                self.vertex("Out", &[], 12);
                let mut members = self.values(false, 8);
                self.sprinkle(&mut members, &[LAYER, VIEWPORT, PRIMITIVE, "bool culled : SV_CullPrimitive"], 3);
                self.declare("Face", &members);
                format!(
                    "[numthreads(1, 1, 1)] [outputtopology(\"triangle\")]\n\
                     void main(out vertices Out points[3], out primitives Face faces[1], out indices uint3 corners[1]) {{\n\
                     SetMeshOutputCounts(3, 1); points[0] = (Out)({value}); faces[0] = (Face)0; corners[0] = 0; }}"
                )
            }
        };
        self.line(text);
    }
}
